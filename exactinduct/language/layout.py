"""Rows of text in columns, for a terminal or for Markdown."""

import re
import unicodedata
from collections.abc import Sequence

Rows = Sequence[Sequence[str]]


def visible(text: str) -> str:
    r"""On one line, with each control character spelled out.

    >>> print(visible("a\tb\x1b[2J"))
    a b\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def aligned(rows: Rows, labels: int = 1, *, is_ruled: bool = False) -> str:
    """Columns, of which the first `labels` are flush left. A rule may follow the first row.

    >>> print(aligned([["prior", "n"], ["uniform", "196"]]))
    prior      n
    uniform  196
    """
    widths, padded = _padded(rows, labels, 1)
    padded[1:1] = [["-" * width for width in widths]] * is_ruled
    return "\n".join("  ".join(row).rstrip() for row in padded)


def markdown_table(rows: Rows, labels: int = 1) -> str:
    """A pipe table under its first row. The cells are Markdown: see `escape_markdown`."""
    widths, padded = _padded(rows, labels, 3)
    padded.insert(1, ["-" * (w - 1) + ("-" if i < labels else ":") for i, w in enumerate(widths)])
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def escape_markdown(text: str) -> str:
    """An underscore within a word needs no escape."""
    text = re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", visible(text))
    return re.sub(r"<(?! )", "&lt;", text.replace("&", "&amp;"))


def _padded(rows: Rows, labels: int, least: int) -> tuple[list[int], list[list[str]]]:
    widths, columns = [], []
    for position, column in enumerate(zip(*rows, strict=True)):
        cells = list(map(visible, column))
        sizes = [len(cell) if cell.isascii() else _width(cell) for cell in cells]
        widths.append(width := max(least, *sizes))
        pad = str.ljust if position < labels else str.rjust
        columns.append(
            [pad(c, width + len(c) - size) for c, size in zip(cells, sizes, strict=True)]
        )
    return widths, [list(row) for row in zip(*columns, strict=True)]


def _width(text: str) -> int:
    """An accent takes no column of a terminal, and a Chinese character takes two."""
    return sum(
        (not unicodedata.combining(c)) + (unicodedata.east_asian_width(c) in "WF") for c in text
    )
