"""The kernel's terms in the public language."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NONNEGATIVE, POSITIVE
from exactinduct.kernel.syntax import to_term, to_tree
from exactinduct.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Linear,
    Term,
    add,
    constant_of,
    multiply,
    number,
    operands,
    power,
)
from exactinduct.language import tree
from exactinduct.language.tree import Expression


def readable(term: Term, scope: Scope) -> Expression:
    """The term as `eval` would print it, with binomials and factorials where they fit."""
    from exactinduct.symbolic.pretty import pretty

    return _public(pretty(to_tree(with_rising_factorials(term, scope)), _Known(scope)))


def public_tree(term: Term) -> Expression:
    return _public(to_tree(term))


def _public(node: Expression) -> Expression:
    """With 1/gamma for `rgamma`, which is the same wherever it is defined."""
    if isinstance(node, tree.Call) and node.function == "rgamma":
        return tree.Reciprocal(_public(tree.Call("gamma", node.arguments)))
    return tree.map_children(node, _public)


def multiple(factor: Expression, value: Expression) -> Expression:
    """The value after a factor's numerator, and before its denominator."""
    if isinstance(factor, tree.Negative):
        return tree.Negative(multiple(factor.operand, value))
    parts = factor.factors if isinstance(factor, tree.Multiply) else (factor,)
    below = [part for part in parts if isinstance(part, tree.Reciprocal)]
    above = [part for part in parts if part not in below and part != to_tree(ONE)]
    return tree.Multiply((*above, value, *below)) if above or below else value


def total(terms: Iterable[Expression]) -> Expression:
    flat = [part for t in terms for part in (t.terms if isinstance(t, tree.Add) else (t,))]
    kept = [part for part in flat if part != to_tree(ZERO)] or [to_tree(ZERO)]
    return tree.Add(tuple(kept)) if kept[1:] else kept[0]


class _Known(NamedTuple):
    """What a scope shows of linear forms."""

    scope: Scope

    def is_whole(self, form: Expression) -> bool:
        return self._has(form) and self.scope.is_whole(to_term(form))

    def is_positive(self, form: Expression) -> bool:
        return self._has(form) and self.scope.holds(to_term(form), POSITIVE)

    def _has(self, form: Expression) -> bool:
        return tree.free_variables(form) <= self.scope.sorts.keys()


def with_rising_factorials(term: Term, scope: Scope) -> Term:
    """Pair gamma functions of generic arguments, so that the term has no needless pole."""
    if term.head == "+":
        return add(*(with_rising_factorials(part, scope) for part in term.arguments))
    factors = operands(term, "*")
    above, below = ([f.arguments[0] for f in factors if f.head == h] for h in ("gamma", "rgamma"))
    others = [factor for factor in factors if factor.head not in ("gamma", "rgamma")]
    for place, factor in enumerate(others):
        base, exponent = factor.arguments if factor.head == "^" else (factor, ONE)
        if base.head == "+":
            others[place] = power(with_rising_factorials(base, scope), exponent)
    grouped = _rising_factorials(above, below, scope)
    rest = (*(Apply("gamma", x) for x in above), *(Apply("rgamma", x) for x in below))
    return multiply(*_merged_powers([*others, *grouped]), *rest)


def _merged_powers(factors: list[Term]) -> list[Term]:
    """(2**n)**2/2**m becomes 2**(2*n - m)."""
    exponents: dict[Term, Term] = {}
    for factor in factors:
        exponent: Term = ONE
        while factor.head == "^" and (exponent == ONE or constant_of(exponent) is not None):
            factor, exponent = factor.arguments[0], factor.arguments[1] * exponent
        exponents[factor] = exponents.get(factor, number(0)) + exponent
    if isinstance(turns := exponents.get(MINUS_ONE), Linear):
        odd = {name: c % 2 for name, c in turns.coefficients.items()}
        exponents[MINUS_ONE] = Linear(odd, turns.constant % 2)
    return [power(base, exponent) for base, exponent in exponents.items() if exponent != number(0)]


def _rising_factorials(above: list[Term], below: list[Term], scope: Scope) -> list[Term]:
    found: list[Term] = []
    while True:
        pairs = [
            (len((x - y).free), place, x, y)
            for place, (x, y) in enumerate(product(above, below))
            if x.free & scope.generic and scope.is_whole(x - y)
            if scope.holds(x - y, NONNEGATIVE) or scope.holds(y - x, NONNEGATIVE)
        ]
        if not pairs:
            return found
        *_, x, y = min(pairs)
        above.remove(x)
        below.remove(y)
        rises = scope.holds(x - y, NONNEGATIVE)
        start, end = (y, x) if rises else (x, y)
        factor: Term = Apply("rf", start, end - start)
        if len(end.free) < len(start.free) or (
            isinstance(start, Linear) and _looks_negative(start)
        ):
            factor = Apply("rf", -end + 1, end - start)
            found.append(power(MINUS_ONE, end - start))
        found.append(factor if rises else ONE / factor)


def _looks_negative(form: Linear) -> bool:
    return all(c < 0 for c in form.coefficients.values())
