"""`exactinduct verify`."""

import argparse
import json

from exactinduct.cli.status import DONE, WRONG
from exactinduct.prover.output.verify import verify_each

EXAMPLE = """
exactinduct verify proofs
exactinduct verify broad.json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="certificates, or folders of them (default: the bundled theorems)",
    )
    parser.add_argument("--quiet", action="store_true", help="list only what is rejected")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    checks = []
    for check in verify_each(*arguments.paths):
        checks.append(check)
        if not arguments.json and not (check and arguments.quiet):
            print(check)
    rejected = [check.as_json() for check in checks if not check]
    verified = [check.as_json() for check in checks if check]
    if arguments.json:
        print(json.dumps({"verified": len(verified), "statements": verified, "rejected": rejected}))
    else:
        print(f"{len(verified)} verified, {len(rejected)} rejected")
    return WRONG if rejected else DONE
