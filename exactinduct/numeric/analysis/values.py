"""The value of a limit, an infinite sum or product, or an integral, with no free variables."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from flint import fmpq

from exactinduct.errors import DomainError, UndecidedError
from exactinduct.language import tree
from exactinduct.numeric.analysis import sequences
from exactinduct.numeric.analysis.body import INDEX, Body, Function
from exactinduct.numeric.analysis.closed_forms import Euler
from exactinduct.numeric.analysis.integrals import Integral
from exactinduct.numeric.analysis.nested import body_of
from exactinduct.numeric.analysis.rays import ENCLOSED
from exactinduct.numeric.analysis.special import ZETA
from exactinduct.numeric.binders import Summand
from exactinduct.numeric.decide import sign, simplified
from exactinduct.numeric.graph import ZERO, Real, Term, postorder
from exactinduct.numeric.operation import Element, Operation, Write
from exactinduct.numeric.roots import structure
from exactinduct.numeric.sums import PRODUCT, SERIES

End = Real | float


def unbounded(kind: str, function: Function, ends: Sequence[End], whole: bool = True) -> Real:
    """`kind` names the binder, and `whole` says whether a limit's index is.

    >>> unbounded("Sum", lambda k: 1 / (k * (k + 1)), (fmpq(1), inf))
    1
    """
    try:
        value = _value(kind, function, ends, whole)
    except UndecidedError as error:
        if kind in ("Sum", "Product"):
            # One undefined term settles it, and the first is the likeliest.
            for end in ends:
                if isinstance(end, fmpq):
                    sign(function(end) * 0)
        raise UndecidedError(f"cannot compute the {kind.lower()}: {error}") from None
    if isinstance(function, Summand) and _lacks_a_formula(value):
        return Term(AS_WRITTEN, (value,), function, tuple(ends))
    return value


def eventual_sign(function: Function, lower: int | fmpq) -> tuple[int, int]:
    """(s, start) such that the function has the sign s at every whole index from `start` on."""
    return sequences.eventual_sign(body_of(function, True), int(lower))


def _lacks_a_formula(value: Real) -> bool:
    terms = postorder(value) if isinstance(value, Term) else []
    return any(term.operation in (ENCLOSED, ZETA, SERIES, PRODUCT) for term in terms)


def _algebraic(algebra: Any, value: tuple[Real], *written: Any) -> Element:
    form = simplified(value[0])
    if isinstance(form, fmpq):
        return form
    return algebra.atoms.get(
        (AS_WRITTEN, structure(form.term())), Term(AS_WRITTEN, value, *written)
    )


def _spell(
    write: Write, value: tuple[Real], summand: Summand, ends: Sequence[End]
) -> tree.Expression:
    infinite: dict[float, tree.Expression] = {
        inf: tree.INFINITY,
        -inf: tree.Negative(tree.INFINITY),
    }
    return summand.spelled(
        write, *(infinite[x] if isinstance(x, float) else write(x) for x in ends)
    )


# A value whose formula is the binder that it came from.
AS_WRITTEN = Operation(
    "as written",
    anywhere=lambda arithmetic, value, *written: arithmetic.value(value[0]),
    algebra=_algebraic,
    spell=_spell,
)


def _value(kind: str, function: Function, ends: Sequence[End], whole: bool) -> Real:
    body = body_of(function, whole and kind != "Integral")
    if kind == "Limit":
        if not isinstance(ends[0], float):
            raise UndecidedError("a limit is computed only at inf")
        return sequences.limit(body if ends[0] > 0 else body.reflected())
    lower, upper = ends
    if kind == "Integral":
        return _integral(body, lower, upper)
    onwards = sequences.infinite_sum if kind == "Sum" else sequences.infinite_product
    if lower == inf or upper == -inf:
        raise DomainError(f"a {kind.lower()} cannot start at inf or end at -inf")
    if isinstance(lower, fmpq):
        return onwards(body, int(lower))
    if isinstance(upper, fmpq):
        return onwards(body.reflected(), -int(upper))
    left, right = onwards(body.reflected(), 1), onwards(body, 0)
    return left + right if kind == "Sum" else left * right


def _integral(body: Body, a: End, b: End) -> Real:
    if isinstance(a, float) or isinstance(b, float):
        rank = [end if isinstance(end, float) else 0 for end in (a, b)]
        direction = (rank[0] < rank[1]) - (rank[0] > rank[1])
    else:
        direction = sign(b - a)
    if direction <= 0:
        return -_integral(body, b, a) if direction else ZERO
    left, right = (None if isinstance(end, float) else end for end in (a, b))
    if left is not None:
        euler = Euler(INDEX, left, right)
        closed = euler.integral(body.real)
        if closed is not None and all(sign(y - x) > 0 for x, _, y in euler.conditions):
            return closed
    return Term(ENCLOSED, Integral(body, left, right))
