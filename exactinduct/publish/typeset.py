"""Tables in LaTeX, which needs only booktabs and longtable, and in Typst."""

from collections.abc import Callable, Iterator

from exactinduct.publish.page import LONGEST_FLOAT, Page, number_parts
from exactinduct.readers.latex import GREEK

_MATHEMATICAL = {
    "∞": "infty",
    "≤": "le",
    "≥": "ge",
    "≠": "ne",
    "≈": "approx",
    "±": "pm",
    "×": "times",
    "∈": "in",
    "→": "to",
    "∑": "sum",
    "√": "surd",
}
_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*`"}
    | {sign: rf"$\{name}$" for sign, name in (GREEK | _MATHEMATICAL).items()}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"−": "$-$", '"': "''"}
)


def latex_lines(page: Page) -> Iterator[str]:
    is_long = page.height > LONGEST_FLOAT
    if page.command:
        yield f"% {page.command}"
    if page.is_standalone:
        yield "\\documentclass{article}\n\\usepackage{booktabs,longtable}\n\\begin{document}"
    else:
        yield r"% Needs \usepackage{booktabs" + ",longtable" * is_long + "}"
    columns = "r" * (len(page.variables) + len(page.columns))
    caption = rf"\caption{{{_latex_words(page.caption or page.subject)}}}"
    caption += rf"\label{{{page.anchor}}}" * bool(page.label)
    has_caption, header = bool(page.caption or page.label), "\n".join(_latex_header(page))
    rows = ((" & ".join(_cells(page, row, _latex_cell)) + r" \\") for row in page.rows)
    if is_long:
        yield rf"\begin{{longtable}}{{{columns}}}"
        if has_caption:
            yield f"{caption} \\\\\n{header}\n\\endfirsthead"
        yield f"{header}\n\\endhead\n\\bottomrule\n\\endfoot"
        yield from rows
        yield r"\end{longtable}"
    else:
        if has_caption:
            yield f"\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip"
        yield f"\\begin{{tabular}}{{{columns}}}\n{header}"
        yield from rows
        yield "\\bottomrule\n\\end{tabular}" + "\n\\end{table}" * has_caption
    if page.is_standalone:
        yield r"\end{document}"


def _latex_header(page: Page) -> Iterator[str]:
    yield r"\toprule"
    if page.across:
        count = len(page.columns)
        yield rf" & \multicolumn{{{count}}}{{c}}{{{_latex_variable(page.across)}}} \\"
        yield rf"\cmidrule(l){{2-{count + 1}}}"
    headings = [_latex_cell(x, True) if page.across else _latex_words(x) for x in page.columns]
    yield " & ".join([*map(_latex_variable, page.variables), *headings]) + r" \\"
    yield r"\midrule"


def _latex_words(words: str) -> str:
    escaped = "".join(filter(str.isprintable, words)).translate(_LATEX_ESCAPES)
    return escaped.replace("--", "-{}-").replace("--", "-{}-")


def _latex_variable(name: str) -> str:
    return f"${name}$" if len(name) == 1 and name.isascii() else _latex_words(name)


def _latex_cell(cell: str, is_point: bool) -> str:
    parts = number_parts(cell, is_point)
    if parts is None:
        return r"$\infty$" if cell == "inf" else _latex_words(cell)
    if parts.digits == cell:
        return cell
    power = r" \times " * bool(parts.digits) + f"10^{{{parts.exponent}}}"
    relation = parts.relation and parts.relation + " "
    return f"${relation}{parts.sign}{parts.digits}{power * bool(parts.exponent)}$"


def typst_lines(page: Page) -> Iterator[str]:
    if page.command:
        yield f"// {page.command}"
    if page.height > LONGEST_FLOAT:
        yield "#show figure.where(kind: table): set block(breakable: true)"
    yield "#figure(\n  table("
    yield f"    columns: {len(page.variables) + len(page.columns)}, align: right, stroke: none,"
    yield "    inset: (x: 0.6em, y: 0.35em),\n    table.header(\n      table.hline(stroke: 0.08em),"
    if page.across:
        spanner = f"colspan: {len(page.columns)}, align: center, {_typst_variable(page.across)}"
        yield f'      "", table.cell({spanner}),\n      table.hline(start: 1, stroke: 0.03em),'
    headings = [_typst_cell(x, True) if page.across else _typst_words(x) for x in page.columns]
    yield f"      {', '.join([*map(_typst_variable, page.variables), *headings])},"
    yield "      table.hline(stroke: 0.05em),\n    ),"
    for row in page.rows:
        yield f"    {', '.join(_cells(page, row, _typst_cell))},"
    yield "    table.hline(stroke: 0.08em),\n  ),"
    if page.caption:
        yield f"  caption: figure.caption(position: top, {_typst_words(page.caption)}),"
    elif not page.label:
        yield "  numbering: none,"
    yield ")" + f" #label({_typst_words(page.anchor)})" * bool(page.label)


def _typst_words(words: str) -> str:
    """A string, in which nothing is markup."""
    words = "".join(filter(str.isprintable, words))
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _typst_variable(name: str) -> str:
    return f"${name}$" if len(name) == 1 else _typst_words(name)


def _typst_cell(cell: str, is_point: bool) -> str:
    parts = number_parts(cell, is_point)
    if parts is None:
        return "$oo$" if cell == "inf" else _typst_words(cell)
    number = parts.sign.replace("-", "−") + parts.digits
    if not parts.exponent:
        return _typst_words(f"{parts.relation} {number}".lstrip())
    power = _typst_words(parts.exponent.replace("-", "−"))
    return f"[{number}{' × ' * bool(number)}10#super({power})]"


def _cells(page: Page, row: list[str], show: Callable[[str, bool], str]) -> list[str]:
    return [show(cell, column < len(page.variables)) for column, cell in enumerate(row)]
