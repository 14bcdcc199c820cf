"""The sample claims, their mutants, and claims that fail only far away."""

import random

import pytest
from cases import load
from enumeration import assert_right, mutated

from exactinduct import prove
from exactinduct.kernel import certificate
from exactinduct.kernel.statement import Statement

# Double sums whose inner sums have no closed form, and a bound on a total variation distance.
OUT_OF_REACH = {"andrews-paule-double", "calkin-double", "lci-51", "c06"}
PATIENCE = 120
CASES = [*load("claims"), *(case | {"truth": True} for case in load("more-claims"))]


def whole_names(case):
    """In the samples, every variable that is not listed as real is whole."""
    sorts = Statement(case["claim"], case["where"], case["real"], {}).sorts
    return [name for name in sorts if name not in case["real"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_claim(case):
    result = prove(
        case["claim"],
        case["where"],
        case["real"],
        integer=whole_names(case),
        timeout=PATIENCE if case["id"] not in OUT_OF_REACH else 2,
    )
    expected = "proved" if case["truth"] else "refuted"
    assert result.verdict == ("undecided" if case["id"] in OUT_OF_REACH else expected), (
        result.reason
    )
    assert_right(result, count=6)
    if result:
        assert certificate.load(result.certificate_text())["claim"] == case["claim"]
        assert "Proof" in result.explain()


WIDER = [c for c in load("wider-claims") if c["family"] in ("finite", "piecewise", "product")]


@pytest.mark.parametrize("case", WIDER, ids=lambda case: case["id"])
def test_wider_finite_claim(case):
    is_hard = case["id"] in OUT_OF_REACH
    result = prove(
        case["claim"],
        case["where"],
        case["real"],
        integer=whole_names(case),
        timeout=2 if is_hard else PATIENCE,
    )
    expected = {"proved"} if case["truth"] else {"refuted", "undefined"}
    assert result.verdict in ({"undecided"} if is_hard else expected), result.reason
    assert_right(result, count=4)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("Sum(k, (k,1,10**9)) == 10**9*(10**9+1)/2", ""),
        ("Sum(1/k, (k,1,1000)) > 7", ""),
        ("law(reference_law, 50, 100) > 0.97", ""),
        ("Sum(binomial(n,k), (k,0,n)) == 2**n", "n >= 10**30"),
        ("Sum(binomial(n,2*k), (k,0,m)) == 2**(n-1)", "2*m <= n <= 2*m + 1, n >= 1"),
        ("Sum(k, (k,0,n)) == n*(n+1)/2", "2*n == 3*m, m >= 0"),
        ("Sum(n, (n,0,n)) == n*(n+1)/2", "n >= 0"),
        ("Sum(binomial(1000,k), (k,0,1000)) == 2**1000", ""),
        ("Sum(1, (k,0,10**30)) == 10**30 + 1", ""),
        ("law(reference_law, 55, 150) < 0.97", ""),
        ("hypergeom_cdf(r, n, R, N) <= 1", "0 <= r <= n <= N, 0 <= R <= N"),
        ("cdf(reference, R, r, n, N) <= 1", "0 <= r <= n <= N, 0 <= R <= N"),
        ("x*y > 1", "x*y > 2"),
        ("(x+y)**2 == 1 + 2*x*y", "x**2 + y**2 == 1"),
        ("1/(x-y) == -1/(y-x)", "x != y"),
        ("sqrt(8) + sqrt(2) == sqrt(18)", ""),
    ],
)
def test_constants_and_unusual_conditions(claim, where):
    result = prove(claim, where, timeout=PATIENCE)
    assert result.verdict == "proved", result.reason


def test_mutated_claims_get_no_wrong_verdict():
    generator, verdicts = random.Random(5), []
    for case in generator.sample(CASES, 60):
        texts = [case["claim"], case["where"]]
        place = generator.random() < 0.4
        texts[place] = mutated(texts[place], generator)
        result = prove(*texts, timeout=1)
        assert_right(result, count=12)
        verdicts.append(result.verdict)
    assert {"proved", "refuted", "undefined"} <= set(verdicts)


@pytest.mark.parametrize(
    ("claim", "where", "on_plane"),
    [
        ("Sum(binomial(n,k),(k,0,n)) == 2**n + binomial(0,n-913)", "n >= 0", lambda n: n == 913),
        (
            "Sum(k,(k,m,n)) == (n-m+1)*(n+m)/2 + binomial(0,n-3*m-500)",
            "0 <= m <= n",
            lambda m, n: n == 3 * m + 500,
        ),
        (
            "Sum(binomial(n,k)*binomial(m,k),(k,0,70)) == binomial(n+m,n)",
            "0 <= m <= n",
            lambda m, n: m > 70,
        ),
        ("(n - 123456)**2 > 0", "n >= 0", lambda n: n == 123456),
        ("n**2 + m**2 != 2*n*m + 1000000", "0 <= m <= n", lambda m, n: n == m + 1000),
        ("n**9 > (101/100)**n", "n >= 2", lambda n: n > 8000),
        ("law(reference, n, N) > 1/1000", "1 <= n <= N", lambda n, N: 10**6 * n < 2 * N),
        ("Sum(1/k, (k,1,n)) < 10", "n >= 1", lambda n: n >= 12367),
        ("log(n) < 20", "n >= 1", lambda n: n > 4 * 10**8),
    ],
)
def test_far_counterexample(claim, where, on_plane):
    result = prove(claim, where, timeout=PATIENCE)
    assert result.verdict == "refuted", result.reason
    assert on_plane(**{name: int(value) for name, value in result.counterexample.items()})


@pytest.mark.parametrize(
    ("claim", "where", "point"),
    [
        (
            "succession(uniform, r, n, N) == (r+1)/(n+2)",
            "0 <= r <= n <= N",
            {"N": "0", "n": "0", "r": "0"},
        ),
        ("law(reference_law, n, N) <= 1", "0 <= n <= N", {"N": "0", "n": "0"}),
        ("(n**2 - 10**8)/(n**2 - 10**8) == 1", "n >= 0", {"n": "10000"}),
        ("Sum(1/(k-64),(k,0,n)) == Sum(1/(k-64),(k,0,n))", "n >= 0", {"n": "64"}),
        ("1/factorial(n-1) == n/factorial(n)", "n >= 0", {"n": "0"}),
    ],
)
def test_undefined_point(claim, where, point):
    result = prove(claim, where, timeout=PATIENCE)
    assert (result.verdict, result.counterexample) == ("undefined", point)


def test_the_paper_is_wrong_that_25_always_exceeds_22():
    result = prove(
        "law(uniform_law, n, N) > law(reference_law, n, N)", "1 <= n < N", timeout=PATIENCE
    )
    assert (result.counterexample, result.sides) == ({"N": "2", "n": "1"}, ("4/5", "5/6"))


@pytest.mark.parametrize(
    ("claim", "where", "edge"),
    [
        ("Sum((-1)**k*binomial(n,k),(k,0,n)) == 0", "n >= 0", "n >= 1"),
        ("Sum((-1)**(R-n)*binomial(N,R)*binomial(R,n),(R,n,N)) == 0", "0 <= n <= N", "N >= n + 1"),
        ("Sum((-1)**k*binomial(n,k)*binomial(k,12),(k,0,n)) == 0", "n >= 0", "n != 12"),
        ("factorial(n) > 2**n", "n >= 0", "n >= 4"),
        ("Sum(k,(k,0,n)) == n**2 + 1", "n >= 0", None),
    ],
)
def test_where_a_false_claim_does_hold(claim, where, edge):
    assert prove(claim, where, timeout=PATIENCE).holds_for == edge
