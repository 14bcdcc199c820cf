import pytest
import sympy
from sympy import Rational, gamma, pi

import exactinduct as ei
from exactinduct.language.parser import parse
from exactinduct.symbolic.sympy_bridge import from_sympy, to_sympy

a, b = sympy.symbols("a b", positive=True)
r, n, N, k = sympy.symbols("r n N k", integer=True)


def test_the_users_own_symbols_come_back():
    value = ei.beta(a, b).succession(r, n, N)
    assert value.sympy() == (r + a) / (n + a + b)
    assert value.conditions == "0 <= r <= n < N, 0 < a, 0 < b; integer N, n, r"
    assert value.latex().startswith(r"\frac{a + r}{a + b + n}")


def test_the_reference_predictive_has_no_N():
    half = Rational(1, 2)
    expected = gamma(r + half) * gamma(n - r + half) / (pi * gamma(r + 1) * gamma(n - r + 1))
    assert ei.reference.predictive(r, n, N).sympy() == expected


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("law(uniform, n, N)", "(n + 1)/(N + 1)"),
        ("law(reference, n, N)", "gamma(N + 1/2)*gamma(n + 1)/(gamma(N + 1)*gamma(n + 1/2))"),
        ("law(reference_law, n, inf)", "1/(1 + gamma(n + 1/2)/(sqrt(pi)*gamma(n + 1)))"),
        ("factorial(n + 2)/factorial(n)", "(n + 1)*(n + 2)"),
        ("Sum(x**k, (k, 0, 2))", "x**2 + x + 1"),
        ("(x + y + z + 1)**1000", "(x + y + z + 1)**1000"),
    ],
)
def test_formulas_are_tidy(text, tidy):
    assert str(ei.evaluate(text)) == tidy


def test_a_divisor_that_cancels_becomes_a_condition():
    value = ei.evaluate("(x**2 - 1)/(x - 1)")
    assert (str(value), value.conditions) == ("x + 1", "x - 1 != 0")


def test_expressions_may_be_arguments():
    assert sympy.simplify(ei.uniform.law(N - 1, 2 * N).sympy() - N / (2 * N + 1)) == 0


def test_huge_numbers_stay_unevaluated_in_sympy():
    expression = ei.reference_law.law(1000, 10**30).sympy()
    assert expression.has(gamma)
    assert ei.evaluate(expression).decimal(30) == ei.reference_law.law(1000, 10**30).decimal(30)


def test_a_tail_in_a_formula_reads_back():
    formula = ei.evaluate("cdf(spike(w, reference), 500, 5, 5, 10**9)")
    direct = ei.evaluate("cdf(reference_law, 500, 5, 5, 10**9)")
    assert ei.evaluate(str(formula), w="1/2").decimal(25) == direct.decimal(25)


@pytest.mark.parametrize(
    "text", ["Sum(binomial(n, k)/2**k, (k, 0, n))", "rf(a, n)/sqrt(pi) - exp(1)*log(a)", "-1/x**2"]
)
def test_trees_survive_sympy(text):
    expression = to_sympy(parse(text))
    assert to_sympy(from_sympy(expression)) == expression


def test_what_sympy_means_differently_is_refused():
    with pytest.raises(ei.InputError, match="reversed limits"):
        ei.evaluate(sympy.Sum(k, (k, 5, 1)))
    with pytest.raises(ei.InputError, match="plain name"):
        ei.evaluate(sympy.Symbol("a+b") * 2)
    with pytest.raises(ei.InputError, match="sin"):
        ei.evaluate(sympy.sin(a))
