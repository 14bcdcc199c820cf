"""Expansions of log-gamma, Hurwitz's zeta (and so digamma and harmonic), and incomplete beta."""

from collections.abc import Callable
from math import prod

from flint import arb, fmpq

from exactinduct.errors import UndecidedError
from exactinduct.numeric import functions
from exactinduct.numeric.analysis.expansions import Expansion
from exactinduct.numeric.analysis.monomials import TooEarlyError
from exactinduct.numeric.functions.harmonics import digamma
from exactinduct.numeric.graph import HALF, ONE, Real, Term
from exactinduct.numeric.operation import Operation

_MOST_SHIFTS = 100
_LOG_ROOT_TWO_PI = (functions.log(fmpq(2)) + functions.log(functions.PI)) / 2
ZETA = Operation("zeta", ball=lambda balls, s, x: arb(s).zeta(arb(x)))


def zeta_at(s: fmpq, x: Real) -> Real:
    """ζ(s, x), with -ψ(x) in place of the pole at s = 1."""
    return -digamma(x) if s == 1 else Term(ZETA, s, x)


def log_gamma(y: Expansion) -> tuple[Expansion, Expansion]:
    """(f, g) such that Γ(y) is f*exp(g), for y that tends to a number or to +inf."""
    frame = y.frame
    growing, c, small = y.parts()
    if growing.terms:
        log = y.log() * (y - HALF) - y + _LOG_ROOT_TWO_PI
        series = _stirling(y, lambda n: fmpq.bernoulli(n) / (n * (n - 1)))
        return Expansion.constant(frame, ONE), log + series * y**-ONE
    shifts = _shifts(y, c)
    c = frame.constants.simplest(c + len(shifts))
    front = Expansion.constant(frame, functions.gamma(c))
    for factor in shifts:
        front *= factor**-ONE
    return front, _taylor(small, c, lambda j: zeta_at(fmpq(j), c) / j if j else fmpq(0), 0)


def zeta(s: fmpq, y: Expansion) -> Expansion:
    """For s > 0, and y that tends to a number or to +inf."""
    growing, c, small = y.parts()
    if growing.terms:
        if y.sign() < 0:
            raise UndecidedError("cannot follow digamma or harmonic towards -inf")
        series = _stirling(y, lambda n: fmpq.bernoulli(n) * _multiset(s, n - 1) / n)
        integral = -y.log() if s == 1 else (y ** (1 - s)).scaled(1 / (s - 1))
        return integral + y**-s * (series * y**-ONE + HALF)
    shifts = _shifts(y, c)
    c = y.frame.constants.simplest(c + len(shifts))
    series = _taylor(small, c, lambda j: zeta_at(s + j, c) * _multiset(s, j), s)
    return sum((factor**-s for factor in shifts), series)


def incomplete_beta(a: Real, b: Real, x: Expansion, rest: Expansion) -> Expansion:
    """Pr(Beta(a, b) <= x), where x or its complement `rest` tends to 0 (DLMF 8.17.7)."""
    if x.parts()[1] == ONE:
        return -incomplete_beta(b, a, rest, x) + ONE
    if x.sign() < 0 or any(x.frame.one <= monomial for monomial, _ in x.tidy().bounds[:1]):
        raise UndecidedError("cannot follow a tail whose point tends to neither 0 nor 1")
    if not x.reach() < 0.5:
        raise TooEarlyError
    coefficient, bound = (-x).binomial_series(b - 1)
    series = (-x).into(
        lambda j: coefficient(j) / (a + j), lambda n: bound(n) / x.frame.constants.ball(a + n)
    )
    return (x**a * series).scaled(functions.gamma_ratio([a + b], [a, b]))


def _stirling(y: Expansion, coefficient: Callable[[int], fmpq]) -> Expansion:
    """c(2) + c(4)/y**2 + ..., whose error is within the first term left out (DLMF 5.11(ii))."""
    return (y ** fmpq(-2)).into(
        lambda j: coefficient(2 * j + 2), lambda n: arb(coefficient(2 * n + 2))
    )


def _taylor(small: Expansion, c: Real, size: Callable[[int], Real], s: fmpq | int) -> Expansion:
    """The sum of size(j)*(-small)**j, where size(j) is a multiple of ζ(s + j, c)."""
    ball = small.frame.constants.ball
    ratio = small.reach() / ball(c)
    if not ratio < 0.5:
        raise TooEarlyError

    def rest(n: int) -> arb:
        # Moving c down by the reach multiplies ζ(m, c) by at most (1 - ratio)**-m, for m > 1.
        return abs(ball(size(n))) / (1 - ratio) ** (s + n) if s + n > 1 else slope()

    def slope() -> arb:
        return abs(ball(size(1))) + 2 * small.reach() * rest(2)

    return (-small).into(size, rest)


def _shifts(y: Expansion, c: Real) -> list[Expansion]:
    """y, y + 1, ..., as far as their limits are below 1."""
    count = 1 - int(y.frame.constants.floor(c))
    if count > _MOST_SHIFTS:
        raise UndecidedError("an argument of gamma tends to a number too far below 0")
    return [y + fmpq(j) for j in range(count)]


def _multiset(s: fmpq, j: int) -> fmpq:
    """rf(s, j)/j!"""
    return prod(((s + i) / (i + 1) for i in range(j)), start=ONE)
