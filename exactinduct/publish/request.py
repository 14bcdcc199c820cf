"""What a table is asked for, checked before any cell is computed."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactinduct import limits
from exactinduct.errors import InputError, LimitError
from exactinduct.evaluation.evaluate import to_tree
from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.numeric.rounding import Rounding
from exactinduct.publish.axis import Axis, require_values
from exactinduct.publish.cells import Precision

DEFAULT_DIGITS = 6
# One expression, a list of them, or a mapping from headings to expressions.
Expressions = str | Sequence[Any] | Mapping[str, Any]
# One for the whole table, or one for each column.
Counts = int | Sequence[int | str] | None


def as_written(expression: Any) -> str:
    """On one line."""
    text = expression if isinstance(expression, str) else to_text(to_tree(expression))
    return " ".join(text.split())


def headings_and_expressions(given: Expressions) -> tuple[tuple[str, ...], list[Any]]:
    if isinstance(given, Mapping | list | tuple) and not given:
        raise InputError("give at least one expression")
    if isinstance(given, Mapping):
        return tuple(" ".join(str(key).split()) for key in given), [*given.values()]
    return (), [*given] if isinstance(given, list | tuple) else [given]


def check_names(
    trees: Sequence[tree.Expression], axes: list[Axis], bindings: Mapping[str, Any]
) -> None:
    names = [*bindings, *(axis.name for axis in axes)]
    for axis in axes:
        if names.count(axis.name) > 1:
            raise InputError(f"{axis.name} is given values twice")
    variables = frozenset().union(*map(tree.free_variables, trees))
    require_values(
        variables.difference(names), "no value; put it on an axis, or give it with --let"
    )


def check_size(rows: int, columns: int) -> None:
    if rows * columns > limits.TABLE_CELLS:
        raise LimitError(f"the table has more than {limits.TABLE_CELLS:,} cells")
    if columns > limits.TABLE_COLUMNS:
        raise LimitError(f"the table has more than {limits.TABLE_COLUMNS:,} columns")


def read_precisions(
    digits: Counts, decimals: Counts, exact: bool, direction: str | Sequence[str], columns: int
) -> tuple[Precision, ...]:
    if (digits is not None) + (decimals is not None) + exact > 1:
        raise InputError("give only one of digits, decimals and exact")

    def spread(name: str, given: Any) -> list[Any]:
        entries = list(given) if isinstance(given, list | tuple) else [given]
        if len(entries) not in (1, columns):
            raise InputError(f"{len(entries)} entries of {name} do not fit {columns} column(s)")
        return entries * (columns // len(entries))

    def precision(count: Any, way: str) -> Precision:
        if exact or count == "exact":
            return Precision(None)
        if decimals is not None:
            return Precision(Rounding(None, count, way))
        return Precision(
            Rounding(DEFAULT_DIGITS if count is None else count, None, way), not digits
        )

    counts = spread("digits", digits) if decimals is None else spread("decimals", decimals)
    return tuple(map(precision, counts, spread("direction", direction)))
