"""What SymPy objects mean beyond their text: assumptions, and the direction of ranges."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import sympy

from exactinduct.errors import ExactInductError, InputError
from exactinduct.evaluation.evaluate import to_tree
from exactinduct.kernel.scope import INTEGER, REAL, Scope
from exactinduct.kernel.signs import NONNEGATIVE
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import variable
from exactinduct.kernel.work import Budget
from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.prover.claim import Claim, Names, names_of
from exactinduct.prover.refutation.candidates import as_linear, region_of

# What a symbol's own assumptions say of its sign, strongest first.
_SIGNS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
# A proof for all reals covers the rationals, and every counterexample is rational.
_HONOURED = (*_SIGNS, "integer", "rational")
# Of the many facts that follow from one assumption, these are the likeliest to be that one.
_STATED = {"commutative": False, "imaginary": True, "prime": True, "odd": True, "even": True}
_STATED |= {"irrational": True, "real": False, "rational": False, "integer": False}


def with_assumptions(
    text: str,
    where: str,
    real: Names,
    integer: Names,
    definitions: Mapping[str, str],
    foreign: Sequence[Any],
) -> Claim:
    """SymPy has used the symbols' assumptions to build the `foreign` parts, so each must be kept.

    A sign joins the conditions, an integer is whole, and any other real is real.
    """
    conditions = [where]
    real, integer = names_of(real), names_of(integer)
    for symbol, is_free in _symbols(foreign):
        name = to_text(to_tree(symbol))
        if symbol.is_integer:
            integer.append(name)
        elif symbol.is_real and name not in integer:
            real.append(name)
        signs = (sign for fact, sign in _SIGNS.items() if getattr(symbol, f"is_{fact}"))
        if is_free and (sign := next(signs, None)):
            conditions.append(f"{name} {sign} 0")
    found = Claim(text, ", ".join(filter(None, conditions)), real, integer, definitions)
    scope = region_of(found.statement, Budget())
    for part in foreign:
        for side in part.args if part.is_Relational else [part]:
            _require_forward(to_tree(side), scope)
    return found


def _symbols(expressions: Sequence[Any]) -> Iterator[tuple[Any, bool]]:
    """The free symbols, and the indices of limits, whose sorts are not fixed as a sum's is."""
    free = set[Any]().union(*(part.free_symbols for part in expressions))
    limits = [limit for part in expressions for limit in part.atoms(sympy.Limit)]
    # A limit holds its direction as a symbol too.
    indices, directions = ({limit.args[place] for limit in limits} for place in (1, 3))
    symbols = {symbol for part in expressions for symbol in part.atoms(sympy.Symbol)}
    seen: dict[str, Any] = {}
    for symbol in sorted(symbols - directions, key=str):
        if seen.setdefault(name := to_text(to_tree(symbol)), symbol) != symbol:
            raise InputError(f"two different SymPy symbols are named {name}; use one for both")
        if symbol in free or symbol in indices:
            _require_honoured(symbol)
            yield symbol, symbol in free


def _require_honoured(symbol: Any) -> None:
    facts = symbol.assumptions0
    kept = {fact: True for fact in _HONOURED if facts.get(fact)}
    implied = sympy.Symbol("x", real=True, **kept).assumptions0
    if lost := [f for f in (*_STATED, *facts) if f in facts and implied.get(f) != facts[f]]:
        fact = next((f for f in lost if _STATED.get(f) == facts[f]), min(lost, key=len))
        raise InputError(
            f"the symbol {symbol} has {fact}={facts[fact]}, which cannot be kept. A symbol may be "
            "real or an integer, with a sign; write 2*m + 1 for an odd number"
        )
    if facts.get("complex") and not facts.get("real"):
        raise InputError(f"the symbol {symbol} is complex; a symbol may be real or an integer")


def _require_forward(node: Expression, scope: Scope) -> None:
    """SymPy gives a reversed sum or product a value of its own, so none may be reversed."""
    if not isinstance(node, tree.Binder):
        for child in tree.children(node):
            _require_forward(child, scope)
        return
    for end in node.bounds:
        _require_forward(end, scope)
    index, is_discrete = scope.fresh(node.index), node.kind in ("Sum", "Product")
    inner = Scope(
        {**scope.sorts, index: INTEGER if is_discrete else REAL}, scope.conditions, scope.budget
    )
    if is_discrete:
        if not _is_forward(*node.bounds, scope=scope):
            lower, upper = map(to_text, node.bounds)
            raise InputError(
                f"a {node.kind.lower()} from {lower} to {upper} may have reversed limits. SymPy "
                "then inverts the terms between them, where exactinduct has no terms: add "
                f"{upper} >= {lower} to the conditions, or give the claim as text"
            )
        for form, side in zip(map(as_linear, node.bounds), (1, -1), strict=True):
            if form is not None:
                inner = inner.given(((variable(index) - form) * side, NONNEGATIVE))
    _require_forward(tree.substitute(node.body, {node.index: tree.Variable(index)}), inner)


def _is_forward(lower: Expression, upper: Expression, *, scope: Scope) -> bool:
    if upper == tree.INFINITY or lower == tree.Negative(tree.INFINITY):
        return True
    with suppress(ExactInductError):
        return scope.holds(to_term(upper) - to_term(lower) + 1, NONNEGATIVE)
    return False
