"""The rules. Each turns a goal into goals that imply it.

A goal says that a term is defined, and has one of some signs, throughout a scope.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exactinduct.kernel.scope import GENERIC, INTEGER, Condition, Scope
from exactinduct.kernel.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    times,
)
from exactinduct.kernel.terms import (
    ZERO,
    Linear,
    Sum,
    Term,
    add,
    replace,
    substitute,
    variable,
)
from exactinduct.kernel.work import Budget, RejectedError


class Goal(NamedTuple):
    """`measure` is the value, at the goal's points, of the measure of the lemma being proved."""

    scope: Scope
    term: Term
    signs: Signs
    measure: Term = ZERO


class Fact(NamedTuple):
    """Both sides are defined, and left - right has one of the signs."""

    left: Term
    signs: Signs
    right: Term


class Lemma(NamedTuple):
    """The fact holds wherever the conditions do; with generic variables, wherever it is defined."""

    sorts: Mapping[str, str]
    conditions: tuple[Condition, ...]
    fact: Fact
    measure: Term = ZERO


def _demand(condition: bool, problem: str) -> None:
    if not condition:
        raise RejectedError(problem)


def movable(term: Term) -> frozenset[str]:
    """The variables that are in no exponent, no second argument and no limit of a sum."""
    names, pending = term.free, [term]
    while pending:
        part = pending.pop()
        pending += part.arguments
        if part.head in ("^", "binomial", "rf", "Sum"):
            names = names.difference(*(other.free for other in part.arguments[1:]))
    return names


def begin(lemma: Lemma, budget: Budget) -> Goal:
    """The goal that proves a lemma. Its measure must be whole and not negative.

    A goal shows an equation only for almost all values of the generic variables. They are in no
    condition, so those values are dense. They are in no exponent and in no second argument, so
    both sides are continuous in them wherever defined, and are equal there too.
    """
    scope = Scope(lemma.sorts, lemma.conditions, budget)
    term = lemma.fact.left - lemma.fact.right
    if scope.generic:
        _demand(lemma.fact.signs == NULL, "only an equation may have generic variables")
        allowed = movable(term).difference(*(part.free for part, _ in lemma.conditions))
        _demand(scope.generic <= allowed, "a generic variable is misplaced")
    scope.require_whole(lemma.measure)
    scope.require(lemma.measure, NONNEGATIVE)
    return Goal(scope, term, lemma.fact.signs, lemma.measure)


def close(goal: Goal) -> None:
    """No premise. The scope is empty, or the term is defined and the sign test succeeds."""
    if not goal.scope.is_empty():
        goal.scope.require(goal.term, goal.signs)


def cases(goal: Goal, form: Term) -> tuple[Goal, Goal]:
    """From the goal where form < 0, and where form >= 0. A linear form is always defined."""
    _demand(isinstance(form, Linear), "cases need a linear form")
    below, above = goal.scope.given((form, NEGATIVE)), goal.scope.given((form, NONNEGATIVE))
    return goal._replace(scope=below), goal._replace(scope=above)


def fix(goal: Goal, name: str, value: Term) -> Goal:
    """From the goal with `value` for a variable, where the region makes them equal.

    Every point of the old scope is then a point of the new one, with the same values.
    """
    scope = goal.scope
    _demand(name in scope.sorts and name not in value.free, "fix must remove a variable")
    _demand(isinstance(value, Linear), "fix needs a linear form")
    _demand(scope.generic.isdisjoint({name, *value.free}), "a generic variable cannot be fixed")
    if scope.sorts[name] == INTEGER:
        scope.require_whole(value)
    scope.require(variable(name) - value, NULL)
    sorts = {other: sort for other, sort in scope.sorts.items() if other != name}
    moved = [(substitute(term, {name: value}), signs) for term, signs in scope.conditions]
    term, measure = (substitute(part, {name: value}) for part in (goal.term, goal.measure))
    return Goal(Scope(sorts, moved, scope.budget), term, goal.signs, measure)


def quotient(goal: Goal, name: str, form: Term, divisor: int) -> Goal:
    """From the goal with a new integer q, and 0 <= form - divisor*q < divisor. One q exists."""
    goal.scope.require_whole(form)
    _demand(divisor > 0, "a divisor must be positive")
    rest = form - variable(name) * divisor
    bounds = (rest, NONNEGATIVE), (rest - divisor, NEGATIVE)
    return goal._replace(scope=goal.scope.with_integer(name, *bounds))


def split(goal: Goal, total: Sum, at: Term) -> Goal:
    """From the goal with a sum cut after the index `at`, where lower - 1 <= at <= upper.

    The two parts hold the same terms as the whole, so it is defined if they are.
    """
    goal.scope.require_whole(total.lower, at, total.upper)
    goal.scope.require(at - total.lower + 1, NONNEGATIVE)
    goal.scope.require(total.upper - at, NONNEGATIVE)
    parts = total.over(total.lower, at) + total.over(at + 1, total.upper)
    return goal._replace(term=replace(goal.term, total, parts))


def reindexed(total: Sum, shift: Term, reverse: bool) -> Sum:
    """The same terms, with shift + k or shift - k for the index k."""
    k = variable(total.index)
    if reverse:
        ends = shift - total.upper, shift - total.lower
    else:
        ends = total.lower - shift, total.upper - shift
    return Sum(total.at(shift - k if reverse else shift + k), total.index, *ends, total.hint)


