"""The cells of Markdown, HTML, Typst, JSON and terminal tables, as plain text."""

import html
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from exactinduct.errors import InputError
from exactinduct.readers.latex import add_cell, latex_to_plain

Rows = Iterator[tuple[int, list[str]]]

MARKDOWN_RULE = re.compile(r"(?m)^(?=[^|\n]*\|)(?=[^-\n]*-)[-:| \t]++$")
TERMINAL_RULE = re.compile(r"(?m)^ *+-++(?: ++-++)++ *+$")
_MARKDOWN_CELL = re.compile(r"((?:\\.|[^|\\])*+)\\?(?:\||$)")
_TYPST_CELL = re.compile(
    r'(?:colspan: ([0-9]{1,4})[^"$]{0,40})?(?:"((?:\\.|[^"\\])*+)"?|\$([^$]*+)\$|\[([^\]\[]*+)\])'
)


def markdown_rows(text: str) -> Rows:
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if (
            "|" in line
            and not MARKDOWN_RULE.match(line)
            and not line.startswith(("<!--", "Table:"))
        ):
            cells = _MARKDOWN_CELL.findall(line.removeprefix("|"))
            yield number, [_markdown_to_plain(cell.strip()) for cell in cells]


def _markdown_to_plain(cell: str) -> str:
    if wrapped := re.fullmatch(r"(\*{1,3}|_{1,3}|`)(.+)\1", cell):
        cell = wrapped[2]
    if re.search(r"(?<!\\)\$", cell):
        return latex_to_plain(cell)
    cell = re.sub(r"<sup>([^<]*)</sup>", r"^\1", cell)
    return html.unescape(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", cell))


def terminal_rows(text: str) -> Rows:
    """Columns are as wide as the runs of dashes under the header."""
    rule = TERMINAL_RULE.search(text)
    assert rule
    starts = [0, *(dashes.start() for dashes in re.finditer("(?<=-) +", rule[0].rstrip()))]
    header_line = text.count("\n", 0, rule.start())
    for number, line in enumerate(text.split("\n"), 1):
        if number < header_line or TERMINAL_RULE.match(line):
            continue
        starts_here = [start for start in starts if start < len(line)]
        if any(start and line[start] != " " for start in starts_here):
            raise InputError(f"line {number} does not line up with the dashes under the header")
        ends = [*starts_here[1:], None]
        yield number, [line[start:end] for start, end in zip(starts_here, ends, strict=False)]


def typst_rows(text: str) -> Rows:
    """A table with one row to a line."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("//", "#", "caption:", ")")):
            continue
        cells: list[str] = []
        for span, string, formula, content in _TYPST_CELL.findall(line):
            content = re.sub(r'#super\("([^"]*)"\)', r"^\1", content)
            formula = formula.replace("times", "×").replace("oo", "inf")
            cell = formula or re.sub(r"\\(.)", r"\1", string or content)
            add_cell(cells, cell, int(span or 1))
        yield number, cells


def json_rows(text: str) -> Rows:
    """An object with "header" and "rows", a list of records, or one record to a line."""
    decoder, items, position = json.JSONDecoder(parse_float=str, parse_int=str), [], 0
    try:
        while start := re.compile(r"\S").search(text, position):
            item, position = decoder.raw_decode(text, start.start())
            items += item if isinstance(item, list) else [item]
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None
    rows: list[Any] = items
    if len(items) == 1 and isinstance(items[0], dict) and isinstance(items[0].get("rows"), list):
        rows = [items[0].get("header"), *items[0]["rows"]]
    elif all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        yield 0, keys
        yield from enumerate(([_json_cell(item.get(key)) for key in keys] for item in items), 1)
        return
    for number, row in enumerate(rows):
        if not isinstance(row, list):
            raise InputError("a JSON table is a list of records, or has a header and rows")
        yield number, [*map(_json_cell, row)]


def _json_cell(cell: object) -> str:
    return "" if cell is None else str(cell)


def html_rows(text: str) -> Rows:
    reader = _HtmlReader()
    try:
        reader.feed(text)
    except (AssertionError, ValueError):
        raise InputError("this is not valid HTML") from None
    for line, pieces in reader.rows:
        cells: list[str] = []
        for span, parts in pieces:
            add_cell(cells, "".join(parts), span)
        yield line, cells


class _HtmlReader(HTMLParser):
    """A row has its line, and each cell's span and pieces of text."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, list[tuple[int, list[str]]]]] = []
        self.is_in_cell = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append((self.getpos()[0], []))
            self.is_in_cell = False
        elif tag in ("td", "th") and self.rows:
            span = re.match("[0-9]{1,4}", dict(attrs).get("colspan") or "")
            self.rows[-1][1].append((int(span[0]) if span else 1, []))
            self.is_in_cell = True
        elif tag in ("sup", "br"):
            self.handle_data("^" if tag == "sup" else " ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.is_in_cell = False

    def handle_data(self, data: str) -> None:
        if self.is_in_cell:
            self.rows[-1][1][-1][1].append(data)
