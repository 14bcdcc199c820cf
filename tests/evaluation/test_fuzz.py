"""Any expression gives a value or one of the library's errors, and values agree with mpmath."""

import random
import re
from decimal import Decimal

import brute
import mpmath
import pytest

import exactinduct as ei
from exactinduct.language import vocabulary

LEAVES = ["0", "1", "2", "3", "7", "(-1)", "(-3)", "(1/2)", "(-5/3)", "0.95", "40", "pi"]
WILD = [*LEAVES, "inf", "x", "N", "1e30", "1e-30", "uniform", "haldane", "[1, 0, 2]", "1e9999"]


def arithmetic(generator, depth):
    if depth == 0:
        return generator.choice(LEAVES)
    shape = generator.choice(
        [
            "({} + {})",
            "({} - {})",
            "({}*{})",
            "({}/{})",
            "sqrt({})",
            "log({})",
            "exp({}/50)",
            "gamma({})",
            "({})**3",
            "digamma({})",
            "harmonic({})",
            "Abs({})",
            "Max({}, {})",
        ]
    )
    return shape.format(*(arithmetic(generator, generator.randrange(depth)) for _ in "ab"))


@pytest.mark.parametrize("seed", range(10))
def test_arithmetic_agrees_with_mpmath(seed):
    generator, compared = random.Random(seed), 0
    names = {name: getattr(mpmath, name) for name in ("sqrt", "log", "exp", "gamma", "pi", "mpf")}
    names |= {"digamma": mpmath.digamma, "harmonic": mpmath.harmonic, "Abs": abs, "Max": max}
    for _ in range(60):
        text = arithmetic(generator, 3)
        try:
            found = ei.evaluate(text).decimal(20)
        except ei.ExactInductError:
            continue
        assert Decimal(ei.evaluate(text).decimal(20, arithmetic="mpmath")) == Decimal(found), text
        with mpmath.workdps(400):
            expected = eval(re.sub(r"[0-9.]+", r"mpf('\g<0>')", text), names)
            assert abs(mpmath.mpf(found) - expected) <= abs(expected) * 5.1e-20 + 1e-150, text
        compared += 1
    assert compared > 20


def wild_call(generator, depth):
    signature = generator.choice([s for known in vocabulary.FUNCTIONS.values() for s in known])

    def argument(parameter):
        if parameter[0] in "PD" and generator.random() < 0.9:
            return brute.random_prior(generator, 7, 1)[0]
        if depth and generator.random() < 0.15:
            return wild_call(generator, depth - 1)
        sensible = {"N": "7", "n": "3", "r": "2", "level": "0.95", "q": "0.95"}.get(parameter, "1")
        sensible = "[4, 0, 3]" if parameter in ("counts", "totals", "future") else sensible
        return sensible if generator.random() < 0.65 else generator.choice(WILD)

    return f"{signature.name}({', '.join(map(argument, signature.parameters))})"


@pytest.mark.parametrize("seed", range(20))
def test_wild_arguments_give_a_result_or_a_clear_error(seed):
    generator, results = random.Random(seed), 0
    for _ in range(100):
        try:
            results += bool(repr(ei.evaluate(wild_call(generator, 2))))
        except ei.ExactInductError as error:
            assert 0 < len(str(error)) < 500
    assert results > 10
