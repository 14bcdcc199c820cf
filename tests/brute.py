"""The model by enumeration, in `Fraction`s. It shares no code with the package."""

from fractions import Fraction
from math import comb, prod


class Undefined(Exception):
    pass


def ratio(top, bottom):
    if bottom == 0:
        raise Undefined
    return Fraction(top) / bottom


def rising(x, k):
    return prod((x + i for i in range(k)), start=Fraction(1))


def choose(n, k):
    return comb(n, k) if 0 <= k <= n else 0


def hypergeom(r, n, R, N):
    return Fraction(choose(R, r) * choose(N - R, n - r), comb(N, n))


def beta(a, b, N):
    return [comb(N, R) * rising(a, R) * rising(b, N - R) / rising(a + b, N) for R in range(N + 1)]


def normalised(masses):
    total = sum(masses)
    return [ratio(mass, total) for mass in masses]


def spiked(w, masses, places):
    left = 1 - w * len(places)
    rest = [0 if R in places else mass for R, mass in enumerate(masses)]
    rest = normalised(rest) if left else rest
    return [w if R in places else left * mass for R, mass in enumerate(rest)]


def random_prior(generator, N, depth=2):
    """A prior's text, and a function that gives its masses or raises `Undefined`."""
    half = Fraction(1, 2)
    pick = generator.choice
    leaves = ["uniform", "reference", "beta", "beta", "reference_law", "uniform_law", "weights"]
    kind = pick(leaves + ["spike", "spike_at", "restrict", "mixture", "both_ends"] * 2 * depth)
    if kind in ("uniform", "reference"):
        a = half if kind == "reference" else 1
        return kind, lambda: beta(a, a, N)
    if kind in ("reference_law", "uniform_law"):
        a = half if kind == "reference_law" else 1
        return kind, lambda: spiked(half, beta(a, a, N), [N])
    if kind == "beta":
        a, b = (Fraction(generator.randint(1, 12), pick([1, 1, 2, 3, 5])) for _ in "ab")
        return f"beta({a}, {b})", lambda: beta(a, b, N)
    if kind == "weights":
        values = [pick([0, 0, 1, 2, 7]) for _ in range(N + 1)]
        return f"weights({', '.join(map(str, values))})", lambda: normalised(values)
    text, inner = random_prior(generator, N, depth - 1)
    w = pick([0, 1, half, half, Fraction(1, 3), Fraction(9, 10)])
    if kind == "spike":
        return f"spike({w}, {text})", lambda: spiked(w, inner(), [N])
    if kind == "spike_at":
        at = generator.randint(0, N)
        return f"spike({w}, {text}, {at})", lambda: spiked(w, inner(), [at])
    if kind == "both_ends":
        return f"both_ends({w}/2, {text})", lambda: spiked(ratio(w * N, 2 * N), inner(), [0, N])
    if kind == "restrict":
        lo, hi = sorted(generator.randint(0, N) for _ in "ab")
        return f"restrict({text}, {lo}, {hi})", lambda: normalised(
            [mass * (lo <= R <= hi) for R, mass in enumerate(inner())]
        )
    other_text, other = random_prior(generator, N, depth - 1)
    return f"mixture({w}, {text}, {1 - w}, {other_text})", lambda: [
        w * x + (1 - w) * y for x, y in zip(inner(), other(), strict=True)
    ]


