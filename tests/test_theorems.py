"""The engine's closed forms are tied to the theorems in `proofs/`, so they cannot drift apart."""

import random
from fractions import Fraction

import pytest
from enumeration import SIGNS

import exactinduct as ei
from exactinduct.language import tree, vocabulary
from exactinduct.language.text import to_text
from exactinduct.prover.claims_file import bundled_theorems

THEOREMS = {entry.name: entry.statement for entry in bundled_theorems()}
CLOSED_FORMS = {
    name: statement
    for name, statement in THEOREMS.items()
    for link in statement.links[:1]
    if link.operator == "=="
    and isinstance(link.left, tree.Call)
    and link.left.function in vocabulary.QUERIES
    and not any(isinstance(node, tree.Binder) for node in tree.walk(link.right))
    and not any(
        getattr(node, "function", "") in vocabulary.QUERIES for node in tree.walk(link.right)
    )
}


def test_every_closed_form_has_a_theorem():
    lefts = [statement.links[0].left for statement in CLOSED_FORMS.values()]
    covered = {(left.function, to_text(left.arguments[0])) for left in lefts}
    words = ("prior", "predictive", "posterior", "succession", "law", "mean", "variance", "predict")
    wanted = {(word, P) for word in words for P in ("uniform", "reference", "beta(a, b)")}
    spiked = ("reference_law", "uniform_law")
    wanted |= {(word, P) for word in ("law", "succession", "predictive") for P in spiked}
    assert wanted - covered == set()


@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_the_kernel_proves_that_the_engines_formula_is_the_theorems(name):
    statement = CLOSED_FORMS[name]
    link = statement.links[0]
    claim = f"{ei.evaluate(link.left)} == {to_text(link.right)}"
    result = ei.prove(claim, statement.where, statement.reals, timeout=60)
    assert result.verdict == "proved", claim


def holds(relation, point):
    difference = ei.evaluate(relation.left, point) - ei.evaluate(relation.right, point)
    try:
        return difference.sign() in SIGNS[relation.operator]
    except ei.UndecidedError:
        tiny = Fraction(1, 10**50)
        return relation.operator == "==" and -tiny < difference < tiny


def points_of(statement, generator, count):
    for _ in range(20_000):
        point = {
            name: Fraction(generator.randint(1, 9), generator.choice([3, 10]))
            if name in statement.reals
            else generator.choice([0, 1, 2, generator.randint(0, 12), 15])
            for name in statement.sorts
        }
        if all(holds(condition, point) for condition in statement.conditions):
            yield point
            if not (count := count - 1):
                return
    raise AssertionError("too few points meet the conditions")


@pytest.mark.parametrize("name", THEOREMS)
def test_the_engine_agrees_with_every_theorem_at_points(name):
    statement = THEOREMS[name]
    for point in points_of(statement, random.Random(name), 4):
        assert all(holds(link, point) for link in statement.links), point


def test_the_engines_categories_are_those_of_the_theorems():
    joint = "joint(r, s, n, i, j, N, a, b, c)/evidence(r, s, n, N, a, b, c)"
    statement = next(s for s in THEOREMS.values() if s.claim.startswith(joint))
    word = "category_posterior(dirichlet(a, b, c), [i, j, N - i - j], [r, s, n - r - s])"
    claim = f"{ei.evaluate(word)} == {to_text(statement.links[0].right)}"
    assert ei.prove(claim, statement.where, statement.reals, timeout=60).verdict == "proved"
