import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy
import pytest
import sympy

import exactinduct as ei
from exactinduct import beta, reference, reference_law, restrict, spike, uniform


@pytest.mark.parametrize(
    "half",
    ["0.5", "50%", "1/2", Fraction(1, 2), Decimal("0.5"), sympy.Rational(1, 2), ei.evaluate("1/2")],
)
def test_exact_numbers_of_any_type_are_accepted(half):
    assert beta(half, half).law(numpy.int64(5), numpy.uint8(9)) == reference.law(5, 9)


@pytest.mark.parametrize("inexact", [1 / 3, 0.1 + 0.2, numpy.float64(2 / 3)])
def test_a_computed_float_is_refused_with_advice(inexact):
    with pytest.raises(ei.InexactError, match="not exact"):
        uniform.over(10).quantile(inexact)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: uniform.posterior(6, 5, 10), "r = 6 exceeds the sample size n = 5"),
        (lambda: uniform.law(11, 10), "n = 11 exceeds the population size N = 10"),
        (lambda: uniform.law(-1, 10), "n = -1 is negative"),
        (lambda: uniform.law("2.5", 10), "whole number"),
        (lambda: uniform.pmf(11, 10), "R = 11 exceeds"),
        (lambda: restrict(uniform, 8, 10).posterior(0, 5, 10), "rules out r = 0 of n = 5"),
        (lambda: beta(0, 1), "a > 0"),
        (lambda: spike(2, uniform), "between 0 and 1"),
        (lambda: ei.mixture("1/2", uniform, "1/3", reference), "sum to 5/6"),
        (lambda: ei.weights([1, 2, 3]).over(5), "N must be 2"),
        (lambda: uniform.over(10).interval(95), "write 0.95"),
        (lambda: uniform.over("inf").cdf(5), "proportion"),
    ],
)
def test_impossible_input_names_its_cause(call, cause):
    with pytest.raises(ei.DomainError, match=cause):
        call()


def test_large_N_falls_back_and_says_so():
    small, large = reference_law.law(55, 150), reference_law.law(55, 10**30)
    assert (small.route, large.route) == ("exact", "ball")
    assert isinstance(small.number(), ei.Rational)
    assert isinstance(large.number(), mpmath.mpf)
    assert mpmath.nstr(large.mpf(40), 40) == large.decimal(40)
    assert large.rounded(20, arithmetic="mpmath").route == "mpmath"
    with pytest.raises(ei.LimitError, match=r"about 7e29 digits.*--digits"):
        large.exact()


def test_mpmath_raises_its_precision_for_cancellation():
    gap = 1 - reference_law.law(10**100 - 1, 10**100)
    assert gap.decimal(3, arithmetic="mpmath") == gap.decimal(3) == "2.82E-151"


def test_results_state_their_event_and_prior():
    posterior = reference_law.posterior(9, 10, 50)
    assert posterior.cdf(40).statement == (
        "Pr(R <= 40); given r = 9 of n = 10 in a whole population of N = 50, "
        "under the prior reference_law"
    )
    assert posterior.sf(40).statement.startswith("Pr(R > 40)")
    assert repr(posterior.interval("0.5")).startswith("(41, 47)  # the equal-tailed interval of R")
    assert "unseen" in posterior.succession().statement
    assert posterior.theta.mean().statement.startswith("mean of theta")


def test_objects_are_immutable_and_pickle_and_hash():
    a = sympy.Symbol("a")
    prior = spike("1/3", restrict(beta(2, "1/2"), 1, 40))
    posterior = prior.posterior(3, 4, 50)
    values = [posterior.cdf(30), reference_law.law(5, 10**30), beta(a, 1).law(3, 9)]
    values += [ei.evaluate("Sum(1/k, (k, 1, 50))"), reference.over("inf").quantile("0.3")]
    for item in (prior, reference_law, beta(a, 1), posterior, posterior.theta, *values):
        copy = pickle.loads(pickle.dumps(item))
        assert repr(copy) == repr(item)
        assert hash(copy) == hash(item)
        assert copy == item
    assert hash(uniform.law(1, 5)) == hash(Fraction(1, 3))
    with pytest.raises(AttributeError):
        posterior.prior = uniform


def test_a_long_chain_of_values_needs_no_recursion():
    posterior = reference.posterior(1, 2, 1500)
    total = sum(posterior.pmf(R) for R in range(1501))
    assert pickle.loads(pickle.dumps(total)).exact() == 1


def test_values_act_as_numbers():
    third = uniform.law(1, 5)
    assert (f"{third:.3f}", f"{third:8.2g}", f"{third}") == ("0.333", "    0.33", "1/3")
    assert (float(third), int(-7 * third), 1 - third) == (1 / 3, -2, Fraction(2, 3))
    assert list(range(uniform.over(9).median())) == [0, 1, 2, 3]
    assert "0.33" < third < "0.34"


def test_notebooks_get_mathematics():
    assert r"\frac{1}{3}" in uniform.law(1, 5)._repr_latex_()
    assert r"\Gamma" in reference._repr_latex_()
    assert r"\binom" in reference.posterior(3, 4, 50)._repr_latex_()
    assert r"prior reference}\_ \text{law}" in reference_law.law(55, 10**9)._repr_latex_()