def random_sample(generator, N):
    """(r, n), often on an edge."""
    n = generator.choice([0, N, generator.randint(0, N), generator.randint(0, N // 2)])
    return generator.choice([0, n, n, generator.randint(0, n), generator.randint(0, n)]), n


def joint(masses, r, n):
    N = len(masses) - 1
    return [mass * hypergeom(r, n, R, N) for R, mass in enumerate(masses)]


def posterior(masses, r, n):
    return normalised(joint(masses, r, n))


def quantile(masses, q):
    total = 0
    for R, mass in enumerate(masses):
        total += mass
        if total >= q:
            return R
    raise AssertionError


def shortest(masses, level):
    totals = [0]
    for mass in masses:
        totals.append(totals[-1] + mass)
    size = len(masses)
    return min(
        (hi - lo, totals[lo] - totals[hi + 1], lo, hi)
        for lo in range(size)
        for hi in range(lo, size)
        if totals[hi + 1] - totals[lo] >= level
    )[2:]


def queries(generator, text, masses, r, n, N):
    """Pairs of an expression and a function that computes it by enumeration."""
    R, s = generator.randint(0, N), generator.randint(0, 3)
    m = s + generator.randint(0, 3)
    lo, hi = sorted(generator.randint(0, N) for _ in "ab")
    q = generator.choice([Fraction(generator.randint(0, 20), 20), Fraction(1, 2)])
    level = Fraction(generator.randint(1, 19), 20)

    def after():
        return posterior(masses(), r, n)

    def expect(function):
        return sum(mass * function(x) for x, mass in enumerate(after()) if mass)

    def odds(distribution):
        inside = sum(distribution[lo : hi + 1])
        return ratio(inside, 1 - inside)

    def next_draws(x):
        if m > N - n:
            raise Undefined
        return hypergeom(s, m, x - r, N - n)

    data = f"{r}, {n}, {N}"
    return [
        (f"prior({text}, {R}, {N})", lambda: masses()[R]),
        (f"predictive({text}, {data})", lambda: sum(joint(masses(), r, n))),
        (f"posterior({text}, {R}, {data})", lambda: after()[R]),
        (f"succession({text}, {data})", lambda: expect(lambda x: ratio(x - r, N - n))),
        (f"law({text}, {n}, {N})", lambda: posterior(masses(), n, n)[N]),
        (f"mean({text}, {data})", lambda: expect(lambda x: x)),
        (f"variance({text}, {data})", lambda: expect(lambda x: x * x) - expect(lambda x: x) ** 2),
        (f"cdf({text}, {R}, {data})", lambda: sum(after()[: R + 1])),
        (f"probability({text}, {lo}, {hi}, {data})", lambda: sum(after()[lo : hi + 1])),
        (f"quantile({text}, {q}, {data})", lambda: quantile(after(), q)),
        (f"mode({text}, {data})", lambda: after().index(max(after()))),
        (f"predict({text}, {s}, {m}, {data})", lambda: expect(next_draws)),
        (f"bayes_factor({text}, {lo}, {hi}, {data})", lambda: ratio(odds(after()), odds(masses()))),
        (f"interval_lo({text}, {level}, {data})", lambda: quantile(after(), (1 - level) / 2)),
        (f"interval_hi({text}, {level}, {data})", lambda: quantile(after(), (1 + level) / 2)),
        (f"shortest_lo({text}, {level}, {data})", lambda: shortest(after(), level)[0]),
        (f"shortest_hi({text}, {level}, {data})", lambda: shortest(after(), level)[1]),
        (f"hypergeom({r}, {n}, {R}, {N})", lambda: hypergeom(r, n, R, N)),
        (
            f"hypergeom_cdf({r}, {n}, {R}, {N})",
            lambda: sum(hypergeom(j, n, R, N) for j in range(r + 1)),
        ),
    ]


def trials(j, k, p):
    return choose(k, j) * Fraction(p) ** j * (1 - Fraction(p)) ** (k - j) if 0 <= j <= k else 0


def reading(r, n, k, sensitivity, specificity):
    """Pr(r of n test as conforming | k do conform)."""
    return sum(
        trials(j, k, sensitivity) * trials(r - j, n - k, 1 - specificity) for j in range(r + 1)
    )


def tested(r, n, R, N, *rates):
    return sum(hypergeom(k, n, R, N) * reading(r, n, k, *rates) for k in range(n + 1))


def random_rates(generator):
    rates = [0, 1, 1, 1, Fraction(1, 2), *[Fraction(generator.randint(1, 19), 20)] * 5]
    return generator.choice(rates), generator.choice([*rates[:5], Fraction(9, 10), Fraction(2, 3)])


def convolution(left, right):
    sums = [0] * (len(left) + len(right) - 1)
    for x, p in enumerate(left):
        for y, q in enumerate(right):
            sums[x + y] += p * q
    return sums


def summaries(generator, text, masses, shift=0):
    """Pairs of a query of the distribution `text` and its value. `masses` start at `shift`."""
    size = len(masses)
    x = generator.randint(-1, size)
    lo, hi = sorted(generator.randint(0, size) for _ in "ab")
    level = Fraction(generator.randint(1, 19), 20)
    # Half the quantiles are ties.
    q = generator.choice([level, sum(masses[: lo + 1]) or level])
    mean = sum(y * mass for y, mass in enumerate(masses))
    return [
        (f"pmf({text}, {x + shift})", masses[x] if 0 <= x < size else 0),
        (f"cdf({text}, {x + shift})", sum(masses[: x + 1])),
        (f"probability({text}, {lo + shift}, {hi + shift})", sum(masses[lo : hi + 1])),
        (f"mean({text})", mean + shift),
        (f"variance({text})", sum((y - mean) ** 2 * mass for y, mass in enumerate(masses))),
        (f"mode({text})", masses.index(max(masses)) + shift),
        (f"quantile({text}, {q})", quantile(masses, q) + shift),
        (f"interval_hi({text}, {level})", quantile(masses, (1 + level) / 2) + shift),
        (f"shortest_lo({text}, {level})", shortest(masses, level)[0] + shift),
        (f"shortest_hi({text}, {level})", shortest(masses, level)[1] + shift),
    ]
