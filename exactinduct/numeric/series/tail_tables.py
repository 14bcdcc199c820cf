"""The incomplete beta function over a table, each value from the last one at the same point.

With w = x**a * (1 - x)**b / B(a, b), raising a by 1 takes w/a from it, and raising b adds w/b
(DLMF 8.17.20 and 8.17.21). Subtraction costs bits, so spare ones are carried.
"""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from flint import arb, fmpq

from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element

_SPARE_BITS = 256
_MOST_STEPS = 60
_MOST_POINTS = 20_000


class _Walk:
    """The value at one x, and at the parameters last asked for."""

    __slots__ = ("a", "b", "rest", "value", "weight", "x")

    def __init__(self, a: fmpq, b: fmpq, x: fmpq, value: arb) -> None:
        self.a, self.b, self.x, self.rest, self.value = a, b, arb(x), arb(1 - x), value
        size = arb(a + b).lgamma() - arb(a).lgamma() - arb(b).lgamma()
        self.weight = (size + a * self.x.log() + b * self.rest.log()).exp()

    def move(self, up: int, across: int) -> arb:
        """Raise a and b by these, which may be negative."""
        a, b, value, weight = arb(self.a), arb(self.b), self.value, self.weight
        for _ in range(up):
            weight /= a
            value, weight, a = value - weight, weight * self.x * (a + b), a + 1
        for _ in range(across):
            weight /= b
            value, weight, b = value + weight, weight * self.rest * (a + b), b + 1
        for _ in range(-up):
            a -= 1
            weight /= self.x * (a + b)
            value, weight = value + weight, weight * a
        for _ in range(-across):
            b -= 1
            weight /= self.rest * (a + b)
            value, weight = value - weight, weight * b
        self.a, self.b, self.value, self.weight = self.a + up, self.b + across, value, weight
        return value


# For each table's arithmetic, the walk at each point, or the parameters if it was met only once.
_WALKS: WeakKeyDictionary[Balls, dict[str, _Walk | tuple[fmpq, fmpq]]] = WeakKeyDictionary()


def walked(
    balls: Balls, afresh: Callable[[fmpq, fmpq, fmpq], Real], cells: Sequence[Sequence[Element]]
) -> list[arb | None]:
    """The value at each (a, b, x), or None where there is none to start from."""
    walks = _WALKS.setdefault(balls, {})
    if len(walks) > _MOST_POINTS:
        walks.clear()
    bits = balls.bits + _SPARE_BITS
    found: list[arb | None] = []
    with Precision(bits):
        for a, b, x in cells:
            value = None
            if type(a) is type(b) is type(x) is fmpq and a.p > 0 and b.p > 0 and 0 < x.p < x.q:
                key = str(x)
                walk = walks.get(key)
                last = (walk.a, walk.b) if isinstance(walk, _Walk) else walk
                steps = last and _steps(a - last[0], b - last[1])
                if steps and isinstance(walk, _Walk):
                    value = walk.move(*steps)
                if not steps:
                    walks[key] = a, b
                elif value is None or value.rel_accuracy_bits() < balls.bits:
                    value = arb(Balls(bits).value(afresh(a, b, x)))
                    walks[key] = _Walk(a, b, x, value)
            found.append(value)
    return found


def _steps(up: fmpq, across: fmpq) -> tuple[int, int] | None:
    if up.q != 1 or across.q != 1:
        return None
    steps = int(up.p), int(across.p)
    return steps if abs(steps[0]) + abs(steps[1]) <= _MOST_STEPS else None
