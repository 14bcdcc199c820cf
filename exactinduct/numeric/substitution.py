"""Values, or other formulas, put in place of a formula's free variables."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import InputError, LimitError
from exactinduct.language import tree
from exactinduct.numeric.decide import sign
from exactinduct.numeric.functions import floor
from exactinduct.numeric.graph import (
    ADD,
    DIVIDE,
    GIVEN,
    HOLDS,
    MULTIPLY,
    OPEN_SUM,
    SUBTRACT,
    ZERO,
    Condition,
    Linear,
    Real,
    Term,
    add_all,
    divide,
    given,
    is_integer,
    postorder,
    rewritten,
    variable,
    variables,
)
from exactinduct.numeric.narrowing import narrow, not_whole
from exactinduct.numeric.operation import Write
from exactinduct.numeric.program import Program
from exactinduct.numeric.sums import SERIES

_FIELD: dict[str, Callable[[Real, Real], Real]] = {
    ADD: operator.add,
    SUBTRACT: operator.sub,
    MULTIPLY: operator.mul,
}


class ConditionError(InputError):
    """Values at which a formula does not claim to hold. Its argument is the condition."""

    def __str__(self) -> str:
        return "the formula's conditions do not hold at these values"


def substitute(real: Real, values: Mapping[Any, Real]) -> Real:
    """All at once. The conditions of the formula are checked, or carried over."""
    if not isinstance(real, Term):
        return real
    # Outermost first, so that a value is not found undefined where the formula does not apply.
    kept = {
        id(term.arguments[1]): [now for old in term.arguments[1] if (now := _carried(old, values))]
        for term in reversed(postorder(real))
        if term.operation is GIVEN
    }

    def change(term: Term) -> Any:
        operation, arguments = term.operation, term.arguments
        if isinstance(term, Linear):
            parts = (values.get(x, variable(x)) * c for x, c in arguments[0].items())
            return add_all([*parts, arguments[1]])
        if operation is GIVEN:
            return given(arguments[0], kept[id(arguments[1])])
        if operation is OPEN_SUM:
            return _sum(values, *arguments)
        if operation in _FIELD:
            return reduce(_FIELD[operation], arguments)
        if operation is DIVIDE and isinstance(arguments[1], fmpq):
            return divide(*arguments)
        return operation.conventions(*arguments) if operation.conventions else term

    return rewritten(real, change)


def _carried(old: Condition, values: Mapping[Any, Real]) -> Condition | None:
    """None if it now holds."""
    left, right = (substitute(side, values) for side in (old.left, old.right))
    gap = right - left
    if variables(gap):
        return Condition(left, old.operator, right)
    if old.operator == "integer":
        holds = not sign(gap - floor(gap))
    else:
        holds = HOLDS[old.operator](fmpq(sign(gap)))
    if not holds:
        raise ConditionError(old)
    return None


def _sum(values: Mapping[Any, Real], body: tuple[Real], index: str, *ends: Real) -> Real:
    inner = {name: value for name, value in values.items() if name != index}
    taken = frozenset(
        map(str, (variables(body[0]) - {index}).union(*map(variables, inner.values())))
    )
    renamed = tree.fresh_name(index, taken)
    lower, upper = map(narrow, ends)
    if isinstance(gap := upper - lower, fmpq) and gap == -1 and is_integer(lower):
        return ZERO
    term = substitute(body[0], {**inner, index: variable(renamed)})
    if variables(term) - {renamed} or variables(lower) or variables(upper):
        return Term(OPEN_SUM, (term,), renamed, lower, upper)
    if not (isinstance(lower, fmpq) and isinstance(upper, fmpq) and lower.q == upper.q == 1):
        raise not_whole(
            upper if is_integer(lower) else lower, "the limits of a sum must be integers"
        )
    if upper - lower >= limits.SUM_TERMS:
        raise LimitError(f"the sum has more than {limits.SUM_TERMS:,} terms")
    return Term(SERIES, _Body(term, renamed), int(lower), int(upper))


class _Body(NamedTuple):
    """A formula in one variable, as the term of a sum."""

    real: Real
    name: str

    def __call__(self, index: Real) -> Real:
        return substitute(self.real, {self.name: index})

    def program(self) -> Program | None:
        return Program.compile(self.real, [self.name])

    def spelled(self, write: Write, *bounds: Any) -> tree.Expression:
        return tree.Binder("Sum", write(self.real), self.name, bounds)
