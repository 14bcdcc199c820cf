"""An expression over one or two axes, or several side by side."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, TextIO

from exactinduct import limits
from exactinduct.errors import DomainError, ExactInductError, InputError, LimitError
from exactinduct.evaluation.evaluate import evaluate, meaning_of, to_tree
from exactinduct.language import tree
from exactinduct.publish import formats
from exactinduct.publish.axis import Axis, AxisSource, Point, read_axis, spelling
from exactinduct.publish.cells import Grid, Precision, Series
from exactinduct.publish.page import Page
from exactinduct.publish.request import (
    Counts,
    Expressions,
    as_written,
    check_names,
    check_size,
    headings_and_expressions,
    read_precisions,
)
from exactinduct.publish.schedule import computed_rows
from exactinduct.text_io import PathLike, replacing

if TYPE_CHECKING:
    from concurrent.futures import Executor


def table(
    expressions: Expressions,
    rows: AxisSource,
    cols: AxisSource | None = None,
    *,
    let: Mapping[str, Any] | None = None,
    digits: Counts = None,
    decimals: Counts = None,
    exact: bool = False,
    direction: str | Sequence[str] = "nearest",
    caption: str = "",
    label: str = "",
    marks: bool = True,
    executor: Executor | None = None,
    ahead: int = 64,
    progress: Callable[[int, int], None] | None = None,
) -> Table:
    """A table, which is computed each time it is written.

    `digits`, `decimals` and `direction` may be lists, with an entry for each column; an entry of
    "exact" gives fractions. Without them, cells have 6 digits and whole numbers stand in full.
    An `executor` is kept `ahead` blocks of rows ahead of the writer. `progress` is told the rows
    done and the rows in all.
    """
    bindings = {name: meaning_of(value) for name, value in (let or {}).items()}
    down = read_axis(rows, bindings)
    across = None if cols is None else read_axis(cols, bindings)
    headings, given = headings_and_expressions(expressions)
    trees = tuple(map(to_tree, given))
    check_names(trees, [down, *filter(None, [across])], bindings)
    check_size(down.size, len(trees) * (across.size if across else 1))
    columns = across.size if across and len(trees) == 1 else len(trees)
    precisions = read_precisions(digits, decimals, exact, direction, columns)
    if ahead < 1:
        raise InputError("ahead must be at least 1")
    return Table(
        expressions=trees,
        formulas=tuple(map(as_written, given)),
        headings=headings,
        down=down,
        across=across,
        bindings=bindings,
        precisions=precisions,
        assignments=tuple(f"{name}={spelling(value)}" for name, value in bindings.items()),
        caption=" ".join(caption.split()),
        label=label,
        marks=marks,
        executor=executor,
        ahead=ahead,
        progress=progress,
    )


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """One expression over two axes is a grid. Otherwise each axis and expression is a column."""

    expressions: tuple[tree.Expression, ...]
    formulas: tuple[str, ...]
    headings: tuple[str, ...]
    down: Axis
    across: Axis | None
    bindings: Mapping[str, Any]
    precisions: tuple[Precision, ...]
    assignments: tuple[str, ...]
    caption: str
    label: str
    marks: bool
    executor: Executor | None
    ahead: int
    progress: Callable[[int, int], None] | None

    def __post_init__(self) -> None:
        if self._digits > limits.TABLE_DIGITS:
            raise LimitError(f"the table has more than {limits.TABLE_DIGITS:,} digits")

    @property
    def is_grid(self) -> bool:
        return self.across is not None and len(self.expressions) == 1

    @property
    def height(self) -> int:
        return self.down.size * (self.across.size if self.across and not self.is_grid else 1)

    @property
    def variables(self) -> list[str]:
        """The names of the columns that say where a row stands."""
        return [self.down.name, *([self.across.name] if self.across and not self.is_grid else [])]

    @property
    def columns(self) -> list[str]:
        """The headings of the columns of values."""
        if self.across and self.is_grid:
            return [point.label for point in self.across]
        return list(self.headings or (self.formulas if self.expressions[1:] else ["value"]))

    def rows(self, marks: bool = False) -> Iterator[list[str]]:
        """Each row as text: its `variables`, then its values. An undefined cell is empty."""
        grid, width = self._grid(marks), len(self.expressions)
        labels = [point.label for point in self.across or ()]
        for point, cells in self._checked(grid):
            if self.across and not self.is_grid:
                for index, label in enumerate(labels):
                    yield [point.label, label, *cells[index * width : (index + 1) * width]]
            else:
                yield [point.label, *cells]

    def held_rows(self, marks: bool = False) -> list[list[str]]:
        """All the rows at once."""
        cells, digits = limits.HELD_TABLE_CELLS, limits.HELD_TABLE_DIGITS
        problem = f"more than {cells:,} cells or {digits:,} digits cannot be held; write CSV"
        if self.height * len(self.precisions) > cells or self._digits > digits:
            raise LimitError(problem)
        rows = []
        for row in self.rows(marks):
            if (digits := digits - sum(map(len, row))) < 0:
                raise LimitError(problem)
            rows.append(row)
        return rows

    def render(self, format: str = "text", *, standalone: bool = False) -> str:
        """`standalone` makes LaTeX or HTML a whole document."""
        return "".join(line + "\n" for line in self._lines(format, standalone, is_held=True))

    def write(
        self, target: PathLike | TextIO, format: str | None = None, *, standalone: bool = False
    ) -> None:
        """To a stream, or to a file, whose ending gives the format and which a failure leaves."""
        if hasattr(target, "write"):
            target.writelines(line + "\n" for line in self._lines(format or "text", standalone))  # type: ignore[union-attr]
            return
        lines = self._lines(format or formats.format_of(target), standalone)
        with replacing(target) as stream:
            stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)

    def to_pandas(self, convert: Callable[[Any], Any] | None = None) -> Any:
        """A DataFrame of `Decimal` or exact cells, each passed to `convert` if that is given."""
        from exactinduct.publish.frame import data_frame

        return data_frame(self, convert)

    def why_empty(self) -> str:
        """For a table with no values: what is wrong with its first cell."""
        grid, point = self._grid(marks=False), next(iter(self.down))
        try:
            grid.value(point, grid.series[0]).rounded(1)
        except DomainError as error:
            return f"every cell is undefined; {grid.place(point, grid.series[0])}: {error}"
        return "the first cell has a value"

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return f"<table of {', '.join(self.formulas)}: {self.height:,} rows>"

    def _repr_html_(self) -> str | None:
        is_short = self.height * len(self.precisions) <= 10_000
        return self.render("html") if is_short else None

    @property
    def _digits(self) -> int:
        roundings = [precision.rounding for precision in self.precisions if precision.rounding]
        return self.height * sum(r.digits or r.decimals or 0 for r in roundings)

    def _lines(self, format: str, standalone: bool, is_held: bool = False) -> Iterator[str]:
        from exactinduct.publish.command import rebuild_command

        style = formats.format_named(format)
        marks = self.marks and style.is_for_people
        rows = iter(self.held_rows(marks)) if is_held or style.is_aligned else self.rows(marks)
        # An error in the first row comes before any output.
        first = next(rows)
        lone = self.formulas if len(self.expressions) == 1 else ()
        yield from style.write(
            Page(
                variables=self.variables,
                across=self.across.name if self.across and self.is_grid else "",
                columns=self.columns,
                rows=chain([first], rows),
                height=self.height,
                subject=", ".join([*lone, *self.assignments]),
                caption=self.caption,
                label=self.label,
                command=rebuild_command(self, format, standalone),
                is_standalone=standalone,
            )
        )

    def _grid(self, marks: bool) -> Grid:
        points: list[Point | None] = [*self.across] if self.across else [None]
        pairs = ((expression, point) for point in points for expression in self.expressions)
        series = [
            Series(expression, self.precisions[index % len(self.precisions)], point)
            for index, (expression, point) in enumerate(pairs)
        ]
        across = self.across.name if self.across else None
        return Grid(self.down.name, across, series, self.bindings, marks)

    def _checked(self, grid: Grid) -> Iterator[tuple[Point, list[str]]]:
        """The rows, and a warning if no cell has a value."""
        total, is_empty = self.down.size, True
        for done, row in enumerate(computed_rows(grid, self.down, self.executor, self.ahead), 1):
            if self.progress:
                self.progress(done, total)
            is_empty = is_empty and not any(row[1])
            yield row
        if is_empty:
            self._check_definable()
            warnings.warn(self.why_empty(), stacklevel=2)

    def _check_definable(self) -> None:
        """An expression that fails whatever the axes hold is a mistake, not a blank table."""
        for expression in self.expressions:
            try:
                evaluate(expression, self.bindings)
            except DomainError:
                raise
            except ExactInductError:
                continue
