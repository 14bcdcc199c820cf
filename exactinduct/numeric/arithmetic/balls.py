"""Arb's ball arithmetic: every result encloses the true value."""

from __future__ import annotations

from threading import RLock

from flint import arb, ctx, fmpq

from exactinduct.numeric.arithmetic.base import (
    LARGEST_ARGUMENT_BITS,
    Approximate,
    too_large_argument,
)
from exactinduct.numeric.operation import Element, Operation

_PRECISION_LOCK = RLock()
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

    def compute(self, operation: Operation, arguments: tuple[Element, ...]) -> Element:
        return operation.ball(self, *arguments)

    def add(self, *parts: Element) -> Element:
        total: Element = sum(parts[1:], parts[0])
        return arb(total) if type(total) is fmpq and total.height_bits() > 4096 else total

    def quotient(self, top: int, bottom: int) -> arb:
        return arb(top) / arb(bottom)

    def around(self, middle: int | fmpq, radius: int | fmpq, places: int) -> arb:
        return (arb(middle) + arb(0, arb(radius).upper())) * arb((1, -places))

    def unknown(self) -> arb:
        return arb.nan()


def integer_bits(x: Element) -> int:
    return min(x.floor().bit_length(), LARGEST_ARGUMENT_BITS) if isinstance(x, fmpq) else 0


def within_limit(x: arb, what: str) -> arb:
    if abs(x) > _LARGEST_ARGUMENT:
        raise too_large_argument(what)
    return x if abs(x) < _LARGEST_ARGUMENT else arb.nan()
