"""The mark `table`: the next table is what this command writes.

Its cells are matched with the command's by position, so that the author may restyle it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from exactinduct.errors import ExactInductError, InputError, brief
from exactinduct.language.notation import Notation
from exactinduct.publish.axis import Point
from exactinduct.publish.table import Table
from exactinduct.readers.columns import Place
from exactinduct.readers.latex import Tabular
from exactinduct.readers.latex_text import Span
from exactinduct.readers.printed import denies_value, is_blank, parts_of
from exactinduct.readers.rows import Row
from exactinduct.referee.body import DITTO, read_value
from exactinduct.referee.entry import Entry
from exactinduct.referee.finding import Finding, Unjudged
from exactinduct.referee.header import Heading
from exactinduct.referee.latex.blocks import (
    Block,
    Cells,
    blocks_of,
    is_continued,
    is_longtable,
    over,
)
from exactinduct.referee.latex.document import Document
from exactinduct.referee.latex.repairs import Repairs
from exactinduct.referee.latex.tasks import Mismatch, Number, Task
from exactinduct.referee.latex.written import Written
from exactinduct.referee.ledger import Ledger
from exactinduct.referee.question import Question, is_point
from exactinduct.referee.report import counted


class OwnTable:
    """`tasks` has what is to be judged, `blanks` counts empty cells, and `unjudged` is the rest."""

    def __init__(
        self,
        document: Document,
        span: Span,
        build: Callable[[list[str]], Table],
        notation: Notation,
    ) -> None:
        """The table starts within `span`. `build` runs the command, with any further words."""
        self.document, self.written = document, (written := Written(build([])))
        self.question, self.blanks = Question(None, (), {}, notation), 0
        self.unjudged: list[Unjudged] = []
        self._stubs = len(written.stubs[0])
        self._labels = {cell for row in written.blocks[0].rows for cell in row.cells[: self._stubs]}
        self.tables = self._tabulars(span, notation)
        self.repairs = Repairs(document, self.tables, written, build)
        cells = document.cells(self.tables, notation)
        blocks = self._blocks(cells)
        width = sum(len(block.columns) for block in blocks)
        shapes = {(len(block.rows), width) for block in blocks} or {(0, 0)}
        shape = len(written.stubs), len(written.columns)
        if cells and shapes == {shape}:
            self.cells, self.ledger = cells, Ledger(cells.sheet)
            self.tasks = [*self._compared(blocks)]
            self.unjudged = self.ledger.unjudged()
            return
        printed, correct = (
            f"{counted(rows, 'row')} of {counted(columns, 'value')}"
            for rows, columns in (min(shapes - {shape}), shape)
        )
        place = document.place(self.tables[0].start)
        finding = Finding(place, "wrong", printed, correct, "the shape of the table")
        values = [
            cell for block in blocks for row in block.rows for cell in row.cells[self._stubs :]
        ]
        self.tasks = [Mismatch(finding, partial(self.repairs.table, values))]

    def _tabulars(self, span: Span, notation: Notation) -> list[Tabular]:
        """The first, and each that goes on with the same stub."""
        found: list[Tabular] = []
        text, stubs, missing = self.document.text, set(), len(self.written.columns)
        for table in self.document.tables_after(span[0]):
            between = text[found[-1].end : table.start] if found else ""
            is_long = is_longtable(text, table.start)
            if found and (table.start > span[1] or not is_continued(between, missing > 0, is_long)):
                break
            for header, _, columns in self._blocks(self.document.cells([table], notation)):
                stubs.add(tuple(header[-1].cells[: self._stubs]) if header else ())
                missing -= len(columns)
            if len(stubs) > 1:
                break
            found.append(table)
        return found

    def _blocks(self, cells: Cells | None) -> list[Block]:
        def data_of(rows: list[Row]) -> list[Row]:
            return [row for row in rows if any(map(self._is_label, row.cells[: self._stubs]))]

        return [*blocks_of(cells.sheet, self._stubs, data_of)] if cells else []

    def _is_label(self, cell: str) -> bool:
        return bool(cell) and (
            cell in self._labels or is_point(cell) or bool(self.question.assignments(cell)[1])
        )

    def _compared(self, blocks: list[Block]) -> Iterator[Task]:
        first = 0
        for block in blocks:
            positions = {column: first + index for index, column in enumerate(block.columns)}
            first += len(positions)
            yield from self._headings(block, positions)
            has_decimals = {c: any("." in row.cell(c) for row in block.rows) for c in positions}
            for index, row in enumerate(block.rows):
                self.ledger.take(row, range(block.columns.stop))
                yield from self._stub(row, index)
                for column, position in positions.items():
                    yield from self._cell((row, column), index, position, has_decimals[column])

    def _headings(self, block: Block, positions: dict[int, int]) -> Iterator[Task]:
        """A heading may be in any words, but a value in it must be its column's."""
        seen = set()
        for column, position in positions.items():
            model, place = self.written.columns[position]
            models = {r.cells[c]: (r, c) for r in model.header if (c := over(r, place)) is not None}
            points = {text: found for text, at in models.items() if (found := self._points(at))}
            given = [point for found in points.values() for _, point in found if point]
            setting = self.written.parts[0][position][0].setting
            for row in block.header:
                origin = over(row, column)
                if origin is None or origin < self._stubs or (id(row), origin) in seen:
                    continue
                if row.cells[origin] in models:
                    self.ledger.take_heading(row, origin)
                    continue
                stated = [
                    (point, [setting[name]] if name else given)
                    for name, point in self._points((row, origin))
                    if name in setting or (given and not name)
                ]
                if stated:
                    self.ledger.take_heading(row, origin)
                if not all(_is_among(point, allowed) for point, allowed in stated):
                    seen.add((id(row), origin))
                    yield self._mismatch((row, origin), "a heading", [models[x] for x in points])

    def _stub(self, row: Row, index: int) -> Iterator[Task]:
        model, stubs = self.written.blocks[0].rows[index], self.written.stubs
        for column, point in enumerate(stubs[index]):
            cell = row.cell(column)
            is_ditto = cell.lower() in DITTO and index and stubs[index - 1][column] == point
            if cell == model.cell(column) or is_ditto:
                continue
            if not any(_is_among(stated, [point]) for _, stated in self._points((row, column))):
                yield self._mismatch((row, column), "the label of a row", [(model, column)])

    def _points(self, at: Place) -> list[tuple[str, Point | None]]:
        """The values in a stub or a heading, each with any name that it is given."""
        cell, reader = at[0].cell(at[1]), self.cells.sheet.reader((), is_whole=True)
        found: dict[str, Point | None] = {}
        for name, text in (
            {"": cell} if is_point(cell) else self.question.assignments(cell)[1]
        ).items():
            found[name] = None
            with suppress(ExactInductError):
                found[name] = read_value(Heading(*at, text), name, reader, self.question)
        return [*found.items()]

    def _mismatch(self, at: Place, what: str, models: list[Place]) -> Mismatch:
        """One cell is copied if the command has just one like it, of the same width."""
        (row, column), correct = at, ", ".join(model.cell(place) for model, place in models)
        finding = Finding(self.cells.sheet.place(*at), "wrong", row.cell(column), correct, what)
        if [model.spans.get(place) for model, place in models] != [row.spans.get(column)]:
            return Mismatch(finding, self.repairs.table)
        return Mismatch(finding, partial(self.repairs.cell, self.cells.span(at), models[0]))

    def _cell(self, at: Place, index: int, position: int, has_decimals: bool) -> Iterator[Task]:
        (row, column), sheet = at, self.cells.sheet
        parts, model = self.written.parts[index][position], self.written.cell(index, position)
        if is_blank(cell := row.cell(column)) and not model[0].cell(model[1]):
            self.blanks += 1
            return
        has_none = is_blank(cell) or denies_value(cell)
        texts = [cell or "nothing"] * len(parts) if has_none else parts_of(cell)
        entries = []
        with sheet.at(*at):
            if len(texts) != len(parts):
                raise InputError(f"{brief(cell)!r} is not {counted(len(parts), 'number')}")
            for text, (formula, setting, (rounding, keeps_whole)) in zip(texts, parts, strict=True):
                others = (other.cell(column) for other in sheet.rows)
                printed = None if has_none else sheet.reader(others, formula.is_whole)(text)
                is_exact = not rounding or (keeps_whole and has_decimals)
                if printed and is_exact and not printed.exponent:
                    printed = printed._replace(style="exact")
                way = rounding.direction if rounding else "nearest"
                entries.append(Entry(sheet.place(*at), text, printed, formula, setting, way))
        repair = partial(self.repairs.numbers, self.cells.span(at), model, entries, parts)
        yield from (Number(entry, repair) for entry in entries)


def _is_among(point: Point | None, others: list[Point]) -> bool:
    return point is not None and any(
        point.label == x.label or point.value == x.value for x in others
    )
