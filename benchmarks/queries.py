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
    "variance": ("variance({}, r, n, N)", lambda P, r, n, N: P.posterior(r, n, N).variance()),
    "predict": (
        "predict({}, s, m, r, n, N)",
        lambda P, s, m, r, n, N: P.posterior(r, n, N).predict(s, m),
    ),
    "bayes_factor": (
        "bayes_factor({}, R + 1, N, r, n, N)",
        lambda P, R, r, n, N: P.posterior(r, n, N).bayes_factor(R + 1, N),
    ),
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
SUMMED = ("bayes_factor", "cdf", "quantile", "sample_size")
SIZES = {
    "small: N to 200, exact": (100, 20, Fractions),
    "middling: N to 10,000, 30 digits": (5000, 500, Mpmath),
    "huge: N to 10³⁰, n to 10⁶, 30 digits": (5 * 10**29, 5 * 10**5, Mpmath),
}
INPUTS = 6
TABLE_ROWS = 100


def inputs(generator, query, N, n):
    N, n = 2 * generator.randint(N // 2, N), generator.randint(n, 2 * n)
    r = generator.choice([n, n * generator.randint(70, 95) // 100])
    every = {"q": Fraction(1, 10), "level": Fraction(19, 20), "tolerated": N // 10, "failures": 1}
    every |= {"R": r + (N - n) * r // (n + 1) * 99 // 100, "s": 8, "m": 10, "r": r, "n": n, "N": N}
    code = QUERIES[query][1].__code__
    return {name: every[name] for name in code.co_varnames[1 : code.co_argcount]}


def cell(query, prior, size):
    """The peer's time over ours, through the objects, text and a table; or our times alone."""
    (N, n, arithmetic), (text, definition) = SIZES[size], PRIORS[prior]
    generator = random.Random(f"{query} {prior} {size}")
    cases = [inputs(generator, query, N, n) for _ in range(INPUTS)]
    expression, through_objects = QUERIES[query][0].format(text), QUERIES[query][1]
    built = None if "N" in text else ei.read_prior(text)
    is_exact = arithmetic is Fractions
    # N moves little, so that R stays inside the restricted prior's range.
    column = [cases[0] | {"N": cases[0]["N"] + 2 * (row % 10)} for row in range(TABLE_ROWS)]

    def shown(value):
        return value.exact() if is_exact else value.decimal(30)

    def by_objects():
        priors = [built or ei.restrict(ei.reference, c["N"] // 2, c["N"]) for c in cases]
        return [shown(through_objects(P, **c)) for P, c in zip(priors, cases, strict=True)]

    def by_text():
        return [shown(ei.evaluate(expression, case)) for case in cases]

    def by_table():
        fixed = {name: value for name, value in cases[0].items() if name != "N"}
        precision = {"exact": True} if is_exact else {"digits": 30}
        table = ei.table(expression, {"N": [c["N"] for c in column]}, let=fixed, **precision)
        return [line.split(",")[1] for line in table.render("csv").splitlines()[1:]]

    def by_peer(points):
        values = [getattr(Model(arithmetic, **definition), query)(**case) for case in points]
        return values if is_exact else [mpmath.nstr(mpmath.mpf(value), 30) for value in values]

    has_peer = N < 10**9 or not (query in SUMMED or prior == "restrict")
    results = []
    for ours, points in ((by_objects, cases), (by_text, cases), (by_table, column)):
        seconds = best_time(ours, rounds=2) / len(points)
        if not has_peer:
            results.append(f"{seconds * 1000:.2g}")
            continue
        step = len(points) // INPUTS
        with mpmath.workdps(36 + len(str(N))):
            for found, expected in zip(ours()[::step], by_peer(points[::step]), strict=True):
                assert mpmath.almosteq(
                    *(mpmath.mpmathify(str(x)) for x in (found, expected)), 1e-28
                )
            theirs = best_time(partial(by_peer, points[::step]), rounds=2) / len(points[::step])
        results.append(ratio_text(theirs / seconds).rstrip("×"))
    return " / ".join(results) if has_peer else f"({' / '.join(results)} ms)"


def show():
    for size, (_, _, arithmetic) in SIZES.items():
        print(f"\n| {size}; against {arithmetic.name} | {' | '.join(PRIORS)} |")
        print("| --- |" + " --: |" * len(PRIORS))
        for query in QUERIES:
            print(f"| `{query}` | {' | '.join(cell(query, P, size) for P in PRIORS)} |", flush=True)
