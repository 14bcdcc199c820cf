"""A population after a sample, finite or infinite: where R can lie, and how a Beta law spreads."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq

from exactinduct.inputs import Number
from exactinduct.language.tree import fresh_name
from exactinduct.models.arguments import Domain, is_infinite, rationals, read
from exactinduct.models.binary import laws
from exactinduct.numeric.build import open_sum
from exactinduct.numeric.functions import is_natural, is_zero
from exactinduct.numeric.graph import ONE, ZERO, Real, add_all, same, variable, variables
from exactinduct.numeric.series.tails import Tail

# A bound on R, or None where there is none.
Bound = Real | None
# A range with this many values or fewer, inside it or outside it, is summed term by term.
_FEW = 2


class Finite(NamedTuple):
    """N items, of which n have been seen and r of those conform."""

    N: Real
    r: Real = ZERO
    n: Real = ZERO

    @property
    def top(self) -> Real:
        """The value of R at which all conform."""
        return self.N

    @property
    def lowest(self) -> Real:
        return self.r

    @property
    def highest(self) -> Real:
        return self.N - self.n + self.r

    def after(self, r: Real, n: Real) -> Finite:
        return Finite(self.N, self.r + r, self.n + n)

    def position(self, name: str, number: Number, domain: Domain) -> Real:
        """A value of R."""
        R = domain.count(name, number)
        domain.require(R, "<=", self.N, name + " = {} exceeds the population size N = {}")
        return R

    def bounds(self, lo: Number, hi: Number, domain: Domain) -> tuple[Bound, Bound]:
        """The ends of an event lo <= R <= hi. Numbers may lie anywhere, and need not be whole."""
        lower = None if lo is None else read(lo)
        upper = None if hi is None or is_infinite(hi) else read(hi)
        if isinstance(lower, fmpq):
            lower = fmpq(lower.ceil()) if lower.p > 0 else None
        elif lower is not None:
            domain.count("the lower bound", lower)
        if isinstance(upper, fmpq):
            upper = fmpq(upper.floor())
        elif upper is not None:
            domain.integer("the upper bound", upper)
        if upper is not None:
            room = self.N - upper
            if not isinstance(room, fmpq):
                domain.assume(upper, "<=", self.N)
            elif room.p <= 0:
                upper = None
        return lower, upper

    def likelihood(self, r: Real, n: Real, R: Real) -> Real:
        """Pr(r of the next n conform | R), for an R that the sample so far allows."""
        if same(R, self.N):
            return is_zero(n - r)
        if R == 0:
            return is_zero(r)
        return laws.hypergeometric(r, n, R - self.r, self.N - self.n)

    def mass_at(self, a: Real, b: Real, R: Real, is_possible: bool = False) -> Real:
        law = laws.beta_binomial if is_possible else laws.beta_binomial_or_zero
        return law(R - self.r, self.N - self.n, a, b)

    def mass_between(self, a: Real, b: Real, lo: Bound, hi: Bound) -> Real:
        if lo is None and hi is None:
            return ONE
        lowest, highest = self.lowest, self.highest
        first = lowest if lo is None else _if_known(max, lo, lowest)
        last = highest if hi is None else _if_known(min, hi, highest)
        width, left, right = last - first, first - lowest, highest - last
        if isinstance(width, fmpq) and width.p < _FEW:
            return add_all(self.mass_at(a, b, first + j) for j in range(int(width.p) + 1))
        # Of an unknown number of values, only one can be left out with no risk of overlap.
        few = _FEW if isinstance(width, fmpq) else 1
        if isinstance(left, fmpq) and isinstance(right, fmpq) and left + right <= few:
            outside = [lowest + j for j in range(int(left))]
            outside += [highest - j for j in range(int(right))]
            return 1 - add_all(self.mass_at(a, b, R) for R in outside)
        if not all(isinstance(real, fmpq) for real in (a, b, width, left, right)):
            return self._open_mass(a, b, first, last)
        a, b, width, left, right = rationals("a tail", a, b, width, left, right)
        upto = Tail(a, b, left + width + 1, right, 1).split() if right else (ONE, ZERO)
        before = Tail(a, b, left, width + right + 1, 1).split() if left else (ZERO, ZERO)
        return upto[1] - before[1] + (upto[0] - before[0])

    def _open_mass(self, a: Real, b: Real, first: Real, last: Real) -> Real:
        names = [str(key) for real in (a, b, first, last, *self) for key in variables(real)]
        if not names:
            rationals("a tail", a, b)
        index = fresh_name("k", frozenset(names))
        return open_sum(self.mass_at(a, b, variable(index)), index, first, last)


class Infinite(NamedTuple):
    """The limit of N, where the proportion theta takes the place of R."""

    r: Real = ZERO
    n: Real = ZERO

    @property
    def top(self) -> Real:
        return ONE

    @property
    def highest(self) -> Real:
        return ONE

    @property
    def lowest(self) -> Real:
        return ZERO

    def after(self, r: Real, n: Real) -> Infinite:
        return Infinite(self.r + r, self.n + n)

    def position(self, name: str, number: Number, domain: Domain) -> Real:
        if is_infinite(number):
            return ONE
        (theta,) = rationals(f"at N = inf, {name}", read(number))
        return domain.share(f"at N = inf, {name} is a proportion, but {name}", theta)

    def bounds(self, lo: Number, hi: Number, domain: Domain) -> tuple[Bound, Bound]:
        lower, upper = (None if x is None else self.position("R", x, domain) for x in (lo, hi))
        return None if lower == 0 else lower, None if upper == 1 else upper

    def likelihood(self, r: Real, n: Real, theta: Real) -> Real:
        return laws.bernoulli_trials(r, n, theta)

    def mass_at(self, a: Real, b: Real, theta: Real, is_possible: bool = False) -> Real:
        return ZERO

    def mass_between(self, a: Real, b: Real, lo: Bound, hi: Bound) -> Real:
        if lo is None and hi is None:
            return ONE
        ends = ZERO if lo is None else lo, ONE if hi is None else hi
        a, b, first, last = rationals("a tail at N = inf", a, b, *ends)
        if first >= last:
            return ZERO
        upto = Tail(a, b, last, 1 - last, 0).split() if last < 1 else (ONE, ZERO)
        before = Tail(a, b, first, 1 - first, 0).split() if first > 0 else (ZERO, ZERO)
        return upto[1] - before[1] + (upto[0] - before[0])


Population = Finite | Infinite


def population_of(size: Real | None) -> Population:
    return Infinite() if size is None else Finite(size)


def inside(R: Real, lo: Bound, hi: Bound) -> Real:
    """1 if lo <= R <= hi, and otherwise 0."""
    indicator: Real = ONE
    for gap in (ZERO if lo is None else R - lo, ZERO if hi is None else hi - R):
        if not isinstance(gap, fmpq):
            indicator *= is_natural(gap)
        elif gap.p < 0:
            return ZERO
    return indicator


def intersect(first: tuple[Bound, Bound], second: tuple[Bound, Bound]) -> tuple[Bound, Bound]:
    def tighter(x: Bound, y: Bound, direction: int) -> Bound:
        if x is None or y is None:
            return y if x is None else x
        return y + (x - y) * inside((x - y) * direction, ZERO, None)

    return tighter(first[0], second[0], 1), tighter(first[1], second[1], -1)


def _if_known(choose: Callable[[fmpq, fmpq], fmpq], bound: Real, end: Real) -> Real:
    """A bound clipped to the support, when it can be seen which is the tighter."""
    gap = bound - end
    return end + choose(gap, ZERO) if isinstance(gap, fmpq) else bound
