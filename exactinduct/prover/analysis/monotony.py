"""Inequalities that are tight at a point or in the limit, by the monotony of some quantity."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from math import prod
from typing import NamedTuple

from exactinduct.kernel.analysis.derivatives import derivative
from exactinduct.kernel.analysis.steps import Interval, Monotone
from exactinduct.kernel.rules import Fact, Goal, Theorem
from exactinduct.kernel.scope import REAL, Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs
from exactinduct.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Binder,
    E,
    Linear,
    Term,
    add,
    constant_of,
    operands,
    substitute,
    subterms,
    variable,
)
from exactinduct.kernel.work import RejectedError, UnprovedError
from exactinduct.prover.analysis.binders import as_product, infinite_in, least_order, settle_factors
from exactinduct.prover.analysis.evaluation import value_of
from exactinduct.prover.core.points import false_point, sampled_signs
from exactinduct.prover.core.polynomials import (
    algebra_of,
    by_atoms,
    factored,
    is_open,
    quotient,
    tidied,
    unsettled,
)
from exactinduct.prover.core.proof import Proof, Search, UnsettledError, using
from exactinduct.prover.core.regions import inequalities, is_integral, slope
from exactinduct.prover.core.shapes import heads
from exactinduct.prover.summation.recurrences import moves
from exactinduct.prover.tactics.induction import as_lemma, stepped_back

_SPECIAL = ("gamma", "rgamma", "harmonic")
_FIRST_TERMS = (0, 1, 2, 4, 8, 16)
_REACHES = (0, 1, 2, 4, 9)
# Each derivative leaves behind a variable that the goal no longer holds.
_MOST_DERIVATIVES = 5


class Quantity(NamedTuple):
    """The goal's term is `scale`, which is positive, times `term`."""

    term: Term
    scale: Term


def _is_transcendental(atom: Term) -> bool:
    """A logarithm, or a power whose exponent is not a number and need not be whole."""
    if atom.head == "^" and constant_of(atom.arguments[1]) is None:
        return atom.arguments[0] != MINUS_ONE
    return atom.head == "log"


def is_beyond_induction(term: Term, scope: Scope) -> bool:
    """Whether it has a logarithm or a power with no rational ratio to its own shifts."""
    for part in (part for part in subterms(term) if part.free and _is_transcendental(part)):
        base, exponent = part.arguments[0], part.arguments[-1]
        if (
            part.head == "log"
            or base == E
            or base.free & exponent.free
            or not scope.is_whole(exponent)
        ):
            return True
    return False


def by_steps(tight: bool, search: Search, proof: Proof) -> Proof | None:
    """A quantity with gamma functions or harmonic numbers falls to its limit, or only rises.

    With `tight`, the limit must be 0, so that no plain induction could prove the goal.
    """
    scope = proof.scope
    names = (name for name in sorted(proof.term.free) if _is_unbounded(name, scope))
    for name in sorted(names, key=lambda name: scope.sorts[name] == REAL):
        for quantity in _quantities(proof, name, lambda atom: atom.head in _SPECIAL):
            after = _falling(search, proof, name, quantity, tight)
            if after := after or _rising(search, proof, name, quantity):
                return after
    return None


def _falling(
    search: Search, proof: Proof, name: str, quantity: Quantity, tight: bool
) -> Proof | None:
    scope, signs, index = proof.scope, NEGATIVE | (proof.goal.signs & NULL), proof.scope.fresh("j")
    step = Goal(scope, substitute(quantity.term, {name: variable(name) + 1}) - quantity.term, signs)
    if scope.holds(step.term, NONNEGATIVE) or not (wall := _start_of(step, name)):
        return None
    shift = {name: variable(name) + variable(index)}
    later = substitute(quantity.term, shift)
    if (found := _change(scope, later, index, (ZERO,), "Series")) is None:
        return None
    change, order = found
    values = [Fact(x, NULL, value_of(search, x, scope)) for x in infinite_in(change)]
    limit = tidied(value_of(search, change, scope) + quantity.term, scope)
    if (tight and limit != ZERO) or false_point(Goal(scope, limit, NONNEGATIVE), (0, 2)):
        return None
    if is_open(wall, scope):
        return proof.cases(wall)
    theorem = search.theorem(as_lemma(Proof(step)))
    for fact in values:
        proof = proof.have(fact, "note")
    taken = Monotone(index, later, (ZERO,), signs, change, False, order, **using(-quantity.scale))
    proof = proof.then(taken, partial(_cite, theorem, shift))
    return reduce(Proof.have, values, proof)


