"""Real numbers between 0 and 1 that are found by search, to as many digits as are asked."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct.errors import UndecidedError
from exactinduct.numeric.decide import sign
from exactinduct.numeric.graph import Real, Term, flatten
from exactinduct.numeric.search import least_reaching

_MOST_LEADING_ZEROS = 100_000


class Proportion(NamedTuple):
    """The least x in 0..1 with probability(x) >= level: a `Root`."""

    probability: partial[Real]
    level: fmpq
    guesses: tuple[fmpq, ...]

    @property
    def key(self) -> str:
        return repr((self.probability.func.__name__, self.level, _structure(self.probability.args)))

    def bracket(self, bits: int) -> tuple[fmpq, fmpq]:
        lower, upper = self._on_grid(bits, 1 << bits, self.guesses)
        if upper * (1 << bits // 2) > 1:
            return lower, upper

        # So small a root would keep few digits on that grid, so its exponent is found first.
        def at_power(m: int) -> Real:
            return self.probability(fmpq(1, 1 << -m))

        guesses = (-bits, -4 * bits)
        zeros = -least_reaching(at_power, self.level, -_MOST_LEADING_ZEROS, 0, guesses)
        return self._on_grid(zeros + bits, 1 << bits, (fmpq(3, 4 << zeros),))

    def _on_grid(self, places: int, steps: int, guesses: Iterable[fmpq]) -> tuple[fmpq, fmpq]:
        """Among the first `steps` multiples of 2**-places."""
        scale = 1 << places
        starts = [int((guess * scale).floor()) for guess in guesses]
        k = least_reaching(lambda k: self.probability(fmpq(k, scale)), self.level, 1, steps, starts)
        return fmpq(k - 1, scale), fmpq(k, scale)

    def rational(self) -> fmpq | None:
        lower, upper = self.bracket(160)
        near = Fraction(int(upper.p), int(upper.q)).limit_denominator(1 << 64)
        candidate = fmpq(near.numerator, near.denominator)
        try:
            if lower < candidate <= upper and not sign(self.probability(candidate) - self.level):
                return candidate
        except UndecidedError:
            pass
        return None


def _structure(item: Any) -> Any:
    """Nested data with its terms written out, so that equal data has an equal `repr`."""
    if isinstance(item, tuple | dict):
        return [_structure(part) for part in (item.values() if isinstance(item, dict) else item)]
    return flatten(item) if isinstance(item, Term) else item
