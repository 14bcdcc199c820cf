"""Every number in Berger, Bernardo and Sun (2009) and in Weinman's course note.

Limits and integrals are checked here with SymPy. They are not kernel proofs.
"""

from fractions import Fraction
from math import comb

import mpmath
import pytest
import sympy

import exactinduct as ei
from exactinduct import reference, reference_law, uniform, uniform_law


def f(y):
    return Fraction(comb(2 * y, y), 4**y)


def test_small_cases():
    assert reference.over(1).exact_pmf() == {0: Fraction(1, 2), 1: Fraction(1, 2)}
    assert [str(reference.posterior(0, 1, 2).pmf(R)) for R in range(3)] == ["3/4", "1/4", "0"]
    assert [str(uniform.posterior(0, 1, 2).pmf(R)) for R in range(3)] == ["2/3", "1/3", "0"]
    assert [str(P.succession(0, 0, 9)) for P in (uniform, reference)] == ["1/2", "1/2"]
    assert [str(P.succession(1, 1, 9)) for P in (uniform, reference)] == ["2/3", "3/4"]
    assert reference.pmf(0, 0) == f(0) == 1


def test_the_law_and_its_approximations():
    assert reference_law.law(100, 1000).fixed(4) == "0.9623"
    assert ei.limit_law(100).approximate.fixed(4) == "0.9467"
    assert ei.stirling_law(100).approximate.fixed(4) == "0.9466"
    assert uniform_law.law(50, 100).fixed(4) == "0.9903"
    assert reference_law.law(50, "inf").fixed(4) == "0.9263"


def test_the_misprinted_value():
    assert reference_law.law(50, 100).fixed(5) == "0.97596"


def test_25_is_not_always_larger_than_22():
    assert (uniform_law.law(1, 2), reference_law.law(1, 2)) == (Fraction(4, 5), Fraction(5, 6))
    largest = {
        n: max(
            (N for N in range(n + 1, 80) if uniform_law.law(n, N) < reference_law.law(n, N)),
            default=None,
        )
        for n in range(1, 9)
    }
    assert largest == {1: 79, 2: 47, 3: 18, 4: 11, 5: 8, 6: 7, 7: None, 8: None}


def test_the_tortoises():
    assert [uniform_law.law(55, N).fixed(3) for N in (250, 150)] == ["0.986", "0.989"]
    assert [reference_law.law(55, N).fixed(3) for N in (250, 150)] == ["0.960", "0.970"]
    assert reference_law.law(55, "inf").fixed(3) == "0.929"
    assert reference.succession(55, 55, 200).fixed(3) == "0.991"
    assert reference_law.succession(55, 55, 200).fixed(3) == "0.999"


def test_figure_1():
    for n in range(101):
        assert reference_law.law(n, 100).exact() == 1 / (1 + (f(n) - f(100)) / (1 - f(100)))
        assert reference_law.law(n, "inf").exact() == 1 / (1 + f(n))


def test_the_course_note():
    assert ei.hypergeom(5, 10, 13, 52).fixed(4) == "0.0468"
    assert uniform.succession(3, 10, 52) == Fraction(3 + 1, 10 + 2)
    assert ei.Categories([3, 0, 7, 2], 52).succession(3) == Fraction(7 + 1, 12 + 4)


def test_where_the_formulas_are_undefined():
    with pytest.raises(ei.DomainError, match="no item is left"):
        reference.succession(5, 5, 5)
    with pytest.raises(ei.DomainError, match="no mass lies off the spike"):
        reference_law.law(0, 0)


def test_each_approximation_has_its_true_error():
    with mpmath.workdps(50):
        pi, sqrt = mpmath.pi, mpmath.sqrt
        theta = (30 + 1 / pi) / (100 + 2 / pi)
        exact_22 = 1 / (1 + (f(100) - f(1000)) / (1 - f(1000)))
        rows = [
            (
                ei.stirling_prior(30, 100),
                1 / (pi * sqrt(theta * (1 - theta)) * (100 + 2 / pi)),
                f(30) * f(70),
            ),
            (ei.root_law(100, 1000), 1 / sqrt(10), f(1000) / f(100)),
            (ei.limit_law(100, 1000), 1 / (1 + mpmath.binomial(200, 100) / 4**100), exact_22),
            (ei.stirling_law(100, 1000), 10 / (10 + 1 / sqrt(pi)), exact_22),
        ]
        for approximation, approximate, true in rows:
            error = approximate - mpmath.mpf(true.numerator) / true.denominator
            assert mpmath.almosteq(approximation.error.mpf(30), error, 1e-30, 0)
            assert mpmath.almosteq(
                approximation.relative_error.mpf(), error / float(true), 1e-14, 0
            )


def test_sympy_check_26_is_the_limit_of_22():
    n, N = sympy.symbols("n N", positive=True, integer=True)
    finite, infinite = reference_law.law(n, N).sympy(), reference_law.law(n, "inf").sympy()
    assert sympy.simplify(sympy.limit(finite, N, sympy.oo) - infinite) == 0


def test_sympy_check_12_and_26_as_integrals():
    p = sympy.Symbol("p", positive=True)
    density = 1 / (sympy.pi * sympy.sqrt(p * (1 - p)))
    for n in range(3):
        evidence = sympy.integrate(p**n * density, (p, 0, 1))
        assert sympy.simplify(1 / (1 + evidence) - reference_law.law(n, "inf").sympy()) == 0


def test_sympy_check_stirling_limits_behind_18_and_24():
    y = sympy.Symbol("y", positive=True)
    assert sympy.limit(reference.pmf(y, y).sympy() * sympy.sqrt(sympy.pi * y), y, sympy.oo) == 1
