"""One value by every feasible route."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from exactinduct.errors import DomainError, ExactInductError, InputError, UndecidedError
from exactinduct.evaluation.evaluate import evaluate, to_tree
from exactinduct.language import tree
from exactinduct.language.parser import parse
from exactinduct.numeric.rounding import Rounded, Rounding
from exactinduct.publish.axis import is_abridged, point_of
from exactinduct.referee.definition import Definitions, has_words
from exactinduct.symbolic.spell import spell
from exactinduct.value import Value

DEFAULT_DIGITS = 30


class Route(NamedTuple):
    """A route has a `value`, or else the reason that it was `skipped`."""

    name: str
    value: str = ""
    skipped: str = ""


@dataclass(frozen=True)
class CrossCheck:
    routes: tuple[Route, ...]

    @property
    def verdict(self) -> str:
        """Whether they "agree" or "disagree", or "undecided" with no two values to compare."""
        values = [route.value for route in self.routes if route.value]
        return "undecided" if len(values) < 2 else "disagree" if len(set(values)) > 1 else "agree"

    def __str__(self) -> str:
        width = max(len(route.name) for route in self.routes)
        lines = [
            f"{name:<{width}}  {value or 'skipped: ' + why}" for name, value, why in self.routes
        ]
        count = sum(bool(route.value) for route in self.routes)
        if self.verdict == "undecided":
            return "\n".join([*lines, "undecided: there are not two routes to compare"])
        return "\n".join([*lines, f"{count} routes {self.verdict}"])


def crosscheck(
    expression: Any,
    digits: int | None = None,
    *,
    decimals: int | None = None,
    direction: str = "nearest",
    let: Mapping[str, Any] | None = None,
) -> CrossCheck:
    """Round by the definition, the exact closed form, SymPy, mpmath and Arb, each on its own."""
    digits = DEFAULT_DIGITS if digits is None and decimals is None else digits
    rounding, node = Rounding(digits, decimals, direction), to_tree(expression)
    value = evaluate(node, let)
    if value.variables:
        raise InputError(f"a cross-check needs a value for {', '.join(value.variables)}")
    routes = _Routes(node, let or {}, value, rounding)
    ways = {
        "definition": routes.definition,
        "exact": lambda: value.rounded_by(rounding, "exact"),
        "SymPy": routes.sympy,
        "mpmath": lambda: routes.floating("mpmath"),
        "Arb": lambda: routes.floating("ball"),
    }
    result = CrossCheck(tuple(_taken(name, way) for name, way in ways.items()))
    if {route.value for route in result.routes} == {"", "undefined"}:
        value.rounded_by(rounding)
    return result


def _taken(name: str, way: Callable[[], Rounded]) -> Route:
    try:
        return Route(name, str(way()))
    except DomainError:
        return Route(name, "undefined")
    except ExactInductError as error:
        return Route(name, skipped=str(error).split(";")[0].splitlines()[0])


class _Routes:
    def __init__(
        self, node: tree.Expression, let: Mapping[str, Any], value: Value, rounding: Rounding
    ) -> None:
        self.node, self.let, self.value, self.rounding = node, let, value, rounding

    def definition(self) -> Rounded:
        if not has_words(self.node):
            raise UndecidedError("the expression has none of the model's words")
        return evaluate(self.plain()).rounded_by(self.rounding)

    def sympy(self) -> Rounded:
        from exactinduct.referee.by_sympy import rounded_by_sympy

        term = self.value.real_term
        node = self.plain() if isinstance(term, fmpq) else spell(term)
        if isinstance(node, tree.Number) and has_words(self.node):
            raise UndecidedError("the value is found by search, and has no formula")
        return rounded_by_sympy(node, self.rounding)

    def floating(self, arithmetic: str) -> Rounded:
        """A result that exact arithmetic gave in the end is not counted as a second opinion."""
        value = self.value
        if isinstance(value.real_term, fmpq):
            value = evaluate(self.plain())
        rounded = value.rounded_by(self.rounding, arithmetic)
        if rounded.route != arithmetic:
            raise UndecidedError("only exact arithmetic is called for: a plain fraction or a tie")
        return rounded

    def plain(self) -> tree.Expression:
        """The definition, which also serves where the engine's formula is a bare fraction."""
        if isinstance(self._written_out, ExactInductError):
            raise self._written_out
        return self._written_out

    @cached_property
    def _written_out(self) -> tree.Expression | ExactInductError:
        labels = {name: point_of(value).label for name, value in self.let.items()}
        if any(map(is_abridged, labels.values())):
            return UndecidedError("the prior is too long to write out")
        try:
            bound = {name: parse(text) for name, text in labels.items()}
            return Definitions().plain(tree.substitute(self.node, bound))
        except ExactInductError as error:
            return error
