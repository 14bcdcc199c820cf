"""A query asked again and again of one prior is compiled, which takes out most of its overhead."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from flint import fmpq

from exactinduct.errors import ExactInductError
from exactinduct.numeric.functions import LARGEST_ARGUMENT_BITS
from exactinduct.numeric.graph import Term, variable
from exactinduct.numeric.program import Program
from exactinduct.value import Value

Query = TypeVar("Query", bound=Callable[..., Value])
# Compiling costs about as much as this many calls.
CALLS_BEFORE_COMPILING = 8
_LARGEST = 1 << (LARGEST_ARGUMENT_BITS // 2)


def compiled(query: Query) -> Query:
    """The program is the query's own formula in free variables, so nothing is written twice."""
    names = query.__code__.co_varnames[1 : query.__code__.co_argcount]
    key = query.__name__

    @wraps(query)
    def shortcut(prior: Any, *values: Any, **named: Any) -> Value:
        if named and named.keys() == set(names[len(values) :]):
            values, named = values + tuple(map(named.get, names[len(values) :])), {}
        state = prior._shortcuts.get(key, 0)
        if type(state) is Program:
            point = [
                int(value)
                for value in values
                if type(value) is int or (type(value) is fmpq and value.q == 1)
            ]
            is_whole = len(point) == len(values) == len(names) and not named
            if is_whole and point[-1] < _LARGEST and state.applies(point):
                return Value(Term("run", state, tuple(point)), (query, prior, *values))
        elif state is not None:
            is_due = state >= CALLS_BEFORE_COMPILING
            prior._shortcuts[key] = _program(query, prior, names) if is_due else state + 1
        return query(prior, *values, **named)

    return cast(Query, shortcut)


def _program(query: Callable[..., Value], prior: Any, names: tuple[str, ...]) -> Program | None:
    if not prior.allows_everything():
        return None
    # Users' variables cannot start with "_", so a symbolic prior's own stay apart from these.
    private = ["_" + name for name in names]
    try:
        real = query(prior, *map(variable, private)).real_term
    except ExactInductError:
        return None
    return Program.compile(real, private)
