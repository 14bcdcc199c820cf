"""Refereeing a printed table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exactinduct.errors import InputError
from exactinduct.numeric.rounding import Rounding
from exactinduct.publish.axis import Point
from exactinduct.readers.sheet import Sheet
from exactinduct.referee.body import Body
from exactinduct.referee.entry import Entry
from exactinduct.referee.finding import Unjudged
from exactinduct.referee.layout import tables_of
from exactinduct.referee.ledger import Ledger
from exactinduct.referee.question import Question


class Contents(NamedTuple):
    """The numbers to judge, the count of cells that hold none, and the numbers that are left."""

    entries: list[Entry]
    blanks: int
    unjudged: list[Unjudged]


def contents_of(
    sheet: Sheet, question: Question, fixed: Mapping[str, Point], direction: str | Sequence[str]
) -> Contents:
    directions = [direction] if isinstance(direction, str) else list(direction)
    if not directions:
        raise InputError("give a direction of rounding")
    for way in directions:
        Rounding(1, None, way)
    ledger, blanks = Ledger(sheet), 0
    entries: list[Entry] = []
    for table in tables_of(sheet, question, ledger):
        if table.panels:
            body = Body(sheet, table, question, ledger)
            entries += body.entries(dict(fixed), directions)
            blanks += body.blanks
    return Contents(entries, blanks, ledger.unjudged())
