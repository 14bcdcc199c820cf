"""Exact rational arithmetic, which sizes each step before taking it."""

from collections.abc import Sequence

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import LimitError, NotRationalError, brief
from exactinduct.numeric.arithmetic.base import Arithmetic, Element
from exactinduct.numeric.graph import ONE, Real
from exactinduct.numeric.series.gamma_ratios import GammaRatio, signed
from exactinduct.numeric.series.tails import Tail

# Up to QUICK_BITS, exact arithmetic is about as fast as balls.
QUICK_BITS = 1 << 13
FULL_BITS = limits.EXACT_DIGITS * 10 // 3
_SHORT_BINOMIAL = 4096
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


def not_rational() -> NotRationalError:
    return NotRationalError(
        "the value is not known to be rational; ask for rounded digits instead "
        "(--digits, or .decimal())"
    )


class Exact(Arithmetic):
    """Rationals of at most `budget` bits."""

    def __init__(self, budget: int, repeats: int = 1) -> None:
        super().__init__()
        self.repeats = repeats
        self.budget = budget
        # Short of the full budget there is another route, so a long ratio is not worth planning.
        self.worth_planning = 4 * budget if budget < FULL_BITS else None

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

    def gamma_ratio(self, top: Sequence[fmpq], bottom: Sequence[fmpq]) -> Element:
        return self.gamma_product(GammaRatio(signed(top, bottom), self.worth_planning))

    def binomial(self, x: Element, k: Element) -> Element:
        if type(x) is type(k) is fmpq and x.q == k.q == 1 and 0 <= k.p <= x.p <= _SHORT_BINOMIAL:
            self.afford(int(x.p))
            return fmpq(fmpz.bin_uiui(int(x.p), int(k.p)))
        return super().binomial(x, k)

    def gamma_product(self, ratio: GammaRatio) -> fmpq:
        if not ratio.is_rational:
            raise not_rational()
        self.afford(ratio.bits)
        return ratio.value()

    def general_power(self, base: Element, exponent: Element) -> Element:
        if exponent.q != 1:
            if exponent.q > base.height_bits():
                raise not_rational()
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree != base:
                raise not_rational()
            base = root
        self.afford(abs(int(exponent.p)) * max(1, base.height_bits() - 1))
        return base ** int(exponent.p)

    def tail(self, tail: Tail) -> Element:
        """The shorter of the two series that end."""
        other = tail.complement()
        length, other_length = tail.length(), other.length()
        if other_length is not None and (length is None or other_length < length):
            return self.subtract(ONE, self.tail(other))
        if length is None:
            raise not_rational()
        self.afford(length * tail.term_bits())
        return self.multiply(
            self.value(tail.first_term()), tail.ratio().multiple(self, 0, length - 1)
        )

    def _irrational(self, *arguments: Element) -> Element:
        raise not_rational()

    def pi(self) -> Element:
        raise not_rational()

    general_log = general_exp = root = beta_integral = _irrational


def quick_exact(real: Real, budget: int = QUICK_BITS) -> fmpq | None:
    """The value, if it is plainly rational and short."""
    if isinstance(real, fmpq):
        return real
    try:
        value: fmpq = Exact(budget).value(real)
    except (TooLargeError, NotRationalError):
        return None
    return value
