"""Series and integrals with no closed form: relate them to each other, or bound them termwise."""

from functools import partial
from itertools import permutations

from exactinduct.kernel.analysis.steps import LIMITS, Converge, Cut
from exactinduct.kernel.rules import Fact, Goal, Theorem
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs, times
from exactinduct.kernel.terms import ONE, ZERO, Binder, Linear, Term, replace, substitute, variable
from exactinduct.prover.analysis.binders import (
    Opened,
    infinite_in,
    least_order,
    opened,
    unknown_in,
)
from exactinduct.prover.analysis.integrals import changed
from exactinduct.prover.analysis.relations import Relation, related, weights
from exactinduct.prover.core.points import false_point, sampled_signs
from exactinduct.prover.core.polynomials import (
    algebra_of,
    coefficients,
    expressed,
    quotient,
    tidied,
    unsettled,
)
from exactinduct.prover.core.proof import Proof, Search, StuckError, UnsettledError, Use, using
from exactinduct.prover.summation.recurrences import Direction, back, moves
from exactinduct.prover.tactics.induction import as_lemma, directions, stepped_back

_DIRECTIONS = 4


def cancel(_search: Search, proof: Proof) -> Proof | None:
    """Drop the series and integrals that are known to converge and that cancel."""
    if not infinite_in(proof.term) or unknown_in(proof):
        return None
    simpler = tidied(proof.term, proof.scope)
    return None if infinite_in(simpler) else proof.have(Fact(proof.term, NULL, simpler))


def converge(search: Search, proof: Proof) -> Proof | None:
    """Note that each converges, with its sign if that is plain."""
    start = proof
    if proof.goal.signs == NULL and infinite_in(tidied(proof.term, proof.scope)):
        return None
    for whole in _ranges(search, proof):
        options = (POSITIVE, NEGATIVE, NONNEGATIVE, NEGATIVE | NULL)
        signs = next((s for s in options if whole.inner.holds(whole.body, s)), NULL)
        proof = _converge(
            opened(search, proof, whole.binder), NULL if start.goal.signs == NULL else signs, "note"
        )
    return None if proof is start else proof


def merge(search: Search, proof: Proof) -> Proof | None:
    """Write one by another with a like body, once their ranges agree."""
    for ours, theirs in permutations(_ranges(search, proof), 2):
        if ours.binder.head != theirs.binder.head:
            continue
        (lower, *upper), (start, *end) = ours.binder.bounds, theirs.binder.bounds
        found = related(ours, [other := theirs.binder.at(ours.index)])
        if found and ours.binder.bounds == theirs.binder.bounds:
            return ours.decompose(*found)
        if found and lower != start and proof.scope.holds(lower - start, NONNEGATIVE):
            return proof.then(Cut(ours.binder, start))
        is_mirror = upper and end and ours.binder.head == "Integral" and not found
        if is_mirror and related(ours, [ours.at(other, ONE - ours.index)]):
            return changed(ours, ONE - ours.index, (ONE - upper[0], ONE - lower))
    return None


def induct(search: Search, proof: Proof) -> Proof | None:
    """An equation, by a recurrence of first order for its series or integral."""
    lemma = as_lemma(proof)
    scope = Scope(lemma.sorts, lemma.conditions, search.budget)
    failure = None
    for direction, wall in directions(proof.term, scope)[:_DIRECTIONS]:
        if all(back(w.binder, direction) == w.binder for w in _ranges(search, proof)):
            continue
        try:
            theorem = search.theorem(lemma._replace(measure=wall), partial(_step, direction))
            return proof.cite(theorem)
        except StuckError as stuck:
            failure = stuck
    if failure:
        raise failure
    return None


def _step(direction: Direction, theorem: Theorem, search: Search, start: Proof) -> Proof:
    proof = stepped_back(start, theorem.lemma, direction, 1)
    for binder in infinite_in(start.term):
        whole, before = opened(search, proof, binder), back(binder, direction)
        assert isinstance(before, Binder)
        if before == binder:
            continue
        if (form := unsettled(before.at(whole.index), whole.inner)) is not None:
            raise UnsettledError(form)
        if before.bounds != binder.bounds:
            raise StuckError("no recurrence of first order was found")
        proof = whole.decompose(*_by_earlier(whole, before.at(whole.index)))
    earlier = back(start.term, direction)
    multipliers = weights(proof.term, [earlier], infinite_in(earlier), proof.scope)
    if multipliers is None:
        raise StuckError("no recurrence of first order was found")
    return proof.cite(theorem, moves(direction, 1), multipliers[0])


def _by_earlier(whole: Opened, earlier: Term) -> Relation:
    """Failing a recurrence, the difference of the two bodies may have a primitive."""
    if found := related(whole, [earlier]):
        return found
    if found := related(whole, [], tidied(whole.body - earlier, whole.inner)):
        return [(ONE, earlier)], found[1]
    raise StuckError("no recurrence of first order was found")


def compare(search: Search, proof: Proof) -> Proof | None:
    """Take the rest of an inequality for the change in a primitive, and compare the bodies."""
    if len(ranges := _ranges(search, proof)) != 1 or proof.goal.signs - NULL not in (
        POSITIVE,
        NEGATIVE,
    ):
        return None
    (whole,), scope = ranges, proof.scope
    algebra, ((top, bottom),) = algebra_of([proof.term], scope)
    if len(parts := coefficients(top, algebra.symbols[whole.binder])) != 2:
        return None
    rest, weight = (
        expressed(quotient(a, b, algebra), algebra, scope) for a, b in (parts, (parts[1], bottom))
    )
    primitive: Term = ZERO
    for end, side in zip(whole.binder.bounds, (1, -1), strict=False):
        if isinstance(end, Linear) and (names := end.free & rest.free):
            x, slope = variable(name := min(names)), end.coefficients[min(names)]
            primitive = substitute(rest, {name: x + (whole.index - end) / slope}) * side
    if primitive.height or weight.height:
        return None
    body = tidied(whole.body - whole.interval(1).density(primitive), whole.inner)
    signs = sampled_signs(body, whole.inner) | (proof.goal.signs & NULL)
    if signs - NULL not in (POSITIVE, NEGATIVE):
        return None
    proof = whole.decompose([(ONE, body)], primitive)
    left = tidied(replace(proof.term, whole.with_body(body), ZERO), scope)
    is_helpful = times(signs, sampled_signs(weight, scope)) <= proof.goal.signs | NULL
    if not is_helpful or false_point(Goal(scope, left, proof.goal.signs | NULL), (0, 1, 3)):
        return None
    return _converge(opened(search, proof, whole.with_body(body)), signs, weight)


def _converge(whole: Opened, signs: Signs, use: Use) -> Proof:
    def attempt(order: int) -> Proof:
        return whole.proof.then(Converge(whole.binder, whole.name, signs, order, **using(use)))

    return least_order(attempt)[0]


def _ranges(search: Search, proof: Proof) -> list[Opened]:
    """The series and integrals that are not yet known to converge."""
    return [
        opened(search, proof, binder) for binder in unknown_in(proof) if binder.head not in LIMITS
    ]
