"""`exactinduct check`."""

import argparse
import sys
from os.path import realpath

from exactinduct import limits
from exactinduct.cli.options import add_let, bindings_of
from exactinduct.cli.progress import reporting
from exactinduct.cli.status import DONE, UNDECIDED, WRONG
from exactinduct.cli.table import headed
from exactinduct.errors import InputError
from exactinduct.readers.printed import DECIMAL_MARKS, AmbiguousNumberError
from exactinduct.referee.check import check
from exactinduct.referee.report import REPORT_FORMATS, Report
from exactinduct.text_io import write_text

EXAMPLE = """
exactinduct check table.csv --formula "law(reference_law, n, N)"
exactinduct check bounds.tex --formula "quantile(uniform, 0.05, n, n, N)/N" --round down --json
exactinduct check manuscript.toml --format markdown
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a table, a .toml manuscript, or - for standard input")
    add("--formula", metavar="EXPR", action="append", help="one for each column of values")
    add("--column", metavar="HEADING", action="append", help="the column of each formula")
    add_let(parser)
    add("--round", metavar="WAY[,WAY...]", default="nearest", help="how the author rounded")
    add("--decimal-mark", choices=DECIMAL_MARKS, help="settles numbers such as 1,000")
    add(
        "--timeout",
        metavar="S",
        type=float,
        default=limits.PROOF_SECONDS,
        help="seconds for each claim",
    )
    add("--all", action="store_true", help="list what is right as well")
    add_report_format(parser)
    add("-o", "--output", metavar="FILE", help="write the report there")


def add_report_format(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--format", choices=REPORT_FORMATS, default="text")
    for name in ("markdown", "json"):
        group.add_argument(f"--{name}", dest="format", action="store_const", const=name)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output and realpath(arguments.output) == realpath(arguments.file):
        raise InputError("the report would replace the file that is being checked")
    formulas = headed(arguments.formula or [], arguments.column, "--column")
    with reporting("checks") as progress:
        try:
            report = check(
                arguments.file,
                formulas or None,
                let=bindings_of(arguments.let),
                direction=[way.strip() for way in arguments.round.split(",")],
                decimal_mark=arguments.decimal_mark,
                timeout=arguments.timeout,
                progress=progress,
            )
        except AmbiguousNumberError as error:
            raise InputError(f"{error}, or give --decimal-mark point or comma") from None
    text = report.render(arguments.format, everything=arguments.all)
    if arguments.output:
        write_text(arguments.output, text)
    else:
        sys.stdout.write(text)
    return _status(report)


def _status(report: Report) -> int:
    return WRONG if report.wrong else UNDECIDED if report.undecided else DONE
