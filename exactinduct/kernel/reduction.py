"""Rewrite a term, throughout a scope, into gamma functions and simple powers.

Each step relies only on the term having a value, never on how that was shown.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, factorial, floor, prod
from typing import TYPE_CHECKING

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.kernel.region import primitive_part
from exactinduct.kernel.signs import NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from exactinduct.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Linear,
    Sum,
    Term,
    add,
    constant_of,
    multiply,
    number,
    operands,
    power,
    rebuild,
)

if TYPE_CHECKING:
    from exactinduct.kernel.scope import Scope

_SHORT_PRODUCT = 6
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)


def reduce(term: Term, scope: Scope) -> Term:
    """An equal term. What the scope does not settle is left as it is."""
    if isinstance(term, Sum):
        length = constant_of(term.upper - term.lower + 1)
        if isinstance(length, int) and length <= limits.UNROLLED_TERMS:
            scope.budget.spend(4 * max(length, 0) * term.size)
            return add(*(scope.reduced(term.at(term.lower + step)) for step in range(length)))
        return ZERO if scope.holds(term.upper - term.lower, NEGATIVE) else term
    parts = [scope.reduced(part) for part in term.arguments]
    match term.head:
        case "gamma" | "rgamma":
            return _gamma(term.head, parts[0], scope)
        case "binomial":
            return _binomial(parts[0], parts[1], scope)
        case "rf":
            return _rising(parts[0], parts[1], scope)
        case "^":
            return _power(parts[0], parts[1], scope)
        case "*" if ZERO in parts:
            return ZERO
    return rebuild(term, parts)


def _gamma(head: str, x: Term, scope: Scope) -> Term:
    if head == "rgamma" and scope.is_whole(x) and scope.holds(x, NONPOSITIVE):
        return ZERO
    if (value := constant_of(x)) is None or (value <= 0 and isinstance(value, int)):
        return Apply(head, x)
    # gamma(start + count) = gamma(start) * rf(start, count), with 0 < start <= 1.
    count, (top, bottom) = ceil(value) - 1, value.as_integer_ratio()
    if abs(count) * (abs(top) + bottom).bit_length() > limits.NUMBER_BITS:
        raise LimitError("a factorial is too large for the kernel")
    scope.budget.spend(abs(count) * (1 + abs(count) // 1000))
    above = prod(top - step * bottom for step in range(min(count, 0) + 1, max(count, 0) + 1))
    rising = number(Fraction(above, bottom ** abs(count)))
    scale = power(rising, ONE if (count >= 0) == (head == "gamma") else MINUS_ONE)
    return scale if bottom == 1 else scale * Apply(head, x - count)


def _binomial(x: Term, k: Term, scope: Scope) -> Term:
    """For whole k, also binomial(x, k) = (-1)**k * binomial(k - x - 1, k)."""
    if scope.is_whole(k) and scope.holds(k, NEGATIVE):
        return ZERO
    if not isinstance(count := constant_of(k), int) or count > _SHORT_PRODUCT:
        for top, sign in _both_ways(x, k - x - 1, k, scope):
            if scope.is_regular(top + 1):
                below = Apply("rgamma", k + 1), Apply("rgamma", top - k + 1)
                return scope.reduced(multiply(sign, Apply("gamma", top + 1), *below))
    if isinstance(count, int) and count <= limits.UNROLLED_TERMS:
        return multiply(*(x - step for step in range(count))) / factorial(count)
    return Apply("binomial", x, k)


def _rising(x: Term, k: Term, scope: Scope) -> Term:
    """For whole k, also rf(x, k) = (-1)**k * rf(1 - x - k, k)."""
    if isinstance(count := constant_of(k), int) and abs(count) <= limits.UNROLLED_TERMS:
        scope.budget.spend(abs(count))
        product = multiply(*(x + step for step in range(min(count, 0), max(count, 0))))
        return product if count >= 0 else ONE / product
    for start, sign in _both_ways(x, -x - k + 1, k, scope):
        if scope.is_regular(start + k):
            return scope.reduced(multiply(sign, Apply("gamma", start + k), Apply("rgamma", start)))
    return Apply("rf", x, k)


def _both_ways(x: Term, mirror: Term, k: Term, scope: Scope) -> list[tuple[Term, Term]]:
    """Either order is sound. This one lets an argument meet its mirror image."""
    if not scope.is_whole(k):
        return [(x, ONE)]
    ways = [(x, ONE), (mirror, power(MINUS_ONE, k))]
    if isinstance(x, Linear) and (generic := x.free & scope.generic):
        return ways if x.coefficients[min(generic)] > 0 else ways[::-1]
    return ways[::-1] if scope.holds(x, NEGATIVE) and scope.holds(mirror, POSITIVE) else ways


def _power(base: Term, exponent: Term, scope: Scope) -> Term:
    """The laws of exponents hold for positive bases, and for nonzero ones with whole exponents."""
    count, whole = constant_of(exponent), scope.is_whole(exponent)
    if isinstance(count, int):
        return power(base, exponent)
    if base == ZERO and scope.holds(exponent, POSITIVE):
        return ZERO
    needed = NONZERO if whole else POSITIVE
    if not isinstance(exponent, Linear) or not scope.holds(base, needed):
        return power(base, exponent)
    pieces = _pieces(base, scope)
    if not all(scope.holds(piece, needed) for piece, _ in pieces):
        pieces = [(base, ONE)]
    factors = []
    for piece, multiple in pieces:
        scaled = exponent.scaled(multiple.constant)
        fraction = scaled.constant - floor(scaled.constant)
        factors.append(power(piece, number(floor(scaled.constant))))
        if fraction:
            root = Apply("^", piece, number(Fraction(1, fraction.denominator)))
            factors.append(power(root, number(fraction.numerator)))
        for name, c in scaled.coefficients.items():
            atom = Apply("^", piece, Linear({name: Fraction(1, c.denominator)}))
            factors.append(power(atom, number(c.numerator)))
    return multiply(*factors)


def _pieces(base: Term, scope: Scope) -> list[tuple[Term, Linear]]:
    """Factors of a nonzero base, each with a whole exponent."""
    if (value := constant_of(base)) is not None:
        pieces: list[tuple[Term, Linear]] = [(MINUS_ONE, ONE)] * (value < 0)
        for rest, side in ((abs(value.numerator), 1), (value.denominator, -1)):
            scope.budget.spend(rest.bit_length() ** 2 // 1000)
            for prime in _PRIMES:
                count = 0
                while rest % prime == 0 and rest:
                    rest, count = rest // prime, count + 1
                pieces += [(number(prime), number(side * count))] * (count > 0)
            pieces += [(number(rest), number(side))] * (rest != 1)
        return pieces
    if isinstance(base, Linear):
        scale, direction = primitive_part(base)
        free = not base.free.isdisjoint(scope.generic)
        scale *= -1 if (direction[0][1] < 0 if free else scope.holds(base, NEGATIVE)) else 1
        return [*_pieces(number(scale), scope), (base / scale, ONE)]
    if base.head == "^" and isinstance(outer := constant_of(base.arguments[1]), int) and outer:
        return [(piece, own.scaled(outer)) for piece, own in _pieces(base.arguments[0], scope)]
    if base.head == "*":
        return [piece for part in operands(base, "*") for piece in _pieces(part, scope)]
    return [(base, ONE)]
