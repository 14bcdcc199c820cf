import random
from fractions import Fraction

import brute
import pytest

from exactinduct import DomainError, InputError, beta, crosscheck
from exactinduct.numeric.arithmetic.floats import Floats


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
        ("sample_size(uniform, 0.95, 19, 0, 100)", "definition exact"),
        ("classical_sample_size(0.95, 19, 0, 500)", "definition exact"),
        ("mode(weights(1, 0, 5, 2), 1, 2, 3)", "definition exact"),
        ("Sum(gamma(k + 1/2)/gamma(k + 1), (k, 19000, 19040))", "mpmath Arb"),
        ("Sum(k, (k, 5, 1)) + pi", "SymPy mpmath Arb"),
    ],
)
def test_a_route_that_is_not_feasible_is_skipped_with_its_reason(expression, routes):
    result = crosscheck(expression)
    assert (taken(result), result.verdict) == (routes.split(), "agree")
    assert all(bool(route.value) != bool(route.skipped) for route in result.routes)


def test_one_route_alone_agrees_with_nothing():
    assert crosscheck("quantile(reference, 0.95, 94, 100, 1e12)").verdict == "undecided"


def test_a_faulty_arithmetic_is_caught(monkeypatch):
    monkeypatch.setattr(Floats, "pi", lambda self: (self.context.mpf(3.1416), 0))
    assert crosscheck("pi + 1").verdict == "disagree"


def test_bound_variables_reach_the_definition():
    assert "definition" in taken(crosscheck("law(P, 3, N)", let={"P": beta("1/3", 2), "N": 9}))


def test_bad_input():
    with pytest.raises(InputError, match="value for N"):
        crosscheck("law(uniform, 3, N)")
    with pytest.raises(DomainError):
        crosscheck("1/(gamma(1/2)**2 - pi)")
