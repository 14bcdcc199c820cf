"""Arb's ball arithmetic: every result encloses the true value."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from threading import RLock

from flint import arb, ctx, fmpq

from exactinduct.errors import DomainError
from exactinduct.numeric.arithmetic.approximate import Approximate, incomplete_beta
from exactinduct.numeric.arithmetic.base import Element
from exactinduct.numeric.functions import LARGEST_ARGUMENT_BITS, negative_base, too_large_argument

_PRECISION_LOCK = RLock()
# The constants of a prior, such as Γ(1/2), come up in every query.
_REMEMBERED_BITS = 5
_LARGEST_ARGUMENT = arb((1, LARGEST_ARGUMENT_BITS))


class Precision:
    """Holds FLINT's precision, which is global, for one thread, and then puts it back."""

    __slots__ = ("bits", "saved")

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _PRECISION_LOCK.acquire()
        self.saved = ctx.prec
        ctx.prec = self.bits

    def __exit__(self, *details: object) -> None:
        ctx.prec = self.saved
        _PRECISION_LOCK.release()


class Balls(Approximate):
    """Use it under `Precision(bits)`. A ball that is not finite asks for more precision."""

    def add(self, *parts: Element) -> Element:
        total: Element = sum(parts[1:], parts[0])
        return arb(total) if type(total) is fmpq and total.height_bits() > 4096 else total

    def quotient(self, top: int, bottom: int) -> arb:
        return arb(top) / arb(bottom)

    def around(self, middle: int | fmpq, radius: int | fmpq, places: int) -> arb:
        return (arb(middle) + arb(0, arb(radius).upper())) * arb((1, -places))

    def unknown(self) -> arb:
        return arb.nan()

    def pi(self) -> arb:
        return arb.pi()

    def gamma_ratio(self, top: Sequence[fmpq], bottom: Sequence[fmpq]) -> arb:
        ratio = arb(1)
        try:
            for x in top:
                ratio *= self._gamma(x)
            for y in bottom:
                ratio /= self._gamma(y)
        finally:
            ctx.prec = self.bits
        return ratio

    def _gamma(self, x: fmpq) -> arb:
        """It raises the precision, for Γ(x) loses log2(x log x) bits, and more near a pole."""
        height = x.height_bits()
        if height < _REMEMBERED_BITS:
            return _small_gamma(int(x.p), int(x.q), self.bits)
        if height > LARGEST_ARGUMENT_BITS and x.floor().bit_length() > LARGEST_ARGUMENT_BITS:
            raise too_large_argument("an argument of gamma, factorial or binomial")
        ctx.prec = self.bits + height + 16
        return arb.gamma_fmpq(x) if self.bits > 1000 else arb(x).gamma()

    def general_gamma(self, x: arb) -> arb:
        self.steps += 200
        return _within_limit(x, "an argument of gamma, factorial or binomial").gamma()

    def general_log(self, x: Element) -> arb:
        if x <= 0:
            raise DomainError("log needs a positive argument")
        return arb(x - 1).log1p() if isinstance(x, fmpq) and x > 1 else arb(x).log()

    def general_exp(self, x: Element) -> arb:
        with Precision(self.bits + _integer_bits(x)):
            return _within_limit(arb(x), "the argument of exp").exp()

    def general_power(self, base: Element, exponent: Element) -> arb:
        with Precision(self.bits + _integer_bits(exponent) + 8):
            x, size = arb(base), _within_limit(arb(exponent), "an exponent")
            if not (x.is_finite() and size.is_finite()):
                return arb.nan()
            if x > 0:
                _within_limit(size * x.log(), "an exponent")
                return x**size
            if x.is_zero() and size < 0:
                raise DomainError("division by zero")
            if x.is_zero():
                return x if size > 0 else arb(1) if size.is_zero() else arb.nan()
            if isinstance(exponent, fmpq) and exponent.q == 1:
                return self._signed_power(x, exponent)
            if x < 0 and not size.contains_integer():
                raise negative_base()
            return arb.nan()

    def _signed_power(self, base: arb, exponent: fmpq) -> arb:
        if base < 0:
            return self.general_power(-base, exponent) * (-1 if exponent.p % 2 else 1)
        if exponent <= 0:
            return arb.nan() if exponent else arb(1)
        return arb(0, self.general_power(base.abs_upper(), exponent).upper())

    def beta_integral(self, a: fmpq, b: fmpq, x: Element) -> arb:
        """The incomplete beta function rises with x, so the ends of x bound it."""
        ends = (arb(x).lower(), arb(x).upper())
        lower, upper = (arb(self.value(incomplete_beta(a, b, end.fmpq()))) for end in ends)
        return lower.union(upper)


@lru_cache(maxsize=1024)
def _small_gamma(p: int, q: int, bits: int) -> arb:
    with Precision(bits + 16):
        return arb.gamma_fmpq(fmpq(p, q))


def _integer_bits(x: Element) -> int:
    return min(x.floor().bit_length(), LARGEST_ARGUMENT_BITS) if isinstance(x, fmpq) else 0


def _within_limit(x: arb, what: str) -> arb:
    if abs(x) > _LARGEST_ARGUMENT:
        raise too_large_argument(what)
    return x if abs(x) < _LARGEST_ARGUMENT else arb.nan()
