"""A table as a pandas DataFrame."""

from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exactinduct.errors import InputError
from exactinduct.numeric.rational import Rational
from exactinduct.publish.axis import Axis

if TYPE_CHECKING:
    from exactinduct.publish.table import Table


def data_frame(table: "Table", convert: Callable[[Any], Any] | None) -> Any:
    """Undefined cells are missing values."""
    try:
        import pandas
    except ImportError:
        raise InputError("a DataFrame needs pandas: pip install pandas") from None

    def number(text: str, is_exact: bool) -> Any:
        if not text:
            return None
        value = _rational(fmpq(text)) if is_exact else Decimal(text)
        return convert(value) if convert else value

    exact = [precision.rounding is None for precision in table.precisions]
    cells = [[*map(number, row[len(table.variables) :], exact)] for row in table.held_rows()]
    index, columns = pandas.Index(_keys(table.down), name=table.down.name), table.columns
    if table.across:
        across = pandas.Index(_keys(table.across), name=table.across.name, dtype=object)
        if table.is_grid:
            columns = across
        else:
            index = pandas.MultiIndex.from_product([index, across])
    return pandas.DataFrame(cells, index=index, columns=columns)


def _rational(value: fmpq) -> Rational:
    return Rational(value.p, value.q)


def _keys(axis: Axis) -> list[Any]:
    """Whole numbers as ints, and any other point by its label."""
    return [int(x.p) if isinstance(x, fmpq) and x.q == 1 else label for label, x in axis]
