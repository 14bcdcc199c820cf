"""The formats of a table: the plain ones here, and the typeset ones by name."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from exactinduct.errors import InputError
from exactinduct.language.vocabulary import suggestion
from exactinduct.publish.page import Page, number_parts
from exactinduct.publish.typeset import latex_lines, typst_lines
from exactinduct.text_io import PathLike


class Format(NamedTuple):
    """An aligned format must see every row before it writes one."""

    write: Callable[[Page], Iterator[str]]
    endings: tuple[str, ...]
    is_for_people: bool = True
    is_aligned: bool = False


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"unknown format {name!r}{suggestion(name, FORMATS)}")
    return FORMATS[name]


def format_of(path: PathLike) -> str:
    for name, format in FORMATS.items():
        if Path(path).suffix.lower() in format.endings:
            return name
    raise InputError(f"the ending of {path} names no format; give one of {', '.join(FORMATS)}")


def escape_markdown(text: str) -> str:
    """An underscore within a word needs no escape."""
    text = re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"<(?! )", "&lt;", text.replace("&", "&amp;"))


def _csv_lines(page: Page) -> Iterator[str]:
    yield _csv_line([*page.stub, *page.columns])
    keys = len(page.variables)
    for row in page.rows:
        is_plain = all(map(str.isalnum, row[:keys]))
        yield ",".join(row if is_plain else [_csv_line(row[:keys]), *row[keys:]])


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
    for name, content in {**fields, "header": [*page.stub, *page.columns]}.items():
        if content:
            yield f'  "{name}": {json.dumps(content)},'
    yield '  "rows": ['
    for number, row in enumerate(page.rows, 1):
        yield "    " + json.dumps([cell or None for cell in row]) + "," * (number < page.height)
    yield "  ]\n}"


def _text_lines(page: Page) -> Iterator[str]:
    widths, rows = _aligned(page, lambda words: "".join(filter(str.isprintable, words)), 1)
    if title := page.caption or page.subject:
        yield "".join(filter(str.isprintable, title)) + "\n"
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        yield "  ".join(row).rstrip()


def _markdown_lines(page: Page) -> Iterator[str]:
    widths, rows = _aligned(page, escape_markdown, 3)
    if page.command:
        yield _html_comment(page.command) + "\n"
    if page.caption:
        yield f"Table: {escape_markdown(page.caption)}\n"
    for row in [rows[0], ["-" * (width - 1) + ":" for width in widths], *rows[1:]]:
        yield f"| {' | '.join(row)} |"


def _aligned(
    page: Page, escape: Callable[[str], str], least: int
) -> tuple[list[int], list[list[str]]]:
    def point(label: str) -> str:
        parts = number_parts(label, is_point=True)
        return f"10^{parts.exponent}" if parts and not parts.digits else escape(label)

    keys = len(page.variables)
    rows = [[*map(escape, page.stub), *map(point if page.across else escape, page.columns)]]
    rows += [[*map(point, row[:keys]), *row[keys:]] for row in page.rows]
    widths = [max(least, *map(len, column)) for column in zip(*rows, strict=True)]
    return widths, [[*map(str.rjust, row, widths)] for row in rows]


def _html_lines(page: Page) -> Iterator[str]:
    from html import escape

    def show(cell: str, is_point: bool = False) -> str:
        parts = number_parts(cell, is_point)
        if parts is None:
            return "&infin;" if cell == "inf" else escape(cell)
        power = f"{' &times; ' * bool(parts.digits)}10<sup>{parts.exponent}</sup>"
        number = parts.sign + parts.digits + power * bool(parts.exponent)
        return f"{escape(parts.relation)} {number.replace('-', '&minus;')}".lstrip()

    if page.is_standalone:
        yield '<!DOCTYPE html>\n<meta charset="utf-8">'
        yield f"<title>{escape(page.caption or page.subject or 'Table')}</title>"
        yield "<style>th, td { padding: 0 0.7em } thead { border-bottom: thin solid }</style>"
    if page.command:
        yield _html_comment(page.command)
    anchor = f' id="{page.anchor}"' if page.label else ""
    yield f'<table{anchor} style="text-align: right; border-collapse: collapse">'
    if page.caption:
        yield f"<caption>{escape(page.caption)}</caption>"
    headings = [show(text, True) if page.across else escape(text) for text in page.columns]
    header = "".join(
        f'<th scope="col">{text}</th>' for text in [*map(escape, page.stub), *headings]
    )
    yield f"<thead>\n<tr>{header}</tr>\n</thead>\n<tbody>"
    keys = len(page.variables)
    for row in page.rows:
        stub = "".join(f'<th scope="row">{show(label, True)}</th>' for label in row[:keys])
        yield f"<tr>{stub}{''.join(f'<td>{show(cell)}</td>' for cell in row[keys:])}</tr>"
    yield "</tbody>\n</table>"


def _html_comment(command: str) -> str:
    """Every < and > of a command is in quotes, where the shell ignores a further pair of them."""
    return "<!-- " + re.sub(r"(?<=<)(?=!--)|(?<=[-!])(?=>)", "''", command) + " -->"


FORMATS = {
    "text": Format(_text_lines, (".txt",), is_aligned=True),
    "csv": Format(_csv_lines, (".csv",), is_for_people=False),
    "json": Format(_json_lines, (".json",), is_for_people=False),
    "latex": Format(latex_lines, (".tex",)),
    "markdown": Format(_markdown_lines, (".md", ".markdown"), is_aligned=True),
    "html": Format(_html_lines, (".html", ".htm")),
    "typst": Format(typst_lines, (".typ",)),
}
