"""Signs of polynomials in roots of integers and in 1/gamma(1/2), from bounds on those constants."""

from fractions import Fraction
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpz

from exactinduct.coq.document import call, minus, plus, times
from exactinduct.coq.facts import Facts
from exactinduct.coq.gammas import rgamma
from exactinduct.coq.reflection import Ring, Signed, raised
from exactinduct.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from exactinduct.kernel.syntax import to_fraction
from exactinduct.kernel.terms import HALF, ZERO, Term, constant_of, number

_SCALE, _HIGHEST_ROOT = 10**20, 99
# As in the lemma `rgamma_half`, and in lowest terms.
_RGAMMA_HALF = 56418958354775628693, 56418958354775628697


class _Bounds(NamedTuple):
    low: Fraction
    high: Fraction


def root_order(atom: Term) -> int | None:
    """d, if the atom is b**(1/d)."""
    root = constant_of(atom.arguments[1]) if atom.head == "^" else None
    return root.denominator if root and root.numerator == 1 < root.denominator else None


def gathered(
    facts: Facts,
    ring: Ring,
    polynomial: fmpq_mpoly,
    images: dict[Term, Term],
    known: dict[Term, Signed],
) -> Term:
    """The polynomial with its constant atoms in its coefficients, whose signs go into `known`."""
    bounds = {atom: found for atom in ring.used(polynomial) if (found := _bounds(atom))}
    if not bounds:
        return ring.term(polynomial, images)
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for counts, c in polynomial.terms():
        inside, outside = (
            tuple(
                d * ((g in bounds) == wanted) for g, d in zip(ring.generators, counts, strict=True)
            )
            for wanted in (True, False)
        )
        groups.setdefault(outside, {})[inside] = c
    addends, context = [], polynomial.context()
    for outside, group in groups.items():
        coefficient = ring.term(context.from_dict(group))
        monomials = [
            (
                to_fraction(c),
                [g for g, d in zip(ring.generators, counts, strict=True) for _ in range(d)],
            )
            for counts, c in group.items()
        ]
        if coefficient.head:
            known[coefficient] = _signs(facts, coefficient, monomials, bounds)
        addends.append(times(coefficient, ring.term(context.from_dict({outside: 1}), images)))
    return plus(*addends)


def _bounds(atom: Term) -> _Bounds | None:
    if atom == rgamma(HALF):
        return _Bounds(*(Fraction(end, _SCALE) for end in _RGAMMA_HALF))
    if not (order := root_order(atom)) or order >= _HIGHEST_ROOT:
        return None
    if not isinstance(base := constant_of(atom.arguments[0]), int) or base <= 0:
        return None
    low = int((base * fmpz(_SCALE) ** order).root(order))
    return _Bounds(Fraction(low, _SCALE), Fraction(low + 1, _SCALE))


def _signs(
    facts: Facts,
    term: Term,
    monomials: list[tuple[int | Fraction, list[Term]]],
    bounds: dict[Term, _Bounds],
) -> Signed:
    """Each monomial is its bound plus a slack of known sign."""
    for side in (1, -1):
        ends = [int(c * side < 0) for c, _ in monomials]
        pairs = list(zip(monomials, ends, strict=True))
        edge = sum(c * prod(bounds[g][end] for g in atoms) for (c, atoms), end in pairs)
        if edge * side > 0:
            known = {atom: facts.plain(atom) for atom in bounds}
            slacks = (
                times(number(max(c, -c) * side), _slack(facts, atoms, end, bounds, known))
                for (c, atoms), end in pairs
            )
            return facts.derive(term, plus(number(edge), *slacks), known)
    return facts.unsigned(term)


def _slack(
    facts: Facts,
    atoms: list[Term],
    end: int,
    bounds: dict[Term, _Bounds],
    known: dict[Term, Signed],
) -> Term:
    """How far a product of atoms is from its lower bound, or from its upper."""
    if not atoms:
        return ZERO
    atom, *rest = atoms
    bound = number(bounds[atom][end])
    gap = minus(bound, atom) if end else minus(atom, bound)
    if gap not in known:
        known[gap] = _gap(facts, gap, atom, bound, end)
    return plus(times(gap, *rest), times(bound, _slack(facts, rest, end, bounds, known)))


def _gap(facts: Facts, gap: Term, atom: Term, bound: Term, end: int) -> Signed:
    """r - c is r**d - c**d over a sum of positive terms."""
    if (order := root_order(atom)) is None:
        return Signed(POSITIVE, f"(proj{end + 1} rgamma_half)")
    base, power = atom.arguments[0], raised(atom, order)
    same = call("root_power", str(order), facts.require(base, NONNEGATIVE))
    null = Signed(NULL, call("difference", same, facts.defined(power)))
    known = {minus(power, base): null, atom: facts.plain(atom)}
    above = plus(minus(power, base), base - bound**order)
    below = plus(*(times(raised(atom, i), bound ** (order - 1 - i)) for i in range(order)))
    return facts.derive(gap, times(number(1 - 2 * end), above, raised(below, -1)), known)
