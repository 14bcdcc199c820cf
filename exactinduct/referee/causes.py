"""How a wrong number may have come about. Each cause that is named has been computed to fit."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from typing import Any

from flint import fmpq

from exactinduct.errors import ExactInductError
from exactinduct.evaluation.evaluate import evaluate
from exactinduct.language import tree, vocabulary
from exactinduct.language.tree import Expression
from exactinduct.models.binary.prior import Prior
from exactinduct.readers.printed import Printed
from exactinduct.referee.entry import Entry, fits, is_bound, is_truncation, rounding_of
from exactinduct.value import Value

_PRIORS = ("reference", "uniform", "reference_law", "uniform_law")
_SIZES = ("n", "N", "r", "R", "failures", "tolerated")
_MOST_CAUSES = 3
# A double holds nearly 16 digits, and a long computation loses a few.
_DIGITS_OF_A_FLOAT = 10
# In a formula with no word of the model, this stands for an infinite N.
_VAST = fmpq(10) ** 200

# A cause, with the formula and the bindings that it would have had.
Variant = tuple[str, Expression, dict[str, Any]]


def likely_causes(entry: Entry, printed: Printed, value: Value) -> list[str]:
    if is_bound(printed):
        return []
    slips, typos = _digit_causes(printed, value, entry.direction)
    causes = list(slips)
    for cause, formula, bindings in _variants(entry):
        with suppress(ExactInductError):
            other = evaluate(formula, bindings)
            if len(causes) < _MOST_CAUSES and fits(printed, other, entry.direction):
                causes.append(cause)
    return causes or typos


def _digit_causes(printed: Printed, value: Value, direction: str) -> tuple[list[str], list[str]]:
    """Causes that come before any other, and those that are named only if nothing else fits."""
    rounding = rounding_of(printed, direction)
    if rounding is None:
        return [], []
    rounded = value.rounded_by(rounding)
    shown, right = str(abs(printed.mantissa)), str(abs(rounded.mantissa))
    gap = abs(printed.mantissa - rounded.mantissa) if printed.exponent == rounded.exponent else 0
    if is_truncation(printed, value):
        return ["truncated, not rounded" + f" {direction}" * (direction != "nearest")], []
    if len(shown) - len(str(gap)) >= _DIGITS_OF_A_FLOAT and len(shown) >= 15 and gap:
        count = len(str(gap))
        digits = "last digit" if count == 1 else f"last {count} digits"
        return [f"{digits} off, as in floating point"], []
    if gap == 1:
        is_whole = not printed.exponent and rounded.side == 0
        is_up = direction == "nearest" and fits(printed, value, "up")
        return ["off by one" if is_whole else "last digit off by one" + " (rounded up)" * is_up], []
    if not gap or len(shown) != len(right) or len(shown) < 3:
        return [], []
    differing = [place for place, digit in enumerate(shown) if digit != right[place]]
    if len(differing) == 1:
        return [], ["last digit off" if differing[0] == len(shown) - 1 else "one digit mistyped"]
    is_swap = len(differing) == 2 and differing[1] - differing[0] == 1
    return [], ["two digits swapped"] * (is_swap and sorted(shown) == sorted(right))


def _variants(entry: Entry) -> Iterator[Variant]:
    formula, bindings = entry.formula.tree, entry.bindings
    for suspect in entry.suspects:
        yield f"the value of {suspect.text}", suspect.tree, bindings
    infinite = _changed(formula, "N", lambda _: tree.Constant("inf"))
    if infinite != formula:
        yield "the N = inf value", infinite, bindings
    elif bindings.get("N", inf) != inf:
        yield "the N = inf value", formula, {**bindings, "N": _VAST}
    for name in _PRIORS:
        prior = tree.Constant(name)
        other = _changed(formula, "P", lambda _, prior=prior: prior)  # type: ignore[misc]
        if other != formula:
            yield f"another prior: {name}", other, bindings
    for name in _SIZES:
        for step, sign in ((1, "+"), (-1, "-")):
            yield from _shifted(
                formula, bindings, name, step, f"{name} off by one ({name} {sign} 1)"
            )
    yield (
        "the complement, 1 - value",
        tree.Add((tree.Number(fmpq(1)), tree.Negative(formula))),
        bindings,
    )
    for factor, cause in (
        (fmpq(100), "a percentage with no % sign"),
        (fmpq(1, 100), "a stray % sign"),
    ):
        if entry.printed and entry.printed.is_percent == (factor < 1):
            yield cause, tree.Multiply((tree.Number(factor), formula)), bindings


def _shifted(
    formula: Expression, bindings: dict[str, Any], name: str, step: int, cause: str
) -> Iterator[Variant]:
    """The variable of that name is moved, or else the argument of that name."""
    if isinstance(bindings.get(name), fmpq):
        yield cause, formula, {**bindings, name: bindings[name] + step}
    elif not isinstance(bindings.get(name), Prior | float):
        other = _changed(formula, name, lambda old: tree.Add((old, tree.Number(fmpq(step)))))
        if other != formula:
            yield cause, other, bindings


def _changed(
    node: Expression, parameter: str, change: Callable[[Expression], Expression]
) -> Expression:
    """Each of the model's words with this argument changed. Where r is n, they move together."""
    node = tree.map_children(node, lambda child: _changed(child, parameter, change))
    if not isinstance(node, tree.Call):
        return node
    signature = vocabulary.signature_of(node, vocabulary.QUERIES)
    if signature is None or signature.repeats:
        return node
    arguments = dict(zip(signature.parameters, node.arguments, strict=True))
    names = {parameter}
    if parameter == "n" and arguments.get("r") == arguments.get("n"):
        names.add("r")
    changed = (change(old) if name in names else old for name, old in arguments.items())
    return tree.Call(node.function, tuple(changed))
