import random
from fractions import Fraction
from functools import cache, partial
from math import ceil

import brute
import pytest

import exactinduct as ei


def test_the_three_answers():
    plans = [P.plan("0.95", 1000, tolerated=19) for P in (ei.uniform, ei.reference)]
    plans.append(ei.classical_plan("0.95", 1000, tolerated=19))
    assert [plan.n for plan in plans] == [137, 92, 138]
    assert all(plan.before < "0.95" <= plan.at_n for plan in plans)


def test_passing_is_not_monotone_under_a_rate():
    plan = ei.uniform.plan("95%", 1000, tolerated=49, rate="1/40")
    assert (plan.n, plan.passes_to, plan.relapse) == (196, 200, (201, 219))


@pytest.mark.parametrize("seed", range(150))
def test_plans_equal_a_scan_of_every_size(seed):
    generator = random.Random(seed)
    N = generator.choice([6, 15, 28])
    text, masses = brute.random_prior(generator, N, depth=seed % 3)
    masses = cache(masses)
    tolerated, level = generator.randint(0, N * 2 // 3), Fraction(generator.randint(8, 20), 20)
    count = generator.choice([0, 0, 0, 1, 2])
    rate = None if count else generator.choice([None, Fraction(1, 4), Fraction(1, 7)])
    is_classical = seed % 4 == 0

    def passes(n):
        failures = count + ceil((rate or 0) * n)
        if failures > n:
            return False
        if is_classical:
            risk = sum(brute.hypergeom(j, n, tolerated + 1, N) for j in range(failures + 1))
            return risk <= 1 - level
        try:
            return sum(brute.posterior(masses(), n - failures, n)[N - tolerated :]) >= level
        except brute.Undefined:
            return None

    outcomes = [passes(n) for n in range(N + 1)]

    def plan():
        planner = ei.classical_plan if is_classical else ei.read_prior(text).plan
        return partial(planner, tolerated=tolerated, failures=count, rate=rate)(level, N)

    if not any(outcomes):
        with pytest.raises(ei.DomainError):
            plan()
        return
    found = plan()
    assert found.n == outcomes.index(True)
    stop = next((n for n in range(found.n, N + 1) if not outcomes[n]), N + 1)
    assert found.passes_to == stop - 1
    if found.relapse:
        assert found.relapse == (
            found.passes_to + 1,
            [*outcomes, True].index(True, found.passes_to + 1) - 1,
        )
    else:
        assert False not in outcomes[found.n :]


def test_huge_and_infinite_populations():
    assert ei.uniform.sample_size("0.95", 0, 0, 10**30 - 1) == 95 * 10**28 - 1
    assert ei.classical_sample_size("0.95", "0.05", 0, "inf") == 59  # 0.95**59 < 0.05 < 0.95**58
    n = int(ei.reference_law.sample_size("0.999", 0, 0, "inf"))
    assert ei.reference_law.law(n - 1, "inf") < "0.999" <= ei.reference_law.law(n, "inf")
