from fractions import Fraction

import brute
import mpmath
import pytest

import exactinduct as ei
from exactinduct import beta, both_ends, mixture, reference, reference_law, restrict, spike, uniform

HUGE = 10**30
COMPOSED = [
    lambda top: reference,
    lambda top: beta("7/5", "1/3"),
    lambda top: reference_law,
    lambda top: both_ends("1/4", uniform),
    lambda top: restrict(beta(2, 3), top / 4, top * 9 / 10),
    lambda top: spike("1/3", restrict(uniform, top / 2, top), top / 2),
    lambda top: mixture("1/3", beta(2, 9), "2/3", beta(8, "1/2")),
]


@pytest.mark.parametrize("make", COMPOSED)
@pytest.mark.parametrize(("r", "n"), [(0, 0), (5, 12), (12, 12)])
def test_an_infinite_population_is_the_limit_of_finite_ones(make, r, n):
    finite = make(Fraction(HUGE)).posterior(r, n, HUGE)
    infinite = make(Fraction(1)).posterior(r, n, "inf")
    for query in (
        lambda p: p.law() + 1,
        lambda p: p.succession(),
        lambda p: p.predict(2, 5),
        lambda p: p.theta.mean(),
        lambda p: p.theta.variance(),
        lambda p: p.theta.cdf("0.77"),
        lambda p: p.theta.probability("0.5", "0.6"),
        lambda p: p.theta.quantile("0.3") + 1,
    ):
        assert abs(query(finite).mpf(20) / query(infinite).mpf(20) - 1) < 1e-8


@pytest.mark.parametrize("make", COMPOSED)
def test_searches_at_huge_N_meet_their_definitions(make):
    posterior = make(Fraction(HUGE)).posterior(5, 12, HUGE)
    for q in ("1e-40", "0.3", "0.999"):
        R = posterior.quantile(q)
        assert posterior.cdf(R - 1) < q <= posterior.cdf(R)
    peak = posterior.mode()
    assert posterior.pmf(peak - 1) < posterior.pmf(peak) >= posterior.pmf(peak + 1)
    lo, hi = posterior.shortest_interval("0.9")
    assert posterior.probability(lo, hi) >= "0.9"
    assert all(posterior.probability(lo + j, hi + j - 1) < "0.9" for j in (-(10**20), 0, 1, 10**20))


@pytest.mark.parametrize(
    ("a", "b"), [(3, 8), ("5/2", "3/2"), (4, 4), ("1/2", 3), (3, 1), ("1/2", "1/3")]
)
def test_the_mode_and_shortest_interval_of_theta(a, b):
    infinite, finite = beta(a, b).over("inf"), beta(a, b).over(HUGE).theta
    pairs = zip(infinite.shortest_interval("0.9"), finite.shortest_interval("0.9"), strict=True)
    for limit, near in [*pairs, (infinite.mode(), finite.mode())]:
        assert abs(limit.mpf(20) - near.mpf(20)) < 1e-12


def test_a_quantile_of_theta_has_every_digit():
    with mpmath.workdps(60):
        arcsine = mpmath.sin(mpmath.pi * mpmath.mpf(3) / 20) ** 2
        assert reference.over("inf").quantile("0.3").decimal(45) == mpmath.nstr(arcsine, 45)
    assert uniform.over("inf").quantile("0.95").exact() == Fraction(19, 20)
    assert uniform.posterior(1, 1, "inf").quantile("1/16").decimal(1) == "0.2"


def test_ties_at_huge_N_are_decided_exactly():
    assert uniform.over(HUGE - 1).quantile("0.95") == 95 * 10**28 - 1
    assert reference.posterior(5, 10, HUGE + 1).median() == HUGE // 2
    assert both_ends("1/4", reference).over(HUGE + 1).median() == HUGE // 2


def test_haldane_and_carnap():
    weights = [0, *(Fraction(1, R * (9 - R)) for R in range(1, 9)), 0]
    expected = brute.posterior(weights, 2, 5)
    assert [ei.haldane.posterior(2, 5, 9).pmf(R) for R in range(10)] == expected
    assert ei.carnap(3).succession(2, 5, 9) == (2 + Fraction(3, 2)) / (5 + 3)
    assert ei.carnap(3, "1/5").succession(2, 5, 9) == (2 + Fraction(3, 5)) / (5 + 3)
    with pytest.raises(ei.DomainError, match="its limit at 0 is haldane"):
        ei.carnap(0)
    for improper in (
        lambda: ei.haldane.posterior(5, 5, 9),
        lambda: ei.haldane.pmf(1, 9),
        lambda: spike("1/2", ei.haldane).posterior(2, 5, 9),
    ):
        with pytest.raises(ei.DomainError, match="proper"):
            improper()


@pytest.mark.parametrize("a", ["0.001", "0.00001"])
def test_an_interval_under_a_prior_that_is_nearly_haldane_s(a):
    gap = ei.evaluate(f"1 - interval_lo(beta({a}, {a}), 0.95, 10, 10, inf)").mpf(20)
    with mpmath.workdps(30):
        mass = mpmath.betainc(mpmath.mpf(a), 10 + mpmath.mpf(a), 0, gap, regularized=True)
        assert abs(mass - mpmath.mpf("0.975")) < 1e-20
