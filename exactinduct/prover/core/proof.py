"""Proofs under construction. Each method applies a kernel rule and records the step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from exactinduct.kernel import rules
from exactinduct.kernel.rules import Fact, Goal, Lemma
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NULL, OPERATORS, Signs
from exactinduct.kernel.terms import ZERO, Rational, Sum, Term, sums_in, variable

if TYPE_CHECKING:
    from exactinduct.prover.core.search import Search

# A step as a certificate holds it, with terms, holes and theorems for text, proofs and numbers.
# Keys that begin with an underscore are remarks for the explanation.
Step = dict[str, Any]
Point = dict[str, Rational]
# A tactic makes progress on a proof, or gives None if it has nothing to offer.
Tactic = Callable[["Search", "Proof"], "Proof | None"]
# What to do with a fact: "rewrite", "note", or subtract this multiple of it.
Use = str | Term


class StuckError(Exception):
    """The search failed. `point` is where the goal that it failed on is false, if that is known."""

    def __init__(self, reason: str, point: Point | None = None) -> None:
        super().__init__(reason)
        self.point = point


class UnsettledError(Exception):
    """A tactic must know the sign of a linear form; form >= 0 is the likelier side."""

    def __init__(self, form: Term) -> None:
        super().__init__()
        self.form = form


@dataclass(eq=False)
class Hole:
    """A premise that is proved later, starting with `tactic` if there is one."""

    goal: Goal
    tactic: Tactic | None = None
    steps: Sequence[Step] | None = None


@dataclass(eq=False)
class Theorem:
    """A lemma, with no steps while it is being proved."""

    lemma: Lemma
    steps: Sequence[Step] | None = None


class Proof(NamedTuple):
    """The steps so far, and the goal that they leave."""

    goal: Goal
    steps: tuple[Step, ...] = ()

    @property
    def scope(self) -> Scope:
        return self.goal.scope

    @property
    def term(self) -> Term:
        return self.goal.term

    def cases(self, form: Term, tactic: Tactic | None = None) -> Proof:
        """Go on where form >= 0."""
        below, above = rules.cases(self.goal, form)
        return self._then(above, rule="cases", form=form, proof=Hole(below, tactic))

    def fix(self, name: str, value: Term) -> Proof:
        goal = rules.fix(self.goal, name, value)
        left = Fact(goal.term, goal.signs, ZERO)
        return self._then(goal, rule="fix", variable=name, value=value, _fact=left)

    def quotient(self, form: Term, divisor: int) -> tuple[Proof, Term]:
        name = self.scope.fresh("q")
        goal = rules.quotient(self.goal, name, form, divisor)
        step = {"variable": name, "form": form, "divisor": divisor}
        return self._then(goal, rule="quotient", **step), variable(name)

    def split(self, total: Sum, at: Term) -> Proof:
        goal = rules.split(self.goal, total, at)
        return self._then(goal, rule="split", sum=self._place(total), at=at, _sum=total)

    def narrow(self, total: Sum, lower: Term, upper: Term) -> Proof:
        """Cut off both ends of a sum, leaving the part between the new limits."""
        proof = self if lower == total.lower else self.split(total, lower - 1)
        return proof if upper == total.upper else proof.split(total.over(lower, total.upper), upper)

    def reindex(self, total: Sum, shift: Term, reverse: bool) -> Proof:
        goal = rules.reindex(self.goal, total, shift, reverse)
        step = {"sum": self._place(total), "shift": shift, "reverse": reverse, "_sum": total}
        return self._then(goal, rule="reindex", **step)

    def exchange(self, total: Sum, result: Sum) -> Proof:
        goal = rules.exchange(self.goal, total, result)
        return self._then(goal, rule="exchange", sum=self._place(total), result=result, _sum=total)

    def termwise(
        self,
        total: Sum,
        name: str,
        parts: Sequence[tuple[Term, Term]],
        telescope: Term = ZERO,
        signs: Signs = NULL,
        use: Use = "rewrite",
        tactic: Tactic | None = None,
    ) -> Proof:
        premise, fact = rules.termwise(self.goal, total, name, parts, telescope, signs)
        step = {
            "sum": self._place(total),
            "index": name,
            "parts": [{"times": times, "term": term} for times, term in parts],
            "telescope": telescope,
            "relation": OPERATORS[signs],
        }
        return self._use(fact, use, rule="termwise", **step, proof=Hole(premise, tactic))

    def have(
        self,
        fact: Fact,
        use: Use = "rewrite",
        start: Callable[[Proof], Proof] | None = None,
        **remarks: object,
    ) -> Proof:
        """`start` takes the first steps of the fact's proof at once, so that its needs show."""
        premise = Proof(rules.have(self.goal, fact))
        begun = start(premise) if start else premise
        hole = Hole(premise.goal, (lambda _search, _proof: begun) if start else None)
        step: Step = {} if fact.left == self.term else {"left": fact.left}
        step |= {"relation": OPERATORS[fact.signs], "right": fact.right}
        return self._use(fact, use, rule="have", **step, proof=hole, **remarks)

    def cite(
        self, theorem: Theorem, values: Mapping[str, Term] | None = None, use: Use = "rewrite"
    ) -> Proof:
        values = {name: term for name, term in (values or {}).items() if term != variable(name)}
        fact = rules.cite(self.goal, theorem.lemma, values, theorem.steps is None)
        return self._use(fact, use, rule="cite", lemma=theorem, values=values)

    def _use(self, fact: Fact, use: Use, **step: object) -> Proof:
        if isinstance(use, Term):
            goal = rules.subtract(self.goal, fact, use)
            return self._then(goal, **step, use="subtract", times=use, _fact=fact)
        goal = (rules.rewrite if use == "rewrite" else rules.note)(self.goal, fact)
        return self._then(goal, **step, use=use, _fact=fact)

    def _place(self, total: Sum) -> int:
        if total not in (found := sums_in(self.term)):
            raise StuckError("two sums overlap in a way that the search does not follow")
        return found.index(total)

    def _then(self, goal: Goal, **step: object) -> Proof:
        return Proof(goal, (*self.steps, step))