def _rising(search: Search, proof: Proof, name: str, quantity: Quantity) -> Proof | None:
    """By induction, where logarithms or real powers keep the finite search from seeing the step."""
    scope, direction = proof.scope, ((name, 1),)
    if scope.sorts[name] == REAL or not is_beyond_induction(proof.term, scope):
        return None
    step = substitute(quantity.term, {name: variable(name) + 1}) - quantity.term
    lemma = as_lemma(Proof(Goal(scope, quantity.term, proof.goal.signs)))
    walls = [
        form for form, _ in lemma.conditions if is_integral(form, scope) and slope(form, name) > 0
    ]
    if not walls or false_point(Goal(scope, step, NONNEGATIVE), _REACHES):
        return None

    def induction(theorem: Theorem, _search: Search, start: Proof) -> Proof:
        return stepped_back(start, lemma, direction, 1).cite(theorem, moves(direction, 1), ONE)

    return proof.cite(
        search.theorem(lemma._replace(measure=walls[0]), induction), use=quantity.scale
    )


def by_derivative(_search: Search, proof: Proof) -> Proof | None:
    """An elementary quantity rises away from a point, or infinity, where it is not negative."""
    scope = proof.scope
    if len(scope.sorts) - len(proof.term.free) > _MOST_DERIVATIVES:
        return None
    if (form := unsettled(proof.term, scope)) is not None:
        raise UnsettledError(form)
    for part in subterms(proof.term):
        if part.head == "^" and _is_transcendental(part) and part.arguments[0].head:
            settle_factors(part.arguments[0], scope)
    index = scope.fresh("t")
    options = []
    for name in sorted(proof.term.free):
        for quantity in (*_quantities(proof, name, _is_transcendental), Quantity(proof.term, ONE)):
            with suppress(RejectedError):
                moved = substitute(quantity.term, {name: variable(index)})
                rate = as_product(derivative(scope.reduced(quantity.term), name, scope), scope)
                cost = sum(map(_is_transcendental, _addend_parts(rate)))
                options.append((cost, rate.size, name, quantity, moved, rate))
    for *_, name, quantity, moved, rate in sorted(options, key=lambda option: option[:2]):
        if after := _from_anchor(proof, name, quantity, moved, rate):
            return after
    return None


def _from_anchor(
    proof: Proof, name: str, quantity: Quantity, moved: Term, rate: Term
) -> Proof | None:
    scope, x, index = proof.scope, variable(name), proof.scope.fresh("t")
    for anchor in _anchors(name, rate, scope):
        # The ranges between the anchor and x, each with the sign that the derivative must have.
        sides: list[tuple[tuple[Term, ...], Signs]] = [((x,), NEGATIVE)]
        if anchor is not None:
            sides = [((anchor, x), POSITIVE), ((x, anchor), NEGATIVE)]
        steps = []
        for bounds, signs in sides:
            side = scope.given((bounds[1] - bounds[0], POSITIVE)) if bounds[1:] else scope
            if not side.is_empty():
                weak = signs | (proof.goal.signs & NULL)
                steps.append(_step(side, quantity, Binder("Integral", moved, index, bounds), weak))
        if steps and all(steps):
            if anchor is not None and len(steps) > 1:
                raise UnsettledError(x - anchor)
            return proof.then(next(filter(None, steps)))
    return None


def _step(scope: Scope, quantity: Quantity, whole: Binder, signs: Signs) -> Monotone | None:
    """The step, if it looks true and leaves a goal that looks true."""
    index = scope.fresh("t")
    moved, side = whole.at(variable(index)), min(signs - NULL)
    with suppress(RejectedError):
        interval = Interval(scope, whole, index, 1)
        rate = interval.density(moved)
        if false_point(Goal(interval.inner, rate, signs | NULL), _REACHES):
            return None
        if 0 in sampled_signs(rate, interval.inner):
            signs |= NULL
        if (found := _change(scope, moved, index, whole.bounds, "Integral")) is None:
            return None
        rest = tidied(quantity.term - found[0] * side, scope)
        if not false_point(Goal(scope, rest, NONNEGATIVE), _REACHES):
            use = using(quantity.scale * side)
            return Monotone(index, moved, whole.bounds, signs, found[0], True, found[1], **use)
    return None


