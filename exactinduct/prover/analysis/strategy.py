"""Which of the analytic tactics suit a goal, in the order to try them."""

from collections.abc import Iterator

from exactinduct.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from exactinduct.kernel.terms import E, subterms
from exactinduct.language.text import to_text
from exactinduct.prover.analysis.binders import infinite_in, unknown_in
from exactinduct.prover.analysis.comparison import cancel, compare, converge, induct, merge
from exactinduct.prover.analysis.evaluation import evaluate
from exactinduct.prover.analysis.monotony import by_derivative, by_limit, is_transcendental
from exactinduct.prover.analysis.special_values import (
    match_arguments,
    use_digamma_values,
    use_gamma_multiplication,
)
from exactinduct.prover.core.proof import Proof, Search, StuckError, Tactic
from exactinduct.prover.output.display import public_tree


def tactics(_search: Search, proof: Proof) -> Iterator[Tactic]:
    """For a goal that holds a limit, a series or an integral."""
    yield from (cancel, _evaluate, merge)
    yield induct if proof.goal.signs == NULL else compare
    yield converge


def _evaluate(search: Search, proof: Proof) -> Proof | None:
    if (after := evaluate(search, proof)) is None and (unknown := unknown_in(proof)):
        raise StuckError(f"no closed form was found for {to_text(public_tree(unknown[0]))[:100]}")
    return after


def is_pending(proof: Proof) -> bool:
    """Whether something infinite in the goal is not yet known to have a value."""
    return bool(unknown_in(proof)) or not infinite_in(proof.term)


def early_tactics(_search: Search, proof: Proof) -> Iterator[Tactic]:
    """For a goal that holds none, before any induction."""
    if proof.goal.signs == NULL:
        yield from (match_arguments, use_digamma_values, use_gamma_multiplication)
    elif proof.goal.signs in (POSITIVE, NONNEGATIVE) and not proof.term.height:
        yield by_limit
        atoms = filter(is_transcendental, subterms(proof.scope.reduced(proof.term)))
        if any(
            not proof.scope.is_whole(atom.arguments[-1]) or E in atom.arguments for atom in atoms
        ):
            yield by_derivative
