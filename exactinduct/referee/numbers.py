"""The verdict on each printed number."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from exactinduct.errors import (
    DomainError,
    ExactInductError,
    LimitError,
    NotRationalError,
    UndecidedError,
    located,
)
from exactinduct.evaluation.sweep import Sweep
from exactinduct.numeric.rounding import Rounded
from exactinduct.publish.axis import Point, is_abridged
from exactinduct.referee.causes import likely_causes
from exactinduct.referee.entry import Entry, correct_text, fits, is_same, rounding_of
from exactinduct.referee.finding import Finding

Progress = Callable[[int, int], None] | None

_LEAST_SWEPT = 8
_LONGEST_LINE = 2_000
# A cause takes some twenty evaluations. Past this many errors, it is the formula that is wrong.
_MOST_EXPLAINED = 200


def judge_entries(entries: Sequence[Entry], progress: Progress = None) -> list[Finding]:
    findings: dict[int, Finding] = {}
    wrong = 0
    for axis, line in _lines(entries):
        passed = _swept([entries[index] for index in line], axis)
        for position, index in enumerate(line):
            entry = entries[index]
            if position in passed:
                findings[index] = _finding(entry, "right", entry.text)
            else:
                with located(entry.place):
                    findings[index] = _judge(entry, wrong < _MOST_EXPLAINED)
                wrong += findings[index].is_wrong
            if progress:
                progress(len(findings), len(entries))
    return [findings[index] for index in range(len(entries))]


def _judge(entry: Entry, explains: bool) -> Finding:
    printed = entry.printed
    try:
        value = entry.value()
        if printed and fits(printed, value, entry.direction):
            return _finding(entry, "right", entry.text)
        correct = correct_text(printed, value, entry.direction)
    except DomainError as error:
        verdict = "wrong" if printed else "right"
        return _finding(entry, verdict, "undefined", reason=str(error))
    except (LimitError, NotRationalError, UndecidedError) as error:
        return _finding(entry, "undecided", "", reason=str(error))
    causes: list[str] = []
    if printed and explains:
        with suppress(ExactInductError):
            causes = likely_causes(entry, printed, value)
    return _finding(entry, "wrong", correct, causes=tuple(causes))


def _finding(entry: Entry, verdict: str, correct: str, **remarks: Any) -> Finding:
    at = {name: p.label for name, p in entry.setting.items() if name in entry.formula.variables}
    return Finding(entry.place, verdict, entry.text, correct, entry.formula.text, at, **remarks)


def _lines(entries: Sequence[Entry]) -> list[tuple[str, list[int]]]:
    """Entries that differ only in the variable that takes most values."""
    labels: dict[str, set[str]] = {}
    for entry in entries:
        for name, point in entry.setting.items():
            labels.setdefault(name, set()).add(point.label)
    axis = max(labels, key=lambda name: len(labels[name]), default="")
    lines: dict[tuple[Any, ...], list[int]] = {}
    for index, entry in enumerate(entries):
        printed, setting = entry.printed, entry.setting
        key: tuple[Any, ...] = (index,)
        if printed and not printed.relation and axis in setting:
            others = [(name, _identity(point)) for name, point in setting.items() if name != axis]
            places = (
                printed.exponent if printed.style == "fixed" else len(str(abs(printed.mantissa)))
            )
            is_zero = printed.style == "scientific" and not printed.mantissa
            key = (id(entry.formula), entry.direction, printed.style, places, is_zero, *others)
        lines.setdefault(key, []).append(index)
    return [
        (axis, line[start : start + _LONGEST_LINE])
        for line in lines.values()
        for start in range(0, len(line), _LONGEST_LINE)
    ]


def _identity(point: Point) -> Any:
    """The label of a long list of weights leaves some out."""
    return id(point.value) if is_abridged(point.label) else point.label


def _swept(line: list[Entry], axis: str) -> set[int]:
    """The positions that a sweep shows to be right. The others are judged one by one."""
    first = line[0]
    if len(line) >= _LEAST_SWEPT and first.printed:
        with suppress(ExactInductError):
            if rounding := rounding_of(first.printed, first.direction):
                points = [entry.setting[axis].value for entry in line]
                cells = Sweep(first.formula.tree, axis, points, rounding, first.bindings).cells()
                return {
                    position
                    for position, (entry, cell) in enumerate(zip(line, cells, strict=True))
                    if entry.printed and isinstance(cell, Rounded) and is_same(entry.printed, cell)
                }
    return set()
