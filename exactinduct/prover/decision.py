"""Decide one statement: share the time between the search for a proof and trials at points."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from exactinduct.errors import ExactInductError, LimitError
from exactinduct.kernel.rules import Inference, Theorem
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.work import OutOfTimeError
from exactinduct.language.parser import parse_relations
from exactinduct.language.text import relations_to_text
from exactinduct.language.tree import Relation
from exactinduct.prover.attempt import Attempt, attempt, certified
from exactinduct.prover.core.proof import Point
from exactinduct.prover.refutation.edges import edge
from exactinduct.prover.result import Outline, Result, Verdict
from exactinduct.prover.search import Search

if TYPE_CHECKING:
    from exactinduct.prover.refutation.counterexamples import Failure

# Shares of the time. A first try at a proof is followed by as long a look at points.
_FIRST_TRY, _LONGEST_FIRST_TRY = 0.15, 1.5
_GLANCE_TRY = 0.6
# What is spent on all the points of a finite claim before a second try, and what that try leaves.
_EVERY_POINT, _AFTER_SECOND_TRY = 0.25, 0.1
_CLOSER_LOOK = 0.1
# The search for where a false claim does hold.
_EDGE = 0.3
# What all these may use, and what the kernel's check may take even if that runs over.
_USABLE, _CHECK = 0.9, 0.2


class Decision(NamedTuple):
    """A result, with the proof of each comparison or the point at which one fails."""

    result: Result
    proofs: Sequence[Sequence[Inference]] = ()
    point: Point | None = None


class _Outcome(NamedTuple):
    verdict: Verdict
    reason: str = ""
    steps: Sequence[Inference] = ()
    failure: Failure | None = None
    evidence: str | None = None


def decide(
    statement: Statement, seconds: float, library: Sequence[Theorem] = (), glance: int = 0
) -> Decision:
    """With a `glance`, there is only one try at a proof, and a look at that many points."""
    deadline, outcomes = monotonic() + seconds, []
    search = Search(deadline, library)
    for place, link in enumerate(statement.links, 1):
        share = (deadline - monotonic()) * (1 if place == len(statement.links) else 0.5)
        outcomes.append(_outcome(statement, link, search, share, glance))
        if outcomes[-1].failure:
            break
    if any(outcome.verdict != Verdict.PROVED for outcome in outcomes):
        last = min(deadline - seconds * (1 - _USABLE), monotonic() + seconds * _EDGE)
        return _unproved(statement, outcomes, search, last)
    proofs = [outcome.steps for outcome in outcomes]
    try:
        certificate = certified(statement, proofs, max(deadline, monotonic() + seconds * _CHECK))
    except (ExactInductError, OutOfTimeError) as error:
        reason = str(error) or "the time ran out while the kernel was checking the proof"
        outcomes = [
            _by_points(statement, link, search, Attempt(None, reason), share, glance)
            for place, link in enumerate(statement.links)
            for share in [(deadline - monotonic()) / (len(proofs) - place)]
        ]
        return _unproved(statement, outcomes, search, monotonic())
    search.budget.deadline = float("inf")
    result = Result.about(
        statement,
        Verdict.PROVED,
        "the kernel checked the proof",
        steps=_listed(statement, outcomes),
        certificate=certificate,
        outline=Outline(statement, proofs),
    )
    return Decision(result, proofs)


def _outcome(
    statement: Statement, link: Relation, search: Search, seconds: float, glance: int
) -> _Outcome:
    start = monotonic()
    first_try = seconds * _GLANCE_TRY if glance else min(seconds * _FIRST_TRY, _LONGEST_FIRST_TRY)
    found = attempt(statement, link, search, start + first_try)
    if found.steps is not None:
        return _Outcome(Verdict.PROVED, steps=found.steps)
    left = seconds * (1 - _GLANCE_TRY) if glance else start + seconds - monotonic()
    return _by_points(statement, link, search, found, left, glance)


def _by_points(
    statement: Statement,
    link: Relation,
    search: Search,
    found: Attempt,
    seconds: float,
    glance: int,
) -> _Outcome:
    """After a failed attempt. One that ran out of time is made again, if no point fails."""
    # A claim that is proved at once should not pay for loading the arithmetics.
    from exactinduct.prover.refutation.counterexamples import Trial

    deadline = monotonic() + seconds * _USABLE

    def after(share: float) -> float:
        return min(deadline, monotonic() + seconds * share)

    try:
        trial = Trial(statement, link, found.hint, deadline)
    except (LimitError, OutOfTimeError):
        return _Outcome(Verdict.UNDECIDED, found.reason)
    if glance:
        failure = trial.run(deadline, glance)
        return _failed(failure) if failure else _Outcome(Verdict.UNDECIDED, found.reason)
    failure = None
    if found.was_cut_short:
        failure = trial.run(min(after(_FIRST_TRY), monotonic() + _LONGEST_FIRST_TRY))
        if not failure and trial.exhaust():
            failure = trial.run(after(_EVERY_POINT))
    if found.was_cut_short and not failure:
        found = attempt(statement, link, search, deadline - seconds * _AFTER_SECOND_TRY)
        if found.steps is not None:
            return _Outcome(Verdict.PROVED, steps=found.steps)
        if found.hint is not None:
            failure = trial.suspect(found.hint, deadline)
    failure = failure or trial.run(deadline - seconds * _CLOSER_LOOK / 2)
    if not failure and trial.exhaust():
        failure = trial.run(deadline) or trial.look_closer(deadline)
    else:
        failure = failure or trial.look_closer(after(_CLOSER_LOOK))
    if failure:
        return _failed(failure)
    if count := trial.confirmed():
        place = f"at each of its {count:,} points" if count > 1 else "at its one point"
        reason = f"it holds {place}, in exact or ball arithmetic; there is no kernel proof"
        return _Outcome(Verdict.COMPUTED, reason)
    return _Outcome(Verdict.UNDECIDED, found.reason, evidence=trial.evidence())


def _failed(failure: Failure) -> _Outcome:
    verdict = Verdict.REFUTED if failure.sides else Verdict.UNDEFINED
    return _Outcome(verdict, str(failure), failure=failure)


def _unproved(
    statement: Statement, outcomes: list[_Outcome], search: Search, deadline: float
) -> Decision:
    worst = Verdict.worst(outcome.verdict for outcome in outcomes)
    step = next(n for n, outcome in enumerate(outcomes, 1) if outcome.verdict == worst)
    _, reason, _, failure, evidence = outcomes[step - 1]
    fields: dict[str, Any] = {"evidence": evidence}
    if len(statement.links) > 1:
        fields["steps"] = _listed(statement, outcomes)
        if worst != Verdict.COMPUTED:
            reason, fields["step"] = f"step {step}: {reason}", step
    elif failure:
        with suppress(ExactInductError, OutOfTimeError):
            fields["holds_for"] = edge(statement, failure.point, search, deadline)
    if failure:
        fields |= {"counterexample": failure.values, "sides": failure.sides}
    result = Result.about(statement, worst, reason, **fields)
    return Decision(result, point=failure.point if failure else None)


def _listed(statement: Statement, outcomes: list[_Outcome]) -> tuple[tuple[str, Verdict], ...]:
    written = parse_relations(statement.claim, statement.functions) if statement.links[1:] else ()
    pairs = zip(written, outcomes, strict=False)
    return tuple((relations_to_text([link]), outcome.verdict) for link, outcome in pairs)
