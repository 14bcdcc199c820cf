import random

import brute
import pytest

import exactinduct as ei
from exactinduct.evaluation.sweep import Sweep
from exactinduct.numeric.rounding import Rounding

EXPRESSIONS = [
    "law({}, n, N)",
    "succession({}, n - 1, n, N)",
    "posterior({}, 4, 2, n, N)",
    "prior({}, n, N)",
    "predictive({}, 1, n, N)",
    "mean({}, n, n, N)",
    "variance({}, 1, n, N)",
    "predict({}, 1, 2, n, n, N)",
    "probability({}, N - 1, N, n, n, N)",
    "bayes_factor({}, N, N, n, n, N)",
    "cdf({}, 3, 0, n, N)",
    "probability({0}, N, 9, 1, n, 9) - Sum(n/(k - 6), (k, Min(N, 9), Min(N, 9) + 2))",
    "cdf({}, Min(N, 9), 1, n, 9) + Sum(Sum(n/(j - 3), (j, 0, k)), (k, n - 2, Min(N, 3)))",
    "law({}, n/2, N)*binomial(N - 4, n)/(n - 3) + rf(n - 2, 2)",
]


@pytest.mark.parametrize("seed", range(96))
def test_a_sweep_gives_what_each_cell_gives_alone(seed):
    generator = random.Random(seed)
    prior, _ = brute.random_prior(generator, 5, depth=seed % 2)
    expression = EXPRESSIONS[seed // 2 % len(EXPRESSIONS)].format(prior)
    rounding = generator.choice([None, Rounding(2), Rounding(20), Rounding(None, 3, "up")])
    sizes = [0, 1, 2, 4, 5, 8, 40] + ([10**6, "inf"] if rounding else [])
    sweep = Sweep(expression, "N", sizes, rounding)
    for n in (0, 1, 2, 3, 4, 5, 6):
        for N, cell in zip(sizes, sweep.cells({"n": n}), strict=True):
            try:
                value = ei.evaluate(expression, n=n, N=N)
                expected = value.rounded_by(rounding) if rounding else value.exact()
            except ei.DomainError as error:
                expected = error
            assert str(cell) == str(expected), (expression, n, N)


def test_closed_forms_are_not_evaluated_cell_by_cell(monkeypatch):
    sweep = Sweep("law(reference_law, n, N)", "N", [10**k for k in range(3, 30)], Rounding(30))
    monkeypatch.setattr(Sweep, "_alone", None)
    assert str(sweep.cells({"n": 100})[0]) == "0.962270419791273624394768236068"


def test_a_cdf_along_R_is_one_running_total(monkeypatch):
    expected = [ei.reference.posterior(3, 5, 90).cdf(R).exact() for R in range(3, 88)]
    monkeypatch.setattr(Sweep, "_alone", None)
    assert Sweep("cdf(reference, R, 3, 5, 90)", "R", range(3, 88), None).cells() == expected


def test_a_variable_with_no_value_is_an_error():
    with pytest.raises(ei.InputError, match="m has no value"):
        Sweep("n + m", "n", [1, 2], Rounding(3)).cells()
