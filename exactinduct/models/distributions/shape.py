"""Where masses rise and fall."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import Real


class Run(NamedTuple):
    """From `start` to `stop`, every step is up (1), down (-1) or level (0)."""

    start: int
    stop: int
    direction: int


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
