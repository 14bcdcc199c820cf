"""The sum of independent distributions."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache, partial
from itertools import accumulate
from math import inf
from typing import Any
from weakref import WeakKeyDictionary

from flint import arb, fmpq

from exactinduct import limits
from exactinduct.errors import InputError, LimitError
from exactinduct.models.arguments import Bound, Domain, rationals
from exactinduct.models.distributions import tables
from exactinduct.models.distributions.distribution import Distribution
from exactinduct.models.distributions.lines import Line
from exactinduct.models.distributions.masses import WholeMasses
from exactinduct.models.distributions.tables import Table
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, add_all
from exactinduct.numeric.search import least_reaching

_PARTS_NAMED = 4
# Setting up a table costs about as much as this many of its entries.
_SETTING_UP = 1000
# For each sum: the work since its last whole table, that table's bits, the table and its sums.
_WHOLE: WeakKeyDictionary[Convolution, tuple[int, int, Table | None, list[int]]] = (
    WeakKeyDictionary()
)


class total(Distribution):
    """The sum of independent distributions, such as the posteriors of strata.

    >>> from exactinduct import after, uniform
    >>> total(after(uniform, 0, 2, 3), after(uniform, 0, 1, 2)).exact_pmf()
    {0: 1/2, 1: 5/12, 2: 1/12}
    """

    __slots__ = ("parts",)
    _name = "total"
    parts: tuple[Distribution, ...]

    def __init__(self, *parts: Any) -> None:
        if len(parts) == 1 and isinstance(parts[0], list | tuple):
            parts = tuple(parts[0])
        if not parts or not all(isinstance(part, Distribution) for part in parts):
            raise InputError("total takes distributions, such as after(reference, r, n, N)")
        parts = tuple(x for part in parts for x in (part.parts if type(part) is total else [part]))
        if len(parts) > limits.STRATA:
            raise LimitError(f"a total has at most {limits.STRATA:,} parts")
        self._set(parts=parts, _masses=_masses_of(parts), _domain=Domain())

    def _mean(self, domain: Domain) -> Real:
        return add_all(part.mean().real_term for part in self.parts)

    def _variance(self, domain: Domain) -> Real:
        return add_all(part.variance().real_term for part in self.parts)

    def _identity(self) -> tuple[Any, ...]:
        return self.parts

    def __str__(self) -> str:
        named = [f"({part._name} {part})" for part in self.parts[:_PARTS_NAMED]]
        more = [f"{len(self.parts) - _PARTS_NAMED} more"] if self.parts[_PARTS_NAMED:] else []
        return f"over the independent {' + '.join(named + more)}"


@lru_cache(maxsize=4)
def _masses_of(parts: tuple[Distribution, ...]) -> WholeMasses:
    """Each cell of a table builds its total anew, and they should share their work."""
    return _summed([part.whole_masses("a total") for part in parts])


def _summed(parts: list[WholeMasses]) -> WholeMasses:
    half = len(parts) // 2
    return Convolution(_summed(parts[:half]), _summed(parts[half:])) if half else parts[0]


class Convolution(WholeMasses):
    """A question about a range of the sum visits only the values of each side that can reach it."""

    __slots__ = ("__weakref__", "_ends", "sides")

    def __init__(self, left: WholeMasses, right: WholeMasses) -> None:
        self.sides, self.total = (left, right), left.total * right.total
        (a, b), (c, d) = left.ends(), right.ends()
        self._ends = a + c, inf if inf in (b, d) else b + d

    def ends(self) -> tuple[int, int | float]:
        return self._ends

    def _windows(self, first: int, last: int) -> list[tuple[WholeMasses, int, int]]:
        windows = []
        for side, other in (self.sides, self.sides[::-1]):
            (start, stop), (least, most) = side.ends(), other.ends()
            start = max(start, first - most) if isinstance(most, int) else start
            windows.append((side, start, int(min(stop, last - least))))
        return windows

    def line(self, first: int, last: int, factor: Real = ONE) -> Line:
        (left, a, b), (right, c, d) = self._windows(first, last)
        line = left.line(a, b, factor).convolved(right.line(c, d))
        return line.window(first - a - c, last - first + 1)

    def table(self, first: int, last: int, bits: int) -> Table:
        left, right = (side.table(a, b, bits) for side, a, b in self._windows(first, last))
        return left.convolved(right, first, last, bits)

    def at(self, x: Real) -> Real:
        return self.between(x, x)

    def between(self, lo: Bound, hi: Bound) -> Real:
        least, most = self._ends
        first = least if lo is None else max(least, int(*rationals("a total", lo)))
        last = most if hi is None else min(most, int(*rationals("a total", hi)))
        if first > last:
            return ZERO
        if (first, last) == self._ends:
            return self.total
        # Of a tail and its complement, the narrower is summed.
        if not isinstance(last, int) or (last == most and first - least < last - first):
            return self.total - self.between(None, fmpq(first - 1))
        if first == least and isinstance(most, int) and most - last < last - first:
            return self.total - self.between(fmpq(last + 1), None)
        return self.line(first, last).total(partial(self._enclose, first, last))

    def _enclose(self, first: int, last: int, bits: int) -> arb:
        """Once single answers have cost as much as a table of every value, that is made."""
        (start, end), count = self._ends, last - first + 1
        spent, whole_bits, whole, sums = _WHOLE.get(self, (0, bits, None, []))
        size, whole_bits = end - start + 1, max(whole_bits, bits)
        is_due = (
            size <= limits.TABULATED_BITS // (8 * whole_bits) and spent >= 4 * size * whole_bits
        )
        if is_due and size <= limits.TABULATED_VALUES:
            spent, whole_bits = 0, 2 * whole_bits
            whole = self.table(start, int(end), whole_bits + tables.guard_bits(int(size)))
            sums = list(accumulate(whole.values(), initial=0))
            _WHOLE[self] = spent, whole_bits, whole, sums
        if whole:
            lo, hi = (min(max(x - whole.first, 0), len(sums) - 1) for x in (first, last + 1))
            if tables.lacking_bits(sums[hi] - sums[lo], whole.error, bits) <= 0:
                return tables.as_ball(sums[hi] - sums[lo], whole.error, whole.places)
        visited = sum(b - a + 1 for _, a, b in self._windows(first, last))
        _WHOLE[self] = spent + (visited + _SETTING_UP) * whole_bits, whole_bits, whole, sums
        return tables.refined(partial(self._estimate, first, last), max(count, visited), bits)

    def _estimate(self, first: int, last: int, bits: int) -> tuple[int, int, int]:
        table = self.table(first, last, bits)
        return table.sum(), table.error, table.places

    def whole_quantile(self, q: fmpq) -> int:
        """One table leaves at most a tie in doubt."""
        first, end = self._ends
        count = max(self.near(max(q, HALF)) - first, 0) + 16
        while True:
            last = int(min(first + count, end))
            bits = tables.guard_bits(count) + q.height_bits() + 24
            table = self.table(first, last, bits)
            least, most = tables.in_units(tables.ball_of(q * self.total, bits), table.places)
            sums = list(accumulate(table.values()))
            if sums and sums[-1] >= most:
                last = table.first + bisect_left(sums, most)
            elif last < end:
                count *= 2
                continue
            if least > table.error:
                first = table.first + bisect_left(sums, least - table.error)
            return least_reaching(lambda x: self.cdf(fmpq(x)), q, first, last - 1)

    def near(self, q: fmpq) -> int:
        return sum(side.near(q) for side in self.sides)
