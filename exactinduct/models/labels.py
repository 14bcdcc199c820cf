"""Numbers that come with labels: a mapping, or a pandas Series."""

from collections.abc import Hashable, Mapping
from typing import Any

from exactinduct.errors import InputError, brief
from exactinduct.models.arguments import is_free, read
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import add_all

_TOTALS = frozenset({"total", "totals", "sum", "grand total", "all", "overall"})


def is_total_label(name: object) -> bool:
    return isinstance(name, str) and name.strip().rstrip(":").lower() in _TOTALS


def by_label(numbers: object) -> dict[Hashable, Any] | None:
    """None if the numbers have no labels. A Series is read as its `to_dict()` is."""
    if isinstance(numbers, Mapping):
        return dict(numbers)
    if not (hasattr(numbers, "to_dict") and hasattr(numbers, "index")):
        return None
    if getattr(numbers, "ndim", 1) != 1:
        raise InputError("give one column of the DataFrame, such as frame['count']")
    if numbers.index.has_duplicates:
        twice = numbers.index[numbers.index.duplicated()][0]
        raise InputError(f"the label {brief(twice)!r} is listed twice")
    return dict(numbers.to_dict())


def without_total(numbers: dict[Hashable, Any]) -> dict[Hashable, Any]:
    """A last entry with a label such as "Total" or "All", and the sum of the rest, is left out."""
    if len(numbers) < 3 or not is_total_label(name := next(reversed(numbers))):
        return numbers
    rest = {label: number for label, number in numbers.items() if label != name}
    gap = add_all(map(read, rest.values())) - read(numbers[name])
    if not is_free(gap) and not sign(gap):
        return rest
    if "total" in str(name).lower():
        raise InputError(f"{name!r} is not the sum of the others; if it is no total, rename it")
    return numbers
