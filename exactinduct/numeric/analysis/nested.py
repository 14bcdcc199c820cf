"""Binders inside a body: put in closed form where they have one, and otherwise expanded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf, prod

from flint import arb, fmpq

from exactinduct.errors import DomainError, UndecidedError
from exactinduct.numeric import functions
from exactinduct.numeric.analysis import sequences
from exactinduct.numeric.analysis.body import INDEX, Body, Function
from exactinduct.numeric.analysis.closed_forms import Euler, rising_product
from exactinduct.numeric.analysis.constants import Constants
from exactinduct.numeric.analysis.expander import Expander, Factored
from exactinduct.numeric.analysis.expansions import Expansion, TooCoarseError
from exactinduct.numeric.analysis.inner import Binder, assuming, binder_of, substituted
from exactinduct.numeric.analysis.integrals import End, Integral
from exactinduct.numeric.analysis.monomials import Frame, TooEarlyError
from exactinduct.numeric.analysis.rational_parts import RationalParts, factors, summands
from exactinduct.numeric.analysis.rays import ENCLOSED, Ray
from exactinduct.numeric.analysis.series import Series, finite_product, finite_sum
from exactinduct.numeric.graph import (
    GIVEN,
    ONE,
    ZERO,
    Condition,
    Linear,
    Real,
    Term,
    add_all,
    conditions_of,
    divide,
    given,
    is_integer,
    postorder,
    rewritten,
    variable,
    variables,
)

_LONGEST_UNROLLED = 300
_OUTER = "outer index"


def body_of(function: Function, whole: bool) -> Body:
    return Body(partial(_with_closed_forms, function), _Nested, whole)


def _with_closed_forms(function: Function, index: Real) -> Real:
    real = function(index)
    return real if isinstance(index, fmpq) else rewritten(real, _closed)


def _closed(term: Term) -> Real:
    """An equal term with no binder, under conditions, or else the term itself."""
    binder = binder_of(term)
    found = None
    with suppress(DomainError, UndecidedError):
        if binder and binder.kind == "Integral":
            found = _closed_integral(binder)
        elif binder and binder.kind in ("Sum", "Product"):
            found = _closed_fold(_shifted(binder))
    return term if found is None else found


def _closed_integral(binder: Binder) -> Real | None:
    key, (a, b) = binder.fresh_key(), binder.ends
    if isinstance(a, float) or b == -inf:
        return None
    euler = Euler(key, a, None if isinstance(b, float) else b)
    value = euler.integral(_with_closed_forms(binder.function, variable(key)))
    return None if value is None else assuming(value, euler.conditions)


def _closed_fold(binder: Binder) -> Real | None:
    lower, upper = binder.ends
    if isinstance(lower, float) or upper == -inf:
        return None
    conditions = [
        Condition(ZERO, "integer", end) for end in binder.ends if not isinstance(end, float)
    ]
    if not isinstance(upper, float):
        count = upper - lower + 1
        conditions.append(Condition(ZERO, "<=", count))
        if isinstance(count, fmpq) and count <= _LONGEST_UNROLLED:
            parts = [rewritten(binder.function(lower + j), _closed) for j in range(int(count))]
            return assuming(
                add_all(parts) if binder.kind == "Sum" else prod(parts, start=ONE), conditions
            )
    if binder.kind == "Product":
        body = _alone(binder)
        closed = (
            None if isinstance(upper, float) else rising_product(body.real, INDEX, lower, count)
        )
        return None if closed is None else assuming(closed, conditions + _defined_from(body, lower))
    parts = []
    for outside, body in _separated(binder):
        found = sequences.closed_sum(body, int(lower) if isinstance(lower, fmpq) else 0)
        if found is None:
            return None
        start, antidifference = found
        conditions += _defined_from(body, lower)
        if isinstance(upper, float):
            Series(body)
            last = sequences.closed_limit(body)
        else:
            conditions.append(Condition(fmpq(start), "<=", upper))
            last = antidifference(upper + 1)
        if isinstance(lower, fmpq):
            first = antidifference(fmpq(start)) - finite_sum(body, int(lower), start - 1)
        else:
            conditions.append(Condition(fmpq(start), "<=", lower))
            first = antidifference(lower)
        parts.append(outside * (last - first))
    return assuming(add_all(parts), conditions)


def _defined_from(body: Body, lower: Real) -> list[Condition]:
    """That no divisor in a rational part of the body vanishes from `lower` on."""
    if isinstance(lower, fmpq):
        sequences.check_critical_terms(body, int(lower))
        return []
    points = RationalParts(INDEX).critical_points(body.real)
    return [Condition(k, "<", lower) for k in points if is_integer(k)]


def _shifted(binder: Binder) -> Binder:
    """With j + n as its index, if its body holds j and n only in that way."""
    key = binder.fresh_key()
    real = binder.function(variable(key))
    for term in postorder(real) if isinstance(real, Term) else ():
        if isinstance(term, Linear) and key in (slopes := term.arguments[0]) and len(slopes) > 1:
            shift = add_all(variable(x) * (c / slopes[key]) for x, c in slopes.items() if x != key)
            moved = substituted(real, key, variable(key) - shift)
            if variables(moved) == {key} and all((c / slopes[key]).q == 1 for c in slopes.values()):
                ends = tuple(end if isinstance(end, float) else end + shift for end in binder.ends)
                return binder._replace(function=partial(substituted, moved, key), ends=ends)
            break
    return binder


def _separated(binder: Binder) -> Iterator[tuple[Real, Body]]:
    """Pairs whose products total the body: a factor without its index, and one with no other."""
    key = binder.fresh_key()
    whole = binder.is_whole
    real = _with_closed_forms(binder.function, variable(key))
    if variables(real) <= {key}:
        yield ONE, body_of(partial(substituted, real, key), whole)
        return
    if conditions_of(real):
        raise _entangled(binder)
    for part in summands(real):
        sides: dict[bool, Real] = {True: ONE, False: ONE}
        for factor, exponent in factors(part):
            is_inside = key in variables(factor)
            if is_inside and variables(factor) != {key}:
                raise _entangled(binder)
            sides[is_inside] = (
                sides[is_inside] * factor if exponent > 0 else divide(sides[is_inside], factor)
            )
        yield sides[False], body_of(partial(substituted, sides[True], key), whole)


def _alone(binder: Binder) -> Body:
    (outside, body), *others = _separated(binder)
    if others or outside != ONE:
        raise _entangled(binder)
    return body


def _entangled(binder: Binder) -> UndecidedError:
    return UndecidedError(
        f"cannot follow an inner {binder.kind} whose terms move with the outer index"
    )


class _Parameters(Constants):
    """The constants of an inner limit, which may hold the outer index, once that is large.

    A limit depends on their signs alone, so those stand in for their sizes.
    """

    def __init__(self, outer: Expander, bits: int) -> None:
        super().__init__(bits)
        self._outer = outer

    def _expanded(self, real: Real) -> Expansion:
        return self._outer.expand(substituted(real, _OUTER, variable(INDEX))).tidy()

    def ball(self, real: Real) -> arb:
        return arb(self._expanded(real).sign()) if variables(real) else super().ball(real)

    def simplest(self, real: Real) -> Real:
        value = self._outer.as_constant(self._expanded(real)) if variables(real) else real
        return real if value is None else super().simplest(value)

    def floor(self, real: Real) -> fmpq:
        if variables(real := self.simplest(real)):
            raise UndecidedError(
                "cannot follow an inner Limit whose form moves with the outer index"
            )
        return super().floor(real)

    def exp(self, real: Real) -> Real:
        return functions.exp(real) if variables(real) else super().exp(real)


class _Nested(Expander):
    """Follows an inner binder with an end that tends to infinity, by its own expansion."""

    def open_term(self, term: Term) -> Factored | Expansion:
        binder = binder_of(term)
        if binder is None:
            return super().open_term(term)
        if binder.kind == "Limit":
            return self._limit(binder)
        try:
            return self._fold(_shifted(binder))
        except DomainError:
            # A part may diverge where the whole does not, or have a pole that no range reaches.
            raise _entangled(binder) from None

    def _limit(self, binder: Binder) -> Factored:
        if binder.ends != (inf,) or variables(binder.term) != {INDEX}:
            raise _entangled(binder)
        key = binder.fresh_key()

        def hoisted(term: Term) -> Real:
            if term.operation is not GIVEN:
                return term
            value, conditions = term.arguments
            inner = [c for c in conditions if key in variables(c.left) | variables(c.right)]
            self.require(c for c in conditions if c not in inner)
            return given(value, inner)

        real = rewritten(binder.function(variable(key)), hoisted)
        real = substituted(real, INDEX, variable(_OUTER))
        body = body_of(partial(substituted, real, key), binder.is_whole)
        value = sequences.limit(body, partial(_Parameters, self))
        return self.factored(substituted(value, _OUTER, variable(INDEX)))

    def _fold(self, binder: Binder) -> Factored | Expansion:
        if (
            binder.kind not in ("Sum", "Product", "Integral")
            or binder.ends[0] in (inf, -inf)
            or binder.ends[1] == -inf
        ):
            raise _entangled(binder)
        lower, upper = binder.ends
        assert not isinstance(lower, float)
        if binder.kind != "Integral":
            self.require(
                Condition(ZERO, "integer", end) for end in binder.ends if not isinstance(end, float)
            )
            upper = upper + 1
        if not isinstance(upper, float):
            self.require([Condition(lower, "<=", upper)])
        if binder.kind == "Product":
            return self._product(_alone(binder), lower, upper)
        total = Expansion(self.frame, [])
        for outside, body in _separated(binder):
            total += self.expand(outside) * self._total(body, lower, upper)
        return total

    def _product(self, body: Body, lower: Real, stop: Real | float) -> Factored:
        head: Real = ONE
        direction, start = sequences.eventual_sign(
            body, int(lower) if isinstance(lower, fmpq) else 0
        )
        if direction <= 0:
            raise UndecidedError("cannot follow an inner Product whose factors are not positive")
        if isinstance(lower, fmpq):
            head, lower = finite_product(body, int(lower), start - 1), fmpq(start)
        return Factored(self.expand(head), self._total(body.then(functions.log), lower, stop))

    def _total(self, body: Body, lower: Real, stop: Real | float) -> Expansion:
        """The sum over lower <= k < stop if the index is whole, and otherwise the integral."""
        is_endless = isinstance(stop, float)
        ray = Series(body, is_endless) if body.whole else End(body, (ONE, 1, ZERO), is_endless)
        if isinstance(stop, float):
            return -self._primitive(ray, body, lower)
        return self._primitive(ray, body, stop) - self._primitive(ray, body, lower)

    def _primitive(self, ray: Series | End, body: Body, end: Real) -> Expansion:
        if not variables(end):
            if isinstance(ray, Series):
                sequences.check_critical_terms(body, int(end))  # type: ignore[arg-type]
                return -self.expand(ray.from_index(int(end)))  # type: ignore[arg-type]
            return -self.expand(Term(ENCLOSED, Integral(body, end, None, must_converge=False)))
        if isinstance(ray, End) or ray.period == 1:
            return self._composed(ray, self.expand(end))
        blocks = self.floor(self.expand(end / ray.period))
        left_over = self.as_constant(self.expand(end) - blocks.scaled(fmpq(ray.period)))
        if not isinstance(left_over, fmpq):
            raise TooCoarseError
        terms = (self.expand(body(end - j)) for j in range(1, int(left_over) + 1))
        return sum(terms, self._composed(ray, blocks))

    def _composed(self, ray: Ray, y: Expansion) -> Expansion:
        c, monomial, relative = y.split()
        constants = self.frame.constants
        if monomial <= self.frame.one or constants.sign(c) < 0:
            raise UndecidedError(
                "cannot follow an inner binder whose moving end does not tend to inf"
            )
        least = constants.ball(c) * (1 - relative.reach()) / monomial.inverse.peak
        if not least > 2:
            raise TooEarlyError
        return ray.primitive(Frame(arb(least).log().lower(), self.frame.length, constants)).of(y)
