"""Signs of terms, from the irreducible factors of their values in the algebra."""

from __future__ import annotations

from functools import reduce as fold
from itertools import combinations, islice
from math import comb, prod
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpz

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
from exactinduct.kernel.syntax import ROOT_PI, to_fmpq, to_fraction
from exactinduct.kernel.terms import Linear, Rational, Term, constant_of, variable

if TYPE_CHECKING:
    from exactinduct.kernel.scope import Scope

_CONES = 40
_SCALE = fmpz(10) ** 30
_ROOT_PI_DIGITS = 1772453850905516027298167483341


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
        scale, factors = self.algebra.factor(polynomial)
        found = POSITIVE if scale > 0 else NEGATIVE
        for factor, count in factors:
            own = self._irreducible(factor)
            for top, bottom, signs in self.facts if use_facts and len(own) > 1 else ():
                # A fact is this factor times the rest; where the rest is nonzero, divide by it.
                self.algebra.admit(top, len(factor))
                rest, remainder = divmod(top, factor)
                if remainder.is_zero() and 0 not in (others := self.signs(rest, False)):
                    own &= times(times(signs, others), self.signs(bottom, False) - NULL)
            found = times(found, raised(own, count))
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
            return self._in_cones(factor, used)
        # A polynomial in the generic variables with a nonzero coefficient is almost never zero.
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for powers, c in factor.terms():
            others = tuple(0 if place in generic else d for place, d in enumerate(powers))
            groups.setdefault(tuple(powers[place] for place in generic), {})[others] = c
        coefficients = (algebra.ring.from_dict(group) for group in sorted(groups.values(), key=len))
        return NONZERO if any(0 not in self.signs(c, False) for c in coefficients) else ANY

    def _in_cones(self, factor: fmpq_mpoly, used: list[Term]) -> Signs:
        """Take forms of known sign as coordinates, and add up the signs of the monomials."""
        algebra, scope = self.algebra, self.scope
        names = [name for generator in used if not generator.head for name in generator.free]
        known = {atom: scope.plain_signs(atom) for atom in used if atom.head}
        faces = []
        for name in names:
            edges = [Linear({name: side}) for side in (1, -1)]
            bounds = [(edge, scope.region.least(edge)) for edge in edges]
            shifted = [Linear(edge.coefficients, -bound[0]) for edge, bound in bounds if bound]
            faces += shifted or edges[:1]
        walls = (form for form, _ in scope.region.constraints if form.free.issubset(names))
        faces += sorted((form for form in walls if len(form.free) > 1), key=_order)
        size = len(factor) * comb(int(factor.total_degree()) + len(names), len(names))
        if size > 10 * limits.POLYNOMIAL_TERMS:
            return ANY
        found = ANY
        for chosen in islice(combinations(faces[::-1], len(names)), _CONES):
            rows = [to_fmpq(face.coefficients.get(name, 0)) for face in chosen for name in names]
            matrix = fmpq_mat(len(names), len(names), rows)
            if matrix.det() == 0:
                continue
            scope.budget.spend(10 + size // 20)
            inverse, images = matrix.inv(), dict(algebra.symbols)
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
        """Constant atoms with known bounds count as part of the coefficients."""
        generators = self.algebra.generators
        bounds = {g: found for g in generators if (found := _enclosure(g))}
        ranges: dict[tuple[tuple[Term, int], ...], list[fmpq]] = {}
        for powers, c in polynomial.terms():
            pairs = [(g, int(d)) for g, d in zip(generators, powers, strict=True) if d]
            ends = [
                prod((bounds[g][e] ** d for g, d in pairs if g in bounds), start=c) for e in (0, 1)
            ]
            key = tuple(pair for pair in pairs if pair[0] not in bounds)
            low, high = ranges.get(key, (0, 0))
            ranges[key] = [low + min(ends), high + max(ends)]
        total = NULL
        for key, (low, high) in ranges.items():
            scale = POSITIVE if low > 0 else NEGATIVE if high < 0 else ANY
            total = plus(total, fold(times, (raised(known[g], d) for g, d in key), scale))
        return total


def _enclosure(atom: Term) -> tuple[fmpq, fmpq] | None:
    """Bounds, not negative, on the square root of pi or on a root of a positive integer."""
    base, root = map(constant_of, atom.arguments) if atom.head == "^" else (None, None)
    if atom == ROOT_PI:
        low = fmpz(_ROOT_PI_DIGITS)
    elif (
        isinstance(base, int) and base > 0 and root and root.numerator == 1 < root.denominator < 99
    ):
        low = (base * _SCALE**root.denominator).root(root.denominator)
    else:
        return None
    return fmpq(low, _SCALE), fmpq(low + 1, _SCALE)


def _order(form: Linear) -> tuple[list[tuple[str, Rational]], Rational]:
    return list(form.coefficients.items()), -form.constant
