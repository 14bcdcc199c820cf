"""Refereeing a printed table."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactinduct.errors import InputError, located
from exactinduct.numeric.rounding import Rounding
from exactinduct.publish.axis import point_of
from exactinduct.publish.request import Expressions, headings_and_expressions
from exactinduct.readers.sheet import Sheet
from exactinduct.referee.entry import read_formula
from exactinduct.referee.header import Question
from exactinduct.referee.layout import entries_of
from exactinduct.referee.numbers import Progress, judge_entries
from exactinduct.referee.report import Report


def check_sheet(
    sheet: Sheet,
    formula: Expressions | None,
    let: Mapping[str, Any],
    direction: str | Sequence[str],
    progress: Progress,
) -> Report:
    headings, given = ((), []) if formula is None else headings_and_expressions(formula)
    directions = [direction] if isinstance(direction, str) else list(direction)
    if not directions:
        raise InputError("give a direction of rounding")
    for way in directions:
        Rounding(1, None, way)
    fixed = {name: point_of(value) for name, value in let.items()}
    question = Question([read_formula(expression) for expression in given], headings, fixed)
    entries, blanks = entries_of(sheet, question, fixed, directions)
    with located(sheet.name):
        findings = judge_entries(entries, progress)
    return Report(sheet.name, tuple(findings), blanks)
