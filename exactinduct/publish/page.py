"""What a format is given to write, and what the formats share."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_SHOWN_NUMBER = re.compile(r"(?:([<>]) )?(-?)([0-9][0-9./]*%?)(?:E\+?(-?[0-9]+))?")
_POWER_OF_TEN = re.compile(r"10{6,}")


class Heading(NamedTuple):
    """`plain` stands alone, where there is one header row. `typeset` stands under its `groups`.

    Each may hold mathematics between dollar signs. One that `is_point` is a value of an axis.
    """

    plain: str
    typeset: str
    groups: tuple[str, ...] = ()
    is_point: bool = False


class Page(NamedTuple):
    """A row has a cell for each of `variables`, then one for each of `columns`.

    In a grid, `across` names the variable whose values head the columns. `subject` says what was
    computed, where the headings do not.
    """

    variables: list[Heading]
    across: str
    columns: list[Heading]
    rows: Iterator[list[str]]
    height: int
    subject: str
    caption: str
    label: str
    command: str
    is_standalone: bool
    width: float

    @property
    def header(self) -> list[str]:
        """The headings in formats with one header row."""
        names = [heading.plain for heading in (*self.variables, *self.columns)]
        names[len(self.variables) - 1] += f"\\{self.across}" * bool(self.across)
        return names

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

    @property
    def number(self) -> str:
        return self.sign + self.digits + f"E{self.exponent}" * bool(self.exponent)


def number_parts(cell: str, is_point: bool = False) -> Shown | None:
    """None for words. A point of an axis such as 1000000 is shown as a power of ten."""
    if is_point and _POWER_OF_TEN.fullmatch(cell):
        return Shown("", "", "", str(len(cell) - 1))
    match = _SHOWN_NUMBER.fullmatch(cell)
    return Shown(*match.groups("")) if match else None


def interval(ends: Sequence[str]) -> str:
    """A cell of one number or two. It is blank only if both are."""
    return f"[{ends[0]}, {ends[1]}]" if ends[1:] and any(ends) else ends[0]


def ends_of_cell(cell: str) -> list[str]:
    return cell[1:-1].split(", ") if cell.startswith("[") else [cell]


def shown_row(row: Sequence[str], keys: int, show: Callable[[str, bool], str]) -> list[str]:
    """`show` is given each point of the stub and each number, and told which it is."""
    values = (interval([show(end, False) for end in ends_of_cell(cell)]) for cell in row[keys:])
    return [*(show(label, True) for label in row[:keys]), *values]


def spans(headings: Sequence[Heading]) -> Iterator[list[tuple[str, int]]]:
    """Each row of groups, from the top: each group with the number of columns under it."""
    for level in range(len(headings[0].groups)):
        runs = groupby(heading.groups[: level + 1] for heading in headings)
        yield [(groups[-1], len([*run])) for groups, run in runs]
