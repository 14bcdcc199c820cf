"""Curves on a matplotlib figure, in a journal's style. This is the only module that imports it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from exactinduct.errors import InputError
from exactinduct.text_io import PathLike, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# No date, so that the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
_STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10,
    "mathtext.fontset": "stix",
    "text.usetex": False,
    "text.parse_math": True,
    "axes.linewidth": 0.6,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.use_mathtext": True,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "pdf.fonttype": 42,
    "svg.hashsalt": "exactinduct",
}
# They stay apart for readers who are colour-blind, and by their dashes when printed in grey.
_COLOURS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_MARKERS = "os^Dv"
_MOST_MARKED_POINTS = 40
_MOST_CURVES_KEYED_INSIDE = 6
_SIDES_INCHES = (1, 20)


class Curve(NamedTuple):
    """NaN leaves a gap."""

    label: str
    x: Sequence[float]
    y: Sequence[float]


class Look(NamedTuple):
    """Labels are plain text. An empty one is replaced by a default. The size is in inches."""

    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    log_x: bool = False
    log_y: bool = False
    size: tuple[float, float] = (4.8, 3.2)
    output: PathLike | None = None

    def check(self) -> None:
        """Whatever can be refused before any value is computed."""
        if not all(_SIDES_INCHES[0] <= side <= _SIDES_INCHES[1] for side in self.size):
            raise InputError("each side of a figure is from {} to {} inches".format(*_SIDES_INCHES))
        if self.output is not None and _format_of(self.output) not in _METADATA:
            raise InputError(f"{self.output} must end in .pdf, .svg or .png")
        if not can_draw():
            raise InputError("figures need matplotlib: pip install matplotlib")


def can_draw() -> bool:
    from importlib.util import find_spec

    return find_spec("matplotlib") is not None


def words(text: str) -> str:
    """Text in which matplotlib sees no mathematics."""
    return "".join(filter(str.isprintable, " ".join(text.split()))).replace("$", r"\$")


def symbol(name: str) -> str:
    return f"${name}$" if len(name) == 1 and name.isalpha() else words(name)


def draw(curves: Sequence[Curve], look: Look, xlabel: str, ylabel: str) -> "Figure":
    """The labels of the curves, and these default labels of the axes, are matplotlib's markup."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    with rc_context(_STYLE):
        figure = Figure(figsize=look.size, layout="constrained")
        axes = figure.add_subplot()
        lines = [_line(axes, curve, index) for index, curve in enumerate(curves)]
        axes.set_title(words(look.title))
        axes.set_xlabel(words(look.xlabel) or xlabel)
        axes.set_ylabel(words(look.ylabel) or ylabel)
        if look.log_x:
            axes.set_xscale("log", nonpositive="mask")
        elif all(x.is_integer() for curve in curves for x in curve.x):
            axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        if look.log_y:
            axes.set_yscale("log", nonpositive="mask")
        labels = [curve.label for curve in curves]
        if len(curves) > _MOST_CURVES_KEYED_INSIDE:
            figure.legend(lines, labels, loc="outside right upper", fontsize=7)
        elif any(labels):
            axes.legend(lines, labels, loc="best")
        if look.output is not None:
            format = _format_of(look.output)
            with replacing(look.output) as stream:
                figure.savefig(stream, format=format, dpi=300, metadata=_METADATA[format])
    return figure


def _line(axes: Any, curve: Curve, index: int) -> Any:
    style = {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "linewidth": 1.1,
    }
    if len(curve.x) <= _MOST_MARKED_POINTS:
        style |= {"marker": _MARKERS[index % len(_MARKERS)], "markersize": 3}
    return axes.plot(curve.x, curve.y, **style)[0]


def _format_of(path: PathLike) -> str:
    return Path(path).suffix.lower().lstrip(".")
