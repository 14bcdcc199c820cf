"""Quantiles of a measure."""

from functools import partial

from flint import arb, fmpq

from exactinduct.models.arguments import rationals
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.population import Finite
from exactinduct.numeric.arithmetic.balls import Precision
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import ZERO, Real, Term
from exactinduct.numeric.roots import Proportion
from exactinduct.numeric.search import least_reaching

# Jumps in the cdf mislead a secant, so up to this many are probed before anything else.
_JUMPS_PROBED = 4


def quantile(measure: Measure, q: fmpq) -> Real:
    """The least R, or at N = inf the least theta, whose cdf is at least q."""
    lowest, highest = measure.extremes()
    if q == 0 or q == 1:
        return highest if q else ZERO
    total = measure.between()
    cdf = partial(_cdf, measure, total)
    places = rationals("a quantile", *(point.at for point in measure.points.values()))
    if not isinstance(measure.population, Finite):
        for place in places:
            excess = cdf(place) - q
            if sign(excess) >= 0 and sign(excess - measure.at(place) / total) < 0:
                return place
        # Past the end of a band the cdf may stay level, and only that end is the least.
        for band in measure.bands:
            first, last = rationals("a quantile", *measure.span(band))
            if first < last and not sign(cdf(last) - q):
                return last
        return Term("root", Proportion(cdf, q, tuple(_guesses(measure, q, None))))
    r, size = rationals(
        "a quantile", measure.population.r, measure.population.N - measure.population.n
    )
    jumps = [int(at) - j for at in places for j in (0, 1)] if len(places) <= _JUMPS_PROBED else []
    guesses = [int((r + share * size).floor()) for share in _guesses(measure, q, size)]
    return fmpq(
        least_reaching(lambda R: cdf(fmpq(R)), q, int(lowest), int(highest) - 1, jumps + guesses)
    )


def _cdf(measure: Measure, total: Real, R: fmpq) -> Real:
    return measure.between(None, R) / total


def _guesses(measure: Measure, q: fmpq, size: fmpq | None) -> list[fmpq]:
    """Two proportions near the quantile, from a normal curve for the first band's logit."""
    if not measure.bands:
        return []
    a, b = rationals("a quantile", *measure.bands[0][1:3])
    with Precision(64 + (a + b).ceil().bit_length()):
        z = (-arb.pi() / 2 * arb(4 * q * (1 - q)).log()).nonnegative_part().mid().sqrt()
        spread = arb((1 / a + 1 / b) * (1 + ((a + b) / size if size else 0))).sqrt()
        shifts = [min(max(float(spread * (z + j)), -500), 500) for j in (0, -0.2)]
        odds = [arb(a / b) * arb(shift if 2 * q > 1 else -shift).exp() for shift in shifts]
        return [(x / (1 + x)).mid().fmpq() for x in odds]
