"""Claims with limits, series and integrals: the samples, and their mutants.

`data/wider-claims.jsonl` names the public test suite of each row that comes from one. Its other
rows, and those of `claims.jsonl` here, are model-written. Variables not in `real` are whole.
A row marked `open` is true, and is not yet proved.
"""

import json
import random
from functools import cache
from pathlib import Path
from time import monotonic

import pytest
from cases import load
from enumeration import assert_true, mutated

from exactinduct import find_sum
from exactinduct.errors import ExactInductError
from exactinduct.kernel.certificate import check
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.work import OutOfTimeError
from exactinduct.prover.attempt import certified
from exactinduct.prover.core.proof import StuckError
from exactinduct.prover.search import Search

PATIENCE = 120
# Ramanujan's series for 1/pi, a floor with a symbolic period, and two bounds.
OUT_OF_REACH = {"sp-26", "sp-27", "an-piecewise-24", "an-inequality-14", "c16"}
FAMILIES = ("infinite", "integral", "limit", "inequality")
WIDER = [c for c in load("wider-claims") if c["family"] in FAMILIES and c["id"] not in OUT_OF_REACH]
MORE = list(map(json.loads, Path(__file__).with_name("claims.jsonl").read_text().splitlines()))
CASES = {case["id"]: case for case in (*WIDER, *MORE) if "open" not in case}
# Between them, their proofs use every rule.
MUTATED = (
    "an-limit-05",
    "limit-7",
    "d07",
    "max-54",
    "an-infinite-19",
    "infinite-8",
    "an-integral-18",
    "an-piecewise-22",
    "inequality-1",
)


def proof_of(claim, where, real, seconds=PATIENCE):
    """A checked certificate, or None. No counterexample is looked for."""
    deadline = monotonic() + seconds
    try:
        statement, search = Statement(claim, where, real, {}), Search(deadline)
        proofs = [search.solve(statement.goal(link, search.budget)) for link in statement.links]
        return certified(statement, proofs, deadline)
    except (ExactInductError, StuckError, OutOfTimeError):
        return None


@cache
def certificate(name):
    case = CASES[name]
    return proof_of(case["claim"], case["where"], case["real"], PATIENCE if case["truth"] else 0.3)


@pytest.mark.parametrize("name", CASES)
def test_a_claim_is_proved_just_if_it_is_true(name):
    assert bool(certificate(name)) == CASES[name]["truth"]


def test_a_mutated_claim_is_proved_only_if_true():
    generator, refused = random.Random(1), 0
    for case in generator.sample([case for case in WIDER if case["truth"]], 30):
        texts = [case["claim"], case["where"]]
        place = generator.random() < 0.5 and bool(case["where"])
        texts[place] = mutated(texts[place], generator)
        if found := proof_of(*texts, case["real"], 0.2):
            assert_true(check(found), 4)
        refused += not found
    assert refused > 10


def test_a_slip_made_in_the_claim_and_its_proof_alike_proves_nothing_false():
    generator, rejected = random.Random(2), 0
    texts = [json.dumps(certificate(name)) for name in MUTATED]
    for rule in ("decompose", "cut", "regroup", "change", "interchange", "converge", "monotone"):
        assert any(f'"rule": "{rule}"' in text for text in texts), rule
    for text in texts * 20:
        start = generator.randrange(text.index('"claim"'), len(text))
        piece = text[start : start + generator.randint(3, 12)]
        try:
            statement = check(json.loads(text.replace(piece, mutated(piece, generator))))
        except (ExactInductError, json.JSONDecodeError):
            rejected += 1
            continue
        original = json.loads(text)
        if (statement.claim, statement.where) != (original["claim"], original["where"]):
            assert_true(statement, 4)
    assert rejected > 40


@pytest.mark.parametrize(
    ("term", "where", "formula"),
    [
        ("Sum(x**k/k, (k, 1, oo))", "", "-log(1 - x)"),
        ("Sum(k*a*beta(k, a + 1), (k, 1, oo))", "a > 0", "a/(a - 1)"),
        ("Sum(1/(k*(k + a)), (k, 1, oo))", "a > 0", "harmonic(a)/a"),
        ("Sum(1/k, (k, 1, oo))", "", None),
    ],
)
def test_closed_form(term, where, formula):
    assert find_sum(term, where, timeout=PATIENCE).formula == formula
