"""Conditions and comparisons as people write them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exactinduct.kernel.knowledge import Condition
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, OPERATORS, POSITIVE, Signs, times
from exactinduct.kernel.syntax import to_tree
from exactinduct.kernel.terms import ZERO, Linear, Term, add, constant_of, operands, variable
from exactinduct.language import tree
from exactinduct.language.tree import Relation
from exactinduct.prover.core.regions import is_integral
from exactinduct.prover.output.display import readable

_REVERSED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def condition_of(form: Term, signs: Signs, scope: Scope) -> Relation:
    """`N - n - 1 >= 0` as `N >= n + 1`. An equation is solved for a variable, if that is plain."""
    if not isinstance(form, Linear) or not form.free:
        left, right = sides_of(form)
        return Relation(readable(left, scope), OPERATORS[signs], readable(right, scope))
    if len(form.free) == 1 and (slope := max(form.coefficients.values())) > 0:
        form = form.scaled(Fraction(1) / slope)
    units = [(name, c) for name, c in form.coefficients.items() if c in (1, -1)]
    if signs == NULL and units:
        name, c = min(units, key=lambda unit: unit[0] in scope.sorts)
        return Relation(tree.Variable(name), "==", to_tree(variable(name) - form * c))
    if all(c < 0 for c in form.coefficients.values()):
        return condition_of(-form, times(signs, NEGATIVE), scope)
    left = Linear({name: c for name, c in form.coefficients.items() if c > 0})
    return Relation(to_tree(left), OPERATORS[signs], to_tree(left - form))


def conditions_of(conditions: Iterable[Condition], scope: Scope) -> tuple[Relation, ...]:
    """In chains, such as 0 <= r <= n < N."""
    relations = []
    for form, signs in conditions:
        is_strict = isinstance(form, Linear) and form.constant == -1 and len(form.free) > 1
        if is_strict and signs == NONNEGATIVE and is_integral(form, scope):
            relations.append(condition_of(form + 1, POSITIVE, scope))
        else:
            relations.append(condition_of(form, signs, scope))
    return _chained(list(dict.fromkeys(relations)))


def sides_of(difference: Term) -> tuple[Term, Term]:
    """Two sides with this difference: the sums on the left, or else what is added."""
    parts = operands(difference, "+")
    left = [part for part in parts if part.height]
    if not left or len(left) == len(parts):
        left = [part for part in parts if not _is_subtracted(part)]
    if not left:
        return difference, ZERO
    return add(*left), add(*(-part for part in parts if part not in left))


def _is_subtracted(term: Term) -> bool:
    if isinstance(term, Linear):
        return all(c <= 0 for c in (term.constant, *term.coefficients.values()))
    return (constant_of(operands(term, "*")[0]) or 0) < 0


def _chained(relations: Sequence[Relation]) -> tuple[Relation, ...]:
    rising = [_reversed(link) if link.operator in (">", ">=") else link for link in relations]
    chains = [[link] for link in rising if link.operator in ("<", "<=")]
    for chain in list(chains):
        after = (
            other for other in chains if other is not chain and other[0].left == chain[-1].right
        )
        if tree.free_variables(chain[-1].right) and (following := next(after, None)):
            following[:0] = chain
            chains = [other for other in chains if other is not chain]
    links = (link for chain in chains for link in (chain if chain[1:] else [_facing(chain[0])]))
    return (*links, *(link for link in rising if link.operator in ("==", "!=")))


def _facing(link: Relation) -> Relation:
    """A bound starts with what it bounds."""
    is_bound = isinstance(link.right, tree.Variable) and not isinstance(link.left, tree.Variable)
    return _reversed(link) if is_bound or not tree.free_variables(link.left) else link


def _reversed(link: Relation) -> Relation:
    return Relation(link.right, _REVERSED[link.operator], link.left)
