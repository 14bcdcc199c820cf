"""An imperfect test, and the chance of what it reads, for each true count in the sample."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, rationals, read
from exactinduct.models.binary.laws import bernoulli_trials
from exactinduct.models.distributions.lines import Line, linear_ratio, progression
from exactinduct.numeric.functions import power
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element
from exactinduct.value import Value, describe

# The limit on a sample is for rates of this many bits; longer rates lower it.
_USUAL_RATE_BITS = 16


class Accuracy(NamedTuple):
    """The chances that a conforming item tests as conforming, and that another does not."""

    sensitivity: fmpq
    specificity: fmpq

    @property
    def gain(self) -> fmpq:
        """Youden's index: how much likelier a conforming item is to test as conforming."""
        return self.sensitivity + self.specificity - 1

    def apparent(self, theta: Real) -> Real:
        """The chance that an item tests as conforming, if a share theta conform."""
        return 1 - self.specificity + self.gain * theta

    def true_counts(self, r: int, n: int) -> range:
        """The numbers of conforming items among n at which r can test as conforming."""
        hit, miss = self.sensitivity, 1 - self.specificity
        if hit == miss:
            return range(n + 1 if 0 < hit < 1 or r == n * hit else 0)
        first = r if miss == 0 else n - r if miss == 1 else 0
        last = r if hit == 1 else n - r if hit == 0 else n
        return range(first, last + 1)

    def readings(self, r: int, n: int, ks: range) -> Line:
        """Pr(r of n test as conforming | k conform), for each of `ks` within the true counts."""
        return _readings(self.sensitivity, 1 - self.specificity, r, n, ks)

    def __str__(self) -> str:
        return "sensitivity {} and specificity {}".format(*map(_decimal, self))


class Outcome(NamedTuple):
    """What is counted in a sample, for a statement."""

    accuracy: Accuracy | None

    def __str__(self) -> str:
        return f"test as conforming, with {self.accuracy}" if self.accuracy else "conform"


def read_accuracy(sensitivity: Number, specificity: Number) -> Accuracy | None:
    """None for a perfect test."""
    if type(sensitivity) is type(specificity) is int and sensitivity == specificity == 1:
        return None
    named = {"sensitivity": sensitivity, "specificity": specificity}
    rates = [Domain().share(name, read(rate)) for name, rate in named.items()]
    return None if rates == [1, 1] else Accuracy(*rationals("an imperfect test", *rates))


def _decimal(rate: fmpq) -> str:
    return Value(rate).decimal() if 10**12 % rate.q == 0 else describe(rate)


def _readings(hit: fmpq, miss: fmpq, r: int, n: int, ks: range) -> Line:
    """`hit` and `miss` are the chances that each kind of item tests as conforming."""
    if miss == 1:
        return _readings(1 - hit, 1 - miss, n - r, n, ks)
    if miss == 0:
        first = bernoulli_trials(fmpq(r), fmpq(ks.start), hit)
        return progression(first, linear_ratio([(1, 1)], [(1, 1 - r)], 1 - hit), ks)
    if hit in (0, 1) or n + 1 - ks.start < ks.stop:
        return _readings(miss, hit, r, n, range(n + 1 - ks.stop, n + 1 - ks.start)).reversed()
    unit = hit.q.lcm(miss.q)
    work = (ks.stop + 100) * n * max(unit.bit_length(), _USUAL_RATE_BITS)
    if work > (limits.SCREENED_SAMPLE + 101) * limits.SCREENED_SAMPLE * _USUAL_RATE_BITS:
        raise LimitError(
            f"a test that errs both ways reads at most {limits.SCREENED_SAMPLE:,} items, "
            "and fewer if its rates have many digits"
        )
    return Line(len(ks), _by_recurrence, (hit * unit).p, (miss * unit).p, unit, r, n, ks)


def _by_recurrence(
    arithmetic: Any, hit: fmpz, miss: fmpz, unit: fmpz, r: int, n: int, ks: range
) -> Iterator[Element]:
    """The coefficient of z**r in (1 - hit + hit z)**k (1 - miss + miss z)**(n - k).

    It is a Krawtchouk polynomial in k, up to a power. Their three-term recurrence loses digits in
    balls, so it runs on integers.
    """

    def scaled() -> Iterator[fmpz]:
        lost, clear = unit - hit, unit - miss
        before, now = fmpz(0), fmpz.bin_uiui(n, r) * miss**r * clear ** (n - r)
        for k in range(n):
            yield now
            middle = r * (hit * clear - lost * miss) - k * hit * clear + (n - k) * lost * miss
            before, now = now, (middle * now + k * hit * lost * before) // ((n - k) * miss * clear)
        yield now

    scale = arithmetic.divide(
        arithmetic.quotient(1, 1), arithmetic.value(power(fmpq(unit), fmpq(n)))
    )
    return (arithmetic.multiply(fmpq(x), scale) for x in islice(scaled(), ks.start, ks.stop))
