"""Syntax trees to and from SymPy."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, assert_never

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from exactinduct import limits
from exactinduct.errors import InexactError, InputError, LimitError
from exactinduct.language import signatures, sorts, tree, vocabulary
from exactinduct.language.parser import parse
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.numeric.binders import Forward, reversed_limits
from exactinduct.numeric.rational import as_typed

_FUNCTIONS = {s.name: getattr(sympy, s.sympy) for s in signatures.MATHEMATICS}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_BINDERS = {"Sum": sympy.Sum, "Product": sympy.Product, "Integral": sympy.Integral}
_CONNECTIVES = {"&": sympy.And, "|": sympy.Or}
_CONSTANTS = {"pi": sympy.pi, "inf": sympy.oo}
_SPELLED = {
    sympy.pi: "pi",
    sympy.oo: "inf",
    -sympy.oo: "-inf",
    sympy.E: "exp(1)",
    sympy.EulerGamma: "-digamma(1)",
}
# SymPy multiplies out gamma(n) and b**n on sight, however large n is.
_LARGEST_EVALUATED = 20_000


def to_sympy(node: Expression, symbols: Mapping[str, Any] | None = None) -> Any:
    """`symbols` gives the SymPy symbols to use for variables, by name."""
    return _converted(node, symbols or {})[0]


def _converted(node: Expression, symbols: Mapping[str, Any]) -> tuple[Any, bool]:
    """The expression, and whether it holds anything that must stay unevaluated."""
    below = [_converted(child, symbols) for child in tree.children(node)]
    parts = [part for part, _ in below]
    is_huge = any(flag for _, flag in below) or _is_huge(node, parts)
    return _built(node, parts, symbols, is_huge), is_huge


def _built(node: Expression, parts: list[Any], symbols: Mapping[str, Any], is_huge: bool) -> Any:
    match node:
        case tree.Call() if node in sorts.INFINITIES:
            return sympy.oo
        case tree.Number(value):
            return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))
        case tree.Variable(name):
            return symbols.get(name, sympy.Symbol(name))
        case tree.Constant(name):
            return _CONSTANTS.get(name, sympy.Symbol(name))
        case tree.Add():
            return sympy.Add(*parts, evaluate=not is_huge)
        case tree.Multiply():
            return sympy.Mul(*parts, evaluate=not is_huge)
        case tree.Negative():
            return sympy.Mul(-1, *parts, evaluate=not is_huge)
        case tree.Reciprocal():
            return sympy.Pow(*parts, -1, evaluate=not is_huge)
        case tree.Power():
            return sympy.Pow(*parts, evaluate=not is_huge)
        case tree.Binder(kind, _, index):
            return _binder(kind, parts[0], to_sympy(tree.Variable(index), symbols), parts[1:])
        case tree.Call("cdf", [tree.Call("beta"), _, tree.Number(r), tree.Number(n), _]) if (
            r == n == 0
        ):
            a, b = (to_sympy(part, symbols) for part in tree.children(node.arguments[0]))
            return _beta_cdf(a, b, parts[1], parts[4])
        case tree.Call("beta"):
            # Evaluated, the prior beta(1, b) would become the number 1/b.
            return sympy.beta(*parts, evaluate=False)
        case tree.Call(name) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*parts, evaluate=not is_huge)
        case tree.Call(name):
            return sympy.Function(name)(*parts)
        case tree.Items():
            return sympy.Tuple(*parts)
        case tree.Relation(_, operator):
            return sympy.Rel(*parts, operator, evaluate=not is_huge)
        case tree.Connective(operator):
            return _CONNECTIVES[operator](*parts)
        case tree.Piecewise(values):
            return sympy.Piecewise(*zip(parts[: len(values)], parts[len(values) :], strict=True))
    assert_never(node)


def _binder(kind: str, body: Any, index: Any, bounds: list[Any]) -> Any:
    """A binder that SymPy lacks is an undefined function, as the model's words are."""
    if kind == "Limit":
        return sympy.Limit(body, index, *bounds, dir="+-")
    if kind in ("Sum", "Product") and (bounds[1] - bounds[0]).is_negative:
        return sympy.Integer(kind == "Product")
    return (_BINDERS.get(kind) or sympy.Function(kind))(body, sympy.Tuple(index, *bounds))


def from_sympy(expression: Any, depth: int = 0) -> Expression:
    """The same structure as a tree. Nothing is simplified."""
    if depth > limits.NESTING:
        raise LimitError(f"the expression is nested more than {limits.NESTING} deep")
    match expression:
        case sympy.Rational():
            return tree.Number(fmpq(int(expression.p), int(expression.q)))
        case sympy.Float():
            with suppress(InexactError):
                return tree.Number(as_typed(expression))
            raise InexactError(f"the SymPy float {expression} is not exact; use sympy.Rational")
        case sympy.Symbol():
            return _variable(expression)
        case sympy.Sum() | sympy.Product() | sympy.Integral():
            return _over_ranges(expression, depth + len(expression.limits))
        case sympy.Limit():
            return _limit(expression, depth + 1)
        case sympy.Piecewise():
            return tree.Piecewise(
                tuple(from_sympy(case.expr, depth + 1) for case in expression.args),
                tuple(_condition(case.cond, depth + 1) for case in expression.args),
            )
        case AppliedUndef() if expression.name in (*vocabulary.FUNCTIONS, *vocabulary.BINDERS):
            return _word(expression, depth + 1)
        case sympy.Basic() if expression in _SPELLED:
            return parse(_SPELLED[expression])
    parts = tuple(from_sympy(part, depth + 1) for part in getattr(expression, "args", ()))
    match expression, parts:
        case sympy.Add(), _:
            return tree.Add(parts)
        case sympy.Mul(), _:
            return tree.Multiply(parts)
        case sympy.Pow(), [base, tree.Number(exponent)] if exponent < 0:
            return tree.Reciprocal(_power(base, -exponent))
        case sympy.Pow(), [base, tree.Number(exponent)]:
            return _power(base, exponent)
        case sympy.Pow(), [base, exponent]:
            return tree.Power(base, exponent)
        case sympy.log(), [x, base]:
            return tree.Multiply(
                (tree.Call("log", (x,)), tree.Reciprocal(tree.Call("log", (base,))))
            )
        case sympy.polygamma(), [tree.Number(order), x] if order == 0:
            return tree.Call("digamma", (x,))
    if type(expression) not in _NAMES:
        raise _unknown(expression)
    return tree.Call(_NAMES[type(expression)], parts)


