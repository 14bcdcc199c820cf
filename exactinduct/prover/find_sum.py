"""Find the closed form of a sum, or else its recurrence, and prove it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any

from exactinduct import limits
from exactinduct.errors import ExactInductError
from exactinduct.kernel.algebra import Ratio
from exactinduct.kernel.rules import Goal
from exactinduct.kernel.scope import INTEGER, REAL, Condition, Scope
from exactinduct.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.terms import ZERO, Apply, Linear, Term, add, subterms, variable
from exactinduct.kernel.work import OutOfTimeError
from exactinduct.language import tree
from exactinduct.language.text import relations_to_text, to_text
from exactinduct.prover.api import deadline_after, only_whole, readings
from exactinduct.prover.claim import Claim, Names, restated
from exactinduct.prover.core.polynomials import (
    algebra_of,
    as_vectors,
    expressed,
    factored,
    live_sums,
    restricted,
)
from exactinduct.prover.core.proof import Proof, StuckError
from exactinduct.prover.core.regions import is_integral, project
from exactinduct.prover.decision import decide
from exactinduct.prover.output.display import condition_of, public_tree, readable
from exactinduct.prover.reading import read_expression
from exactinduct.prover.result import Result, Verdict
from exactinduct.prover.search import Search
from exactinduct.prover.summation.recurrences import back
from exactinduct.prover.summation.summands import prepare
from exactinduct.prover.summation.zeilberger import dependencies
from exactinduct.prover.tactics.closed_forms import guess
from exactinduct.prover.tactics.generalise import widened
from exactinduct.prover.tactics.induction import apply_recurrences

_LARGEST_ORDER = 5
# The share of the time that is kept to see whether the sum is undefined somewhere.
_SPARE = 0.15
# The share of what is left for a search that may be made again for whole values.
_WIDER = 0.7


@dataclass(frozen=True, repr=False)
class Summation:
    """`kind` is "closed form", "recurrence" or None; `formula` holds under `conditions`.

    A recurrence is an equation in S, which `definition` gives. `result` is the proof.
    """

    kind: str | None
    formula: str | None
    conditions: str
    definition: str | None
    result: Result

    def __bool__(self) -> bool:
        return self.formula is not None

    def __str__(self) -> str:
        if not self.formula:
            return str(self.result)
        lines = [self.formula, *([f"where {self.definition}"] if self.definition else [])]
        proved = f"proved for {self.conditions}" if self.conditions else "proved"
        return "\n".join([*lines, self.result.with_sorts(proved), *self.result.reading()])

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return self.result._repr_latex_()

    def as_json(self) -> dict[str, Any]:
        own = {"kind": self.kind, "formula": self.formula, "conditions": self.conditions}
        return own | {"definition": self.definition} | self.result.as_json()


def find_sum(
    expression: Any,
    where: Any = "",
    real: Names = (),
    timeout: float = limits.PROOF_SECONDS,
    definitions: Mapping[str, str] | None = None,
    *,
    integer: Names = (),
) -> Summation:
    """The closed form of an expression with sums, or else a recurrence, with a checked proof.

    Variables are whole or real as in `prove`. The answer is true if a formula was found.

    >>> find_sum("Sum(k*binomial(n, k), (k, 0, n))", "n >= 0")
    n*2**(n - 1)
    proved for n >= 0 (whole n)
    """
    deadline = deadline_after(timeout)
    text, claim = read_expression(expression, where, real, integer, definitions)
    found = _summation(text, claim, deadline, timeout * _SPARE)
    return replace(found, result=replace(found.result, was_rewritten=claim.was_rewritten))


def _summation(text: str, claim: Claim, deadline: float, spare: float) -> Summation:
    given, last, reasons = claim.statement, deadline - spare, []
    for whole, statement in readings(claim):
        share = 1 if whole == claim.open else _WIDER
        found = _found(text, statement, monotonic() + (last - monotonic()) * share)
        if isinstance(found, str):
            reasons.append(found)
        elif not whole:
            return found
        else:
            return _narrower(found, claim, whole, (deadline - monotonic()) / 2)
    result = decide(restated(given, f"{text} == {text}"), spare, glance=True).result
    if result.verdict != Verdict.UNDEFINED:
        result = replace(Result.about(given, Verdict.UNDECIDED, reasons[0]), claim=text)
    return Summation(None, None, given.where, None, result)


def _found(text: str, given: Statement, deadline: float) -> Summation | str:
    """A proved formula, or why there is none."""
    search = Search(deadline)
    try:
        goal = given.goal(given.links[0], search.budget)
        for kind, formula, head, extra in _proposals(search, goal, given):
            claim = formula if head else f"{text} == {formula}"
            if result := _proved(claim, given, {head: text} if head else {}, extra, deadline):
                return Summation(kind, formula, result.where, head and f"{head} = {text}", result)
    except OutOfTimeError:
        return "the time ran out before a closed form or a recurrence was proved"
    except (ExactInductError, RecursionError) as error:
        return str(error)
    return "the search found neither a closed form nor a recurrence"


def _narrower(found: Summation, claim: Claim, whole: frozenset[str], seconds: float) -> Summation:
    """A formula for whole values of some undeclared variables, tried for their real ones."""
    proof, reals = found.result, claim.statement.reals
    definitions = proof.certificate["definitions"] if proof.certificate else {}
    wide = Statement(proof.claim, proof.where, reals, definitions, claim.statement.whole_indices)
    decision = decide(wide, seconds, glance=True)
    if decision.result.verdict == Verdict.PROVED:
        return replace(found, result=decision.result)
    if whole == claim.tops and decision.point is None:
        return found
    result = only_whole(decision.result, proof)
    result = replace(result, reason=f"{proof.claim} is {result.reason}")
    return Summation(None, None, claim.statement.where, None, result)


def _proposals(
    search: Search, goal: Goal, given: Statement
) -> Iterator[tuple[str, str, str | None, list[Condition]]]:
    """The kind, the formula, the head of a recurrence's sequence, and conditions it may need."""
    with suppress(StuckError):
        form, bulk = guess(search, goal.term, goal.scope)
        algebra, (value,) = algebra_of([form], bulk)
        form = min(factored(value, algebra, bulk), form, key=lambda term: term.size)
        yield "closed form", to_text(readable(form, bulk)), None, _needs(form, bulk, goal.scope)
    wide = widened(goal.term, goal.scope, (REAL,))
    names = sorted(wide.sorts, key=lambda name: not _is_a_limit(name, goal.term, wide))
    name = tree.fresh_name("S", frozenset(given.functions))
    for order in range(1, _LARGEST_ORDER + 1):
        for moving in (x for x in names if wide.sorts[x] == INTEGER):
            with suppress(StuckError):
                if found := _recurrence(search, goal._replace(scope=wide), moving, order):
                    multipliers, boundary, bulk = found
                    calls = (
                        Apply(name, *(back(variable(x), ((moving, 1),), steps) for x in names))
                        for steps in range(order + 1)
                    )
                    left = add(
                        *(c * call for c, call in zip(multipliers, calls, strict=True) if c != ZERO)
                    )
                    formula = f"{to_text(public_tree(left))} == {to_text(readable(boundary, bulk))}"
                    head = f"{name}({', '.join(names)})"
                    yield "recurrence", formula, head, _needs(boundary, bulk, goal.scope)


