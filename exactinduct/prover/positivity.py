"""Polynomial inequalities in real variables: squares, orderings and Bernstein's basis."""

from __future__ import annotations

from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

from flint import fmpq_mpoly

from exactinduct.kernel.algebra import Algebra, Ratio
from exactinduct.kernel.rules import Fact
from exactinduct.kernel.scope import INTEGER
from exactinduct.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from exactinduct.kernel.syntax import to_fmpq
from exactinduct.kernel.terms import ZERO, Term, add, number, power, variable
from exactinduct.prover.forms import algebra_of, atoms_in, coefficients, factored, is_open
from exactinduct.prover.geometry import extent
from exactinduct.prover.points import sampled_signs
from exactinduct.prover.proof import Proof, UnsettledError

if TYPE_CHECKING:
    from exactinduct.prover.search import Search

_ORDERED_VARIABLES = 4
_NARROWEST_INTERVAL = 256


def by_polynomial(_search: Search, proof: Proof) -> Proof | None:
    scope = proof.scope
    algebra, ((top, bottom),) = algebra_of([proof.term], scope)
    if atoms_in(top, algebra) or not bottom.is_constant() or 1 not in proof.goal.signs:
        return None
    top /= bottom
    names = [name for name in algebra.names if len(_in(top, name, algebra)) > 1]
    for name in names:
        if (after := _complete_square(proof, _in(top, name, algebra), name, algebra)) is not None:
            return after
    forms = [variable(name) for name in names]
    if len(names) <= _ORDERED_VARIABLES:
        forms += [a - b for a, b in combinations(forms, 2)]
    reals = [name for name in names if scope.sorts[name] != INTEGER]
    for name in reals:
        if (after := _on_interval(proof, top, name, algebra, len(names) == 1)) is not None:
            return after
    for form in forms:
        if is_open(form, scope) and is_open(-form, scope):
            raise UnsettledError(form)
    for name in reals if len(names) == 1 else ():
        low, high = extent(variable(name), scope)
        edge = low if low is not None else high or 0
        if abs(edge) < _NARROWEST_INTERVAL and None in (low, high):
            return proof.cases(variable(name) - (2 * edge + (1 if high is None else -1)))
    return None


def _in(polynomial: fmpq_mpoly, name: str, algebra: Algebra) -> list[fmpq_mpoly]:
    return coefficients(polynomial, algebra.symbols[variable(name)])


def _term(polynomial: fmpq_mpoly, algebra: Algebra, proof: Proof) -> Term:
    return factored(Ratio(polynomial, algebra.one), algebra, proof.scope)


def _complete_square(
    proof: Proof, parts: list[fmpq_mpoly], name: str, algebra: Algebra
) -> Proof | None:
    """4a(a*x**2 + b*x + c) = (2a*x + b)**2 + (4a*c - b**2)."""
    if len(parts) != 3:
        return None
    c, b, a = parts
    x = algebra.symbols[variable(name)]
    lead, rest, root = (_term(p, algebra, proof) for p in (a, a * c * 4 - b * b, a * x * 2 + b))
    wanted = proof.goal.signs
    if (
        sampled_signs(lead, proof.scope) != POSITIVE
        or not sampled_signs(rest, proof.scope) <= wanted
    ):
        return None
    return _restated(
        proof,
        [Fact(lead, POSITIVE, ZERO), Fact(rest, wanted, ZERO)],
        (power(root, number(2)) + rest) / lead / 4,
    )


def _on_interval(
    proof: Proof, polynomial: fmpq_mpoly, name: str, algebra: Algebra, may_halve: bool
) -> Proof | None:
    """Write the polynomial in the products (x - low)**i * (high - x)**(d - i)."""
    low, high = extent(variable(name), proof.scope)
    if low is None or high is None:
        return None
    x, symbol = variable(name), algebra.symbols[variable(name)]
    images = [
        g * to_fmpq(high - low) + to_fmpq(low) if g == symbol else g for g in algebra.ring.gens()
    ]
    parts = _in(polynomial.compose(*images), name, algebra)
    degree = len(parts) - 1
    weights = [
        _term(
            sum(
                (parts[j] * comb(degree - j, i - j) for j in range(1, i + 1)),
                parts[0] * comb(degree, i),
            ),
            algebra,
            proof,
        )
        for i in range(degree + 1)
    ]
    if not all(sampled_signs(weight, proof.scope) <= NONNEGATIVE for weight in weights):
        if may_halve and (high - low) * _NARROWEST_INTERVAL > 1:
            return proof.cases(x * 2 - low - high)
        return None
    rising, falling = (x - low) / (high - low), (-x + high) / (high - low)
    basis = (
        power(rising, number(i)) * power(falling, number(degree - i)) for i in range(degree + 1)
    )
    restated = add(*(weight * part for weight, part in zip(weights, basis, strict=True)))
    if 0 not in proof.goal.signs:
        for edge in (-rising, -falling):
            if is_open(edge, proof.scope):
                return proof.cases(edge)
    signs = (sampled_signs(weight, proof.scope) | (proof.goal.signs & NULL) for weight in weights)
    facts = [Fact(w, s | POSITIVE, ZERO) for w, s in zip(weights, signs, strict=True)]
    return _restated(proof, facts, restated)


def _restated(proof: Proof, facts: list[Fact], term: Term) -> Proof | None:
    """The goal in a form whose sign follows from its structure and the facts."""
    for fact in facts:
        if fact.left.free:
            proof = proof.have(fact, "note")
    after = proof.have(Fact(proof.term, NULL, term))
    return after if after.scope.holds(after.term, after.goal.signs) else None
