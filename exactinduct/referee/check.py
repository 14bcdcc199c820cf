"""The referee's way in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from exactinduct import limits
from exactinduct.errors import InputError
from exactinduct.publish.request import Expressions
from exactinduct.readers.sheet import Sheet, read_sheet
from exactinduct.referee.numbers import Progress
from exactinduct.referee.report import Report
from exactinduct.referee.tables import check_sheet
from exactinduct.text_io import PathLike, read_text


def check(
    source: PathLike | TextIO,
    formula: Expressions | None = None,
    *,
    let: Mapping[str, Any] | None = None,
    direction: str | Sequence[str] = "nearest",
    decimal_mark: str | None = None,
    timeout: float = limits.PROOF_SECONDS,
    progress: Progress = None,
) -> Report:
    """Judge each number of a table, or of a .toml manuscript, at the precision that it shows.

    `source` is a file's name, a stream, or the table itself as text of several lines. `formula`
    may be a list, or a mapping from the headings of columns. `decimal_mark`, "point" or "comma",
    settles numbers such as 1,000. `timeout` is the seconds allowed for each claim.
    """
    if hasattr(source, "read"):
        sheet = Sheet(source.read(), "the table", decimal_mark)
    elif isinstance(source, str) and "\n" in source:
        sheet = Sheet(source, "the table", decimal_mark)
    elif Path(source).suffix.lower() != ".toml":
        sheet = read_sheet(source, decimal_mark)
    else:
        from exactinduct.referee.manuscript import check_manuscript

        if (
            formula is not None
            or let
            or set([direction] if isinstance(direction, str) else direction) != {"nearest"}
        ):
            raise InputError("a manuscript gives its formulas, values and rounding in the file")
        return check_manuscript(read_text(source), Path(source), decimal_mark, timeout, progress)
    return check_sheet(sheet, formula, let or {}, direction, progress)
