"""Tails, roots and the incomplete beta function, as operations."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from flint import arb, fmpq

from exactinduct.language import tree
from exactinduct.numeric.arithmetic.balls import Balls
from exactinduct.numeric.arithmetic.base import Approximate
from exactinduct.numeric.arithmetic.exact import Exact, TooLargeError
from exactinduct.numeric.graph import ONE, ZERO, Real, Term
from exactinduct.numeric.operation import Element, Operation, Write, not_rational
from exactinduct.numeric.series.tails import Tail

if TYPE_CHECKING:
    from exactinduct.numeric.algebra.atoms import Algebra
    from exactinduct.numeric.arithmetic.floats import Floats


def _exact_tail(exact: Exact, tail: Tail) -> Element:
    """The shorter of the two series that end."""
    other = tail.complement()
    length, other_length = tail.length(), other.length()
    if other_length is not None and (length is None or other_length < length):
        return exact.subtract(ONE, exact.apply(TAIL, other))
    if length is None:
        raise not_rational()
    exact.afford(length * tail.term_bits())
    return exact.multiply(
        exact.value(tail.first_term()), tail.ratio().multiple(exact, 0, length - 1)
    )


def _approximate_tail(arithmetic: Approximate, tail: Tail, may_decline: bool = True) -> Element:
    multiple = tail.multiple(arithmetic.bits, may_decline)
    if multiple is None:
        return arithmetic.subtract(ONE, _approximate_tail(arithmetic, tail.complement(), False))
    arithmetic.steps += 100
    return arithmetic.multiply(arithmetic.value(tail.first_term()), arithmetic.around(*multiple))


def _algebraic_tail(algebra: Algebra, tail: Tail) -> Element:
    lengths = [n for n in (tail.length(), tail.complement().length()) if n is not None]
    if lengths and min(lengths) * tail.term_bits() <= 64 * algebra.plain.budget:
        with suppress(TooLargeError):
            return _exact_tail(algebra, tail)
    return algebra.atoms.get(tail, Term(TAIL, tail))


def _spell_tail(write: Write, tail: Tail) -> tree.Expression:
    alpha, beta, gamma, delta, unit = tail
    size = write(gamma + delta - 1) if unit else tree.INFINITY
    prior = tree.Call("beta", (write(alpha), write(beta)))
    return tree.Call("cdf", (prior, write(gamma - unit), write(ZERO), write(ZERO), size))


TAIL = Operation(
    "tail",
    exact=_exact_tail,
    approximate=_approximate_tail,
    algebra=_algebraic_tail,
    spell=_spell_tail,
)


def incomplete_beta(a: fmpq, b: fmpq, x: fmpq) -> Real:
    """Pr(Beta(a, b) <= x)."""
    return ZERO if x <= 0 else ONE if x >= 1 else Tail(a, b, x, 1 - x, 0).probability()


def _ball_beta_integral(balls: Balls, a: fmpq, b: fmpq, x: Element) -> arb:
    """The incomplete beta function rises with x, so the ends of x bound it."""
    ends = (arb(x).lower(), arb(x).upper())
    lower, upper = (arb(balls.value(incomplete_beta(a, b, end.fmpq()))) for end in ends)
    return lower.union(upper)


def _float_beta_integral(floats: Floats, a: fmpq, b: fmpq, x: Element) -> Element:
    number, lost = floats.pair(x)
    point = fmpq(int(number.man)) * fmpq(2) ** int(number.exp)
    result, more = floats.pair(floats.value(incomplete_beta(a, b, point)))
    return floats.result(result, lost + more + (a + b).ceil().bit_length())


BETA_INTEGRAL = Operation(
    "beta_integral",
    conventions=incomplete_beta,
    ball=_ball_beta_integral,
    mpmath=_float_beta_integral,
)


class Root(Protocol):
    """A real number found by search."""

    @property
    def key(self) -> Hashable:
        """The same for roots of the same equation."""

    def bracket(self, bits: int) -> tuple[fmpq, fmpq]:
        """Ends that hold it, at most 2**-bits apart."""

    def rational(self) -> fmpq | None:
        """Its value, if that is a short fraction."""


def _approximate_root(arithmetic: Approximate, root: Root) -> Element:
    lower, upper = root.bracket(arithmetic.bits)
    arithmetic.steps += 10_000
    return arithmetic.around((lower + upper) / 2, (upper - lower) / 2, 0)


def _algebraic_root(algebra: Algebra, root: Root) -> Element:
    value = root.rational()
    return algebra.atoms.get(root.key, Term(ROOT, root)) if value is None else value


ROOT = Operation("root", approximate=_approximate_root, algebra=_algebraic_root)
RUN = Operation(
    "run",
    anywhere=lambda arithmetic, program, values: program.run(arithmetic, values),
    spell=lambda write, program, values: tree.substitute(
        write(program.real), {x: write(fmpq(v)) for x, v in zip(program.names, values, strict=True)}
    ),
)
BY_NAME = {str(operation): operation for operation in (TAIL, BETA_INTEGRAL, ROOT, RUN)}
