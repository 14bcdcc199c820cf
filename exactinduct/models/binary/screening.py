"""A measure, times the likelihood of what an imperfect test read.

The result is a mixture of the ordinary posteriors for each true count k in the sample, so its cost
follows n and not N.
"""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from exactinduct.models.arguments import Bound, NoFormulaError, is_free, rationals
from exactinduct.models.binary import laws
from exactinduct.models.binary.accuracy import Accuracy
from exactinduct.models.binary.measure import Band, Measure, Point
from exactinduct.models.binary.population import Finite, Population, complement
from exactinduct.models.binary.spreads import Beta, Spread, whole_range
from exactinduct.models.distributions.lines import Line, linear_ratio, listed, progression
from exactinduct.models.distributions.tables import ball_of
from exactinduct.numeric.decide import sign
from exactinduct.numeric.functions import binomial
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, times


class Reading(NamedTuple):
    """r of n items tested as conforming. `chances` has its probability for each of `ks`."""

    accuracy: Accuracy
    r: int
    n: int
    ks: range
    chances: Line
    # For a moment of k, the chances are multiplied by this power of it.
    degree: int = 0

    @classmethod
    def of(cls, accuracy: Accuracy, r: int, n: int, within: range | None = None) -> Reading:
        ks = accuracy.true_counts(r, n)
        ks = ks if within is None else overlap(ks, within)
        return cls(accuracy, r, n, ks, accuracy.readings(r, n, ks).shared() if ks else listed([]))

    def times_count(self) -> Reading:
        counts = listed([fmpq(k) for k in self.ks])
        return self._replace(chances=(self.chances * counts).shared(), degree=self.degree + 1)

    def likely_count(self) -> int:
        """The estimate of Rogan and Gladen (1978), kept to what is possible."""
        gain, stray = self.accuracy.gain, self.n * (1 - self.accuracy.specificity)
        count = int(((self.r - stray) / gain).floor()) if gain else self.n // 2
        return min(max(count, self.ks[0]), self.ks[-1])

    def likelihood(self, population: Population, R: Real) -> Real:
        """Of the reading, for a sample from the items not yet seen."""
        if not population.is_finite:
            return laws.bernoulli_trials(fmpq(self.r), fmpq(self.n), self.accuracy.apparent(R))
        good, size = rationals("an imperfect test", R - population.r, population.top - population.n)
        ks = overlap(self.ks, counts_in_sample(self.n, int(good), int(size)))
        if not ks:
            return ZERO
        return (part(self.chances, self.ks, ks) * sample_line(self.n, good, size, ks)).total()

    def likelihoods(self, population: Population, first: int, last: int) -> Line:
        """For each R from `first` to `last`, as one convolution over a binomial coefficient."""
        r, highest = whole_range(population)
        size, start, stop = highest - r, first - r, last - r + 1
        rest = range(max(start - self.ks[-1], 0), min(stop - self.ks[0], size - self.n + 1))
        ways = (self.chances * _binomials(self.n, self.ks)).convolved(
            _binomials(size - self.n, rest)
        )
        inverse = linear_ratio([(1, 1)], [(-1, size)])
        over = progression(1 / binomial(fmpq(size), fmpq(start)), inverse, range(start, stop))
        return ways.window(start - self.ks[0] - rest[0], stop - start) * over


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def part(line: Line, ks: range, wanted: range) -> Line:
    """Of a line with an entry for each of `ks`."""
    return line.window(wanted.start - ks.start, len(wanted))


def counts_in_sample(n: int, R: int, N: int) -> range:
    return range(max(0, n - N + R), min(n, R) + 1)


def sample_line(n: int, R: fmpq, N: fmpq, ks: range) -> Line:
    """The hypergeometric probabilities of `ks`, which are possible."""
    ratio = linear_ratio([(-1, R), (-1, n)], [(1, 1), (1, N - R - n + 1)])
    return progression(laws.hypergeometric(fmpq(ks.start), fmpq(n), R, N), ratio, ks)


def _binomials(size: int, ks: range) -> Line:
    ratio = linear_ratio([(-1, size)], [(1, 1)])
    return progression(binomial(fmpq(size), fmpq(ks.start)), ratio, ks)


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
        is_low = ball_of(share, 8).mid() < (a + self.reading.likely_count()) / (a + b + n)
        k, ends = (ks[-1], (None, x)) if is_low else (ks[0], (x + step, None))
        tail = population.after(fmpq(k), fmpq(n)).mass_between(*self.mixture.member(k), *ends)
        moving, steps = population.tail_steps(a, b, n, x, ks[:-1])
        mass = times(total, tail)
        if moving:
            mass += (steps * part(below if is_low else above, ks, moving)).total()
        return (ZERO, mass) if is_low else (ONE, -mass)
