"""The least integer at which a rising quantity reaches a level.

Every comparison is certified, so the estimates that choose the next point affect only speed.
They are secants through logits, in which the tails of the Beta family are nearly straight.
"""

from collections.abc import Callable, Iterable

from flint import arb, fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.deadline import check_time
from exactinduct.numeric.decide import comparing_by, sign
from exactinduct.numeric.graph import Real

_GUARD_BITS = 32
# After this many secant steps that fail to halve the error, the bracket is bisected.
_MOST_STALLS = 3
_WIDEST_RANGE_BITS = limits.SEARCH_DIGITS * 10 // 3 + 64


def least_reaching(
    probability: Callable[[int], Real],
    level: Real,
    lowest: int,
    highest: int,
    guesses: Iterable[int] = (),
) -> int:
    """The least k in lowest..highest with probability(k) >= level, or else highest + 1."""
    if (highest - lowest).bit_length() > _WIDEST_RANGE_BITS:
        raise LimitError(
            f"a search covers at most 10**{limits.SEARCH_DIGITS} values, or as many digits"
        )
    below, above = lowest - 1, highest + 1
    bits = (highest - lowest).bit_length() + _GUARD_BITS
    pending = list(guesses)[::-1]
    trail: list[tuple[arb, arb]] = []
    stalls = 0
    trusts_balls = comparing_by() == "ball"
    with Precision(bits):
        target = _logit(Balls(bits).value(level))
        span = arb(highest - lowest + 2)

        def stretch(k: int | fmpq) -> arb:
            return (arb(k - lowest + 1) / arb(highest + 1 - k)).log().mid()

        while above - below > 1:
            check_time()
            if pending:
                k = pending.pop()
            else:
                left, right = stretch(below + fmpq(1, 2)), stretch(above - fmpq(1, 2))
                x = _secant(trail) if stalls < _MOST_STALLS else None
                if x is None or not left - 1 < x < right + 1:
                    x, stalls = (left + right) / 2, 0
                k = lowest - 1 + int((span / (1 + (-x).exp())).mid().ceil().fmpz())
            k = min(max(k, below + 1), above - 1)
            real = probability(k)
            value = arb(Balls(bits).value(real))
            height = _logit(value) - target
            is_settled = trusts_balls and (height > 0 or height < 0)
            if height > 0 if is_settled else sign(real - level, 2 * bits) >= 0:
                above = k
            else:
                below = k
            if height.is_finite():
                has_stalled = bool(trail) and 2 * abs(height.mid()) >= abs(trail[-1][1])
                stalls = stalls + 1 if has_stalled else 0
                trail.append((stretch(k), height.mid()))
            else:
                stalls = _MOST_STALLS
    return above


def _logit(probability: fmpq | arb) -> arb:
    return (arb(probability) / arb(1 - probability)).log()


def _secant(trail: list[tuple[arb, arb]]) -> arb | None:
    """Where the curve through the last two or three points meets the level."""
    if len(trail) < 2:
        return None
    (x0, y0), (x1, y1) = trail[-2:]
    slope = (x1 - x0) / (y1 - y0)
    x = x1 - y1 * slope
    if len(trail) > 2:
        x2, y2 = trail[-3]
        bend = y1 * y0 * (slope - (x0 - x2) / (y0 - y2)) / (y1 - y2)
        x = x + bend if 2 * abs(bend) < abs(x - x1) else x
    return x.mid() if x.is_finite() else None
