"""A table, a compiled sum, a formula and `eval` agree on the value, and on whether there is one."""

import itertools
import random
from contextlib import suppress
from fractions import Fraction

import pytest

import exactinduct as ei
from exactinduct.evaluation.sweep import Sweep
from exactinduct.numeric.rounding import Rounding

# Each runs through its edges, and past them, as u goes from -1 to 13.
SHARES = ["u/12", "u/12", "1 - u/6", "1/2", "0", "1"]
PLACES = ["u", "u", "u - 2", "6 - u", "0", "2", "6"]
SHAPES = ["u/2", "u - 1", "1/2", "1", "3"]
POINTS = range(-1, 14)
QUERIES = [
    "prior({P}, {x}, 6)",
    "predictive({P}, {x}, {y}, 6)",
    "posterior({P}, {x}, 1, 2, 6)",
    "posterior({P}, 3, {x}, {y}, 6)",
    "law({P}, {x}, 6)",
    "law({P}, 2, {x})",
    "succession({P}, {x}, {y}, 6)",
    "succession({P}, 1, 2, 6)",
    "mean({P}, 1, {x}, 6)",
    "variance({P}, 0, 1, 6)",
    "predict({P}, 1, {x}, 1, 1, 6)",
    "cdf({P}, {x}, 1, 2, 6)",
    "probability({P}, {x}, {y}, 1, 2, 6)",
    "bayes_factor({P}, {x}, {y}, 1, 1, 6)",
]
MATHEMATICS = [
    "binomial({x}, {y})", "rf({x}, {y})", "ff({a}, {x})", "factorial({x})", "gamma({a})",
    "beta({a}, {b})", "harmonic({x})", "({x})**({y})", "({x})", "Min({x}, {a})", "floor({w})",
]  # fmt: skip


def filled(generator, template, **more):
    kinds = {"w": SHARES, "x": PLACES, "y": PLACES, "a": SHAPES, "b": SHAPES}
    return template.format(**{name: generator.choice(kind) for name, kind in kinds.items()}, **more)


def prior(generator, depth):
    if not depth:
        plain = ["uniform", "reference", "reference_law", "haldane", "beta({a}, {b})"]
        more = ["carnap({a}, {w})", "weights({a}, 0, 1, {x}, 0, 2, {y})"]
        return filled(generator, generator.choice(plain + more))
    builders = ["spike({w}, {P})", "spike({w}, {P}, {x})", "restrict({P}, {x}, {y})"]
    builders += ["both_ends({w}, {P})", "mixture({w}, {P}, 1 - ({w}), {Q})"]
    parts = {"P": prior(generator, depth - 1), "Q": prior(generator, 0)}
    return filled(generator, generator.choice(builders), **parts)


def outcome(ask):
    try:
        return ask().rounded(25)[:2]
    except ei.DomainError:
        return "undefined"


def check_every_way(text, with_formula=True):
    expected = {u: outcome(lambda u=u: ei.evaluate(text, u=u)) for u in POINTS}
    cells = Sweep(text, "u", POINTS, Rounding(25)).cells()
    found = ["undefined" if isinstance(cell, ei.DomainError) else cell[:2] for cell in cells]
    assert found == list(expected.values()), text

    with suppress(ei.NotRationalError):
        for u, cell in zip(POINTS, Sweep(text, "u", POINTS, None).cells(), strict=True):
            is_blank = isinstance(cell, ei.DomainError)
            assert ("undefined" if is_blank else ei.Value(cell).rounded(25)[:2]) == expected[u], (
                text
            )

    defined = [u for u in POINTS if expected[u] != "undefined"]
    for first, last in ((-1, 11), (0, 12), (1, 13)):
        total = outcome(lambda a=first, b=last: ei.evaluate(f"Sum({text}, (u, {a}, {b}))"))
        if set(range(first, last + 1)) <= set(defined):
            terms = (ei.evaluate(text, u=u) for u in range(first, last + 1))
            assert total == sum(terms).rounded(25)[:2], text
        else:
            assert total == "undefined", text

    try:
        value = ei.evaluate(text)
        formula = value.formula() if with_formula and value.variables else None
    except ei.DomainError:
        assert not defined, text
        return
    except ei.InputError:
        return
    for u in POINTS if formula else ():
        with suppress(ei.InputError):
            assert outcome(lambda u=u: value.subs(u=u)) == expected[u], (text, u)
        if applies(formula, u):
            assert outcome(lambda u=u: ei.evaluate(formula.expression, u=u)) == expected[u], (
                text,
                u,
            )


