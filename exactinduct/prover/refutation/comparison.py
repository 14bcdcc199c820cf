"""The two sides of a comparison at one point, in exact or ball arithmetic."""

from contextlib import suppress
from itertools import count
from typing import NamedTuple

from flint import arb, fmpq

from exactinduct.errors import ExactInductError, UndecidedError
from exactinduct.evaluation.evaluate import evaluate
from exactinduct.kernel.syntax import to_fmpq
from exactinduct.language.tree import Relation
from exactinduct.numeric.arithmetic.balls import Precision
from exactinduct.numeric.decide import decide
from exactinduct.prover.core.proof import Point
from exactinduct.value import Value

_LONGEST_VALUE, _SHOWN_DIGITS, _MOST_SHOWN_DIGITS = 60, 12, 3000
# Each round of `decide` has about four times the precision of the last: five reach 2,400 digits.
_ROUNDS = 5


class Sides(NamedTuple):
    left: Value
    right: Value

    @classmethod
    def at(cls, link: Relation, point: Point) -> "Sides":
        values = {name: to_fmpq(value) for name, value in point.items()}
        return cls(evaluate(link.left, values), evaluate(link.right, values))

    def order(self, digits: int) -> int | None:
        """The sign of left - right, or None if the sides agree to this many digits."""
        bits = digits * 10 // 3 + 4
        left, right = (_enclosure(side, bits) for side in self)
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return _sign(left - right)
        with Precision(2 * bits):
            return _sign(arb(left) - arb(right))

    def exact_order(self) -> int:
        """The same, by raising the precision and by algebra. It may raise `UndecidedError`."""
        rounds = count(1)

        def judge(value: fmpq | arb) -> int | None:
            if (sign := _sign(value)) is None and next(rounds) >= _ROUNDS:
                raise UndecidedError("the sides are too close to tell apart")
            return sign

        return decide((self.left - self.right).real_term, judge, 64, "ball")[0]

    def printed(self, are_equal: bool) -> tuple[str, str]:
        """Short fractions as they are, and otherwise enough digits to tell the two apart."""
        digits = _SHOWN_DIGITS
        while not are_equal and digits < _MOST_SHOWN_DIGITS:
            if _text(self.left, digits, exact=False) != _text(self.right, digits, exact=False):
                break
            digits *= 2
        return _text(self.left, digits), _text(self.right, digits)


def _sign(value: fmpq | arb) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def _enclosure(value: Value, bits: int) -> fmpq | arb:
    def judge(found: fmpq | arb) -> fmpq | arb | None:
        if isinstance(found, fmpq) or found.rel_accuracy_bits() >= bits:
            return found
        return found if found.contains(0) and found.rad() < arb(2) ** -bits else None

    return decide(value.real_term, judge, bits + 30)[0]


def _text(value: Value, digits: int, exact: bool = True) -> str:
    """No rounding exists for a ball that stays around 0 or a tie, so the ball is then shown."""
    with suppress(ExactInductError):
        if exact and len(fraction := str(value.exact())) <= _LONGEST_VALUE:
            return fraction
    found = _enclosure(value, 7 * digits)
    if isinstance(found, arb) and found.contains(0) and found != 0:
        return f"within {found.abs_upper().str(1, radius=False)} of 0"
    return value.decimal(digits)
