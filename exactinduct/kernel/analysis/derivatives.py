"""Derivatives of the elementary functions."""

from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import POSITIVE
from exactinduct.kernel.terms import ZERO, Apply, E, Linear, Term, add, multiply, number
from exactinduct.kernel.work import RejectedError


def derivative(term: Term, name: str, scope: Scope) -> Term:
    """The derivative of a term, on an open interval of `name` where both are defined.

    The term is then continuously differentiable there.
    """
    if name not in term.free:
        return ZERO
    if isinstance(term, Linear):
        return number(term.coefficients[name])
    parts = term.arguments
    if term.head not in ("+", "*", "^", "log"):
        raise RejectedError(f"the kernel has no derivative of {term.head}")
    scope.budget.spend(len(parts) ** 2)
    slopes = {i: derivative(part, name, scope) for i, part in enumerate(parts) if name in part.free}
    if term.head == "+":
        return add(*slopes.values())
    if term.head == "*":
        return add(*(multiply(*parts[:i], slope, *parts[i + 1 :]) for i, slope in slopes.items()))
    if term.head == "log":
        return slopes[0] / parts[0]
    base, exponent = parts
    if 1 in slopes or not scope.is_whole(exponent):
        scope.require(base, POSITIVE)
    by_base = slopes[0] * exponent * base ** (exponent - 1) if 0 in slopes else ZERO
    if 1 not in slopes:
        return by_base
    return by_base + slopes[1] * (term if base == E else term * Apply("log", base))
