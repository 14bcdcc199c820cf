"""Shortest credible intervals in a finite population.

Of the intervals with fewest values that reach the level, the most probable is taken, and then
the lowest.
"""

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import accumulate, pairwise
from operator import attrgetter

from flint import fmpq

from exactinduct.models.arguments import rationals
from exactinduct.models.binary import shape
from exactinduct.models.binary.enumeration import exact_masses
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.quantiles import quantile
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import HALF, ZERO, Real
from exactinduct.numeric.search import least_reaching

_MOST_ENUMERATED = 1000
_MOST_POINTS_SEARCHED = 20


def shortest_interval(measure: Measure, level: fmpq) -> tuple[int, int]:
    lowest, highest = measure.extremes()
    if level == 1:
        return int(lowest), int(highest)
    unseen = measure.population.highest - measure.population.lowest
    is_small = isinstance(unseen, fmpq) and unseen <= _MOST_ENUMERATED
    parameters = [x for band in measure.bands for x in rationals("this query", band.a, band.b)]
    if (is_small and all(x.height_bits() < 64 for x in parameters)) or len(
        measure.points
    ) > _MOST_POINTS_SEARCHED:
        return by_enumeration(measure, level)
    return by_search(measure, level)


def by_enumeration(measure: Measure, level: fmpq) -> tuple[int, int]:
    masses = exact_masses(measure)
    totals = list(accumulate(masses.values(), initial=ZERO))
    windows = [
        (stop - start, totals[start] - totals[stop], start)
        for start in range(len(masses))
        if (stop := bisect_left(totals, totals[start] + level, start)) < len(totals)
    ]
    count, _, start = min(windows)
    return min(masses) + start, min(masses) + start + count - 1


def by_search(measure: Measure, level: fmpq) -> tuple[int, int]:
    runs, total = shape.runs(measure), measure.between()
    windows = cache(lambda count: _Windows(measure, runs, count))
    width = quantile(measure, (1 + level) / 2) - quantile(measure, (1 - level) / 2)
    assert isinstance(width, fmpq)
    most = int(width) + 1
    guesses = most - 1, most - most // 50
    count = least_reaching(lambda c: windows(c).best_mass() / total, level, 1, most - 1, guesses)
    start = windows(count).best_start
    return start, start + count - 1


class _Windows:
    """The windows of `count` values. Moving one up drops the mass at R for that at R + count."""

    def __init__(self, measure: Measure, runs: list[shape.Run], count: int) -> None:
        self.measure, self.runs, self.count = measure, runs, count
        first, last = runs[0].start, runs[-1].stop - count + 1
        cuts = {run.stop + 1 - shift for run in runs for shift in (0, count)}
        edges = sorted({first, last} | {cut for cut in cuts if first < cut < last})
        cells = [cell for start, stop in pairwise(edges) for cell in self._split(start, stop)]
        slopes = list(shape.subdivided(cells, self._direction))
        self.best_start = shape.best(shape.peaks(slopes) if slopes else [first], self._mass)

    def best_mass(self) -> Real:
        return self._mass(self.best_start)

    def _mass(self, start: int) -> Real:
        return self.measure.between(fmpq(start), fmpq(start + self.count - 1))

    def _at(self, R: int) -> Real:
        return self.measure.at(fmpq(R))

    def _runs_of(self, stop: int) -> tuple[shape.Run, shape.Run]:
        """The runs that hold the dropped and the gained values of a cell."""
        left, right = (
            max(bisect_right(self.runs, R, key=attrgetter("start")), 1)
            for R in (stop - 2, stop - 2 + self.count)
        )
        return self.runs[left - 1], self.runs[right - 1]

    def _split(self, start: int, stop: int) -> list[tuple[int, int]]:
        """Where the dropped mass rises and the gained mass falls, cut at their crossing."""
        left, right = self._runs_of(stop)
        if not left.direction > 0 > right.direction:
            return [(start, stop)]

        def dropped_share(R: int) -> Real:
            dropped = self._at(R)
            return dropped if dropped == 0 else dropped / (dropped + self._at(R + self.count))

        guess = left.stop - self.count // 2
        guesses = guess, guess + self.count // 20
        crossing = least_reaching(dropped_share, HALF, start, stop - 1, guesses)
        return list(pairwise(sorted({start, crossing, min(crossing + 1, stop), stop})))

    def _direction(self, start: int, stop: int) -> int | None:
        left, right = self._runs_of(stop)
        if left == right:
            return left.direction
        ends = (start, stop - 1)
        # If the two masses move alike, each end of one is held against the far end of the other.
        pairs = zip(ends, ends[::-1] if left.direction * right.direction > 0 else ends, strict=True)
        signs = {sign(self._at(gained + self.count) - self._at(R)) for R, gained in set(pairs)}
        return signs.pop() if len(signs) == 1 else None
