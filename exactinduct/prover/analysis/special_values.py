"""Use the multiplication and reflection formulas, which the kernel's zero test does not know."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil

from exactinduct.kernel.analysis.steps import Classical
from exactinduct.kernel.analysis.theorems import classical
from exactinduct.kernel.rules import Fact
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NULL, POSITIVE
from exactinduct.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    Linear,
    Term,
    constant_of,
    number,
    replace,
    substitute,
    subterms,
)
from exactinduct.prover.analysis.binders import as_product
from exactinduct.prover.analysis.relations import weights
from exactinduct.prover.core.polynomials import algebra_of, atoms_in, tidied
from exactinduct.prover.core.proof import Proof, Search, using
from exactinduct.prover.core.shapes import is_rational

_MULTIPLES = (2, 3, 4)


def use_digamma_values(_search: Search, proof: Proof) -> Proof | None:
    """Subtract the multiples of the formulas that leave no harmonic number."""
    scope = proof.scope
    arguments = _arguments(proof.term, scope, ("harmonic",))
    steps = list(dict.fromkeys(_digamma_formulas(arguments, scope)))
    if not steps:
        return None
    gaps = [_gap(Classical(theorem, dict(values))) for theorem, values in steps]
    atoms = [
        p for x in (proof.term, *gaps) for p in subterms(scope.reduced(x)) if p.head == "harmonic"
    ]
    multipliers = weights(proof.term, gaps, atoms, scope)
    if multipliers is None or all(c == ZERO for c in multipliers):
        return None
    for (theorem, values), c in zip(steps, multipliers, strict=True):
        if c != ZERO:
            proof = proof.then(Classical(theorem, dict(values), **using(c)))
    return proof.have(Fact(proof.term, NULL, tidied(proof.term, proof.scope)))


def use_gamma_multiplication(_search: Search, proof: Proof) -> Proof | None:
    """Remove one of a run of gamma functions whose arguments are 1/m apart."""
    scope = proof.scope
    arguments = _arguments(proof.term, scope, ("gamma", "rgamma"))
    for x, m in ((x, m) for m in _MULTIPLES for x in arguments if scope.holds(x, POSITIVE)):
        others = (x + Fraction(j, m) for j in range(1, m))
        if not (x * 2).free and scope.is_whole(x * 2):
            continue
        if all(any(_are_near(other, y) for y in (*arguments, ONE)) for other in others):
            step = Classical("multiplication of gamma", {"a": x, "m": number(m)})
            left, _, right = _fact(step)
            atom = Apply("gamma", x)
            value = as_product(atom * right / left, scope)
            plain = _in_terms_of(atom, proof.term, scope)
            proof = proof.have(Fact(proof.term, NULL, plain))
            use = using(as_product(atom / left, scope))
            return proof.have(
                Fact(atom, NULL, value),
                start=lambda premise: premise.then(Classical(step.theorem, step.values, **use)),  # noqa: B023
            )
    return None


def match_arguments(_search: Search, proof: Proof) -> Proof | None:
    """Write alike two irrational arguments that are equal, or a whole number apart."""
    scope, reduced = proof.scope, proof.scope.reduced(proof.term)
    parts = (part for part in subterms(reduced) if part.head in ("gamma", "rgamma", "harmonic"))
    arguments = [x for part in parts if not is_rational(x := part.arguments[0]) and not x.height]
    for x, y in combinations(dict.fromkeys(arguments), 2):
        gap = constant_of(tidied(x - y, scope))
        if isinstance(gap, int) and y + gap != x:
            return proof.have(Fact(proof.term, NULL, reduced)).have(Fact(x, NULL, y + gap))
    return None


def _in_terms_of(atom: Term, term: Term, scope: Scope) -> Term:
    """The reduced term, with this gamma function for all of its family."""
    term = scope.reduced(term)
    for part in list(subterms(term)):
        if part.head in ("gamma", "rgamma") and _are_near(part.arguments[0], atom.arguments[0]):
            own = atom if part.head == "gamma" else ONE / atom
            term = replace(term, part, as_product(part / own, scope) * own)
    return term


def _arguments(term: Term, scope: Scope, heads: tuple[str, ...]) -> list[Linear]:
    """Those of the atoms that do not cancel."""
    if not any(part.head in heads for part in subterms(scope.reduced(term))):
        return []
    algebra, (value,) = algebra_of([term], scope)
    atoms = dict.fromkeys(atom for side in value for atom in atoms_in(side, algebra))
    plain = (atom for atom in atoms if atom.head in heads and atom.arguments[1:] in ((), (ONE,)))
    return [x for atom in plain if isinstance(x := atom.arguments[0], Linear)]


def _digamma_formulas(
    arguments: list[Linear], scope: Scope
) -> Iterator[tuple[str, tuple[tuple[str, Term], ...]]]:
    for x in arguments:
        below = x.constant.denominator
        if x.free:
            starts = [(x + 1, m) for m in _MULTIPLES if any(_are_near(x * m, y) for y in arguments)]
        else:
            yield from ((f"reflection at 1/{m}", ()) for m in (3, 4) if below % m == 0)
            fractions = (number(Fraction(j, below)) for j in range(1, ceil(below / 2) + 1))
            starts = [(a, m) for a in fractions for m in (2, 3) if below % m == 0 and below <= 12]
        for a, m in starts:
            if scope.holds(a, POSITIVE):
                yield "multiplication of digamma", (("a", a), ("m", number(m)))


def _are_near(x: Term, y: Term) -> bool:
    gap = x - y
    return isinstance(gap, Linear) and not gap.free and gap.constant.denominator == 1


def _fact(step: Classical) -> Fact:
    left, signs, right = classical(step.theorem).fact
    return Fact(substitute(left, step.values), signs, substitute(right, step.values))


def _gap(step: Classical) -> Term:
    left, _, right = _fact(step)
    return left - right
