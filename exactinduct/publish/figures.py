"""Curves of expressions, and a prior against its posterior."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from math import isinf, isnan, nan
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, InputError, LimitError, brief
from exactinduct.evaluation.evaluate import meaning_of
from exactinduct.inputs import Number
from exactinduct.models.binary.posterior import Posterior
from exactinduct.models.binary.prior import Prior
from exactinduct.numeric.graph import Real
from exactinduct.publish.axis import AxisSource, Point, point_of
from exactinduct.publish.drawing import Curve, Look, draw, symbol, words
from exactinduct.publish.page import number_parts
from exactinduct.publish.request import Expressions
from exactinduct.publish.table import Table, table
from exactinduct.value import Value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FLOAT_DIGITS = 17
_LARGEST_DRAWN = 1e300
_LARGEST_N_DRAWN_IN_FULL = 2000
_BINS = 400


def plot(
    expressions: Expressions,
    x: AxisSource,
    curves: AxisSource | None = None,
    *,
    let: Mapping[str, Any] | None = None,
    progress: Callable[[int, int], None] | None = None,
    **look: Any,
) -> "Figure":
    """A curve along `x` for each expression and each point of `curves`.

    The other options are `title`, `xlabel`, `ylabel`, `log_x`, `log_y`, `size` in inches, and
    `output`, a .pdf, .svg or .png file to write.
    """
    style = Look(**look)
    style.check()
    values = table(expressions, x, curves, let=let, digits=_FLOAT_DIGITS, progress=progress)
    lone = words(values.headings[0] if values.headings else values.formulas[0])
    ylabel = lone if len(values.formulas) == 1 else ""
    return draw(_curves(values, style), style, symbol(values.down.name), ylabel)


def plot_posterior(prior: Prior | str, r: Number, n: Number, N: Number, **look: Any) -> "Figure":
    """The distribution of R before and after the sample. The options are those of `plot`.

    Past N = 2000 it shows the density of R/N, averaged over bins, so that no mass is lost.
    """
    style = Look(**look)
    style.check()
    source = meaning_of(prior)
    if not isinstance(source, Prior):
        raise InputError(f"{brief(prior)} is not a prior")
    after = source.posterior(r, n, N)
    given = {"P": source, "r": after.r, "n": after.n, "N": after.N}
    if any(isinstance(value, Value) and value.variables for value in given.values()):
        raise InputError("a figure needs numbers for r, n and N")
    r_is, n_is, N_is = (_equation(name, point_of(given[name])) for name in "rnN")
    labels = [f"prior: {words(str(source))}", f"posterior: {r_is}, {n_is}"]
    # An improper prior has no curve of its own.
    shown = slice(0 if source.is_proper else 1, None)
    if isinstance(after.N, Value) and after.N <= _LARGEST_N_DRAWN_IN_FULL:
        masses = ["prior(P, R, N)", "posterior(P, R, r, n, N)"][shown]
        values = table(masses, "R=0..N", let=given, digits=_FLOAT_DIGITS)
        pairs = zip(_curves(values, style, is_strict=False), labels[shown], strict=True)
        curves = [curve._replace(label=label) for curve, label in pairs]
        return draw(curves, style, f"$R$, the number that conform ({N_is})", "probability")
    distributions = [source.over(N), after] if source.is_proper else [after]
    curves = [*map(_binned, distributions, labels[shown])]
    xlabel = rf"$\theta$, the proportion that conform ({N_is})"
    return draw(curves, style, xlabel, f"density, averaged over {_BINS} bins")


def _curves(values: Table, look: Look, is_strict: bool = True) -> list[Curve]:
    """Unless `is_strict`, a value too small for a float is left off a logarithmic axis."""
    labels = [*_labels(values)]
    if len(labels) > limits.FIGURE_CURVES:
        raise LimitError(f"a figure has at most {limits.FIGURE_CURVES} curves")
    if values.down.size * len(labels) > limits.FIGURE_POINTS:
        raise LimitError(f"a figure has at most {limits.FIGURE_POINTS:,} points")
    x = [_position(values.down.name, point, look.log_x) for point in values.down]
    cells = [cell for row in values.rows() for cell in row[len(values.variables) :]]
    y = [_coordinate(cell, look.log_y and is_strict) if cell else nan for cell in cells]
    if all(map(isnan, y)):
        raise DomainError(f"there is nothing to draw: {values.why_empty()}")
    if look.log_y and not any(height > 0 for height in y):
        raise InputError("a logarithmic axis needs positive values")
    order = sorted(range(len(x)), key=x.__getitem__)
    return [
        Curve(label, [x[i] for i in order], [y[i * len(labels) + index] for i in order])
        for index, label in enumerate(labels)
    ]


def _labels(values: Table) -> Iterable[str]:
    names = (
        [words(name) for name in values.headings or values.formulas]
        if values.formulas[1:]
        else [""]
    )
    across = values.across
    settings = [_equation(across.name, point) for point in across] if across else [""]
    return (", ".join(filter(None, (name, setting))) for setting in settings for name in names)


def _equation(name: str, point: Point) -> str:
    if isinstance(point.value, Prior):
        return words(point.label)
    parts = number_parts(point.label, is_point=True)
    power = f"$10^{{{parts.exponent}}}$" if parts and not parts.digits else ""
    value = r"$\infty$" if point.label == "inf" else power or words(brief(point.label))
    return f"{symbol(name)} = {value}"


def _position(name: str, point: Point, is_logarithmic: bool) -> float:
    if not isinstance(point.value, Real):
        raise InputError(f"{name} = {brief(point.label)} has no place on an axis; make it a curve")
    if is_logarithmic and Value(point.value) <= 0:
        raise InputError(f"{name} = {brief(point.label)} has no place on a logarithmic axis")
    return _coordinate(Value(point.value).decimal(_FLOAT_DIGITS), is_logarithmic)


def _coordinate(text: str, must_not_vanish: bool) -> float:
    number = float(text)
    is_lost = must_not_vanish and text != "0" and abs(number) < 1 / _LARGEST_DRAWN
    if is_lost or isinf(number) or abs(number) > _LARGEST_DRAWN:
        raise LimitError(f"{brief(text)} is beyond what can be drawn; plot its log(...) instead")
    return number


def _binned(distribution: Posterior, label: str) -> Curve:
    edges = [fmpq(k, _BINS) for k in range(1, _BINS + 1)]
    totals = [Value(fmpq(0)), *(distribution.theta.cdf(edge) for edge in edges)]
    # Places, not significant digits: a far tail need not be told from zero.
    rounded = [fmpq(total.rounded(decimals=30).mantissa, 10**30) for total in totals]
    heights = [float((right - left) * _BINS) for left, right in pairwise(rounded)]
    return Curve(label, [(k + 0.5) / _BINS for k in range(_BINS)], heights)
