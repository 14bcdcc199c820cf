"""Lines of words and formulas, and their three forms: text, LaTeX, and a notebook's display."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from exactinduct.kernel.scope import INTEGER
from exactinduct.language.latex import relations_to_latex, text_to_latex, to_latex, words_to_latex
from exactinduct.language.text import relations_to_text, to_text
from exactinduct.language.tree import Expression, Relation, Variable

Formula = Expression | tuple[Relation, ...]
# Words and short formulas, in the order in which they are read.
Phrase = tuple[str | Formula, ...]


class Line(NamedTuple):
    """A phrase, perhaps after a title, and then perhaps a formula on a line of its own.

    `idea` is the move that the line makes, if that belongs in a summary of the proof.
    """

    depth: int
    phrase: Phrase
    shown: Formula | None = None
    title: str = ""
    idea: Phrase = ()


class Explanation(str):
    """Text, which a notebook shows typeset."""

    lines: tuple[Line, ...] = ()

    def _repr_latex_(self) -> str:
        return as_display(self.lines)


def joined(phrases: Iterable[Phrase], last: str = " and ") -> Phrase:
    """As in "a, b and c"."""
    listed = list(phrases)
    joints = ["", *[", "] * (len(listed) - 2), last]
    return tuple(x for joint, phrase in zip(joints, listed, strict=False) for x in (joint, *phrase))


def in_words(items: Iterable[str]) -> str:
    return "".join(map(str, joined((item,) for item in items)))


def range_in_words(sorts: Mapping[str, str], where: tuple[Relation, ...]) -> Phrase:
    """As in "whole n and real x with n >= 0"."""
    groups = []
    for word, is_whole in (("whole ", True), ("real ", False)):
        names = [(Variable(x),) for x, sort in sorts.items() if (sort == INTEGER) == is_whole]
        groups += [(word, *joined(names, ", "))] if names else []
    conditions = (" with ", where) if where else ()
    return (*joined(groups), *conditions) if groups else ()


def as_text(lines: Iterable[Line]) -> Explanation:
    lines, rows = tuple(lines), []
    for line in lines:
        words = " ".join(filter(None, (line.title, _spelled(line.phrase, str, _text))))
        rows += ["  " * line.depth + words] if words else []
        rows += ["  " * (line.depth + 2) + _text(line.shown)] if line.shown else []
    text = Explanation("\n".join(rows))
    text.lines = lines
    return text


def as_latex(lines: Iterable[Line]) -> str:
    """Paragraphs. Formulas are set in line, so that TeX may break the long ones."""
    rows = []
    for depth, phrase, shown, title, _ in lines:
        text = _spelled(phrase, text_to_latex, lambda formula: f"${_latex(formula)}$")
        if title:
            text = rf"\medskip\noindent\textbf{{{text_to_latex(title)}}} {text}"
        if text:
            rows.append(_paragraph(1.5 * depth, text))
        if shown:
            breakable = _latex(shown).replace(r"\, ", r"\,\allowbreak ")
            rows.append(_paragraph(1.5 * depth + 2, rf"$\displaystyle {breakable}$"))
    return "\n".join(rows)


def as_display(lines: Iterable[Line]) -> str:
    """One formula for MathJax, in which all words stay text."""
    rows = []
    for depth, phrase, shown, title, _ in lines:
        start = rf"\textbf{{{title}}}\ " if title else ""
        if text := start + _spelled(phrase, words_to_latex, lambda f: f"{{{_latex(f)}}}"):
            rows.append(r"\quad " * depth + text)
        if shown:
            rows.append(r"\quad " * (depth + 2) + rf"\displaystyle {_latex(shown)}")
    return r"$\begin{array}{l} " + r" \\[3pt] ".join(rows) + r" \end{array}$"


def _paragraph(indent: float, text: str) -> str:
    shape = rf"\raggedright\leftskip={indent:g}em\lineskip=4pt\lineskiplimit=4pt"
    return rf"{{{shape} {text}\par}}\smallskip"


def _spelled(phrase: Phrase, word: Callable[[str], str], formula: Callable[[Formula], str]) -> str:
    return "".join(word(part) if isinstance(part, str) else formula(part) for part in phrase)


def _text(formula: Formula) -> str:
    return relations_to_text(formula) if isinstance(formula, tuple) else to_text(formula)


def _latex(formula: Formula) -> str:
    return relations_to_latex(formula) if isinstance(formula, tuple) else to_latex(formula)
