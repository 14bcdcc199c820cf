"""Which tactics suit a goal, in the order to try them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from exactinduct import limits
from exactinduct.kernel.algebra import Ratio
from exactinduct.kernel.rules import Fact
from exactinduct.kernel.signs import NEGATIVE, NONPOSITIVE, NULL
from exactinduct.kernel.terms import ONE, ZERO, Sum, add, subterms, sums_in
from exactinduct.prover.analysis import strategy as analysis
from exactinduct.prover.core.polynomials import (
    addends,
    algebra_of,
    atoms_in,
    by_atoms,
    expanded,
    expressed,
    factored,
    is_open,
    supports,
    unsettled,
)
from exactinduct.prover.core.proof import Proof, Search, Tactic, UnsettledError, by_algebra
from exactinduct.prover.core.shapes import INFINITE_BINDERS, heads, parts_of
from exactinduct.prover.summation.summands import cut_into_blocks, cut_supports, prepare
from exactinduct.prover.tactics.abel import induct_on_abel_sum
from exactinduct.prover.tactics.arguments import normalise_arguments, sign_bases
from exactinduct.prover.tactics.cases import enumerate_up_to
from exactinduct.prover.tactics.closed_forms import close_general_sum, close_sum, is_entangled
from exactinduct.prover.tactics.descent import descend, strengthen
from exactinduct.prover.tactics.finite_products import close_product, induct_on_product
from exactinduct.prover.tactics.generalise import generalise
from exactinduct.prover.tactics.induction import induct
from exactinduct.prover.tactics.inequalities import (
    by_factors,
    face_upward,
    past_threshold,
    square_roots,
)
from exactinduct.prover.tactics.library import use_conditions, use_library
from exactinduct.prover.tactics.merging import (
    bound_terms,
    complete_sum,
    exchange,
    merge,
    telescope_together,
)
from exactinduct.prover.tactics.positivity import by_interval, by_polynomial
from exactinduct.prover.tactics.unfolding import FOLDED, by_parity, unfold

_FEW_CASES, _MANY_CASES = 3, 40
# When these fail, their reasons say the most.
INDUCTIONS = (induct, descend)


def finish(_search: Search, proof: Proof) -> Proof | None:
    """The kernel's own test is enough, once the term is shown to be defined."""
    if not proof.scope.holds(proof.term, proof.goal.signs):
        return None
    proof.scope.require_defined(proof.term)
    return proof


def settle_signs(_search: Search, proof: Proof) -> None:
    """Split on a sign that keeps a term outside the sums from being reduced."""
    if (form := unsettled(proof.term, proof.scope)) is not None:
        raise UnsettledError(form)


def settle(search: Search, proof: Proof) -> None:
    """Split also on where each product is zero."""
    scope = proof.scope
    settle_signs(search, proof)
    algebra, (value,) = algebra_of([proof.term], scope)
    for atom in (*atoms_in(value.top, algebra), *atoms_in(value.bottom, algebra)):
        for form in supports(atom, scope):
            if is_open(form, scope):
                raise UnsettledError(form)


def settle_spikes(_search: Search, proof: Proof) -> None:
    """Split off the few planes on which a factor such as binomial(0, n - m) is not zero."""
    scope = proof.scope
    for part in (part for part in subterms(proof.term) if part.head == "binomial"):
        forms = supports(scope.reduced(part), scope)
        if len(forms) == 2 and not (forms[0] + forms[1]).free:
            for form in (form for form in forms if is_open(form, scope)):
                raise UnsettledError(form)


def drop_cancelled(_search: Search, proof: Proof) -> Proof | None:
    """Leave out the sums that cancel."""
    totals = [part for part in parts_of(proof.term) if isinstance(part, Sum)]
    if len(set(totals)) == len(totals):
        return None
    algebra, (value,) = algebra_of([proof.term], proof.scope)
    kept = {*atoms_in(value.top, algebra), *atoms_in(value.bottom, algebra)}
    if all(atom in kept for atom in algebra.atoms if atom.height):
        return None
    rest = add(*(factored(part, algebra, proof.scope) for part in addends(value, algebra)))
    if not proof.scope.holds(proof.term - rest, NULL):
        rest = expanded(value.top, algebra) / expanded(value.bottom, algebra)
    return proof.have(Fact(proof.term, NULL, rest), start=by_algebra)


def clear_denominator(_search: Search, proof: Proof) -> Proof | None:
    """An equation with a denominator that is no product is one about its numerator."""
    algebra, ((top, bottom),) = algebra_of([proof.term], proof.scope)
    if len(by_atoms(bottom, algebra)) == 1 and not any(a.height for a in atoms_in(bottom, algebra)):
        return None
    above, below = (expressed(Ratio(p, algebra.one), algebra, proof.scope) for p in (top, bottom))
    return proof.have(Fact(above, NULL, ZERO), ONE / below)


def tactics(search: Search, proof: Proof) -> Iterator[Tactic]:
    present = heads(proof.term)
    if present & FOLDED:
        yield unfold
    yield finish
    yield partial(enumerate_up_to, _MANY_CASES if len(proof.term.free) == 1 else _FEW_CASES)
    if search.library:
        yield use_library
    if present & INFINITE_BINDERS:
        yield from analysis.tactics(search, proof)
        if analysis.is_pending(proof):
            return
    if "Product" in present:
        yield from (close_product, induct_on_product)
    if "Sum" in present:
        yield from (drop_cancelled, close_general_sum)
    count = len(sums_in(proof.scope.reduced(proof.term)))
    yield from (settle_spikes, normalise_arguments, sign_bases)
    if count > 1:
        yield merge
        yield telescope_together
    if proof.goal.signs in (NEGATIVE, NONPOSITIVE):
        yield face_upward
        return
    if proof.goal.signs != NULL:
        yield from (prepare, close_sum, bound_terms, complete_sum) if count else ()
        yield from (settle_signs, by_factors, past_threshold)
        yield from analysis.early_tactics(search, proof)
        yield from () if count else (square_roots, by_polynomial)
        yield from (by_interval, descend, strengthen)
        yield from analysis.late_tactics(search, proof)
    elif not count:
        yield from analysis.early_tactics(search, proof)
        yield from (settle, clear_denominator, generalise, induct)
    elif is_entangled(proof.term, proof.scope):
        yield from (prepare, close_sum, clear_denominator, induct, exchange)
    else:
        yield induct_on_abel_sum
        yield from (generalise, prepare, clear_denominator, induct, close_sum, cut_supports)
    yield from (use_conditions, cut_into_blocks, by_parity)
    yield partial(enumerate_up_to, limits.UNROLLED_TERMS)
