"""Pr(X < Y) for X ~ Beta(α, β) and Y ~ Beta(γ, δ), or Y a constant.

Beta-binomial and hypergeometric tails and the incomplete beta function are all of this form.
`docs/digits.md` derives the two steps used here and their error bound.
"""

from __future__ import annotations

from math import isqrt, lcm
from typing import Any, NamedTuple, cast

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.numeric.functions import gamma_ratio, power
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, Term
from exactinduct.numeric.series.term_ratios import TermRatio

# Room for the rounding errors of the fixed-point sum, which grow as the square of its length.
_GUARD_BITS = 2 * limits.TAIL_STEPS.bit_length()
# From this length on, FLINT's integers are faster than Python's.
_LONG_BITS = 1000


class Tail(NamedTuple):
    """With `unit` 1, γ and δ are positive integers. With `unit` 0, Y is γ, and δ is 1 - γ."""

    alpha: fmpq
    beta: fmpq
    gamma: fmpq
    delta: fmpq
    unit: int

    def complement(self) -> Tail:
        return Tail(self.beta, self.alpha, self.delta, self.gamma, self.unit)

    def split(self) -> tuple[fmpq, Real]:
        """The probability as 0 or 1 plus a small signed part, so that differences keep digits."""
        alpha, beta, gamma, delta, unit = self
        if (alpha == beta and gamma == delta) or (unit and alpha == gamma and beta == delta):
            return ZERO, HALF
        balance = alpha * delta - beta * gamma
        if balance > 0 or (balance == 0 and alpha < beta):
            return ZERO, Term("tail", self)
        return ONE, -Term("tail", self.complement())

    def probability(self) -> Real:
        whole, part = self.split()
        return whole + part

    def first_term(self) -> Real:
        a, b, c, d, unit = self
        if not unit:
            return power(c, a) * power(d, b - 1) * gamma_ratio([a + b], [a + 1, b])
        return gamma_ratio([a + b, c + d, a + c, b + d], [a + 1, b, c, d + 1, a + b + c + d - 1])

    def length(self) -> int | None:
        """The number of terms in the exact series, if it ends."""
        ends = [int(x.p) for x in (self.beta, self.gamma)[: 1 + self.unit] if x.q == 1]
        return min(ends, default=None)

    def term_bits(self) -> int:
        """About how many bits each term adds to the exact sum."""
        a, b, c, d, q, _ = self._scaled()
        return ((a + b + q) * (c + d)).bit_length()

    def ratio(self) -> TermRatio:
        """Of term j + 1 of the exact series to term j, from j = 0."""
        a, b, c, d, unit = self
        step = fmpq(unit)
        above = [((-ONE, b - 1), 1), ((-step, c - step), 1)]
        return TermRatio(ONE, [*above, ((ONE, a + 1), -1), ((step, d + step), -1)])

    def multiple(self, bits: int, may_decline: bool) -> tuple[int, int, int] | None:
        """(s, e, p) such that the probability over the first term is within e/2**p of s/2**p.

        It declines, with None, when the complement will converge sooner.
        """
        self._check_steps(bits)
        a, b, c, d, q, u = self._scaled()
        places = bits + _GUARD_BITS
        term: Any = 1 << places if places < _LONG_BITS else fmpz(1) << places
        total = term_error = total_error = 0
        if (a * d).bit_length() > _LONG_BITS:
            a, b, c, d = cast(list[int], [fmpz(x) for x in (a, b, c, d)])
        for _ in range(2 * limits.TAIL_STEPS):
            top, bottom = (b - q) * (c - u), (a + q) * (d + u)
            if not top or term.bit_length() < _GUARD_BITS:
                room = (a + q) * d - top
                if room > 0:
                    # The rest lies between term and term/(1 - z), and z/(1 - z) is top/room.
                    slack = term_error + (abs(term) + term_error) * abs(top) // room + 1
                    if slack.bit_length() <= _GUARD_BITS + 1 or abs(term) <= term_error:
                        return int(total + term), int(total_error + slack), places
            part = term
            if b < q:
                width = u * (a + b - q) + q * (c + d)
                along, along_bottom = (u * a + q * c) * (a + b), width * (a + q)
                if may_decline and -2 * top > bottom and 2 * along > along_bottom:
                    return None
                if -top * along_bottom > along * bottom:
                    top, bottom, part = along, along_bottom, term * q * d // width
                    b, c, d = b + q, c + u, d - u
            a, b, c, d = a + q, b - q, c - u, d + u
            total += part
            total_error += term_error + 1
            term = term * top // bottom
            term_error += 1 if abs(top) <= bottom else term_error * abs(top) // bottom + 2
        raise _too_many_steps()

    def _scaled(self) -> tuple[int, int, int, int, int, int]:
        """α and β in units of 1/q, and γ and δ as integers that move in steps of u."""
        alpha, beta, gamma, delta, unit = self
        q = lcm(int(alpha.q), int(beta.q))
        return int((alpha * q).p), int((beta * q).p), int(gamma.p), int(delta.p), q, unit

    def _check_steps(self, bits: int) -> None:
        """Terms fall at first like z**j, and then like a normal curve."""
        alpha, beta, gamma, delta, unit = self
        narrowest = min(alpha, beta, gamma, delta) if unit else min(alpha, beta)
        if isqrt(int(narrowest.ceil()) * bits) > limits.TAIL_STEPS:
            gap = 1 - beta * gamma / (alpha * delta)
            if bits > gap * limits.TAIL_STEPS:
                raise _too_many_steps()


def _too_many_steps() -> LimitError:
    return LimitError(
        f"this tail needs more than {limits.TAIL_STEPS:,} steps: near the centre of a "
        "distribution, the conforming and the failing counts cannot both exceed about 10**10"
    )
