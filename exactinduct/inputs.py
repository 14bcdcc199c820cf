"""The exact reading of the numbers that users pass in."""

import numbers
from decimal import Decimal
from math import inf
from typing import Any

from flint import fmpq, fmpz

from exactinduct.errors import InputError, brief
from exactinduct.language.notation import plain_text
from exactinduct.language.parser import parse
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.numeric.build import Translator
from exactinduct.numeric.graph import Real, Term, variable
from exactinduct.numeric.rational import as_typed

# An int, a Fraction, a Decimal, text such as "0.95", a Value, or a NumPy or SymPy number.
Number = Any


class SymbolName(str):
    """A variable's name that remembers the user's SymPy symbol, with its assumptions."""

    symbol: Any


def read_text(text: str) -> Expression:
    """An expression as a user gave it: in the language, in LaTeX, or as SymPy prints it."""
    return parse(plain_text(text))


def is_infinite(number: Number) -> bool:
    if type(number) is int or type(number) is fmpq:
        return False
    if isinstance(number, str):
        return number.strip() in ("inf", "oo", "∞")
    if isinstance(number, Decimal):
        return number.is_infinite() and number > 0
    is_sympy = getattr(number, "is_infinite", None) is True
    return (is_sympy or isinstance(number, numbers.Real)) and bool(number == inf)


def to_real(number: Number) -> Real:
    """An exact reading of what the user gave."""
    kind = type(number)
    if kind is int or kind is fmpz:
        return fmpq(number)
    if kind is fmpq or isinstance(number, Term):
        return number  # type: ignore[no-any-return]
    if hasattr(number, "real_term"):
        return number.real_term  # type: ignore[no-any-return]
    if isinstance(number, Decimal) and not number.is_finite():
        raise InputError(f"expected a finite number, not {number!r}")
    if isinstance(number, str | Decimal):
        return Translator({}).number(read_text(str(number)))
    if isinstance(number, numbers.Rational) and kind is not bool:
        return fmpq(int(number.numerator), int(number.denominator))
    if kind.__name__ == "ndarray" and number.ndim == 0:
        return to_real(number[()])
    if hasattr(number, "free_symbols"):
        return _from_sympy(number)
    if isinstance(number, numbers.Real) and kind is not bool:
        return as_typed(number)
    raise InputError(f"expected a number, not {brief(kind.__name__)}")


def _from_sympy(expression: Any) -> Real:
    from exactinduct.symbolic.sympy_bridge import from_sympy

    bindings = {}
    for symbol in expression.free_symbols:
        name = SymbolName(to_text(from_sympy(symbol)))
        name.symbol = symbol
        bindings[str(name)] = variable(name)
    return Translator(bindings).number(from_sympy(expression))
