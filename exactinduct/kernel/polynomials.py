"""Signs of terms, from the irreducible factors of their values in the algebra."""

from __future__ import annotations

from functools import reduce as fold
from itertools import combinations, islice
from math import prod
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mat, fmpq_mpoly

from exactinduct import limits
from exactinduct.kernel.algebra import Algebra
from exactinduct.kernel.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    plus,
    raised,
    times,
)
from exactinduct.kernel.syntax import to_fmpq, to_fraction
from exactinduct.kernel.terms import Linear, Rational, Term, variable

if TYPE_CHECKING:
    from exactinduct.kernel.scope import Scope

_CONES = 40


def polynomial_signs(term: Term, scope: Scope, wanted: Signs = ANY, moving: bool = False) -> Signs:
    """The signs that a defined term can have.

    With `moving`, the answer is NONZERO only if the term is a rational function with a nonzero
    derivative in some generic variable. Such a term is almost never a whole number.
    """
    facts = [] if wanted == NULL else scope.reduced_facts
    reduced = scope.reduced(term)
    algebra = Algebra([reduced, *(fact for fact, _ in facts)], scope.budget)
    top, bottom = algebra.simplified(reduced)
    if top.is_zero() or wanted == NULL:
        return NULL if top.is_zero() else ANY
    reader = _Reader(algebra, scope)
    if not moving:
        reader.facts = [(*algebra.simplified(fact), signs) for fact, signs in facts]
        return times(reader.signs(top), reader.signs(bottom) - NULL)
    for name in sorted(scope.generic.intersection(algebra.names)):
        place = algebra.generators.index(variable(name))
        scope.budget.spend(len(top) * len(bottom))
        slope = top.derivative(place) * bottom - top * bottom.derivative(place)
        if reader.is_plain(top) and reader.is_plain(bottom) and 0 not in reader.signs(slope):
            return NONZERO
    return ANY


def linear_form(polynomial: fmpq_mpoly, algebra: Algebra) -> Linear | None:
    """The polynomial as a linear form in the variables, if it is one."""
    first = len(algebra.atoms)
    if polynomial.total_degree() > 1 or any(d > 0 for d in polynomial.degrees()[:first]):
        return None
    found: dict[str, Rational] = {
        algebra.names[powers.index(1) - first] if any(powers) else "": to_fraction(c)
        for powers, c in polynomial.terms()
    }
    constant = found.pop("", 0)
    return Linear(found, constant)


class _Reader:
    def __init__(self, algebra: Algebra, scope: Scope) -> None:
        self.algebra, self.scope = algebra, scope
        self.facts: list[tuple[fmpq_mpoly, fmpq_mpoly, Signs]] = []

    def is_plain(self, polynomial: fmpq_mpoly) -> bool:
        return not any(d > 0 for d in polynomial.degrees()[: len(self.algebra.atoms)])

    def signs(self, polynomial: fmpq_mpoly, use_facts: bool = True) -> Signs:
        if polynomial.is_zero():
            return NULL
        self.scope.budget.spend(len(polynomial) * (1 + int(polynomial.total_degree()) ** 2 // 50))
        scale, factors = polynomial.factor()
        found = POSITIVE if scale > 0 else NEGATIVE
        for factor, count in factors:
            own = self._irreducible(factor)
            for top, bottom, signs in self.facts if use_facts and len(own) > 1 else ():
                # A fact is this factor times the rest; where the rest is nonzero, divide by it.
                rest, remainder = divmod(top, factor)
                if remainder.is_zero() and 0 not in (others := self.signs(rest, False)):
                    own &= times(times(signs, others), self.signs(bottom, False) - NULL)
            found = times(found, raised(own, int(count)))
        return found

    def _irreducible(self, factor: fmpq_mpoly) -> Signs:
        algebra, scope = self.algebra, self.scope
        if (form := linear_form(factor, algebra)) is not None:
            return scope.plain_signs(form)
        used = [g for g, d in zip(algebra.generators, factor.degrees(), strict=True) if d > 0]
        generic = [
            algebra.generators.index(g) for g in used if not g.head and g.free <= scope.generic
        ]
        if not (generic and self.is_plain(factor)):
            return self._in_cones(factor, [name for g in used if not g.head for name in g.free])
        # A polynomial in the generic variables with a nonzero coefficient is almost never zero.
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for powers, c in factor.terms():
            others = tuple(0 if place in generic else d for place, d in enumerate(powers))
            groups.setdefault(tuple(powers[place] for place in generic), {})[others] = c
        coefficients = (algebra.ring.from_dict(group) for group in sorted(groups.values(), key=len))
        return NONZERO if any(0 not in self.signs(c, False) for c in coefficients) else ANY

    def _in_cones(self, factor: fmpq_mpoly, names: list[str]) -> Signs:
        """Take forms of known sign as coordinates, and add up the signs of the monomials."""
        algebra, scope = self.algebra, self.scope
        faces = []
        for name in names:
            edges = [Linear({name: side}) for side in (1, -1)]
            bounds = [(edge, scope.region.least(edge)) for edge in edges]
            shifted = [Linear(edge.coefficients, -bound[0]) for edge, bound in bounds if bound]
            faces += shifted or edges[:1]
        walls = (form for form, _ in scope.region.constraints if form.free.issubset(names))
        faces += sorted((form for form in walls if len(form.free) > 1), key=_order)
        atoms = [scope.plain_signs(atom) for atom in algebra.atoms]
        size = prod(int(factor.total_degree()) + place for place in range(1, len(names) + 1))
        size = len(factor) * size // prod(range(1, len(names) + 1))
        found = ANY
        for chosen in islice(combinations(faces[::-1], len(names)), _CONES):
            rows = [to_fmpq(face.coefficients.get(name, 0)) for face in chosen for name in names]
            matrix = fmpq_mat(len(names), len(names), rows)
            if matrix.det() == 0 or size > 100 * limits.POLYNOMIAL_TERMS:
                continue
            scope.budget.spend(10 + size // 20)
            inverse, images = matrix.inv(), dict(algebra.symbols)
            known = dict(zip(algebra.atoms, atoms, strict=True))
            axes = [algebra.symbols[variable(name)] for name in names]
            offsets = [axis - to_fmpq(f.constant) for axis, f in zip(axes, chosen, strict=True)]
            for row, (name, face) in enumerate(zip(names, chosen, strict=True)):
                parts = (offset * inverse[row, column] for column, offset in enumerate(offsets))
                images[variable(name)] = sum(parts, algebra.one * 0)
                known[variable(name)] = scope.plain_signs(face)
            found &= self._monomials(factor.compose(*images.values()), known)
            if len(found) == 1:
                break
        return found

    def _monomials(self, polynomial: fmpq_mpoly, known: dict[Term, Signs]) -> Signs:
        total = NULL
        for powers, c in polynomial.terms():
            pairs = zip(self.algebra.generators, powers, strict=True)
            parts = (raised(known[generator], int(d)) for generator, d in pairs if d)
            total = plus(total, fold(times, parts, POSITIVE if c > 0 else NEGATIVE))
            if total == ANY:
                break
        return total


def _order(form: Linear) -> tuple[list[tuple[str, Rational]], Rational]:
    return list(form.coefficients.items()), -form.constant
