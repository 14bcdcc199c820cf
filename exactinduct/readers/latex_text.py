"""What a piece of LaTeX prints, as plain text."""

import re

from exactinduct.errors import InputError
from exactinduct.language.greek import GREEK

# A group in braces, which may hold groups two deep.
GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
OPTION = r"(?:\[[^\]\n]{0,80}\])?"
TABLES = r"(?:tabular[x*y]?|longtable|xltabular|(?:long)?tblr|NiceTabular)"
ARRAYS = rf"(?:{TABLES}|array)"
# Some tables take a width before their columns.
OPENING = re.compile(
    rf"\\begin\{{(?:(?:tabular[x*y]|xltabular)\}}\s*{GROUP}|{ARRAYS}\}})(?:\s*{OPTION}\s*{GROUP})?"
)
CLOSING = re.compile(rf"\\end\{{{ARRAYS}\}}")
_HIDDEN = re.compile(
    r"\\begin\{(?P<name>[Vv]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\verb\*?(?P<end>[^\sA-Za-z*])[^\n]{0,500}?(?P=end)"
    r"|\\(?:url|href)\{[^{}\n]*+\}"
    r"|(?P<kept>\\[\\%])|(?P<comment>%[^\n\r]*+)"
    r"|(?<![^\n\r])[ \t]*+\\iffalse\b",
    re.S,
)
_CONDITIONAL = re.compile(r"\\(?:(if(?!f\b|thenelse)[A-Za-z]*+)|(fi|else)\b)|\\.|%[^\n\r]*+")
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
    (re.compile(rf"{OPENING.pattern}|{CLOSING.pattern}|\\\\"), " "),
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
