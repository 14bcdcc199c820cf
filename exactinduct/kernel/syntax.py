"""Syntax trees to terms, which is trusted, and terms back to trees, which is only for show."""

from fractions import Fraction

from flint import fmpq

from exactinduct.errors import UndecidedError
from exactinduct.kernel import terms
from exactinduct.kernel.terms import HALF, MINUS_ONE, Apply, Linear, Rational, Sum, Term
from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression

ROOT_PI = Apply("gamma", HALF)


def to_fraction(value: fmpq) -> Rational:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def to_fmpq(value: Rational) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_term(node: Expression) -> Term:
    match node:
        case tree.Number(value):
            return terms.number(to_fraction(value))
        case tree.Variable(name):
            return terms.variable(name)
        case tree.Constant("pi"):
            return terms.power(ROOT_PI, terms.number(2))
        case tree.Add(parts):
            return terms.add(*map(to_term, parts))
        case tree.Multiply((tree.Negative(first), *rest)):
            return terms.multiply(MINUS_ONE, to_term(first), *map(to_term, rest))
        case tree.Multiply(parts):
            return terms.multiply(*map(to_term, parts))
        case tree.Negative(operand):
            return -to_term(operand)
        case tree.Reciprocal(operand):
            return terms.power(to_term(operand), MINUS_ONE)
        case tree.Power(base, exponent):
            return terms.power(to_term(base), to_term(exponent))
        case tree.Call("sqrt", (radicand,)):
            return terms.power(to_term(radicand), HALF)
        case tree.Call("factorial", (argument,)):
            return Apply("gamma", to_term(argument) + 1)
        case tree.Call("gamma" | "rgamma" | "binomial" | "rf" as head, arguments):
            return Apply(head, *map(to_term, arguments))
        case tree.Binder("Sum", body, index, (lower, upper)):
            return Sum(to_term(body), index, to_term(lower), to_term(upper))
    name = node.function if isinstance(node, tree.Call) else to_text(node)[:40]
    raise UndecidedError(f"the kernel has no finite definition of {name}")


def to_tree(term: Term) -> Expression:
    """A tree that `to_term` reads back as the same term."""
    if isinstance(term, Sum):
        name = tree.fresh_name(term.hint, term.free)
        body = to_tree(term.at(terms.variable(name)))
        return tree.Binder("Sum", body, name, (to_tree(term.lower), to_tree(term.upper)))
    match term.head, term.arguments:
        case "" | "+", _:
            parts = [part for operand in terms.operands(term, "+") for part in _addends(operand)]
            return parts[0] if len(parts) == 1 else tree.Add(tuple(parts))
        case "*", (Linear(coefficients={}, constant=scale) as first, *rest) if not first.free:
            return _scaled(scale, [to_tree(part) for part in rest])
        case "*", factors:
            return tree.Multiply(tuple(map(to_tree, factors)))
        case "^", (base, exponent) if exponent == MINUS_ONE:
            return tree.Reciprocal(to_tree(base))
        case "^", (base, exponent):
            return tree.Power(to_tree(base), to_tree(exponent))
    return tree.Call(term.head, tuple(map(to_tree, term.arguments)))


def show(term: Term) -> str:
    return to_text(to_tree(term))


def _addends(term: Term) -> list[Expression]:
    if not isinstance(term, Linear):
        return [to_tree(term)]
    parts = [_scaled(c, [tree.Variable(name)]) for name, c in term.coefficients.items()]
    parts += [_scaled(term.constant, [])] * bool(term.constant or not parts)
    return sorted(parts, key=lambda part: isinstance(part, tree.Negative))


def _scaled(scale: Rational, factors: list[Expression]) -> Expression:
    if scale not in (1, -1) or not factors:
        factors = [tree.Number(abs(to_fmpq(scale))), *factors]
    product = factors[0] if len(factors) == 1 else tree.Multiply(tuple(factors))
    return tree.Negative(product) if scale < 0 else product