def _is_a_limit(name: str, term: Term, scope: Scope) -> bool:
    return any(name in total.upper.free for total in live_sums(term, scope))


def _recurrence(
    search: Search, goal: Goal, name: str, order: int
) -> tuple[list[Term], Term, Scope] | None:
    """Polynomial multipliers of the term and its earlier values, whose total holds no sum."""
    proof = Proof(goal)
    while after := search.advance(prepare, proof):
        proof = after
    steps = ((back(form, ((name, 1),), order), signs) for form, signs in proof.scope.conditions)
    proof = Proof(
        proof.goal._replace(scope=proof.scope.given(*(c for c in steps if not c[0].head)))
    )
    terms: list[Term] = []
    after = search.advance(partial(_lower, terms, name, order), proof)
    if after is None or not terms:
        return None
    algebra, vectors = as_vectors(terms, after.scope)
    totals = [atom for atom in algebra.atoms if atom.height]
    mix = next(dependencies(restricted(vectors, totals, algebra), algebra), {})
    if 0 not in mix or order not in mix:
        return None
    scale = algebra.factor(mix[0])[0]
    ratios = (
        Ratio(mix.get(place, algebra.one * 0) / scale, algebra.one) for place in range(order + 1)
    )
    multipliers = [factored(ratio, algebra, after.scope) for ratio in ratios]
    algebra, (rest,) = algebra_of([add(*map(Term.__mul__, multipliers, terms))], after.scope)
    return multipliers, expressed(rest, algebra, after.scope), after.scope


def _lower(terms: list[Term], name: str, order: int, search: Search, proof: Proof) -> Proof:
    direction = ((name, 1),)
    earlier = [back(proof.term, direction, count) for count in range(order + 1)]
    terms[:], _ = apply_recurrences(earlier, direction, order, search, proof.scope)
    return proof


def _needs(form: Term, bulk: Scope, scope: Scope) -> list[Condition]:
    """Conditions of the case that the search followed, and that keep divisors from zero."""
    for part in subterms(form):
        divides = part.head == "^" and scope.holds(-part.arguments[1], POSITIVE)
        if (
            divides
            and isinstance(base := part.arguments[0], Linear)
            and not scope.holds(base, NONZERO)
        ):
            bulk = bulk.given(
                (
                    base,
                    POSITIVE
                    if is_integral(base, bulk) and 1 in bulk.plain_signs(base)
                    else NONZERO,
                )
            )
    found = project(bulk, [name for name in bulk.sorts if name in scope.sorts])
    return [(term, signs) for term, signs in dict.fromkeys(found) if not scope.holds(term, signs)]


def _proved(
    claim: str, given: Statement, named: Mapping[str, str], extra: list[Condition], deadline: float
) -> Result | None:
    """The proof under as few and as weak further conditions as will do."""

    def attempt(conditions: Iterable[Condition], *more: str) -> Result:
        texts = (relations_to_text([condition_of(*condition)]) for condition in conditions)
        if (left := deadline - monotonic()) <= 0:
            raise OutOfTimeError
        return decide(restated(given, claim, (*texts, *more), named), left / 2, glance=True).result

    if best := attempt([]):
        return best
    edge = best.holds_for
    if not (extra and (best := attempt(extra))):
        options = [(extra, best.holds_for), ([], edge)]
        found = (attempt(conditions, text) for conditions, text in options if text)
        return next(filter(None, found), None)
    with suppress(OutOfTimeError):
        for condition in list(extra):
            term, signs = condition
            others = [other for other in extra if other != condition]
            weaker = [[(term + step, signs)] for step in (2, 1) if signs == NONNEGATIVE]
            dropped: list[list[Condition]] = [[]] if others else []
            for change in dropped + weaker:
                if result := attempt(others + change):
                    best, extra = result, others + change
                    break
    return best
