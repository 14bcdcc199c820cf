"""The paper's approximations, each beside the value that it stands for."""

from typing import NamedTuple

from exactinduct.errors import DomainError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain
from exactinduct.models.binary.priors import reference, reference_law
from exactinduct.models.broadcasting import broadcasts
from exactinduct.numeric.functions import PI, sqrt
from exactinduct.numeric.graph import ZERO, Real, divide
from exactinduct.value import Value


class Approximation(NamedTuple):
    approximate: Value
    true: Value

    @property
    def error(self) -> Value:
        """The approximate value minus the true one."""
        return self.approximate - self.true

    @property
    def relative_error(self) -> Value:
        return self.error / self.true

    def __repr__(self) -> str:
        return f"{self.approximate}, for {self.true}  # {self.approximate.statement}"


@broadcasts
def stirling_prior(R: Number, N: Number) -> Approximation:
    """Equation (16), for the reference prior.

    >>> stirling_prior(5, 10).approximate.fixed(4)
    '0.0599'
    """
    domain, true = Domain(), reference.pmf(R, N)
    R, N = domain.count("R", R), _finite_size(N, domain)
    domain.require(R, "<=", N, "")
    approximate = 1 / (PI * sqrt((R + 1 / PI) * (N - R + 1 / PI)))
    return _beside("(16)", approximate, domain, true)


@broadcasts
def root_law(n: Number, N: Number) -> Approximation:
    """The last step of equation (18), sqrt(n/N), for the law under `reference`.

    >>> root_law(25, 100).approximate.exact()
    1/2
    """
    domain, true = Domain(), reference.law(n, N)
    N = _finite_size(N, domain)
    _, n = domain.sample(n, n, N)
    domain.require(ZERO, "<", N, "sqrt(n/N) needs N >= 1")
    return _beside("(18)", sqrt(divide(n, N)), domain, true)


@broadcasts
def limit_law(n: Number, N: Number = "inf") -> Approximation:
    """Equation (23), which is (26), for the law under `reference_law`.

    >>> limit_law(1).approximate.exact()
    2/3
    """
    true = reference_law.law(n, N)
    limit = reference_law.law(n, "inf").real_term
    return _beside("(23)", limit, Domain(), true)


@broadcasts
def stirling_law(n: Number, N: Number = "inf") -> Approximation:
    """Equation (24), for the law under `reference_law`.

    >>> stirling_law(n=100, N=1000).error.decimal(3)
    '-0.0157'
    """
    domain, true = Domain(), reference_law.law(n, N)
    root = sqrt(domain.count("n", n))
    approximate = root / (1 / sqrt(PI) + root)
    return _beside("(24)", approximate, domain, true)


def _beside(equation: str, approximate: Real, domain: Domain, true: Value) -> Approximation:
    statement = "approximation {} to {}", equation, true.statement
    return Approximation(domain.value(approximate, statement), true)


def _finite_size(N: Number, domain: Domain) -> Real:
    size = domain.size(N)
    if size is None:
        raise DomainError("this approximation needs a finite N")
    return size
