"""A matplotlib figure that keeps a journal's style wherever it is shown or saved."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

STYLE: Any = {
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
    "ps.fonttype": 42,
    "svg.hashsalt": "exactinduct",
}


class StyledFigure(Figure):
    """matplotlib reads its settings again as it makes ticks and embeds fonts."""

    def draw(self, renderer: Any) -> None:
        with rc_context(STYLE):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """A notebook draws a plain figure only once pyplot has been loaded."""
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=130)
        return image.getvalue()
