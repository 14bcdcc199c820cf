"""Prior weights and category counts, from files."""

import re
from collections.abc import Callable, Collection, Sequence

from exactinduct import limits
from exactinduct.errors import InputError, LimitError, brief, located
from exactinduct.models.binary.prior import Prior
from exactinduct.models.binary.priors import weights
from exactinduct.readers.printed import denies_value, is_blank, is_number
from exactinduct.readers.sheet import Row, Sheet, read_sheet
from exactinduct.text_io import PathLike
from exactinduct.value import Value

_WEIGHT = ("weight", "weights", "probability", "prior", "mass", "w", "p")
_COUNT = ("count", "counts", "frequency", "freq", "observed", "seen", "number", "n")
_CATEGORY = ("category", "categories", "name", "class", "type", "label", "species")
# The cell of a row that holds a number, and its column.
Place = tuple[Row, int]


def read_weights(path: PathLike) -> Prior:
    """Weights for R = 0, 1, ..., N in one column or one row, or in columns `R` and `weight`.

    An R that is not listed has weight 0, and the greatest that is listed is N.
    """
    sheet = read_sheet(path)
    header, rows = _header_and_rows(sheet, _WEIGHT)
    columns = header.filled if header else rows[0].filled
    weight, position = _column(header, _WEIGHT), _column(header, ("r",))
    is_one_row = len(rows) == 1 and len(rows[0].filled) > 2
    if is_one_row and weight is None and position is None:
        places = [(rows[0], column) for column in range(rows[0].filled[0], len(rows[0].cells))]
    else:
        if weight is None:
            others = [column for column in columns if column != position]
            if position is None and len(others) == 2:
                position = others.pop(0)
            if len(others) != 1:
                raise InputError(f"{sheet.name} needs one column of weights, headed weight")
            weight = others[0]
        _check_widths(sheet, header, rows)
        places = [(row, weight) for row in rows]
    values = _numbers(sheet, places)
    positions = None if position is None else [(row, position) for row in rows]
    masses = values if positions is None else _by_position(sheet, positions, values)
    with located(sheet.name):
        return weights(masses)


def read_counts(path: PathLike) -> dict[str, int]:
    """Rows of a category and its count, or a row of categories over a row of counts.

    A last entry called Total is checked and left out.
    """
    sheet = read_sheet(path)
    names, places = _side_by_side(sheet) or _one_to_a_row(sheet)
    counts: dict[str, int] = {}
    for (row, column), count in zip(names, _whole_numbers(sheet, places), strict=True):
        name = row.cell(column)
        if not name or name in counts:
            problem = f"{brief(name)!r} is listed twice" if name else "a count has no category"
            raise sheet.error(row, column, problem)
        counts[name] = count
    if name.lower().rstrip(":") in ("total", "sum", "grand total"):
        total = counts.pop(name)
        if total != sum(counts.values()):
            raise sheet.error(*places[-1], "the total is not the sum of the counts")
    return counts


def _side_by_side(sheet: Sheet) -> tuple[list[Place], list[Place]] | None:
    rows = [row for row in sheet.rows if len(row.filled) > 1]
    if len(rows) < 2 or rows[-1] is not sheet.rows[-1]:
        return None
    names, counts = rows[-2:]
    columns = sorted({*names.filled, *counts.filled})
    if len(columns) > 2 and counts.cell(columns[0]).lower() in _COUNT:
        columns.pop(0)
    elif _column(names, _CATEGORY) is not None and _column(names, _COUNT) is not None:
        return None
    has_names = not any(map(is_number, names.cells)) or (len(rows) == 2 and len(columns) > 2)
    if not has_names or sum(is_number(counts.cell(column)) for column in columns) < 2:
        return None
    return [(names, column) for column in columns], [(counts, column) for column in columns]


