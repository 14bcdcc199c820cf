"""What `prove` answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from exactinduct.kernel.rules import Inference
from exactinduct.kernel.statement import Statement
from exactinduct.prover.explanation.lines import Line, as_display, as_latex, as_text
from exactinduct.prover.output.certificate import certificate_text
from exactinduct.prover.output.variables import sorts_in_words, variables_of


class Verdict(StrEnum):
    """From the worst to the best."""

    REFUTED = "refuted"
    UNDEFINED = "undefined"
    UNDECIDED = "undecided"
    COMPUTED = "computed"
    PROVED = "proved"

    @classmethod
    def worst(cls, verdicts: Iterable[Verdict]) -> Verdict:
        return min(verdicts, key=list(cls).index)

    def __repr__(self) -> str:
        return repr(self.value)


class Outline:
    """The lines of an explanation, written when they are first asked for.

    Without proofs, they are only the statement.
    """

    def __init__(self, statement: Statement, proofs: Sequence[Sequence[Inference]] = ()) -> None:
        self._statement, self._proofs = statement, proofs

    def __iter__(self) -> Iterator[Line]:
        from exactinduct.prover.explanation.outline import explained, stated

        return explained(self._statement, self._proofs) if self._proofs else stated(self._statement)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on a claim, with its evidence.

    `integer` and `real` name the whole and the real variables, and `sorts` says so in words.
    `counterexample` is a point at which the claim is false or undefined, and `sides` holds both
    values at a false one. `holds_for` is a further condition under which the kernel proved it.
    `evidence` is what trials at points showed of an undecided claim. For a derivation, `steps`
    has each comparison with its verdict, and `step` counts from 1 to the first that fails.
    """

    claim: str
    where: str
    integer: tuple[str, ...]
    real: tuple[str, ...]
    sorts: str
    verdict: Verdict
    reason: str
    counterexample: dict[str, str] | None = field(default=None, hash=False)
    sides: tuple[str, str] | None = None
    holds_for: str | None = None
    evidence: str | None = None
    step: int | None = None
    steps: tuple[tuple[str, Verdict], ...] = ()
    certificate: Mapping[str, Any] | None = field(default=None, hash=False)
    was_rewritten: bool = False
    heading: Iterable[Line] = field(default=(), compare=False)
    outline: Iterable[Line] = field(default=(), compare=False)

    @classmethod
    def about(cls, statement: Statement, verdict: Verdict, reason: str, **fields: Any) -> Result:
        claim, where, sorts = statement.claim, statement.where, sorts_in_words(statement)
        fields["heading"] = Outline(statement)
        return cls(claim, where, *variables_of(statement), sorts, verdict, reason, **fields)

    def with_sorts(self, line: str) -> str:
        return f"{line} ({self.sorts})" if self.sorts else line

    def reading(self) -> list[str]:
        """The line that shows what was made of LaTeX, or of another notation."""
        where = f", for {self.where}" if self.where else ""
        return [f"read as: {self.claim}{where}"] if self.was_rewritten else []

    def explain(self) -> str:
        """The proof in words, or the reason why there is none."""
        return as_text(self.outline or self._lines())

    def latex(self) -> str:
        """The same for an appendix. It needs amsmath."""
        return as_latex(self.outline or self._lines())

    def certificate_text(self) -> str | None:
        """The JSON that `exactinduct verify` reads."""
        return certificate_text(self.certificate) if self.certificate else None

    def as_json(self) -> dict[str, Any]:
        fields = {
            "verdict": self.verdict.value,
            "claim": self.claim,
            "where": self.where,
            "integer": list(self.integer),
            "real": list(self.real),
            "sorts": self.sorts,
            "reason": self.reason,
            "counterexample": self.counterexample,
            "sides": self.sides and dict(zip(("left", "right"), self.sides, strict=True)),
            "holds_for": self.holds_for,
            "evidence": self.evidence,
            "step": self.step,
            "steps": [{"claim": text, "verdict": v.value} for text, v in self.steps] or None,
        }
        return {key: value for key, value in fields.items() if value is not None}

    def _lines(self) -> list[Line]:
        return [Line(0, (line,)) for line in str(self).splitlines()]

    def _repr_latex_(self) -> str:
        return as_display([*self.heading, *self._lines()])

    def __bool__(self) -> bool:
        """So that `assert prove(...)` means what it seems to."""
        return self.verdict in (Verdict.PROVED, Verdict.COMPUTED)

    def __str__(self) -> str:
        lines = [self.with_sorts(f"{self.verdict}: {self.reason}")]
        lines += [f"  step {n} {v}: {text}" for n, (text, v) in enumerate(self.steps, 1)]
        notes = {"true for": self.holds_for, "evidence:": self.evidence}
        lines += (f"{start} {text}" for start, text in notes.items() if text)
        return "\n".join(lines + self.reading())

    __repr__ = __str__
