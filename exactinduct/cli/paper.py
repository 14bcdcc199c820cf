"""`exactinduct paper`."""

import argparse
import sys

from exactinduct.cli.check import add_report_format
from exactinduct.cli.progress import reporting
from exactinduct.cli.status import DONE, UNDECIDED
from exactinduct.publish.drawing import can_draw
from exactinduct.referee.paper import reproduce_paper

EXAMPLE = """
exactinduct paper
exactinduct paper --output reproduction --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        default="exactinduct-paper",
        help="for the report, the tortoises and Figure 1 (default: %(default)s)",
    )
    add_report_format(parser)


def run(arguments: argparse.Namespace) -> int:
    """The paper's errors are among the results, so they do not make the command fail."""
    with reporting("checks") as progress:
        report, tortoises, files = reproduce_paper(arguments.output, progress)
    if arguments.format != "json":
        print(tortoises.render(arguments.format))
    print(report.render(arguments.format, everything=True), end="", flush=True)
    print(f"wrote {', '.join(file.name for file in files)} in {arguments.output}", file=sys.stderr)
    if not can_draw():
        print("to draw Figure 1 as well: pip install matplotlib", file=sys.stderr)
    return UNDECIDED if report.undecided else DONE
