"""Prove, refute or leave undecided."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from time import monotonic
from typing import Any, NamedTuple

from exactinduct import limits
from exactinduct.errors import ExactInductError, InputError, LimitError, UndecidedError
from exactinduct.kernel.certificate import check, load
from exactinduct.kernel.definitions import expand
from exactinduct.kernel.rules import Fact, Lemma
from exactinduct.kernel.scope import Condition, Scope
from exactinduct.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, RELATIONS
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import ZERO, number
from exactinduct.kernel.work import Budget, OutOfTimeError, RejectedError
from exactinduct.language.parser import parse_relations
from exactinduct.language.text import relations_to_text
from exactinduct.language.tree import Relation
from exactinduct.prover.core.points import false_point
from exactinduct.prover.core.proof import Point, Step, StuckError, Theorem
from exactinduct.prover.core.regions import at, distances, samples, walls
from exactinduct.prover.core.search import Search
from exactinduct.prover.output.certificate import certificate_of, certificate_text
from exactinduct.prover.output.display import condition_of
from exactinduct.prover.output.explain import Outline
from exactinduct.prover.refutation.counterexamples import (
    Failure,
    candidates,
    critical,
    first_failure,
)
from exactinduct.prover.result import Result, Verdict

_WITNESS_REACHES = (0, 1, 2, 3, 5, 8, 20, 100) * 12
_NEAR = 9
_EDGE_REACHES = (0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 9, 30)
# Shares of the time: a first try at a proof, a look for a counterexample, and the final check.
_FIRST_TRY, _SWEEP, _CHECK = 0.15, 0.25, 0.2
_LONGEST_FIRST_TRY = 1.5
# The work spent on finding where a false claim does hold.
_EDGE_WORK, _EDGE_TRIES = 400_000, 2


class _Outcome(NamedTuple):
    verdict: Verdict
    reason: str = ""
    steps: Sequence[Step] = ()
    failure: Failure | None = None


def prove(
    claim: Any,
    where: Any = "",
    real: Iterable[Any] | str = (),
    timeout: float = limits.PROOF_SECONDS,
    definitions: Mapping[str, str] | None = None,
) -> Result:
    """Decide a claim for all values that meet `where`, within about `timeout` seconds.

    Variables are integers unless they are named in `real`. A chain such as `A == B <= C`, or a
    list of equal expressions, is a derivation. The claim and the conditions may be text or SymPy
    relations.
    """
    return Session().prove(statement_of(claim, where, real, definitions), timeout)


def statement_of(
    claim: Any, where: Any, real: Iterable[Any] | str, definitions: Mapping[str, str] | None
) -> Statement:
    names = real.replace(",", " ").split() if isinstance(real, str) else list(map(str, real))
    if isinstance(claim, str) and isinstance(where, str):
        return Statement(claim, where, names, definitions or {})
    from exactinduct.prover.from_sympy import statement_from_sympy

    return statement_from_sympy(claim, where, names, definitions or {})


class Session:
    """Proves statements in turn, and can keep some as lemmas for the later ones."""

    def __init__(self) -> None:
        self.library: list[Theorem] = []

    def prove(self, statement: Statement, timeout: float, keep: bool = False) -> Result:
        deadline, outcomes = deadline_after(timeout), []
        search = Search(deadline, self.library)
        for place, link in enumerate(statement.links, 1):
            share = 1 if place == len(statement.links) else 0.5
            outcomes.append(_decide(statement, link, search, (deadline - monotonic()) * share))
            if outcomes[-1].failure:
                break
        if any(outcome.verdict != Verdict.PROVED for outcome in outcomes):
            search.budget.deadline, search.budget.work = deadline, _EDGE_WORK
            return _unproved(statement, outcomes, search)
        proofs = [outcome.steps for outcome in outcomes]
        try:
            certificate = _checked(statement, proofs, max(deadline, monotonic() + timeout * _CHECK))
        except (ExactInductError, OutOfTimeError) as error:
            reason = str(error) or "the time ran out while the kernel was checking the proof"
            return _result(statement, Verdict.UNDECIDED, reason)
        if keep:
            self.library += map(_theorem, [statement] * len(proofs), statement.links, proofs)
        search.budget.deadline = float("inf")
        return _result(
            statement,
            Verdict.PROVED,
            "the kernel checked the proof",
            steps=_listed(statement, outcomes),
            certificate=certificate,
            outline=Outline(statement, proofs),
        )


def deadline_after(timeout: float) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError("the timeout must be a positive number of seconds")
    return monotonic() + timeout


def region_of(statement: Statement, budget: Budget) -> Scope:
    """The scope of those conditions that the kernel can read."""
    conditions: list[Condition] = []
    for link in statement.conditions:
        with suppress(UndecidedError, LimitError):
            conditions.append((to_term(link.left) - to_term(link.right), RELATIONS[link.operator]))
    return Scope(statement.sorts, conditions, budget)


def _decide(statement: Statement, link: Relation, search: Search, seconds: float) -> _Outcome:
    start, budget = monotonic(), search.budget
    budget.deadline = start + min(seconds * _FIRST_TRY, _LONGEST_FIRST_TRY)
    outcome, hint = _search(statement, link, search)
    was_cut_short = monotonic() > budget.deadline
    if outcome.verdict == Verdict.PROVED:
        return outcome
    budget.deadline = min(start + seconds, monotonic() + seconds * _SWEEP)
    failure = _sweep(statement, link, hint, budget)
    if not failure and was_cut_short:
        budget.deadline = start + seconds * 0.95
        outcome, hint = _search(statement, link, search)
        budget.deadline = start + seconds
        failure = _sweep(statement, link, hint, budget) if hint is not None else None
    if not failure:
        return outcome
    place = ", ".join(f"{name} = {value}" for name, value in failure.values.items())
    place = f"at {place}, " * bool(place)
    if failure.sides is None:
        return _Outcome(Verdict.UNDEFINED, place + failure.problem, failure=failure)
    reason = f"{place}the left side is {failure.sides[0]} and the right side is {failure.sides[1]}"
    return _Outcome(Verdict.REFUTED, reason, failure=failure)


def _search(statement: Statement, link: Relation, search: Search) -> tuple[_Outcome, Point | None]:
    """A proof; or else why not, and perhaps a point that the search suspects."""
    hint = None
    try:
        goal = statement.goal(link, search.budget)
        return _Outcome(Verdict.PROVED, steps=search.solve(goal)), None
    except StuckError as stuck:
        reason, hint = str(stuck), stuck.point
    except (RejectedError, UndecidedError, LimitError) as error:
        reason = str(error)
    except RecursionError:
        reason = "the proof would be too deeply nested"
    except OutOfTimeError:
        reason = "the time ran out before a proof or a counterexample was found"
    return _Outcome(Verdict.UNDECIDED, reason), hint


def _sweep(
    statement: Statement, link: Relation, hint: Point | None, budget: Budget
) -> Failure | None:
    with suppress(OutOfTimeError, LimitError):
        scope = region_of(statement, budget)
        return first_failure(statement, link, candidates(link, scope, hint), scope)
    return None


def _checked(
    statement: Statement, proofs: Sequence[Sequence[Step]], deadline: float
) -> dict[str, Any]:
    """The certificate, once the kernel has accepted its text."""
    budget = Budget(deadline)
    for point in samples(region_of(statement, budget), _WITNESS_REACHES):
        try:
            statement.require_point({name: number(v) for name, v in point.items()}, budget)
        except RejectedError:
            continue
        certificate = load(certificate_text(certificate_of(statement, point, proofs)))
        try:
            check(certificate, Budget(deadline))
        except RejectedError as error:
            raise UndecidedError(f"the kernel did not accept the proof found: {error}") from None
        return certificate
    raise UndecidedError(
        "no point was found that meets the conditions, so there is nothing to prove"
    )


def _theorem(statement: Statement, link: Relation, steps: Sequence[Step]) -> Theorem:
    left, right = (to_term(expand(side).tree) for side in (link.left, link.right))
    fact = Fact(left, RELATIONS[link.operator], right)
    return Theorem(Lemma(statement.sorts, statement.scope(Budget()).conditions, fact), steps)


def _unproved(statement: Statement, outcomes: list[_Outcome], search: Search) -> Result:
    failure = outcomes[-1].failure
    unproved = (n for n, outcome in enumerate(outcomes, 1) if outcome.verdict != Verdict.PROVED)
    step = len(outcomes) if failure else next(unproved)
    verdict, reason, *_ = outcomes[step - 1]
    fields: dict[str, Any] = {}
    if len(statement.links) > 1:
        reason = f"step {step}: {reason}"
        fields = {"step": step, "steps": _listed(statement, outcomes)}
    elif failure:
        with suppress(ExactInductError, OutOfTimeError):
            fields = {"holds_for": _edge(statement, failure.point, search)}
    if failure:
        fields |= {"counterexample": failure.values, "sides": failure.sides}
    return _result(statement, verdict, reason, **fields)


def _edge(statement: Statement, point: Point, search: Search) -> str | None:
    """A further condition, which leaves out the point, under which the claim is proved."""
    for condition in islice(_exclusions(statement, point, search.budget), _EDGE_TRIES):
        text = relations_to_text([condition_of(*condition)])
        where = ", ".join(filter(None, (statement.where.strip(" ,"), text)))
        narrower = Statement(statement.claim, where, statement.reals, statement.definitions)
        outcome, _ = _search(narrower, narrower.links[0], search)
        if outcome.verdict == Verdict.PROVED:
            _checked(narrower, [outcome.steps], search.budget.deadline)
            return text
    return None


def _exclusions(statement: Statement, point: Point, budget: Budget) -> Iterator[Condition]:
    goal = statement.goal(statement.links[0], budget)
    scope = goal.scope
    options: list[Condition] = []
    for distance, face in distances(scope, point):
        options += [
            (face - distance - step, NONNEGATIVE) for step in range(1, _NEAR - int(distance))
        ]
        options += [(face - distance + 1, NONPOSITIVE)] * (distance >= _NEAR)
    planes = [face for face, _ in walls(scope)] + critical(statement.links[0], scope)
    gaps: list[Condition] = [(form, NONZERO) for form in planes if at(form, point) == ZERO]
    far_gaps = [gap for gap in gaps[:2] if gap[0] not in dict(walls(scope))]
    is_far = any(distance >= _NEAR for distance, _ in distances(scope, point))
    for condition in dict.fromkeys(far_gaps * is_far + options + gaps[:4]):
        narrower = goal._replace(scope=scope.given(condition))
        kept = {name: value for name, value in point.items() if name not in condition[0].free}
        if narrower.scope.is_empty() or false_point(narrower, (0, 2), kept):
            continue
        if not false_point(narrower, _EDGE_REACHES):
            yield condition


def _listed(statement: Statement, outcomes: list[_Outcome]) -> tuple[tuple[str, Verdict], ...]:
    written = parse_relations(statement.claim, statement.functions) if statement.links[1:] else ()
    pairs = zip(written, outcomes, strict=False)
    return tuple((relations_to_text([link]), outcome.verdict) for link, outcome in pairs)


def _result(statement: Statement, verdict: Verdict, reason: str, **fields: Any) -> Result:
    return Result(statement.claim, statement.where, statement.reals, verdict, reason, **fields)
