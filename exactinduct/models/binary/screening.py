"""A measure, times the likelihood of what an imperfect test read.

The result is a mixture of the ordinary posteriors for each true count k in the sample, so its cost
follows n and not N.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import isqrt
from operator import mul
from typing import NamedTuple

from flint import arb, fmpq

from exactinduct.models.arguments import Bound, NoFormulaError, is_free
from exactinduct.models.binary.measure import Band, Measure, Point
from exactinduct.models.binary.population import Finite, Population, complement
from exactinduct.models.binary.reading import Reading, overlap, part
from exactinduct.models.binary.spreads import Beta, Spread
from exactinduct.models.distributions.lines import Line
from exactinduct.models.distributions.tables import ball_of
from exactinduct.numeric.arithmetic.balls import Balls
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, times


def screened(measure: Measure, reading: Reading) -> Measure:
    population, ks = measure.population, reading.ks
    if not ks:
        return Measure(population, (), {})
    if population.is_finite:
        lo = population.lowest + ks[0] if ks[0] else None
        hi = population.highest - (reading.n - ks[-1]) if ks[-1] < reading.n else None
        measure = measure.restricted(lo, hi)
    points = {
        key: Point(at, times(weight, likelihood), times(hidden, likelihood))
        for key, (at, weight, hidden) in measure.points.items()
        if (likelihood := reading.likelihood(population, at)) != 0
    }
    bands = [
        Band(weight, ScreenedBeta(s, reading) if type(s) is Beta else Screened(s, reading), lo, hi)
        for weight, s, lo, hi in measure.bands
    ]
    return Measure(population, tuple(bands), points)


class Screened(Spread):
    """A spread times the likelihood of a reading."""

    __slots__ = ("prior", "reading")

    def __init__(self, prior: Spread, reading: Reading) -> None:
        self.prior, self.reading = prior, reading

    def _key(self) -> tuple[object, ...]:
        return self.prior, *self.reading[:4], self.reading.degree

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Screened) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    @property
    def is_everywhere(self) -> bool:  # type: ignore[override]
        return self.prior.is_everywhere

    def at(self, population: Population, R: Real, is_possible: bool = False) -> Real:
        mass = self.prior.at(population, R)
        return mass if mass == 0 else times(mass, self.reading.likelihood(population, R))

    def line(self, population: Population, first: int, last: int, factor: Real) -> Line:
        masses = self.prior.line(population, first, last, factor)
        return masses * self.reading.likelihoods(population, first, last)

    def is_zero_at(self, R: Real) -> bool:
        return self.prior.is_zero_at(R)


class Mixture(NamedTuple):
    """Beta(a + k, b + n - k) laws, for each of `ks`.

    For each k but the last, `below` has the weight of those up to k, and `above` of the rest.
    """

    a: fmpq
    b: fmpq
    n: int
    ks: range
    weights: Line
    total: Real
    below: Line
    above: Line

    @classmethod
    def of(cls, a: fmpq, b: fmpq, n: int, ks: range, weights: Line) -> Mixture:
        weights, count = weights.shared(), len(ks) - 1
        below = weights.running().window(0, count).shared()
        above = weights.reversed().running().reversed().window(1, count).shared()
        return cls(a, b, n, ks, weights, weights.total(), below, above)

    def member(self, k: int) -> tuple[fmpq, fmpq]:
        return self.a + k, self.b + self.n - k


class ScreenedBeta(Screened):
    """Neighbouring members' tails differ by one term, so a tail of the mixture is one tail and a
    sum of n terms.
    """

    __slots__ = ("mixture",)
    prior: Beta

    def __init__(self, prior: Beta, reading: Reading) -> None:
        super().__init__(prior, reading)
        (a, b), n, ks = prior.parameters(), reading.n, reading.ks
        counts = prior.line(Finite(fmpq(n)), ks[0], ks[-1], ONE)
        self.mixture = Mixture.of(a, b, n, ks, counts * reading.chances)

    def between(self, population: Population, lo: Bound, hi: Bound) -> Real:
        if is_free(lo) or is_free(hi):
            raise NoFormulaError("an imperfect test needs numbers, with no free variables")
        if lo is not None and hi is not None and sign(hi - lo + population.step) <= 0:
            return ZERO
        upto = (ONE, ZERO) if hi is None else self._cut(population, hi)
        before = (ZERO, ZERO) if lo is None else self._cut(population, lo - population.step)
        return upto[1] - before[1] + times(upto[0] - before[0], self.mixture.total)

    def _cut(self, population: Population, bound: Real) -> tuple[fmpq, Real]:
        """The mass up to a bound, as a share of the total plus a small signed part."""
        (a, b, n, ks, _, total, below, above), step = self.mixture, population.step
        x, lowest, highest = bound, population.lowest, population.highest
        if sign(highest - x if step else complement(x)) <= 0:
            return ONE, ZERO
        if sign(x + step - lowest) <= 0:
            return ZERO, ZERO
        share = (x - lowest + step) / (highest - lowest + step)
        accuracy, r = self.reading.accuracy, self.reading.r
        is_even = a == b and 2 * r == n and accuracy.sensitivity == accuracy.specificity
        if is_even and share == HALF and not self.reading.degree:
            return HALF, ZERO
        centre = ball_of(share, 8 + n.bit_length()).mid().fmpq()
        is_low = centre < (a + self.reading.likely_count()) / (a + b + n)
        k, ends = (ks[-1], (None, x)) if is_low else (ks[0], (x + step, None))
        tail = population.after(fmpq(k), fmpq(n)).mass_between(*self.mixture.member(k), *ends)
        steps = partial(population.tail_steps, a, b, n, x)
        weights = below if is_low else above
        (moving, line), mass = steps(ks[:-1]), times(total, tail)
        if moving:
            whole = line * part(weights, ks, moving)
            mass += whole.total(
                partial(_central, steps, moving, whole, self.mixture, weights, centre)
            )
        return (ZERO, mass) if is_low else (ONE, -mass)


def _central(
    steps: Callable[[range], tuple[range, Line]],
    moving: range,
    whole: Line,
    mixture: Mixture,
    weights: Line,
    share: fmpq,
    bits: int,
) -> arb:
    """The sum of `whole`. Its steps are log-concave, so those far from their peak are bounded."""
    balls, peak = Balls(bits), int(share * mixture.n)
    reach = isqrt(int(2 * bits * peak * (1 - share))) + bits // 4
    near, line = steps(overlap(moving, range(peak - reach, peak + reach)))
    if near and near != moving:
        values = line.values(balls)
        edges = [values[i] for i in (0, -1) if near[i] != moving[i]]
        if peak in near and all(edge < values[peak - near.start] for edge in edges):
            found = sum(map(mul, values, part(weights, mixture.ks, near).values(balls)), arb(0))
            rest = sum(edges) * len(moving) * sum(weights.values(balls)[i] for i in (0, -1))
            if rest * arb((1, bits - 8)) < found:
                return found + arb(0, rest.upper())
    return sum(whole.values(balls), arb(0))
