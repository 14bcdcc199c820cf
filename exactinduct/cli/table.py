"""`exactinduct table`."""

import argparse
import os
import sys
from dataclasses import replace

from exactinduct.cli.options import add_let, bindings_of, whole_number
from exactinduct.cli.progress import reporting
from exactinduct.cli.status import DONE
from exactinduct.errors import InputError
from exactinduct.publish.formats import FORMATS, format_of
from exactinduct.publish.request import DEFAULT_DIGITS, Expressions
from exactinduct.publish.schedule import worker_processes
from exactinduct.publish.table import table

EXAMPLE = """
exactinduct table "law(reference_law, n, N)" --rows n=1,5,10..50:10 --cols N=100,1e3,inf
exactinduct table "law(P, 55, N)" --rows N=1e2..1e6:x10 --cols P=uniform,reference_law -o law.tex
exactinduct table "law(uniform, n, 20)" "law(reference, n, 20)" --rows n=0..5 --decimals exact,4
"""
_FORMAT_ALIASES = {"tex": "latex", "md": "markdown", "terminal": "text"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("expressions", metavar="EXPR", nargs="+", help="several stand side by side")
    add(
        "--rows",
        metavar="NAME=POINTS",
        required=True,
        help="numbers, priors and ranges: 1,5,inf or 10..50 or 10..50:5 or 1e2..1e6:x10",
    )
    add("--cols", metavar="NAME=POINTS", help="a second axis")
    add_let(parser)
    group = parser.add_mutually_exclusive_group()
    default = f"{DEFAULT_DIGITS}, and whole numbers in full"
    group.add_argument("--digits", metavar="D[,D...]", help=f"significant (default: {default})")
    group.add_argument(
        "--decimals", metavar="D[,D...]", help="places; a list, such as 2,4,exact, is by column"
    )
    group.add_argument("--exact", action="store_true", help="reduced fractions")
    add("--round", metavar="WAY[,WAY...]", default="nearest", help="nearest, up or down")
    add(
        "--format",
        type=lambda name: _FORMAT_ALIASES.get(name.lower(), name.lower()),
        choices=FORMATS,
        help="default: by the ending of the output file, or else text",
    )
    add("-o", "--output", metavar="FILE", help="it is replaced only when the table is complete")
    add("--heading", metavar="TEXT", action="append", help="one for each expression")
    add("--caption", metavar="TEXT", default="")
    add("--label", metavar="KEY", default="", help="for cross-references")
    add("--standalone", action="store_true", help="LaTeX or HTML as a whole document")
    add("--no-marks", action="store_true", help="write 1.0000, not > 0.9999")
    add("--jobs", metavar="J", default="1", nargs="?", const="0", help="processes; 0 is every core")


def run(arguments: argparse.Namespace) -> int:
    jobs = whole_number("--jobs", arguments.jobs) or os.cpu_count() or 1
    output = None if arguments.output == "-" else arguments.output
    format = arguments.format or (format_of(output) if output else "text")
    is_shared = not output and not FORMATS[format].is_aligned and sys.stdout.isatty()
    with reporting("rows", not is_shared) as progress, worker_processes(jobs) as executor:
        result = table(
            headed(arguments.expressions, arguments.heading, "--heading"),
            arguments.rows,
            arguments.cols,
            let=bindings_of(arguments.let),
            digits=_counts("--digits", arguments.digits),
            decimals=_counts("--decimals", arguments.decimals),
            exact=arguments.exact,
            direction=[way.strip() for way in arguments.round.split(",")],
            caption=arguments.caption,
            label=arguments.label,
            marks=not arguments.no_marks,
            executor=executor,
            ahead=2 * jobs,
            progress=progress,
        )
        result = replace(result, assignments=tuple(arguments.let))
        result.write(output or sys.stdout, format, standalone=arguments.standalone)
    return DONE


def headed(expressions: list[str], headings: list[str] | None, option: str) -> Expressions:
    if headings is None:
        return expressions
    if not len(expressions) == len(headings) == len(set(headings)):
        raise InputError(f"give a different {option} for each expression")
    return dict(zip(headings, expressions, strict=True))


def _counts(option: str, text: str | None) -> list[int | str] | None:
    if text is None:
        return None
    entries = [entry.strip() for entry in text.split(",")]
    if any(len(entry) > 1 and entry.startswith("0") for entry in entries[1:]):
        raise InputError(f"a comma in {option} parts columns: write 1000, not 1,000")
    return [entry if entry == "exact" else whole_number(option, entry) for entry in entries]
