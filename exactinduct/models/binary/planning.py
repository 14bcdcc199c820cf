"""Sample sizes.

The likelihood ratio is monotone, so under any prior one more conforming item never lowers the
assurance, and a failure in place of a conforming item never raises it. All searches rest on that.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import isqrt

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, InputError, LimitError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, rationals, read
from exactinduct.models.binary.population import Finite, population_of
from exactinduct.models.binary.posterior import Posterior, Source, read_level
from exactinduct.models.binary.sampling import hypergeom_cdf
from exactinduct.numeric.graph import HALF, Real
from exactinduct.numeric.search import least_reaching
from exactinduct.value import Value, describe

# At N = inf the search is first kept to sizes at which it is quick.
_USUAL_SAMPLE = 10**20


class NoSampleSizeError(DomainError):
    """No sample, not even a census, reaches the level."""


class Test(ABC):
    """Whether a sample of n with some failures shows that at most `tolerated` of N fail."""

    method: str

    def __init__(self, level: Number, tolerated: Number, N: Number) -> None:
        domain = Domain()
        self.level = read_level(level)
        self.population = population_of(domain.size(N))
        self.is_finite = isinstance(self.population, Finite)
        allowed = self.population.position("tolerated", tolerated, domain)
        self.top, self.tolerated = rationals("a sample size", self.population.top, allowed)
        self.N = self.top if self.is_finite else "inf"
        self.largest = int(self.top) if self.is_finite else 10**limits.SEARCH_DIGITS

    @abstractmethod
    def assurance(self, failures: int, n: int) -> Value:
        """The probability that must reach the level."""

    def possible_sizes(self, failures: int) -> tuple[int, int]:
        """The first and last n at which that many failures can be seen."""
        return failures, self.largest

    def passes(self, failures: int, n: int) -> bool:
        first, last = self.possible_sizes(failures)
        return first <= n <= last and self.assurance(failures, n) >= self.level

    def least(self, failures: int, start: int = 0) -> int | None:
        """The least n from `start` on that passes with this many failures."""
        first, last = self.possible_sizes(failures)
        first = max(first, start)
        if first > last:
            return None
        share = (self.tolerated + self.is_finite) / (self.top + self.is_finite)
        expected = failures + 2 * isqrt(failures) + 3
        guess = int(expected / (share + fmpq(expected, last + 1)))

        def assurance(n: int) -> Real:
            return self.assurance(failures, n).real_term

        for stop in (last,) if self.is_finite else (min(last, first + _USUAL_SAMPLE), last):
            guesses = (guess, guess * 4 // 5) if guess < stop else (stop,)
            n = least_reaching(assurance, self.level, first, stop, guesses)
            if n <= stop:
                return n
        return None

    def sample_size(self, failures: Number) -> Value:
        count = _whole("failures", failures)
        n = self.least(count)
        if n is None:
            raise self.unreachable(f"{describe(count)} failures")
        return Value(fmpq(n), ("least n at which {} after {} failures", self, count))

    def unreachable(self, expected: str) -> NoSampleSizeError:
        reach = "" if self.is_finite else f" up to {describe(self.largest)}"
        return NoSampleSizeError(f"with {expected}, there is no sample size{reach} at which {self}")

    def __str__(self) -> str:
        bound = describe(self.tolerated)
        event = f"{bound} of all {describe(self.N)}" if self.is_finite else f"a share of {bound}"
        return f"'at most {event} fail' reaches {describe(self.level)} ({self.method})"


class BayesianTest(Test):
    def __init__(self, prior: Source, level: Number, tolerated: Number, N: Number) -> None:
        super().__init__(level, tolerated, N)
        self.prior = prior
        self.method = f"prior {prior}"
        self.measure = prior.measure(self.population, Domain())

    def assurance(self, failures: int, n: int) -> Value:
        posterior = Posterior(self.prior, n - failures, n, self.N)
        return posterior.probability(self.top - self.tolerated, None)

    def possible_sizes(self, failures: int) -> tuple[int, int]:
        first = failures + (not self.prior.is_proper)
        if failures == 0 and not self.prior.is_proper:
            return first, -1
        if self.is_finite:
            allowed = self.measure.restricted(None, self.top - failures)
        else:
            allowed = self.measure.updated(fmpq(0), fmpq(failures), up_to_scale=True)
        if allowed.is_empty():
            return first, -1
        most = allowed.extremes()[1]
        return first, failures + (int(most) if self.is_finite or most == 0 else self.largest)


class ClassicalTest(Test):
    """The confidence with which one failure too many is rejected."""

    method = "classical"

    def assurance(self, failures: int, n: int) -> Value:
        if self.is_finite and self.tolerated == self.top:
            raise NoSampleSizeError("the classical test needs tolerated < N")
        risk = hypergeom_cdf(failures, n, self.tolerated + self.is_finite, self.N)
        template = "Pr(more than {} of a sample of {} fail), given {} failing in N = {}"
        return Value(
            1 - risk.real_term, (template, failures, n, self.tolerated + self.is_finite, self.N)
        )


@dataclass(frozen=True)
class Plan:
    """The least sample size `n`, with the assurance at n and, where it is defined, at n - 1.

    With a rate of failures a larger sample may fail again: `relapse` is the first range of n that
    does. If it is None, every size from n to `passes_to` passes.
    """

    method: str
    n: int
    failures: int
    at_n: Value
    before: Value | None
    relapse: tuple[int, int] | None
    passes_to: int

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={describe(value)}" for name, value in vars(self).items())
        return f"Plan({fields})"


def make_plan(test: Test, failures: Number, rate: Number) -> Plan:
    schedule = _Schedule(test, _whole("failures", failures), _rate(rate))
    # An improper prior has no posterior until a failure is seen.
    n = schedule.least(0 if test.possible_sizes(0)[1] >= 0 else 1)
    if n is None:
        expected = (
            f"{describe(schedule.count)} failures"
            if rate is None
            else f"failures at the rate {describe(schedule.rate)}"
        )
        raise test.unreachable(expected)
    earlier = schedule.failures(n - 1)
    first, last = test.possible_sizes(earlier)
    before = test.assurance(earlier, n - 1) if n and first <= n - 1 <= last else None
    passes_to, fails_next = schedule.end_of_passing(n)
    relapse = None
    if fails_next:
        recovery = schedule.least(passes_to + 1)
        relapse = passes_to + 1, test.largest if recovery is None else recovery - 1
    count = schedule.failures(n)
    return Plan(test.method, n, count, test.assurance(count, n), before, relapse, passes_to)


class _Schedule:
    """A test together with the failures expected at each n: a count, or ceil(rate * n)."""

    def __init__(self, test: Test, count: int, rate: fmpq) -> None:
        if count and rate:
            raise InputError("give a count of failures or a rate, not both")
        self.test, self.count, self.rate = test, count, rate

    def failures(self, n: int) -> int:
        return self.count + int((self.rate * n).ceil())

    def least(self, n: int) -> int | None:
        """Every size that fails with the present count of failures fails with more."""
        while (found := self.test.least(self.failures(n), n)) is not None:
            if self.failures(found) == self.failures(n):
                return found
            n = found
            if self.failures(n) > limits.PLAN_FAILURES:
                raise LimitError(
                    f"no sample with up to {limits.PLAN_FAILURES:,} expected failures passes, "
                    "which is the limit: the rate is near or above what is tolerated"
                )
        return None

    def end_of_passing(self, n: int) -> tuple[int, bool]:
        """The last size of the passing stretch from n, and whether the next is known to fail."""
        if not self.rate:
            return self.test.possible_sizes(self.count)[1], False
        spare, last = 0, self.last_possible(n)
        while n <= last and self.failures(n) <= limits.PLAN_FAILURES:
            allowed = self.failures(n) + spare
            if self.test.passes(allowed, n):
                n, spare = int((allowed / self.rate).floor()) + 1, 2 * spare + 1
            elif spare:
                spare //= 4
            else:
                return n - 1, True
        return min(n - 1, last), False

    def last_possible(self, n: int) -> int:
        """Once the prior rules out the expected sample, it rules out those of all larger sizes."""

        def is_ruled_out(size: int) -> fmpq:
            return fmpq(int(size > self.test.possible_sizes(self.failures(size))[1]))

        largest = self.test.largest
        return least_reaching(is_ruled_out, HALF, n, largest, [largest]) - 1


def classical_sample_size(level: Number, tolerated: Number, failures: Number, N: Number) -> Value:
    """The least n with Pr(at most `failures` fail) <= 1 - level when tolerated + 1 of N fail."""
    return ClassicalTest(level, tolerated, N).sample_size(failures)


def classical_plan(
    level: Number, N: Number, *, tolerated: Number = 0, failures: Number = 0, rate: Number = None
) -> Plan:
    """As `Prior.plan`, for the classical test."""
    return make_plan(ClassicalTest(level, tolerated, N), failures, rate)


def _whole(name: str, number: Number) -> int:
    return int(*rationals("a sample size", Domain().count(name, number)))


def _rate(rate: Number) -> fmpq:
    return rationals("the rate", Domain().share("rate", read(0 if rate is None else rate)))[0]
