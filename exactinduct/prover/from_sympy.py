"""Claims given as SymPy objects, or as lists of steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exactinduct.errors import InputError
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NONNEGATIVE
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import Term, sums_in
from exactinduct.kernel.work import Budget
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.prover.output.display import public_tree
from exactinduct.prover.summation.summands import opened

# What a symbol's own assumptions say, strongest first.
_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}


def statement_from_sympy(
    claim: Any, where: Any, real: Sequence[str], definitions: Mapping[str, str]
) -> Statement:
    """A symbol's sign joins the conditions, and one that is real but no integer is real.

    SymPy has already used those assumptions when it built the expression.
    """
    is_chain = isinstance(claim, list | tuple)
    parts = [*(claim if is_chain else [claim]), *_conjuncts(where)]
    foreign = [part for part in parts if not isinstance(part, str)]
    symbols = sorted({s for part in foreign for s in getattr(part, "free_symbols", ())}, key=str)
    conditions = [_relation(part) for part in _conjuncts(where)]
    for symbol in symbols:
        signs = (sign for name, sign in _ASSUMPTIONS.items() if getattr(symbol, f"is_{name}"))
        if sign := next(signs, None):
            conditions.append(f"{_text(symbol)} {sign} 0")
    reals = [*real, *(_text(s) for s in symbols if s.is_real and not s.is_integer)]
    text = " == ".join(f"({_text(step)})" for step in claim) if is_chain else _relation(claim)
    statement = Statement(text, ", ".join(filter(None, conditions)), reals, definitions)
    scope = statement.scope(Budget())
    for part in foreign:
        for side in part.args if getattr(part, "is_Relational", False) else [part]:
            if hasattr(side, "atoms") and "Sum(" in _text(side):
                _require_forward(to_term(_tree(side)), scope)
    return statement


def _conjuncts(where: Any) -> Iterator[Any]:
    if isinstance(where, list | tuple) or type(where).__name__ == "And":
        for part in getattr(where, "args", where):
            yield from _conjuncts(part)
    elif isinstance(where, str) or type(where).__name__ not in ("BooleanTrue", "NoneType"):
        yield where


def _relation(relation: Any) -> str:
    if isinstance(relation, str):
        return relation
    if getattr(relation, "is_Relational", False):
        return f"{_text(relation.lhs)} {relation.rel_op} {_text(relation.rhs)}"
    if type(relation).__name__ in ("bool", "BooleanTrue", "BooleanFalse"):
        raise InputError(
            f"the comparison was already reduced to {relation}; write Eq(a, b, evaluate=False)"
        )
    raise InputError("a claim or a condition must be text or a SymPy relation such as Eq(a, b)")


def _tree(expression: Any) -> Expression:
    from exactinduct.evaluation.evaluate import to_tree

    return to_tree(str(expression) if type(expression) is int else expression)


def _text(expression: Any) -> str:
    return expression if isinstance(expression, str) else to_text(_tree(expression))


def _require_forward(term: Term, scope: Scope) -> None:
    for total in sums_in(term):
        if not scope.holds(total.upper - total.lower + 1, NONNEGATIVE):
            lower, upper = (to_text(public_tree(end)) for end in (total.lower, total.upper))
            raise InputError(
                f"a sum from {lower} to {upper} may have reversed limits. SymPy then negates the "
                f"terms between them, where exactinduct's sum is 0: add {upper} >= {lower} to "
                "the conditions, or give the claim as text"
            )
        _require_forward(*opened(total, scope)[1:])
