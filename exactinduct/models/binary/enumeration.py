"""A whole finite distribution at once, by the ratio of neighbouring terms."""

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.models.arguments import rationals
from exactinduct.models.binary.measure import Measure
from exactinduct.numeric.arithmetic.exact import quick_exact
from exactinduct.numeric.decide import exact_fraction
from exactinduct.numeric.graph import ZERO, Real

# What one entry takes in memory, however short its fraction.
_LEAST_BITS_HELD = 670


def exact_masses(measure: Measure) -> dict[int, fmpq]:
    """The probability of each R from r to N - n + r."""
    population = measure.population
    r, highest = map(int, rationals("a whole distribution", population.lowest, population.highest))
    _check_size(highest - r + 1, _LEAST_BITS_HELD)
    total = _exactly(measure.between())
    masses = dict.fromkeys(range(r, highest + 1), ZERO)
    for band in measure.bands:
        a, b, lo, hi = rationals("a whole distribution", band.a, band.b, *measure.span(band))
        if lo > hi:
            continue
        mass = _exactly(band.weight * population.mass_at(a, b, lo)) / total
        _check_size(highest - r + 1, mass.height_bits())
        (a_top, a_unit), (b_top, b_unit) = (int(a.p), int(a.q)), (int(b.p), int(b.q))
        for R in range(int(lo), int(hi) + 1):
            masses[R] = masses[R] + mass if masses[R] else mass
            seen, left = R - r, highest - R
            if left:
                above = left * (a_top + seen * a_unit) * b_unit
                mass *= fmpq(above, (seen + 1) * (b_top + (left - 1) * b_unit) * a_unit)
    for point in measure.points.values():
        masses[int(*rationals("a whole distribution", point.at))] = _exactly(point.weight) / total
    return masses


def _exactly(real: Real) -> fmpq:
    value = quick_exact(real, 1 << 20)
    return fmpq(*exact_fraction(real)) if value is None else value


def _check_size(count: int, bits: int) -> None:
    if count * bits * 3 // 10 > limits.DISTRIBUTION_DIGITS:
        raise LimitError(
            f"the whole exact distribution needs more than {limits.DISTRIBUTION_DIGITS:,} digits; "
            "ask for single values with pmf(R)"
        )
