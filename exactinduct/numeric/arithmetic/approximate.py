"""What the two arithmetics with a working precision share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Protocol

from flint import fmpq

from exactinduct.numeric.arithmetic.base import Arithmetic, Element
from exactinduct.numeric.functions import is_pole
from exactinduct.numeric.graph import ONE, ZERO, Real
from exactinduct.numeric.series.tails import Tail


class Root(Protocol):
    """A real number found by search."""

    @property
    def key(self) -> Hashable:
        """The same for roots of the same equation."""

    def bracket(self, bits: int) -> tuple[fmpq, fmpq]:
        """Ends that hold it, at most 2**-bits apart."""

    def rational(self) -> fmpq | None:
        """Its value, if that is a short fraction."""


class Approximate(Arithmetic, ABC):
    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits

    @abstractmethod
    def around(self, middle: int | fmpq, radius: int | fmpq, places: int) -> Element:
        """A number known to lie within radius/2**places of middle/2**places."""

    @abstractmethod
    def unknown(self) -> Element:
        """Give up at this precision."""

    def tail(self, tail: Tail, may_decline: bool = True) -> Element:
        multiple = tail.multiple(self.bits, may_decline)
        if multiple is None:
            return self.subtract(ONE, self.tail(tail.complement(), may_decline=False))
        self.steps += 100
        return self.multiply(self.value(tail.first_term()), self.around(*multiple))

    def root(self, root: Root) -> Element:
        lower, upper = root.bracket(self.bits)
        self.steps += 10_000
        return self.around((lower + upper) / 2, (upper - lower) / 2, 0)

    def general_rising(self, x: Element, k: Element) -> Element:
        if is_pole(x):
            # At a pole all depends on whether k is an integer, which only exact arithmetic sees.
            return self.unknown()
        return self.divide(self.gamma(self.add(x, k)), self.gamma(x))

    def general_binomial(self, x: Element, k: Element) -> Element:
        if isinstance(k, fmpq) and k.q == 1 and k < 0:
            return self.multiply(x, ZERO)
        falling = self.general_rising(self.add(self.subtract(x, k), ONE), k)
        return self.divide(falling, self.gamma(self.add(k, ONE)))


def incomplete_beta(a: fmpq, b: fmpq, x: fmpq) -> Real:
    """Pr(Beta(a, b) <= x)."""
    return ZERO if x <= 0 else ONE if x >= 1 else Tail(a, b, x, 1 - x, 0).probability()
