"""The mode and the shortest interval of theta at N = inf, where one Beta density is in play."""

from functools import partial

from flint import fmpq

from exactinduct.errors import InputError
from exactinduct.models.arguments import rationals
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.quantiles import quantile
from exactinduct.numeric.arithmetic.approximate import incomplete_beta
from exactinduct.numeric.decide import sign
from exactinduct.numeric.functions import power
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, Term
from exactinduct.numeric.roots import Proportion


def mode(measure: Measure) -> Real:
    """The heaviest single value if any has mass, and otherwise the peak of the density."""
    heaviest = None
    for point in sorted(measure.points.values(), key=lambda p: rationals("the mode", p.at)):
        if sign(point.weight - (heaviest.weight if heaviest else 0)) > 0:
            heaviest = point
    if heaviest:
        return heaviest.at
    a, b = _parameters(measure, "the mode")
    lowest, highest = measure.extremes()
    if a > 1 and b > 1:
        return min(max((a - 1) / (a + b - 2), lowest), highest)
    if a >= 1 or b >= 1 or highest - lowest == 1:
        return highest if a > b else lowest
    if lowest == 0 or highest == 1:
        return lowest if lowest == 0 else highest
    return highest if sign(_density_ratio(a, b, highest, lowest) - 1) > 0 else lowest


def shortest_interval(measure: Measure, level: fmpq) -> tuple[Real, Real]:
    lowest, highest = measure.extremes()
    if level == 1:
        return lowest, highest
    a, b = _parameters(measure, "the shortest interval")
    if measure.span(measure.bands[0]) != (lowest, highest):
        raise _needs_finite("the shortest interval")
    places = {point.at for point in measure.points.values() if point.weight != 0}
    is_plain = not places and highest - lowest == 1
    if is_plain and a > 1 and b > 1:
        if a == b:
            return quantile(measure, (1 - level) / 2), quantile(measure, (1 + level) / 2)
        return _lower_end(a, b, level), 1 - _lower_end(b, a, level)
    if places <= {lowest} and ((a <= 1 <= b) or (is_plain and a <= b)):
        return lowest, quantile(measure, level)
    if places <= {highest} and ((b <= 1 <= a) or is_plain):
        return quantile(measure, 1 - level), highest
    raise _needs_finite("the shortest interval")


def _parameters(measure: Measure, what: str) -> list[fmpq]:
    if len(measure.bands) != 1:
        raise _needs_finite(what)
    return rationals(what, *measure.bands[0][1:3])


def _needs_finite(what: str) -> InputError:
    return InputError(f"under this prior {what} is not found at N = inf; give a large finite N")


def _density_ratio(a: fmpq, b: fmpq, x: fmpq, y: fmpq) -> Real:
    return power(x / y, a - 1) * power((1 - x) / (1 - y), b - 1)


def _lower_end(a: fmpq, b: fmpq, level: fmpq) -> Real:
    peak = (a - 1) / (a + b - 2)
    return Term("root", Proportion(partial(_mass_outside, a, b, peak), 1 - level, (peak,)))


def _mass_outside(a: fmpq, b: fmpq, peak: fmpq, x: fmpq) -> Real:
    """The mass where the density is below its value at x, for x left of the peak."""
    if x >= peak:
        return ONE
    mirror = Proportion(partial(_past_mirror, a, b, peak, x), HALF, (peak, 2 * peak - x))
    return incomplete_beta(a, b, x) + Term("beta_integral", b, a, 1 - Term("root", mirror))


def _past_mirror(a: fmpq, b: fmpq, peak: fmpq, x: fmpq, y: fmpq) -> Real:
    """It reaches 1/2 at the y right of the peak whose density equals that at x."""
    return ZERO if y <= peak else 1 / (1 + _density_ratio(a, b, y, x))
