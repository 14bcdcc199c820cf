"""Write a summand or an integrand by others like it, up to a difference or a derivative."""

from collections.abc import Collection, Iterator, Sequence
from math import prod

from flint import fmpq_mpoly

from exactinduct.kernel.algebra import Algebra, Ratio
from exactinduct.kernel.analysis.derivatives import derivative
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.terms import ONE, ZERO, Term, subterms
from exactinduct.kernel.work import RejectedError
from exactinduct.prover.analysis.binders import Opened
from exactinduct.prover.core.polynomials import (
    Vector,
    algebra_of,
    atoms_in,
    by_atoms,
    coefficients,
    common_denominator,
    factored,
    quotient,
    restricted,
    tidied,
)
from exactinduct.prover.core.proof import Proof
from exactinduct.prover.summation.recurrences import relate
from exactinduct.prover.summation.zeilberger import dependencies

# Multiples of the others, and the primitive of what is left.
Relation = tuple[list[tuple[Term, Term]], Term]
_LARGEST_DEGREE = 80


def is_rational_in(value: Ratio, name: str, algebra: Algebra) -> bool:
    return not any(name in atom.free for side in value for atom in atoms_in(side, algebra))


def ratio_of(top: Ratio, bottom: Ratio, algebra: Algebra) -> Ratio:
    """In lowest terms, with no square of a square root."""
    above, below = map(algebra.lowered, algebra.multiply(top, algebra.power(bottom, -1)))
    return quotient(above, below, algebra)


def weights(
    term: Term, others: Sequence[Term], atoms: Collection[Term], scope: Scope
) -> list[Term] | None:
    """The multiples of the others that take these atoms out of the term."""
    algebra, values = algebra_of([*others, term], scope)
    below, rest = common_denominator(values), [a for a in algebra.atoms if a not in atoms]
    tops = (algebra.lowered(value.top * (below / value.bottom)) for value in values)
    vectors = restricted([by_atoms(top, algebra, rest) for top in tops], atoms, algebra)
    for mix in (mix for mix in dependencies(vectors, algebra) if len(others) in mix):
        found = (-mix.get(place, algebra.one * 0) for place in range(len(others)))
        return [factored(quotient(c, mix[len(others)], algebra), algebra, scope) for c in found]
    return None


def related(whole: Opened, others: Sequence[Term], body: Term | None = None) -> Relation | None:
    """For the binder's own body, unless another is given."""
    bodies = [whole.inner.reduced(term) for term in (body or whole.body, *others)]
    if whole.binder.head == "Series":
        telescoper = relate(whole.name, bodies, whole.inner)
        found = telescoper and (telescoper.multipliers, telescoper.telescope)
    else:
        found = _almkvist_zeilberger(whole, bodies)
    if found is None:
        return None
    return [pair for pair in zip(found[0], others, strict=True) if pair[0] != ZERO], found[1]


def by_parts(whole: Opened) -> Proof | None:
    """Lower the power of a logarithm or a harmonic number whose cofactor has a primitive."""
    algebra, ((top, bottom),) = algebra_of([whole.body], whole.inner)
    for atom in atoms_in(top, algebra):
        if atom.head in ("log", "harmonic") and whole.name in atom.free:
            *lower, first = coefficients(top, algebra.symbols[atom])
            cofactor = factored(quotient(first, bottom, algebra), algebra, whole.inner)
            if atom not in subterms(cofactor) and (found := related(whole, [], cofactor)):
                primitive = found[1] * atom ** len(lower)
                rest = tidied(whole.body - whole.interval(1).density(primitive), whole.inner)
                return whole.decompose([(ONE, rest)] if rest != ZERO else [], primitive)
    return None


def _almkvist_zeilberger(whole: Opened, bodies: list[Term]) -> tuple[tuple[Term, ...], Term] | None:
    """Solve y' + y*F'/F = 1 - sum of c*H/F for a rational y; the primitive is y*F.

    Almkvist and Zeilberger (1990), J. Symbolic Computation 10, 571-591.
    """
    try:
        slope = derivative(bodies[0], whole.name, whole.inner)
    except RejectedError:
        return None
    algebra, (*values, slopes, index) = algebra_of([*bodies, slope, whole.index], whole.inner)
    if values[0].top.is_zero():
        return None
    *ratios, rate = (ratio_of(value, values[0], algebra) for value in (*values, slopes))
    t = index.top
    if not all(is_rational_in(ratio, whole.name, algebra) for ratio in (*ratios, rate)):
        return None

    def degree(polynomial: fmpq_mpoly) -> int:
        return len(coefficients(polynomial, t)) - 1

    zeros = (f**count for f, count in algebra.factor(values[0].top)[1] if degree(f))
    below, place = prod(zeros, start=common_denominator(ratios)), algebra.ring.gens().index(t)
    highest = degree(below) + max(degree(r.top) - degree(r.bottom) for r in ratios) + 1
    if highest > _LARGEST_DEGREE:
        return None
    monomials = [t**j for j in range(highest, -1, -1)]
    columns = [
        (m.derivative(place) * below - m * below.derivative(place)) * rate.bottom
        + m * below * rate.top
        for m in monomials
    ]
    columns += [-ratio.top * (below / ratio.bottom) * below * rate.bottom for ratio in ratios]
    vectors: Iterator[Vector] = (
        {(j,): c for j, c in enumerate(coefficients(p, t)) if c} for p in columns
    )
    zero, first = algebra.one * 0, len(monomials)
    for mix in (mix for mix in dependencies(vectors, algebra) if first in mix):
        top = sum((mix.get(j, zero) * m for j, m in enumerate(monomials)), zero)
        primitive = algebra.multiply(quotient(top, below * mix[first], algebra), values[0])
        times = (-mix.get(j, zero) for j in range(first + 1, len(columns)))
        multipliers = [
            factored(quotient(c, mix[first], algebra), algebra, whole.inner) for c in times
        ]
        return tuple(multipliers), factored(primitive, algebra, whole.inner)
    return None
