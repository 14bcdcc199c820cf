"""`exactinduct export`."""

import argparse
import re
import sys
from pathlib import Path

from exactinduct.cli.status import DONE, WRONG
from exactinduct.coq.export import export_coq
from exactinduct.errors import InputError
from exactinduct.kernel.work import RejectedError
from exactinduct.text_io import write_text

EXAMPLE = """
exactinduct prove "Sum(k, (k,0,n)) == n*(n+1)/2" --where "n >= 0" --certificate sum.json
exactinduct export sum.json -o Triangle.v
"""
_MODULE = re.compile(r"[A-Za-z][A-Za-z0-9_]*\.v")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", help="a certificate of a claim about finite sums")
    parser.add_argument(
        "-o", "--output", metavar="Name.v", help="the file for Coq (default: standard output)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.output and not _MODULE.fullmatch(Path(arguments.output).name):
        raise InputError(
            "Coq takes only a file whose name is a letter, then letters, digits or _, "
            "and then .v, as in Theorem1.v"
        )
    try:
        text = export_coq(arguments.certificate)
    except RejectedError as error:
        print(f"exactinduct: the kernel rejects the certificate: {error}", file=sys.stderr)
        return WRONG
    if arguments.output:
        write_text(arguments.output, text)
    else:
        print(text, end="")
    return DONE
