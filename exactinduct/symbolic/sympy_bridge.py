"""Syntax trees to and from SymPy."""

from collections.abc import Mapping
from typing import Any

import sympy
from flint import fmpq

from exactinduct import limits
from exactinduct.errors import InexactError, InputError, LimitError
from exactinduct.language import tree
from exactinduct.language.parser import parse
from exactinduct.language.tree import Expression

_FUNCTIONS = {
    "binomial": sympy.binomial,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
    "rf": sympy.RisingFactorial,
    "log": sympy.log,
    "exp": sympy.exp,
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_CONSTANTS = {"pi": sympy.pi, "inf": sympy.oo}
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
        case tree.Binder("Sum", _, index):
            return sympy.Sum(parts[0], (to_sympy(tree.Variable(index), symbols), *parts[1:]))
        case tree.Call("sqrt"):
            return sympy.sqrt(*parts, evaluate=not is_huge)
        case tree.Call("cdf", [tree.Call("beta"), _, tree.Number(r), tree.Number(n), _]) if (
            r == n == 0
        ):
            return _beta_cdf(parts[0].args[0], parts[0].args[1], parts[1], parts[4])
        case tree.Call(name) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*parts, evaluate=not is_huge)
        case tree.Call(name):
            return sympy.Function(name)(*parts)
    return sympy.Tuple(*parts)


def from_sympy(expression: Any, depth: int = 0) -> Expression:
    """The same structure as a tree. Nothing is simplified."""
    if depth > limits.NESTING:
        raise LimitError(f"the expression is nested more than {limits.NESTING} deep")
    if isinstance(expression, sympy.Rational):
        return tree.Number(fmpq(int(expression.p), int(expression.q)))
    if isinstance(expression, sympy.Float):
        raise InexactError(f"the SymPy float {expression} is not exact; use sympy.Rational")
    if isinstance(expression, sympy.Symbol):
        return _variable(expression)
    if isinstance(expression, sympy.Sum):
        return _sum(expression, depth + len(expression.limits))
    if expression is sympy.E:
        return parse("exp(1)")
    if expression in _CONSTANTS.values():
        return tree.Constant("pi" if expression is sympy.pi else "inf")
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
    if type(expression) not in _NAMES:
        raise InputError(f"SymPy's {type(expression).__name__} is not in the expression language")
    return tree.Call(_NAMES[type(expression)], parts)


def _is_huge(node: Expression, parts: list[Any]) -> bool:
    if not parts or not isinstance(parts[-1], sympy.Rational):
        return False
    size = abs(parts[-1])
    match node:
        case tree.Power() if parts[0].is_Rational:
            size *= (max(abs(parts[0].p), parts[0].q).bit_length() + 15) // 16
        case tree.Call("rf") if not parts[0].is_Rational:
            size *= 1000
        case tree.Power() | tree.Call("gamma" | "factorial" | "rf" | "binomial"):
            pass
        case _:
            return False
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


def _sum(expression: Any, depth: int) -> Expression:
    result = from_sympy(expression.function, depth)
    for index, lower, upper in expression.limits:
        if (upper - lower + 1).is_negative:
            raise InputError(
                "a sum has reversed limits: SymPy negates the terms between them, "
                "where exactinduct's sum is 0"
            )
        ends = from_sympy(lower, depth), from_sympy(upper, depth)
        result = tree.Binder("Sum", result, _variable(index).name, ends)
    return result
