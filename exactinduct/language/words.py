"""The signatures of the model's words."""

from exactinduct.language.signatures import (
    CATEGORY_PRIOR,
    COUNT,
    COUNTS,
    PRIOR,
    PROBABILITY,
    REAL,
    SIZE,
    Signature,
)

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
    Signature("hypergeom", r=COUNT, n=COUNT, R=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("hypergeom_cdf", r=COUNT, n=COUNT, R=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("prior", P=PRIOR, R=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("predictive", P=PRIOR, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("posterior", P=PRIOR, R=COUNT, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("succession", P=PRIOR, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("law", P=PRIOR, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("mean", P=PRIOR, r=COUNT, n=COUNT, N=SIZE),
    Signature("variance", P=PRIOR, r=COUNT, n=COUNT, N=SIZE),
    Signature("cdf", P=PRIOR, R=COUNT, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature(
        "probability", P=PRIOR, lo=COUNT, hi=COUNT, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY
    ),
    Signature("quantile", P=PRIOR, q=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("mode", P=PRIOR, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("interval_lo", P=PRIOR, level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("interval_hi", P=PRIOR, level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("shortest_lo", P=PRIOR, level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("shortest_hi", P=PRIOR, level=PROBABILITY, r=COUNT, n=COUNT, N=SIZE, returns=COUNT),
    Signature("predict", P=PRIOR, s=COUNT, m=COUNT, r=COUNT, n=COUNT, N=SIZE, returns=PROBABILITY),
    Signature("bayes_factor", P=PRIOR, lo=COUNT, hi=COUNT, r=COUNT, n=COUNT, N=SIZE),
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
