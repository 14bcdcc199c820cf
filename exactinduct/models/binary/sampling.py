"""The hypergeometric law, as users call it."""

from flint import fmpq

from exactinduct.inputs import Number
from exactinduct.language.tree import fresh_name
from exactinduct.models.arguments import Domain, rationals
from exactinduct.models.binary import laws
from exactinduct.models.binary.population import Finite, population_of
from exactinduct.numeric.arithmetic.approximate import incomplete_beta
from exactinduct.numeric.build import open_sum
from exactinduct.numeric.graph import ONE, ZERO, Real, variable, variables
from exactinduct.value import Value

_GIVEN = " of a sample of {} conform), given R = {} of N = {}"


def hypergeom(r: Number, n: Number, R: Number, N: Number) -> Value:
    """Pr(exactly r of a sample of n conform | R of N do): equation (1)."""
    domain = Domain()
    size = domain.size(N)
    r, n = domain.sample(r, n, size)
    population = population_of(size)
    R = population.position("R", R, domain)
    return domain.value(population.likelihood(r, n, R), ("Pr(exactly {}" + _GIVEN, r, n, R, N))


def hypergeom_cdf(r: Number, n: Number, R: Number, N: Number) -> Value:
    """Pr(at most r of a sample of n conform | R of N do)."""
    domain = Domain()
    size = domain.size(N)
    r = domain.integer("r", r)
    _, n = domain.sample(ZERO if isinstance(r, fmpq) and r < 0 else r, n, size)
    population = population_of(size)
    R = population.position("R", R, domain)
    names = frozenset(str(name) for real in (r, n, R, population.top) for name in variables(real))
    if names:
        index = fresh_name("k", names)
        mass = open_sum(population.likelihood(variable(index), n, R), index, ZERO, r)
    elif isinstance(population, Finite):
        mass = laws.hypergeometric_cdf(*rationals("a tail", r, n, R, population.N))
    else:
        mass = _binomial_cdf(*rationals("a tail", r, n, R))
    return domain.value(mass, ("Pr(at most {}" + _GIVEN, r, n, R, N))


def _binomial_cdf(r: fmpq, n: fmpq, theta: fmpq) -> Real:
    return ZERO if r < 0 else ONE if r == n else incomplete_beta(n - r, r + 1, 1 - theta)
