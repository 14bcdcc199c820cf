"""Inequalities: by the signs of factors, and by induction with term ratios."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from exactinduct.kernel.algebra import Ratio
from exactinduct.kernel.rules import Fact, Goal
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, times
from exactinduct.kernel.terms import MINUS_ONE, ONE, ZERO, Linear, Term, constant_of
from exactinduct.kernel.work import UnprovedError
from exactinduct.prover.cases import threshold
from exactinduct.prover.forms import (
    algebra_of,
    as_vectors,
    atoms_in,
    coefficients,
    expressed,
    factor_term,
    factored,
    is_open,
    quotient,
    tidied,
)
from exactinduct.prover.geometry import at
from exactinduct.prover.induction import (
    NoRecurrenceError,
    as_lemma,
    directions,
    lowered,
    stepped_back,
)
from exactinduct.prover.points import false_point, is_confirmed, sampled_signs
from exactinduct.prover.proof import Proof, StuckError, Theorem, UnsettledError
from exactinduct.prover.recurrences import Direction, back, moves

if TYPE_CHECKING:
    from exactinduct.prover.search import Search

_FARTHEST_START = 64
_REACHES = (0, 1, 1, 2, 3, 5, 8, 20, 60)
_DIRECTIONS = 4
_VARIANTS = 3


def by_factors(_search: Search, proof: Proof) -> Proof | None:
    """Prove the sign of each factor on its own. A lone factor is left to the other tactics."""
    scope, wanted = proof.scope, proof.goal.signs
    algebra, ((top, bottom),) = algebra_of([proof.term], scope)
    factors = [(f, int(n) * side) for p, side in ((top, 1), (bottom, -1)) for f, n in p.factor()[1]]
    for factor, count in sorted(factors, key=lambda pair: (pair[1] > 0, len(pair[0]))):
        term = factor_term(factor, algebra, scope)
        weak = NULL if count > 0 and 0 in wanted else frozenset[int]()
        if count % 2 == 0 or wanted == NONZERO:
            options = [NONZERO | weak]
        else:
            options = [POSITIVE | weak, NEGATIVE | weak]
        if any(scope.holds(term, signs) for signs in options):
            continue
        if form := next((form for form in (term, -term) if is_open(form, scope)), None):
            raise UnsettledError(form)
        signs = sampled_signs(term, scope) | weak
        if signs - NULL not in (POSITIVE, NEGATIVE) or (0 in signs and not weak):
            return None
        others = [other for other, _ in factors if other != factor]
        if atoms_in(factor, algebra):
            others = [other for other in others if len(other) > 1 and atoms_in(other, algebra)]
        side = max(signs - NULL)
        fact = Fact(term * side, times(signs, frozenset({side})), ZERO)
        if (count == 1 and not others and 1 in wanted != NONZERO) or fact[:2] in scope.conditions:
            return None
        return proof.have(fact, "note")
    return None


def face_upward(_search: Search, proof: Proof) -> Proof | None:
    """The other tactics prove that something is positive, or not negative."""
    return proof.have(Fact(-proof.term, times(proof.goal.signs, NEGATIVE), ZERO), MINUS_ONE)


def past_threshold(_search: Search, proof: Proof) -> Proof | None:
    """The kernel sees the sign far enough from a wall; the values before that are cases."""
    form = threshold(proof.term, proof.goal.signs, proof.scope)
    return form and proof.cases(form)


def square_roots(_search: Search, proof: Proof) -> Proof | None:
    """Remove a square root: a + b*root = (a**2 - b**2*root**2)/(a - b*root)."""
    scope = proof.scope
    algebra, ((top, bottom),) = algebra_of([proof.term], scope)
    for atom in atoms_in(top, algebra):
        if atom.head != "^" or (constant_of(atom.arguments[1]) or 0) * 2 != 1:
            continue
        symbol = algebra.symbols[atom]
        if len(parts := coefficients(top, symbol)) == 2 and parts[0]:
            conjugate = parts[0] - parts[1] * symbol
            below = expressed(Ratio(conjugate, algebra.one), algebra, scope)
            if len(signs := sampled_signs(below, scope)) == 1 and signs != NULL:
                norm = quotient(algebra.lowered(top * conjugate), bottom, algebra)
                above = expressed(norm, algebra, scope) * min(signs)
                proof = proof.have(Fact(below * min(signs), POSITIVE, ZERO), "note")
                proof = proof.have(Fact(above, proof.goal.signs, ZERO), ONE / below * min(signs))
                return proof
    return None


def descend(search: Search, proof: Proof) -> Proof | None:
    """Induction: the goal, less a positive multiple of itself one step back, is simpler."""
    if proof.goal.signs == NONZERO:
        return None
    lemma = as_lemma(proof)
    scope = Scope(lemma.sorts, lemma.conditions, search.budget)
    failures = []
    for direction, wall in directions(proof.term, scope)[:_DIRECTIONS]:
        for variant in range(_VARIANTS):
            step = partial(_step, direction, wall, variant)
            try:
                return proof.cite(search.theorem(lemma._replace(measure=wall), step), use=ONE)
            except NoRecurrenceError:
                break
            except StuckError as failure:
                if is_confirmed(failure, proof.goal):
                    raise
                failures.append(failure)
    raise failures[0] if failures else StuckError("no induction step keeps the inequality")


def _step(
    direction: Direction, wall: Linear, variant: int, theorem: Theorem, search: Search, start: Proof
) -> Proof:
    proof = stepped_back(start, theorem.lemma, direction, 1)
    terms = [start.term, back(start.term, direction)]
    recurrences = list(lowered(terms, direction, 1, search, proof.scope))
    wanted = proof.goal.signs | NULL
    options = []
    for multiplier in dict.fromkeys(_multipliers(terms, proof.scope)):
        rest = tidied(terms[0] - multiplier * terms[1], proof.scope)
        goals = [Goal(proof.scope, multiplier, NONNEGATIVE), Goal(proof.scope, rest, wanted)]
        if (distance := _threshold(goals, wall)) is not None:
            options.append((distance, len(options), multiplier, rest))
    if variant >= len(options):
        raise NoRecurrenceError("no induction step keeps the inequality")
    distance, _, multiplier, rest = sorted(options)[variant]
    if is_open(wall - distance, proof.scope):
        proof = proof.cases(wall - distance)
    try:
        proof = proof.cite(theorem, moves(direction, 1), multiplier)
    except UnprovedError as need:
        if need.term != multiplier or isinstance(multiplier, Linear):
            raise
        proof = proof.have(Fact(multiplier, POSITIVE, ZERO), "note")
        proof = proof.cite(theorem, moves(direction, 1), multiplier)
    for recurrence in recurrences:
        proof = recurrence.rewrite(proof)
    return proof.have(Fact(proof.term, NULL, rest))


def _multipliers(terms: list[Term], scope: Scope) -> Iterator[Term]:
    """Those that cancel a product of atoms; for a polynomial, 1, which lowers its degree."""
    algebra, (now, before) = as_vectors(terms, scope)
    if len(now) == 1:
        yield from [ONE] * (not any(next(iter(now))))
    elif now.keys() == before.keys():
        for key in now:
            yield factored(quotient(now[key], before[key], algebra), algebra, scope)


def _threshold(goals: list[Goal], wall: Linear) -> int | None:
    """How far from the wall the goals start to look true."""
    distance = 0
    while distance <= _FARTHEST_START:
        scope = goals[0].scope.given((wall - distance, NONNEGATIVE))
        points = (false_point(goal._replace(scope=scope), _REACHES) for goal in goals)
        if (point := next((point for point in points if point is not None), None)) is None:
            return distance
        distance = int(constant_of(at(wall, point)) or 0) + 1 + distance // 8
    return None
