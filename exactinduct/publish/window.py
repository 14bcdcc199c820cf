"""The stretch of its axis over which a posterior is drawn, and its heights there."""

from contextlib import suppress
from itertools import pairwise

from flint import fmpq

from exactinduct.errors import LimitError, UndecidedError
from exactinduct.models.binary.posterior import Posterior
from exactinduct.value import Value

BINS = 400
# The mass left out on each side is less than this.
_TAIL = fmpq(1, 10_000)
_MARGIN, _LEAST_MARGIN, _WIDEST_ENLARGED, _PLACES = fmpq(1, 4), 5, fmpq(1, 2), 60


def window(after: Posterior, N: fmpq | None) -> tuple[fmpq, fmpq]:
    """Its ends in R, or in theta if N is infinite. A wide posterior has the whole range."""
    top = fmpq(1) if N is None else N
    with suppress(UndecidedError, LimitError):
        lo, hi = (_decimal(after.quantile(q), _PLACES) for q in (_TAIL, 1 - _TAIL))
        margin = (hi - lo) * _MARGIN
        if N is not None:
            margin = fmpq(max(int(margin.ceil()), _LEAST_MARGIN))
        lo, hi = max(lo - margin, fmpq(0)), min(hi + margin, top)
        if 0 < hi - lo < top * _WIDEST_ENLARGED:
            return lo, hi
    return fmpq(0), top


def densities(
    distribution: Posterior, lo: fmpq, hi: fmpq, N: fmpq | None
) -> tuple[list[fmpq], list[fmpq]]:
    """The middle of each bin in theta, and its mass over its own share of the range.

    At finite N the bins hold unequal numbers of R, so each is divided by its own number.
    """
    if N is None:
        edges = [lo + (hi - lo) * k / BINS for k in range(BINS + 1)]
        middles = [(a + b) / 2 for a, b in pairwise(edges)]
    else:
        edges = [fmpq((lo - 1 + (hi - lo + 1) * k / BINS).floor()) for k in range(BINS + 1)]
        middles = [(a + 1 + b) / (2 * N) for a, b in pairwise(edges)]
    shares = [(b - a) / (1 if N is None else N + 1) for a, b in pairwise(edges)]
    # Places, not significant digits: a far tail need not be told from zero.
    places = 30 + len(str((1 / shares[0]).floor()))
    totals = [_decimal(distribution.cdf(edge), places) for edge in edges[lo == 0 :]]
    masses = [b - a for a, b in pairwise([fmpq(0)] * (lo == 0) + totals)]
    return middles, [mass / share for mass, share in zip(masses, shares, strict=True)]


def _decimal(value: Value, places: int) -> fmpq:
    return fmpq(value.rounded(decimals=places).mantissa, 10**places)
