import random
from fractions import Fraction

import brute
import pytest

from exactinduct import DomainError, InputError, beta, crosscheck
from exactinduct.numeric.functions import PI
from exactinduct.numeric.series.tails import Tail


def taken(result):
    return [route.name for route in result.routes if route.value]


def test_every_route_gives_the_published_digits():
    result = crosscheck("law(reference_law, 50, 100)", 25)
    assert [route.value for route in result.routes] == ["0.9759634461109799791153582"] * 5
    assert result.verdict == "agree"


@pytest.mark.parametrize("seed", range(4))
def test_the_routes_agree_with_enumeration(seed):
    generator, N, compared = random.Random(seed), 5, 0
    text, masses = brute.random_prior(generator, N, depth=seed % 2)
    for expression, enumerate_ in brute.queries(generator, text, masses, 2, 3, N):
        try:
            expected = round(Fraction(enumerate_()), 12)
        except brute.Undefined:
            continue
        values = [
            route.value for route in crosscheck(expression, decimals=12).routes if route.value
        ]
        assert {Fraction(value) for value in values} == {expected}, expression
        compared += len(values) > 1
    assert compared


@pytest.mark.parametrize(
    ("expression", "routes"),
    [
        ("law(reference_law, 1000, 1e30)", "SymPy mpmath Arb"),
        ("law(reference_law, 50, inf)", "exact SymPy mpmath Arb"),
        ("cdf(beta(1/3, 7/5), 970000000000, 94, 100, 1e12)", "mpmath Arb"),
        ("sample_size(uniform, 0.95, 19, 0, 100)", "definition exact mpmath Arb"),
        ("classical_sample_size(0.95, 19, 0, 500)", "definition exact mpmath Arb"),
        ("mode(weights(1, 0, 5, 2), 1, 2, 3)", "definition exact"),
        ("Sum(gamma(k + 1/2)/gamma(k + 1), (k, 19000, 19040))", "mpmath Arb"),
        ("Sum(k, (k, 5, 1)) + pi", "SymPy mpmath Arb"),
        ("quantile(reference, 0.95, 94, 100, inf)", "mpmath Arb"),
        ("quantile(reference, 0.95, 94, 100, 1e12)", "mpmath Arb"),
        ("classical_lo(0.95, 9, 10, 30)", "definition exact mpmath Arb"),
        ("Least(law(uniform, n, 20) > 1/2, (n, 0, 20))", "definition exact"),
        ("Product(1 + 1/k**2, (k, 1, 9))*harmonic(5)*digamma(1/3)", "SymPy mpmath Arb"),
        ("Sum(1/k**2, (k, 1, oo))", "mpmath Arb"),
        ("Sum(1/2**k, (k, 0, oo))", "exact mpmath"),
        ("Limit(law(reference_law, 5, N), N, oo)", "exact mpmath"),
        ("Integral(log(1 + t)/sqrt(t), (t, 0, 1))", "mpmath Arb"),
    ],
)
def test_a_route_that_is_not_feasible_is_skipped_with_its_reason(expression, routes):
    result = crosscheck(expression)
    assert (taken(result), result.verdict) == (routes.split(), "agree")
    assert all(bool(route.value) != bool(route.skipped) for route in result.routes)


def test_one_route_alone_agrees_with_nothing():
    assert crosscheck("Least(harmonic(n) > 5, (n, 1, oo))").verdict == "undecided"


@pytest.mark.parametrize(
    "expression",
    [
        "cdf(reference, 0.9, 94, 100, inf)",
        "quantile(reference, 0.95, 94, 100, inf)",
        "sqrt(quantile(reference, 0.95, 94, 100, 1e12))",
    ],
)
def test_a_fault_in_the_certified_tails_is_caught(expression, monkeypatch):
    right = Tail.multiple

    def wrong(tail, bits, may_decline):
        middle, radius, places = right(tail, bits, False)
        return middle + (middle >> 20), radius, places

    monkeypatch.setattr(Tail, "multiple", wrong)
    assert crosscheck(expression).verdict == "disagree"


@pytest.mark.parametrize(
    "expression",
    [
        "Sum(Max(k - 100, 0)/2**k, (k, 0, oo))",
        "exceeds(after(reference, 3, 5, inf), after(reference, 1, 2, inf))",
        "Integral(Abs(t - 1/3), (t, 0, 1))",
    ],
)
def test_a_route_that_cannot_follow_raises_no_false_alarm(expression):
    assert taken(crosscheck(expression)) == ["Arb"]


def test_a_tail_within_a_hair_of_one():
    result = crosscheck("cdf(reference, 0.9, 100, 1000, inf)", decimals=2)
    assert {route.value for route in result.routes if route.value} == {"1.00"}
    assert result.verdict == "agree"


def test_a_faulty_arithmetic_is_caught(monkeypatch):
    monkeypatch.setattr(PI.operation, "mpmath", lambda floats: (floats.context.mpf(3.1416), 0))
    assert crosscheck("pi + 1").verdict == "disagree"


def test_bound_variables_reach_the_definition():
    assert "definition" in taken(crosscheck("law(P, 3, N)", let={"P": beta("1/3", 2), "N": 9}))


def test_bad_input():
    with pytest.raises(InputError, match="value for N"):
        crosscheck("law(uniform, 3, N)")
    with pytest.raises(DomainError):
        crosscheck("1/(gamma(1/2)**2 - pi)")


def test_a_notebook_shows_the_routes_as_a_table():
    lines = crosscheck("law(uniform, 1, 3)", 3)._repr_markdown_().splitlines()
    assert ["exact", "0.500"] in [line.replace("|", "").split() for line in lines]
    assert lines[-1].endswith("routes agree")
