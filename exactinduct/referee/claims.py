"""The prover's verdict on a claim, as a finding."""

from exactinduct.errors import LimitError
from exactinduct.prover.api import Session
from exactinduct.prover.claim import Claim
from exactinduct.prover.result import Result
from exactinduct.referee.finding import Finding


def judge_claim(
    place: str, claim: Claim, session: Session, timeout: float, is_lemma: bool = False
) -> tuple[Finding, int | None]:
    """Also the first step of a chain that fails, counted from 1."""
    try:
        result = session.prove(claim, timeout, keep=is_lemma)
    except LimitError as error:
        return too_large(place, claim.statement.claim, claim.statement.where, error), None
    return _finding(place, result), result.step


def too_large(place: str, text: str, where: str, error: LimitError) -> Finding:
    return Finding(place, "undecided", text, "", where, reason=str(error), is_claim=True)


def _finding(place: str, result: Result) -> Finding:
    remarks = ["" if result.verdict == "proved" else result.reason, result.evidence]
    remarks.append(result.holds_for and f"proved for {result.holds_for}")
    return Finding(
        place,
        str(result.verdict),
        result.claim,
        formula=result.where,
        at={name: str(value) for name, value in (result.counterexample or {}).items()},
        reason="; ".join(filter(None, remarks)),
        is_claim=True,
        integer=result.integer,
        real=result.real,
        sorts=result.sorts,
    )
