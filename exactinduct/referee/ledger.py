"""The account of a file's numbers. Each is judged, is listed as not judged, or stops the check."""

import re
from collections.abc import Collection, Iterator

from exactinduct.errors import brief
from exactinduct.readers.printed import is_number, numbers_in, parts_of
from exactinduct.readers.rows import Row
from exactinduct.readers.sheet import Sheet
from exactinduct.referee.report import Unjudged

_SEPARATORS = re.compile(r"\\\\|[\s&|;$]++|,(?![0-9])")


class Ledger:
    """The cells of a sheet that have been understood. All the others are then accounted for."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._taken: dict[int, Collection[int]] = {}
        self._left: dict[tuple[int, int], str] = {}

    def take(self, row: Row, columns: Collection[int]) -> None:
        taken = self._taken.get(id(row))
        self._taken[id(row)] = {*taken, *columns} if taken else columns

    def take_part(self, row: Row, column: int, rest: str) -> None:
        """A cell that was understood but for the words in `rest`."""
        self.take(row, (column,))
        self._left[id(row), column] = rest

    def unjudged(self) -> list[Unjudged]:
        """The numbers that were not taken. A row of numbers of which none was is an error."""
        sheet = self._sheet
        # What is left of a column is listed once.
        runs: dict[tuple[int | None, int, int], list[tuple[Row, str, int]]] = {}
        for row in sorted([*sheet.prose, *sheet.rows], key=lambda row: row.line):
            if id(row) not in self._taken and is_row_of_numbers(row):
                text = brief(", ".join(filter(None, row.cells)))
                raise sheet.error(
                    row, None, f"{text!r} holds numbers, but is in no table that was understood"
                )
            for column, text in self._rest(row):
                if count := len(numbers_in(text)):
                    key = row.table, column, 0 if id(row) in self._taken else id(row)
                    runs.setdefault(key, []).append((row, text, count))
        found = []
        for (table, column, _), run in runs.items():
            (row, text, _), more = run[0], len(run) - 1
            place = sheet.place(row, None if table is None or len(row.filled) == 1 else column)
            below = f", and {more:,} more in this column" * bool(more)
            found.append(Unjudged(place, brief(text) + below, sum(count for _, _, count in run)))
        return found

    def _rest(self, row: Row) -> Iterator[tuple[int, str]]:
        taken = self._taken.get(id(row), ())
        for column, cell in enumerate(row.cells):
            if column not in taken:
                yield column, cell
            elif self._left and (rest := self._left.get((id(row), column))):
                yield column, rest


def is_row_of_numbers(row: Row) -> bool:
    """A title or a note may hold a year or a count. Anything more may be data."""
    cells = [cell for cell in row.cells if cell]
    if len(cells) > 1:
        numbers = [cell for cell in cells if is_number(parts_of(cell)[0])]
        return len(numbers) > 1 or any(map(_is_value, numbers))
    words = [word for word in _SEPARATORS.split(cells[0]) if word]
    count = sum(len(run) for word in words if all(map(is_number, run := word.split(","))))
    if count > 1 and 2 * count > len(words):
        return True
    return (len(words) == 1 or "&" in cells[0]) and any(map(_is_value, words))


def _is_value(cell: str) -> bool:
    """A number, and not a whole one or a range of whole ones."""
    return is_number(parts_of(cell)[0]) and not re.fullmatch("[-0-9 ]+[.]?", cell)