def _anchors(name: str, rate: Term, scope: Scope) -> Iterator[Term | None]:
    """Where the derivative is 0, the edges of the region, 0, 1, and infinity, which is None."""
    x = variable(name)
    zeros = as_product(E**rate - 1, scope) if "log" in heads(rate) else rate
    forms = (
        *operands(rate, "*"),
        *operands(zeros, "*"),
        *(form for form, _ in inequalities(scope)),
        x,
        x - 1,
    )
    moving = (form for form in forms if isinstance(form, Linear) and name in form.free)
    if _is_unbounded(name, scope):
        yield None
    yield from dict.fromkeys(x - form / slope(form, name) for form in moving)


def _is_unbounded(name: str, scope: Scope) -> bool:
    """Whether a variable can grow while the others stay as they are."""
    return all(slope(form, name) >= 0 for form, _ in inequalities(scope))


def _change(
    scope: Scope, term: Term, index: str, bounds: tuple[Term, ...], head: str
) -> tuple[Term, int] | None:
    """The change in a term between the bounds, and the order of expansion that shows it."""
    whole = Binder(head, ZERO, index, bounds)
    try:
        change, order = least_order(lambda k: Interval(scope, whole, index, k).change(term))
    except UnprovedError as need:
        if is_open(need.term, scope) or is_open(-need.term, scope):
            raise
        return None
    except RejectedError:
        return None
    return tidied(change, scope), order


def _start_of(goal: Goal, name: str) -> Term | None:
    """A form, 0 if none is needed, beyond which a goal looks true."""
    walls = (f for f, _ in inequalities(goal.scope) if slope(f, name) > 0)
    wall = next((f for f in walls if is_integral(f, goal.scope)), None)
    for form in [ZERO] if wall is None else [wall - count for count in _FIRST_TERMS]:
        beyond = goal._replace(scope=goal.scope.given((form, NONNEGATIVE)))
        if not false_point(beyond, _REACHES):
            return form
    return None


def _quantities(proof: Proof, name: str, is_chosen: Callable[[Term], bool]) -> Iterator[Quantity]:
    """The goal's term, divided so that a step or a derivative leaves fewer chosen atoms.

    That is by the cofactor of a logarithm or a harmonic number, or else by one of two products.
    """
    scope = proof.scope
    algebra, ((top, bottom),) = algebra_of([proof.term], scope)
    others = [atom for atom in algebra.atoms if not (name in atom.free and is_chosen(atom))]
    groups, cofactors = [], []
    for powers, cofactor in by_atoms(top, algebra, others).items():
        atoms = [(atom, d) for atom, d in zip(algebra.atoms, powers, strict=True) if d]
        groups.append(prod((algebra.symbols[atom] ** d for atom, d in atoms), start=cofactor))
        logs = [algebra.symbols[atom] ** d for atom, d in atoms if atom.head in ("log", "harmonic")]
        if logs:
            cofactors.append(groups[-1] / prod(logs))
    for divisor in cofactors or (groups if len(groups) == 2 else ()):
        scale = factored(quotient(divisor, bottom, algebra), algebra, scope)
        plain = (signs for signs in (POSITIVE, NEGATIVE) if scope.holds(scale, signs))
        if (signs := next(plain, None) or sampled_signs(scale, scope) - NULL) in (
            POSITIVE,
            NEGATIVE,
        ):
            parts = (quotient(group * min(signs), divisor, algebra) for group in groups)
            term = add(*(factored(part, algebra, scope) for part in parts))
            yield Quantity(term, scale * min(signs))


def _addend_parts(product: Term) -> list[Term]:
    """The parts of a product's factors that are sums."""
    return [part for f in operands(product, "*") if f.head == "+" for part in subterms(f)]


def _cite(theorem: Theorem, values: dict[str, Term], _search: Search, proof: Proof) -> Proof:
    return proof.cite(theorem, values, ONE)
