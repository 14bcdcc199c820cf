"""A posterior read on the scale of the proportion theta = R/N."""

from __future__ import annotations

from typing import Any, NamedTuple

from flint import fmpq

from exactinduct.errors import DomainError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, read
from exactinduct.models.frozen import Frozen
from exactinduct.numeric.graph import ZERO, Real
from exactinduct.value import Value


class Interval(NamedTuple):
    """Both ends are included."""

    lo: Value
    hi: Value

    def __repr__(self) -> str:
        return f"({self.lo}, {self.hi})  # {self.lo.statement.partition(' of ')[2]}"


class Theta(Frozen):
    """Each query is that of `Posterior`, with proportions in place of counts."""

    __slots__ = ("_counts", "_scale")
    _counts: Any
    _scale: Value

    def __init__(self, counts: Any, scale: Number) -> None:
        if scale == 0:
            raise DomainError("theta = R/N is undefined at N = 0")
        self._set(_counts=counts, _scale=Value(read(scale)))

    def pmf(self, theta: Number) -> Value:
        R = self._count(theta)
        if isinstance(R, fmpq) and R.q != 1 and isinstance(self._counts.N, Value):
            return Value(ZERO, ("Pr(theta = {}); {}", read(theta), self._counts))
        return self._counts.pmf(R)  # type: ignore[no-any-return]

    def cdf(self, theta: Number) -> Value:
        return self.probability(0, theta)

    def sf(self, theta: Number) -> Value:
        return self._counts.sf(self._count(theta))  # type: ignore[no-any-return]

    def probability(self, lo: Number, hi: Number) -> Value:
        return self._counts.probability(self._count(lo), self._count(hi))  # type: ignore[no-any-return]

    def mean(self) -> Value:
        return self._scaled(self._counts.mean())

    def variance(self) -> Value:
        return self._scaled(self._counts.variance(), 2)

    def std(self) -> Value:
        return self._scaled(self._counts.std())

    def quantile(self, q: Number) -> Value:
        return self._scaled(self._counts.quantile(q))

    def median(self) -> Value:
        return self._scaled(self._counts.median())

    def mode(self) -> Value:
        return self._scaled(self._counts.mode())

    def interval(self, level: Number) -> Interval:
        return Interval(*map(self._scaled, self._counts.interval(level)))

    def shortest_interval(self, level: Number) -> Interval:
        return Interval(*map(self._scaled, self._counts.shortest_interval(level)))

    def _count(self, theta: Number) -> Real:
        return Domain().share("theta", read(theta)) * self._scale.real_term

    def _scaled(self, value: Value, degree: int = 1) -> Value:
        statement = value.statement.replace("of R", "of theta", 1).replace("Pr(R", "Pr(theta", 1)
        return Value((value / self._scale**degree).real_term, ("{}", statement))

    def _identity(self) -> tuple[Any, ...]:
        return self._counts, self._scale

    def __repr__(self) -> str:
        return f"<posterior of theta {self._counts}>"
