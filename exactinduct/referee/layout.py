"""From a sheet to the entries that it holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from exactinduct import limits
from exactinduct.errors import InputError, LimitError, brief, located
from exactinduct.language import vocabulary
from exactinduct.publish.axis import Point, point_of, read_point
from exactinduct.readers.printed import NumberReader, Printed, denies_value, is_blank, is_number
from exactinduct.readers.sheet import Row, Sheet
from exactinduct.referee.entry import Entry, Formula, read_formula
from exactinduct.referee.header import NAME, Header, Question, is_infinite, is_point, read_header

# A header is looked for among this many rows.
_MOST_TITLE_ROWS = 100


class Contents(NamedTuple):
    entries: list[Entry]
    blanks: int


def entries_of(
    sheet: Sheet, question: Question, fixed: Mapping[str, Point], directions: Sequence[str]
) -> Contents:
    """A sheet may hold several tables, each under a header of its own."""
    width = max(len(row.cells) for row in sheet.rows)
    if width > limits.TABLE_COLUMNS + 2 or width * len(sheet.rows) > limits.FILE_CELLS:
        sizes = f"{limits.TABLE_COLUMNS:,} columns or {limits.FILE_CELLS:,} cells"
        raise LimitError(f"{sheet.name} has more than {sizes}")
    entries, cells = [], 0
    for header, rows in _tables(sheet, question):
        body = _Body(sheet, header, rows, fixed, directions)
        entries += [entry for row in body.rows for entry in body.entries(row)]
        cells += len(body.rows) * len(body.columns)
    return Contents(entries, cells - len(entries))


def _tables(sheet: Sheet, question: Question) -> list[tuple[Header, list[Row]]]:
    tables: list[tuple[Header, list[Row]]] = []
    problem = None
    neighbours: list[Row | None] = [None, *sheet.rows, None]
    for above, row, below in zip(neighbours, sheet.rows, neighbours[2:], strict=False):
        last = tables[-1][0] if tables else None
        header = None
        if last is None or row.cells == last.row.cells or not _is_plainly_data(row, last):
            try:
                header = read_header(row, above, below, question)
            except InputError as error:
                problem = problem or sheet.error(row, None, str(error))
        if header:
            tables.append((header, []))
        elif tables:
            tables[-1][1].append(row)
        elif problem and sum(map(is_number, row.cells)) > 1:
            raise problem
        elif row is sheet.rows[min(_MOST_TITLE_ROWS, len(sheet.rows) - 1)]:
            break
    if not tables:
        names = ", ".join(sorted(question.variables - set(question.bound))) or "each variable"
        formula = "" if question.formulas else "; and give the formula with --formula"
        raise problem or InputError(
            f"{sheet.name} has no header that fits: start a grid with a cell such as n\\N, "
            f"or have columns for {brief(names)} and a column value{formula}"
        )
    return tables


def _is_plainly_data(row: Row, header: Header) -> bool:
    column = min(header.keys.values()) if header.keys and header.across else row.filled[0]
    return is_number(row.cell(column)) or (not header.across and any(map(is_number, row.cells)))


class _Body:
    """The rows under one header. A row of words, such as a footnote, is passed over."""

    def __init__(
        self,
        sheet: Sheet,
        header: Header,
        rows: list[Row],
        fixed: Mapping[str, Point],
        directions: Sequence[str],
    ) -> None:
        self.sheet, self.header, self.fixed = sheet, header, fixed
        self.rows = [row for row in rows if self._holds_data(row)]
        self.columns = [column for column in header.values if self._holds_values(column)]
        if len(directions) not in (1, len(self.columns)):
            raise InputError(
                f"{len(directions)} directions do not fit {len(self.columns)} column(s)"
            )
        spread = [*directions] * (len(self.columns) // len(directions))
        self.directions = dict(zip(self.columns, spread, strict=True))
        self.read_value = sheet.reader(row.cell(c) for row in self.rows for c in self.columns)
        self.readers = {
            name: sheet.reader([row.cell(column) for row in self.rows])
            for name, column in header.keys.items()
        }
        self.exact_columns = {column for column in self.columns if self._is_exact(column)}
        self.across: dict[int, dict[str, Point]] = {column: {} for column in self.columns}
        if header.across:
            reader = sheet.reader(_unnamed(cell, header.across) for cell in header.row.cells)
            for column in self.columns:
                self.across[column][header.across] = self._point(
                    header.row, column, header.across, reader
                )

    def entries(self, row: Row) -> Iterator[Entry]:
        self.sheet.check_width(row, self.header.row)
        columns = [column for column in self.columns if not is_blank(row.cell(column))]
        if not columns:
            return
        formulas = [self.header.values[column] or self._own_formula(row) for column in columns]
        needed = frozenset().union(*(formula.variables for formula in formulas))
        setting = {name: point for name, point in self.fixed.items() if name in needed}
        for name, column in self.header.keys.items():
            if name in needed:
                setting[name] = self._point(row, column, name, self.readers[name])
        for column, formula in zip(columns, formulas, strict=True):
            yield Entry(
                self.sheet.place(row, column),
                row.cells[column],
                self._printed(row, column),
                formula,
                setting | self.across[column],
                self.directions[column],
            )

    def _holds_data(self, row: Row) -> bool:
        """A row of words has no digit among the values, and no point beside them."""
        cells = [row.cell(column) for column in self.header.values]
        if any(denies_value(cell) or re.search(r"\d", cell) for cell in cells):
            return True
        beside = [row.cell(column) for column in self.header.keys.values()]
        return any(map(is_point, beside)) or (self.header.formula_column is not None and any(cells))

    def _holds_values(self, column: int) -> bool:
        """A grid may have a column of remarks."""
        if not self.header.across or is_point(self.header.row.cells[column]):
            return True
        return any(is_number(row.cell(column)) for row in self.rows)

    def _is_exact(self, column: int) -> bool:
        """Among fractions and no decimals, a whole number is exact too."""
        cells = [cell for row in self.rows if not is_blank(cell := row.cell(column))]
        return (
            self.header.formula_column is None
            and any("/" in cell for cell in cells)
            and all(re.fullmatch("[-+0-9/ ]+", cell) for cell in cells)
        )

    def _printed(self, row: Row, column: int) -> Printed | None:
        if denies_value(row.cells[column]):
            return None
        with self.sheet.at(row, column):
            printed = self.read_value(row.cells[column])
        if column in self.exact_columns:
            printed = printed._replace(style="exact")
        return printed.as_percent() if self.header.is_percent(column) else printed

    def _own_formula(self, row: Row) -> Formula:
        assert self.header.formula_column is not None
        with self.sheet.at(row, self.header.formula_column):
            return read_formula(row.cell(self.header.formula_column))

    def _point(self, row: Row, column: int, name: str, reader: NumberReader) -> Point:
        cell = _unnamed(row.cell(column), name)
        with self.sheet.at(row, column):
            if is_infinite(cell):
                return point_of(inf)
            if is_blank(cell):
                raise InputError(f"the value of {name} is missing")
            if is_number(cell):
                return point_of(reader.exact(cell))
            is_prior = cell.lower() in vocabulary.NAMED_PRIORS
            with located(f"{brief(cell)!r} is not a value of {name}"):
                return read_point(cell.lower() if is_prior else cell, {})


def _unnamed(cell: str, name: str) -> str:
    named = re.match(rf"({NAME}) ?= ?", cell)
    return cell[named.end() :] if named and named[1] == name else cell
