"""`exactinduct verify`."""

import argparse
import json
from collections import Counter
from typing import Any

from exactinduct.cli.status import DONE, UNDECIDED, WRONG
from exactinduct.language.layout import visible
from exactinduct.prover.output.verify import verify_each

EXAMPLE = """
exactinduct verify --quiet
exactinduct verify certificates
exactinduct verify broad.json --coq
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="certificates, or folders of them (default: the bundled theorems)",
    )
    parser.add_argument("--coq", action="store_true", help="have Coq check each proof too")
    parser.add_argument("--quiet", action="store_true", help="list only what does not pass")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.coq:
        from exactinduct.coq.check import check_with_coq, find_coqc

        find_coqc()
    verified, rejected = list[dict[str, Any]](), list[dict[str, Any]]()
    opinions = Counter[str]()
    for check in verify_each(*arguments.paths):
        lines, fields, is_passed = [str(check)], check.as_json(), bool(check)
        if check and arguments.coq:
            opinion = check_with_coq(check.path)
            opinions[opinion.verdict] += 1
            lines.append(f"  {visible(str(opinion))}")
            fields["coq"], is_passed = opinion._asdict(), opinion.verdict == "accepted"
        (verified if check else rejected).append(fields)
        if not arguments.json and not (is_passed and arguments.quiet):
            print(*lines, sep="\n", flush=arguments.coq)
    counts = {verdict: opinions[verdict] for verdict in ("accepted", "rejected", "undecided")}
    if arguments.json:
        fields = {"verified": len(verified), "statements": verified, "rejected": rejected}
        print(json.dumps(fields | ({"coq": counts} if arguments.coq else {})))
    else:
        by_coq = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        ending = f"; Coq: {by_coq}" if arguments.coq else ""
        print(f"{len(verified)} verified, {len(rejected)} rejected{ending}")
    if rejected or counts["rejected"]:
        return WRONG
    return UNDECIDED if counts["undecided"] else DONE