def applies(formula, u):
    with suppress(ei.DomainError):
        for relation in formula.conditions:
            side = (ei.evaluate(relation.right, u=u) - ei.evaluate(relation.left, u=u)).sign()
            if side not in {"<": [1], "<=": [0, 1], "!=": [-1, 1], "==": [0]}[relation.operator]:
                return False
        return all(ei.evaluate(part, u=u) % 1 == 0 for part in formula.integers)
    return False


@pytest.mark.parametrize("seed", range(28, 84))
def test_queries_under_composed_priors(seed):
    generator = random.Random(seed)
    depth = generator.choice([0, 1, 1, 1, 2])
    text = filled(generator, QUERIES[seed % len(QUERIES)], P=prior(generator, depth))
    check_every_way(text, with_formula=depth < 2)


@pytest.mark.parametrize("seed", range(40))
def test_mathematics_at_its_poles(seed):
    generator = random.Random(seed)
    kinds = generator.choices(MATHEMATICS, k=2)
    x, y, z = (filled(generator, generator.choice(kinds)) for _ in range(3))
    check_every_way(generator.choice([f"{x}/{y}", f"{x}*{y}/{z}", f"{x} - {y}", f"{x}/{x} + {y}"]))


@pytest.mark.parametrize(
    "text",
    [
        "succession(spike(u/12, reference), 1, 2, 4)",
        "prior(restrict(reference, 3, u), 0, 10)",
        "mean(restrict(haldane, u, u + 2), 1, 2, 3)",
        "mean(restrict(haldane, 0, 2), 1, u, 3)",
        "cdf(reference, sqrt(u + 1)*10, 1, 10, 100*(u + 1))",
        "posterior(reference_law, u, 2, 2, 12)*(u - sqrt(2))**2",
    ],
)
def test_known_edges(text):
    check_every_way(text)


def test_a_long_sum_under_a_spike_goes_by_term_ratios(monkeypatch):
    monkeypatch.setattr("exactinduct.numeric.sums._term_by_term", None)
    total = ei.evaluate("Sum(R*posterior(reference_law, R, 9, 9, 10**5), (R, 9, 10**5))")
    assert total.decimal(25) == ei.reference_law.posterior(9, 9, 10**5).mean().decimal(25)


def test_a_blank_cell_carries_its_reason():
    cells = Sweep("1/(exp(x)*exp(pi) - exp(x + pi)) + 1/x", "x", [0, Fraction(1, 2)], Rounding(3))
    undefined, undecided = cells.cells()
    assert (type(undecided), str(undefined)) == (ei.UndecidedError, "division by zero")


@pytest.mark.parametrize("function", ["binomial", "rf", "ff", "beta", "harmonic"])
def test_the_kernel_has_the_same_conventions(function):
    places = ["-2", "-1", "-1/2", "0", "1/2", "3/2", "2"]
    for x, k in itertools.product(places, ["1", "2"] if function == "harmonic" else places):
        call = f"{function}({x}, {k})"
        try:
            value = ei.evaluate(call).exact()
        except ei.NotRationalError:
            value = call
        except ei.DomainError:
            assert ei.prove(f"{call} == {call}").verdict == "undefined", call
            continue
        assert ei.prove(f"{call} == {value}").verdict == "proved", call
