"""The course of a proof in words: its cases, its induction, and the lemmas that it cites."""

from collections.abc import Iterator
from itertools import groupby

from exactinduct.kernel.rules import Goal, Inference, Theorem
from exactinduct.kernel.scope import GENERIC, Scope
from exactinduct.kernel.signs import NONZERO, NULL
from exactinduct.kernel.steps import Cases, Cite, Fix, Have
from exactinduct.kernel.terms import ONE, ZERO, Linear
from exactinduct.kernel.work import Budget
from exactinduct.language import tree
from exactinduct.prover.core.shapes import is_rational
from exactinduct.prover.explanation import rules, sums
from exactinduct.prover.explanation.cases import cases, without_last_edge
from exactinduct.prover.explanation.lemmas import Lemmas, Steps, innermost, method, restated_by
from exactinduct.prover.explanation.lines import Line, Phrase, joined, range_in_words
from exactinduct.prover.explanation.notation import Notation
from exactinduct.prover.output.conditions import conditions_of
from exactinduct.prover.summation.recurrences import Recurrence


class Narrator:
    def __init__(self, notation: Notation, lemmas: Lemmas) -> None:
        self._notation, self._lemmas = notation, lemmas

    def claim(self, goal: Goal, steps: Steps) -> Iterator[Line]:
        """A lemma that is the claim itself is proved in its place."""
        self._lemmas.own = None
        if len(steps) == 1 and self._is_reduction(steps[0]) and _only_turns(steps[0]):
            goal, steps = steps[0].premises[0].goal, steps[0].premises[0].steps or ()
        if not (theorem := restated_by(goal.term, goal.signs, steps)):
            yield from self._proof(goal, steps, 1)
            return
        scope = _scope_of(theorem := innermost(theorem))
        given = (c for c in goal.scope.conditions if c[0].free <= scope.sorts.keys())
        is_wider = not all(scope.holds(*condition) for condition in given)
        if is_wider or GENERIC in theorem.lemma.sorts.values():
            yield Line(1, ("We show it for ", *_range_of(theorem, scope), "."))
        yield from self._argument(theorem, scope)

    def lemma(self, theorem: Theorem) -> Iterator[Line]:
        scope, title = _scope_of(theorem), f"Lemma {self._lemmas.numbers[theorem]}."
        phrase = _range_of(theorem, scope)
        fact = self._notation.relation(theorem.lemma.fact, scope)
        yield Line(0, phrase and ("For ", *phrase, ":"), fact, title)
        yield from self._argument(theorem, scope)

    def _argument(self, theorem: Theorem, scope: Scope) -> Iterator[Line]:
        sorts, _, fact, measure = theorem.lemma
        self._lemmas.own = theorem
        if generic := joined((tree.Variable(x),) for x in sorts if sorts[x] == GENERIC):
            words = "The sides are continuous where defined, so it is enough to take almost all "
            yield Line(1, (words, *generic, "."))
        if isinstance(measure, Linear) and measure.free:
            on = self._notation.formula(measure - measure.constant, scope)
            idea = "use induction on "
            if method(theorem) == " by a recurrence" and fact.signs == NULL:
                idea = "find one recurrence for both sides, which allows induction on "
            yield Line(1, ("By induction on ", on, "."), idea=(idea, on))
        goal = Goal(scope, fact.left - fact.right, fact.signs)
        yield from self._proof(goal, theorem.steps or (), 1)

    def _proof(self, goal: Goal, steps: Steps, depth: int) -> Iterator[Line]:
        steps = [t for t in without_last_edge(steps, self._lemmas) if not self._is_silent(t)]
        left = steps[-1].after if steps else goal
        runs = [(kind, list(run)) for kind, run in groupby(self._in_order(steps), self._kind)]
        if steps and self._is_reduction(steps[-1]):
            runs[-1][1].pop()
            ending = self._reduction(steps[-1], depth)
        elif (
            runs
            and runs[-1][0] == "hypothesis"
            and goal.signs == NULL
            and _are_subtracted(runs[-1][1])
        ):
            ending = self._by_hypothesis(runs.pop()[1], depth)
        else:
            ending = self._ending(left, steps, depth)
        for kind, run in runs:
            yield from self._run(kind, run, depth)
        yield from ending

    def _is_silent(self, taken: Inference) -> bool:
        """A case's heading says what is fixed. An empty case or a plain equation needs no word."""
        step, fact, scope = taken.step, taken.fact, taken.after.scope
        if isinstance(step, Cases):
            return taken.premises[0].goal.scope.is_empty()
        if isinstance(step, Have) and step.left is not None and fact and fact.signs == NULL:
            if taken.remark or not sums.is_routine(taken.premises[0].steps, self._lemmas):
                return False
            (shown,) = self._notation.relation(fact, scope, as_is=True)
            return is_rational(fact.left) or shown.left == shown.right
        return isinstance(step, Fix)

    def _in_order(self, steps: Steps) -> list[Inference]:
        """The hypothesis is subtracted first, but is easier to follow after the recurrences."""
        last = max((n for n, t in enumerate(steps, 1) if self._kind(t) == "recurrence"), default=0)
        return [*sorted(steps[:last], key=self._lemmas.is_hypothesis), *steps[last:]]

    def _kind(self, taken: Inference) -> str:
        if isinstance(taken.remark, Recurrence):
            return "recurrence"
        if self._lemmas.is_hypothesis(taken):
            return "hypothesis"
        if sums.is_rewriting(taken, self._lemmas):
            return "rewriting"
        return "cases" if isinstance(taken.step, Cases) else "other"

    def _run(self, kind: str, run: Steps, depth: int) -> Iterator[Line]:
        if kind == "cases":
            yield from cases(run, depth, self._notation, self._lemmas, self._proof)
        elif kind == "rewriting":
            yield from sums.rewriting(run, depth, self._notation, self._lemmas)
        for taken in run if kind not in ("cases", "rewriting") else ():
            if isinstance(taken.remark, Recurrence):
                yield from sums.recurrence(taken.remark, taken.before.scope, depth, self._notation)
            elif isinstance(taken.step, Cite):
                yield self._citation(taken, taken.step, depth)
            else:
                yield from self._step(taken, depth)

    def _step(self, taken: Inference, depth: int) -> Iterator[Line]:
        premises = [step for premise in taken.premises for step in premise.steps or ()]
        if isinstance(taken.step, Have) and taken.fact and taken.step.left is not None:
            is_divisor = taken.fact.signs == NONZERO
            if sums.is_routine(premises, self._lemmas, may_cite=True):
                how = self._lemmas.named(premises) or "algebra"
                if is_divisor:
                    yield Line(depth, (f"A divisor that occurs is not 0, by {how}.",))
                else:
                    fact = self._notation.relation(taken.fact, taken.after.scope)
                    yield Line(depth, (f"By {how},",), fact)
                return
        *lines, last = rules.told(taken, depth, self._notation)
        inner = [
            line
            for premise in taken.premises
            if not sums.is_routine(premise.steps, self._lemmas)
            for line in self._proof(premise.goal, premise.steps or (), depth + 1)
        ]
        if isinstance(taken.step, Have):
            yield from (last, *inner)
        else:
            if inner and not lines:
                wanted = self._notation.claim(taken.premises[-1].goal)
                lines = [Line(depth, ("First we show that, for each term,",), wanted)]
            yield from (*lines, *inner, last)

    def _citation(self, taken: Inference, cite: Cite, depth: int) -> Line:
        assert taken.fact
        scope, name, idea = taken.before.scope, "the induction hypothesis", ""
        if not self._lemmas.is_hypothesis(taken):
            name = self._lemmas.named([taken])
            idea = f"prove a lemma{method(innermost(cite.lemma))}"
        instance = (name, ", with ", *self._values(cite, scope)) if cite.values else (name,)
        if cite.use != "subtract":
            shown = self._notation.relation(taken.fact, scope)
            return Line(depth, ("By ", *instance, ","), shown, idea=(idea,))
        if self._notation.simplest(taken.after.term, scope) == ZERO:
            return Line(depth, ("This follows from ", *instance, "."), idea=(idea,))
        return Line(depth, ("Subtract ", *self._times(cite, scope), *instance, "."), idea=(idea,))

    def _by_hypothesis(self, run: Steps, depth: int) -> Iterator[Line]:
        terms = (
            (
                *self._times(t.step, t.before.scope),
                "its value with ",
                *self._values(t.step, t.before.scope),
            )
            for t in run
            if isinstance(t.step, Cite)
        )
        start = "So, by algebra, the difference of the two sides is "
        end = ". That is 0 by the induction hypothesis."
        yield Line(depth, (start, *joined(terms, ", plus "), end))

    def _is_reduction(self, taken: Inference) -> bool:
        """Whether the goal is only a multiple of the fact that this step sets out to show."""
        if not isinstance(taken.step, Have) or taken.step.use != "subtract":
            return False
        return self._notation.simplest(taken.after.term, taken.after.scope) == ZERO

    def _reduction(self, taken: Inference, depth: int) -> Iterator[Line]:
        (premise,) = taken.premises
        assert isinstance(taken.step, Have)
        if not _only_turns(taken):
            words: Phrase = ("It is enough to show that",)
            if taken.step.times.free:
                factor = self._notation.formula(taken.step.times, taken.after.scope)
                words = ("Take out the factor ", factor, ". It is then enough to show that")
            yield Line(depth, words, self._notation.claim(premise.goal))
        yield from self._proof(premise.goal, premise.steps or (), depth)

    def _ending(self, goal: Goal, steps: Steps, depth: int) -> Iterator[Line]:
        if not steps:
            yield Line(depth, ("By algebra.",))
        elif goal.scope.is_empty() or _is_the_goal(steps[-1]):
            return
        elif goal.signs == NULL:
            yield Line(depth, ("The rest is algebra.",))
        elif isinstance(last := steps[-1].step, Have) and last.left is None:
            yield Line(depth, ("Its sign is plain from the conditions.",))
        elif not isinstance(last, Cite) or self._notation.simplest(goal.term, goal.scope) != ZERO:
            yield Line(depth, ("The inequality now follows by algebra.",))

    def _times(self, cite: Cite, scope: Scope) -> Phrase:
        return () if cite.times == ONE else (self._notation.formula(cite.times, scope), " times ")

    def _values(self, cite: Cite, scope: Scope) -> Phrase:
        formula = self._notation.formula
        return joined(
            (formula(v, scope), " for ", tree.Variable(x)) for x, v in cite.values.items()
        )


def _are_subtracted(run: Steps) -> bool:
    return all(isinstance(taken.step, Cite) and taken.step.use == "subtract" for taken in run)


def _only_turns(taken: Inference) -> bool:
    """Whether a step only writes a < b as b > a."""
    return taken.premises[0].goal.term == -taken.before.term


def _is_the_goal(taken: Inference) -> bool:
    return taken.fact is not None and taken.fact.left - taken.fact.right == taken.before.term


def _range_of(theorem: Theorem, scope: Scope) -> Phrase:
    """A lemma with generic variables does not say that its sides are defined."""
    sorts, conditions, *_ = theorem.lemma
    phrase = range_in_words(sorts, conditions_of(conditions, scope))
    return (*phrase, ", where both sides are defined") if GENERIC in sorts.values() else phrase


def _scope_of(theorem: Theorem) -> Scope:
    if theorem.steps:
        return theorem.steps[0].before.scope
    return Scope(theorem.lemma.sorts, theorem.lemma.conditions, Budget())
