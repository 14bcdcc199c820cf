import random

import pytest

from exactinduct import ExactInductError, InputError, check

NUMBERS = """
title = "Draft"

[[number]]
at = "Abstract"
formula = "law(P, n, 250)"
let = { P = "reference_law", n = 55 }
printed = 0.9600

[[number]]
formula = "1/3"
printed = "34 %"
round = "up"

[[table]]
at = "Table 1"
file = "table.md"
formula = "n/k"
let = { k = 4 }
"""
CLAIMS = """
[[claim]]
claim = "succession(beta(a, 1), n, n, N) == (n + a)/(n + a + 1)"
where = "0 <= n < N, a > 0"
real = ["a"]

[[claim]]
claim = "2**n > n**2"
where = "n >= 0"
"""


@pytest.fixture
def checked(tmp_path):
    (tmp_path / "table.md").write_text("n | value\n--|--\n1 | 0.25\n2 | 0.4\n")

    def run(text, **options):
        (tmp_path / "draft.TOML").write_text(text, "utf-8-sig")
        return check(tmp_path / "draft.TOML", **options)

    return run


def test_numbers_tables_and_claims(checked):
    report = checked(NUMBERS + CLAIMS)
    assert [(f.place, f.verdict) for f in report.findings] == [
        ("Abstract", "wrong"),
        ("number 2", "right"),
        ("Table 1, line 3, column 2", "right"),
        ("Table 1, line 4, column 2", "wrong"),
        ("claim 1", "proved"),
        ("claim 2", "refuted"),
    ]
    # A bare TOML float keeps its trailing zeros, and so its precision.
    assert report.wrong[0].correct == "0.9599"
    n = int(report.wrong[-1].at["n"])
    assert 2**n <= n**2


def test_an_undecided_claim_has_its_own_status(cli, tmp_path):
    path = tmp_path / "m.toml"
    path.write_text('[[claim]]\nclaim = "law(uniform, n, N) <= 1"\nwhere = "0 <= n <= N"')
    result = cli("check", path, "--timeout", "1e-9", "--json")
    assert (result.status, result.json()["checked"], result.json()["wrong"]) == (3, 0, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing was checked"),
        ("[[number]\n", "not valid TOML.*line 1"),
        ("[[numbers]]\n", "did you mean number"),
        ("[number]\nformula = '1'\n", r"\[\[number\]\]"),
        ("[[number]]\nformula = '1'\n", "number 1: printed is missing"),
        ("[[number]]\nformula = '1'\nprintd = '1'\n", "did you mean printed"),
        ("[[number]]\nformula = 'n'\nprinted = '1'\n", "number 1: n has no value"),
        ("[[number]]\nformula = '1000'\nprinted = '1,000'\n", "ambiguous"),
        ("[[number]]\nformula = '1'\nprinted = true\n", "text or a number"),
        ("[[claim]]\nat = 'Lemma'\nclaim = 'n +'\n", "Lemma: "),
    ],
)
def test_a_bad_manuscript_names_the_cause(checked, text, message):
    with pytest.raises(InputError, match=message):
        checked(text)


def test_a_formula_beside_a_manuscript_is_not_ignored(checked):
    with pytest.raises(InputError, match="in the file"):
        checked(NUMBERS, formula="1")


def test_a_damaged_manuscript_gives_a_report_or_a_clear_error(checked):
    generator, outcomes = random.Random(2), set()
    values = ["[]", "{}", "[[1]]", "1979-05-27", "''", "nan", "0x1f", "-1", '"\\u0000"', "'inf'"]
    for _ in range(150):
        lines = NUMBERS.split("\n")
        index = generator.randrange(len(lines))
        lines[index] = (
            f"{lines[index].partition('=')[0] or 'suspects'} = {generator.choice(values)}"
        )
        try:
            outcomes.add(checked("\n".join(lines)).checked)
        except (ExactInductError, FileNotFoundError):
            outcomes.add("error")
    assert outcomes == {4, "error"}
