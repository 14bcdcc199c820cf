"""A product as lists of factors, and its layout as one numerator over one denominator."""

from __future__ import annotations

from collections import Counter
from math import factorial
from typing import NamedTuple

from flint import fmpq

from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.numeric.functions.powers import power_tree
from exactinduct.numeric.graph import HALF, ONE, Linear, Real, add_all, variable
from exactinduct.symbolic.spell import product, spell

_PI = tree.Constant("pi")
ROOT_OF_PI = tree.Call("sqrt", (_PI,))
_MOST_REPEATS = 60
_LARGEST_MULTIPLIED_OUT = 12


class Factors(NamedTuple):
    """scale * above / below, with a factor listed as often as it is repeated. None cancels."""

    scale: fmpq
    above: tuple[Expression, ...] = ()
    below: tuple[Expression, ...] = ()

    def times(self, other: Factors) -> Factors:
        return Factors(self.scale * other.scale, self.above + other.above, self.below + other.below)

    def inverse(self) -> Factors:
        return Factors(1 / self.scale, self.below, self.above)

    def laid_out(self) -> Expression:
        return product(self.scale, _collected(self.above), _collected(self.below))


def factors_of(node: Expression) -> Factors:
    match node:
        case tree.Number(value) if value:
            return Factors(value)
        case tree.Negative(operand):
            return Factors(-ONE).times(factors_of(operand))
        case tree.Multiply(parts):
            found = Factors(ONE)
            for part in parts:
                found = found.times(factors_of(part))
            return found
        case tree.Reciprocal(operand):
            divisor = factors_of(operand)
            # A divisor's own divisor stays one, since it must not vanish.
            return Factors(ONE, (), (operand,)) if divisor.below else divisor.inverse()
        case tree.Power(base, exponent) if not isinstance(base, tree.Number):
            count = linear_form(exponent)
            if isinstance(count, fmpq) and count.q == 1 and 0 < abs(count) <= _MOST_REPEATS:
                scale, above, below = factors_of(base)
                found = Factors(
                    scale ** abs(int(count)), *(x * abs(int(count)) for x in (above, below))
                )
                if len(above + below) <= _MOST_REPEATS and (count > 0 or not below):
                    return found if count > 0 else found.inverse()
        case tree.Constant("pi"):
            return Factors(ONE, (ROOT_OF_PI, ROOT_OF_PI))
        case tree.Call("rgamma", arguments) if not tree.free_variables(node):
            if isinstance(x := linear_form(arguments[0]), fmpq) and (x > 0 or x.q != 1):
                return factors_of(tree.Call("gamma", arguments)).inverse()
        case tree.Call("gamma", [tree.Number(n)]) if n.q == 1 and 0 < n <= _LARGEST_MULTIPLIED_OUT:
            return Factors(fmpq(factorial(int(n) - 1)))
        case tree.Call("gamma", [x]) if linear_form(x) == HALF:
            return Factors(ONE, (ROOT_OF_PI,))
    if isinstance(node, tree.Power) and isinstance(count := linear_form(node.exponent), Linear):
        coefficients, constant = count.arguments
        if max(constant, *coefficients.values()) <= 0 and _is_positive(node.base):
            return Factors(ONE, (), (tree.Power(node.base, spell(-count)),))
    return Factors(ONE, (node,))


def linear_form(node: Expression) -> Real | None:
    """A rational or a `Linear`, if the tree is plainly one."""
    match node:
        case tree.Number(value):
            return value
        case tree.Variable(name):
            return variable(name)
        case tree.Negative() | tree.Add() | tree.Multiply() | tree.Reciprocal():
            parts = [
                form for part in tree.children(node) if (form := linear_form(part)) is not None
            ]
            open_parts = sum(not isinstance(part, fmpq) for part in parts)
            if len(parts) < len(tree.children(node)):
                return None
            if isinstance(node, tree.Add):
                return add_all(parts)
            if isinstance(node, tree.Reciprocal):
                return 1 / parts[0] if parts[0] and not open_parts else None
            result: Real = -ONE if isinstance(node, tree.Negative) else ONE
            for part in parts:
                result = result * part
            return result if open_parts <= 1 else None
    return None


def _is_positive(node: Expression) -> bool:
    return isinstance(node, tree.Number) and bool(node.value > 0)


def _collected(factors: tuple[Expression, ...]) -> list[Expression]:
    texts = {id(factor): to_text(factor) for factor in factors}
    counts = Counter(texts[id(factor)] for factor in factors)
    distinct = {texts[id(factor)]: factor for factor in factors}
    order = sorted(distinct, key=lambda text: _rank(distinct[text], text))
    return [_power(distinct[text], fmpq(counts[text])) for text in order]


def _power(base: Expression, exponent: fmpq) -> Expression:
    if base == ROOT_OF_PI:
        base, exponent = _PI, exponent / 2
    return base if exponent == 1 else power_tree(base, tree.Number(exponent))


def _rank(factor: Expression, text: str) -> tuple[int, int, str]:
    """As in 2*sqrt(pi)*n*(n + 1)*binomial(n, k)*p**k*(1 - p)**(n - k)*gamma(a)*Sum(...)."""
    match factor:
        case tree.Number() | tree.Call("sqrt", [tree.Constant() | tree.Number()]):
            return 0, 0, text
        case tree.Variable() | tree.Add() if linear_form(factor) is not None:
            return 1, isinstance(factor, tree.Add), text
        case tree.Power(tree.Negative(tree.Number()) | tree.Number()) if text.startswith("(-1)"):
            return 0, 1, text
        case tree.Call("binomial"):
            return 2, len(text), text
        case tree.Power(base):
            return 3, isinstance(base, tree.Add), text
        case tree.Call():
            return 4, 0, text
    return 5, not isinstance(factor, tree.Add), text
