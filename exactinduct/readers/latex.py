"""The cells of LaTeX tables, as plain text."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from exactinduct.errors import InputError
from exactinduct.language.latex import GREEK
from exactinduct.language.tex.macros import Macros, RefusalError
from exactinduct.readers.rows import Row, RowBuilder, Rows, prose

# A group in braces, which may hold groups two deep.
GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
OPTION = r"(?:\[[^\]\n]{0,80}\])?"
TABLES = r"(?:tabular[x*y]?|longtable|xltabular|(?:long)?tblr|NiceTabular)"
_TABLES = rf"(?:{TABLES}|array)"
# Some tables take a width before their columns.
_OPENING = re.compile(
    rf"\\begin\{{(?:(?:tabular[x*y]|xltabular)\}}\s*{GROUP}|{_TABLES}\}})(?:\s*{OPTION}\s*{GROUP})?"
)
_CLOSING = re.compile(rf"\\end\{{{_TABLES}\}}")
_HIDDEN = re.compile(
    r"\\begin\{(?P<name>[Vv]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\verb\*?(?P<end>[^\sA-Za-z*])[^\n]{0,500}?(?P=end)"
    r"|\\(?:url|href)\{[^{}\n]*+\}"
    r"|(?P<kept>\\[\\%])|(?P<comment>%[^\n\r]*+)"
    r"|(?<![^\n\r])[ \t]*+\\iffalse\b",
    re.S,
)
_CONDITIONAL = re.compile(r"\\(?:(if(?!f\b|thenelse)[A-Za-z]*+)|(fi|else)\b)|\\.|%[^\n\r]*+")
_SEPARATOR = re.compile(
    r"(?P<row>\\\\\*?(?:\[[-+.0-9\\][^\]\n,]{0,40}(?<![0-9])\])?|\\tabularnewline)|(?P<cell>&)"
    r"|(?P<down>\{|\\begin(?=\{))|(?P<up>\}|\\end(?=\{))|\\."
)
# Commands whose arguments are not printed, or are no part of the text around them.
_FURNITURE = re.compile(
    rf"\\\\|\\(?:(?:top|mid|bottom)rule|addlinespace|hline|end(?:first|last)?(?:head|foot)){OPTION}"
    rf"|\\(?:cmidrule|cline|label|noalign|(?:row|cell|text|arrayrule)?color|[hv]?phantom|[hv]space"
    rf"|tnote|(?:eq|page|auto|[Cc])?ref|cite[a-z]*|includegraphics|bibliography(?:style)?"
    rf"|usepackage|documentclass|sisetup)\*?{OPTION}{OPTION}(?:\([a-z]*\))?{GROUP}"
    rf"|\\(?:(?:set|addto)(?:length|counter)|(?:re)?newcommand\*?)(?:\\[A-Za-z]++|{GROUP})"
    rf"{OPTION}{OPTION}{GROUP}"
    rf"|\\(?:resizebox|rule){OPTION}{GROUP}{GROUP}|\\(?:scalebox|rotatebox|parbox){OPTION}{GROUP}"
    rf"|\\begin\{{(?:minipage|subtable|subfigure|thebibliography)\}}{OPTION}{GROUP}"
    rf"|\\(?:tabcolsep|[hv]skip|kern) ?=? ?[-.0-9]++ ?[a-z]{{2}}|\\footnotemark{OPTION}"
)
_ASIDE = re.compile(rf"\\(?:caption|footnote)\*?{OPTION}{GROUP}")
_SPAN = re.compile(rf"\\multicolumn\s*\{{([0-9]{{1,4}})\}}\s*{GROUP}")
_DEPTH = re.compile(
    rf"\\multirow{OPTION}(?:\{{(-?[0-9]{{1,6}})[.0-9]*+\}}){OPTION}(?:\*|{GROUP}){OPTION}"
)
_MATHEMATICS = re.compile(r"[\s{]*+(?:\$([^$]++)\$|\\\((.+)\\\))[\s}]*+", re.S)
_FRACTION = (
    r"\\(?:[dtc]|nice|s)?frac\s*(?:\{\s*([0-9]++)\s*\}|([0-9]))\s*(?:\{\s*([0-9]++)\s*\}|([0-9]))"
)
_REWRITES = [
    # The space keeps the whole part of a mixed number apart.
    (re.compile(rf"(?<=[0-9$]){_FRACTION}"), r" \1\2/\3\4"),
    (re.compile(_FRACTION), r"\1\2/\3\4"),
    (re.compile(rf"\\(?:diagbox|backslashbox){OPTION}{GROUP}{GROUP}"), r"\1\\backslash \2"),
    (re.compile(rf"\\(?:SI|qty){GROUP}\{{\\percent\}}"), r"\1\\%"),
    (re.compile(rf"\\(?:makecell|shortstack|thead|num){OPTION}(?=\{{)"), ""),
    (re.compile(rf"{_OPENING.pattern}|{_CLOSING.pattern}|\\\\"), " "),
    (re.compile(r"\\textsuperscript"), "^"),
]
_STYLES = (
    "text textbf textit textrm textsf texttt textsc emph mathbf mathrm mathit mathsf operatorname "
    "boldsymbol bm mbox underline bf it bfseries itshape boldmath small footnotesize centering "
    "displaystyle ensuremath left right noindent xspace"
)
_COMMANDS = dict.fromkeys([*_STYLES.split(), *"()!"], "") | dict.fromkeys(",;: ", " ")
_COMMANDS |= {
    "infty": "inf",
    "times": "×",
    "cdot": "·",
    "textperiodcentered": "·",
    "pm": "±",
    "le": "<=",
    "leq": "<=",
    "ge": ">=",
    "geq": ">=",
    "approx": "≈",
    "sim": "≈",
    "ldots": "...",
    "dots": "...",
    "quad": " ",
    "ast": "*",
    "dag": "†",
    "dagger": "†",
    "ddag": "‡",
    "ddagger": "‡",
    "backslash": "\\",
    "setminus": "\\",
    "textbackslash": "\\",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textasciicircum": "^",
    "textendash": "-",
    "textemdash": "-",
    "textminus": "-",
    "textquotedbl": '"',
}
_COMMANDS |= {name: letter for letter, name in GREEK.items()}

Span = tuple[int, int]


class Tabular(NamedTuple):
    """Where a table stands in the text, and where each cell of each of its rows does."""

    start: int
    end: int
    rows: list[list[Span]]


def is_latex(text: str) -> bool:
    """A tabular, or only its rows."""
    row_ends = re.findall(r"\\\\[ \t]*+(?:\\[a-z]++[ \t]*+)?$", text, re.M)
    return bool(
        re.search(rf"(?m)^[^|\n]*?\\begin\{{{_TABLES}\}}", text) or (row_ends and "&" in text)
    )


def blank(text: str) -> str:
    """As many spaces, on the same lines, so that what follows keeps its place."""
    return re.sub(r"[^\n\r]++", lambda line: " " * len(line[0]), text)


def visible(text: str) -> tuple[str, list[Span]]:
    """The text with what TeX does not act on left blank, and where its comments were."""
    pieces, comments, position = [], [], 0
    while hidden := _HIDDEN.search(text, position):
        end = (
            _end_of_false(text, hidden.end()) if hidden[0].lstrip() == r"\iffalse" else hidden.end()
        )
        pieces += [
            text[position : hidden.start()],
            hidden["kept"] or blank(text[hidden.start() : end]),
        ]
        if hidden["comment"]:
            comments.append(hidden.span())
        position = end
    return "".join([*pieces, text[position:]]), comments


def without_furniture(text: str) -> str:
    """Rules, labels, lengths and the like are left blank."""
    return _FURNITURE.sub(lambda match: match[0] if match[0] == r"\\" else blank(match[0]), text)


def latex_rows(text: str, has_bare_rows: bool = True) -> Rows:
    """Each row of each table, and the text around them. Bare rows need no tabular."""
    text, macros = visible(text)[0], Macros()
    macros.learn(text)
    text = without_furniture(text)
    position = max(text.find(r"\begin{document}"), 0)
    line = 1 + text.count("\n", 0, position)
    tables = [*tabulars(text, position)]
    if not tables and has_bare_rows:
        tables = [_tabular(text, position, position)]
    for number, table in enumerate(tables):
        yield from prose(text[position : table.start], line)
        line += text.count("\n", position, table.start)
        yield from (row for row, _ in table_rows(text, table, line, number, macros.expanded))
        position, line = table.end, line + text.count("\n", table.start, table.end)
    yield from prose(text[position:], line)


def tabulars(text: str, position: int = 0) -> Iterator[Tabular]:
    while opening := _OPENING.search(text, position):
        yield (table := _tabular(text, *opening.span()))
        position = table.end


def tabular_at(text: str, position: int) -> Tabular | None:
    """None if it is not closed."""
    with suppress(InputError):
        table = next(tabulars(text, position))
        return table if table.rows[-1][-1][1] < table.end else None
    return None


def table_rows(
    text: str, table: Tabular, line: int, number: int = 0, expand: Callable[[str], str] = str
) -> Iterator[tuple[Row, dict[int, Span]]]:
    """The rows of a table that starts on `line`, each with the place of the cell in each column.

    `text` has no comments or furniture. `expand` writes out the author's macros.
    """
    position = table.start
    rows: list[tuple[Row, dict[int, Span]]] = []
    for spans in table.rows:
        whole = text[spans[0][0] : spans[-1][1]]
        start = spans[-1][1] - len(whole.lstrip())
        position, line = start, line + text.count("\n", position, start)
        builder, places = RowBuilder(), {}
        for span in spans:
            places[len(builder.cells)], cell = span, text[span[0] : span[1]]
            if "\\" not in cell:
                builder.add(latex_to_plain(cell), 1, mathematics(cell))
                continue
            # A macro that cannot be written out stays, and makes its cell no number.
            with suppress(RefusalError):
                cell = without_furniture(expand(cell))
            for aside in _ASIDE.finditer(cell):
                yield Row(line, [aside[1]], None), {}
            width, depth = _SPAN.search(cell), _DEPTH.search(cell)
            cell = _DEPTH.sub("", _SPAN.sub("", _ASIDE.sub("", cell)))
            # With a negative count, the cell stands in the last of its rows.
            for above, _ in rows[int(depth[1]) + 1 :] if depth and int(depth[1]) < -1 else ():
                if (
                    len(builder.cells) < len(above.cells)
                    and not above.cell(len(builder.cells)).strip()
                ):
                    above.cells[len(builder.cells)] = latex_to_plain(cell)
            builder.add(latex_to_plain(cell), int(width[1]) if width else 1, mathematics(cell))
        rows.append((builder.row(line, number), places))
    yield from rows


def latex_to_plain(cell: str) -> str:
    """A command that is not known stays as it is, so that no number is made up from its parts."""
    for pattern, replacement in _REWRITES if "\\" in cell else ():
        cell = pattern.sub(replacement, cell)
    return re.sub(r"\\([A-Za-z]+|.)|[{}$~]", _unescape, cell)


def mathematics(cell: str) -> str:
    """The cell between $ signs, if it is one formula or if plain text would lose its structure."""
    if formula := _MATHEMATICS.fullmatch(cell):
        return f"${formula[1] or formula[2]}$"
    has_structure = re.search(r"\^\{|\\[a-z]*(?:frac|sqrt|binom|over|choose)", cell)
    return f"${cell.replace('$', '').strip()}$" if has_structure else ""


def _unescape(match: re.Match[str]) -> str:
    if match[1] is None:
        return " " * (match[0] == "~")
    return _COMMANDS.get(match[1], match[0] if match[1].isalpha() else match[1])


def _end_of_false(text: str, position: int) -> int:
    depth = 1
    for match in _CONDITIONAL.finditer(text, position):
        depth += bool(match[1]) - (match[2] == "fi" or (match[2] == "else" and depth == 1))
        if not depth:
            return match.end()
    raise InputError(rf"\iffalse on line {text.count(chr(10), 0, position) + 1} has no \fi")


def _tabular(text: str, start: int, position: int) -> Tabular:
    """Cells are parted only outside braces and inner environments."""
    rows: list[list[Span]] = [[]]
    depth, end, last = 0, len(text), len(text)
    for match in _SEPARATOR.finditer(text, position):
        if match.lastgroup == "down":
            depth += 1
        elif match.lastgroup == "up" and depth:
            depth -= 1
        elif match[0] == r"\end" and (closing := _CLOSING.match(text, match.start())):
            last, end = closing.span()
            break
        elif match.lastgroup in ("row", "cell") and not depth:
            rows[-1].append((position, match.start()))
            position = match.end()
            if match["row"]:
                rows.append([])
    if depth:
        raise InputError(f"a brace after line {text.count(chr(10), 0, position) + 1} is not closed")
    rows[-1].append((position, last))
    return Tabular(start, end, rows)
