"""Values, or other formulas, put in place of a formula's free variables."""

import operator
from collections.abc import Callable, Hashable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, InputError, LimitError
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
    Quotient,
    Real,
    Term,
    add_all,
    divide,
    given,
    is_integer,
    postorder,
    variable,
    variables,
)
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


def substitute(real: Real, values: Mapping[Hashable, Real]) -> Real:
    """All at once. The conditions of the formula are checked, or carried over."""
    if not isinstance(real, Term):
        return real
    terms = postorder(real)
    # Outermost first, so that a value is not found undefined where the formula does not apply.
    kept = {
        term: [now for old in term.arguments[1] if (now := _carried(old, values))]
        for term in reversed(terms)
        if term.operation is GIVEN
    }
    new: dict[Term, Real] = {}
    for term in terms:
        arguments: list[Any] = [new[a] if isinstance(a, Term) else a for a in term.arguments]
        operation = term.operation
        if isinstance(term, Linear):
            coefficients, constant = arguments
            parts = (values.get(x, variable(x)) * c for x, c in coefficients.items())
            new[term] = add_all([*parts, constant])
        elif operation is GIVEN:
            new[term] = given(arguments[0], kept[term])
        elif operation is OPEN_SUM:
            new[term] = _sum(values, *arguments)
        elif all(a is b for a, b in zip(arguments, term.arguments, strict=True)):
            new[term] = term
        elif operation in _FIELD:
            new[term] = reduce(_FIELD[operation], arguments)
        elif operation is DIVIDE:
            is_checked = isinstance(term, Quotient) or isinstance(arguments[1], fmpq)
            new[term] = (divide if is_checked else operator.truediv)(*arguments)
        elif operation.conventions:
            new[term] = operation.conventions(*arguments)
        else:
            new[term] = Term(operation, *arguments)
    return new[real]


def _carried(old: Condition, values: Mapping[Hashable, Real]) -> Condition | None:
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


def _sum(values: Mapping[Hashable, Real], body: tuple[Real], index: str, *ends: Real) -> Real:
    inner = {name: value for name, value in values.items() if name != index}
    taken = frozenset(
        map(str, (variables(body[0]) - {index}).union(*map(variables, inner.values())))
    )
    renamed = tree.fresh_name(index, taken)
    lower, upper = ends
    if isinstance(gap := upper - lower, fmpq) and gap == -1 and is_integer(lower):
        return ZERO
    term = substitute(body[0], {**inner, index: variable(renamed)})
    if variables(term) - {renamed} or variables(lower) or variables(upper):
        return Term(OPEN_SUM, (term,), renamed, lower, upper)
    if not (isinstance(lower, fmpq) and isinstance(upper, fmpq) and lower.q == upper.q == 1):
        raise DomainError("the limits of a sum must be integers")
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
