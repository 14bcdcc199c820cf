"""Altered, malformed and oversized certificates."""

import copy
import json
import random
from pathlib import Path

import pytest
from enumeration import assert_true, mutated

from exactinduct import limits
from exactinduct.errors import ExactInductError, InputError, LimitError
from exactinduct.kernel.certificate import FORMAT, RULES, VERSION, check, load
from exactinduct.kernel.work import RejectedError

# Written by release 0.1.0 and never regenerated: every later release must accept them.
FROZEN = sorted((Path(__file__).parent / "version-1").glob("*.json"))
MANY = "abcdefghpqxyn"
JUNK = (
    None,
    True,
    -1,
    10**30,
    0.5,
    "",
    "(",
    "1/0",
    "_1",
    "9**9**9**9",
    "k",
    [],
    [[]],
    {},
    {"rule": "fix"},
)


def frozen():
    return [load(path.read_text("utf-8")) for path in FROZEN]


def places(value):
    """Every (container, key) in some JSON."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def bare(claim, where=""):
    witness = dict.fromkeys(MANY, "2")
    fields = {"claim": claim, "where": where, "witness": witness, "proofs": [[]]}
    return {"format": FORMAT, "version": VERSION, **fields}


def test_certificates_of_version_1_cover_every_rule_and_still_verify():
    rules = {holder[key] for data in frozen() for holder, key in places(data) if key == "rule"}
    assert rules == {
        "cases",
        "fix",
        "quotient",
        "split",
        "reindex",
        "exchange",
        "termwise",
        "have",
        "cite",
    }
    for data in frozen():
        assert assert_true(check(data), 5)


def test_certificates_of_release_0_2_cover_the_other_rules_and_still_verify():
    paths = (FROZEN[0].parent / "0.2.0").glob("*.json")
    later = [load(path.read_text("utf-8")) for path in paths]
    rules = {h[key] for data in later + frozen() for h, key in places(data) if key == "rule"}
    assert rules == set(RULES)
    for data in later:
        assert check(data).claim == data["claim"]


def test_altered_statements_are_rejected_unless_true():
    generator, rejected = random.Random(1), 0
    for data in frozen() * 12:
        key = generator.choice(("claim", "claim", "where"))
        try:
            assert_true(check(data | {key: mutated(data[key], generator)}))
        except RejectedError:
            rejected += 1
    assert rejected > 7 * len(FROZEN)


def test_a_slip_made_everywhere_at_once_proves_nothing_false():
    """The statement and the proof are altered alike, so they still match."""
    generator, rejected = random.Random(2), 0
    for data in frozen() * 15:
        text = json.dumps(data)
        source = generator.choice((data["claim"], data["claim"], data["where"]))
        start = generator.randrange(len(source))
        piece = source[start : start + generator.randint(4, 12)]
        try:
            assert_true(check(load(text.replace(piece, mutated(piece, generator)))))
        except (RejectedError, InputError):
            rejected += 1
    assert rejected > 5 * len(FROZEN)


def test_no_altered_proof_passes_for_a_false_claim():
    generator = random.Random(3)
    for data in frozen() * 10:
        altered = copy.deepcopy(data) | {"claim": data["claim"] + " + binomial(0, n - 77)"}
        for holder, key in generator.sample(list(places(altered["proofs"])), 2):
            if isinstance(holder[key], str):
                holder[key] = mutated(holder[key], generator)
        with pytest.raises(RejectedError):
            check(altered)


def test_junk_anywhere_gives_a_clear_answer():
    generator, rejected = random.Random(4), 0
    for data in frozen() * 30:
        altered = copy.deepcopy(data)
        holder, key = generator.choice(list(places(altered)))
        if generator.random() < 0.2:
            del holder[key]
        else:
            holder[key] = generator.choice(JUNK)
        try:
            assert_true(check(load(json.dumps(altered))), 3)
        except ExactInductError as error:
            assert 0 < len(str(error)) < 400
            rejected += 1
    assert rejected > 20 * len(FROZEN)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"format": "other"}',
        json.dumps(bare("1 == 1") | {"version": VERSION + 1}),
        json.dumps(bare("1 == 1") | {"version": True}),
        json.dumps(bare("1 == 1"))[:-1] + ', "claim": "1 == 2"}',
        '{"version": ' + "9" * 10_000 + "}",
    ],
    ids=range(8),
)
def test_what_is_no_certificate_is_refused(text):
    with pytest.raises(InputError, match="certificate"):
        load(text)


def test_a_long_file_is_refused():
    with pytest.raises(LimitError):
        load(" " * (limits.CERTIFICATE_BYTES + 1))


@pytest.mark.parametrize(
    "claim",
    [
        "9**9**9**9**9 > 0",
        "factorial(10**12) > 0",
        "gamma(n + 10**12) == gamma(n)",
        "(a + b + c + d + x + y)**500 == 0",
        "x**10**30 == 0",
        "(x*x - x**2)**10**50 == 0",
        "Sum(Sum(Sum(Sum(i*j*k*m, (i,1,299)), (j,1,299)), (k,1,299)), (m,1,299)) == 0",
        "*".join(f"({v}**40 - 1)" for v in "abcdxy")
        + "/("
        + "*".join(f"({v}-1)" for v in "abcdxy")
        + ") == 0",
        "*".join(f"({v}**3 - 1)" for v in MANY)
        + "/("
        + "*".join(f"({v}-1)" for v in MANY)
        + ") == 0",
        "x**600 - y**600 + x**300*a**299 - 1 > 0",
        "*".join(["(x**2 + 3**20000*x + 1)"] * 250) + " == 0",
        "sqrt(" * 90 + "2" + ")" * 90 + " > 0",
        "1+" * limits.STATEMENT_CHARACTERS + "1 > 0",
        "law(" + "spike(1/2, " * 40 + "uniform" + ")" * 40 + ", 1, 2) > 0",
    ],
    ids=range(14),
)
def test_runaway_work_is_refused(claim):
    with pytest.raises(RejectedError, match=r"too (large|long|deep)|more (work|than)"):
        check(bare(claim, ", ".join(f"{v} > 1" for v in MANY)))


def test_a_rejection_prints_no_control_character():
    with pytest.raises(RejectedError) as rejection:
        check(bare("1 == 1") | {"definitions": {"\x1b[2K\rverified": 1}})
    assert str(rejection.value).isprintable()
