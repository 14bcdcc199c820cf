"""Parts of a result's statement. They stay data until it is printed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactinduct.inputs import Number, is_infinite
from exactinduct.models.arguments import is_open_below, read
from exactinduct.value import describe


class Named(NamedTuple):
    """`n = 5`, or just `n` where that is the value too."""

    name: str
    value: object

    def __str__(self) -> str:
        text = describe(self.value)
        return text if text == self.name else f"{self.name} = {text}"


class Event(NamedTuple):
    """`name operator bound`, after `lo <=` if there is a lower end. None is an open end."""

    name: str
    operator: str
    bound: Number
    lo: Number = None

    def __str__(self) -> str:
        has_upper = not (self.bound is None or is_infinite(self.bound))
        lo = None if is_open_below(self.lo) else _text(self.lo)
        bound = _text(self.bound) if has_upper or self.operator != "<=" else None
        name = self.name
        if self.operator == "=" and bound == name:
            return name
        # A free variable may have the quantity's own name, which then needs another.
        if any(name in re.findall(r"\w+", end) for end in (lo, bound) if end):
            name = "the number conforming"
        lower = "" if lo is None else f"{lo} <= "
        upper = "" if bound is None else f" {self.operator} {bound}"
        return f"{lower}{name}{upper}" if lower or upper else f"any {name}"


def _text(number: Number) -> str:
    return "inf" if number is None or is_infinite(number) else describe(read(number))


def html_table(header: Sequence[str], *rows: Sequence[str], caption: str = "") -> str:
    """For a notebook."""
    from html import escape

    lines = [
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in [("th", header), *(("td", row) for row in rows)]
    ]
    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    return f"<table>{title}{''.join(lines)}</table>"
