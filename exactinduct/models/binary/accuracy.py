"""An imperfect test, and the chance of what it reads, for each true count in the sample."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, rationals, read
from exactinduct.models.binary.laws import bernoulli_trials
from exactinduct.models.distributions.lines import Line, linear_ratio, listed, progression
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element
from exactinduct.value import Value, describe

# The chance that a population with no failures passes, which sets a plan's cut-off.
ACCEPTANCE = fmpq(19, 20)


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
        if n > limits.SCREENED_SAMPLE:
            raise LimitError(f"an imperfect test reads at most {limits.SCREENED_SAMPLE:,} items")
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
    if hit in (0, 1):
        return _readings(miss, hit, r, n, _mirrored(ks, n)).reversed()
    # The recurrence adds positive terms up to about this k, and its mirror image down to it.
    turn = (r * (hit - miss) + n * (1 - hit) * miss) / (hit * (1 - miss) + (1 - hit) * miss)
    middle = min(max(int(turn.floor()) + 2, ks.start), ks.stop)
    rising = _recurrence(hit, miss, r, n, range(ks.start, middle))
    return rising.joined(
        _recurrence(miss, hit, r, n, _mirrored(range(middle, ks.stop), n)).reversed()
    )


def _mirrored(ks: range, n: int) -> range:
    return range(n + 1 - ks.stop, n + 1 - ks.start)


def _recurrence(hit: fmpq, miss: fmpq, r: int, n: int, ks: range) -> Line:
    seeds = listed([_convolved(hit, miss, r, n, k) for k in ks[:2]])
    return Line(len(ks), _krawtchouk, seeds, hit, miss, r, n, ks)


def _convolved(hit: fmpq, miss: fmpq, r: int, n: int, k: int) -> Real:
    """The chance of the reading, as a sum over the j conforming items that test so."""
    js = range(max(0, r - n + k), min(k, r) + 1)
    first = bernoulli_trials(fmpq(js[0]), fmpq(k), hit)
    first *= bernoulli_trials(fmpq(r - js[0]), fmpq(n - k), miss)
    odds = hit * (1 - miss) / ((1 - hit) * miss)
    ratio = linear_ratio([(-1, k), (-1, r)], [(1, 1), (1, n - k - r + 1)], odds)
    return progression(first, ratio, js).total()


def _krawtchouk(
    arithmetic: Any, seeds: list[Element], hit: fmpq, miss: fmpq, r: int, n: int, ks: range
) -> Iterator[Element]:
    """The chances are Krawtchouk polynomials in k, up to a power, and obey their recurrence."""
    yield from seeds
    if len(ks) < 3:
        return
    unit = hit.q.lcm(miss.q)
    p, q, not_p, not_q = (int(x * unit) for x in (hit, miss, 1 - hit, 1 - miss))
    before, now = seeds
    for k in ks[1:-1]:
        middle = r * (p * not_q - not_p * q) - k * p * not_q + (n - k) * not_p * q
        scale = (n - k) * q * not_q
        terms = (
            arithmetic.multiply(now, arithmetic.quotient(middle, scale)),
            arithmetic.multiply(before, arithmetic.quotient(k * p * not_p, scale)),
        )
        before, now = now, arithmetic.add(*terms)
        yield now
