"""Scopes: variables, a region and known facts, and what is plainly defined or signed there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, reduce as fold
from math import floor

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.kernel import signs as sign
from exactinduct.kernel.polynomials import polynomial_signs
from exactinduct.kernel.reduction import reduce
from exactinduct.kernel.region import Constraint, Region, primitive_part
from exactinduct.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from exactinduct.kernel.terms import Linear, Sum, Term, constant_of, subterms, variable
from exactinduct.kernel.work import Budget, RejectedError, UnprovedError
from exactinduct.language.tree import fresh_name

INTEGER, REAL, GENERIC = "integer", "real", "generic"
# The term is defined, and has one of the signs.
Condition = tuple[Term, Signs]


class Scope:
    """The points at which some conditions hold.

    What is shown in a scope is true at each of its points, with one allowance: for each choice
    of the other variables, it may fail on a set of values of the generic ones that has
    measure zero.
    """

    def __init__(
        self, sorts: Mapping[str, str], conditions: Iterable[Condition], budget: Budget
    ) -> None:
        if len(sorts) > limits.PROOF_VARIABLES:
            raise LimitError(f"a proof has more than {limits.PROOF_VARIABLES} variables")
        self.sorts, self.budget = sorts, budget
        self.conditions = tuple(dict.fromkeys(conditions))
        self.generic = frozenset(name for name in sorts if sorts[name] == GENERIC)
        constraints: set[Constraint] = set()
        self.facts: dict[Term, Signs] = {}
        for term, signs in self.conditions:
            if not term.free <= sorts.keys():
                raise RejectedError("a condition has an unknown variable")
            if isinstance(term, Linear) and signs != NONZERO and self.generic.isdisjoint(term.free):
                sides = (side for side in (1, -1) if -side not in signs)
                constraints.update((term.scaled(side), 0 in signs) for side in sides)
            elif signs != NULL:
                self.facts[term] = signs & self.facts.get(term, ANY)
        reals = frozenset(name for name in sorts if sorts[name] != INTEGER)
        self.region = Region(frozenset(constraints), reals)
        self._defined = {
            part for term, _ in self.conditions if term.head for part in subterms(term)
        }
        budget.spend(len(self._defined) + len(sorts))
        # Reductions and signs depend on nothing else, so scopes that agree in this share them.
        # In particular, neither asks whether a term is 0, which reads the other conditions.
        known = (self.region, self.generic, tuple(self.facts.items()))
        self._reduced, self._signs = budget.memory.setdefault(known, ({}, {}))

    def given(self, *conditions: Condition) -> Scope:
        return Scope(self.sorts, (*self.conditions, *conditions), self.budget)

    def with_integer(self, name: str, *conditions: Condition) -> Scope:
        if name in self.sorts:
            raise RejectedError(f"the variable {name} is not new")
        return Scope({**self.sorts, name: INTEGER}, (*self.conditions, *conditions), self.budget)

    def inside(self, total: Sum, name: str) -> Scope:
        """The scope of a sum's body, with `name` as its index."""
        self.require_whole(total.lower, total.upper)
        above, below = variable(name) - total.lower, total.upper - variable(name)
        return self.with_integer(name, (above, NONNEGATIVE), (below, NONNEGATIVE))

    def fresh(self, stem: str) -> str:
        return fresh_name(stem, frozenset(self.sorts))

    def is_empty(self) -> bool:
        self.budget.spend(len(self.region.constraints) * len(self.sorts))
        return self.region.is_empty() or any(
            isinstance(term, Linear) and not self.plain_signs(term) for term in self.facts
        )

    def is_whole(self, term: Term) -> bool:
        """Whether the term is a polynomial with integer coefficients in integer variables."""
        if isinstance(term, Linear):
            numbers = (term.constant, *term.coefficients.values())
            return self.region.reals.isdisjoint(term.free) and all(type(c) is int for c in numbers)
        if term.head == "^" and (constant_of(term.arguments[1]) or -1) < 0:
            return False
        return term.head in ("+", "*", "^") and all(map(self.is_whole, term.arguments))

    def require_whole(self, *terms: Term) -> None:
        if not all(isinstance(term, Linear) and self.is_whole(term) for term in terms):
            raise RejectedError("a limit or an integer variable is not a whole linear form")

    def is_regular(self, x: Term) -> bool:
        """Whether x, which is defined, avoids 0, -1, -2, ..., the poles of gamma."""
        if isinstance(x, Linear):
            # Less a whole form, x is `rest`. It is enough that `rest` is never whole.
            kept = (e for e in x.coefficients.items() if not self.is_whole(Linear(dict([e]))))
            rest = Linear(dict(kept), x.constant) if x.free & self.region.reals else x
            if rest.free & self.generic or self.holds(x, POSITIVE):
                return True
            if self.is_whole(rest - rest.constant):
                return rest.constant.denominator > 1
            low = self.region.least(rest)
            below = rest - floor(low[0] if low else 0)
            return self.holds(below, POSITIVE) and self.holds(below - 1, NEGATIVE)
        moves = not self.generic.isdisjoint(x.free) and polynomial_signs(x, self, moving=True)
        return moves == NONZERO or self.holds(x, POSITIVE)

    def require_defined(self, term: Term) -> None:
        """Checked on the term as written, before anything cancels."""
        if isinstance(term, Linear) or term in self._defined:
            return
        self.budget.spend()
        if isinstance(term, Sum):
            name = self.fresh(term.hint)
            inner = self.inside(term, name)
            try:
                if not inner.is_empty():
                    inner.require_defined(term.at(variable(name)))
            except UnprovedError as error:
                error.inside.append((term, name))
                raise
        else:
            for part in term.arguments:
                self.require_defined(part)
            self._require_domain(term.head, *term.arguments[:2])
        self._defined.add(term)

    def _require_domain(self, head: str, x: Term, k: Term | None = None) -> None:
        if k is None:
            if head == "gamma" and not self.is_regular(x):
                raise UnprovedError(x, POSITIVE)
        elif head in ("binomial", "rf") and not self.is_whole(k):
            # The gamma form, which is also right if k happens to be whole.
            for argument in (x, x + k) if head == "rf" else (x + 1, k + 1, x - k + 1):
                self._require_domain("gamma", argument)
        elif head == "rf" and not self.holds(k, NONNEGATIVE):
            if not (self.is_regular(x + k) or self.is_regular(-x + 1)):
                raise UnprovedError(k, NONNEGATIVE) if k.free else UnprovedError(x + k, POSITIVE)
        elif head == "^" and not self.is_whole(k):
            self.require(x, NONNEGATIVE if self.holds(k, POSITIVE) else POSITIVE)
        elif head == "^" and not self.holds(k, NONNEGATIVE):
            self.require(x, NONZERO)

    def require(self, term: Term, signs: Signs) -> None:
        self.require_defined(term)
        if not self.holds(term, signs):
            raise UnprovedError(term, signs)

    def holds(self, term: Term, signs: Signs) -> bool:
        """Whether a defined term is shown to have one of the signs."""
        if isinstance(term, Linear):
            return self.plain_signs(term) <= signs
        if signs == NULL:
            return (term, NULL) in self.conditions or polynomial_signs(
                term, self, wanted=NULL
            ) == NULL
        known = self.facts.get(term, ANY) & self.plain_signs(self.reduced(term))
        return known <= signs or known & polynomial_signs(term, self) <= signs

    def reduced(self, term: Term) -> Term:
        if isinstance(term, Linear):
            return term
        if term not in self._reduced:
            self.budget.spend(len(term.arguments))
            self._reduced[term] = reduce(term, self)
        return self._reduced[term]

    @cached_property
    def reduced_facts(self) -> list[Condition]:
        """Reduced with the help of the region alone, since a fact cannot help to reduce itself."""
        linear = (c for c in self.conditions if isinstance(c[0], Linear))
        bare = Scope(self.sorts, linear, self.budget) if any(f.head for f in self.facts) else self
        return [(bare.reduced(fact), signs) for fact, signs in self.facts.items() if fact.head]

    def plain_signs(self, term: Term) -> Signs:
        """The signs that a reduced term can have, read off its structure."""
        if term not in self._signs:
            self._signs[term] = ANY  # In case a fact leads back to this term.
            try:
                found = self._linear_signs(term) if isinstance(term, Linear) else self._read(term)
            finally:
                del self._signs[term]
            self._signs[term] = found & self.facts.get(term, ANY)
        return self._signs[term]

    def _linear_signs(self, form: Linear) -> Signs:
        if not form.free:
            return POSITIVE if form.constant > 0 else NEGATIVE if form.constant else NULL
        if not self.generic.isdisjoint(form.free):
            return NONZERO
        self.budget.spend(len(self.region.constraints) * len(self.sorts))
        found = ANY
        for side in (1, -1):
            bound = self.region.least(form, side)
            if bound and bound[0] >= 0:
                found -= {-side} if bound == (0, True) else {-side, 0}
            if len(found) == 1:
                return found
        scale = primitive_part(form)[0]
        for fact in self.facts:
            if isinstance(fact, Linear) and fact.free == form.free and self.facts[fact] == NONZERO:
                twins = (
                    fact.scaled(side * Fraction(scale) / primitive_part(fact)[0])
                    for side in (1, -1)
                )
                found -= NULL if form in twins else frozenset()
        on_lattice = form.constant % scale == 0 or not self.region.reals.isdisjoint(form.free)
        return found if on_lattice else found - NULL

    def _read(self, term: Term) -> Signs:
        if isinstance(term, Sum):
            name = self.fresh(term.hint)
            inner = self.inside(term, name)
            each = inner.plain_signs(inner.reduced(term.at(variable(name))))
            total = each | sign.plus(each, each)
            return total if self.holds(term.upper - term.lower, NONNEGATIVE) else total | NULL
        x, k = term.arguments[0], term.arguments[-1]
        match term.head:
            case "+" | "*":
                parts = map(self.plain_signs, term.arguments)
                return fold(sign.plus if term.head == "+" else sign.times, parts)
            case "^" if isinstance(count := constant_of(k), int):
                return sign.raised(self.plain_signs(x), count)
            case "^" | "gamma" | "rgamma" if self.holds(x, POSITIVE):
                return POSITIVE
            case "^" if self.holds(x, NONNEGATIVE):
                return NONNEGATIVE
            case "^" if self.holds(x, NONZERO):
                return NONZERO
            case "gamma" | "rgamma" if term.head == "gamma" or self.is_regular(x):
                return NONZERO
            case "rgamma" if self.is_whole(x):
                return NONNEGATIVE
        return ANY
