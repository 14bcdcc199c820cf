"""One formula at a whole line of points: the machinery of tables and of arrays.

Each part of the term is computed as seldom as its variables allow, a line at a time.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from itertools import repeat
from typing import Any

from flint import arb, fmpq

from exactinduct.errors import ExactInductError
from exactinduct.numeric.arithmetic.balls import Balls
from exactinduct.numeric.arithmetic.exact import QUICK_BITS, Exact
from exactinduct.numeric.functions.gammas import GAMMA, GAMMA_RATIO, OPEN_GAMMA_RATIO
from exactinduct.numeric.graph import (
    ADD,
    DIVIDE,
    GIVEN,
    HOLDS,
    LINEAR,
    MULTIPLY,
    ONE,
    SUBTRACT,
    Real,
    Term,
    conditions_of,
    postorder,
    rewritten,
    variables,
)
from exactinduct.numeric.operation import Element, Operation
from exactinduct.numeric.program import has_open_sum
from exactinduct.numeric.rational import Rational

# The bits beyond a rounding's own that leave few cells of a line undecided.
EXTRA_BITS = 24
_FAILED = arb.nan()
_OPERATORS = {
    ADD: operator.add,
    SUBTRACT: operator.sub,
    MULTIPLY: operator.mul,
    DIVIDE: operator.truediv,
}


def traced(build: Callable[[], Real], names: set[str]) -> Real | None:
    """The formula that `build` gives, if it has one in just these variables."""
    with suppress(ExactInductError):
        real = build()
        if variables(real) <= names and not has_open_sum(real):
            return real
    return None


def exact_cells(line: list[Element]) -> list[Rational | None]:
    return [Rational.from_coprime(x.p, x.q) if type(x) is fmpq else None for x in line]


class Trace:
    """`axes` holds the `count` points of the variables that are the same on every line.

    With `bits` it works in balls, under `Precision(bits)`, and otherwise exactly. A term's value
    along the line is a list, or one element if it does not vary.
    """

    def __init__(
        self, real: Real, axes: Mapping[str, list[Any]], count: int, bits: int | None
    ) -> None:
        self.real = real = rewritten(real, _single_gammas) if bits else real
        self.count = count
        self.arithmetic = Balls(bits) if bits else Exact(8 * QUICK_BITS)
        conditions = _distinct(conditions_of(real))
        checks = [(c.right - c.left, HOLDS[c.operator]) for c in conditions]
        terms: dict[Term, None] = {}
        for root in (real, *(gap for gap, _ in checks)):
            terms |= dict.fromkeys(postorder(root, terms) if isinstance(root, Term) else ())
        self.known: dict[Term, Any] = {}
        self.changing: list[Term] = []
        self.axes, self.invalid = _rational(axes, count)
        for term in terms:
            names = term.arguments[0].keys() if term.operation is LINEAR else set()
            below = (a for a in term.arguments if isinstance(a, Term))
            if names - axes.keys() or any(a not in self.known for a in below):
                self.changing.append(term)
            else:
                self.known[term] = self._compute(term, self.axes)
        self.invalid |= self._failing([check for check in checks if self._is_known(check[0])])
        self.checks = [check for check in checks if not self._is_known(check[0])]

    def line(self, setting: Mapping[str, Any]) -> list[Element]:
        """The value at each point, or a ball that is not finite where the formula fails.

        The setting gives each other variable one value, or a list.
        """
        values, invalid = _rational(setting, self.count)
        values |= self.axes
        for term in self.changing:
            self.known[term] = self._compute(term, values)
        value = self._lookup(self.real)
        line = list(value) if type(value) is list else [value] * self.count
        for index in self.invalid | invalid | self._failing(self.checks):
            line[index] = _FAILED
        return line

    def _is_known(self, real: Real) -> bool:
        return isinstance(real, fmpq) or real in self.known

    def _lookup(self, argument: Any) -> Any:
        return self.known[argument] if isinstance(argument, Term) else argument

    def _failing(self, checks: list[tuple[Real, Callable[[Element], bool]]]) -> set[int]:
        failing: set[int] = set()
        for gap, holds in checks:
            value = self._lookup(gap)
            if type(value) is not list:
                failing.update(() if holds(value) else range(self.count))
            elif not all(map(holds, value)):
                failing.update(i for i, x in enumerate(value) if not holds(x))
        return failing

    def _compute(self, term: Term, values: Mapping[str, Any]) -> Any:
        operation, arguments = term.operation, [self._lookup(a) for a in term.arguments]
        if operation is GIVEN:
            return arguments[0]
        if operation is LINEAR:
            return _linear(*arguments, values)  # type: ignore[call-arg]
        if operation is GAMMA_RATIO or not any(type(a) is list for a in arguments):
            return self._apply(operation, *arguments)
        lines = [a if type(a) is list else [a] * self.count for a in arguments]
        if operation in _OPERATORS:
            with suppress(ZeroDivisionError):
                return reduce(lambda x, y: list(map(_OPERATORS[operation], x, y)), lines)
        if operation.line and isinstance(self.arithmetic, Balls):
            with suppress(ExactInductError):
                quick = zip(operation.line(self.arithmetic, *lines), *lines, strict=True)
                return [self._apply(operation, *c[1:]) if c[0] is None else c[0] for c in quick]
        return list(map(self._apply, repeat(operation), *lines))

    def _apply(self, operation: Operation, *arguments: Element) -> Element:
        self.arithmetic.known.clear()
        for argument in arguments:
            if type(argument) is arb and not argument.is_finite():
                return _FAILED
        try:
            return self.arithmetic.apply(operation, *arguments)
        except ExactInductError:
            return _FAILED


def _rational(values: Mapping[str, Any], count: int) -> tuple[dict[str, Any], set[int]]:
    """With a stand-in for whatever is not rational, and the points where one stands."""
    kept: dict[str, Any] = {}
    invalid: set[int] = set()
    for name, value in values.items():
        if type(value) is list:
            invalid.update(i for i, x in enumerate(value) if type(x) is not fmpq)
            kept[name] = [x if type(x) is fmpq else ONE for x in value]
        else:
            invalid.update(() if type(value) is fmpq else range(count))
            kept[name] = value if type(value) is fmpq else ONE
    return kept, invalid


def _linear(coefficients: dict[str, fmpq], constant: fmpq, values: Mapping[str, Any]) -> Any:
    lines = [(values[x], c) for x, c in coefficients.items() if type(values[x]) is list]
    total: Any = sum(
        (values[x] * c for x, c in coefficients.items() if type(values[x]) is not list), constant
    )
    for line, slope in lines:
        so_far = total if type(total) is list else repeat(total)
        scaled = line if abs(slope) == 1 else [x * slope for x in line]
        total = list(map(operator.sub if slope == -1 else operator.add, so_far, scaled))
    return total


def _distinct(conditions: list[Any]) -> list[Any]:
    """A query asks the same of its arguments many times."""

    def key(side: Real) -> object:
        return str(side.arguments) if getattr(side, "operation", None) is LINEAR else side  # type: ignore[union-attr]

    return list({(key(c.left), c.operator, key(c.right)): c for c in conditions}.values())


def _single_gammas(term: Term) -> Real:
    """Each gamma function of a ratio on its own, so that it follows only its own variables."""
    if term.operation is not OPEN_GAMMA_RATIO:
        return term
    count, *arguments = term.arguments
    ratio: Real = ONE
    for position, x in sorted(enumerate(arguments), key=lambda pair: len(variables(pair[1]))):
        ratio = ratio * Term(GAMMA, x) if position < count else ratio / Term(GAMMA, x)
    return ratio
