"""mpmath's floating point, in a private context, with an estimate of its own error."""

from math import ceil, log2
from typing import Any

import mpmath
from flint import arb, fmpq

from exactinduct.errors import UndecidedError
from exactinduct.numeric.arithmetic.base import (
    LARGEST_ARGUMENT_BITS,
    Approximate,
    too_large_argument,
)
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element, Operation

# Beyond this size of argument, mpmath's powers and gamma function take minutes.
_QUICK_BITS = 4096


class _NoDigitsLeftError(ArithmeticError):
    """Cancellation has taken every bit."""


class Floats(Approximate):
    """Each result carries a count of the bits lost on the way to it: (number, lost)."""

    def __init__(self, bits: int) -> None:
        super().__init__(bits)
        self.context = mpmath.MPContext()
        self.context.prec = bits

    def enclose(self, real: Real) -> fmpq | arb:
        """A ball that is likely, but not certain, to hold the value."""
        try:
            result = self.value(real)
        except _NoDigitsLeftError:
            return arb.nan()
        if isinstance(result, fmpq):
            return result
        number, lost = result
        mantissa, exponent = number.man_exp
        middle = arb((int(mantissa) if number > 0 else -int(mantissa), int(exponent)))
        return middle * arb(1, arb((16, ceil(lost) - self.bits)))

    def compute(self, operation: Operation, arguments: tuple[Element, ...]) -> Element:
        return operation.mpmath(self, *arguments)

    def sign(self, x: Element) -> int | None:
        return super().sign(self.pair(x)[0])

    def pair(self, element: Element) -> tuple[Any, float]:
        """An element as (number, lost), also if it is rational."""
        if isinstance(element, fmpq):
            return self.context.mpf(int(element.p)) / int(element.q), 0
        pair: tuple[Any, float] = element
        return pair

    def result(self, number: Any, lost: float) -> tuple[Any, float]:
        """An element, unless too few of its bits are left."""
        if not number or lost > self.bits - 16:
            raise _NoDigitsLeftError
        return number, max(lost, 0)

    def add(self, *parts: Element) -> Element:
        if all(isinstance(part, fmpq) for part in parts):
            return super().add(*parts)
        pairs = [self.pair(part) for part in parts if part != 0]
        total = self.context.fsum(number for number, _ in pairs)
        if not total:
            raise _NoDigitsLeftError
        return self.result(total, _together(*(self._log2(x / total) + lost for x, lost in pairs)))

    def _log2(self, number: Any) -> float:
        magnitude = self.context.mag(number)
        if abs(magnitude) < 99:
            return log2(abs(number))
        return float(max(-2 * self.bits, min(magnitude, 2 * self.bits)))

    def subtract(self, left: Element, right: Element) -> Element:
        return self.add(left, self.multiply(fmpq(-1), right))

    def multiply(self, left: Element, right: Element) -> Element:
        if left == 0 or right == 0:
            return fmpq(0)
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return left * right
        (x, x_lost), (y, y_lost) = self.pair(left), self.pair(right)
        return self.result(x * y, _together(x_lost, y_lost))

    def divide(self, numerator: Element, denominator: Element) -> Element:
        if isinstance(denominator, fmpq):
            return self.multiply(numerator, super().divide(fmpq(1), denominator))
        return self.multiply(numerator, (1 / denominator[0], denominator[1]))

    def quotient(self, top: int, bottom: int) -> Element:
        return (self.context.mpf(top) / bottom, 0) if top else fmpq(0)

    def around(self, middle: int | fmpq, radius: int | fmpq, places: int) -> Element:
        centre, spread = self.pair(fmpq(middle))[0], self.pair(fmpq(radius))[0]
        lost = self.bits + self.context.mag(spread / centre) if spread and centre else 0
        return self.result(self.context.ldexp(centre, -places), lost)

    def unknown(self) -> Element:
        raise _NoDigitsLeftError

    def bounded(self, x: Element, what: str) -> tuple[Any, float]:
        number, lost = self.pair(x)
        if self.context.mag(number) > LARGEST_ARGUMENT_BITS:
            raise too_large_argument(what)
        if self.context.mag(number) > _QUICK_BITS:
            raise UndecidedError(f"{what} is too large for mpmath, though not for balls")
        return number, lost


def _together(*lost: float) -> float:
    """The bits lost to the sum of these errors and one more rounding."""
    most = max(0, *lost)
    return most + log2(sum(2 ** (bits - most) for bits in (0, *lost)))
