"""Tails and quantiles in arrays, which take their own route, against one query at a time."""

import random
from fractions import Fraction
from math import comb, prod

import pytest

import exactinduct as ei
from exactinduct.errors import DomainError
from exactinduct.models.distributions.masses import WholeMasses

PRIORS = [
    "uniform",
    "beta(1/3, 7/5)",
    "haldane",
    "reference_law",
    "spike(1/4, uniform, 2)",
    "mixture(1/2, reference, 1/2, beta(9, 3/2))",
    "restrict(reference, N/2, N - 1)",
    "beta(r - 1/2, 2)",
]
QUERIES = [
    "cdf({}, x, r, n, N)",
    "probability({}, x, y, r, n, N)",
    "bayes_factor({}, x, y, r, n, N)",
    "quantile({}, q, r, n, N)",
    "interval_hi({}, 1/2, r, n, N)",
]


def cases(seed, largest, count):
    generator = random.Random(seed)
    for _ in range(count):
        N = generator.randint(0, largest)
        n = generator.randint(0, min(N + 1, 40))
        r = generator.choice([0, n, generator.randint(-1, n + 1)])
        x, y = (generator.choice([generator.randint(-1, N + 1), N - 2, r + 1]) for _ in "xy")
        yield {"N": N, "n": n, "r": r, "x": x, "y": y, "q": Fraction(generator.randint(0, 6), 6)}


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("query", QUERIES)
def test_an_array_gives_what_each_point_gives(prior, query):
    text = query.format(prior)
    for largest, count, finish in [(9, 50, lambda v: v.exact()), (900, 8, lambda v: v.fixed(25))]:
        points = [*cases(text, largest, count), {"N": 8, "n": 4, "r": 3, "x": 4, "y": 5, "q": 1}]
        expected = []
        for point in points:
            try:
                expected.append(finish(ei.evaluate(text, point)))
            except DomainError:
                expected.append(None)
        if any(x is not None for x in expected):
            arrays = {name: [point[name] for point in points] for name in points[0]}
            assert finish(ei.evaluate(text, arrays)) == expected


@pytest.mark.parametrize("size", [7, 497, 498, 700])
def test_a_line_of_tails_is_the_running_total_of_the_masses(size):
    def rising(p, count):
        return prod(range(p, p + 6 * count, 6))

    ways = [comb(size, k) * rising(2, k) * rising(9, size - k) for k in range(size + 1)]
    places = [-1, 0, 1, 2, size // 2, size // 2 + 1, size - 2, size - 1, size]
    expected = [Fraction(sum(ways[: x + 1]), sum(ways)) for x in places]
    prior = ei.beta("1/3", "3/2").over(size)
    assert prior.cdf(places).exact() == [prior.cdf(x).exact() for x in places] == expected


def test_a_minute_upper_tail_keeps_its_digits():
    posterior, places = ei.reference.posterior(5, 400, 3000), range(2500, 2530)
    assert posterior.sf(places).decimal(20) == [posterior.sf(x).decimal(20) for x in places]


def test_cells_that_cancel_are_traced_again_with_more_bits(monkeypatch):
    values = 1 - ei.reference_law.posterior(50, 200, 2000).cdf(range(1000, 1400, 8))
    expected = [value.decimal(20) for value in values]
    monkeypatch.setattr(ei.Value, "rounded_by", None)
    assert values.decimal(20) == expected


def test_quantiles_in_an_array_need_no_search_for_each(monkeypatch):
    values = ei.reference_law.posterior(18, 20, range(100, 130)).quantile("0.1")
    expected = [value.exact() for value in values]
    monkeypatch.setattr(WholeMasses, "quantile", None)
    assert values.exact() == expected
