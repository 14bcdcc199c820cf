"""What every arithmetic shares: the walk over a term, field operations and finite sums."""

from collections.abc import Callable, Hashable
from typing import Any

from flint import fmpq

from exactinduct.errors import DomainError, InputError
from exactinduct.numeric import functions
from exactinduct.numeric.terms import ZERO, Condition, Real, Term, postorder

# An `fmpq`, or the arithmetic's own kind of number. Rationals stay rational as long as they can.
Element = Any


class FreeVariableError(InputError):
    """A number was asked of a formula that still has variables."""


class Arithmetic:
    """Evaluates terms. Each operation of a term is the method of that name."""

    def __init__(self) -> None:
        self.known: dict[Term, Element] = {}
        self.repeats = 1
        self.steps = 0

    def value(self, real: Real) -> Element:
        if isinstance(real, fmpq):
            return real
        known = self.known
        if real not in known:
            for term in postorder(real, known):
                arguments = [known[a] if isinstance(a, Term) else a for a in term.arguments]
                known[term] = self.apply(term.operation, arguments)
        return known[real]

    def apply(self, operation: str, arguments: list[Element]) -> Element:
        self.steps += 1
        return getattr(self, operation)(*arguments)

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

    def series(self, summand: Callable[[fmpq], Real], lower: int, upper: int) -> Element:
        """Sums in a balanced tree, last term first, so that a sum too large fails early."""
        outer = self.known, self.repeats
        self.repeats *= upper - lower + 1
        partial: list[Element] = []
        try:
            for count, index in enumerate(range(upper, lower - 1, -1), 1):
                self.known = {}
                total = self.value(summand(fmpq(index)))
                for _ in range((count & -count).bit_length() - 1):
                    total = self.add(partial.pop(), total)
                partial.append(total)
        finally:
            self.known, self.repeats = outer
        return self.add(ZERO, *reversed(partial))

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
