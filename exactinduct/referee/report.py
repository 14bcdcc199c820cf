"""A referee's findings, for a terminal, Markdown, a notebook or JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from exactinduct.errors import InputError
from exactinduct.language.layout import escape_markdown, markdown_table, visible
from exactinduct.referee.finding import Finding, Unjudged

REPORT_FORMATS = ("text", "markdown", "json")
_PASSED = ("right", "proved", "computed")
_LONGEST_SHOWN = 400
# Unless everything is asked for, only this many places are listed of what was not judged.
_MOST_PLACES = 12
_MOST_NOTEBOOK_ROWS = 200

# A title, the headings, and the rows.
Section = tuple[str, list[str], list[Sequence[str]]]


@dataclass(frozen=True, repr=False)
class Report:
    """It is true only if everything that was judged is right.

    `blanks` counts the cells with no number, and `unjudged` has the numbers that are no entries,
    such as a year in a title. For a LaTeX manuscript, `unmarked` has the places of the "displays",
    "tables" and "numbers" that carry no mark.

    >>> Report("Table 1", (Finding("line 2", "wrong", "0.34", "0.33", "1/3"),))
    <report on Table 1: 1 checked, 1 wrong>
    """

    title: str
    findings: tuple[Finding, ...]
    blanks: int = 0
    unjudged: tuple[Unjudged, ...] = ()
    unmarked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    note: str = ""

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
        return self._with("undecided")

    @property
    def fixed(self) -> list[Finding]:
        """Numbers that were wrong, and have been rewritten."""
        return self._with("fixed")

    @property
    def not_judged(self) -> int:
        """The count of the numbers that were not judged."""
        return sum(part.numbers for part in self.unjudged) + len(self.unmarked.get("numbers", ()))

    @property
    def summary(self) -> str:
        wrong, fixed, undecided = len(self.wrong), len(self.fixed), len(self.undecided)
        parts = [f"{self.checked:,} checked", *([f"{fixed:,} fixed"] if fixed else [])]
        parts.append(f"{wrong:,} wrong" if wrong or undecided else "all right")
        parts += [f"{undecided:,} undecided"] if undecided else []
        asides = [
            (self.blanks, "blank cell", "passed over"),
            (len(self.unmarked.get("displays", ())), "display", "unmarked"),
            (len(self.unmarked.get("tables", ())), "table", "unmarked"),
            (self.not_judged, "number", "not judged"),
        ]
        aside = ", ".join(f"{counted(count, noun)} {rest}" for count, noun, rest in asides if count)
        return ", ".join(parts) + f" ({aside})" * bool(aside) + f"; {self.note}" * bool(self.note)

    def render(self, format: str = "text", *, everything: bool = False) -> str:
        """`everything` lists what is right as well, and every place that was not judged."""
        if format not in REPORT_FORMATS:
            raise InputError(f"the format of a report is one of {', '.join(REPORT_FORMATS)}")
        if format == "json":
            return self._json(everything)
        lines = self._text(everything) if format == "text" else self._markdown(everything)
        return "".join(visible(line).rstrip() + "\n" for line in lines)

    def __bool__(self) -> bool:
        return not self.wrong and not self.undecided

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return f"<report on {self.title}: {self.summary}>"

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _repr_html_(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            opening = f'<{tag} style="text-align: left">'
            return f"<tr>{''.join(f'{opening}{escape(_cut(cell))}</{tag}>' for cell in cells)}</tr>"

        parts = [f"<p><b>{escape(self.title)}</b>: {escape(self.summary)}</p>"]
        for _, headings, rows in self._sections(False):
            body = [line(row, "td") for row in rows[:_MOST_NOTEBOOK_ROWS]]
            if more := len(rows) - len(body):
                body.append(line([f"and {more:,} more"], "td"))
            parts += ["<table>", f"<thead>{line(headings, 'th')}</thead>", *body, "</table>"]
        # The classes keep a notebook from typesetting what stands between $ signs.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])

    def _with(self, verdict: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == verdict]

    def _shown(self, everything: bool) -> list[Finding]:
        return [
            finding for finding in self.findings if everything or finding.verdict not in _PASSED
        ]

    def _left_out(self, everything: bool) -> list[tuple[str, str]]:
        """Where something was not judged, and what it is."""
        most = None if everything else _MOST_PLACES
        found = [(part.place, part.text) for part in self.unjudged[:most]]
        if more := len(self.unjudged) - len(found):
            found.append((f"{more:,} more places", "--all lists them"))
        for kind, places in self.unmarked.items():
            if places:
                what = f"{counted(len(places), kind.removesuffix('s'))} with no mark"
                found.append((_joined([*dict.fromkeys(places)], most), what))
        return found

    def _json(self, everything: bool) -> str:
        import json

        groups = {"wrong": self.wrong, "undecided": self.undecided}
        groups["claims"] = [finding for finding in self.findings if finding.is_claim]
        groups |= {"fixed": self.fixed} if self.fixed else {}
        groups |= {"right": self._with("right")} if everything else {}
        content: dict[str, Any] = {
            "title": self.title,
            "checked": self.checked,
            "blank": self.blanks,
        }
        content |= {
            name: [finding.as_json() for finding in group] for name, group in groups.items()
        }
        content["not_judged"] = [part._asdict() for part in self.unjudged]
        content |= {"unmarked": self.unmarked} if self.unmarked else {}
        return json.dumps(content | ({"note": self.note} if self.note else {}), indent=2) + "\n"

    def _text(self, everything: bool) -> Iterator[str]:
        for finding in self._shown(everything):
            yield f"{finding.verdict:<10} {finding.place}: {_cut(finding.subject)}"
            details = []
            if not finding.is_claim:
                correct = f", correct {_cut(finding.correct)}" * bool(finding.correction)
                details = [f"printed {_cut(finding.printed)}{correct}"]
            if details := [*details, *filter(None, [finding.remark])]:
                yield " " * 11 + "; ".join(details)
        yield from (f"not judged {place}: {what}" for place, what in self._left_out(everything))
        yield f"{self.title}: {self.summary}"

    def _markdown(self, everything: bool) -> Iterator[str]:
        yield from (f"# Report on {escape_markdown(self.title)}", "", f"{self.summary}.")
        for title, headings, rows in self._sections(everything):
            cells = [[escape_markdown(_cut(cell)) for cell in row] for row in (headings, *rows)]
            yield from ("", f"## {title}", "", *markdown_table(cells, len(headings)).split("\n"))

    def _sections(self, everything: bool) -> list[Section]:
        shown = self._shown(everything)
        numbers = [
            (f.place, f.subject, f.printed, f.correction, f.verdict, f.remark)
            for f in shown
            if not f.is_claim
        ]
        claims = [(f.place, f.subject, f.verdict, f.remark) for f in shown if f.is_claim]
        sections: list[Section] = [
            (
                "Numbers",
                ["Place", "Formula", "Printed", "Correct", "Verdict", "Remark"],
                [*numbers],
            ),
            ("Claims", ["Place", "Claim", "Verdict", "Remark"], [*claims]),
            ("Not judged", ["Place", "Not judged"], [*self._left_out(everything)]),
        ]
        return [section for section in sections if section[2]]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _joined(places: list[str], most: int | None) -> str:
    """Places such as "paper.tex, line 3", with each file named once."""
    lines: dict[str, list[str]] = {}
    for place in places[:most]:
        file, _, line = place.rpartition(", line ")
        lines.setdefault(file, []).append(line)
    parts = (f"{file}, line{'s' * (len(x) > 1)} {', '.join(x)}" for file, x in lines.items())
    return "; ".join(parts) + ", ..." * (len(places) > len(places[:most]))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:150]} ... {text[-40:]}"
