"""What a format is given to write, and what the formats share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Beyond this many rows, a typeset table may break across pages.
LONGEST_FLOAT = 40
_SHOWN_NUMBER = re.compile(r"(?:([<>]) )?(-?)([0-9][0-9./]*)(?:E\+?(-?[0-9]+))?")
_POWER_OF_TEN = re.compile(r"10{6,}")


class Page(NamedTuple):
    """A row has a cell for each of `variables`, then one for each of `columns`.

    In a grid, `across` names the variable whose values head the columns. `subject` says what was
    computed, where the headings do not.
    """

    variables: list[str]
    across: str
    columns: list[str]
    rows: Iterator[list[str]]
    height: int
    subject: str
    caption: str
    label: str
    command: str
    is_standalone: bool

    @property
    def stub(self) -> list[str]:
        """The headings of the first columns, in formats with one header row."""
        return [f"{self.variables[0]}\\{self.across}"] if self.across else self.variables

    @property
    def anchor(self) -> str:
        """The label, in characters that are safe in a cross-reference."""
        return re.sub(r"[^A-Za-z0-9:._-]+", "-", self.label)


class Shown(NamedTuple):
    """The parts of a number. One with no `digits` is a bare power of ten."""

    relation: str
    sign: str
    digits: str
    exponent: str


def number_parts(cell: str, is_point: bool = False) -> Shown | None:
    """None for words. A point of an axis such as 1000000 is shown as a power of ten."""
    if is_point and _POWER_OF_TEN.fullmatch(cell):
        return Shown("", "", "", str(len(cell) - 1))
    match = _SHOWN_NUMBER.fullmatch(cell)
    return Shown(*match.groups("")) if match else None
