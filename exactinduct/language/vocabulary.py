"""The names that the language knows, with their parameters."""

from collections.abc import Iterable

NAMED_PRIORS = (
    "uniform",
    "laplace",
    "reference",
    "jeffreys",
    "reference_law",
    "uniform_law",
    "haldane",
    "perks",
)
CONSTANTS = ("pi", "inf", *NAMED_PRIORS)

# A parameter ending in "?" is optional, and "..." allows any number more.
MATHEMATICS = {
    "binomial": "x, k",
    "factorial": "n",
    "gamma": "x",
    "rf": "x, k",
    "sqrt": "x",
    "log": "x",
    "exp": "x",
}
PRIOR_BUILDERS = {
    "beta": "a, b",
    "spike": "w, P, at?",
    "restrict": "P, lo, hi",
    "mixture": "w1, P1, ...",
    "weights": "w0, ...",
    "carnap": "lambda, p?",
    "both_ends": "w, P",
    "dirichlet": "a1, a2, ...",
}
QUERIES = {
    "hypergeom": "r, n, R, N",
    "hypergeom_cdf": "r, n, R, N",
    "prior": "P, R, N",
    "predictive": "P, r, n, N",
    "posterior": "P, R, r, n, N",
    "succession": "P, r, n, N",
    "law": "P, n, N",
    "mean": "P, r, n, N",
    "variance": "P, r, n, N",
    "cdf": "P, R, r, n, N",
    "probability": "P, lo, hi, r, n, N",
    "quantile": "P, q, r, n, N",
    "mode": "P, r, n, N",
    "interval_lo": "P, level, r, n, N",
    "interval_hi": "P, level, r, n, N",
    "shortest_lo": "P, level, r, n, N",
    "shortest_hi": "P, level, r, n, N",
    "predict": "P, s, m, r, n, N",
    "bayes_factor": "P, lo, hi, r, n, N",
    "sample_size": "P, level, tolerated, failures, N",
    "classical_sample_size": "level, tolerated, failures, N",
    "stirling_prior": "R, N",
    "root_law": "n, N",
    "limit_law": "n",
    "stirling_law": "n",
    "category_succession": "D, k, counts, N",
    "category_posterior": "D, totals, counts",
    "category_marginal": "D, k, R, counts, N",
    "category_predict": "D, future, counts, N",
    "no_new_category": "D, counts, N",
}
FUNCTIONS = {**MATHEMATICS, **PRIOR_BUILDERS, **QUERIES}


def accepts(parameters: str, count: int) -> bool:
    """Whether a function with these parameters takes `count` arguments."""
    names = [name.strip() for name in parameters.split(",")]
    required = sum(not name.endswith(("?", "...")) for name in names)
    return required <= count and (names[-1] == "..." or count <= len(names))


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known name, or nothing."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower()[:50], by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""
