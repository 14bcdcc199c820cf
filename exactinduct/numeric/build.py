"""From syntax trees to terms."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import (
    DomainError,
    ExactInductError,
    InputError,
    LimitError,
    NotRationalError,
    UndecidedError,
    brief,
)
from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.numeric import functions
from exactinduct.numeric.arithmetic.exact import FULL_BITS, quick_exact
from exactinduct.numeric.decide import simplified
from exactinduct.numeric.functions import LARGEST_ARGUMENT_BITS
from exactinduct.numeric.graph import (
    ONE,
    OPEN_SUM,
    ZERO,
    Condition,
    FreeVariableError,
    Linear,
    Real,
    Term,
    add_all,
    conditions_of,
    divide,
    given,
    is_integer,
    variable,
    variables,
)
from exactinduct.numeric.operation import Write
from exactinduct.numeric.program import Program
from exactinduct.numeric.sums import SERIES

_LONGEST_UNROLLED_OPEN_SUM = 8


def narrow(real: Real) -> Real:
    """A rational in place of a term that has a rational value of moderate length."""
    if isinstance(real, fmpq | Linear):
        return real
    budget = 4 * LARGEST_ARGUMENT_BITS
    with suppress(FreeVariableError, LimitError, NotRationalError, UndecidedError):
        value = quick_exact(real, budget)
        simplest = simplified(real, budget) if value is None else value
        return simplest if isinstance(simplest, fmpq) else real
    return real


class Translator:
    """Reads the mathematics of the language. A subclass adds the model's words."""

    def __init__(self, bindings: Mapping[str, Any], repeats: int = 1) -> None:
        self.bindings = bindings
        self.repeats = repeats

    def meaning(self, node: Expression) -> Any:
        """What a node stands for. In a subclass this may be a prior or a list."""
        return getattr(self, _METHODS[type(node)])(node)

    def number(self, node: Expression) -> Real:
        meaning = self.meaning(node)
        if not isinstance(meaning, Real):
            raise InputError(f"{brief(to_text(node))} stands where a finite number is needed")
        return meaning

    def _literal(self, node: tree.Number) -> Real:
        return node.value

    def _variable(self, node: tree.Variable) -> Any:
        bound = self.bindings.get(node.name)
        return variable(node.name) if bound is None else bound

    def _add(self, node: tree.Add) -> Real:
        return _bounded(add_all(map(self.number, node.terms)))

    def _negative(self, node: tree.Negative) -> Real:
        return -self.number(node.operand)

    def _multiply(self, node: tree.Multiply) -> Real:
        product: Real = ONE
        for factor in node.factors:
            if type(factor) is tree.Reciprocal:
                product = _bounded(divide(product, self.number(factor.operand)))
            else:
                product = _bounded(product * self.number(factor))
        return product

    def _reciprocal(self, node: tree.Reciprocal) -> Real:
        return divide(ONE, self.number(node.operand))

    def _power(self, node: tree.Power) -> Real:
        return functions.power(self.number(node.base), narrow(self.number(node.exponent)))

    def _items(self, node: tree.Items) -> Any:
        return tuple(map(self.number, node.items))

    def _constant(self, node: tree.Constant) -> Any:
        return functions.PI if node.name == "pi" else self.word(node)

    def _call(self, node: tree.Call) -> Any:
        function = functions.FUNCTIONS.get(node.function)
        if function is None or node.function == "beta":
            return self.word(node)
        arguments = [self.number(argument) for argument in node.arguments]
        return function(*(arguments if node.function in ("log", "exp") else map(narrow, arguments)))

    def word(self, node: tree.Constant | tree.Call) -> Any:
        raise InputError(f"{brief(to_text(node))} stands where a plain number is needed")

    def _sum(self, node: tree.Binder) -> Real:
        if node.kind != "Sum":
            raise UndecidedError(f"cannot compute {node.kind}")
        lower, upper = (narrow(self.number(end)) for end in node.bounds)
        if not all(is_integer(limit) or variables(limit) for limit in (lower, upper)):
            raise DomainError("the limits of a sum must be integers")
        outer = [self._variable(tree.Variable(name)) for name in _outer_names(node)]
        if isinstance(lower, Term) or isinstance(upper, Term):
            return self._open_sum(node, lower, upper)
        count = int(upper - lower) + 1
        if count <= 0:
            return ZERO
        if count * self.repeats > limits.SUM_TERMS:
            raise LimitError(f"the sum has more than {limits.SUM_TERMS:,} terms")
        summand = Summand(type(self), self.bindings, node, count * self.repeats)
        if not variables_within(outer):
            return Term(SERIES, summand, int(lower), int(upper))
        if count * self.repeats > _LONGEST_UNROLLED_OPEN_SUM:
            return self._open_sum(node, lower, upper)
        return add_all(summand(lower + offset) for offset in range(count))

    def _open_sum(self, node: tree.Binder, lower: Real, upper: Real) -> Real:
        taken = _outer_names(node).union(map(str, variables_within(self.bindings.values())))
        index = tree.fresh_name(node.index, taken)
        body = Summand(type(self), self.bindings, node, self.repeats)(variable(index))
        return open_sum(body, index, lower, upper)


