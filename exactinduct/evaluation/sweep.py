"""One expression at many points.

The expression is traced once with its variables left free. Each part of the resulting term is
then computed as seldom as its variables allow, a whole line of cells at a time. A cell where that
formula does not apply, or does not decide the rounding, is evaluated on its own.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import repeat
from typing import Any

from flint import arb, fmpq

from exactinduct.errors import DomainError, ExactInductError, UndecidedError
from exactinduct.evaluation.evaluate import evaluate, meaning_of, to_tree
from exactinduct.language.tree import Expression
from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.arithmetic.exact import QUICK_BITS, Exact
from exactinduct.numeric.functions.gammas import OPEN_GAMMA_RATIO, gamma
from exactinduct.numeric.graph import (
    HOLDS,
    ONE,
    Real,
    Term,
    conditions_of,
    postorder,
    rewritten,
    variable,
    variables,
)
from exactinduct.numeric.operation import Element, Operation
from exactinduct.numeric.program import has_open_sum
from exactinduct.numeric.rational import Rational
from exactinduct.numeric.rounding import Rounded, Rounding
from exactinduct.value import Value

# The error stands where the expression is undefined, or where that or its rounding is undecided.
Cell = Rounded | Rational | DomainError | UndecidedError

_OPERATORS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
}
_FAILED = arb.nan()
_EXTRA_BITS = 24


class Sweep:
    """The cells along `axis`, for one setting of the other variables at a time.

    Values of variables are as for `evaluate`. With no `rounding`, cells are exact.
    """

    def __init__(
        self,
        expression: str | Expression,
        axis: str,
        points: Sequence[Any],
        rounding: Rounding | None,
        bindings: Mapping[str, Any] | None = None,
    ) -> None:
        self.expression, self.axis, self.rounding = to_tree(expression), axis, rounding
        self.points = [meaning_of(point) for point in points]
        self.bindings = {name: meaning_of(value) for name, value in (bindings or {}).items()}
        self._traces: dict[tuple[Any, ...], _Trace | None] = {}

    def value(self, index: int, setting: Mapping[str, Any] | None = None) -> Value:
        """The cell at one point, unrounded."""
        bindings = {**self.bindings, **(setting or {}), self.axis: self.points[index]}
        return evaluate(self.expression, bindings)

    def cells(self, setting: Mapping[str, Any] | None = None) -> list[Cell]:
        setting = {name: meaning_of(value) for name, value in (setting or {}).items()}
        found: list[Any] = [None] * len(self.points)
        bits = self.rounding.bits + _EXTRA_BITS if self.rounding else 64
        with Precision(bits):
            if trace := self._trace(setting, bits):
                line = trace.line(setting)
                if self.rounding:
                    found = self.rounding.each(line)
                else:
                    found = [
                        Rational.from_coprime(x.p, x.q) if type(x) is fmpq else None for x in line
                    ]
        return [self._alone(i, setting) if cell is None else cell for i, cell in enumerate(found)]

    def _alone(self, index: int, setting: Mapping[str, Any]) -> Cell:
        try:
            value = self.value(index, setting)
            return value.rounded_by(self.rounding) if self.rounding else value.exact()
        except (DomainError, UndecidedError) as error:
            error.__context__ = None
            return error.with_traceback(None)

    def _trace(self, setting: Mapping[str, Any], bits: int) -> "_Trace | None":
        """Rational variables stay free in a trace; any others are built into it."""
        fixed = {name: value for name, value in setting.items() if not isinstance(value, fmpq)}
        key = tuple((name, fixed.get(name)) for name in setting)
        if key not in self._traces:
            free = {name: variable(name) for name in (*setting, self.axis) if name not in fixed}
            trace = None
            try:
                real = evaluate(self.expression, {**self.bindings, **fixed, **free}).real_term
                if variables(real) <= free.keys() and not has_open_sum(real):
                    trace = _Trace(real, self.axis, self.points, bits if self.rounding else None)
            except ExactInductError:
                pass
            self._traces = {key: trace}
        return self._traces[key]


class _Trace:
    """A term's value along the axis is a list, or one element if the axis does not enter it."""

    def __init__(self, real: Real, axis: str, points: list[Any], bits: int | None) -> None:
        self.real, self.axis = rewritten(real, _single_gammas) if bits else real, axis
        real = self.real
        self.points = [point if isinstance(point, fmpq) else _FAILED for point in points]
        self.arithmetic = Balls(bits) if bits else Exact(8 * QUICK_BITS)
        self.checks = [(c.right - c.left, HOLDS[c.operator]) for c in conditions_of(real)]
        terms: dict[Term, None] = {}
        for root in (real, *(gap for gap, _ in self.checks)):
            terms |= dict.fromkeys(postorder(root, terms) if isinstance(root, Term) else ())
        self.known: dict[Term, Any] = {}
        self.changing: list[Term] = []
        for term in terms:
            names = term.arguments[0].keys() if term.operation == "linear" else set()
            below = (a for a in term.arguments if isinstance(a, Term))
            if names - {axis} or any(a not in self.known for a in below):
                self.changing.append(term)
            else:
                self.known[term] = self._compute(term, {})
        self.invalid = {i for i, point in enumerate(self.points) if point is _FAILED}
        self.invalid |= self._failing([check for check in self.checks if check[0] in self.known])
        self.checks = [check for check in self.checks if check[0] not in self.known]

    def line(self, setting: Mapping[str, fmpq]) -> list[Element]:
        """The value at each point, or a ball that is not finite where the formula fails."""
        for term in self.changing:
            self.known[term] = self._compute(term, setting)
        value = self._lookup(self.real)
        line = list(value) if type(value) is list else [value] * len(self.points)
        for index in self.invalid | self._failing(self.checks):
            line[index] = _FAILED
        return line

    def _lookup(self, argument: Any) -> Any:
        return self.known[argument] if isinstance(argument, Term) else argument

    def _failing(self, checks: list[tuple[Real, Callable[[Element], bool]]]) -> set[int]:
        failing: set[int] = set()
        for gap, holds in checks:
            value = self._lookup(gap)
            if type(value) is list:
                failing.update(i for i, x in enumerate(value) if not holds(x))
            elif not holds(value):
                return set(range(len(self.points)))
        return failing

    def _compute(self, term: Term, setting: Mapping[str, fmpq]) -> Any:
        operation, arguments = term.operation, [self._lookup(a) for a in term.arguments]
        if operation == "given":
            return arguments[0]
        if operation == "linear":
            coefficients, constant = arguments
            offset = sum(
                (c * setting[x] for x, c in coefficients.items() if x != self.axis), constant
            )
            slope = coefficients.get(self.axis)
            if slope is None:
                return offset
            return (
                [x + offset for x in self.points]
                if slope == 1
                else [slope * x + offset for x in self.points]
            )
        if operation == "gamma_ratio" or not any(type(a) is list for a in arguments):
            return self._apply(operation, *arguments)
        count = len(self.points)
        lines = [a if type(a) is list else [a] * count for a in arguments]
        if operation in _OPERATORS:
            with suppress(ZeroDivisionError):
                return reduce(lambda x, y: list(map(_OPERATORS[operation], x, y)), lines)
        if operation.line and isinstance(self.arithmetic, Balls):
            quick = zip(operation.line(self.arithmetic, *lines), *lines, strict=True)
            return [self._apply(operation, *cell) if x is None else x for x, *cell in quick]
        return list(map(self._apply, repeat(operation), *lines))

    def _apply(self, operation: Operation, *arguments: Element) -> Element:
        self.arithmetic.known.clear()
        if any(type(a) is arb and not a.is_finite() for a in arguments):
            return _FAILED
        try:
            return self.arithmetic.apply(operation, *arguments)
        except ExactInductError:
            return _FAILED


def _single_gammas(term: Term) -> Real:
    """Each gamma function of a ratio on its own, so that it follows only its own variables."""
    if term.operation is not OPEN_GAMMA_RATIO:
        return term
    count, *arguments = term.arguments
    ratio: Real = ONE
    for position, x in sorted(enumerate(arguments), key=lambda pair: len(variables(pair[1]))):
        ratio = ratio * gamma(x) if position < count else ratio / gamma(x)
    return ratio
