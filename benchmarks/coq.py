"""Export every finite theorem and have Coq check it: `python benchmarks/coq.py [bundled] [data]`.

`bundled` is the theorems in `proofs/`. `data` is the true claims in `tests/data` that the prover
proves. Times are CPU seconds. It fails if Coq rejects a file, if a bundled theorem whose proof
is finite is not accepted, or if fewer than 90% of the data's finite claims are.
"""

import json
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from exactinduct import prove
from exactinduct.coq.check import find_coqc, run_coqc
from exactinduct.coq.export import export_coq
from exactinduct.coq.steps import BY_ANALYSIS
from exactinduct.coq.words import INFINITE
from exactinduct.errors import UndecidedError

ROOT = Path(__file__).parent.parent
ANALYSIS = ("infinite", "limit", "integral")
Certificates = Iterator[tuple[str, dict[str, Any]]]


def bundled() -> Certificates:
    for path in sorted((ROOT / "proofs").glob("*/*.json")):
        yield f"{path.parent.name}/{path.stem}", json.loads(path.read_text("utf-8"))


def data() -> Certificates:
    for path in sorted((ROOT / "tests" / "data").glob("*claims.jsonl")):
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            if case.get("truth", True) is True and case.get("family", "finite") not in ANALYSIS:
                result = prove(case["claim"], case["where"], case["real"])
                if result.certificate:
                    yield case["id"], result.certificate


def coq_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def check(certificates: Certificates, share: float, excused: tuple[str, ...]) -> bool:
    """Whether Coq rejects none, and accepts this share of the finite ones."""
    verdicts, rows = [], []
    for name, certificate in certificates:
        start, before = time.process_time(), coq_seconds()
        try:
            text = export_coq(certificate)
        except UndecidedError as error:
            verdicts += [] if str(error).endswith(excused) else ["refused"]
            print(f"{name}: refused: {error}", flush=True)
            continue
        writing, opinion = time.process_time() - start, run_coqc(text)
        verdicts.append(opinion.verdict)
        rows.append((writing, coq_seconds() - before, len(text) / 1000))
        print(
            "{}: {}; export {:.1f} s, coqc {:.1f} s, {:.0f} kB".format(name, opinion, *rows[-1]),
            flush=True,
        )
    accepted = verdicts.count("accepted")
    print(f"\n{accepted} of {len(verdicts)} accepted, {verdicts.count('rejected')} rejected")
    for label, column in zip(
        ("export, s", "coqc, s", "size, kB"), zip(*rows, strict=True), strict=False
    ):
        print(f"{label}: median {median(column):.1f}, most {max(column):.1f}")
    return "rejected" not in verdicts and accepted >= share * len(verdicts) > 0


# The certificates, the share that must be accepted, and the refusals that do not count.
GROUPS = {"bundled": (bundled, 1.0, (INFINITE, BY_ANALYSIS)), "data": (data, 0.9, (INFINITE,))}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(GROUPS):
        sys.exit(f"the groups are {', '.join(GROUPS)}")
    find_coqc()
    chosen = (GROUPS[name] for name in sys.argv[1:] or GROUPS)
    passed = [check(certificates(), *rest) for certificates, *rest in chosen]
    sys.exit(not all(passed))
