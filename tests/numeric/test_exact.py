import math
import numbers
import pickle
import random
from fractions import Fraction

import brute
import numpy
import pytest
import sympy
from flint import fmpq, fmpz

import exactinduct as ei
from exactinduct.numeric.series.gamma_ratios import GammaRatio


@pytest.mark.parametrize("seed", range(60))
def test_gamma_ratios_equal_their_rising_factorials(seed):
    generator = random.Random(seed)
    powers, expected = [], fmpq(1)
    for _ in range(generator.randint(1, 4)):
        x = fmpq(generator.choice([1, 5, 701, 10**20 + 1]), generator.choice([1, 1, 2, 3, 10]))
        x = -x if x.q > 1 and generator.random() < 0.2 else x
        length, exponent = generator.choice([0, 3, 200, 900]), generator.choice([1, -1, 2])
        powers += [(x + length, exponent), (x, -exponent)]
        expected *= math.prod((x + j for j in range(length)), start=fmpq(1)) ** exponent
    ratio = GammaRatio(powers)
    assert ratio.value() == expected
    assert expected.height_bits() <= 1.2 * ratio.bits + 64


@pytest.mark.parametrize(
    ("n", "N"), [(0, 9000), (1000, 20_000), (15_000, 20_000), (19_999, 20_000)]
)
def test_long_fractions_come_out_reduced(n, N):
    f_n, f_N = (Fraction(math.comb(2 * y, y), 4**y) for y in (n, N))
    expected = 1 / (1 + (f_n - f_N) / (1 - f_N))
    found = ei.reference_law.law(n, N).exact()
    assert (found.numerator, found.denominator) == (expected.numerator, expected.denominator)


def test_a_fraction_prints_at_any_length():
    exact = ei.reference_law.law(1000, 10**5).exact()
    top, bottom = str(exact).split("/")
    assert len(top) > 60_000
    assert (fmpz(top), fmpz(bottom)) == (exact.numerator, exact.denominator)
    assert ei.evaluate(str(exact)).exact() == exact


def test_rationals_behave_as_fractions():
    generator = random.Random(3)
    for _ in range(200):
        x, y = (Fraction(generator.randint(-50, 50) or 1, generator.randint(1, 9)) for _ in "xy")
        ours = ei.evaluate(str(x)).exact()
        assert isinstance(ours, numbers.Rational)
        for function in (
            lambda u, v: (u + v, v - u, u * v, v / u, u // v, v % u, u < v, u >= v, u == v),
            lambda u, v: (-u, abs(u), u**-2, u + 2, 3 * u, round(u), round(u, 1), hash(u)),
            lambda u, v: (math.floor(u), math.ceil(u), int(u), float(u), str(u), Fraction(u)),
        ):
            assert function(ours, y) == function(x, y)
        assert pickle.loads(pickle.dumps(ours)) == x


def test_rationals_mix_with_sympy_and_numpy():
    third, x = ei.evaluate("1/3").exact(), sympy.Symbol("x")
    assert third + sympy.Rational(1, 6) == Fraction(1, 2)
    assert sympy.Rational(1, 6) + third == sympy.Rational(1, 2)
    assert third * x == x / 3
    assert third * numpy.int64(3) == 1


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(2)*sqrt(3) - sqrt(6)",
        "gamma(1/2)**2 - pi",
        "log(6) - log(2) - log(3)",
        "((1 + sqrt(5))**20 - (1 - sqrt(5))**20)/(2**20*sqrt(5)) - 6765",
        "law(reference_law, 10**30, 10**30) - 1",
        "factorial(10**30)/factorial(10**30 - 1) - 10**30",
        "binomial(2*10**5, 10**5)/4**(10**5) - prior(reference, 10**5, 10**5)",
        "cdf(reference, 10**29, 3, 9, 10**30) + cdf(reference, 9*10**29 - 1, 6, 9, 10**30) - 1",
    ],
)
def test_hidden_zeros_are_found(text):
    assert ei.evaluate(text).decimal(10) == "0"
    assert ei.evaluate(text).exact() == 0
    with pytest.raises(ei.DomainError):
        ei.evaluate(f"0/({text})").decimal()


def test_a_zero_that_cannot_be_shown_is_undecided_and_never_cancelled():
    zero = "(gamma(1/3)*gamma(2/3) - 2*pi/sqrt(3))"
    for text in (zero, f"{zero}/{zero}", f"log({zero})*0"):
        with pytest.raises(ei.UndecidedError):
            ei.evaluate(text).decimal()
    with pytest.raises(ei.UndecidedError):
        ei.evaluate(f"{zero}/{zero}").exact()


@pytest.mark.parametrize("x", [Fraction(v, 2) for v in range(-7, 8)])
def test_binomial_and_rf_follow_their_products(x):
    for k in range(-3, 6):
        falling = brute.rising(x - k + 1, k) / math.factorial(k) if k >= 0 else 0
        assert ei.evaluate("binomial(x, k)", x=x, k=k).exact() == falling
        if k < 0 and brute.rising(x + k, -k) == 0:
            with pytest.raises(ei.DomainError):
                ei.evaluate("rf(x, k)", x=x, k=k)
        else:
            rising = brute.rising(x, k) if k >= 0 else 1 / brute.rising(x + k, -k)
            assert ei.evaluate("rf(x, k)", x=x, k=k).exact() == rising


@pytest.mark.parametrize("seed", range(150))
def test_sums_by_term_ratio_equal_their_terms_added_one_by_one(seed):
    generator = random.Random(seed)

    def linear():
        return f"({generator.randint(-2, 2)}*k + {generator.choice([0, 1, 9, -7, 30, '1/2'])})"

    def factor():
        shapes = [
            "binomial({}, {})",
            "binomial({}, {})",
            "rf({}, {})",
            "{}",
            "(k*k + {})",
            "(-2/3)**k",
        ]
        return generator.choice([*shapes, "gamma({} + 45)"]).format(linear(), linear())

    term = factor() + "".join(generator.choice("***/") + factor() for _ in range(2))
    lower = generator.choice([-15, 0, 3])
    upper = lower + generator.choice([14, 70])
    whole = ei.evaluate(f"Sum({term}, (k, {lower}, {upper}))")
    try:
        expected = sum(ei.evaluate(term, k=k) for k in range(lower, upper + 1)).decimal(20)
    except ei.DomainError:
        with pytest.raises(ei.DomainError):
            whole.decimal(20)
        return
    assert Fraction(whole.decimal(20)) == Fraction(expected)
    assert Fraction(whole.decimal(20, arithmetic="ball")) == Fraction(expected)
