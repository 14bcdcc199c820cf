"""What every arithmetic shares: the walk over a term, field operations and finite sums."""

from collections.abc import Hashable, Sequence
from typing import Any, Protocol

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, InputError, LimitError
from exactinduct.numeric import functions
from exactinduct.numeric.graph import ONE, ZERO, Condition, Real, Term, postorder
from exactinduct.numeric.program import Program
from exactinduct.numeric.series.term_ratios import term_ratio

# An `fmpq`, or the arithmetic's own kind of number. Rationals stay rational as long as they can.
Element = Any
_DEEPEST_RECURSION = 40
_SHORTEST_COMPILED_SUM = 12


class Summand(Protocol):
    def __call__(self, index: Real) -> Real:
        """The term of a sum at one value of its index."""

    def program(self) -> Program | None:
        """The same for every index at once, if it compiles."""


class FreeVariableError(InputError):
    """A number was asked of a formula that still has variables."""


class Arithmetic:
    """Evaluates terms. Each operation of a term is the method of that name."""

    def __init__(self) -> None:
        self.known: dict[Term, Element] = {}
        self.repeats = 1
        self.steps = 0

    def value(self, real: Real, depth: int = 0) -> Element:
        if isinstance(real, fmpq):
            return real
        known = self.known
        if real not in known:
            if depth > _DEEPEST_RECURSION:
                for term in postorder(real, known):
                    self.value(term)
                return known[real]
            arguments = list(real.arguments)
            for position, argument in enumerate(arguments):
                if isinstance(argument, Term):
                    arguments[position] = self.value(argument, depth + 1)
            self.steps += 1
            known[real] = getattr(self, real.operation)(*arguments)
        return known[real]

    def run(self, program: Program, values: Sequence[int]) -> Element:
        return program.run(self, values)

    def add(self, *parts: Element) -> Element:
        return sum(parts[1:], parts[0])

    def subtract(self, left: Element, right: Element) -> Element:
        return left - right

    def multiply(self, left: Element, right: Element) -> Element:
        return left * right

    def divide(self, numerator: Element, denominator: Element) -> Element:
        if isinstance(denominator, fmpq) and not denominator:
            raise DomainError("division by zero")
        return numerator / denominator

    def quotient(self, top: int, bottom: int) -> Element:
        return fmpq(top, bottom)

    def afford_products(self, bits: int) -> None:
        """`bits` is the length of all the factors that a sum by term ratio multiplies."""
        if bits * self.repeats > limits.SUM_FACTOR_BITS:
            raise LimitError("the sum is too long for terms with such large factors")

    def series(self, summand: Summand, lower: int, upper: int) -> Element:
        program = summand.program() if upper - lower >= _SHORTEST_COMPILED_SUM else None
        ratio = term_ratio(program.real) if program else None
        if program is None or ratio is None:
            return self._term_by_term(summand, program, lower, upper)
        parts = []
        for first, last in ratio.stretches(lower, upper):
            if not program.applies_throughout(first, last):
                parts.append(self._term_by_term(summand, program, first, last))
                continue
            term = program.run(self, (first,))
            is_zero = isinstance(term, fmpq) and not term
            parts.append(
                term if is_zero else self.multiply(term, ratio.multiple(self, first, last))
            )
        return self.add(*parts)

    def _term_by_term(
        self, summand: Summand, program: Program | None, lower: int, upper: int
    ) -> Element:
        """Sums in a balanced tree, last term first, so that a sum too large fails early."""
        count = upper - lower + 1
        outer = self.known, self.repeats
        shared = {term: self.value(term) for _, term in program.constants} if program else {}
        self.repeats *= count
        partial: list[Element] = []
        try:
            for done, index in enumerate(range(upper, lower - 1, -1), 1):
                self.known = shared.copy()
                if program and program.applies((index,)):
                    total = program.run(self, (index,))
                else:
                    total = self.value(summand(fmpq(index)))
                for _ in range((done & -done).bit_length() - 1):
                    total = self.add(partial.pop(), total)
                partial.append(total)
        finally:
            self.known, self.repeats = outer
        return self.add(ZERO, *reversed(partial))

    def gamma_ratio(self, top: Sequence[fmpq], bottom: Sequence[fmpq]) -> Element:
        raise NotImplementedError

    def open_gamma_ratio(self, count: int, *arguments: Element) -> Element:
        """The first `count` arguments are those of the numerator."""
        for x in arguments:
            if type(x) is not fmpq or x.p <= 0:
                break
        else:
            return self.gamma_ratio(arguments[:count], arguments[count:])
        ratio: Element = ONE
        for position, x in enumerate(arguments):
            ratio = (self.multiply if position < count else self.divide)(ratio, self.gamma(x))
        return ratio

    def gamma(self, x: Element) -> Element:
        return self._special("gamma", x)

    def binomial(self, x: Element, k: Element) -> Element:
        return self._special("binomial", x, k)

    def rising(self, x: Element, k: Element) -> Element:
        return self._special("rising", x, k)

    def power(self, base: Element, exponent: Element) -> Element:
        return self._special("power", base, exponent)

    def log(self, x: Element) -> Element:
        return self._special("log", x)

    def exp(self, x: Element) -> Element:
        return self._special("exp", x)

    def _special(self, operation: str, *arguments: Element) -> Element:
        """At rational arguments the conventions of `functions` come first."""
        if all(isinstance(argument, fmpq) for argument in arguments):
            real = functions.BY_OPERATION[operation](*arguments)  # type: ignore[operator]
            if isinstance(real, fmpq) or real.operation != operation:
                return self.value(real)
        return getattr(self, "general_" + operation)(*arguments)

    def linear(self, coefficients: dict[Hashable, fmpq], constant: fmpq) -> Element:
        raise FreeVariableError(f"{next(iter(coefficients))} has no value")

    def given(self, value: Element, conditions: tuple[Condition, ...]) -> Element:
        """Conditions are on free variables, so walking them finds the one with no value."""
        for left, _, right in conditions:
            self.value(left - right)
        return value

    def open_sum(self, body: tuple[Real], index: str, lower: Element, upper: Element) -> Element:
        raise FreeVariableError("the sum has a variable with no value")
