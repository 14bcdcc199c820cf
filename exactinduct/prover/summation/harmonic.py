"""Sums of rational functions, in harmonic numbers."""

from exactinduct.kernel.algebra import Ratio
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NEGATIVE
from exactinduct.kernel.terms import ZERO, Apply, Sum, Term, number, substitute, variable
from exactinduct.prover.core.polynomials import algebra_of, factored, tidied
from exactinduct.prover.core.regions import slope
from exactinduct.prover.summation.summands import opened


def by_partial_fractions(total: Sum, scope: Scope) -> Term | None:
    """A guess: the sum with the highest power of one linear pole taken out and summed."""
    name, body, inner = opened(total, scope)
    algebra, ((top, bottom),) = algebra_of([body], inner)
    if any(name in atom.free for atom in algebra.atoms):
        return None
    for factor, order in algebra.factor(bottom)[1]:
        if (form := algebra.linear_form(factor)) is None or name not in form.free:
            continue
        x = form / slope(form, name)
        cleared = algebra.multiply(Ratio(top, bottom), Ratio(factor**order, algebra.one))
        pole = {name: variable(name) - x}
        residue = substitute(factored(cleared, algebra, inner), pole) / slope(form, name) ** order
        first, last = (substitute(x, {name: end}) for end in (total.lower, total.upper))
        if inner.holds(x, NEGATIVE):
            first, last, sign = -last, -first, -1 if order % 2 else 1
        else:
            sign = 1
        ends = [Apply("harmonic", end, number(order)) for end in (last, first - 1)]
        rest = tidied(body - residue / x**order, inner)
        left = ZERO if rest == ZERO else Sum(rest, name, total.lower, total.upper)
        return residue * (ends[0] - ends[1]) * sign + left
    return None
