import random
import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache

import brute
import pytest

import exactinduct as ei
from exactinduct.models.distributions.shortest import by_search


def digits(fraction, count):
    return Context(prec=count).divide(fraction.numerator, fraction.denominator)


def scenario(seed, sizes=(0, 1, 2, 3, 5, 8, 13, 30)):
    generator = random.Random(seed)
    N = generator.choice(sizes)
    text, masses = brute.random_prior(generator, N)
    return generator, text, cache(masses), *brute.random_sample(generator, N), N


@pytest.mark.parametrize("seed", range(300))
def test_every_query_in_every_arithmetic(seed):
    for expression, enumerate_it in brute.queries(*scenario(seed)):
        try:
            expected = Fraction(enumerate_it())
        except brute.Undefined:
            with pytest.raises(ei.DomainError):
                ei.evaluate(expression).exact()
            continue
        value = ei.evaluate(expression)
        assert value.exact() == expected, expression
        for arithmetic in ("auto", "ball") + ("mpmath",) * (seed % 5 == 0):
            found = value.decimal(25, arithmetic=arithmetic)
            assert Decimal(found) == digits(expected, 25), (expression, arithmetic)


@pytest.mark.parametrize("seed", range(60))
def test_formulas_agree_wherever_their_conditions_hold(seed):
    generator, text, masses, r, n, N = scenario(seed, sizes=(1, 2, 3, 6))
    if "weights" in text:
        text, masses = "reference", lambda: brute.beta(Fraction(1, 2), Fraction(1, 2), N)
    for expression, enumerate_it in brute.queries(generator, text, masses, r, n, N):
        opened = re.sub(rf"{r}, {n}, {N}\)$", "r, n, N)", expression)
        if expression.startswith(("law", "prior", "hypergeom")):
            opened = re.sub(rf"{N}\)$", "N)", expression)
        if expression.startswith(("quantile", "mode", "interval", "shortest")):
            continue
        try:
            expected = enumerate_it()
        except brute.Undefined:
            continue
        formula = ei.evaluate(opened).formula()
        point = {"r": r, "n": n, "N": N}
        if all(holds(condition, point) for condition in formula.conditions):
            assert ei.evaluate(formula.expression, point).exact() == expected, opened


def holds(relation, point):
    gap = (ei.evaluate(relation.right, point) - ei.evaluate(relation.left, point)).sign()
    return {"<": gap > 0, "<=": gap >= 0, "!=": gap != 0, "==": gap == 0}[relation.operator]


@pytest.mark.parametrize("seed", range(150))
def test_whole_distribution_and_searched_shortest_interval(seed):
    generator, text, masses, r, n, N = scenario(seed, sizes=(6, 20, 45))
    n, r = n // 3, r // 3
    prior = ei.read_prior(text) if "weights" not in text else ei.uniform
    try:
        expected = brute.posterior(masses() if "weights" not in text else [1] * (N + 1), r, n)
    except brute.Undefined:
        with pytest.raises(ei.DomainError):
            prior.posterior(r, n, N)
        return
    posterior = prior.posterior(r, n, N)
    assert posterior.exact_pmf() == {R: expected[R] for R in range(r, N - n + r + 1)}
    level = Fraction(generator.randint(1, 19), 20)
    flint_level = ei.evaluate(str(level)).real_term
    masses = posterior.whole_masses("a test")
    start, count = by_search(
        masses, masses.runs(N), flint_level, masses.ends()[1] + 1 - masses.ends()[0]
    )
    assert (start, start + count - 1) == brute.shortest(expected, level)


@pytest.mark.parametrize("seed", range(40))
def test_updating_in_stages_is_bayes_theorem_twice(seed):
    generator, text, masses, r, n, N = scenario(seed, sizes=(8, 12))
    s, m = brute.random_sample(generator, N - n)
    try:
        first = brute.posterior(masses(), r, n)
        second = brute.normalised(
            [mass and mass * brute.hypergeom(s, m, R - r, N - n) for R, mass in enumerate(first)]
        )
    except brute.Undefined:
        with pytest.raises(ei.DomainError):
            ei.read_prior(text).posterior(r, n, N).update(s, m)
        return
    staged = ei.read_prior(text).posterior(r, n, N).update(s, m)
    assert [staged.pmf(R).exact() for R in range(N + 1)] == second
    assert staged == ei.read_prior(text).posterior(r + s, n + m, N)
