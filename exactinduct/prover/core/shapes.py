"""What a term holds, at any depth."""

from collections.abc import Iterator
from functools import lru_cache

from exactinduct.kernel.terms import Term, subterms, whole_exponent

INFINITE_BINDERS = frozenset({"Series", "Integral", "Limit", "RealLimit"})
HARMONIC = frozenset({"harmonic", "digamma"})


def parts_of(term: Term) -> Iterator[Term]:
    """Every part, inside binders and unchosen values too, each after its own parts."""
    for argument in term.arguments:
        yield from parts_of(argument)
    yield term


@lru_cache(maxsize=10_000)
def heads(term: Term) -> frozenset[str]:
    return frozenset({term.head}).union(*map(heads, term.arguments))


def holds_sums(term: Term) -> bool:
    """A harmonic number counts as one."""
    return term.height > 0 or not HARMONIC.isdisjoint(heads(term))


def is_rational(term: Term) -> bool:
    return all(
        part.head in ("", "+", "*") or whole_exponent(part) is not None for part in subterms(term)
    )
