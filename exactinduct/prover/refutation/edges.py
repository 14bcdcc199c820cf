"""Where a false claim does hold: one more condition, under which it is proved."""

from collections.abc import Iterator
from itertools import islice

from exactinduct.kernel.knowledge import Condition
from exactinduct.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.terms import ZERO
from exactinduct.kernel.work import Budget
from exactinduct.language.text import relations_to_text
from exactinduct.prover.attempt import attempt, certified
from exactinduct.prover.claim import restated
from exactinduct.prover.core.points import false_point
from exactinduct.prover.core.proof import Point
from exactinduct.prover.core.regions import at, distances, inequalities
from exactinduct.prover.output.conditions import condition_of
from exactinduct.prover.refutation.candidates import critical
from exactinduct.prover.search import Search

_NEAR = 9
_REACHES = (0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 9, 30)
_WORK, _TRIES = 400_000, 2


def edge(statement: Statement, point: Point, search: Search, deadline: float) -> str | None:
    """A further condition, which leaves out the point, under which the claim is proved."""
    search.budget.deadline, search.budget.work = deadline, _WORK
    for condition in islice(_exclusions(statement, point, search.budget), _TRIES):
        text = relations_to_text([condition_of(*condition, statement.scope(search.budget))])
        narrower = restated(statement, statement.claim, [text])
        if (steps := attempt(narrower, narrower.links[0], search, deadline).steps) is not None:
            certified(narrower, [steps], deadline)
            return text
    return None


def _exclusions(statement: Statement, point: Point, budget: Budget) -> Iterator[Condition]:
    goal = statement.goal(statement.links[0], budget)
    scope = goal.scope
    options: list[Condition] = []
    for distance, face in distances(scope, point):
        options += [
            (face - distance - step, NONNEGATIVE) for step in range(1, _NEAR - int(distance))
        ]
        options += [(face - distance + 1, NONPOSITIVE)] * (distance >= _NEAR)
    planes = [face for face, _ in inequalities(scope)] + critical(statement.links[0], scope)
    gaps: list[Condition] = [(form, NONZERO) for form in planes if at(form, point) == ZERO]
    far_gaps = [gap for gap in gaps[:2] if gap[0] not in dict(inequalities(scope))]
    is_far = any(distance >= _NEAR for distance, _ in distances(scope, point))
    for condition in dict.fromkeys(far_gaps * is_far + options + gaps[:4]):
        narrower = goal._replace(scope=scope.given(condition))
        kept = {name: value for name, value in point.items() if name not in condition[0].free}
        if narrower.scope.is_empty() or false_point(narrower, (0, 2), kept):
            continue
        if not false_point(narrower, _REACHES):
            yield condition
