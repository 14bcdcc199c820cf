"""Terms as syntax trees, just as they were built."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import InputError, LimitError
from exactinduct.language import tree
from exactinduct.language.tree import Expression
from exactinduct.numeric.build import Summand
from exactinduct.numeric.graph import ONE, ZERO, Real, Term, postorder, variable
from exactinduct.numeric.series.tails import Tail

_FUNCTIONS = {"gamma": "gamma", "binomial": "binomial", "rising": "rf", "log": "log", "exp": "exp"}


def spell(real: Real) -> Expression:
    if isinstance(real, fmpq):
        return tree.Number(real)
    spelled: dict[Term, Expression] = {}
    sizes: dict[Term, tuple[int, int]] = {}
    for term in postorder(real):
        below = [sizes[a] for a in term.arguments if isinstance(a, Term)]
        size, depth = 1 + sum(s for s, _ in below), 1 + max((d for _, d in below), default=0)
        if size > limits.EXPRESSION_TOKENS or depth > 2 * limits.NESTING:
            raise LimitError("the formula is too long to write out")
        sizes[term] = size, depth
        arguments = [
            spelled[a] if isinstance(a, Term) else tree.Number(a) if isinstance(a, fmpq) else a
            for a in term.arguments
        ]
        spelled[term] = spell_operation(term.operation, arguments)
    return spelled[real]


def spell_operation(operation: str, arguments: Sequence[Any]) -> Expression:
    """One term, over arguments that are already trees."""
    match operation, arguments:
        case "add", _:
            return tree.Add(tuple(arguments))
        case "subtract", [left, right]:
            return tree.Add((left, tree.Negative(right)))
        case "multiply", _:
            return tree.Multiply(tuple(arguments))
        case "divide", [left, right]:
            return tree.Multiply((left, tree.Reciprocal(right)))
        case "power", [base, tree.Number(exponent)] if 2 * exponent == 1:
            return tree.Call("sqrt", (base,))
        case "power", [base, exponent]:
            return tree.Power(base, exponent)
        case "pi", _:
            return tree.Constant("pi")
        case "gamma_ratio", [top, bottom]:
            return product(ONE, _gammas(top), _gammas(bottom))
        case "open_gamma_ratio", [count, *parts]:
            gammas: list[Expression] = [tree.Call("gamma", (part,)) for part in parts]
            return product(ONE, gammas[:count], gammas[count:])
        case "run", [program, values]:
            numbers = [tree.Number(fmpq(value)) for value in values]
            return tree.substitute(
                spell(program.real), dict(zip(program.names, numbers, strict=True))
            )
        case "linear", [coefficients, tree.Number(constant)]:
            return _linear(coefficients, constant)
        case "given", [value, _]:
            return value  # type: ignore[no-any-return]
        case "open_sum", [[body], index, lower, upper]:
            return tree.Binder("Sum", spell(body), index, (lower, upper))
        case "series", [Summand() as summand, lower, upper]:
            index = summand.node.index
            ends = tree.Number(fmpq(lower)), tree.Number(fmpq(upper))
            return tree.Binder("Sum", spell(summand(variable(index))), index, ends)
        case "tail", [Tail(alpha, beta, gamma, delta, unit)]:
            size = tree.Number(gamma + delta - 1) if unit else tree.Constant("inf")
            prior = tree.Call("beta", (tree.Number(alpha), tree.Number(beta)))
            nothing = tree.Number(ZERO)
            return tree.Call("cdf", (prior, tree.Number(gamma - unit), nothing, nothing, size))
    if operation not in _FUNCTIONS:
        raise InputError("this value is found by search, and has no formula")
    return tree.Call(_FUNCTIONS[operation], tuple(arguments))


def product(scale: fmpq, above: list[Expression], below: list[Expression]) -> Expression:
    """scale * above / below, without factors of 1."""
    if not above and not below:
        return tree.Number(scale) if scale >= 0 else tree.Negative(tree.Number(-scale))
    if abs(scale.p) != 1 or not above:
        above = [tree.Number(fmpq(abs(scale.p))), *above]
    if scale.q != 1:
        below = [tree.Number(fmpq(scale.q)), *below]
    if below:
        above = [*above, tree.Reciprocal(tree.Multiply(tuple(below)) if below[1:] else below[0])]
    node = tree.Multiply(tuple(above)) if above[1:] else above[0]
    return tree.Negative(node) if scale < 0 else node


def addition(terms: Iterable[Expression]) -> Expression:
    """A sum that starts with a positive term if it has one."""
    ordered = list(terms)
    first = next((t for t in ordered if not isinstance(t, tree.Negative)), ordered[0])
    ordered.remove(first)
    return tree.Add((first, *ordered)) if ordered else first


def _gammas(arguments: Iterable[fmpq]) -> list[Expression]:
    return [tree.Call("gamma", (tree.Number(x),)) for x in arguments]


def _linear(coefficients: dict[Hashable, fmpq], constant: fmpq) -> Expression:
    names = sorted(coefficients, key=str)
    terms = [product(coefficients[name], [tree.Variable(str(name))], []) for name in names]
    return addition([*terms, product(constant, [], [])] if constant else terms)
