"""Shortest intervals on the whole numbers: in a table, or by search where the shape is known."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter, sub
from typing import Any, Protocol

from flint import fmpq

from exactinduct.models.distributions import shape
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import HALF, Real
from exactinduct.numeric.search import least_reaching


class Searchable(Protocol):
    total: Real

    def at(self, x: Real) -> Real: ...

    def between(self, lo: Real, hi: Real) -> Real: ...


def fewest(sums: Sequence[Any], mass: Any) -> int:
    """The fewest neighbours that hold `mass`, from the running sums, which start at 0."""
    return bisect_left(range(len(sums)), mass, key=lambda count: max(map(sub, sums[count:], sums)))


def heaviest(sums: Sequence[Any], count: int, slack: int) -> list[int]:
    """Where the windows of `count` values start that are within `slack` of the heaviest."""
    masses = list(map(sub, sums[count:], sums))
    least = max(masses, default=0) - slack
    return [start for start, mass in enumerate(masses) if mass >= least]


def best_window(masses: Searchable, starts: Iterable[int], count: int) -> int:
    return shape.best(starts, partial(_mass, masses, count))


def _mass(masses: Searchable, count: int, start: int) -> Real:
    return masses.between(fmpq(start), fmpq(start + count - 1))


def by_search(masses: Searchable, runs: list[shape.Run], level: fmpq, most: int) -> tuple[int, int]:
    """The start and the number of values, given that `most` are enough."""
    windows = cache(lambda count: _Windows(masses, runs, count))
    guesses = most - 1, most - most // 50
    count = least_reaching(
        lambda count: windows(count).best_mass() / masses.total, level, 1, most - 1, guesses
    )
    return windows(count).best_start, count


class _Windows:
    """The windows of `count` values. Moving one up drops the mass at R for that at R + count."""

    def __init__(self, masses: Searchable, runs: list[shape.Run], count: int) -> None:
        self.masses, self.runs, self.count = masses, runs, count
        first, last = runs[0].start, runs[-1].stop - count + 1
        cuts = {run.stop + 1 - shift for run in runs for shift in (0, count)}
        edges = sorted({first, last} | {cut for cut in cuts if first < cut < last})
        cells = [cell for start, stop in pairwise(edges) for cell in self._split(start, stop)]
        slopes = list(shape.subdivided(cells, self._direction))
        self.best_start = best_window(masses, shape.peaks(slopes) if slopes else [first], count)

    def best_mass(self) -> Real:
        return _mass(self.masses, self.count, self.best_start)

    def _at(self, R: int) -> Real:
        return self.masses.at(fmpq(R))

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