def reindex(goal: Goal, total: Sum, shift: Term, reverse: bool) -> Goal:
    """From the goal with a sum reindexed by a whole shift, which permutes its terms."""
    goal.scope.require_whole(total.lower, shift, total.upper)
    return goal._replace(term=replace(goal.term, total, reindexed(total, shift, reverse)))


def exchange(goal: Goal, total: Sum, result: Term) -> Goal:
    """From the goal with a double sum taken in the other order.

    Both have the same summand, and each range of pairs is shown to lie within the other.
    """
    if not (isinstance(result, Sum) and result.body.head == total.body.head == "Sum"):
        raise RejectedError("exchange needs two double sums")
    first, second = goal.scope.fresh("i"), goal.scope.fresh("j")
    sides = []
    for outer, name, other in ((total, first, second), (result, second, first)):
        inner = outer.at(variable(name))
        assert isinstance(inner, Sum)
        scope = goal.scope.inside(outer, name).inside(inner, other)
        sides.append((scope, inner.at(variable(other))))
    _demand(sides[0][1] == sides[1][1], "exchange needs the same summand")
    for (scope, _), (other_scope, _) in (sides, sides[::-1]):
        for term, signs in other_scope.conditions:
            if (term, signs) not in scope.conditions:
                scope.require(term, signs)
    return goal._replace(term=replace(goal.term, total, result))


def termwise(
    goal: Goal,
    total: Sum,
    name: str,
    parts: Sequence[tuple[Term, Term]],
    telescope: Term,
    signs: Signs,
) -> tuple[Goal, Fact]:
    """From F(k) ~ sum of c*H(k), + G(k + 1) - G(k), at each k in the range of Sum(F), the fact

        Sum(F) ~ sum of c*Sum(H), + G(upper + 1) - G(lower),

    where ~ is ==, >= or <=, and no c holds k. This adds up the premise. Unless G is 0, the range
    must not be shorter than empty. An empty range says nothing of c and G, so they are checked.
    """
    scope, k = goal.scope, variable(name)
    inner = scope.inside(total, name)
    _demand(signs in (NULL, NONNEGATIVE, NONPOSITIVE), "termwise needs ==, >= or <=")
    _demand(all(name not in c.free for c, _ in parts), "a coefficient holds the index")
    if telescope != ZERO:
        scope.require(total.upper - total.lower + 1, NONNEGATIVE)
    last, first = (substitute(telescope, {name: end}) for end in (total.upper + 1, total.lower))
    for term in (last, first, *(c for c, _ in parts)):
        scope.require_defined(term)
    step = substitute(telescope, {name: k + 1}) - telescope
    premise = total.at(k) - add(*(c * body for c, body in parts), step)
    right = add(*(c * Sum(body, name, total.lower, total.upper) for c, body in parts), last - first)
    return Goal(inner, premise, signs, goal.measure), Fact(total, signs, right)


def have(goal: Goal, fact: Fact) -> Goal:
    """Any fact, from a proof of it in the same scope."""
    return goal._replace(term=fact.left - fact.right, signs=fact.signs)


def cite(goal: Goal, lemma: Lemma, values: Mapping[str, Term], inductive: bool) -> Fact:
    """An instance of an earlier lemma, or of the one being proved at a smaller measure.

    The values are defined, whole for integer variables, and meet the lemma's conditions. A lemma
    with generic variables says nothing of being defined, so that is checked here. Induction on
    the order of the lemmas, and then on the measure, makes this sound.
    """
    scope = goal.scope
    values = {name: values.get(name, variable(name)) for name in lemma.sorts}
    for name, value in values.items():
        _demand(value.free <= scope.sorts.keys() and not value.height, f"bad value for {name}")
        scope.require_defined(value)
        if lemma.sorts[name] == INTEGER:
            scope.require_whole(value)
    for term, signs in lemma.conditions:
        scope.require(substitute(term, values), signs)
    if inductive:
        scope.require(goal.measure - substitute(lemma.measure, values), POSITIVE)
    left, right = substitute(lemma.fact.left, values), substitute(lemma.fact.right, values)
    if GENERIC in lemma.sorts.values():
        scope.require_defined(left)
        scope.require_defined(right)
    return Fact(left, lemma.fact.signs, right)


def note(goal: Goal, fact: Fact) -> Goal:
    """From the goal in a scope that also knows the fact, which is true at all its points."""
    return goal._replace(scope=goal.scope.given((fact.left - fact.right, fact.signs)))


def rewrite(goal: Goal, fact: Fact) -> Goal:
    """From the goal with the right side of an equation for its left. Both are defined."""
    _demand(fact.signs == NULL, "only an equation can rewrite")
    return note(goal, fact)._replace(term=replace(goal.term, fact.left, fact.right))


def subtract(goal: Goal, fact: Fact, multiplier: Term) -> Goal:
    """From the goal for term - multiplier*(left - right).

    The multiplier is defined. What is taken away is zero, or else has the sign that the goal
    asks for; if it has that sign strictly, what is left may be zero.
    """
    goal, signs = note(goal, fact), goal.signs
    goal.scope.require_defined(multiplier)
    if fact.signs != NULL:
        _demand(NULL not in (signs, fact.signs) and NONZERO not in (signs, fact.signs), "no order")
        needed = times(signs - NULL, fact.signs - NULL)
        if 0 not in fact.signs and goal.scope.holds(multiplier, needed):
            signs |= NULL
        else:
            goal.scope.require(multiplier, needed | NULL)
    return goal._replace(term=goal.term - multiplier * (fact.left - fact.right), signs=signs)
