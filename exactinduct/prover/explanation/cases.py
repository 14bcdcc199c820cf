"""The cases of a proof, with the routine ones folded together."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from exactinduct.kernel.knowledge import Condition
from exactinduct.kernel.rules import Goal, Premise
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NULL
from exactinduct.kernel.steps import Cases, Fix
from exactinduct.kernel.terms import Linear, Term
from exactinduct.prover.core.proof import inferences
from exactinduct.prover.core.regions import tightened
from exactinduct.prover.explanation import sums
from exactinduct.prover.explanation.lemmas import Lemmas, Steps
from exactinduct.prover.explanation.lines import Line, joined
from exactinduct.prover.explanation.notation import Notation
from exactinduct.prover.output.conditions import conditions_of

# Tells the proof of a goal, at a depth.
Teller = Callable[[Goal, Steps, int], Iterator[Line]]


def cases(
    run: Steps, depth: int, notation: Notation, lemmas: Lemmas, told: Teller
) -> Iterator[Line]:
    """Cases that need only algebra, or lie on an edge and need only a lemma, share a line."""
    folded, now, titles = {}, {}, set()
    for taken in run:
        assert isinstance(taken.step, Cases)
        (premise,), form = taken.premises, taken.step.form
        direction = form - form.constant if isinstance(form, Linear) else form
        now[direction] = _side(form, True, taken.after.scope)
        scope, steps = premise.goal.scope, premise.steps or ()
        case = conditions_of([_side(form, False, scope)], taken.before.scope)
        title = "Base case" if _is_base(form, premise, lemmas) else "Case"
        is_edge = bool(steps) and isinstance(steps[0].step, Fix)
        if sums.is_routine(steps, lemmas, may_cite=is_edge):
            folded[premise] = (case,)
            titles.add(title)
        else:
            yield Line(depth, (f"{title} ", case, "."))
            yield from told(premise.goal, steps, depth + 1)
    if folded:
        cited = lemmas.named([t for p in folded for t in p.steps or ()])
        value = None if len(folded) > 1 else notation.common_value(*folded)
        how = f": by {cited} and algebra" if cited else ": by algebra"
        start = max(titles) + ("s " if len(folded) > 1 else " ")
        end = (", both sides are ", value, ".") if value else (".",)
        yield Line(depth, (start, *joined(folded.values()), how, *end))
    if not (after := run[-1].after.scope).is_empty():
        fixed = {-direction for direction, (_, signs) in now.items() if signs == NULL}
        left = (condition for direction, condition in now.items() if direction not in fixed)
        yield Line(depth, ("Now let ", conditions_of(left, after), "."))


def _is_base(form: Term, case: Premise, lemmas: Lemmas) -> bool:
    """Whether a case starts an induction: it bounds the measure, and uses no hypothesis."""
    if lemmas.own is None or form.free.isdisjoint(lemmas.own.lemma.measure.free):
        return False
    return not any(map(lemmas.is_hypothesis, inferences(case.steps)))


def without_last_edge(steps: Steps, lemmas: Lemmas) -> Steps:
    """Up to the last case, if that lies on an edge and needs only algebra."""
    for place, (case, fix) in enumerate(pairwise(steps), 1):
        is_edge = isinstance(case.step, Cases) and isinstance(fix.step, Fix)
        if is_edge and sums.is_routine(steps[place:], lemmas):
            return steps[:place]
    return steps


def _side(form: Term, is_above: bool, scope: Scope) -> Condition:
    """That a form is at least 0, or is below 0, in its plainest terms."""
    if not isinstance(form, Linear) or not form.free:
        return form, NONNEGATIVE if is_above else NEGATIVE
    edge, is_closed = tightened(form if is_above else -form, is_above, scope)
    if not is_closed:
        return form, NEGATIVE
    return edge, NULL if scope.holds(edge, NULL) else NONNEGATIVE
