"""A formula at every point of some arrays, a line at a time."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import Any

from exactinduct.numeric.arithmetic.precision import Precision
from exactinduct.numeric.graph import Real, variable
from exactinduct.numeric.grids import Grid, common_shape
from exactinduct.numeric.trace import EXTRA_BITS, Trace, traced

_LONGEST_LINE = 2048
_FEWEST_TRACED = 6


def swept(
    formula: Callable[..., Real],
    grids: dict[str, Grid],
    bits: int | None,
    finish: Callable[[list[Any]], list[Any]],
) -> list[Any]:
    """In row-major order, with None where the formula does not settle the cell.

    It takes a variable for each grid. With no `bits`, the arithmetic is exact. Lines run along
    the longest axis.
    """
    shape = common_shape(list(grids.values()))
    real = None
    if prod(shape) >= _FEWEST_TRACED:
        real = traced(lambda: formula(*map(variable, grids)), set(grids))
    if real is None:
        return [None] * prod(shape)
    bits = bits and bits + EXTRA_BITS
    axis, layout = shape.index(max(shape)), Grid([], shape)
    starts = list(product(*(range(1 if a == axis else n) for a, n in enumerate(shape))))
    fixed = {x for x, grid in grids.items() if grid.varies_only_along(axis, shape)}
    step, cells = layout.stride(axis, shape), [None] * prod(shape)
    for first in range(0, shape[axis], _LONGEST_LINE):
        span = range(first, min(first + _LONGEST_LINE, shape[axis]))
        with Precision(bits or 64):
            axes = {x: grids[x].along(starts[0], axis, span) for x in fixed}
            trace = Trace(real, axes, len(span), bits)
            for start in starts:
                setting = {x: grids[x].along(start, axis, span) for x in grids.keys() - fixed}
                offset = layout.offset(start) + first * step
                cells[offset : offset + len(span) * step : step] = trace.cells(setting, finish)
    return cells
