"""Exact rational arithmetic, which sizes each step before taking it."""

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import LimitError, NotRationalError, brief
from exactinduct.numeric.arithmetic.base import Arithmetic
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element, Operation

# Up to QUICK_BITS, exact arithmetic is about as fast as balls.
QUICK_BITS = 1 << 13
FULL_BITS = limits.EXACT_DIGITS * 10 // 3
# A sum may handle this many times the bits that one number may have.
_SUM_ALLOWANCE = 1 << 9


class TooLargeError(LimitError):
    """An exact number that would not fit. Its one argument is the size in bits."""

    subject = "the exact value needs"
    limit = limits.EXACT_DIGITS

    def __str__(self) -> str:
        digits = fmpz(self.args[0]) * 3 // 10
        text = str(digits)
        size = f"{int(digits):,}" if len(text) < 13 else f"{text[0]}e{brief(len(text) - 1)}"
        return (
            f"{self.subject} about {size} digits, past the limit of "
            f"{self.limit:,}; ask for rounded digits instead (--digits, or .decimal())"
        )


class LongSumError(TooLargeError):
    """A sum whose terms each fit, but not all together."""

    subject = "the terms of the exact sum need"
    limit = limits.EXACT_DIGITS * _SUM_ALLOWANCE


class Exact(Arithmetic):
    """Rationals of at most `budget` bits."""

    def __init__(self, budget: int, repeats: int = 1) -> None:
        super().__init__()
        self.repeats = repeats
        self.budget = budget
        # Short of the full budget there is another route, so a long ratio is not worth planning.
        self.worth_planning = 4 * budget if budget < FULL_BITS else None

    def compute(self, operation: Operation, arguments: tuple[Element, ...]) -> Element:
        return operation.exact(self, *arguments)

    def afford(self, bits: int) -> None:
        if bits > self.budget:
            raise TooLargeError(bits)
        if bits * self.repeats > self.budget * _SUM_ALLOWANCE:
            raise LongSumError(bits * self.repeats)

    def afford_products(self, bits: int) -> None:
        # The factors seldom cancel to less than this.
        self.afford(bits // 16)

    def checked(self, element: Element) -> Element:
        if element.height_bits() > 4 * self.budget:
            raise TooLargeError(element.height_bits())
        return element

    def add(self, *parts: Element) -> Element:
        total = parts[0]
        for part in parts[1:]:
            total = self.checked(total + part)
        return total

    def multiply(self, left: Element, right: Element) -> Element:
        return self.checked(left * right)

    def divide(self, numerator: Element, denominator: Element) -> Element:
        return self.checked(super().divide(numerator, denominator))


def quick_exact(real: Real, budget: int = QUICK_BITS) -> fmpq | None:
    """The value, if it is plainly rational and short."""
    if isinstance(real, fmpq):
        return real
    try:
        value: fmpq = Exact(budget).value(real)
    except (TooLargeError, NotRationalError):
        return None
    return value
