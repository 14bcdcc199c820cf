"""Points at which a claim is false or undefined, confirmed in exact or ball arithmetic."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from exactinduct.errors import DomainError, ExactInductError
from exactinduct.kernel.scope import INTEGER, Scope
from exactinduct.kernel.signs import NULL, RELATIONS
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.syntax import show, to_fmpq, to_term
from exactinduct.kernel.terms import (
    Linear,
    Rational,
    Sum,
    Term,
    constant_of,
    number,
    substitute,
    variable,
)
from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.core.proof import Point
from exactinduct.prover.core.regions import at, linear, samples, size

if TYPE_CHECKING:
    from exactinduct.value import Value

_NEAR = (0,) * 6 + (1,) * 16 + (2,) * 20
_MIDDLE = (3, 4, 5, 6, 8, 12) * 12
_FAR = tuple(int(1.5**step) for step in range(7, 60) for _ in range(4))
_QUICK_TERMS, _TERMS_A_SECOND, _LONGEST_WAIT = 1_000, 20_000, 3
_FREE_LONG_ONES = 5
_LONGEST_VALUE = 60
_PATIENCE_AFTER_UNDEFINED = 40


class Failure(NamedTuple):
    """`sides` is None where the claim is undefined, and `problem` then says why."""

    point: Point
    sides: tuple[str, str] | None
    problem: str = ""

    @property
    def values(self) -> dict[str, str]:
        return {name: show(number(value)) for name, value in sorted(self.point.items())}


def meets_conditions(statement: Statement, point: Point) -> bool:
    try:
        return all(_sign(link, point) in RELATIONS[link.operator] for link in statement.conditions)
    except ExactInductError:
        return False


def first_failure(
    statement: Statement, link: Relation, points: Iterable[Point], scope: Scope
) -> Failure | None:
    """A point where the claim is false is preferred to a nearby one where it is undefined."""
    sums = (
        n for side in (link.left, link.right) for n in tree.walk(side) if isinstance(n, tree.Binder)
    )
    if any(tree.INFINITY in tree.walk(end) for n in sums for end in n.bounds):
        return None  # The engine refuses a series, which is not to say that it has no value.
    undefined, patience = None, _PATIENCE_AFTER_UNDEFINED
    long_ones: list[int] = []
    for point in points:
        scope.budget.spend()
        if undefined and (patience := patience - 1) < 0:
            break
        # An evaluation cannot be interrupted, so long ones are few, and must fit in the time.
        terms, seconds = (
            _terms(link, point),
            min(scope.budget.deadline - monotonic(), _LONGEST_WAIT),
        )
        least = 2 * max(long_ones) if len(long_ones) >= _FREE_LONG_ONES else 0
        if terms > _QUICK_TERMS and not least <= terms <= seconds * _TERMS_A_SECOND:
            continue
        if not meets_conditions(statement, point):
            continue
        long_ones += [terms] * (terms > _QUICK_TERMS)
        try:
            if _sign(link, point) not in RELATIONS[link.operator]:
                return Failure(point, _printed(_value(link.left, point), _value(link.right, point)))
        except DomainError as error:
            undefined = undefined or Failure(point, None, str(error))
        except ExactInductError:
            continue
    return undefined


def candidates(link: Relation, scope: Scope, hint: Point | None) -> Iterator[Point]:
    """Small points, the search's own suspect, planes on which a factor changes, then far ones."""
    near = sorted(samples(scope, _NEAR), key=_bulk)
    hinted = samples(scope, (0, 1, 2), hint) if hint is not None else ()
    planes = (samples(scope.given((form, NULL)), (0, 1, 2, 5)) for form in critical(link, scope))
    further = chain.from_iterable(planes), samples(scope, _MIDDLE), samples(scope, _FAR)
    return chain(near[:20], hinted, near[20:], *further)


def critical(link: Relation, scope: Scope) -> list[Linear]:
    """Linear forms near whose zeros some part of the claim changes its nature."""
    found = chain(_forms(link.left, scope), _forms(link.right, scope))
    forms = (f for f in islice(found, 400) if f.free and f.free <= scope.sorts.keys())
    farthest = sorted(dict.fromkeys(map(linear, forms)), key=lambda form: -size(form.constant))
    return list(dict.fromkeys(linear(form + step) for form in farthest[:50] for step in (0, 1, -1)))


def _forms(node: Expression, scope: Scope) -> Iterator[Term]:
    with suppress(ExactInductError):
        if isinstance(term := to_term(node), Linear):
            yield term
            if isinstance(term.constant, int) and abs(term.constant) > 8 and not term.free:
                yield from (variable(x) - term for x in scope.sorts if scope.sorts[x] == INTEGER)
            return
        if isinstance(term, Sum) and isinstance(node, tree.Binder):
            yield term.upper - term.lower
            for form in _forms(node.body, scope):
                yield from (substitute(form, {node.index: end}) for end in (term.lower, term.upper))
        elif term.head in ("binomial", "rf"):
            x, k = term.arguments
            if isinstance(edge := x - k if term.head == "binomial" else x + k, Linear):
                yield edge
    for child in tree.children(node):
        yield from _forms(child, scope)


def _bulk(point: Point) -> Rational:
    return sum(
        size(value) + int(value.denominator > 1) + int(value < 0) for value in point.values()
    )


def _terms(link: Relation, point: Point) -> int:
    """A rough count of the terms that evaluating the claim would add up."""
    largest = int(max(map(size, point.values()), default=0)) + 1

    def count(node: Expression) -> int:
        inner = sum(map(count, tree.children(node)))
        if not isinstance(node, tree.Binder):
            return inner
        length = None
        with suppress(ExactInductError):
            length = constant_of(at(to_term(node.bounds[-1]) - to_term(node.bounds[0]), point))
        return max(inner, 1) * (largest // 3 + 1 if length is None else max(int(length), 1))

    return count(link.left) + count(link.right) if point else 0


def _value(node: Expression, point: Point) -> "Value":
    from exactinduct.evaluation.evaluate import evaluate

    return evaluate(node, {name: to_fmpq(value) for name, value in point.items()})


def _sign(link: Relation, point: Point) -> int:
    return _value(tree.Add((link.left, tree.Negative(link.right))), point).sign()


def _printed(left: "Value", right: "Value") -> tuple[str, str]:
    """Short fractions as they are, and otherwise enough digits to tell the two apart."""
    digits = 12
    while digits < 3000 and left.decimal(digits) == right.decimal(digits) and (left - right).sign():
        digits *= 2

    def text(value: "Value") -> str:
        with suppress(ExactInductError):
            if len(exact := str(value.exact())) <= _LONGEST_VALUE:
                return exact
        return value.decimal(digits)

    return text(left), text(right)
