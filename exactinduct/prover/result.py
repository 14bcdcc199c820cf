"""What `prove` answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from exactinduct.prover.output.certificate import certificate_text
from exactinduct.prover.output.explain import Line, as_latex, as_text


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    UNDECIDED = "undecided"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on a claim, with its evidence.

    `counterexample` is a point at which the claim is false or undefined, and `sides` holds both
    values at a false one. `holds_for` is a further condition under which the kernel proved it.
    For a derivation, `steps` has each comparison with its verdict, and `step` counts from 1 to
    the first that fails.
    """

    claim: str
    where: str
    real: tuple[str, ...]
    verdict: Verdict
    reason: str
    counterexample: dict[str, str] | None = field(default=None, hash=False)
    sides: tuple[str, str] | None = None
    holds_for: str | None = None
    step: int | None = None
    steps: tuple[tuple[str, Verdict], ...] = ()
    certificate: Mapping[str, Any] | None = field(default=None, hash=False)
    outline: Iterable[Line] = field(default=(), compare=False)

    def explain(self) -> str:
        """The proof in words, or the reason why there is none."""
        return as_text(self.outline) if self.outline else str(self)

    def latex(self) -> str:
        """The same for an appendix. It needs amsmath."""
        return as_latex(self.outline or (Line(0, f"{self.verdict.title()}: {self.reason}."),))

    def certificate_text(self) -> str | None:
        """The JSON that `exactinduct verify` reads."""
        return certificate_text(self.certificate) if self.certificate else None

    def as_json(self) -> dict[str, Any]:
        fields = {
            "verdict": self.verdict.value,
            "claim": self.claim,
            "where": self.where,
            "real": list(self.real),
            "reason": self.reason,
            "counterexample": self.counterexample,
            "sides": self.sides and dict(zip(("left", "right"), self.sides, strict=True)),
            "holds_for": self.holds_for,
            "step": self.step,
            "steps": [{"claim": text, "verdict": v.value} for text, v in self.steps] or None,
        }
        return {key: value for key, value in fields.items() if value is not None}

    def __bool__(self) -> bool:
        """So that `assert prove(...)` means what it seems to."""
        return self.verdict == Verdict.PROVED

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.reason}"]
        lines += [f"  step {n} {v}: {text}" for n, (text, v) in enumerate(self.steps, 1)]
        return "\n".join(lines + [f"true for {self.holds_for}"] * bool(self.holds_for))

    __repr__ = __str__
