"""The cells of a pasted LaTeX table, as plain text."""

import re
from collections.abc import Iterator

from exactinduct import limits
from exactinduct.errors import LimitError

# A group in braces, which may hold groups two deep.
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_OPTION = r"(?:\[[^\]\n]{0,80}\])?"
_TABLES = r"(?:tabular[x*y]?|longtable|array|tblr)"
_COMMENT = re.compile(r"(\\.)|%.*")
# Some tables take a width before their columns.
_OPENING = re.compile(
    rf"\\begin\{{(?:tabular[x*y]\}}\s*{_GROUP}|{_TABLES}\}})(?:\s*{_OPTION}{_GROUP})?"
)
_CLOSING = re.compile(rf"\\end\{{{_TABLES}\}}")
_SEPARATOR = re.compile(rf"(\\\\\*?{_OPTION}|\\tabularnewline|&)|\\.")
_FURNITURE = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|addlinespace|hline|end(?:first|last)?(?:head|foot)){_OPTION}"
    rf"|\\(?:cmidrule|cline|caption|label|noalign|rowcolor|cellcolor|textcolor|color|[hv]?phantom"
    rf"|[hv]space|tnote|footnote)\*?{_OPTION}(?:\([a-z]*\))?{_GROUP}"
    rf"|\\multirow{_OPTION}{_GROUP}{_GROUP}"
)
_SPAN = re.compile(rf"\\multicolumn\{{([0-9]{{1,4}})\}}{_GROUP}")
_REWRITES = [
    (re.compile(rf"\\[dtc]?(?:nice|s)?frac\s*{_GROUP}\s*{_GROUP}"), r"\1/\2"),
    (re.compile(r"\\[dt]?frac ?([0-9])([0-9])"), r"\1/\2"),
    (re.compile(rf"\\(?:diagbox|backslashbox){_OPTION}{_GROUP}{_GROUP}"), r"\1\\backslash \2"),
    (re.compile(r"(?<=[0-9$])\$?\^(?:\{(?:[a-z*]+|\\d?dagger|\\ast)\}|\*|\\d?dagger|\\ast)"), ""),
]
_STYLES = (
    "text textbf textit textrm textsf texttt emph mathbf mathrm mathit mathsf boldsymbol bm mbox "
    "underline num bf it bfseries itshape small footnotesize centering displaystyle ensuremath"
)
_COMMANDS = dict.fromkeys([*_STYLES.split(), *"()!"], "") | dict.fromkeys(",;: ", " ")
_COMMANDS |= {
    "infty": "inf",
    "times": "×",
    "cdot": "×",
    "le": "<=",
    "leq": "<=",
    "ge": ">=",
    "geq": ">=",
    "approx": "≈",
    "sim": "≈",
    "ldots": "...",
    "dots": "...",
    "quad": " ",
    "backslash": "\\",
    "setminus": "\\",
    "textbackslash": "\\",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textasciicircum": "^",
    "textendash": "-",
    "textemdash": "-",
}
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True))
_COMMANDS |= {name: letter for letter, name in GREEK.items()}


def is_latex(text: str) -> bool:
    """A tabular, or only its rows."""
    row_ends = re.findall(r"\\\\[ \t]*+(?:\\[a-z]++[ \t]*+)?$", text, re.M)
    return bool(
        re.search(rf"(?m)^[^|\n]*?\\begin\{{{_TABLES}\}}", text) or (row_ends and "&" in text)
    )


def latex_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row of each table, with the line on which it starts."""
    text = _COMMENT.sub(lambda match: match[1] or "", text)
    text = _FURNITURE.sub(lambda match: "\n" * match[0].count("\n"), text)
    start, line = 0, 1
    while opening := _OPENING.search(text, start):
        closing = _CLOSING.search(text, opening.end())
        end = closing.start() if closing else len(text)
        line += text.count("\n", start, opening.end())
        yield from _rows(text[opening.end() : end], line)
        start, line = end, line + text.count("\n", opening.end(), end)
    if not start:
        yield from _rows(_CLOSING.sub("", text), line)


def latex_to_plain(cell: str) -> str:
    """A command that is not known stays as it is, so that no number is made up from its parts."""
    for pattern, replacement in _REWRITES:
        cell = pattern.sub(replacement, cell)
    return re.sub(r"\\([A-Za-z]+|.)|[{}$~]", _unescape, cell)


def add_cell(row: list[str], text: str, span: int) -> None:
    """A cell that spans several columns stands in the first, and leaves the others empty."""
    if len(row) + span > 2 * limits.TABLE_COLUMNS:
        raise LimitError(f"a row has more than {limits.TABLE_COLUMNS:,} columns")
    row += [text, *[""] * (span - 1)]


def _unescape(match: re.Match[str]) -> str:
    if match[1] is None:
        return " " * (match[0] == "~")
    return _COMMANDS.get(match[1], match[0] if match[1].isalpha() else match[1])


def _rows(body: str, line: int) -> Iterator[tuple[int, list[str]]]:
    body += "\\\\"
    cells: list[str] = []
    row_start = cell_start = 0
    for match in _SEPARATOR.finditer(body):
        if not match[1]:
            continue
        cell, cell_start = body[cell_start : match.start()], match.end()
        span = _SPAN.search(cell)
        add_cell(cells, latex_to_plain(_SPAN.sub("", cell)), int(span[1]) if span else 1)
        if match[1] != "&":
            row = body[row_start:cell_start]
            yield line + row.count("\n", 0, len(row) - len(row.lstrip())), cells
            cells, row_start, line = [], cell_start, line + row.count("\n")
