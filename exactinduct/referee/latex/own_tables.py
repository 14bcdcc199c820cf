"""The mark `table`: the next table is what this command writes.

Its cells are matched with the command's by position, so that the author may restyle it.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from exactinduct.errors import ExactInductError, InputError, brief
from exactinduct.language.notation import Notation
from exactinduct.publish import design
from exactinduct.publish.axis import Point, point_of
from exactinduct.publish.design import Precision
from exactinduct.publish.table import Table
from exactinduct.readers.latex import Span, Tabular, tabulars, visible, without_furniture
from exactinduct.readers.latex_numbers import typed_numbers
from exactinduct.readers.manuscript import Edit
from exactinduct.readers.printed import Printed, denies_value, is_blank, is_number, parts_of
from exactinduct.readers.rows import Row
from exactinduct.referee.body import DITTO, read_value
from exactinduct.referee.entry import Entry, Formula, corrected, is_bound, read_formula
from exactinduct.referee.header import Heading
from exactinduct.referee.latex.blocks import Block, Cells, blocks_of, cells_of, is_continued, over
from exactinduct.referee.latex.document import Document
from exactinduct.referee.latex.tasks import Mismatch, Number, Task
from exactinduct.referee.ledger import Ledger
from exactinduct.referee.question import Question, is_point
from exactinduct.referee.report import Finding, Unjudged, counted

_LONG = r"\begin{longtable}"


class Part(NamedTuple):
    """One number of a cell."""

    formula: Formula
    setting: dict[str, Point]
    precision: Precision


class Written:
    """What the command writes: as LaTeX, as cells, and as the `stubs` and `parts` of each row."""

    def __init__(self, table: Table) -> None:
        # The report itself says which cells have no value.
        with warnings.catch_warnings(action="ignore"):
            self.latex = table.render("latex")
        self.stubs: list[Sequence[Point]] = []
        self.parts: list[list[list[Part]]] = []
        fixed = {name: point_of(value) for name, value in table.bindings.items()}
        formulas: dict[int, Formula] = {}

        def part(entry: design.Entry) -> Part:
            text, node, setting, precision = entry
            if id(node) not in formulas:
                formulas[id(node)] = read_formula(node)._replace(text=text)
            return Part(formulas[id(node)], fixed | setting, precision)

        for stub, cells in table.entries():
            self.stubs.append(stub)
            self.parts.append([[*map(part, cell)] for cell in cells])
        self.text = without_furniture(visible(self.latex)[0])
        self.tables = [*tabulars(self.text)]
        found = cells_of(self.text, ((tabular, 1) for tabular in self.tables))
        assert found
        self.cells, height = found, len(self.stubs)
        self.blocks = [*blocks_of(found.sheet, len(self.stubs[0]), lambda rows: rows[-height:])]
        self.columns = [(block, column) for block in self.blocks for column in block.columns]

    def source(self, row: Row, column: int) -> str:
        return self.text[slice(*self.cells.spans[id(row)][column])].strip()


class OwnTable:
    """`tasks` has what is to be judged, `blanks` counts empty cells, and `unjudged` is the rest."""

    def __init__(self, document: Document, span: Span, table: Table, notation: Notation) -> None:
        """The table starts within `span`, and does not go on past it."""
        self.document, self.written = document, Written(table)
        self.question = Question(None, (), {}, notation)
        self.blanks = 0
        self.unjudged: list[Unjudged] = []
        written = self.written
        self._labels = {
            cell
            for row in written.blocks[0].rows
            for cell in row.cells[: len(written.stubs[0])]
            if cell
        }
        self.tables = self._tabulars(span, notation)
        cells = document.cells(self.tables, notation)
        blocks = self._blocks(cells)
        heights = {len(block.rows) for block in blocks} or {0}
        width = sum(len(block.columns) for block in blocks)
        if cells and heights == {len(written.stubs)} and width == len(written.parts[0]):
            self.cells, self.ledger = cells, Ledger(cells.sheet)
            self.tasks = [*self._compared(blocks)]
            self.unjudged = self.ledger.unjudged()
        else:
            shapes = (max(heights), width), (len(written.stubs), len(written.parts[0]))
            printed, correct = (f"{counted(h, 'row')} of {counted(w, 'value')}" for h, w in shapes)
            place = document.place(self.tables[0].start)
            finding = Finding(place, "wrong", printed, correct, "the shape of the table")
            self.tasks = [Mismatch(finding, self._anew)]

    def _tabulars(self, span: Span, notation: Notation) -> list[Tabular]:
        """The first, and each that goes on with the same stub."""
        found: list[Tabular] = []
        stubs, missing = set(), len(self.written.parts[0])
        for table in self.document.tables_after(span[0]):
            between = self.document.text[found[-1].end : table.start] if found else ""
            is_long = self._is_long(table)
            if found and (table.start > span[1] or not is_continued(between, missing > 0, is_long)):
                break
            for header, _, columns in self._blocks(self.document.cells([table], notation)):
                stubs.add(tuple(header[-1].cells[: columns.start]) if header else ())
                missing -= len(columns)
            if len(stubs) > 1:
                break
            found.append(table)
        return found

    def _is_long(self, table: Tabular) -> bool:
        return self.document.text.startswith(_LONG, table.start)

    def _blocks(self, cells: Cells | None) -> list[Block]:
        count = len(self.written.stubs[0])

        def is_data(row: Row) -> bool:
            return any(cell in self._labels or self._points(cell) for cell in row.cells[:count])

        return (
            [*blocks_of(cells.sheet, count, lambda rows: [*filter(is_data, rows)])] if cells else []
        )

    def _points(self, cell: str) -> list[tuple[str, str]]:
        """The values in a stub or a heading, each with any name that it is given."""
        return [("", cell)] if is_point(cell) else [*self.question.assignments(cell)[1].items()]

    def _compared(self, blocks: list[Block]) -> Iterator[Task]:
        written, first = self.written, 0
        for block in blocks:
            columns = dict(enumerate(range(first, first + len(block.columns)), block.columns.start))
            first += len(columns)
            yield from self._headings(block, columns)
            has_decimals = {c: any("." in row.cell(c) for row in block.rows) for c in columns}
            for index, row in enumerate(block.rows):
                self.ledger.take(row, range(block.columns.stop))
                yield from self._stub(row, index)
                for column, position in columns.items():
                    yield from self._cell(row, column, index, position, has_decimals[column])
        assert first == len(written.columns)

    def _headings(self, block: Block, columns: dict[int, int]) -> Iterator[Task]:
        seen = set()
        for column, position in columns.items():
            model, place = self.written.columns[position]
            models = [(row, c) for row in model.header if (c := over(row, place)) is not None]
            setting = self.written.parts[0][position][0].setting
            for row in block.header:
                origin = over(row, column)
                if origin is None or origin < block.columns.start or (id(row), origin) in seen:
                    continue
                points, texts = self._points(row.cells[origin]), [r.cells[c] for r, c in models]
                if points or row.cells[origin] in texts:
                    self.ledger.take_heading(row, origin)
                if row.cells[origin] in texts or all(
                    self._heads(Heading(row, origin, text), name, setting, models)
                    for name, text in points
                ):
                    continue
                seen.add((id(row), origin))
                right = {r.cells[c]: (r, c) for r, c in models if self._points(r.cells[c])}
                yield self._mismatch(row, origin, "a heading", [*right.values()])

    def _heads(
        self, at: Heading, name: str, setting: dict[str, Point], models: list[tuple[Row, int]]
    ) -> bool:
        """Whether a value in a heading is the column's. One of no variable is only words."""
        if name:
            return name not in setting or self._is_value(at, setting[name])
        given = (Heading(r, c, text) for r, c in models for _, text in self._points(r.cells[c]))
        values = [point for model in given if (point := self._value(model))]
        return not values or any(self._is_value(at, point) for point in values)

    def _stub(self, row: Row, index: int) -> Iterator[Task]:
        model, stubs = self.written.blocks[0].rows[index], self.written.stubs
        for column, point in enumerate(stubs[index]):
            cell = row.cell(column)
            is_ditto = cell.lower() in DITTO and index and stubs[index - 1][column] == point
            given = (Heading(row, column, text) for _, text in self._points(cell))
            if not (
                cell == model.cell(column)
                or is_ditto
                or any(self._is_value(at, point) for at in given)
            ):
                yield self._mismatch(row, column, "the label of a row", [(model, column)])

    def _value(self, at: Heading) -> Point | None:
        with suppress(ExactInductError):
            return read_value(at, "", self.cells.sheet.reader((), is_whole=True), self.question)
        return None

    def _is_value(self, at: Heading, point: Point) -> bool:
        found = self._value(at)
        return found is not None and (found.label == point.label or found.value == point.value)

    def _mismatch(
        self, row: Row, column: int, what: str, models: list[tuple[Row, int]]
    ) -> Mismatch:
        correct = ", ".join(model.cell(place) for model, place in models)
        finding = Finding(
            self.cells.sheet.place(row, column), "wrong", row.cell(column), correct, what
        )
        is_alike = len(models) == 1 and row.spans.get(column) == models[0][0].spans.get(
            models[0][1]
        )
        return Mismatch(
            finding, partial(self._copied, row, column, *models[0]) if is_alike else self._anew
        )

    def _cell(
        self, row: Row, column: int, index: int, position: int, has_decimals: bool
    ) -> Iterator[Task]:
        sheet, parts = self.cells.sheet, self.written.parts[index][position]
        block, place = self.written.columns[position]
        model, cell = block.rows[index], row.cell(column)
        if is_blank(cell) and not model.cell(place):
            self.blanks += 1
            return
        has_none = is_blank(cell) or denies_value(cell)
        texts = [cell or "nothing"] * len(parts) if has_none else parts_of(cell)
        entries = []
        with sheet.at(row, column):
            if len(texts) != len(parts):
                raise InputError(f"{brief(cell)!r} is not {counted(len(parts), 'number')}")
            for text, (formula, setting, (rounding, keeps_whole)) in zip(texts, parts, strict=True):
                column_cells = (other.cell(column) for other in sheet.rows)
                printed = None if has_none else sheet.reader(column_cells, formula.is_whole)(text)
                if (
                    printed
                    and not printed.exponent
                    and (not rounding or (keeps_whole and has_decimals))
                ):
                    printed = printed._replace(style="exact")
                way = rounding.direction if rounding else "nearest"
                entries.append(
                    Entry(sheet.place(row, column), text, printed, formula, setting, way)
                )
        repair = partial(self._repaired, row, column, model, place, entries, parts)
        yield from (Number(entry, repair) for entry in entries)

    def _repaired(
        self, row: Row, column: int, model: Row, place: int, entries: list[Entry], parts: list[Part]
    ) -> list[Edit]:
        """Digits are changed in place. A cell that changes its form is the command's own."""
        span = self.cells.spans[id(row)].get(column)
        typed = [*typed_numbers(self.document.text, *span)] if span else []
        texts = parts_of(model.cell(place))
        if len(typed) != len(entries) or len(texts) != len(entries) or not is_number(texts[0]):
            return self._copied(row, column, model, place)
        edits = []
        for number, entry, part, text in zip(typed, entries, parts, texts, strict=True):
            old, new = entry.printed, self.written.cells.sheet.reader(())(text)
            if old and not _follows(old, part.precision):
                new = corrected(entry)
            elif not old or old.relation or new.relation or not old.style == new.style == "fixed":
                return self._copied(row, column, model, place)
            edits.append(number.rewritten(new))
        return edits

    def _copied(self, row: Row, column: int, model: Row, place: int) -> list[Edit]:
        if column not in self.cells.spans[id(row)]:
            return self._anew()
        start, end = self.cells.spans[id(row)][column]
        old = self.document.text[start:end]
        if old.strip():
            start, end = end - len(old.lstrip()), start + len(old.rstrip())
        else:
            start = end = start + self.document.manuscript.source((start, end)).startswith(" ")
        return [Edit(start, end, self.written.source(model, place))]

    def _anew(self) -> list[Edit]:
        """The tabulars are replaced, and the author's float and caption stay."""
        written, old = self.written, self.tables
        new = written.latex[written.tables[0].start : written.tables[-1].end]
        if (is_long := new.startswith(_LONG)) != self._is_long(old[0]):
            kind = "a longtable" if is_long else "a tabular"
            place = self.document.place(old[0].start)
            raise InputError(f"{place}: the table is now {kind}; put an empty one in its place")
        return [Edit(old[0].start, old[-1].end, new)]


def _follows(printed: Printed, precision: Precision) -> bool:
    """Whether a number has the precision of the command, and not one that the author chose."""
    if precision.rounding is None or printed.style == "exact" or is_bound(printed):
        return True
    digits, decimals = precision.rounding.digits, precision.rounding.decimals
    shown = len(str(abs(printed.mantissa)))
    return not printed.is_percent and (shown == digits or -printed.exponent == decimals)
