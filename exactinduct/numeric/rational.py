"""The exact results that users hold: reduced fractions on FLINT integers."""

from __future__ import annotations

import numbers
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpz

from exactinduct.language.latex import number_to_latex
from exactinduct.numeric.arithmetic.exact import FULL_BITS, Exact
from exactinduct.numeric.functions import power
from exactinduct.numeric.rounding import formatted


def _lift(value: object) -> fmpq | None:
    if isinstance(value, Rational):
        return fmpq(value.p, value.q)
    if isinstance(value, numbers.Rational | fmpq | fmpz):
        return fmpq(int(value.numerator), int(value.denominator))
    return None


def _both_ways(
    function: Callable[[Any, Any], Any],
) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """An operator and its reflection. As with `Fraction`, a float operand gives a float."""

    def forward(left: object, right: object) -> Any:
        x, y = _lift(left), _lift(right)
        if x is not None and y is not None:
            result = function(x, y)
            return Rational(result.p, result.q) if isinstance(result, fmpq) else result
        if isinstance(left, float) or isinstance(right, float):
            return function(float(left), float(right))  # type: ignore[arg-type]
        return NotImplemented

    return forward, lambda right, left: forward(left, right)


def _floor_divide(x: Any, y: Any) -> Any:
    return int((x / y).floor()) if isinstance(x, fmpq) else x // y


def _power(x: Any, y: Any) -> Any:
    return Exact(FULL_BITS).value(power(x, y)) if isinstance(x, fmpq) else x**y


class Rational(numbers.Rational):
    """A fraction that mixes with `int`, `Fraction` and SymPy, and prints at any length.

    `Fraction` would reduce p/q again, which takes seconds at a million digits.
    """

    __slots__ = ("p", "q")

    def __init__(self, p: fmpz, q: fmpz) -> None:
        """p and q are coprime, and q is positive."""
        self.p = p
        self.q = q

    @property
    def numerator(self) -> int:
        return int(self.p)

    @property
    def denominator(self) -> int:
        return int(self.q)

    def __str__(self) -> str:
        return str(self.p) if self.q == 1 else f"{self.p}/{self.q}"

    __repr__ = __str__

    def __format__(self, specification: str) -> str:
        return formatted(self, specification, lambda rounding: rounding(fmpq(self.p, self.q)))

    def _repr_latex_(self) -> str:
        return f"${number_to_latex(str(self))}$"

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Rational.from_coprime_ints(self.numerator, self.denominator)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rational, (self.p, self.q)

    def __hash__(self) -> int:  # type: ignore[override]
        modulus = sys.hash_info.modulus
        if not self.q % modulus:
            return hash(Fraction(self))
        residue = int(abs(self.p) % modulus) * pow(int(self.q % modulus), -1, modulus) % modulus
        return hash(-residue if self.p < 0 else residue)

    def _compare(self, other: object, relation: Callable[[Any, Any], bool]) -> Any:
        if isinstance(other, Rational):
            return relation(self.p * other.q, other.p * self.q)
        if isinstance(other, numbers.Rational | fmpq | fmpz):
            return relation(self.p * int(other.denominator), self.q * int(other.numerator))
        return relation(Fraction(self), other) if isinstance(other, float) else NotImplemented

    def __eq__(self, other: object) -> Any:
        return self._compare(other, operator.eq)

    def __lt__(self, other: object) -> Any:
        return self._compare(other, operator.lt)

    def __le__(self, other: object) -> Any:
        return self._compare(other, operator.le)

    def __gt__(self, other: object) -> Any:
        return self._compare(other, operator.gt)

    def __ge__(self, other: object) -> Any:
        return self._compare(other, operator.ge)

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(_floor_divide)
    __mod__, __rmod__ = _both_ways(lambda x, y: x - y * _floor_divide(x, y))
    __pow__, __rpow__ = _both_ways(_power)

    def __neg__(self) -> Rational:
        return Rational(-self.p, self.q)

    def __pos__(self) -> Rational:
        return self

    def __abs__(self) -> Rational:
        return Rational(abs(self.p), self.q)

    def __bool__(self) -> bool:
        return bool(self.p)

    def __floor__(self) -> int:
        return int(self.p // self.q)

    def __ceil__(self) -> int:
        return -int(-self.p // self.q)

    def __trunc__(self) -> int:
        return self.__ceil__() if self.p < 0 else self.__floor__()

    __int__ = __trunc__

    def __round__(self, ndigits: int | None = None) -> Any:
        return round(Fraction(self), ndigits)
