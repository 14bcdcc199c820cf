"""mpmath's floating point, in a private context, with an estimate of its own error."""

from collections.abc import Sequence
from math import ceil, log2
from typing import Any

import mpmath
from flint import arb, fmpq

from exactinduct.errors import DomainError
from exactinduct.numeric.arithmetic.approximate import Approximate, incomplete_beta
from exactinduct.numeric.arithmetic.base import Element
from exactinduct.numeric.functions import LARGEST_ARGUMENT_BITS, negative_base, too_large_argument
from exactinduct.numeric.graph import Real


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

    def _float(self, element: Element) -> tuple[Any, float]:
        if isinstance(element, fmpq):
            return self.context.mpf(int(element.p)) / int(element.q), 0
        pair: tuple[Any, float] = element
        return pair

    def _result(self, number: Any, lost: float) -> tuple[Any, float]:
        if not number or lost > self.bits - 16:
            raise _NoDigitsLeftError
        return number, max(lost, 0)

    def add(self, *parts: Element) -> Element:
        if all(isinstance(part, fmpq) for part in parts):
            return super().add(*parts)
        pairs = [self._float(part) for part in parts if part != 0]
        total = self.context.fsum(number for number, _ in pairs)
        if not total:
            raise _NoDigitsLeftError
        return self._result(total, _together(*(self._log2(x / total) + lost for x, lost in pairs)))

    def _log2(self, number: Any) -> float:
        magnitude = max(-2 * self.bits, min(self.context.mag(number), 2 * self.bits))
        return log2(abs(number)) if abs(magnitude) < 99 else float(magnitude)

    def subtract(self, left: Element, right: Element) -> Element:
        return self.add(left, self.multiply(fmpq(-1), right))

    def multiply(self, left: Element, right: Element) -> Element:
        if left == 0 or right == 0:
            return fmpq(0)
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return left * right
        (x, x_lost), (y, y_lost) = self._float(left), self._float(right)
        return self._result(x * y, _together(x_lost, y_lost))

    def divide(self, numerator: Element, denominator: Element) -> Element:
        if isinstance(denominator, fmpq):
            return self.multiply(numerator, super().divide(fmpq(1), denominator))
        return self.multiply(numerator, (1 / denominator[0], denominator[1]))

    def quotient(self, top: int, bottom: int) -> Element:
        return (self.context.mpf(top) / bottom, 0) if top else fmpq(0)

    def around(self, middle: int | fmpq, radius: int | fmpq, places: int) -> Element:
        centre, spread = self._float(fmpq(middle))[0], self._float(fmpq(radius))[0]
        lost = self.bits + self.context.mag(spread / centre) if spread and centre else 0
        return self._result(self.context.ldexp(centre, -places), lost)

    def unknown(self) -> Element:
        raise _NoDigitsLeftError

    def pi(self) -> Element:
        return +self.context.pi, 0

    def gamma_ratio(self, top: Sequence[fmpq], bottom: Sequence[fmpq]) -> Element:
        height = max(x.height_bits() for x in (*top, *bottom))
        if height > LARGEST_ARGUMENT_BITS:
            raise too_large_argument("an argument of gamma, factorial or binomial")
        with self.context.extraprec(height + height.bit_length()):
            above, below = ([self._float(x)[0] for x in side] for side in (top, bottom))
            return self.context.gammaprod(above, below), 0

    def general_gamma(self, x: Element) -> Element:
        number, lost = self._bounded(x, "an argument of gamma, factorial or binomial")
        if number <= 0 and self.context.isint(number):
            raise _NoDigitsLeftError
        slope = self.context.mag(1 + abs(number * self.context.digamma(number)))
        return self._result(self.context.gamma(number), lost + slope)

    def general_log(self, x: Element) -> Element:
        number, lost = self._float(x)
        if number <= 0:
            raise DomainError("log needs a positive argument")
        result = self.context.log(number)
        return self._result(result, lost - min(0, self.context.mag(result)) if result else 0)

    def general_exp(self, x: Element) -> Element:
        if x == 0:
            return fmpq(1)
        number, lost = self._bounded(x, "an exponent")
        return self._result(self.context.exp(number), lost + max(0, self.context.mag(number)))

    def general_power(self, base: Element, exponent: Element) -> Element:
        (x, x_lost), (y, y_lost) = self._float(base), self._bounded(exponent, "an exponent")
        if not x:
            return super().divide(base, base if y < 0 else fmpq(1))
        if not y:
            return fmpq(1)
        if x < 0 and not isinstance(exponent, fmpq):
            raise _NoDigitsLeftError
        if x < 0 and exponent.q != 1:
            raise negative_base()
        size, _ = self._bounded((abs(y) * (1 + abs(self.context.log(abs(x)))), 0), "an exponent")
        sign = -1 if x < 0 and exponent.p % 2 else 1
        lost = max(x_lost, y_lost) + max(0, self.context.mag(size))
        return self._result(sign * abs(x) ** y, lost)

    def beta_integral(self, a: fmpq, b: fmpq, x: Element) -> Element:
        number, lost = self._float(x)
        point = fmpq(int(number.man)) * fmpq(2) ** int(number.exp)
        result, more = self._float(self.value(incomplete_beta(a, b, point)))
        return self._result(result, lost + more + (a + b).ceil().bit_length())

    def _bounded(self, x: Element, what: str) -> tuple[Any, float]:
        number, lost = self._float(x)
        if self.context.mag(number) > LARGEST_ARGUMENT_BITS:
            raise too_large_argument(what)
        return number, lost


def _together(*lost: float) -> float:
    """The bits lost to the sum of these errors and one more rounding."""
    most = max(0, *lost)
    return most + log2(sum(2 ** (bits - most) for bits in (0, *lost)))
