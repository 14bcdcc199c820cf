"""Syntax trees. They record what was written: nothing is cancelled or evaluated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from flint import fmpq


@dataclass(frozen=True, slots=True)
class Number:
    value: fmpq


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """`pi`, `inf` or a named prior."""

    name: str


@dataclass(frozen=True, slots=True)
class Add:
    """`a - b` is `Add((a, Negative(b)))`."""

    terms: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Multiply:
    """`a / b` is `Multiply((a, Reciprocal(b)))`."""

    factors: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Negative:
    operand: Expression


@dataclass(frozen=True, slots=True)
class Reciprocal:
    operand: Expression


@dataclass(frozen=True, slots=True)
class Power:
    base: Expression
    exponent: Expression


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Items:
    """A list in square brackets."""

    items: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Sum:
    """`index` is bound in `term` only, not in the limits."""

    term: Expression
    index: str
    lower: Expression
    upper: Expression


Expression = (
    Number
    | Variable
    | Constant
    | Add
    | Multiply
    | Negative
    | Reciprocal
    | Power
    | Call
    | Items
    | Sum
)


@dataclass(frozen=True, slots=True)
class Relation:
    """`operator` is one of `==`, `!=`, `<`, `<=`, `>`, `>=`."""

    left: Expression
    operator: str
    right: Expression


def children(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Add(parts) | Multiply(parts) | Call(_, parts) | Items(parts):
            return parts
        case Negative(operand) | Reciprocal(operand):
            return (operand,)
        case Power(base, exponent):
            return (base, exponent)
        case Sum(term, _, lower, upper):
            return (term, lower, upper)
    return ()


def map_children(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The same node over changed children. It takes no notice of a sum's bound index."""
    parts = tuple(change(child) for child in children(node))
    match node:
        case Add() | Multiply() | Items():
            return type(node)(parts)
        case Negative() | Reciprocal():
            return type(node)(parts[0])
        case Power():
            return Power(*parts)
        case Call(function):
            return Call(function, parts)
        case Sum(_, index):
            return Sum(parts[0], index, parts[1], parts[2])
    return node


def walk(node: Expression) -> Iterator[Expression]:
    """Every node, parents first and left to right."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(children(current)))


def free_variables(node: Expression) -> frozenset[str]:
    match node:
        case Variable(name):
            return frozenset({name})
        case Sum(term, index, lower, upper):
            return (free_variables(term) - {index}) | free_variables(lower) | free_variables(upper)
    return frozenset().union(*map(free_variables, children(node)))


def fresh_name(stem: str, taken: frozenset[str]) -> str:
    name, count = stem, 0
    while name in taken:
        count += 1
        name = f"{stem}{count}"
    return name


def substitute(node: Expression, values: Mapping[str, Expression]) -> Expression:
    """Replace free variables all at once, renaming any index that would capture one."""
    match node:
        case Variable(name):
            return values.get(name, node)
        case Sum(term, index, lower, upper):
            outer = free_variables(term) - {index}
            inner = {name: values[name] for name in outer if name in values}
            renamed = fresh_name(index, outer.union(*map(free_variables, inner.values())))
            body = substitute(term, {**inner, index: Variable(renamed)})
            return Sum(body, renamed, substitute(lower, values), substitute(upper, values))
    return map_children(node, lambda child: substitute(child, values))
