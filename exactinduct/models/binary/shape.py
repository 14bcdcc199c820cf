"""Where a finite posterior rises and falls, found without visiting each R."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.models.arguments import rationals
from exactinduct.models.binary.measure import Band, Measure
from exactinduct.models.binary.population import Finite, inside
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import Real, add_all


class Run(NamedTuple):
    """From `start` to `stop`, every step is up (1), down (-1) or level (0)."""

    start: int
    stop: int
    direction: int


def mode(measure: Measure) -> int:
    """The least R of greatest mass."""
    return best(peaks(runs(measure)), lambda R: measure.at(fmpq(R)))


def best(candidates: Iterable[int], height: Callable[[int], Real]) -> int:
    """The first candidate of greatest height."""
    height = cache(height)
    leader, *others = candidates
    for candidate in others:
        if sign(height(candidate) - height(leader)) > 0:
            leader = candidate
    return leader


def peaks(stretches: list[Run]) -> list[int]:
    """The first point of each local maximum."""
    found, rising_to = [], [stretches[0].start]
    for _, stop, direction in stretches:
        if direction:
            found += rising_to if direction < 0 else []
            rising_to = [stop] if direction > 0 else []
    return found + rising_to


def runs(measure: Measure) -> list[Run]:
    """The longest runs that cover the support."""
    lowest, highest = map(int, measure.extremes())
    places = rationals("this query", *(point.at for point in measure.points.values()))
    cuts = {lowest, highest} | {int(at) + j for at in places for j in (-1, 0, 1)}
    for band in measure.bands:
        first, last = map(int, rationals("this query", *measure.span(band)))
        cuts |= {first - 1, first, last, last + 1}
        slope, offset = _trend(measure, band)
        if slope:
            turn = int((-offset / slope).floor())
            cuts |= {turn, turn + 1}
    edges = sorted(cut for cut in cuts if lowest <= cut <= highest)
    direction = partial(_direction, measure)
    return joined(subdivided(pairwise(edges), direction)) or [Run(lowest, highest, 0)]


def subdivided(
    cells: Iterable[tuple[int, int]], direction: Callable[[int, int], int | None]
) -> Iterator[Run]:
    """Halve each cell until its direction is known, as it must be for a single step."""
    pending = list(cells)[::-1]
    halvings = 0
    while pending:
        start, stop = pending.pop()
        found = direction(start, stop)
        if found is not None:
            yield Run(start, stop, found)
            continue
        halvings += 1
        if halvings > limits.SHAPE_CELLS:
            raise LimitError("the parts of this prior cancel too closely to find its peaks")
        middle = (start + stop) // 2
        pending += [(middle, stop), (start, middle)]


def joined(stretches: Iterable[Run]) -> list[Run]:
    result: list[Run] = []
    for run in stretches:
        if result and result[-1].direction == run.direction:
            result[-1] = result[-1]._replace(stop=run.stop)
        else:
            result.append(run)
    return result


def _trend(measure: Measure, band: Band) -> tuple[fmpq, fmpq]:
    """The step from R to R + 1 has the sign of slope * R + offset."""
    population = measure.population
    a, b, r, highest = rationals("this query", band.a, band.b, population.r, population.highest)
    return 2 - a - b, (a - 1) * highest + (b - 1) * (r - 1)


def _direction(measure: Measure, start: int, stop: int) -> int | None:
    """Within a cell each band is monotone, so the cell's ends bound each band's step."""
    if stop == start + 1:
        return sign(measure.at(fmpq(stop)) - measure.at(fmpq(start)))
    assert isinstance(measure.population, Finite)
    ends = fmpq(start), fmpq(stop - 1)
    moving = []
    for band in measure.bands:
        slope, offset = _trend(measure, band)
        b, highest = rationals("this query", band.b, measure.population.highest)
        # The step is the mass at R times this factor, over R - r + 1, which all bands share.
        factors = sorted(abs(slope * R + offset) / (highest - R - 1 + b) for R in ends)
        if factors[1] and inside(ends[0], band.lo, band.hi) != 0:
            moving.append((band, sign(slope * ends[0] + offset), factors))
    directions = {direction for _, direction, _ in moving}
    if len(directions) < 2:
        return directions.pop() if directions else 0

    def bound(way: int, upper: bool) -> Real:
        return add_all(
            band.weight
            * measure.population.mass_at(*band[1:3], ends[upper == (way > 0)])
            * factors[upper]
            for band, direction, factors in moving
            if direction == way
        )

    return next((way for way in (1, -1) if sign(bound(way, False) - bound(-way, True)) > 0), None)
