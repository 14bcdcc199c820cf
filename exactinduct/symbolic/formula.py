"""A tidy formula together with the conditions under which it holds."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from flint import fmpq

from exactinduct.language import tree
from exactinduct.language.latex import relations_to_latex, to_latex
from exactinduct.language.text import relations_to_text, to_text
from exactinduct.language.tree import Expression, Relation
from exactinduct.numeric.graph import HOLDS, ZERO, Condition, Linear, Real, conditions_of
from exactinduct.symbolic.simplify import tidy, tidy_with_divisors
from exactinduct.symbolic.spell import spell


class Formula(NamedTuple):
    expression: Expression
    conditions: tuple[Relation, ...]
    integers: tuple[Expression, ...]

    def where(self) -> str:
        """The conditions, as text."""
        return self._where(relations_to_text, to_text, "integer ", "; ")

    def latex(self) -> str:
        where = self._where(relations_to_latex, to_latex, r"\text{integer } ", r";\ ")
        return to_latex(self.expression) + (rf" \qquad \left({where}\right)" if where else "")

    def _where(
        self,
        show_relations: Callable[[Iterable[Relation]], str],
        show: Callable[[Expression], str],
        label: str,
        separator: str,
    ) -> str:
        integers = label + ", ".join(map(show, self.integers)) if self.integers else ""
        return separator.join(filter(None, [show_relations(self.conditions), integers]))


def formula_of(real: Real) -> Formula:
    expression, divisors = tidy_with_divisors(real)
    conditions = [c for c in conditions_of(real) if not _plainly_holds(c)]
    relations = [
        Relation(_side(left), operator, _side(right))
        for left, operator, right in _strongest(c for c in conditions if c.operator != "integer")
    ]
    relations += [Relation(d, "!=", tree.Number(ZERO)) for d in divisors if tree.free_variables(d)]
    integers = [_side(c.left) for c in conditions if c.operator == "integer"]
    return Formula(expression, tuple(dict.fromkeys(relations)), tuple(dict.fromkeys(integers)))


def _plainly_holds(condition: Condition) -> bool:
    gap = condition.right - condition.left
    return isinstance(gap, fmpq) and HOLDS[condition.operator](gap)


def _side(real: Real) -> Expression:
    return spell(real) if isinstance(real, fmpq | Linear) else tidy(real)


def _strongest(conditions: Iterable[Condition]) -> list[Condition]:
    """Of bounds on the same linear form, the tightest stands where the first stood."""
    kept: dict[Hashable, tuple[tuple[fmpq, bool], Condition]] = {}
    for condition in conditions:
        gap = condition.right - condition.left
        if not isinstance(gap, Linear) or condition.operator == "!=":
            kept[condition] = (ZERO, True), condition
            continue
        coefficients, constant = gap.arguments
        key, slack = frozenset(coefficients.items()), (constant, condition.operator == "<=")
        if key not in kept or slack < kept[key][0]:
            kept[key] = slack, condition
    return [condition for _, condition in kept.values()]
