"""The signatures of the model's words."""

from typing import Any

from exactinduct.language.signatures import (
    CATEGORY_PRIOR,
    COUNT,
    COUNTS,
    DISTRIBUTION,
    PRIOR,
    PROBABILITY,
    REAL,
    SIZE,
    Kind,
    Signature,
)


def _summary(name: str, /, returns: Kind = REAL, **asked: Kind) -> tuple[Signature, ...]:
    """`name(P, ..., r, n, N)`, and `name(X, ...)` for a distribution X."""
    return (
        _declared(name, returns, P=PRIOR, **asked, r=COUNT, n=COUNT, N=SIZE),
        _declared(name, returns, X=DISTRIBUTION, **asked),
    )


def _tested(name: str, /, returns: Kind = PROBABILITY, **asked: Kind) -> tuple[Signature, ...]:
    """`name(...)`, and `name(..., sensitivity, specificity)` for an imperfect test."""
    return (
        _declared(name, returns, **asked),
        _declared(name, returns, **asked, sensitivity=PROBABILITY, specificity=PROBABILITY),
    )


def _declared(name: str, returns: Kind, /, **parameters: Any) -> Signature:
    return Signature(name, returns=returns, **parameters)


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
PRIOR_BUILDERS = (
    Signature("beta", a=REAL, b=REAL, returns=PRIOR),
    Signature("spike", w=PROBABILITY, P=PRIOR, returns=PRIOR),
    Signature("spike", w=PROBABILITY, P=PRIOR, at=COUNT, returns=PRIOR),
    Signature("restrict", P=PRIOR, lo=COUNT, hi=COUNT, returns=PRIOR),
    Signature("mixture", w=PROBABILITY, P=PRIOR, repeats=2, returns=PRIOR),
    Signature("weights", weight=REAL, repeats=1, returns=PRIOR),
    Signature("carnap", strength=REAL, returns=PRIOR),
    Signature("carnap", strength=REAL, p=PROBABILITY, returns=PRIOR),
    Signature("both_ends", w=PROBABILITY, P=PRIOR, returns=PRIOR),
    Signature("dirichlet", a1=REAL, a2=REAL, repeats=1, returns=CATEGORY_PRIOR),
)
QUERIES = (
    *_tested("hypergeom", r=COUNT, n=COUNT, R=COUNT, N=SIZE),
    *_tested("hypergeom_cdf", r=COUNT, n=COUNT, R=COUNT, N=SIZE),
    Signature("prior", P=PRIOR, R=COUNT, N=SIZE, returns=PROBABILITY),
    *_tested("predictive", P=PRIOR, r=COUNT, n=COUNT, N=SIZE),
    *_tested("law", P=PRIOR, n=COUNT, N=SIZE),
    Signature("law", X=DISTRIBUTION, returns=PROBABILITY),
    *_tested("after", P=PRIOR, r=COUNT, n=COUNT, N=SIZE, returns=DISTRIBUTION),
    Signature("total", X=DISTRIBUTION, repeats=1, returns=DISTRIBUTION),
    Signature("exceeds", X=DISTRIBUTION, Y=DISTRIBUTION, returns=PROBABILITY),
    Signature("pmf", X=DISTRIBUTION, x=COUNT, returns=PROBABILITY),
    *_summary("posterior", R=COUNT, returns=PROBABILITY),
    *_summary("succession", returns=PROBABILITY),
    *_summary("mean"),
    *_summary("variance"),
    *_summary("cdf", R=COUNT, returns=PROBABILITY),
    *_summary("probability", lo=COUNT, hi=COUNT, returns=PROBABILITY),
    *_summary("quantile", q=PROBABILITY, returns=COUNT),
    *_summary("mode", returns=COUNT),
    *_summary("interval_lo", level=PROBABILITY, returns=COUNT),
    *_summary("interval_hi", level=PROBABILITY, returns=COUNT),
    *_summary("shortest_lo", level=PROBABILITY, returns=COUNT),
    *_summary("shortest_hi", level=PROBABILITY, returns=COUNT),
    *_summary("predict", s=COUNT, m=COUNT, returns=PROBABILITY),
    *_summary("bayes_factor", lo=COUNT, hi=COUNT),
    Signature("classical_lo", level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("classical_hi", level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature(
        "coverage", P=PRIOR, level=PROBABILITY, R=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY
    ),
    Signature(
        "sample_size",
        P=PRIOR,
        level=PROBABILITY,
        tolerated=REAL,
        failures=COUNT,
        N=SIZE,
        returns=COUNT,
    ),
    Signature(
        "classical_sample_size",
        level=PROBABILITY,
        tolerated=REAL,
        failures=COUNT,
        N=SIZE,
        returns=COUNT,
    ),
    Signature("stirling_prior", R=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("root_law", n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("limit_law", n=COUNT, returns=PROBABILITY),
    Signature("stirling_law", n=COUNT, returns=PROBABILITY),
    Signature(
        "category_succession", D=CATEGORY_PRIOR, k=COUNT, counts=COUNTS, N=SIZE, returns=PROBABILITY
    ),
    Signature(
        "category_posterior", D=CATEGORY_PRIOR, totals=COUNTS, counts=COUNTS, returns=PROBABILITY
    ),
    Signature(
        "category_marginal",
        D=CATEGORY_PRIOR,
        k=COUNT,
        R=COUNT,
        counts=COUNTS,
        N=SIZE,
        returns=PROBABILITY,
    ),
    Signature(
        "category_predict",
        D=CATEGORY_PRIOR,
        future=COUNTS,
        counts=COUNTS,
        N=SIZE,
        returns=PROBABILITY,
    ),
    Signature("no_new_category", D=CATEGORY_PRIOR, counts=COUNTS, N=SIZE, returns=PROBABILITY),
)
