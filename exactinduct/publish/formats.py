"""The formats of a table: the plain ones here, and the typeset ones by name."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from exactinduct.errors import InputError
from exactinduct.language.layout import aligned, markdown_table
from exactinduct.language.prose import Markup, prose_to, prose_to_markdown, prose_to_text
from exactinduct.language.vocabulary import suggestion
from exactinduct.publish.page import Heading, Page, ends_of_cell, number_parts, shown_row, spans
from exactinduct.publish.typeset import latex_lines, typst_lines
from exactinduct.text_io import PathLike

# The one format that is not text.
WORKBOOK = "xlsx"


class Format(NamedTuple):
    """An aligned format must see every row before it writes one."""

    write: Callable[[Page], Iterator[str]]
    endings: tuple[str, ...]
    is_for_people: bool = True
    is_aligned: bool = False
    is_typeset: bool = False


def format_named(name: str) -> Format:
    if name == WORKBOOK:
        raise InputError("a workbook is not text; write it to a file that ends in .xlsx")
    if name not in FORMATS:
        raise InputError(f"unknown format {name!r}{suggestion(name, FORMAT_NAMES)}")
    return FORMATS[name]


def format_of(path: PathLike) -> str:
    if Path(path).suffix.lower() == "." + WORKBOOK:
        return WORKBOOK
    for name, format in FORMATS.items():
        if Path(path).suffix.lower() in format.endings:
            return name
    raise InputError(f"the ending of {path} names no format; give one of {', '.join(FORMAT_NAMES)}")


def _csv_lines(page: Page) -> Iterator[str]:
    yield _csv_line([*map(prose_to_text, page.header)])
    keys = len(page.variables)
    for row in page.rows:
        line = ",".join(row)
        yield line if all(map(str.isalnum, row[:keys])) and "[" not in line else _csv_line(row)


def _csv_line(texts: list[str]) -> str:
    """An apostrophe keeps a spreadsheet from taking words for a formula."""
    guarded = [
        "'" * (text[:1] in tuple("=+-@'") and not number_parts(text)) + text for text in texts
    ]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(guarded)
    return line.getvalue()


def _json_lines(page: Page) -> Iterator[str]:
    import json

    yield "{"
    fields = {"subject": page.subject, "caption": page.caption, "command": page.command}
    for name, content in {**fields, "header": page.header}.items():
        if content:
            yield f'  "{name}": {json.dumps(content)},'
    yield '  "rows": ['
    keys = len(page.variables)
    for number, row in enumerate(page.rows, 1):
        values = ([end or None for end in ends_of_cell(cell)] for cell in row[keys:])
        cells = [*row[:keys], *(ends if ends[1:] else ends[0] for ends in values)]
        yield "    " + json.dumps(cells) + "," * (number < page.height)
    yield "  ]\n}"


def _text_lines(page: Page) -> Iterator[str]:
    if title := page.caption or page.subject:
        yield prose_to_text(title) + "\n"
    yield aligned(_plain_rows(page, prose_to_text), labels=0, is_ruled=True)


def _markdown_lines(page: Page) -> Iterator[str]:
    if page.command:
        yield _html_comment(page.command) + "\n"
    if page.caption:
        yield f"Table: {prose_to_markdown(page.caption)}\n"
    yield markdown_table(_plain_rows(page, prose_to_markdown), labels=0)


def _plain_rows(page: Page, words: Callable[[str], str]) -> list[list[str]]:
    def point(label: str) -> str:
        parts = number_parts(label, is_point=True)
        return words(label) if not parts else label if parts.digits else f"10^{parts.exponent}"

    keys = len(page.variables)
    header = [
        *map(words, page.header[:keys]),
        *map(point if page.across else words, page.header[keys:]),
    ]
    return [header, *([*map(point, row[:keys]), *row[keys:]] for row in page.rows)]


def _html_lines(page: Page) -> Iterator[str]:
    from html import escape

    markup = Markup(escape, "<i>{}</i>".format, "<sub>{}</sub>".format, "<sup>{}</sup>".format)

    def heading(given: Heading) -> str:
        return show(given.typeset, True) if given.is_point else prose_to(markup, given.typeset)

    def show(cell: str, is_point: bool) -> str:
        parts = number_parts(cell, is_point)
        if parts is None:
            return "&infin;" if cell == "inf" else prose_to(markup, cell)
        power = f"{' &times; ' * bool(parts.digits)}10<sup>{parts.exponent}</sup>"
        number = parts.sign + parts.digits + power * bool(parts.exponent)
        return f"{escape(parts.relation)} {number.replace('-', '&minus;')}".lstrip()

    if page.is_standalone:
        yield '<!DOCTYPE html>\n<meta charset="utf-8">'
        yield f"<title>{escape(prose_to_text(page.caption or page.subject or 'Table'))}</title>"
        yield "<style>th, td { padding: 0 0.7em } thead { border-bottom: thin solid }</style>"
    if page.command:
        yield _html_comment(page.command)
    anchor = f' id="{page.anchor}"' if page.label else ""
    yield f'<table{anchor} style="text-align: right; border-collapse: collapse">'
    if page.caption:
        yield f"<caption>{prose_to(markup, page.caption)}</caption>"
    keys, headings = len(page.variables), [*map(heading, (*page.variables, *page.columns))]
    yield "<thead>"
    if page.across:
        headings[keys - 1] = escape(page.header[keys - 1])
    for groups in () if page.across else spans(page.columns):
        spanner = '<th scope="colgroup" colspan="{}" style="text-align: center">{}</th>'.format
        cells = (spanner(count, prose_to(markup, group)) for group, count in groups)
        yield f"<tr>{'<td></td>' * keys}{''.join(cells)}</tr>"
    header = "".join(f'<th scope="col">{text}</th>' for text in headings)
    yield f"<tr>{header}</tr>\n</thead>\n<tbody>"
    for row in page.rows:
        shown = shown_row(row, keys, show)
        stub = "".join(f'<th scope="row">{text}</th>' for text in shown[:keys])
        yield f"<tr>{stub}{''.join(f'<td>{text}</td>' for text in shown[keys:])}</tr>"
    yield "</tbody>\n</table>"


def _html_comment(command: str) -> str:
    """Every < and > of a command is in quotes, where the shell ignores a further pair of them."""
    return "<!-- " + re.sub(r"(?<=<)(?=!--)|(?<=[-!])(?=>)", "''", command) + " -->"


FORMATS = {
    "text": Format(_text_lines, (".txt",), is_aligned=True),
    "csv": Format(_csv_lines, (".csv",), is_for_people=False),
    "json": Format(_json_lines, (".json",), is_for_people=False),
    "latex": Format(latex_lines, (".tex",), is_typeset=True),
    "markdown": Format(_markdown_lines, (".md", ".markdown"), is_aligned=True),
    "html": Format(_html_lines, (".html", ".htm"), is_typeset=True),
    "typst": Format(typst_lines, (".typ",), is_typeset=True),
}
FORMAT_NAMES = (*FORMATS, WORKBOOK)
