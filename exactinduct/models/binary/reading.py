"""What an imperfect test read in a sample, and its likelihood for each R."""

from __future__ import annotations

from math import isqrt
from typing import NamedTuple

from flint import arb, fmpq

from exactinduct.models.arguments import rationals
from exactinduct.models.binary import laws
from exactinduct.models.binary.accuracy import Accuracy
from exactinduct.models.binary.population import Population
from exactinduct.models.binary.spreads import whole_range
from exactinduct.models.distributions.lines import (
    Line,
    linear_ratio,
    listed,
    progression,
    whole_numbers,
)
from exactinduct.numeric.arithmetic.balls import Balls
from exactinduct.numeric.arithmetic.precision import Precision
from exactinduct.numeric.functions import binomial
from exactinduct.numeric.graph import ZERO, Real


class Reading(NamedTuple):
    """r of n items tested as conforming. `chances` has its probability for each of `ks`."""

    accuracy: Accuracy
    r: int
    n: int
    ks: range
    chances: Line
    # For a moment of k, the chances are multiplied by this power of it.
    degree: int

    @classmethod
    def of(
        cls, accuracy: Accuracy, r: int, n: int, within: range | None = None, degree: int = 0
    ) -> Reading:
        ks = accuracy.true_counts(r, n)
        ks = ks if within is None else overlap(ks, within)
        chances = accuracy.readings(r, n, ks) if ks else listed([])
        for _ in range(degree):
            chances *= whole_numbers(ks)
        return cls(accuracy, r, n, ks, chances.shared(), degree)

    def changed(self, within: range, degree: int) -> Reading:
        return Reading.of(self.accuracy, self.r, self.n, within, degree)

    def near_peak(self, bits: int) -> tuple[range, arb]:
        """The counts whose chances are not negligible, and a bound on those of the others.

        The chances are log-concave, by Newton's inequalities, so they fall on beyond each edge.
        """
        (hit, clear), peak = self.accuracy, self.likely_count()
        variance = peak * hit * (1 - hit) + (self.n - peak) * clear * (1 - clear)
        gain = abs(self.accuracy.gain)
        reach = int((isqrt(int(2 * variance * bits)) + bits // 6) / gain) if gain else self.n
        with Precision(32):
            while (ks := overlap(self.ks, range(peak - reach, peak + reach + 1))) != self.ks:
                edges = [ks[i] for i in (0, -1) if ks[i] != self.ks[i]]
                top, *others = (
                    self.changed(range(k, k + 1), 0).chances.values(Balls(32))[0]
                    for k in (peak, *edges)
                )
                if (rest := sum(others, arb(0))) * arb((1, bits)) < top:
                    return ks, (rest * self.n**self.degree).upper()
                reach += reach // 2
        return self.ks, arb(0)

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
        # Few counts are quicker alone than as a part of them all.
        source = self.changed(ks, self.degree) if 8 * len(ks) < len(self.ks) else self
        return (part(source.chances, source.ks, ks) * sample_line(self.n, good, size, ks)).total()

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
