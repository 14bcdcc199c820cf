"""What a careful user would write without exactinduct: closed forms, and sums by term ratio.

`Fractions` is `math.comb` with `Fraction`; `Mpmath` has precision enough for 30 right digits.
Nothing here checks its arguments.
"""

from fractions import Fraction
from math import comb, prod

import mpmath


class Fractions:
    name = "Fraction"

    @staticmethod
    def number(x):
        return x

    @staticmethod
    def beta_binomial(k, size, a, b):
        if a == b == 1:
            return Fraction(1, size + 1)
        q = a.denominator * b.denominator
        p, s = int(a * q), int(b * q)
        top = prod(range(p, p + k * q, q)) * prod(range(s, s + (size - k) * q, q))
        return Fraction(comb(size, k) * top, prod(range(p + s, p + s + size * q, q)))


class Mpmath:
    name = "mpmath"

    @staticmethod
    def number(x):
        return mpmath.mpf(x.numerator) / x.denominator

    @staticmethod
    def beta_binomial(k, size, a, b):
        if a == b == 1:
            return 1 / mpmath.mpf(size + 1)
        if k == size:
            return mpmath.gammaprod([size + a, a + b], [size + a + b, a])
        top = [size + 1, k + a, size - k + b, a + b]
        return mpmath.gammaprod(top, [k + 1, size - k + 1, size + a + b, a, b])


class Model:
    """Beta parts (weight, a, b), with a spike of mass `spike` on R = N or a floor on R."""

    def __init__(self, arithmetic, parts, spike=0, floor=0):
        self.law_of = arithmetic.beta_binomial
        self.number = arithmetic.number
        self.parts, self.spike, self.floor = parts, spike, floor

    def posterior(self, r, n, N):
        """Weighted Beta parts, and the extra mass on R = N, which together sum to 1."""
        parts = [tuple(map(self.number, part)) for part in self.parts]
        if len(parts) == 1 and not self.spike:
            _, a, b = parts[0]
            a, b = a + r, b + n - r
            first = int(self.floor * N) - r
            return [(1 / self.tail(first, N - n, a, b) if first > 0 else 1, a, b)], 0
        extra = 0
        if self.spike and r == n:
            w, top = self.number(self.spike), self.law_of(N, N, *parts[0][1:])
            extra = w * (1 - top) / (1 - w) - top
        parts = [(w * self.law_of(r, n, a, b), a + r, b + n - r) for w, a, b in parts]
        total = extra + sum(w for w, _, _ in parts)
        return [(w / total, a, b) for w, a, b in parts], extra / total

    def masses(self, first, size, a, b):
        mass = self.law_of(first, size, a, b)
        for k in range(first, size):
            yield mass
            mass *= (size - k) * (k + a) / ((k + 1) * (size - k - 1 + b))
        yield mass

    def tail(self, first, size, a, b):
        """Pr(at least `first`), from the shorter side."""
        if 2 * first > size:
            return sum(self.masses(first, size, a, b))
        return 1 - sum(self.masses(size - first + 1, size, b, a)) if first > 0 else 1

    def pmf(self, R, r, n, N):
        parts, extra = self.posterior(r, n, N)
        return sum(w * self.law_of(R - r, N - n, a, b) for w, a, b in parts) + extra * (R == N)

    def law(self, n, N):
        if self.spike:
            (_, a, b), w = map(self.number, self.parts[0]), self.number(self.spike)
            top = self.law_of(N, N, a, b)
            return w / (w + (1 - w) * (self.law_of(n, n, a, b) - top) / (1 - top))
        return self.pmf(N, n, n, N)

    def succession(self, r, n, N):
        parts, extra = self.posterior(r, n, N)
        first = int(self.floor * N) - r - 1
        return extra + sum(
            w * a / (a + b) * self.tail(first, N - n - 1, a + 1, b) for w, a, b in parts
        )

    def mean(self, r, n, N):
        return r + (N - n) * self.succession(r, n, N)

    def variance(self, r, n, N):
        parts, extra = self.posterior(r, n, N)
        size, first = N - n, int(self.floor * N) - r - 2
        both = extra + sum(
            w * a * (a + 1) / ((a + b) * (a + b + 1)) * self.tail(first, size - 2, a + 2, b)
            for w, a, b in parts
        )
        mean = size * self.succession(r, n, N)
        return size * (size - 1) * both + mean - mean**2

    def predict(self, s, m, r, n, N):
        parts, extra = self.posterior(r, n, N)
        first = int(self.floor * N) - r - s
        return extra * (s == m) + sum(
            w * self.law_of(s, m, a, b) * self.tail(first, N - n - m, a + s, b + m - s)
            for w, a, b in parts
        )

    def bayes_factor(self, R, r, n, N):
        """For more than R."""
        before, after = self.cdf(R, 0, 0, N), self.cdf(R, r, n, N)
        return (1 - after) * before / (after * (1 - before))

    def cdf(self, R, r, n, N):
        parts, extra = self.posterior(r, n, N)
        return 1 - extra - sum(w * self.tail(R - r + 1, N - n, a, b) for w, a, b in parts)

    def quantile(self, q, r, n, N):
        parts, above = self.posterior(r, n, N)
        lines = [self.masses(0, N - n, b, a) for _, a, b in parts]
        left = 1 - self.number(q)
        for step, masses in enumerate(zip(*lines, strict=True)):
            above += sum(w * mass for (w, _, _), mass in zip(parts, masses, strict=True))
            if above > left:
                return N - n + r - step
        raise AssertionError

    def sample_size(self, level, tolerated, failures, N):
        def passes(n):
            return 1 - self.cdf(N - tolerated - 1, n - failures, n, N) >= self.number(level)

        low, high = failures, N - tolerated - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if passes(middle) else (middle + 1, high)
        return low
