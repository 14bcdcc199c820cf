"""Refereeing a TOML file of a manuscript's numbers, tables and claims."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from exactinduct import limits
from exactinduct.errors import InputError, LimitError, brief, located
from exactinduct.language.vocabulary import suggestion
from exactinduct.numeric.rounding import Rounding
from exactinduct.publish.axis import Point, read_point
from exactinduct.readers.printed import NumberReader, denies_value, tidy
from exactinduct.readers.sheet import read_sheet
from exactinduct.referee.entry import Entry, read_formula
from exactinduct.referee.numbers import Progress, judge_entries
from exactinduct.referee.report import Finding, Report
from exactinduct.referee.tables import check_sheet

# The keys that each kind of item must have, and those that it may have.
_KEYS = {
    "number": ("formula printed", "at let round suspects"),
    "table": ("file", "at formula columns let round"),
    "claim": ("claim", "at where real"),
}


class _Item:
    """One [[number]], [[table]] or [[claim]]."""

    def __init__(self, kind: str, position: int, fields: Any) -> None:
        self.kind, self.fields, self.name = kind, fields, f"{kind} {position}"
        required, optional = (names.split() for names in _KEYS[kind])
        with located(self.name):
            _check_keys(fields, [*required, *optional])
            for key in required:
                if not self.texts(key) or not self.texts(key)[0].strip():
                    raise InputError(f"{key} is missing")
            self.place = self.text("at") or self.name

    def text(self, key: str, default: str = "") -> str:
        return _as_text(key, self.fields.get(key, default))

    def texts(self, key: str) -> list[str]:
        """One text or a list of them."""
        given = self.fields.get(key, [])
        return [_as_text(key, item) for item in (given if isinstance(given, list) else [given])]

    def setting(self) -> dict[str, Point]:
        let = self.fields.get("let", {})
        if not isinstance(let, dict):
            raise InputError("write let as { n = 55, N = 150 }")
        return {name: read_point(_as_text(name, value), {}) for name, value in let.items()}


def check_manuscript(
    text: str,
    path: Path,
    decimal_mark: str | None = None,
    timeout: float = limits.PROOF_SECONDS,
    progress: Progress = None,
) -> Report:
    """The files of tables are found beside `path`. `timeout` is for each claim."""
    with located(str(path)):
        title, items = _read(text)
        findings: list[Finding] = []
        blanks = 0
        numbers = [item.fields["printed"] for item in items if item.kind == "number"]
        reader = NumberReader((tidy(str(number)) for number in numbers), decimal_mark)
        for done, item in enumerate(items, 1):
            if item.kind == "table":
                report = _table(item, path.parent, decimal_mark)
                findings, blanks = [*findings, *report.findings], blanks + report.blanks
            elif item.kind == "number":
                findings += judge_entries([_number(item, reader)])
            else:
                findings.append(_claim(item, timeout))
            if progress:
                progress(done, len(items))
    return Report(title or str(path), tuple(findings), blanks)


def _read(text: str) -> tuple[str, list[_Item]]:
    try:
        # A float is kept as it was typed: 0.960 shows three places.
        content = tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise LimitError("the file is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    _check_keys(content, ["title", *_KEYS])
    items = []
    for kind in _KEYS:
        listed = content.get(kind, [])
        if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
            raise InputError(f"start each {kind} with [[{kind}]]")
        items += [_Item(kind, position, fields) for position, fields in enumerate(listed, 1)]
    return _as_text("title", content.get("title", "")), items


def _number(item: _Item, reader: NumberReader) -> Entry:
    with located(item.place):
        text, direction = tidy(item.text("printed")), item.text("round", "nearest")
        return Entry(
            item.place,
            text,
            None if denies_value(text) else reader(text),
            read_formula(item.text("formula")),
            item.setting(),
            Rounding(1, None, direction).direction,
            tuple(map(read_formula, item.texts("suspects"))),
        )


def _table(item: _Item, folder: Path, decimal_mark: str | None) -> Report:
    with located(item.place):
        formulas: Any = item.texts("formula") or None
        if columns := item.texts("columns"):
            if len(set(columns)) != len(formulas or ()):
                raise InputError("columns needs a different heading for each formula")
            formulas = dict(zip(columns, formulas, strict=False))
        if "\0" in item.text("file"):
            raise InputError("file is not the name of a file")
        sheet = read_sheet(folder / item.text("file"), decimal_mark)
        let = {name: point.value for name, point in item.setting().items()}
        report = check_sheet(sheet, formulas, let, item.texts("round") or "nearest", None)
    name = item.text("at") or item.text("file")
    findings = (replace(finding, place=f"{name}, {finding.place}") for finding in report.findings)
    return replace(report, findings=tuple(findings))


def _claim(item: _Item, timeout: float) -> Finding:
    from exactinduct.prover.api import prove

    with located(item.place):
        claim, where = (" ".join(item.text(key).split()) for key in ("claim", "where"))
        try:
            result = prove(claim, where, ",".join(item.texts("real")), timeout)
        except LimitError as error:
            return Finding(
                item.place, "undecided", claim, "", where, reason=str(error), is_claim=True
            )
    at = {name: str(value) for name, value in (result.counterexample or {}).items()}
    reason = "" if result.verdict == "proved" else result.reason
    reason += f"; proved for {result.holds_for}" * bool(result.holds_for)
    return Finding(item.place, str(result.verdict), claim, "", where, at, (), reason, is_claim=True)


def _check_keys(fields: Mapping[str, Any], known: list[str]) -> None:
    for key in fields:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key {brief(key)!r}{hint}")


def _as_text(key: str, value: Any) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise InputError(f"{brief(key)} must be text or a number")
    if isinstance(value, int) and value.bit_length() > 10_000:
        raise InputError(f"{brief(key)} is too long for a bare number; put it in quotes")
    return str(value)
