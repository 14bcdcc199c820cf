"""The table, the expansions and the derivatives, beside mpmath's own arithmetic."""

import random
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf

from exactinduct.kernel.analysis.derivatives import derivative
from exactinduct.kernel.analysis.expansions import Asymptotics
from exactinduct.kernel.analysis.theorems import TABLE, classical
from exactinduct.kernel.scope import REAL, Scope
from exactinduct.kernel.signs import POSITIVE
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import Binder, Linear, replace, variable
from exactinduct.kernel.work import Budget, RejectedError
from exactinduct.language.parser import parse

FUNCTIONS = {
    "+": lambda *parts: mpmath.fsum(parts),
    "*": lambda *parts: mpmath.fprod(parts),
    "^": mpmath.power,
    "e": lambda: +mpmath.e,
    "harmonic": lambda x, m: (
        mpmath.harmonic(x) if m == 1 else mpmath.zeta(m) - mpmath.zeta(m, x + 1)
    ),
}
SAMPLES = {
    "a": ("-5/2", "1/2", "2"),
    "b": ("1/2", "3/2"),
    "c": ("3", "11/2"),
    "m": ("1", "2", "3"),
    "z": ("-1", "-1/3", "0", "1/2"),
}


def real(fraction):
    return mpf(fraction.numerator) / fraction.denominator


def value(term, point):
    if isinstance(term, Linear):
        return real(term.constant) + sum(real(c) * point[x] for x, c in term.coefficients.items())
    if not isinstance(term, Binder):
        function = FUNCTIONS.get(term.head) or getattr(mpmath, term.head)
        return function(*(value(part, point) for part in term.arguments))

    def body(index):
        return value(term.body, point | {term.index: index})

    ends = [*(value(bound, point) for bound in term.bounds), mpmath.inf][:2]
    if term.head in ("Sum", "Product"):
        terms = [body(mpf(k)) for k in range(int(ends[0]), int(ends[1]) + 1)]
        return mpmath.fsum(terms) if term.head == "Sum" else mpmath.fprod(terms)
    if term.head == "Integral":
        return mpmath.quad(body, ends)
    return mpmath.nsum(body, ends, method="levin" if "c" in point else "r+s")


@pytest.mark.parametrize("name", TABLE)
def test_each_classical_theorem_holds_at_points(name):
    sorts, conditions, (left, _, right), _ = classical(name)
    generator, tried = random.Random(name), []
    for _ in range(30):
        point = {x: real(Fraction(generator.choice(SAMPLES[x]))) for x in sorts}
        is_met = all(mpmath.sign(value(term, point)) in signs for term, signs in conditions)
        if is_met and point not in tried and len(tried) < 3:
            tried.append(point)
            assert mpmath.almosteq(value(left, point), value(right, point), 1e-6, 1e-6), point
    assert tried


def random_term(generator, depth, leaves):
    if not depth:
        return generator.choice(leaves)
    first, second = (random_term(generator, generator.randrange(depth), leaves) for _ in "12")
    shapes = ("({} + {})", "({} - {})", "{}*{}", "({}/{})", "sqrt({})", "log({})", "exp(1/{})")
    return generator.choice((*shapes, "({})**a", "((1 + 1/n)**{})")).format(first, second)


def random_terms(seed, count, leaves):
    """Those that the kernel sees to be defined for n > 1 and a > 0, with that scope."""
    generator, outer = (
        random.Random(seed),
        Scope({"a": REAL}, [(variable("a"), POSITIVE)], Budget()),
    )
    inner = outer.with_variable("n", REAL, (variable("n") - 1, POSITIVE))
    for _ in range(count):
        term = to_term(parse(random_term(generator, 3, leaves)))
        with suppress(RejectedError):
            inner.require_defined(term)
            yield term, outer, inner


def test_what_an_expansion_leaves_out_is_of_the_size_that_it_says():
    leaves = ("n", "(n + a)", "(2*n - 1)", "a", "3", "2**n", "harmonic(n + a)", "harmonic(n, 3)")
    leaves += ("gamma(n + a)", "gamma(2*n)", "gamma(a + 1/n)", "(gamma(n + 1/2)/gamma(n))")
    checked = 0

    def size(monomial, n):
        log, point = mpmath.log(n), {"a": mpf(7) / 5}
        scales = (
            (n ** real(p) * log ** real(q) if p or q else mpmath.log(log), e)
            for (p, q), e in monomial
        )
        return mpmath.exp(sum(scale * value(e, point) for scale, e in scales))

    for count, (term, outer, inner) in enumerate(random_terms(1, 80, leaves)):
        try:
            terms, errors = Asymptotics(outer, "n", 2 + count % 3, None, 1).expand(
                inner.reduced(term)
            )
        except RejectedError:
            continue
        with mpmath.workdps(90):
            point = {"a": mpf(7) / 5, "n": mpf(10) ** 6}
            parts = [
                value(zeta_for_series(c), point) * size(m, point["n"]) for m, c in terms.items()
            ]
            allowed = 1000 * sum(size(m, point["n"]) for m in errors)
            rounding = sum(map(abs, parts), mpf(1)) / mpf(10) ** 60
            assert abs(value(term, point) - sum(parts)) <= allowed + rounding, term
        checked += 1
    assert checked > 40


def zeta_for_series(term):
    """zeta(3) is harmonic(x, 3) for a huge x, which mpmath gives without extrapolating."""
    series, huge = (
        to_term(parse(text)) for text in ("Sum(k**-3, (k, 1, oo))", "harmonic(10**50, 3)")
    )
    return replace(term, series, huge)


def test_derivatives_agree_with_differences():
    point, checked = {"a": mpf(7) / 5, "n": mpf(9) / 4}, 0
    for term, _, inner in random_terms(2, 100, ("n", "(n + a)", "(2*n - 1)", "a", "n**n", "2**n")):
        with suppress(RejectedError):
            found = value(derivative(term, "n", inner), point)
            expected = mpmath.diff(lambda n, term=term: value(term, point | {"n": n}), point["n"])
            assert mpmath.almosteq(found, expected, 1e-9, 1e-9), term
            checked += 1
    assert checked > 60
