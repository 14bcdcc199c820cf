"""A referee's findings, for a terminal, Markdown or JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from exactinduct.errors import InputError
from exactinduct.publish.formats import escape_markdown

REPORT_FORMATS = ("text", "markdown", "json")
_LONGEST_SHOWN = 400


@dataclass(frozen=True, slots=True)
class Finding:
    """A number is right, wrong or undecided. A claim is proved, refuted, undefined or undecided.

    For a claim, `printed` is the claim, `formula` its conditions and `at` any counterexample.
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

    @property
    def is_wrong(self) -> bool:
        return self.verdict in ("wrong", "refuted", "undefined")

    @property
    def subject(self) -> str:
        """What was checked."""
        if self.is_claim:
            return self.printed + f" for {self.formula}" * bool(self.formula)
        point = ", ".join(f"{name} = {value}" for name, value in self.at.items())
        return self.formula + f" at {point}" * bool(point)

    @property
    def remark(self) -> str:
        return f"likely cause: {', or '.join(self.causes)}" if self.causes else self.reason

    def as_json(self) -> dict[str, Any]:
        common = {"place": self.place, "verdict": self.verdict, "printed": self.printed}
        if self.is_claim:
            own = {"correct": self.verdict, "where": self.formula, "counterexample": dict(self.at)}
        else:
            own = {"correct": self.correct, "formula": self.formula, "at": dict(self.at)}
            own["cause"] = ", or ".join(self.causes)
        return common | own | {"reason": self.reason}


@dataclass(frozen=True, repr=False)
class Report:
    """It is true only if everything was found right. `blanks` counts the cells with no number."""

    title: str
    findings: tuple[Finding, ...]
    blanks: int = 0

    def __post_init__(self) -> None:
        if not self.findings:
            raise InputError(f"{self.title}: nothing was checked, as it holds no number or claim")

    @property
    def checked(self) -> int:
        return len(self.findings) - len(self.undecided)

    @property
    def wrong(self) -> list[Finding]:
        """Wrong numbers, and claims that are refuted or undefined."""
        return [finding for finding in self.findings if finding.is_wrong]

    @property
    def undecided(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == "undecided"]

    @property
    def summary(self) -> str:
        parts = [f"{self.checked:,} checked", "all right" if self else f"{len(self.wrong):,} wrong"]
        parts += [f"{len(self.undecided):,} undecided"] * bool(self.undecided)
        blanks = f" ({self.blanks:,} blank cell{'s' * (self.blanks > 1)} passed over)"
        return ", ".join(parts) + blanks * bool(self.blanks)

    def render(self, format: str = "text", *, everything: bool = False) -> str:
        """`everything` lists what is right as well."""
        if format not in REPORT_FORMATS:
            raise InputError(f"the format of a report is one of {', '.join(REPORT_FORMATS)}")
        if format == "json":
            return self._json(everything)
        shown = [f for f in self.findings if everything or f.verdict not in ("right", "proved")]
        lines = self._text(shown) if format == "text" else self._markdown(shown)
        return "".join("".join(filter(str.isprintable, line)).rstrip() + "\n" for line in lines)

    def __bool__(self) -> bool:
        return not self.wrong and not self.undecided

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return f"<report on {self.title}: {self.summary}>"

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _json(self, everything: bool) -> str:
        import json

        groups = {"wrong": self.wrong, "undecided": self.undecided}
        groups["claims"] = [finding for finding in self.findings if finding.is_claim]
        if everything:
            groups["right"] = [finding for finding in self.findings if finding.verdict == "right"]
        content = {"title": self.title, "checked": self.checked, "blank": self.blanks}
        lists = {name: [finding.as_json() for finding in group] for name, group in groups.items()}
        return json.dumps(content | lists, indent=2) + "\n"

    def _text(self, shown: list[Finding]) -> Iterator[str]:
        for finding in shown:
            yield f"{finding.verdict:<10} {finding.place}: {_cut(finding.subject)}"
            details = []
            if not finding.is_claim:
                correct = f", correct {_cut(finding.correct)}" * finding.is_wrong
                details = [f"printed {_cut(finding.printed)}{correct}"]
            if details := [*details, *filter(None, [finding.remark])]:
                yield " " * 11 + "; ".join(details)
        yield f"{self.title}: {self.summary}"

    def _markdown(self, shown: list[Finding]) -> Iterator[str]:
        yield from (f"# Report on {escape_markdown(self.title)}", "", f"{self.summary}.")
        numbers = [
            (f.place, f.subject, f.printed, f.correct if f.is_wrong else "", f.verdict, f.remark)
            for f in shown
            if not f.is_claim
        ]
        claims = [(f.place, f.subject, f.verdict, f.remark) for f in shown if f.is_claim]
        yield from _section("Numbers", "Place Formula Printed Correct Verdict Remark", numbers)
        yield from _section("Claims", "Place Claim Verdict Remark", claims)


def _section(title: str, headings: str, rows: list[Any]) -> Iterator[str]:
    if rows:
        yield from ("", f"## {title}", "")
        for row in (headings.split(), ["---"] * len(rows[0]), *rows):
            yield f"| {' | '.join(escape_markdown(_cut(cell)) for cell in row)} |"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:150]} ... {text[-40:]}"
