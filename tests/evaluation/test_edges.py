"""Places where a formula in free variables, a limit or an improper prior could mislead."""

from functools import reduce

import pytest

import exactinduct as ei
from exactinduct.evaluation.sweep import Sweep
from exactinduct.numeric.rounding import Rounding


@pytest.mark.parametrize(
    "text",
    [
        "mean(restrict(uniform, 0, 3), 4, n, N)",
        "law(restrict(uniform, 1, 0), n, N)",
        "succession(spike(1/3, uniform, u), r, n, 0)",
        "Sum(variance(weights(u, 1, 0, 2, u), 0, 4, 4), (u, 0, 13))",
        "Sum(mean(restrict(reference_law, u, 17), 17, 17, 17), (u, 3, 18))",
        "Sum(category_marginal(perks, 2, 4, [r, 3, 1], 30), (r, -1, 20))",
    ],
)
def test_an_undefined_term_is_not_lost_in_a_formula(text):
    with pytest.raises(ei.DomainError):
        str(ei.evaluate(text))


def test_a_formula_says_that_the_prior_must_allow_the_sample():
    value = ei.evaluate("succession(both_ends(1/2, uniform), 3, n, 6)")
    assert "n == 3" in value.conditions


def test_haldane_at_the_ends_and_in_plans():
    assert ei.evaluate("Sum(posterior(haldane, R, 2, 5, 30), (R, 0, 30))").exact() == 1
    plan = ei.haldane.plan("0.95", 1000, tolerated=100, rate="1/40")
    assert plan.before < "0.95" <= plan.at_n


def test_perks_is_not_jeffreys_over_three_categories():
    sweep = Sweep("category_succession(D, 1, [3, 1, 0], N)", "N", [10], None)
    assert [str(sweep.cells({"D": name})[0]) for name in ("jeffreys", "perks")] == ["7/11", "2/3"]


def test_a_compiled_query_inside_a_sweep_and_in_sympy():
    values = [ei.reference_law.law(5, 10**30) for _ in range(20)]
    assert ei.evaluate(values[-1].sympy()).decimal(20) == values[0].decimal(20)
    cells = Sweep("x*law(reference_law, 5, 10**30)", "x", [1, 2], Rounding(6)).cells()
    assert [str(cell) for cell in cells] == [(x * values[0]).decimal(6) for x in (1, 2)]


def test_theta_where_the_support_has_a_gap():
    apart = "spike(1/100, restrict(uniform, 0, 1/2))"
    with pytest.raises(ei.InputError, match="large finite N"):
        ei.evaluate(f"shortest_lo({apart}, 1/2, 0, 0, inf)")
    two_parts = "mixture(1/2, restrict(uniform, 0, 1/3 - 1e-60), 1/2, restrict(uniform, 1/2, 1))"
    assert ei.evaluate(f"quantile({two_parts}, 1/2, 0, 0, inf)") == ei.evaluate("1/3 - 1e-60")


def test_a_sample_size_at_infinite_N_may_be_huge():
    assert ei.uniform.sample_size("0.95", "1e-50", 0, "inf").decimal(9) == ei.evaluate(
        "1e50*log(20)"
    ).decimal(9)


def test_errors_add_up_in_mpmath():
    value = ei.evaluate("1 + sqrt(2)/10**20")
    for _ in range(66):
        value *= value
    assert value.decimal(15, arithmetic="mpmath") == value.decimal(15)


def test_rounding_and_formatting_builtins():
    third = ei.evaluate("1/3")
    assert (round(third), round(third, 2), f"{third.exact():.2f}") == (
        0,
        ei.evaluate("0.33"),
        "0.33",
    )
    assert [ei.evaluate("1/2") == 0.5, ei.evaluate("0.95") == 0.95] == [True, False]


@pytest.mark.parametrize(
    "term", ["prior(spike(1/3, spike(1/2, uniform, 3), k), 3, 10)", "law(uniform, k**2, N)"]
)
def test_a_sum_whose_term_changes_its_form_stays_as_written(term):
    text = f"Sum({term}, (k, 0, m))"
    assert str(ei.evaluate(text)) == text


def test_an_index_does_not_capture_a_variable_of_a_bound_prior():
    formula = ei.evaluate("Sum(law(P, k, 20), (k, 1, 15))", P="beta(k, 1)")
    assert formula.variables == ("k",)
    assert ei.evaluate(str(formula), k=2) == sum(ei.beta(2, 1).law(n, 20) for n in range(1, 16))


def test_weights_from_a_mapping():
    assert ei.weights({0: 5, 2: 3}) == ei.weights(5, 0, 3)
    with pytest.raises(ei.InputError):
        ei.weights({1, 2})


def test_a_minute_quantile_of_theta_keeps_its_digits():
    found = ei.beta("1/5000", 1).over("inf").quantile("0.025")
    assert found.decimal(20) == ei.evaluate("0.025**5000").decimal(20)


@pytest.mark.parametrize(
    "work",
    [
        lambda: ei.evaluate("Sum(1/(k + 10**9000), (k, 1, 10**6))").decimal(),
        lambda: ei.evaluate("Sum(1/k**30, (k, 1, 10**6))").exact(),
        lambda: reduce(lambda P, _: ei.mixture("1/2", P, "1/2", P), range(40), ei.uniform),
        lambda: ei.uniform.over(5 * 10**7).exact_pmf(),
    ],
)
def test_oversized_work_is_refused(work):
    with pytest.raises(ei.LimitError):
        work()
