"""`exactinduct verify`."""

import argparse
import json

from exactinduct.cli.status import DONE, WRONG
from exactinduct.prover.output.verify import Verification, verify_each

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
            print(_described(check))
    rejected = [{"path": str(c.path), "problem": c.problem} for c in checks if not c]
    count = len(checks) - len(rejected)
    summary = f"{count} verified, {len(rejected)} rejected"
    print(json.dumps({"verified": count, "rejected": rejected}) if arguments.json else summary)
    return WRONG if rejected else DONE


def _described(check: Verification) -> str:
    """The whole statement that was checked: its definitions and real variables are part of it."""
    if (statement := check.statement) is None:
        return f"REJECTED {check.path}: {check.problem}"
    parts = [statement.claim]
    parts += [f"for {statement.where}"] * bool(statement.where.strip())
    parts += [f"real {', '.join(statement.reals)}"] * bool(statement.reals)
    parts += [f"{head} = {body}" for head, body in statement.definitions.items()]
    return f"verified {check.path}\n  " + " ".join("; ".join(parts).split())
