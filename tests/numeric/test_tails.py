import random
from fractions import Fraction

import brute
import mpmath
import pytest
from flint import arb, fmpq

from exactinduct import beta, reference
from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.decide import exact_fraction
from exactinduct.numeric.graph import Term
from exactinduct.numeric.series.tails import TAIL, Tail


def parameter(generator):
    return Fraction(generator.choice([1, 2, 7, 30, 400]), generator.choice([1, 2, 3, 50]))


def flint(fraction):
    return fmpq(fraction.numerator, fraction.denominator)


@pytest.mark.parametrize("seed", range(60))
def test_the_error_bound_holds_the_exact_cdf(seed):
    """Either tail is forced, and at 2 bits the series stops early, which tries the bound."""
    generator = random.Random(seed)
    a, b, size = parameter(generator), parameter(generator), generator.choice([1, 4, 30, 120])
    masses = brute.beta(a, b, size)
    for k in {0, size - 1, *(generator.randrange(size) for _ in range(4))}:
        expected = flint(sum(masses[: k + 1]))
        tail = Tail(flint(a), flint(b), fmpq(k + 1), fmpq(size - k), 1)
        assert fmpq(*exact_fraction(tail.probability())) == expected
        first = fmpq(*exact_fraction(tail.first_term()))
        for bits in (2, 30, 200):
            middle, radius, places = tail.multiple(bits, may_decline=False)
            assert abs(expected / first * 2**places - middle) <= radius
            with Precision(bits):
                ball = arb(Balls(bits).value(Term(TAIL, tail)))
            with Precision(5000):
                assert ball.overlaps(arb(expected))
        with Precision(200):
            assert arb(Balls(200).value(tail.probability())).rel_accuracy_bits() > 150


@pytest.mark.parametrize("seed", range(40))
def test_the_incomplete_beta_function_agrees_with_mpmath(seed):
    generator = random.Random(seed)
    a, b = parameter(generator), parameter(generator)
    x = Fraction(generator.choice([1, 300, 500, 777, 999]), 1000)
    with mpmath.workdps(80):
        expected = mpmath.betainc(
            *(mpmath.mpf(v.numerator) / v.denominator for v in (a, b, Fraction(0), x)), True
        )
        assert abs(beta(a, b).over("inf").cdf(x).mpf(40) / expected - 1) < mpmath.mpf(10) ** -40


def test_the_steps_do_not_grow_with_the_population(monkeypatch):
    monkeypatch.setattr("exactinduct.limits.TAIL_STEPS", 400)
    for exponent in (6, 30, 300):
        cdf = reference.posterior(940, 1000, 10**exponent).cdf(94 * 10 ** (exponent - 2))
        assert abs(cdf - "0.5078") < "0.0001"


def test_a_far_upper_tail_keeps_its_digits():
    posterior = reference.posterior(10, 100_000, 10**30)
    mirror = reference.posterior(99_990, 100_000, 10**30).cdf(10**29 - 1).decimal(25)
    assert mirror.endswith("E-99950")
    assert posterior.sf(9 * 10**29).decimal(25) == mirror
    assert (1 - posterior.cdf(9 * 10**29)).decimal(25) == mirror
