"""Syntax trees to terms, which is trusted, and terms back to trees, which is only for show."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpq

from exactinduct.errors import UndecidedError
from exactinduct.kernel import terms
from exactinduct.kernel.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Binder,
    E,
    Linear,
    Rational,
    Term,
)
from exactinduct.language import sorts, tree
from exactinduct.language.signatures import Signature
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression

ROOT_PI = Apply("gamma", HALF)
UNDEFINED = terms.power(ZERO, MINUS_ONE)
# The language's functions, by those of `functions.FUNCTIONS`.
_MEANINGS: dict[str, Callable[..., Term]] = {
    "binomial": lambda x, k: Apply("binomial", x, k),
    "rf": lambda x, k: Apply("rf", x, k),
    "ff": lambda x, k: Apply("rf", x - k + 1, k),
    "gamma": lambda x: Apply("gamma", x),
    "rgamma": lambda x: Apply("rgamma", x),
    "factorial": lambda x: Apply("gamma", x + 1),
    "beta": lambda a, b: Apply("gamma", a) * Apply("gamma", b) * Apply("rgamma", a + b),
    "harmonic": lambda x, m=ONE: Apply("harmonic", x, _order(m)),
    "digamma": lambda x: Apply("digamma", x),
    "sqrt": lambda x: x**HALF,
    "exp": lambda x: E**x,
    "log": lambda x: Apply("log", x),
    "floor": lambda x: Apply("floor", x),
    "ceiling": lambda x: -Apply("floor", -x),
    "Abs": lambda x: Apply("if", x, x, -x),
    "Min": lambda *parts: reduce(lambda x, y: Apply("if", y - x, x, y), parts),
    "Max": lambda *parts: reduce(lambda x, y: Apply("if", x - y, x, y), parts),
}
# What the kernel's own terms may hold, but a statement may not.
OWN_FUNCTIONS = {name: (Signature.of_reals(name, "x"),) for name in ("rgamma", "whole", "real")}
_MINUS_INFINITY = tree.Negative(tree.INFINITY)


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
        case tree.Call(name, arguments) if name in _MEANINGS:
            return _MEANINGS[name](*map(to_term, arguments))
        case tree.Piecewise(values, conditions):
            cases = list(zip(values, conditions, strict=True))[::-1]
            return reduce(lambda no, case: _choice(case[1], to_term(case[0]), no), cases, UNDEFINED)
        case tree.Binder():
            return over(node, to_term(node.body))
    name = node.function if isinstance(node, tree.Call) else to_text(node)[:40]
    raise UndecidedError(f"the kernel has no definition of {name}")


def _order(m: Term) -> Term:
    if not isinstance(count := terms.constant_of(m), int) or count < 1:
        raise UndecidedError("the kernel knows harmonic(x, m) only for a given whole m >= 1")
    return m


def _choice(condition: Expression, yes: Term, no: Term) -> Term:
    """`&` and `|` stop at the first part that settles them."""
    if isinstance(condition, tree.Connective):
        if condition.operator == "&":
            return reduce(lambda then, part: _choice(part, then, no), condition.parts[::-1], yes)
        return reduce(lambda other, part: _choice(part, yes, other), condition.parts[::-1], no)
    assert isinstance(condition, tree.Relation)
    gap = to_term(condition.left) - to_term(condition.right)
    if condition.operator in ("<", ">", "!="):
        yes, no = no, yes
    if condition.operator in ("==", "!="):
        return Apply("if", gap, Apply("if", -gap, yes, no), no)
    return Apply("if", gap if condition.operator in (">=", "<") else -gap, yes, no)


def over(binder: tree.Binder, body: Term) -> Term:
    """The binder over a body that is already a term."""
    if binder.kind == "Limit" and binder.bounds[0] in sorts.INFINITIES:
        head = "Limit" if sorts.limit_is_whole(binder) else "RealLimit"
        return Binder(head, body, binder.index, ())
    if binder.kind not in ("Sum", "Product", "Integral"):
        name = "a limit at a finite point" if binder.kind == "Limit" else binder.kind
        raise UndecidedError(f"the kernel has no definition of {name}")
    return _over(binder.kind, body, binder.index, *binder.bounds)


def _over(kind: str, body: Term, index: str, lower: Expression, upper: Expression) -> Term:
    """A range from minus infinity is reflected, and one that is infinite both ways is cut at 0."""
    if lower == _MINUS_INFINITY and kind != "Product":
        mirrored = terms.substitute(body, {index: -terms.variable(index)})
        if upper != tree.INFINITY:
            return _over(kind, mirrored, index, tree.Negative(upper), tree.INFINITY)
        starts = (tree.Number(fmpq(start)) for start in (0, int(kind == "Sum")))
        halves = zip((body, mirrored), starts, strict=True)
        parts = [_over(kind, part, index, start, upper) for part, start in halves]
        if kind == "Integral":
            # Neither half asks for a value at 0.
            parts.append(terms.substitute(body, {index: ZERO}) * 0)
        return terms.add(*parts)
    start = to_term(lower)
    if upper != tree.INFINITY:
        return terms.bind(kind, body, index, (start, to_term(upper)))
    if kind == "Product":
        last = tree.fresh_name("n", body.free | start.free)
        return Binder("Limit", terms.Product(body, index, start, terms.variable(last)), last, ())
    return Binder("Series" if kind == "Sum" else kind, body, index, (start,))


def to_tree(term: Term) -> Expression:
    """A tree that `to_term` reads back as the same term."""
    if isinstance(term, Binder):
        name = tree.fresh_name(term.hint, term.free)
        body = to_tree(term.at(terms.variable(name)))
        if term.bounds:
            bounds = (*map(to_tree, term.bounds), tree.INFINITY)[:2]
            return tree.Binder("Sum" if term.head == "Series" else term.head, body, name, bounds)
        limit = tree.Binder("Limit", body, name, (tree.INFINITY,))
        is_whole = term.head == "Limit"
        return limit if sorts.limit_is_whole(limit) == is_whole else sorts.declared(limit, is_whole)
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
        case "e", _:
            return tree.Call("exp", (to_tree(ONE),))
        case "if", (test, *values):
            chosen = tree.Relation(to_tree(test), ">=", to_tree(ZERO))
            return tree.Piecewise(tuple(map(to_tree, values)), (chosen, tree.TRUE))
        case "harmonic", (x, order) if order == ONE:
            return tree.Call("harmonic", (to_tree(x),))
        case "^", (base, exponent) if base == E:
            return tree.Call("exp", (to_tree(exponent),))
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