def _one_to_a_row(sheet: Sheet) -> tuple[list[Place], list[Place]]:
    header, rows = _header_and_rows(sheet, _COUNT)
    if header and len(header.filled) == 1 and _column(header, _COUNT) is None:
        raise sheet.error(header, None, "a count is missing, or a header such as category,count")
    columns = header.filled if header else rows[0].filled
    count, name = _column(header, _COUNT), _column(header, _CATEGORY)
    if count is None and len(columns) == 2:
        first, second = (is_number(rows[0].cell(column)) for column in columns)
        is_reversed = name == columns[1] or (name is None and first and not second)
        count = columns[0 if is_reversed else 1]
    others = [column for column in columns if column != count]
    if name is None and len(others) == 1:
        name = others[0]
    if count is None or name is None:
        raise InputError(f"{sheet.name} needs two columns, headed category and count")
    _check_widths(sheet, header, rows)
    return [(row, name) for row in rows], [(row, count) for row in rows]


def _header_and_rows(sheet: Sheet, headings: Collection[str]) -> tuple[Row | None, list[Row]]:
    """The header is the row with one of these headings, or else the words just above the data."""
    header, rows = None, sheet.rows
    start = _first(rows, lambda row: not _has_data(row) and _column(row, headings) is not None)
    if start is not None:
        header, rows = rows[start], rows[start + 1 :]
    elif (start := _first(rows, _has_data)) is not None:
        above, rows = rows[start - 1], rows[start:]
        is_title = len(above.filled) < len(rows[0].filled) and above.line + 1 < rows[0].line
        header = None if not start or is_title else above
    if start is None or not rows:
        raise InputError(f"{sheet.name} has no rows of numbers")
    return header, rows


def _first(rows: Sequence[Row], test: Callable[[Row], bool]) -> int | None:
    return next((index for index, row in enumerate(rows) if test(row)), None)


def _has_data(row: Row) -> bool:
    """Whether a cell holds a number, or stands in for one."""
    cells = [row.cells[column] for column in row.filled]
    return any(is_number(cell) or is_blank(cell) or denies_value(cell) for cell in cells) or (
        len(cells) > 1 and cells[-1][-1].isdigit()
    )


def _column(header: Row | None, headings: Collection[str]) -> int | None:
    """The column under the first of `headings` that is there. A unit in brackets is ignored."""
    cells = [re.sub(r" \(.*\)$", "", cell).lower() for cell in header.cells] if header else []
    return next((cells.index(heading) for heading in headings if heading in cells), None)


def _check_widths(sheet: Sheet, header: Row | None, rows: list[Row]) -> None:
    model = header or rows[0]
    if len(model.filled) == 1 or model is not header:
        for row in rows:
            if len(row.filled) > len(model.filled):
                raise sheet.error(row, None, f"it has more cells than {sheet.place(model)}")
    else:
        for row in rows:
            sheet.check_width(row, model)


def _numbers(sheet: Sheet, places: list[Place]) -> list[Value]:
    if len(places) > limits.PRIOR_WEIGHTS:
        raise LimitError(f"{sheet.name} has more than {limits.PRIOR_WEIGHTS:,} rows")
    reader = sheet.reader(row.cell(column) for row, column in places)
    values = []
    for row, column in places:
        with sheet.at(row, column):
            values.append(reader.exact(row.cell(column)))
            if row.cell(column).startswith("-") and values[-1]:
                raise InputError(f"{brief(row.cell(column))} is negative")
    return values


def _whole_numbers(sheet: Sheet, places: list[Place]) -> list[int]:
    wholes = []
    for (row, column), value in zip(places, _numbers(sheet, places), strict=True):
        if (whole := value.whole()) is None:
            raise sheet.error(row, column, f"{brief(row.cell(column))} is not a whole number")
        wholes.append(int(whole))
    return wholes


def _by_position(sheet: Sheet, positions: list[Place], values: list[Value]) -> dict[int, Value]:
    by_position: dict[int, Value] = {}
    for place, R, value in zip(positions, _whole_numbers(sheet, positions), values, strict=True):
        if R in by_position:
            raise sheet.error(*place, f"R = {R} is listed twice")
        if R >= limits.PRIOR_WEIGHTS:
            raise LimitError(f"{sheet.name}: R is past the limit of {limits.PRIOR_WEIGHTS - 1:,}")
        by_position[R] = value
    return by_position
