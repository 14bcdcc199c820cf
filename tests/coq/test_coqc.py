"""A quick sample for Coq itself. `benchmarks/coq.py` checks every theorem."""

import re
import shutil
from pathlib import Path

import pytest

from exactinduct import prove
from exactinduct.coq.check import run_coqc
from exactinduct.coq.export import export_coq
from exactinduct.coq.sources import LIBRARY, source

pytestmark = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

AXIOMS_OF_THE_REALS = {"sig_forall_dec", "sig_not_dec", "functional_extensionality_dep"}
# One file holds them all, since Coq takes longer to start than to check any of them.
SAMPLE = """
    Product(1 + 1/k, (k, 1, n)) == n + 1,
    Sum(1/(k**2 + n + 1), (k, 0, n)) == Sum(1/((n - k)**2 + n + 1), (k, 0, n)),
    Sum(Sum(1/(i**2 + j**3), (j, 1, i)), (i, 1, n))
        == Sum(Sum(1/(i**2 + j**3), (i, j, n)), (j, 1, n)),
    Sum((-1)**k*k**2, (k, 1, 2*n)) == n*(2*n + 1),
    Sum(harmonic(k), (k, 1, n)) == (n + 1)*harmonic(n) - n,
    Sum(binomial(n, k)*rf(x, k)*rf(at, n - k), (k, 0, n)) == rf(x + at, n),
    floor(n/2) + ceiling(n/2) == n, Abs(x) >= Min(x, at), add(x) == exp(2*log(x**2 + 1)),
    (4*y)**(x - 1) == 4**x*y**x/(4*y), gamma(-3/2) == 4*sqrt(pi)/3, sqrt(2) + sqrt(3) > pi
"""


def axioms(text, name):
    opinion = run_coqc(f"{text}\nPrint Assumptions {name}.\n")
    assert opinion.verdict == "accepted", opinion.reason
    return {found.rpartition(".")[2] for found in re.findall(r"^(\S+)\s+:", opinion.reason, re.M)}


def test_theorem_1_rests_on_no_axiom_but_those_of_the_reals(repository):
    text = export_coq(repository / "proofs/paper/theorem-1.json")
    assert "sig_forall_dec" in axioms(text, "claim") <= AXIOMS_OF_THE_REALS


def test_each_rule_and_function():
    definitions = {"add(x)": "(x**2 + 1)**2"}
    result = prove(SAMPLE, "n >= 0, y > 0", "x, y, at", timeout=300, definitions=definitions)
    assert result.verdict == "proved", result.reason
    assert axioms(export_coq(result.certificate), "claim") <= AXIOMS_OF_THE_REALS


def test_the_whole_library_holds_and_gamma_can_be_met():
    library = "\n".join(map(source, LIBRARY))
    text = f"""{source("meaning")}
        Module Proofs. Section Proofs. Context {{euler : Gamma}}. {library} End Proofs. End Proofs.
        {Path(__file__).with_name("model.v").read_text("utf-8")}"""
    assert str(run_coqc(text)) == "Coq: accepted"


@pytest.fixture(scope="module")
def squares():
    return export_coq(prove("Sum(2*k - 1, (k, 1, n)) == n**2", "n >= 0").certificate)


@pytest.mark.parametrize(
    ("old", "new"),
    [("== n ^ 2.", "== n ^ 3."), ("n >= 0 ->", "n >= -1 ->"), (":= Const 2 1.", ":= Const 3 1.")],
    ids=["claim", "condition", "step"],
)
def test_an_altered_file_is_rejected(squares, old, new):
    assert squares.count(old) == 1
    opinion = run_coqc(squares.replace(old, new))
    assert opinion.verdict == "rejected"
    assert "Syntax" not in opinion.reason
