"""The least integer at which a rising quantity reaches a level.

Every comparison is certified, so the estimates that choose the next point affect only speed.
They are secants through logits, in which the tails of the Beta family are nearly straight.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import arb, fmpq

from exactinduct import limits
from exactinduct.errors import LimitError, UndecidedError
from exactinduct.numeric.balls import Balls, Precision
from exactinduct.numeric.decide import sign
from exactinduct.numeric.terms import Real, Term, flatten

_GUARD_BITS = 32
_MOST_LEADING_ZEROS = 100_000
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
    with Precision(bits):
        target = _logit(Balls(bits).value(level))
        span = arb(highest - lowest + 2)

        def stretch(k: int | fmpq) -> arb:
            return (arb(k - lowest + 1) / arb(highest + 1 - k)).log().mid()

        while above - below > 1:
            if pending:
                k = pending.pop()
            else:
                left, right = stretch(below + fmpq(1, 2)), stretch(above - fmpq(1, 2))
                x = _secant(trail) if stalls < 3 else None
                if x is None or not left - 1 < x < right + 1:
                    x, stalls = (left + right) / 2, 0
                k = lowest - 1 + int((span / (1 + (-x).exp())).mid().ceil().fmpz())
            k = min(max(k, below + 1), above - 1)
            real = probability(k)
            value = arb(Balls(bits).value(real))
            height = _logit(value) - target
            if height > 0 or (not height < 0 and sign(real - level, 2 * bits) >= 0):
                above = k
            else:
                below = k
            if height.is_finite() and not (trail and not 2 * abs(height.mid()) < abs(trail[-1][1])):
                stalls = 0
            else:
                stalls += 1 if height.is_finite() else 3
            if height.is_finite():
                trail.append((stretch(k), height.mid()))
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


class Proportion(NamedTuple):
    """The least x in 0..1 with probability(x) >= level: a `Root`."""

    probability: partial[Real]
    level: fmpq
    guesses: tuple[fmpq, ...]

    @property
    def key(self) -> str:
        return repr((self.probability.func.__name__, self.level, _structure(self.probability.args)))

    def bracket(self, bits: int) -> tuple[fmpq, fmpq]:
        lower, upper = self._on_grid(bits, 1 << bits, self.guesses)
        if upper * (1 << bits // 2) > 1:
            return lower, upper

        # So small a root would keep few digits on that grid, so its exponent is found first.
        def at_power(m: int) -> Real:
            return self.probability(fmpq(1, 1 << -m))

        guesses = (-bits, -4 * bits)
        zeros = -least_reaching(at_power, self.level, -_MOST_LEADING_ZEROS, 0, guesses)
        return self._on_grid(zeros + bits, 1 << bits, (fmpq(3, 4 << zeros),))

    def _on_grid(self, places: int, steps: int, guesses: Iterable[fmpq]) -> tuple[fmpq, fmpq]:
        """Among the first `steps` multiples of 2**-places."""
        scale = 1 << places
        starts = [int((guess * scale).floor()) for guess in guesses]
        k = least_reaching(lambda k: self.probability(fmpq(k, scale)), self.level, 1, steps, starts)
        return fmpq(k - 1, scale), fmpq(k, scale)

    def rational(self) -> fmpq | None:
        lower, upper = self.bracket(160)
        near = Fraction(int(upper.p), int(upper.q)).limit_denominator(1 << 64)
        candidate = fmpq(near.numerator, near.denominator)
        try:
            if lower < candidate <= upper and not sign(self.probability(candidate) - self.level):
                return candidate
        except UndecidedError:
            pass
        return None


def _structure(item: Any) -> Any:
    """Nested data with its terms written out, so that equal data has an equal `repr`."""
    if isinstance(item, tuple | dict):
        return [_structure(part) for part in (item.values() if isinstance(item, dict) else item)]
    return flatten(item) if isinstance(item, Term) else item
