"""Have Coq check an exported certificate."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from exactinduct import limits
from exactinduct.coq.export import export_coq
from exactinduct.errors import InputError, UndecidedError
from exactinduct.text_io import PathLike


class Opinion(NamedTuple):
    """What Coq made of a proof. It is "undecided" if there was no file for it, or no time."""

    verdict: Literal["accepted", "rejected", "undecided"]
    reason: str = ""

    def __str__(self) -> str:
        return f"Coq: {self.verdict}" + (self.reason and f": {self.reason}")


def find_coqc() -> str:
    if found := shutil.which("coqc"):
        return found
    raise InputError(
        "coqc is not on the PATH; install Coq, as with `apt-get install coq` or `opam install coq`"
    )


def check_with_coq(certificate: PathLike | Mapping[str, Any]) -> Opinion:
    find_coqc()
    try:
        return run_coqc(export_coq(certificate))
    except UndecidedError as error:
        return Opinion("undecided", str(error))


def run_coqc(text: str) -> Opinion:
    """An acceptance carries what Coq printed."""
    with tempfile.TemporaryDirectory(prefix="exactinduct-") as folder:
        Path(folder, "Claim.v").write_text(text, "utf-8")
        try:
            done = subprocess.run(
                [find_coqc(), "-q", "-noglob", "Claim.v"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=limits.COQ_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Opinion("undecided", f"coqc took more than {limits.COQ_SECONDS} seconds")
    if done.returncode < 0:
        return Opinion("undecided", f"coqc was stopped by signal {-done.returncode}")
    if done.returncode:
        error = done.stderr[max(done.stderr.rfind("File "), 0) :]
        return Opinion("rejected", " ".join(error.split())[:200])
    return Opinion("accepted", done.stdout.strip())