def variables_within(meanings: Iterable[Any]) -> frozenset[Hashable]:
    """The free variables of reals, of lists of them, and of priors."""
    found: frozenset[Hashable] = frozenset()
    for meaning in meanings:
        if isinstance(meaning, Term):
            found |= variables(meaning)
        elif isinstance(meaning, tuple):
            found |= variables_within(meaning)
        elif not isinstance(meaning, fmpq):
            found |= getattr(meaning, "free_variables", frozenset())
    return found


def open_sum(body: Real, index: str, lower: Real, upper: Real) -> Real:
    """A sum with free variables. A linear bound on the index holds if it holds at both ends."""

    def at(side: Real, end: Real) -> Real:
        slope = side.arguments[0].get(index) if isinstance(side, Linear) else None
        return side if slope is None else side - variable(index) * slope + end * slope

    conditions = [Condition(lower - 1, "<=", upper)]
    for condition in conditions_of(body):
        left, operator, right = condition
        bound = [side for side in (left, right) if index in variables(side)]
        if not bound:
            conditions.append(condition)
            continue
        if operator == "!=" or not all(isinstance(side, Linear) for side in bound):
            raise InputError(f"no one formula holds for every {index} in the sum; give numbers")
        ends = (lower, lower + 1) if operator == "integer" else (lower, upper)
        conditions += [Condition(at(left, end), operator, at(right, end)) for end in ends]
    return given(Term(OPEN_SUM, (body,), index, lower, upper), conditions)


class Summand(NamedTuple):
    """The term of a sum, as a function of its index."""

    translator: type[Translator]
    bindings: Mapping[str, Any]
    node: tree.Binder
    repeats: int

    def __call__(self, index: Real) -> Real:
        bindings = {**self.bindings, self.node.index: index}
        return self.translator(bindings, self.repeats).number(self.node.body)

    def program(self) -> Program | None:
        try:
            return Program.compile(self(variable(self.node.index)), [self.node.index])
        except ExactInductError:
            return None

    def spelled(self, write: Write, *bounds: Expression) -> Expression:
        index = self.node.index
        return tree.Binder(self.node.kind, write(self(variable(index))), index, bounds)


def _outer_names(node: tree.Binder) -> frozenset[str]:
    return tree.free_variables(node.body) - {node.index}


def _bounded(real: Real) -> Real:
    if isinstance(real, fmpq) and real.height_bits() > FULL_BITS // 8:
        raise LimitError(f"a number in the expression has over {limits.EXACT_DIGITS // 8:,} digits")
    return real


_METHODS = {
    tree.Number: "_literal",
    tree.Variable: "_variable",
    tree.Constant: "_constant",
    tree.Add: "_add",
    tree.Multiply: "_multiply",
    tree.Negative: "_negative",
    tree.Reciprocal: "_reciprocal",
    tree.Power: "_power",
    tree.Call: "_call",
    tree.Items: "_items",
    tree.Binder: "_sum",
}
