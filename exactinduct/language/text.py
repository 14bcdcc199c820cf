"""Trees to text that the parser reads back."""

from collections.abc import Callable, Iterable, Mapping

from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation

SUM, PRODUCT, POWER, ATOM = range(4)


def precedence(node: Expression) -> int:
    """How tightly the printed node holds together."""
    match node:
        case tree.Add() | tree.Negative() | tree.Multiply((tree.Negative(), *_)):
            return SUM
        case tree.Multiply() | tree.Reciprocal():
            return PRODUCT
        case tree.Power():
            return POWER
        case tree.Number(value):
            return SUM if value < 0 else ATOM if value.q == 1 else PRODUCT
    return ATOM


def to_text(node: Expression) -> str:
    match node:
        case tree.Number(value):
            return str(value)
        case tree.Variable(name) | tree.Constant(name):
            return name
        case tree.Add(terms):
            return to_text(terms[0]) + "".join(map(_next_term, terms[1:]))
        case tree.Multiply((tree.Negative(first), *rest)):
            return "-" + _operand(first, POWER) + "".join(map(_next_factor, rest))
        case tree.Multiply(factors):
            return _operand(factors[0], PRODUCT) + "".join(map(_next_factor, factors[1:]))
        case tree.Negative(operand):
            return "-" + _operand(operand, PRODUCT)
        case tree.Reciprocal():
            return "1" + _next_factor(node)
        case tree.Power(base, exponent):
            return f"{_operand(base, ATOM)}**{_operand(exponent, ATOM)}"
        case tree.Call(function, arguments):
            return f"{function}({', '.join(map(to_text, arguments))})"
        case tree.Items(items):
            return f"[{', '.join(map(to_text, items))}]"
        case tree.Binder(kind, body, index, bounds):
            span = ", ".join([index, *map(to_text, bounds)])
            return f"{kind}({to_text(body)}, {span if kind == 'Limit' else f'({span})'})"
        case tree.Relation(left, operator, right):
            return f"{to_text(left)} {operator} {to_text(right)}"
        case tree.Connective(operator, parts):
            return f" {operator} ".join(f"({to_text(part)})" for part in parts) or "True"
        case tree.Piecewise(values, conditions):
            cases = zip(map(to_text, values), map(to_text, conditions), strict=True)
            return f"Piecewise({', '.join(f'({value}, {when})' for value, when in cases)})"


def relations_to_text(relations: Iterable[Relation]) -> str:
    return ", ".join(join_chains(relations, to_text, {}))


def join_chains(
    relations: Iterable[Relation], show: Callable[[Expression], str], signs: Mapping[str, str]
) -> list[str]:
    """Links that share a side and run one way are joined into chains such as `0 <= n <= N`."""
    chains: list[str] = []
    last_side, ways = None, set[str]()
    for relation in relations:
        way = relation.operator[0]
        ways.add(way)
        if relation.left != last_side or "!" in ways or {"<", ">"} <= ways:
            chains.append(show(relation.left))
            ways = {way}
        chains[-1] += f" {signs.get(relation.operator, relation.operator)} {show(relation.right)}"
        last_side = relation.right
    return chains


def _operand(node: Expression, least: int) -> str:
    return to_text(node) if precedence(node) >= least else f"({to_text(node)})"


def _next_term(node: Expression) -> str:
    if isinstance(node, tree.Negative):
        return " - " + _operand(node.operand, PRODUCT)
    return " + " + _operand(node, PRODUCT)


def _next_factor(node: Expression) -> str:
    if isinstance(node, tree.Reciprocal):
        return "/" + _operand(node.operand, POWER)
    return "*" + _operand(node, POWER)
