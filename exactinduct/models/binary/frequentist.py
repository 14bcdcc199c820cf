"""Exact classical bounds on R, and the coverage of a credible interval."""

from collections.abc import Callable
from functools import lru_cache

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, LimitError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, rationals, read_level
from exactinduct.models.binary import priors
from exactinduct.models.binary.population import population_of
from exactinduct.models.binary.posterior import Posterior
from exactinduct.models.binary.prior import Prior
from exactinduct.models.binary.reading import counts_in_sample
from exactinduct.models.binary.sampling import hypergeom_cdf
from exactinduct.models.broadcasting import broadcasts
from exactinduct.models.descriptions import Named
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real
from exactinduct.numeric.search import least_reaching
from exactinduct.value import Value, describe

_BOUND = "{} {} with Pr(at {} {} of a sample of {} conform) > 1 - {}, for {}"


@broadcasts
def classical_hi(level: Number, r: Number, n: Number, N: Number) -> Value:
    """The greatest R with Pr(at most r of n conform) > 1 - level: a one-sided confidence bound.

    At N = inf it is the bound of Clopper and Pearson (1934).

    >>> int(classical_hi("0.95", 0, 10, 2000))
    516
    """
    return _classical_bound(level, r, n, N, is_upper=True)


@broadcasts
def classical_lo(level: Number, r: Number, n: Number, N: Number) -> Value:
    """The least R with Pr(at least r of n conform) > 1 - level.

    >>> int(classical_lo("0.975", 45, 100, 300))
    111
    """
    return _classical_bound(level, r, n, N, is_upper=False)


def _classical_bound(level: Number, r: Number, n: Number, N: Number, is_upper: bool) -> Value:
    """Pr(more than r conform | R + 1 do) is the cdf at R - r of a Beta(r + 1, n - r) law on the
    N - n unseen items, so the upper bound is a quantile. The lower one mirrors it.
    """
    domain, level = Domain(), read_level(level)
    size = domain.size(N)
    population = population_of(size)
    r, n, top = rationals("a classical bound", *domain.sample(r, n, size), population.top)
    seen = r if is_upper else n - r
    bound: Real = top
    if seen < n:
        unseen = priors.beta(seen + 1, n - seen).over(top - n if population.is_finite else N)
        bound = seen * population.step + unseen.quantile(level).real_term
    words = (
        ("greatest", population.name, "most") if is_upper else ("least", population.name, "least")
    )
    statement = _BOUND, *words, r, n, level, Named("N", population.size)
    return Value(bound if is_upper else top - bound, statement)


@broadcasts
def coverage(prior: Prior, level: Number, R: Number, n: Number, N: Number) -> Value:
    """Given R, the probability that the equal-tailed interval from a sample of n holds it.

    >>> from exactinduct import reference
    >>> coverage(reference, "0.95", 10, 10, 30).fixed(4)
    '0.9551'
    """
    domain, level = Domain(), read_level(level)
    size = domain.size(N)
    population = population_of(size)
    _, n = domain.sample(0, n, size)
    R, n, top = rationals("coverage", population.place("R", R, domain), n, population.top)
    N = top if population.is_finite else "inf"
    drawn = int(n)
    if population.is_finite:
        counts = counts_in_sample(drawn, int(R), int(top))
    else:
        counts = range(drawn * (R == 1), drawn * (R > 0) + 1)
    _require_intervals(prior, counts, R, drawn, N)

    def end(r: int, side: int) -> int:
        return sign(_interval(prior, level, r, drawn, N)[side] - R)

    # Under any prior, both ends of the interval rise with r.
    first = _first(counts, lambda r: end(r, 1) >= 0)
    stop = _first(counts, lambda r: end(r, 0) > 0)
    upto, before = (hypergeom_cdf(r - 1, n, R, N).real_term for r in (stop, first))
    template = "Pr(the equal-tailed interval at level {} from a sample of {} holds {}) for {}, "
    fields = level, n, Named(population.name, R), Named("N", population.size), prior
    return Value(
        upto - before if first < stop else ZERO, (template + "under the prior {}", *fields)
    )


def _first(counts: range, holds: Callable[[int], bool]) -> int:
    """By bisection; `counts.stop` if it never holds."""
    return least_reaching(lambda r: ONE if holds(r) else ZERO, HALF, counts.start, counts.stop - 1)


@lru_cache(maxsize=4096)
def _interval(prior: Prior, level: fmpq, r: int, n: int, N: Number) -> list[Real]:
    """A table over R asks for the same intervals again and again."""
    return [end.real_term for end in Posterior(prior, r, n, N).interval(level)]


def _require_intervals(prior: Prior, counts: range, R: fmpq, n: int, N: Number) -> None:
    """Each sample that R allows must have a posterior."""
    if prior.allows_everything() or (prior.is_proper and prior.pmf(R, N).sign()):
        return
    # What one band allows is an unbroken range of r, so only a gap needs each r to be tried.
    measure = prior.measure(population_of(Domain().size(N)), Domain())
    is_unbroken = N == "inf" or (
        len(measure.bands) == 1 and not measure.points and measure.bands[0].spread.is_everywhere
    )
    if not is_unbroken and counts.stop - counts.start > limits.TAILS_SUMMED:
        raise LimitError(f"where the prior rules out R, n is at most {limits.TAILS_SUMMED:,}")
    for r in {*counts[:2], counts[-1]} if is_unbroken else counts:
        try:
            Posterior(prior, r, n, N)
        except DomainError as error:
            raise DomainError(
                f"the coverage at R = {describe(R)} is undefined, since a possible sample has no "
                f"interval: {error}"
            ) from None
