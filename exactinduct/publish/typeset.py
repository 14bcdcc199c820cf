"""Tables in LaTeX, which needs only booktabs and longtable, and in Typst."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from exactinduct.language.glyphs import Glyphs
from exactinduct.language.latex import beyond_pdflatex, number_to_latex
from exactinduct.language.prose import printed, prose_to_latex
from exactinduct.publish.page import Heading, Page, number_parts, shown_row, spans
from exactinduct.publish.panels import Panel, is_long, panels_of


def latex_lines(page: Page) -> Iterator[str]:
    panels = panels_of(page)
    is_breakable = is_long(page, panels)
    caption = (
        rf"\caption{{{prose_to_latex(page.caption or page.subject)}}}"
        if page.caption or page.label
        else ""
    )
    caption += rf"\label{{{page.anchor}}}" * bool(page.label)
    if page.command:
        yield f"% {page.command}"
    if page.is_standalone:
        yield "\\documentclass{article}\n\\usepackage{booktabs,longtable}\n\\begin{document}"
    else:
        yield r"% Needs \usepackage{booktabs" + ",longtable" * is_breakable + "}"
    foreign: dict[str, None] = {}
    for line in (_longtables if is_breakable else _tabulars)(panels, len(page.variables), caption):
        foreign |= dict.fromkeys("" if line.isascii() else beyond_pdflatex(line))
        yield line
    if foreign:
        need = f"LuaLaTeX or XeLaTeX, and a font that has {''.join(foreign)[:20]}"
        warnings.warn(f"the table needs {need}", stacklevel=2)
        yield f"% Needs {need}"
    if page.is_standalone:
        yield r"\end{document}"


def _tabulars(panels: list[Panel], keys: int, caption: str) -> Iterator[str]:
    if caption:
        yield f"\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip"
    for number, panel in enumerate(panels):
        if number:
            yield r"\par\bigskip"
        yield f"\\begin{{tabular}}{{{'r' * len(panel.headings)}}}\n{_latex_header(panel, keys)}"
        yield from _latex_rows(panel, keys)
        yield "\\bottomrule\n\\end{tabular}"
    if caption:
        yield r"\end{table}"


def _longtables(panels: list[Panel], keys: int, caption: str) -> Iterator[str]:
    """Each longtable takes a number, which one without a caption gives back."""
    for panel in panels:
        header = _latex_header(panel, keys)
        yield rf"\begin{{longtable}}{{{'r' * len(panel.headings)}}}"
        if caption:
            yield f"{caption} \\\\\n{header}\n\\endfirsthead"
        yield f"{header}\n\\endhead\n\\bottomrule\n\\endfoot"
        yield from _latex_rows(panel, keys)
        yield r"\end{longtable}" + r"\addtocounter{table}{-1}" * (not caption)
        caption = ""


def _latex_rows(panel: Panel, keys: int) -> Iterator[str]:
    return (" & ".join(shown_row(row, keys, _latex_cell)) + r" \\" for row in panel.rows)


def _latex_header(panel: Panel, keys: int) -> str:
    lines = [r"\toprule"]
    for groups in spans(panel.headings[keys:]):
        spanners = (rf"\multicolumn{{{n}}}{{c}}{{{prose_to_latex(group)}}}" for group, n in groups)
        rules = (rf"\cmidrule(l){{{start + 1}-{end}}}" for start, end in _reaches(groups, keys))
        lines += [" & " * keys + " & ".join(spanners) + r" \\", " ".join(rules)]
    headings = [
        rf"\parbox[b]{{{wrap / 10}em}}{{\raggedleft {text}\strut}}" if wrap else text
        for text, wrap in zip(
            _headings(panel, _latex_cell, prose_to_latex), panel.wraps, strict=True
        )
    ]
    return "\n".join([*lines, " & ".join(headings) + r" \\", r"\midrule"])


def _reaches(groups: list[tuple[str, int]], start: int) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate((count for _, count in groups), initial=start))


def _latex_cell(cell: str, is_point: bool) -> str:
    parts = number_parts(cell, is_point)
    if parts is None:
        return r"$\infty$" if cell == "inf" else prose_to_latex(cell)
    number = number_to_latex(parts.number, is_stacked=False)
    return (
        number if parts.digits == cell else f"${parts.relation and parts.relation + ' '}{number}$"
    )


def _headings(
    panel: Panel, show: Callable[[str, bool], str], words: Callable[[str], str]
) -> list[str]:
    def heading(given: Heading) -> str:
        return show(given.typeset, True) if given.is_point else words(given.typeset)

    return [*map(heading, panel.headings)]


def typst_lines(page: Page) -> Iterator[str]:
    panels = panels_of(page)
    if page.command:
        yield f"// {page.command}"
    if is_long(page, panels):
        yield "#show figure.where(kind: table): set block(breakable: true)"
    yield "#figure(" + " kind: table, stack(spacing: 1.5em," * bool(panels[1:])
    for panel in panels:
        yield from _typst_table(panel, len(page.variables))
    if panels[1:]:
        yield "  ),"
    if page.caption:
        yield f"  caption: figure.caption(position: top, {_typst_words(page.caption)}),"
    elif not page.label:
        yield "  numbering: none,"
    yield ")" + f" #label({_string(page.anchor)})" * bool(page.label)


def _typst_table(panel: Panel, keys: int) -> Iterator[str]:
    yield f"  table(\n    columns: {len(panel.headings)}, align: right, stroke: none,"
    yield "    inset: (x: 0.6em, y: 0.35em),\n    table.header(\n      table.hline(stroke: 0.08em),"
    for groups in spans(panel.headings[keys:]):
        cells = (f"table.cell(colspan: {n}, align: center, {_typst_words(g)})" for g, n in groups)
        yield "      " + ", ".join([*['""'] * keys, *cells]) + ","
        yield f"      table.hline(start: {keys}, stroke: 0.03em),"
    yield f"      {', '.join(_headings(panel, _typst_cell, _typst_words))},"
    yield "      table.hline(stroke: 0.05em),\n    ),"
    for row in panel.rows:
        cells = (_typst_cell(cell, column < keys) for column, cell in enumerate(row))
        yield f"    {', '.join(cells)},"
    yield "    table.hline(stroke: 0.08em),\n  ),"


def _string(words: str) -> str:
    """In a string, nothing is markup."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _typst_words(text: str) -> str:
    content = printed(text, lambda words: "#" + _string(words), lambda x: f"${_typst_formula(x)}$")
    is_one_piece = re.fullmatch(r'#"(?:[^"\\]|\\.)*+"|\$[^$]*\$', content)
    return content.removeprefix("#") if is_one_piece else f"[{content}]"


def _typst_formula(glyphs: Glyphs) -> str:
    """Letters stand apart, since two together would name a function."""
    formula, before = "", ""
    for kind, text, parts in glyphs:
        inner = ", ".join(map(_typst_formula, parts))
        is_joined = kind in ("_", "^") or (before + text).replace(".", "").isdigit()
        if parts:
            piece = f"{'macron' if kind == 'bar' else kind}({inner})"
        else:
            piece = (
                f"op({_string(text)})" if kind == "word" else "\\" * (text in "()[]{},;/%") + text
            )
        formula += piece if is_joined or not formula else " " + piece
        before = text or kind
    return formula


def _typst_cell(cell: str, is_point: bool) -> str:
    if cell.startswith("[") and not is_point:
        return _string(cell.replace("-", "−").replace("E−", "E-"))
    parts = number_parts(cell, is_point)
    if parts is None:
        return "$oo$" if cell == "inf" else _typst_words(cell)
    number = parts.sign.replace("-", "−") + parts.digits
    if not parts.exponent:
        return _string(f"{parts.relation} {number}".lstrip())
    power = _string(parts.exponent.replace("-", "−"))
    return f"[{number}{' × ' * bool(number)}10#super({power})]"
