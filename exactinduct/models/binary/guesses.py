"""Where a search for a quantile begins. A guess affects only its speed."""

from flint import arb, fmpq

from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.screening import ScreenedBeta
from exactinduct.models.binary.spreads import Beta
from exactinduct.numeric.arithmetic.balls import Precision


def shares_near(measure: Measure, q: fmpq, size: int = 0) -> list[fmpq]:
    """Two shares of the unseen items, from a normal curve for the first band's logit."""
    spread = measure.bands[0].spread if measure.bands else None
    if isinstance(spread, ScreenedBeta):
        a, b = spread.mixture.member(spread.reading.likely_count())
    elif isinstance(spread, Beta) and isinstance(spread.a, fmpq) and isinstance(spread.b, fmpq):
        a, b = spread.a, spread.b
    else:
        return []
    with Precision(64 + (a + b).ceil().bit_length()):
        z = (-arb.pi() / 2 * arb(4 * q * (1 - q)).log()).nonnegative_part().mid().sqrt()
        width = arb((1 / a + 1 / b) * (1 + ((a + b) / size if size else 0))).sqrt()
        shifts = [min(max(float(width * (z + j)), -500), 500) for j in (0, -0.2)]
        odds = [arb(a / b) * arb(shift if 2 * q > 1 else -shift).exp() for shift in shifts]
        return [(x / (1 + x)).mid().fmpq() for x in odds]
