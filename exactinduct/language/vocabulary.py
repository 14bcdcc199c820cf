"""Every name that the language knows."""

from collections.abc import Iterable, Mapping

from exactinduct.language import signatures, words
from exactinduct.language.signatures import Signature
from exactinduct.language.tree import Call

# A name, and its signatures.
Functions = Mapping[str, tuple[Signature, ...]]


def by_name(declared: Iterable[Signature]) -> Functions:
    found: dict[str, tuple[Signature, ...]] = {}
    for signature in declared:
        found[signature.name] = (*found.get(signature.name, ()), signature)
    return found


NAMED_PRIORS = words.NAMED_PRIORS
CONSTANTS = ("pi", "inf", *NAMED_PRIORS)
MATHEMATICS = by_name(signatures.MATHEMATICS)
PRIOR_BUILDERS = by_name(words.PRIOR_BUILDERS)
QUERIES = by_name(words.QUERIES)
FUNCTIONS = {**MATHEMATICS, **PRIOR_BUILDERS, **QUERIES}
# Each binder, and how it is written.
BINDERS = {
    "Sum": "Sum(term, (k, lo, hi))",
    "Product": "Product(factor, (k, lo, hi))",
    "Integral": "Integral(f, (t, a, b))",
    "Limit": "Limit(f, n, oo)",
    "Minimum": "Minimum(f, (k, lo, hi))",
    "Maximum": "Maximum(f, (k, lo, hi))",
    "Least": "Least(condition, (n, lo, hi))",
    "Greatest": "Greatest(condition, (n, lo, hi))",
    "distribution": "distribution(weight, (x, lo, hi))",
}


def signature_of(call: Call, functions: Functions = FUNCTIONS) -> Signature | None:
    known = functions.get(call.function, ())
    return next((signature for signature in known if signature.accepts(len(call.arguments))), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known name, or nothing."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower()[:50], by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""
