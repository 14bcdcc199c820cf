"""The text of a block of cells. A `Grid` pickles, so that any executor can compute a block."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from exactinduct.errors import DomainError, ExactInductError, UndecidedError, brief, located
from exactinduct.evaluation.evaluate import evaluate
from exactinduct.evaluation.sweep import Cell, Sweep
from exactinduct.language import tree, vocabulary
from exactinduct.language.signatures import REAL
from exactinduct.numeric.rounding import Rounded, Rounding
from exactinduct.publish.axis import Point
from exactinduct.value import Value

# A sweep costs little per cell and more per line, so it runs along the longer side.
_LEAST_SWEPT_ACROSS = 16


class Precision(NamedTuple):
    """No `rounding` means exact."""

    rounding: Rounding | None
    keeps_whole_numbers: bool = False


class Series(NamedTuple):
    """One column of values, at one point of the second axis if there is one."""

    expression: tree.Expression
    precision: Precision
    point: Point | None


class Block(NamedTuple):
    rows: list[list[str]]
    seconds: float


class Grid:
    """An undefined cell is empty. With `marks`, a rounded 1 or 0 is written as a bound."""

    def __init__(
        self,
        down: str,
        across: str | None,
        series: Sequence[Series],
        bindings: Mapping[str, Any],
        marks: bool,
    ) -> None:
        self.down, self.across, self.series = down, across, series
        self.bindings, self.marks = bindings, marks
        self._alike: dict[tuple[tree.Expression, Precision], list[int]] = {}
        for column, (expression, precision, _) in enumerate(series):
            self._alike.setdefault((expression, precision), []).append(column)
        self._sweeps: dict[int, Sweep] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.down, self.across, self.series, self.bindings, self.marks)

    def block(self, points: Sequence[Point]) -> Block:
        start = time.perf_counter()
        try:
            rows = self._rows(points)
        except ExactInductError:
            self._raise_with_place(points)
            raise
        return Block(rows, time.perf_counter() - start)

    def value(self, point: Point, series: Series) -> Value:
        bindings = {**self.bindings, **self._setting(series), self.down: point.value}
        return evaluate(series.expression, bindings)

    def place(self, point: Point, series: Series) -> str:
        across = f", {self.across} = {brief(series.point.label)}" if series.point else ""
        return f"at {self.down} = {brief(point.label)}{across}"

    def _rows(self, points: Sequence[Point]) -> list[list[str]]:
        rows = [[""] * len(self.series) for _ in points]
        for (expression, precision), columns in self._alike.items():
            if self.across and len(columns) >= _LEAST_SWEPT_ACROSS:
                sweep = self._sweep_across(self.across, columns)
                for row, point in zip(rows, points, strict=True):
                    texts = self._line(sweep, {self.down: point.value}, precision)
                    if len(texts) == len(row):
                        row[:] = texts
                    else:
                        for column, text in zip(columns, texts, strict=True):
                            row[column] = text
            else:
                values = [point.value for point in points]
                sweep = Sweep(expression, self.down, values, precision.rounding, self.bindings)
                for column in columns:
                    texts = self._line(sweep, self._setting(self.series[column]), precision)
                    for row, text in zip(rows, texts, strict=True):
                        row[column] = text
        return rows

    def _setting(self, series: Series) -> dict[str, Any]:
        return {self.across: series.point.value} if self.across and series.point else {}

    def _sweep_across(self, axis: str, columns: list[int]) -> Sweep:
        if columns[0] not in self._sweeps:
            expression, (rounding, _), _ = self.series[columns[0]]
            values = [self._setting(self.series[column])[axis] for column in columns]
            self._sweeps[columns[0]] = Sweep(expression, axis, values, rounding, self.bindings)
        return self._sweeps[columns[0]]

    def _line(self, sweep: Sweep, setting: Mapping[str, Any], precision: Precision) -> list[str]:
        cells: list[Cell] = sweep.cells(setting)
        texts = ["" if cell is None else str(cell) for cell in cells]
        marks = self.marks and _may_be_probability(sweep.expression, precision.rounding)
        if marks or precision.keeps_whole_numbers:
            for index, cell in enumerate(cells):
                if not isinstance(cell, Rounded):
                    continue
                text = texts[index]
                is_edge = text in ("0", "1") or text.rstrip("0") in ("0.", "1.")
                may_be_whole = precision.keeps_whole_numbers and (
                    cell.exponent > 0 or (not cell.side and text.rstrip("0").endswith("."))
                )
                if may_be_whole and (whole := _whole(cell, sweep, index, setting)):
                    texts[index] = whole
                elif marks and is_edge and cell.side != 0:
                    texts[index] = _marked(cell, sweep, index, setting)
        return texts

    def _raise_with_place(self, points: Sequence[Point]) -> None:
        for point in points:
            for series in self.series:
                rounding = series.precision.rounding
                with located(self.place(point, series)), suppress(DomainError):
                    value = self.value(point, series)
                    _ = value.rounded_by(rounding) if rounding else value.exact()


def _may_be_probability(expression: tree.Expression, rounding: Rounding | None) -> bool:
    query = None
    if isinstance(expression, tree.Call):
        query = vocabulary.signature_of(expression, vocabulary.QUERIES)
    if rounding is None or (query and query.returns is REAL):
        return False
    return rounding.decimals != 0 or query is not None


def _whole(cell: Rounded, sweep: Sweep, index: int, setting: Mapping[str, Any]) -> str | None:
    if cell.side == 0 and cell.exponent <= 0:
        return cell.trimmed()
    whole = sweep.value(index, setting).whole()
    return None if whole is None else str(whole)


def _marked(cell: Rounded, sweep: Sweep, index: int, setting: Mapping[str, Any]) -> str:
    """Each bound follows from the rounding alone, so it is safe where the side is not known."""
    assert sweep.rounding
    is_one, side = bool(cell.mantissa), cell.side
    if side is None:
        with suppress(UndecidedError):
            side = (sweep.value(index, setting) - int(is_one)).sign()
    return sweep.rounding.bound(is_one) if side in (-1 if is_one else 1, None) else str(cell)
