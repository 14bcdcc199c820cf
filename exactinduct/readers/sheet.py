"""The one reader of tables: any of their formats becomes rows of plain cells."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import NamedTuple

from exactinduct import limits
from exactinduct.errors import InputError, LimitError, brief, located
from exactinduct.readers import markup
from exactinduct.readers.latex import is_latex, latex_rows
from exactinduct.readers.printed import (
    NumberReader,
    is_number,
    marks_shown,
    tidy,
)
from exactinduct.text_io import PathLike, read_text

_LINES_SAMPLED = 200
# The csv module refuses a longer field, and its limit is global state.
_LONGEST_CSV_FIELD = 100_000


class Row(NamedTuple):
    """Tidy cells, up to the last that is not empty."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


class Sheet:
    """The rows that are not empty. `name` stands for the text in messages."""

    def __init__(self, text: str, name: str, decimal_mark: str | None = None) -> None:
        self.name, self._decimal_mark = name, decimal_mark
        self._delimiter, self._unit = "", "line"
        self.rows: list[Row] = []
        text = re.sub(r"(?m)^ *+(?:```|~~~).*", "", re.sub(r"\r\n?", "\n", text))
        with located(name):
            if "\0" in text:
                raise InputError("this is not UTF-8 text; save it as UTF-8 (CSV UTF-8)")
            room = limits.FILE_CELLS
            if max(map(text.count, "\n;\t&|")) > room:
                raise _too_many_cells()
            for line, cells in self._split(text):
                if (room := room - len(cells)) < 0:
                    raise _too_many_cells()
                cells = [tidy(cell) for cell in cells]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    self.rows.append(Row(line, cells))
            if not self.rows:
                raise InputError("there is no table in it")

    def place(self, row: Row, column: int | None = None) -> str:
        return f"{self._unit} {row.line}" + ("" if column is None else f", column {column + 1}")

    def error(self, row: Row, column: int | None, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.place(row, column)}: {problem}")

    def at(self, row: Row, column: int | None = None) -> AbstractContextManager[None]:
        """A block whose errors name this cell."""
        return located(f"{self.name}, {self.place(row, column)}")

    def reader(self, column: Iterable[str]) -> NumberReader:
        """For the numbers among `column`, which is looked at only if one is in doubt."""
        return NumberReader(column, self._decimal_mark, lambda: self._doubts_point)

    def check_width(self, row: Row, header: Row) -> None:
        """A cell with no heading means that the row was split in the wrong places."""
        for column in row.filled:
            if column > header.filled[0] and not header.cell(column):
                hint = "; put a number that holds a comma in quotes" * (self._delimiter == ",")
                problem = f"{brief(row.cells[column])!r} stands under no heading{hint}"
                raise self.error(row, column, problem)

    @cached_property
    def _doubts_point(self) -> bool:
        marks = marks_shown(cell for row in self.rows for cell in row.cells)
        return "," in marks or (self._delimiter == ";" and not marks)

    def _split(self, text: str) -> markup.Rows:
        if re.match(r'\s*+(?:\{\s*+"|\[\s*+[\[{])', text):
            self._unit = "row"
            return markup.json_rows(text)
        if re.search(r"(?m)^ *+(?:#(?:figure\()?)?table\(", text):
            return markup.typst_rows(text)
        if markup.MARKDOWN_RULE.search(text):
            return markup.markdown_rows(text)
        if re.search(r"(?mi)^[ \t]*+(?:<[^<>\n]*+>)*<table\b", text):
            return markup.html_rows(text)
        if markup.TERMINAL_RULE.search(text):
            return markup.terminal_rows(text)
        if is_latex(text):
            return latex_rows(text)
        self._delimiter = _delimiter_of(text)
        return _delimited_rows(re.sub(r"\Asep=.", "", text), self._delimiter)


def read_sheet(path: PathLike, decimal_mark: str | None = None) -> Sheet:
    return Sheet(read_text(path), "standard input" if str(path) == "-" else str(path), decimal_mark)


def _too_many_cells() -> LimitError:
    return LimitError(f"there are more than {limits.FILE_CELLS:,} cells")


def _delimiter_of(text: str) -> str:
    """Commas also stand inside numbers, so any other sign that sets numbers apart comes first."""
    if declared := re.match(r"sep=([,;|\t])", text):
        return declared[1]
    lines = text.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
    lines = [re.sub(r'"([^"]*)"', lambda m: re.sub("[\t;|]", " ", m[1]), line) for line in lines]
    for delimiter in ";\t|":
        split = [line.split(delimiter) for line in lines if delimiter in line.strip()]
        has_number = any(is_number(tidy(cell)) for cells in split for cell in cells)
        if has_number and len(split) >= min(2, sum(bool(line.strip()) for line in lines)):
            return delimiter
    return ","


def _delimited_rows(text: str, delimiter: str) -> markup.Rows:
    if text.count(delimiter) > limits.FILE_CELLS:
        raise _too_many_cells()
    long_numbers: list[str] = []

    def set_aside(digits: re.Match[str]) -> str:
        if len(digits[0]) < _LONGEST_CSV_FIELD:
            return digits[0]
        long_numbers.append(digits[0])
        return "\0"

    text = re.sub(r"[0-9./]{1000,}", set_aside, text)
    waiting = iter(long_numbers)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if long_numbers:
                cells = [re.sub("\0", lambda _: next(waiting), cell) for cell in cells]
            if reader.line_num > line and any(_holds_rows(cell, delimiter) for cell in cells):
                raise InputError(f"a quotation mark on line {line} is not closed")
            # A spreadsheet's leading apostrophe only says that the cell is text.
            yield line, [cell.removeprefix("'") for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} is not valid CSV: {error}") from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    lines = (line.split(delimiter) for line in cell.split("\n")[1:] if delimiter in line)
    return any(is_number(tidy(part)) for parts in lines for part in parts)
