"""The law of the sample given R, as users call it."""

from flint import fmpq

from exactinduct.inputs import Number
from exactinduct.language.tree import fresh_name
from exactinduct.models.arguments import Domain, is_free, rationals
from exactinduct.models.binary import laws
from exactinduct.models.binary.accuracy import Accuracy, Outcome, read_accuracy
from exactinduct.models.binary.population import Population, population_of
from exactinduct.models.binary.reading import (
    Reading,
    counts_in_sample,
    overlap,
    part,
    sample_line,
)
from exactinduct.models.broadcasting import broadcasts
from exactinduct.models.descriptions import Named
from exactinduct.numeric.binders import open_sum
from exactinduct.numeric.graph import ONE, ZERO, Real, variable, variables
from exactinduct.value import Value

_GIVEN = " {} of a sample of {} {}), given {} of {}"


@broadcasts
def hypergeom(
    r: Number, n: Number, R: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1
) -> Value:
    """Pr(exactly r of a sample of n test as conforming | R of N conform): equation (1).

    >>> hypergeom(1, 2, 3, 6).exact(), hypergeom(0, 2, 3, 6, sensitivity="1/2").exact()
    (3/5, 11/20)
    """
    domain, accuracy = Domain(), read_accuracy(sensitivity, specificity)
    size = domain.size(N)
    r, n = domain.sample(r, n, size)
    population = population_of(size)
    R = population.position("R", R, domain)
    if accuracy and population.is_finite:
        count, drawn, good, whole = map(
            int, rationals("an imperfect test", r, n, R, population.top)
        )
        reading = Reading.of(accuracy, count, drawn, counts_in_sample(drawn, good, whole))
        mass = reading.likelihood(population, R)
    else:
        mass = population.likelihood(r, n, accuracy.apparent(R) if accuracy else R)
    return domain.value(mass, ("Pr(exactly" + _GIVEN, *_fields(r, n, R, population, accuracy)))


@broadcasts
def hypergeom_cdf(
    r: Number, n: Number, R: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1
) -> Value:
    """Pr(at most r of a sample of n test as conforming | R of N conform).

    >>> hypergeom_cdf(1, 30, 15, 150, "0.9", "0.98").fixed(4)
    '0.1294'
    """
    domain, accuracy = Domain(), read_accuracy(sensitivity, specificity)
    size = domain.size(N)
    r = domain.integer("r", r)
    _, n = domain.sample(ZERO if isinstance(r, fmpq) and r < 0 else r, n, size)
    population = population_of(size)
    R = population.position("R", R, domain)
    if accuracy and population.is_finite:
        mass = _screened_cdf(accuracy, *rationals("an imperfect test", r, n, R, population.top))
    else:
        mass = _cdf(r, n, accuracy.apparent(R) if accuracy else R, population)
    return domain.value(mass, ("Pr(at most" + _GIVEN, *_fields(r, n, R, population, accuracy)))


def _fields(
    r: Real, n: Real, R: Real, population: Population, accuracy: Accuracy | None
) -> tuple[object, ...]:
    return r, n, Outcome(accuracy), Named("R", R), Named("N", population.size)


def _cdf(r: Real, n: Real, R: Real, population: Population) -> Real:
    names = frozenset(str(name) for real in (r, n, R, population.top) for name in variables(real))
    if names and (population.is_finite or is_free(r) or is_free(n)):
        index = fresh_name("k", names)
        return open_sum(population.likelihood(variable(index), n, R), index, ZERO, r)
    if population.is_finite:
        return laws.hypergeometric_cdf(*rationals("a tail", r, n, R, population.top))
    count, drawn = rationals("a tail", r, n)
    return laws.binomial_cdf(count, drawn, R)


def _screened_cdf(accuracy: Accuracy, r: fmpq, n: fmpq, R: fmpq, N: fmpq) -> Real:
    """One more conforming item lowers the cdf by the gain, times Pr(the others read exactly r).

    The steps are summed from no conforming item or from all, whichever is nearer.
    """
    if not 0 <= r < n:
        return ZERO if r < 0 else ONE
    ks = counts_in_sample(int(n), int(R), int(N))
    masses = sample_line(int(n), R, N, ks)
    if ks[-1] < n - ks[0]:
        start, way, passed = laws.binomial_cdf(r, n, 1 - accuracy.specificity), -1, range(ks[-1])
        chances = part(masses, ks, range(1, ks.stop)).reversed().running().reversed()
    else:
        start, way, passed = laws.binomial_cdf(r, n, accuracy.sensitivity), 1, range(ks[0], int(n))
        chances = part(masses, ks, passed).running()
    steps = overlap(passed, accuracy.true_counts(int(r), int(n) - 1))
    if not steps or not accuracy.gain:
        return start
    readings = accuracy.readings(int(r), int(n) - 1, steps)
    return start + way * accuracy.gain * (readings * part(chances, passed, steps)).total()
