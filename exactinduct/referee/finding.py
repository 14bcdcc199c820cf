"""What the referee has to say of one number or claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True)
class Finding:
    """A number is right, wrong, fixed or undecided. A claim has the prover's verdict.

    For a claim, `printed` is the claim, `formula` its conditions and `at` any counterexample;
    `integer` and `real` name its whole and real variables, and `sorts` says so in words.
    `reason` says why something is undefined or undecided.
    """

    place: str
    verdict: str
    printed: str
    correct: str = ""
    formula: str = ""
    at: Mapping[str, str] = field(default_factory=dict)
    causes: tuple[str, ...] = ()
    reason: str = ""
    is_claim: bool = False
    integer: tuple[str, ...] = ()
    real: tuple[str, ...] = ()
    sorts: str = ""

    @property
    def is_wrong(self) -> bool:
        return self.verdict in ("wrong", "refuted", "undefined")

    @property
    def subject(self) -> str:
        """What was checked."""
        if self.is_claim:
            conditions = f" for {self.formula}" * bool(self.formula)
            return self.printed + conditions + f" ({self.sorts})" * bool(self.sorts)
        point = ", ".join(f"{name} = {value}" for name, value in self.at.items())
        return self.formula + f" at {point}" * bool(point)

    @property
    def correction(self) -> str:
        return self.correct if self.verdict in ("wrong", "fixed") else ""

    @property
    def remark(self) -> str:
        return f"likely cause: {', or '.join(self.causes)}" if self.causes else self.reason

    def as_json(self) -> dict[str, Any]:
        common = {"place": self.place, "verdict": self.verdict, "printed": self.printed}
        if self.is_claim:
            own = {"correct": self.verdict, "where": self.formula, "counterexample": dict(self.at)}
            own |= {"integer": list(self.integer), "real": list(self.real)}
        else:
            own = {"correct": self.correct, "formula": self.formula, "at": dict(self.at)}
            own["cause"] = ", or ".join(self.causes)
        return common | own | {"reason": self.reason}


class Unjudged(NamedTuple):
    """So many `numbers` that were not judged, and the text that holds the first."""

    place: str
    text: str
    numbers: int
