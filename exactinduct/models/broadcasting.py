"""The decorator by which a query takes arrays. Their machinery is loaded when one is given."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from flint import fmpq

from exactinduct.numeric.grids import is_batch

Query = TypeVar("Query", bound=Callable[..., Any])
_SCALARS = (int, fmpq, str, type(None))


def broadcasts(query: Query) -> Query:
    """Lets any argument of a function or method be an array. `Values` then stands for `Value`."""

    @wraps(query)
    def spread(*arguments: Any, **named: Any) -> Any:
        for argument in (*arguments, *named.values()) if named else arguments:
            if type(argument) not in _SCALARS and is_batch(argument):
                from exactinduct.arrays import broadcast

                return broadcast(spread, *arguments, **named)
        return query(*arguments, **named)

    return cast(Query, spread)
