"""Sums whose neighbouring terms have a ratio of linear factors, taken without forming each term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from math import prod
from operator import mul
from typing import Any

from flint import fmpq, fmpz_poly

from exactinduct.numeric.arithmetic.balls import Balls
from exactinduct.numeric.deadline import check_time
from exactinduct.numeric.graph import ONE, Linear, Real, Term, variables
from exactinduct.numeric.series.leaps import Leaper

# slope * k + offset, as (slope, offset).
Factor = tuple[fmpq, fmpq]
_BLOCK = 48
_BLOCK_BITS = 20_000
_MOST_FACTORS = 60
_SHORTEST_LEAP = 2000
_MOST_STRETCHES = 2000
_LEVEL = fmpq(1, 4000)


class TermRatio:
    """t(k + 1)/t(k), which is `scale` times each factor to its power."""

    def __init__(self, scale: fmpq, powers: Iterable[tuple[Factor, int]]) -> None:
        self.breaks: set[int] = set()
        net: Counter[tuple[int, int]] = Counter()
        for (slope, offset), exponent in powers:
            if not slope:
                scale *= offset**exponent
                continue
            root = -offset / slope
            net[int(root.q), -int(root.p)] += exponent
            scale *= (slope / root.q) ** exponent
            if root.q == 1:
                self.breaks.add(int(root.p))
        self.top, self.bottom = (
            (int(scale.p), [*(+net).elements()]),
            (int(scale.q), [*(-net).elements()]),
        )

    def stretches(self, lower: int, upper: int) -> Iterator[tuple[int, int]]:
        """The ranges within which no factor vanishes, so that one term fixes the others."""
        for last in [*sorted(k for k in self.breaks if lower <= k < upper), upper]:
            yield lower, last
            lower = last + 1

    def along(self, ks: range) -> tuple[Iterable[int], Iterable[int]]:
        """The numerators and the denominators of the ratio at each k."""
        return _values(*self.top, ks), _values(*self.bottom, ks)

    def multiple(self, arithmetic: Any, first: int, last: int) -> Any:
        """t(first) + ... + t(last), over t(first), by binary splitting."""
        reach = max(abs(first), abs(last))
        factors = [*self.top[1], *self.bottom[1], (0, self.top[0]), (0, self.bottom[0])]
        term_bits = sum((slope * reach + abs(offset)).bit_length() for slope, offset in factors)
        block = max(1, min(_BLOCK, _BLOCK_BITS // term_bits))
        is_long = isinstance(arithmetic, Balls) and last - first > _SHORTEST_LEAP
        leaper = self._leaper(arithmetic.bits) if is_long else None
        leaps = set(_planned(leaper, first, last) if leaper else ())
        arithmetic.afford_products((last - first - sum(b - a for a, b in leaps)) * term_bits)

        def split(start: int, stop: int) -> tuple[Any, Any]:
            check_time()
            if leaper and (start, stop) in leaps:
                arithmetic.steps += 500
                return leaper.leap(start, stop)
            if stop - start > block:
                middle = (start + stop) // 2
                (p1, s1), (p2, s2) = split(start, middle), split(middle, stop)
                # The last block's product is never used, and it is the longest.
                product = arithmetic.multiply(p1, p2) if stop < last else None
                return product, arithmetic.add(s1, arithmetic.multiply(p1, s2))
            top, bottom, total = 1, 1, 0
            for above, below in zip(*self.along(range(start, stop)), strict=True):
                top *= above
                bottom *= below
                total = total * below + top
            arithmetic.steps += _BLOCK // 8
            return arithmetic.quotient(top, bottom), arithmetic.quotient(total, bottom)

        return arithmetic.add(ONE, split(first, last)[1])

    def _leaper(self, bits: int) -> Leaper:
        scale, factors = fmpq(self.top[0], self.bottom[0]), Counter[tuple[int, int]]()
        factors.update(self.top[1])
        factors.subtract(self.bottom[1])
        for (slope, _), exponent in factors.items():
            scale *= fmpq(slope) ** exponent
        return Leaper(scale, [(fmpq(b, a), e) for (a, b), e in factors.items()], bits)

    def rest_within(self, k: int) -> int | None:
        """A bound on |t(k)| + |t(k + 1)| + ..., over |t(k)|, if the terms fall from there on.

        Where every ratio is at most (j + u)/(j + u + 2), the comparison series telescopes.
        """
        lines = [[(a, a * k + b) for a, b in side] for _, side in (self.top, self.bottom)]
        if any(b <= 0 for side in lines for _, b in side):
            return None
        top, bottom = (
            prod((fmpz_poly([b, a]) for a, b in side), start=fmpz_poly([abs(scale)]))
            for side, (scale, _) in zip(lines, (self.top, self.bottom), strict=True)
        )
        width = max((b for side in lines for _, b in side), default=1) << 16
        margin = fmpz_poly([width, 1]) * bottom - fmpz_poly([width + 2, 1]) * top
        return width + 1 if all(c >= 0 for c in margin.coeffs()) else None

    def levels_off(self) -> bool:
        """Whether the ratio tends to 1, or so near it that a sum far out can leap."""
        leaper = self._leaper(0)
        return len(self.top[1]) == len(self.bottom[1]) and abs(leaper.scale - 1) < _LEVEL


def _planned(leaper: Leaper, first: int, last: int) -> Iterator[tuple[int, int]]:
    """The stretches, among those of binary splitting, that are taken in one leap each."""
    pending = [(first, last)]
    for _ in range(_MOST_STRETCHES):
        if not pending:
            return
        start, stop = pending.pop()
        if not leaper.is_worthwhile(stop - start):
            continue
        if leaper.can_leap(start, stop):
            yield start, stop
        else:
            pending += [(start, (start + stop) // 2), ((start + stop) // 2, stop)]


def _values(scale: int, factors: list[tuple[int, int]], ks: range) -> Iterable[int]:
    line: Iterable[int] = repeat(scale, len(ks))
    for slope, offset in factors:
        ends = slope * ks.start + offset, slope * ks.stop + offset
        line = map(mul, line, range(*ends, slope * ks.step))
    return line


def term_ratio(real: Term) -> TermRatio | None:
    """The ratio of a product of gamma functions, powers and linear forms in one variable.

    While no factor vanishes, no argument crosses a pole, so the ratio holds under the
    conventions for `binomial` and `rf` too.
    """
    scale = ONE
    powers: list[tuple[Factor, int]] = []
    pending: list[tuple[Real, int]] = [(real, 1)]
    for _ in range(10 * _MOST_FACTORS):
        if not pending:
            size = sum(abs(exponent) for _, exponent in powers)
            return TermRatio(scale, powers) if size <= _MOST_FACTORS else None
        term, exponent = pending.pop()
        if isinstance(term, fmpq) or not variables(term):
            continue
        match term.operation, term.arguments:
            case "linear", _:
                slope, offset = _factor(term)
                powers += [((slope, offset + slope), exponent), ((slope, offset), -exponent)]
            case "given", [value, _]:
                pending.append((value, exponent))
            case "multiply" | "divide", [left, right]:
                inverse = term.operation == "divide"
                pending += [(left, exponent), (right, -exponent if inverse else exponent)]
            case "power", [base, fmpq() as count] if _is_small_integer(count):
                pending.append((base, exponent * int(count)))
            case "power", [fmpq() as base, Linear() as count] if base and _steps_evenly(count):
                if abs(exponent) * base.height_bits() > 10_000:
                    return None
                scale *= base ** (int(_factor(count)[0]) * exponent)
            case _:
                gammas = _gammas(term)
                if not gammas or not all(_steps_evenly(x) for x, _ in gammas):
                    return None
                powers += [p for x, side in gammas for p in _gamma_step(x, side * exponent)]
    return None


def _gammas(term: Term) -> list[tuple[Real, int]]:
    match term.operation, term.arguments:
        case "gamma", [x]:
            return [(x, 1)]
        case "rf", [x, k]:
            return [(x + k, 1), (x, -1)]
        case "beta", [a, b]:
            return [(a, 1), (b, 1), (a + b, -1)]
        case "binomial", [x, k]:
            return [(x + 1, 1), (k + 1, -1), (x - k + 1, -1)]
        case "open_gamma_ratio", [count, *arguments]:
            return [(x, 1 if position < count else -1) for position, x in enumerate(arguments)]
    return []


def _gamma_step(x: Real, exponent: int) -> list[tuple[Factor, int]]:
    """Γ(x + slope)/Γ(x)."""
    if not isinstance(x, Linear):
        return []
    slope, offset = _factor(x)
    shifts = range(min(int(slope), 0), max(int(slope), 0))
    return [((slope, offset + j), exponent if slope > 0 else -exponent) for j in shifts]


def _factor(linear: Term) -> Factor:
    coefficients, constant = linear.arguments
    (slope,) = coefficients.values()
    return slope, constant


def _is_small_integer(x: fmpq) -> bool:
    return x.q == 1 and abs(x) <= _MOST_FACTORS


def _steps_evenly(x: Real) -> bool:
    return isinstance(x, fmpq) or (isinstance(x, Linear) and _is_small_integer(_factor(x)[0]))
