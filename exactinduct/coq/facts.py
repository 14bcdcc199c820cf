"""What is known at one place in a proof, with a proof of each thing."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple, Self

from exactinduct.coq.document import SIGNS, Document, UnsupportedError, call
from exactinduct.coq.reflection import (
    COMPUTED,
    FIELD,
    Reifier,
    Signed,
    is_arithmetic,
    is_identity,
    listed,
    signs_of,
)
from exactinduct.kernel.knowledge import Condition
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import ANY, Signs
from exactinduct.kernel.terms import Term


class Rewrite(NamedTuple):
    """A proof that the Coq term `left` is the same as `term`; none if Coq sees that by itself."""

    left: str
    term: Term
    proof: str | None = None

    @property
    def evidence(self) -> str:
        return self.proof or f"(refl {self.left})"

    def then(self, other: Rewrite) -> Rewrite:
        both = self.proof and other.proof and f"(trans {self.proof} {other.proof})"
        return Rewrite(self.left, other.term, both or self.proof or other.proof)

    def reversed(self, old: Term) -> Rewrite:
        """For use after another rewrite, where `left` is the text of `old`."""
        return Rewrite("", old, self.proof and f"(sym {self.proof})")

    def forward(self, proof: str, kind: str = "sign") -> str:
        """From a proof about the left side, one about the term."""
        return f"({kind}_same {self.proof} {proof})" if self.proof else proof

    def backward(self, proof: str, kind: str = "sign") -> str:
        return f"({kind}_same (sym {self.proof}) {proof})" if self.proof else proof


class Facts(ABC):
    """The kernel's `scope` says what to try, and `proofs` has a proof of each of its conditions."""

    def __init__(self, document: Document, scope: Scope, proofs: Mapping[Condition, str]) -> None:
        self.document, self.scope, self.proofs = document, scope, proofs
        self.rewrites: dict[object, Rewrite] = {}

    @property
    @abstractmethod
    def absurd(self) -> str | None:
        """A proof of False, if there is no point here."""

    @abstractmethod
    def given(self, proofs: Mapping[Condition, str], index: str | None = None) -> Self:
        """With more conditions, and perhaps a new whole variable."""

    @abstractmethod
    def defined(self, term: Term) -> str:
        """A proof that the term is defined."""

    @abstractmethod
    def whole(self, term: Term) -> str:
        """A proof that the term is defined, and is a whole number."""

    @abstractmethod
    def learn(self, term: Term, proof: str) -> None:
        """Remember that a term is defined, and so are its parts."""

    @abstractmethod
    def plain(self, term: Term) -> Signed:
        """The signs of a defined term, from its structure."""

    @abstractmethod
    def require(self, term: Term, signs: Signs) -> str:
        """A proof that the term is defined and has one of the signs."""

    @abstractmethod
    def reduced(self, term: Term) -> Rewrite:
        """A defined term in simpler functions, as the kernel would write it."""

    def kept(self, term: Term) -> Rewrite:
        return Rewrite(self.document.term(term), term)

    def by(self, old: Term, proof: str, new: Term) -> Rewrite:
        return Rewrite(self.document.term(old), new, proof)

    def stated(self, change: Rewrite) -> Rewrite:
        """The same rewrite, by a lemma of its own."""
        if not change.proof:
            return change
        statement = f"same {change.left} {self.document.term(change.term)}"
        return change._replace(proof=self.document.lemma(statement, change.proof))

    def remembered(self, key: object, find: Callable[[], Rewrite]) -> Rewrite:
        if key not in self.rewrites:
            self.rewrites[key] = self.stated(find())
        return self.rewrites[key]

    def onward(self, old: Term, change: Rewrite) -> Rewrite:
        """The rewrite of a defined term, and then the reduction of what it gives."""
        change = self.stated(change._replace(left=self.document.term(old)))
        self.learn(change.term, change.forward(self.defined(old), "defined"))
        return change.then(self.reduced(change.term))

    def cases(
        self, form: Term, signs: Signs, statement: str, prove: Callable[[Self, Signs], str]
    ) -> str:
        """A statement, from its proofs where the form has these signs and where it has not."""
        branches = []
        for own in (signs, ANY - signs):
            known = self.document.hypothesis(self.document.sign(form, own))
            proof = prove(self.given({(form, own): known}), own)
            branches.append(self.document.lemma(statement, proof, [known]))
        names = SIGNS[signs], SIGNS[ANY - signs]
        return call("by_cases", *names, self.defined(form), *branches, "eq_refl")

    def signed(self, term: Term, signs: Signs, proof: str) -> Signed:
        return Signed(signs, self.document.lemma(self.document.sign(term, signs), proof))

    def unsigned(self, term: Term) -> Signed:
        return Signed(ANY, f"(sign_any {self.defined(term)})")

    def meet(self, term: Term, first: Signed, second: Signed) -> Signed:
        both = first.signs & second.signs
        if both in (first.signs, second.signs, frozenset()):
            return second if both == second.signs != first.signs else first
        return self.signed(term, both, f"(meet {SIGNS[both]} {first.proof} {second.proof} eq_refl)")

    def derive(self, term: Term, reason: Term, known: Mapping[Term, Signed]) -> Signed:
        """The signs of a term that equals `reason` as a rational function of the atoms.

        The reason is arithmetic on terms whose signs are known. It divides by none that may be 0.
        """
        if (signs := signs_of(reason, known)) == ANY:
            return self.unsigned(term)
        if term == reason and term in known:
            return known[term]
        if not is_identity(term, reason, FIELD):
            raise UnsupportedError("the export cannot follow the kernel's algebra")
        reifier, used = Reifier(self.document), dict[Term, int]()

        def place(part: Term) -> int | None:
            is_leaf = part in known or not is_arithmetic(part)
            return used.setdefault(part, len(used)) if is_leaf else None

        how, goal = reifier.expression(reason, place), reifier.expression(term)
        facts = [known.get(part) or self.unsigned(part) for part in used]
        pairs = listed(
            f"(pair {SIGNS[fact.signs]} {reifier.expression(part)})"
            for part, fact in zip(used, facts, strict=True)
        )
        hold = reduce(lambda rest, fact: f"(conj {fact.proof} {rest})", facts[::-1], "I")
        parts = reifier.environment(), pairs, how, SIGNS[signs], goal, hold, self.defined(term)
        return self.signed(term, signs, call("derive", *parts, COMPUTED))
