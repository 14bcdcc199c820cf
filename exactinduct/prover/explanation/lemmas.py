"""The lemmas that an explanation states. Restatements and special cases get no number."""

from collections.abc import Sequence
from contextlib import suppress

from exactinduct.errors import ExactInductError
from exactinduct.kernel.rules import Inference, Theorem
from exactinduct.kernel.scope import INTEGER, Scope
from exactinduct.kernel.signs import Signs
from exactinduct.kernel.steps import Cite
from exactinduct.kernel.terms import ZERO, Term
from exactinduct.prover.core.proof import inferences
from exactinduct.prover.explanation.lines import in_words
from exactinduct.prover.summation.recurrences import Recurrence

Steps = Sequence[Inference]


class Lemmas:
    """`theorems` are those of the certificate, each after the ones that it cites."""

    def __init__(self, theorems: Sequence[Theorem]) -> None:
        self._places = {theorem: place for place, theorem in enumerate(theorems)}
        self.numbers: dict[Theorem, int] = {}
        self._written: set[Theorem] = set()
        # The one that is being proved.
        self.own: Theorem | None = None

    def is_hypothesis(self, taken: Inference) -> bool:
        return isinstance(taken.step, Cite) and taken.step.lemma is self.own

    def named(self, steps: Steps) -> str:
        """Such as "Lemmas 1 and 2", for those that the steps cite. Each now has a number."""
        found = set()
        for step, before, *_ in inferences(steps):
            if isinstance(step, Cite):
                theorem = self._standing_for(step, before.scope)
                found.add(self.numbers.setdefault(theorem, len(self.numbers) + 1))
        listed = in_words(map(str, sorted(found)))
        return listed and f"Lemma{'s' if len(found) > 1 else ''} {listed}"

    def _standing_for(self, cite: Cite, scope: Scope) -> Theorem:
        """A numbered lemma may serve instead, if it comes before the one being proved."""
        theorem = innermost(cite.lemma)
        limit = self._places[self.own] if self.own else len(self._places)
        earlier = (t for t in self.numbers if self._places[t] < limit and not cite.values)
        return next((t for t in earlier if _covers(t, theorem, scope)), theorem)

    def next_unwritten(self) -> Theorem | None:
        theorem = next((t for t in self.numbers if t not in self._written), None)
        self._written.update(filter(None, [theorem]))
        return theorem


def innermost(theorem: Theorem) -> Theorem:
    """The most general of some lemmas that only restate one another."""
    while inner := restated_by(*_gist(theorem), theorem.steps or ()):
        theorem = inner
    return theorem


def restated_by(term: Term, signs: Signs, steps: Steps) -> Theorem | None:
    """The lemma that is the whole of a proof, if it says the same thing."""
    if len(steps) == 1 and isinstance(cite := steps[0].step, Cite) and not cite.values:
        return cite.lemma if _gist(cite.lemma) == (term, signs) else None
    return None


def method(theorem: Theorem) -> str:
    """How a lemma is proved, such as " by induction"; or nothing."""
    has_recurrence = any(isinstance(t.remark, Recurrence) for t in inferences(theorem.steps))
    if theorem.lemma.measure == ZERO:
        return " by telescoping" if has_recurrence else ""
    return " by a recurrence" if has_recurrence else " by induction"


def _gist(theorem: Theorem) -> tuple[Term, Signs]:
    fact = theorem.lemma.fact
    return fact.left - fact.right, fact.signs


def _covers(known: Theorem, wanted: Theorem, scope: Scope) -> bool:
    whole = (name for name, sort in known.lemma.sorts.items() if sort == INTEGER)
    if _gist(known) != _gist(wanted) or any(scope.sorts.get(x) != INTEGER for x in whole):
        return False
    with suppress(ExactInductError):
        return all(scope.holds(*condition) for condition in known.lemma.conditions)
    return False
