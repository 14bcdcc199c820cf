"""Every kind of query under every kind of prior, on seeded random inputs of three sizes."""

import random
from fractions import Fraction
from functools import partial

import mpmath
from harness import best_time, ratio_text
from peers import Fractions, Model, Mpmath

import exactinduct as ei

ONE, HALF = Fraction(1), Fraction(1, 2)
PRIORS = {
    "uniform": ("uniform", {"parts": [(ONE, ONE, ONE)]}),
    "reference": ("reference", {"parts": [(ONE, HALF, HALF)]}),
    "beta": ("beta(1/3, 7/5)", {"parts": [(ONE, Fraction(1, 3), Fraction(7, 5))]}),
    "spike": ("reference_law", {"parts": [(ONE, HALF, HALF)], "spike": HALF}),
    "mixture": (
        "mixture(1/2, beta(1/2, 1/2), 1/2, beta(9, 3/2))",
        {"parts": [(HALF, HALF, HALF), (HALF, 9 * ONE, 3 * HALF)]},
    ),
    "restrict": ("restrict(reference, N/2, N)", {"parts": [(ONE, HALF, HALF)], "floor": HALF}),
}
# Each query's text, and the same through the objects.
QUERIES = {
    "law": ("law({}, n, N)", lambda P, n, N: P.law(n, N)),
    "succession": ("succession({}, r, n, N)", lambda P, r, n, N: P.succession(r, n, N)),
    "pmf": ("posterior({}, R, r, n, N)", lambda P, R, r, n, N: P.posterior(r, n, N).pmf(R)),
    "mean": ("mean({}, r, n, N)", lambda P, r, n, N: P.posterior(r, n, N).mean()),
    "cdf": ("cdf({}, R, r, n, N)", lambda P, R, r, n, N: P.posterior(r, n, N).cdf(R)),
    "quantile": (
        "quantile({}, q, r, n, N)",
        lambda P, q, r, n, N: P.posterior(r, n, N).quantile(q),
    ),
    "sample_size": (
        "sample_size({}, level, tolerated, failures, N)",
        lambda P, level, tolerated, failures, N: P.sample_size(level, tolerated, failures, N),
    ),
}
SUMMED = ("cdf", "quantile", "sample_size")
SIZES = {
    "small: N to 200, exact": (100, 20, Fractions),
    "middling: N to 10,000, 30 digits": (5000, 500, Mpmath),
    "huge: N to 10³⁰, n to 10⁶, 30 digits": (5 * 10**29, 5 * 10**5, Mpmath),
}
INPUTS = 6


def inputs(generator, query, N, n):
    N, n = 2 * generator.randint(N // 2, N), generator.randint(n, 2 * n)
    r = generator.choice([n, n * generator.randint(70, 95) // 100])
    every = {"q": Fraction(1, 10), "level": Fraction(19, 20), "tolerated": N // 10, "failures": 1}
    every |= {"R": r + (N - n) * r // (n + 1) * 99 // 100, "r": r, "n": n, "N": N}
    code = QUERIES[query][1].__code__
    return {name: every[name] for name in code.co_varnames[1 : code.co_argcount]}


def cell(query, prior, size, is_text):
    """The peer's time over ours; or our time alone, where the peer's sum has no end."""
    (N, n, arithmetic), (text, definition) = SIZES[size], PRIORS[prior]
    generator = random.Random(f"{query} {prior} {size}")
    cases = [inputs(generator, query, N, n) for _ in range(INPUTS)]
    expression, through_objects = QUERIES[query][0].format(text), QUERIES[query][1]
    built = None if "N" in text else ei.read_prior(text)

    def ours(case):
        if is_text:
            value = ei.evaluate(expression, case)
        else:
            P = built or ei.restrict(ei.reference, case["N"] // 2, case["N"])
            value = through_objects(P, **case)
        return value.exact() if arithmetic is Fractions else value.decimal(30)

    def theirs(case):
        value = getattr(Model(arithmetic, **definition), query)(**case)
        return value if arithmetic is Fractions else mpmath.nstr(mpmath.mpf(value), 30)

    def each(function):
        return [function(case) for case in cases]

    seconds = best_time(partial(each, ours), rounds=3)
    if N > 10**9 and (query in SUMMED or prior == "restrict"):
        return f"({seconds / INPUTS * 1000:.2g} ms)"
    with mpmath.workdps(36 + len(str(N))):
        for found, expected in zip(each(ours), each(theirs), strict=True):
            assert abs(mpmath.mpmathify(str(found)) - mpmath.mpmathify(str(expected))) <= 1e-28 * N
        return ratio_text(best_time(partial(each, theirs), rounds=2) / seconds)


def show():
    for size, (_, _, arithmetic) in SIZES.items():
        print(f"\n| {size}; against {arithmetic.name} | {' | '.join(PRIORS)} |")
        print("| --- |" + " --: |" * len(PRIORS))
        for query in QUERIES:
            cells = [
                " / ".join(cell(query, P, size, is_text) for is_text in (False, True))
                for P in PRIORS
            ]
            print(f"| `{query}` | {' | '.join(cells)} |", flush=True)
