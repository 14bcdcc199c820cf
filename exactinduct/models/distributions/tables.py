"""Masses in fixed point. Each is rounded down, so one number bounds all their errors together:
what their sum falls short of the true sum.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from flint import arb, fmpq, fmpz, fmpz_poly

from exactinduct import limits
from exactinduct.models.distributions.lines import Line, check_size
from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.decide import decide
from exactinduct.numeric.graph import Real
from exactinduct.numeric.series.term_ratios import TermRatio

# Past this many times the bits asked for, a sum that still shows no digit may be zero.
_DEEPEST = 64


class Table(NamedTuple):
    """In units of 2**-places, the mass at `first + j` is at least coefficient j of `floors`, and
    all the masses of the range that was asked for come to at most `error` more than those.
    """

    first: int
    floors: fmpz_poly
    error: int
    places: int

    def sum(self) -> int:
        return int(self.floors(1))

    def values(self) -> list[int]:
        return list(map(int, self.floors.coeffs()))

    def product_error(self, other: Table) -> int:
        """What any sum of products of the two tables' masses may fall short by."""
        return self.error * (other.sum() + other.error) + other.error * self.sum()

    def convolved(self, other: Table, first: int, last: int, bits: int) -> Table:
        """The masses of the sum from `first` to `last`, on a scale that keeps `bits` of all."""
        start, left, right = self.first + other.first, self.sum(), other.sum()
        skipped = max(first - start, 0)
        length = min(max(last - start + 1, 0), len(self.floors) + len(other.floors))
        check_size(length, 2 * bits)
        product = self.floors.mul_low(other.floors, length).right_shift(min(skipped, length))
        shift = max((left * right).bit_length() - bits, 0)
        return Table(
            start + skipped,
            product // (fmpz(1) << shift),
            (self.product_error(other) >> shift) + 1 + len(product),
            self.places + other.places - shift,
        )


def guard_bits(count: int) -> int:
    """Along a recurrence, each of `count` masses may fall short by as many units."""
    return 2 * min(count, limits.TABULATED_VALUES).bit_length() + 4


def ball_of(real: Real, bits: int) -> arb:
    """With at least `bits` correct, however many cancel."""

    def judge(value: fmpq | arb) -> arb | None:
        is_sharp = isinstance(value, fmpq) or value.rel_accuracy_bits() >= bits
        with Precision(bits + 8):
            return arb(value) if is_sharp else None

    return decide(real, judge, bits + 16, "ball")[0]


def in_units(ball: arb, places: int) -> tuple[int, int]:
    """Whole numbers below and above it, in units of 2**-places."""
    parts = (part.man_exp() for part in (ball.mid(), ball.rad()))
    middle, radius = (_shifted(int(m), int(e) + places) for m, e in parts)
    return max(middle - radius - 1, 0), middle + radius + 2


def floors_of(line: Line, places: int, bits: int) -> list[int]:
    with Precision(bits):
        balls = map(arb, line.values(Balls(bits)))
        ends = (ball.lower().man_exp() if ball > 0 else (0, 0) for ball in balls)
        return [_shifted(int(m), int(e) + places) for m, e in ends]


def outward(
    floor: int, peak: int, ratio: TermRatio, first: int, last: int
) -> tuple[int, list[int]]:
    """From the floor at `peak`, those on each side until they vanish; and where they start."""

    def side(tops: Iterable[int], bottoms: Iterable[int]) -> list[int]:
        steps = zip(tops, bottoms, strict=True)
        floors = accumulate(steps, lambda x, step: x * step[0] // step[1], initial=floor)
        room = min(limits.TABULATED_VALUES, limits.TABULATED_BITS // floor.bit_length())
        found = list(islice(takewhile(bool, floors), room + 1))
        check_size(len(found), floor.bit_length())
        return found

    if not floor:
        return peak, []
    reach = limits.TABULATED_VALUES
    above = side(*ratio.along(range(peak, min(last, peak + reach))))
    below = side(*ratio.along(range(peak - 1, max(first, peak - reach) - 1, -1))[::-1])
    return peak - len(below) + 1, below[:0:-1] + above


def refined(estimate: Callable[[int], tuple[int, int, int]], count: int, bits: int) -> arb:
    """A ball with `bits` correct. `estimate(bits)` is a sum's floor, its error and their places."""
    start = working = bits + guard_bits(count)
    while True:
        floor, error, places = estimate(working)
        lacking = lacking_bits(floor, error, bits)
        if lacking <= 0 or working > _DEEPEST * start:
            return as_ball(floor, error, places)
        working += lacking + 8 if floor > error else working


def lacking_bits(floor: int, error: int, bits: int) -> int:
    return bits + error.bit_length() - floor.bit_length() if error else 0


def as_ball(floor: int, error: int, places: int) -> arb:
    return arb(arb(2 * floor + error), arb(error).upper()) * arb((1, -places - 1))


def _shifted(mantissa: int, exponent: int) -> int:
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
