"""Atoms that are rational multiples or powers of one another, written by one of them."""

from collections.abc import Sequence
from math import lcm

from exactinduct.coq.document import plus, times
from exactinduct.coq.facts import Facts, Rewrite
from exactinduct.coq.gammas import gamma_inverse, harmonic_step, rgamma, rgamma_step
from exactinduct.coq.powers import regrouped
from exactinduct.coq.reflection import atoms_of, is_arithmetic
from exactinduct.coq.rewriting import congruent, equal, folded
from exactinduct.kernel.algebra import family_of
from exactinduct.kernel.terms import MINUS_ONE, ONE, ZERO, Term, number


def reducible(facts: Facts, term: Term) -> list[Term]:
    """The atoms, and the products that are 0. The arithmetic above them needs no folding."""
    if not is_arithmetic(term) or (term.head == "*" and facts.scope.reduced(term) == ZERO):
        return [term]
    return [part for argument in term.arguments for part in reducible(facts, argument)]


class Families:
    """The leaders are the greatest rgamma, which needs no division, and the least harmonic."""

    def __init__(self, facts: Facts, terms: Sequence[Term]) -> None:
        self.facts = facts
        self._places: dict[object, set[int]] = {}
        self._found: dict[Term, Rewrite] = {}
        for family, place in (family_of(atom) for term in terms for atom in atoms_of(term)):
            self._places.setdefault(family, set()).add(place)

    def reduced(self, term: Term) -> Rewrite:
        """The term with each reducible part reduced, and in the leaders."""
        facts = self.facts
        if reducible(facts, term) == [term]:
            change = facts.reduced(term)
            change = change.then(self.led(change.term))
        else:
            change = congruent(term.head, [self.reduced(part) for part in term.arguments])
        return facts.stated(change._replace(left=facts.document.term(term)))

    def led(self, term: Term) -> Rewrite:
        """The term in the leaders, with nothing folded."""
        if term not in self._found:
            change = self._led(term)._replace(left=self.facts.document.term(term))
            self._found[term] = self.facts.stated(change)
        return self._found[term]

    def _led(self, term: Term) -> Rewrite:
        facts = self.facts
        if not term.arguments:
            return facts.kept(term)
        if is_arithmetic(term):
            return congruent(term.head, [self.led(part) for part in term.arguments])
        family, place = family_of(term)
        places, x = self._places.get(family, {place}), term.arguments[0]
        if term.head == "gamma":
            inverse = congruent("^", [self.led(rgamma(x)), facts.kept(MINUS_ONE)])
            return gamma_inverse(facts, x).then(inverse)
        if term.head == "rgamma" and place < max(places):
            after = folded(facts, rgamma(plus(x, ONE)))
            product = congruent("*", [self.led(x), after.then(self.led(after.term))])
            return rgamma_step(facts, x).then(product)
        if term.head == "harmonic" and place > min(places):
            step = harmonic_step(facts, *term.arguments)
            return step.then(self.led(step.term))
        if term.head == "^" and (count := lcm(*places) // max(place, 1)) > 1:
            unit = term.arguments[1] / count
            exponent = equal(facts, term.arguments[1], times(unit, number(count)))
            return congruent("^", [facts.kept(x), exponent]).then(regrouped(facts, x, unit, count))
        return facts.kept(term)