def _unknown(expression: Any) -> InputError:
    return InputError(f"SymPy's {type(expression).__name__} is not in the expression language")


def _condition(condition: Any, depth: int) -> Expression:
    if depth > limits.NESTING:
        raise LimitError(f"the expression is nested more than {limits.NESTING} deep")
    if isinstance(condition, sympy.Rel):
        left, right = (from_sympy(side, depth + 1) for side in condition.args)
        return tree.Relation(left, condition.rel_op, right)
    if isinstance(condition, sympy.And | sympy.Or):
        parts = tuple(_condition(part, depth + 1) for part in condition.args)
        return tree.Connective("&" if isinstance(condition, sympy.And) else "|", parts)
    if isinstance(condition, sympy.Not | sympy.ITE) and condition.to_nnf() != condition:
        return _condition(condition.to_nnf(), depth + 1)
    if condition is not sympy.true:
        raise _unknown(condition)
    return tree.TRUE


def _word(call: Any, depth: int) -> Expression:
    """An undefined function with a name of the language. The parser checks its arguments."""

    def text(argument: Any) -> str:
        if isinstance(argument, sympy.Tuple):
            items = ", ".join(map(text, argument))
            return f"({items})" if call.name in vocabulary.BINDERS else f"[{items}]"
        if isinstance(argument, sympy.Symbol):
            is_prior = argument.name in vocabulary.NAMED_PRIORS
            return str(argument) if is_prior else _variable(argument).name
        return to_text(
            (from_sympy if isinstance(argument, sympy.Expr) else _condition)(argument, depth)
        )

    if call.name in vocabulary.MATHEMATICS or call.has(sympy.Sum, sympy.Product):
        raise InputError(f"write {call.name} and its arguments as text, not as SymPy's Function")
    return parse(f"{call.name}({', '.join(map(text, call.args))})")


def _is_huge(node: Expression, parts: list[Any]) -> bool:
    """Whether SymPy would multiply out a very long product on sight."""
    sizes = [abs(part) if isinstance(part, sympy.Rational) else 0 for part in parts]
    size = 0
    if isinstance(node, tree.Power):
        base = parts[0]
        length = max(abs(base.p), base.q).bit_length() if base.is_Rational else 1
        size = sizes[1] * ((length + 15) // 16)
    elif isinstance(node, tree.Call) and node.function in _FUNCTIONS:
        kinds = vocabulary.MATHEMATICS[node.function][0].parameters.values()
        size = sizes[-1] if signatures.COUNT in kinds else max(sizes)
        if not all(part.is_Rational for part in parts):
            size *= 1000
    return bool(size > _LARGEST_EVALUATED)


def _beta_cdf(a: Any, b: Any, upper: Any, size: Any) -> Any:
    if size is sympy.oo:
        return sympy.betainc_regularized(a, b, 0, upper)
    k = sympy.Dummy("k", integer=True)
    term = sympy.binomial(size, k) * sympy.beta(a + k, b + size - k)
    return sympy.Sum(term, (k, 0, upper)) / sympy.beta(a, b, evaluate=False)


def _power(base: Expression, exponent: fmpq) -> Expression:
    if 2 * exponent == 1:
        return tree.Call("sqrt", (base,))
    return base if exponent == 1 else tree.Power(base, tree.Number(exponent))


def _variable(symbol: Any) -> tree.Variable:
    node = tree.Variable(symbol.name)
    if isinstance(symbol, sympy.Dummy):
        node = tree.Variable(f"{symbol.name}_{symbol.dummy_index}")
    if not node.name.isidentifier() or parse(node.name) != node:
        raise InputError(f"the symbol {symbol.name!r} cannot be a variable; give it a plain name")
    return node


def _over_ranges(expression: Any, depth: int) -> Expression:
    kind = next(name for name, binder in _BINDERS.items() if isinstance(expression, binder))
    result = from_sympy(expression.function, depth)
    for index, *bounds in expression.limits:
        if len(bounds) != 2:
            raise InputError("an integral needs both of its limits")
        if kind != "Integral" and (bounds[1] - bounds[0] + 1).is_extended_negative:
            raise reversed_limits(kind)
        ends = tuple(from_sympy(end, depth) for end in bounds)
        make = tree.Binder if kind == "Integral" else Forward
        result = make(kind, result, _variable(index).name, ends)
    return result


def _limit(limit: Any, depth: int) -> Expression:
    body, index, point, side = limit.args
    if not point.is_infinite and str(side) != "+-":
        raise InputError("a limit from one side is not in the expression language")
    bounds = (from_sympy(point, depth),)
    return tree.Binder("Limit", from_sympy(body, depth), _variable(index).name, bounds)
