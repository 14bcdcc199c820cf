"""Harmonic numbers and the digamma function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flint import acb, arb, fmpq, fmpq_poly

from exactinduct.errors import DomainError, UndecidedError, brief
from exactinduct.numeric.arithmetic.balls import Balls, within_limit
from exactinduct.numeric.arithmetic.base import Arithmetic
from exactinduct.numeric.arithmetic.exact import Exact
from exactinduct.numeric.functions.gammas import is_pole
from exactinduct.numeric.functions.powers import power
from exactinduct.numeric.graph import (
    ONE,
    ZERO,
    Condition,
    Real,
    Term,
    add_all,
    is_integer,
    positive,
)
from exactinduct.numeric.operation import Element, Function, not_rational

if TYPE_CHECKING:
    from exactinduct.numeric.arithmetic.floats import Floats

_LONGEST_WRITTEN_OUT = 20
# At high precision, digamma and zeta cost far more than gamma.
_STEPS = 3000
_HIGHEST_POLYNOMIAL = 2000
_HIGHEST_ORDER = 10_000


def harmonic(n: Real, m: Real = ONE) -> Real:
    """1/1**m + ... + 1/n**m, continued to other n as ζ(m) - ζ(m, n + 1)."""
    if isinstance(n, fmpq) and isinstance(m, fmpq):
        if m.q == 1 and -_HIGHEST_POLYNOMIAL < m <= 0:
            # Faulhaber's formula.
            bernoulli: Any = fmpq_poly.bernoulli_poly(int(1 - m))
            return (bernoulli(n + 1) - bernoulli(ONE)) / (1 - m)  # type: ignore[no-any-return]
        if n <= -1 and (n.q == 1 or m.q != 1):
            raise DomainError(f"harmonic is undefined at {brief(n)}")
        if n.q == 1 and 0 <= n <= _LONGEST_WRITTEN_OUT:
            return add_all(power(fmpq(k), -m) for k in range(1, int(n) + 1))
    return Term(HARMONIC, n) if m == 1 else Term(HARMONIC, n, m)


def _exact_harmonic(exact: Exact, n: fmpq, m: fmpq = ONE) -> fmpq:
    if n.q != 1 or m.q != 1:
        raise not_rational()
    # The denominator is about lcm(1, ..., n)**m, or e**(n*m).
    exact.afford(int(n) * abs(int(m)) * 3 // 2)
    return fmpq.harmonic(int(n)) if m == 1 else _reciprocal_powers(1, int(n) + 1, int(m))


def _reciprocal_powers(start: int, stop: int, m: int) -> fmpq:
    if stop - start == 1:
        return fmpq(start) ** -m
    middle = (start + stop) // 2
    return _reciprocal_powers(start, middle, m) + _reciprocal_powers(middle, stop, m)


def _ball_harmonic(balls: Balls, n: Element, m: Element = ONE) -> Element:
    if type(m) is fmpq and m == 1:
        return _ball_digamma(balls, n + 1) + arb.const_euler()
    if is_pole(n + 1) or (n < -1 and not arb(m).contains_integer()):
        return _undefined_unless_polynomial(balls, m)
    balls.steps += _STEPS
    order = arb(m)
    if not _is_moderate(order):
        return balls.unknown()
    start = within_limit(arb(n + 1), "the argument of harmonic")
    return order.zeta() - (acb(order).zeta(start).real if is_integer(m) else order.zeta(start))


def _is_moderate(order: Any) -> bool:
    """False of a ball that is too wide to tell. Zeta takes time in proportion to its order."""
    if abs(order) > _HIGHEST_ORDER:
        raise UndecidedError(f"cannot compute harmonic of an order beyond {_HIGHEST_ORDER:,}")
    return bool(abs(order) <= _HIGHEST_ORDER)


def _undefined_unless_polynomial(balls: Balls, m: Element) -> Element:
    if m > 0 or not arb(m).contains_integer():
        raise DomainError("harmonic is undefined at this negative argument")
    return balls.unknown()


def _float_harmonic(floats: Floats, n: Element, m: Element = ONE) -> Element:
    context = floats.context
    floats.steps += _STEPS
    if m == 1:
        return floats.add(_float_digamma(floats, floats.add(n, ONE)), (+context.euler, 0))
    (x, x_lost), (s, s_lost) = floats.bounded(floats.add(n, ONE), "an argument"), floats.pair(m)
    if not _is_moderate(s) or s == 1 or (x <= 0 and (context.isint(x) or not is_integer(m))):
        return floats.unknown()
    slope = 4 + abs(s) * (1 + abs(context.log(abs(x)))) + abs(s / (s - 1))
    lost = max(x_lost, s_lost) + context.mag(slope)
    whole, rest = (context.re(context.zeta(s, start)) for start in (1, x))
    return floats.subtract(*(floats.result(z, lost) if z else ZERO for z in (whole, rest)))


def _algebraic_harmonic(algebra: Any, n: Element, m: Element = ONE) -> Element:
    def step(x: Element) -> Element:
        return algebra.power(x + 1, -m)

    return algebra.shifted(HARMONIC, n, *([] if m == 1 else [m]), step=step)


HARMONIC: Function = Function(
    "harmonic",
    conventions=harmonic,
    domain=lambda n, m=ONE: [Condition(-ONE, "<", n)],
    exact=_exact_harmonic,
    ball=_ball_harmonic,
    mpmath=_float_harmonic,
    algebra=_algebraic_harmonic,
)


def digamma(x: Real) -> Real:
    if is_pole(x):
        raise DomainError(f"digamma has a pole at {brief(x)}")
    return Term(DIGAMMA, x)


def _ball_digamma(balls: Arithmetic, x: Element) -> arb:
    balls.steps += _STEPS
    return arb(x).digamma()


def _float_digamma(floats: Floats, x: Element) -> Element:
    context = floats.context
    floats.steps += _STEPS
    number, lost = floats.pair(x)
    if number <= 0 and context.isint(number):
        return floats.unknown()
    result = context.digamma(number)
    # The derivative is at most 1/x + 1/x**2 for x > 0, and by reflection (pi/sin(pi*x))**2 below.
    change = 1 + 1 / number if number > 0 else -number * (context.pi / context.sinpi(number)) ** 2
    return floats.result(result, lost + context.mag(1 + change / abs(result)) if result else 0)


DIGAMMA: Function = Function(
    "digamma",
    conventions=digamma,
    domain=positive,
    ball=_ball_digamma,
    mpmath=_float_digamma,
    algebra=lambda algebra, x: algebra.shifted(DIGAMMA, x, step=lambda y: algebra.divide(ONE, y)),
)
