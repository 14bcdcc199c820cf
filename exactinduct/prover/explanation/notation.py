"""The formulas of one explanation: simplified, with names for long sums, and no letter reused."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, count

from exactinduct.errors import ExactInductError
from exactinduct.kernel.rules import Fact, Goal, Premise
from exactinduct.kernel.scope import Condition, Scope
from exactinduct.kernel.signs import NONNEGATIVE, NULL, OPERATORS, POSITIVE
from exactinduct.kernel.steps import Fix
from exactinduct.kernel.syntax import to_term, to_tree
from exactinduct.kernel.terms import (
    ZERO,
    Apply,
    Binder,
    Linear,
    Term,
    add,
    binders_in,
    constant_of,
    operands,
    replace,
    substitute,
    variable,
)
from exactinduct.language import tree
from exactinduct.language.sorts import INFINITIES
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.core.regions import is_integral
from exactinduct.prover.explanation.simplify import IS_NONNEGATIVE, IS_ZERO, new_index, simplified
from exactinduct.prover.output.display import condition_of, readable

_SHORT_VALUE = 10
_HELD = "held"
_REVERSED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


class Notation:
    """`variables` are those of the claim, and `reserved` all the names that the proof uses."""

    def __init__(self, variables: Iterable[str], reserved: Iterable[str]) -> None:
        self._variables = frozenset(variables)
        self._used = {*self._variables, *reserved}
        self.names: dict[Term, str] = {}
        self.has_brackets = False

    def letter(self, stem: str, numbered: bool = False) -> str:
        """A name that nothing else in the proof has."""
        name = tree.fresh_name(stem, frozenset(self._used | ({stem} if numbered else set())))
        self._used.add(name)
        return name

    def name(self, binder: Binder, scope: Scope, numbered: bool) -> tuple[Relation]:
        """Give a sum or an integral a name from now on, and say so."""
        written = self.formula(binder, scope)
        stem = {"Integral": "I", "Product": "P", "Limit": "L", "RealLimit": "L"}.get(
            binder.head, "S"
        )
        self.names[binder] = self.letter(stem, numbered)
        return (Relation(tree.Variable(self.names[binder]), "==", written),)

    def letters(self, total: Binder) -> tuple[str, str, str]:
        """For a sum, its term and its telescoping term, all with one number."""
        own = self.names.get(total)
        wanted = [own[1:]] if own else []
        for suffix in chain(wanted, [""], map(str, count(1))):
            names = own or f"S{suffix}", f"F{suffix}", f"G{suffix}"
            if self._used.isdisjoint(names[bool(own) :]):
                break
        self._used.update(names)
        return names

    def index(self, hint: str, scope: Scope) -> str:
        return new_index(hint, self._variables.union(scope.sorts))

    def multiple(self, factor: Term, value: Expression, scope: Scope) -> Expression:
        """The factor, simplified, times a value that stays as it is."""
        held = self.formula(self.simplest(factor, scope) * Apply(_HELD), scope, simplify=False)
        return _filled(held, value)

    @staticmethod
    def total(terms: Sequence[Expression]) -> Expression:
        flat = [part for t in terms for part in (t.terms if isinstance(t, tree.Add) else (t,))]
        kept = [part for part in flat if part != to_tree(ZERO)] or [to_tree(ZERO)]
        return tree.Add(tuple(kept)) if kept[1:] else kept[0]

    def simplest(self, term: Term, scope: Scope) -> Term:
        for binder in binders_in(term):
            if binder in self.names:
                term = replace(term, binder, variable(self.names[binder]))
        with suppress(ExactInductError):
            for name in term.free - scope.sorts.keys():
                scope = scope.with_variable(name, "real")
            return simplified(term, scope, self._variables)
        return term

    def formula(self, term: Term, scope: Scope, simplify: bool = True) -> Expression:
        term = self.simplest(term, scope) if simplify else term
        return self._bracketed(readable(term, scope))

    def relation(self, fact: Fact, scope: Scope, as_is: bool = False) -> tuple[Relation]:
        left, right = fact.left, fact.right
        if right == ZERO and not as_is:
            left, right = _sides_of(left)
        sides = self.formula(left, scope), self.formula(right, scope)
        return (Relation(sides[0], OPERATORS[fact.signs], sides[1]),)

    def claim(self, goal: Goal) -> tuple[Relation]:
        return self.relation(Fact(goal.term, goal.signs, ZERO), goal.scope)

    def common_value(self, case: Premise) -> Expression | None:
        """The value of both sides in an equation's case, if it is short."""
        fixes = [taken for taken in case.steps or () if isinstance(taken.step, Fix)]
        if case.goal.signs != NULL or not fixes or len(fixes) < len(case.steps or ()):
            return None
        side = _sides_of(case.goal.term)[1]
        if side == ZERO:
            return None
        for taken in fixes:
            assert isinstance(taken.step, Fix)
            side = substitute(side, {taken.step.variable: taken.step.value})
        scope = fixes[-1].after.scope
        value = self.simplest(side, scope)
        return self.formula(value, scope) if value.size <= _SHORT_VALUE else None

    def conditions(self, conditions: Iterable[Condition], scope: Scope) -> tuple[Relation, ...]:
        """In chains such as 0 <= r <= n < N."""
        return _chained([self._condition(*condition, scope) for condition in conditions])

    def _condition(self, form: Term, signs: frozenset[int], scope: Scope) -> Relation:
        if not isinstance(form, Linear):
            return self.relation(Fact(form, signs, ZERO), scope)[0]
        is_strict = signs == NONNEGATIVE and form.constant == -1 and len(form.free) > 1
        if is_strict and is_integral(form, scope):
            form, signs = form + 1, POSITIVE
        return condition_of(form, signs)

    def _bracketed(self, node: Expression) -> Expression:
        if isinstance(node, tree.Call) and node.function in (IS_ZERO, IS_NONNEGATIVE):
            self.has_brackets = True
            signs = NULL if node.function == IS_ZERO else NONNEGATIVE
            return tree.Items((condition_of(to_term(node.arguments[0]), signs),))
        if node in INFINITIES:
            return tree.INFINITY
        return tree.map_children(node, self._bracketed)


def _sides_of(difference: Term) -> tuple[Term, Term]:
    """Two sides with this difference: the sums on the left, or else what is added."""
    parts = operands(difference, "+")
    left = [part for part in parts if part.height]
    if not left or len(left) == len(parts):
        left = [part for part in parts if not _is_subtracted(part)]
    if not left:
        return difference, ZERO
    return add(*left), add(*(-part for part in parts if part not in left))


def _filled(node: Expression, value: Expression) -> Expression:
    is_held = node == tree.Call(_HELD, ())
    return value if is_held else tree.map_children(node, lambda child: _filled(child, value))


def _is_subtracted(term: Term) -> bool:
    if isinstance(term, Linear):
        return all(c <= 0 for c in (term.constant, *term.coefficients.values()))
    return (constant_of(operands(term, "*")[0]) or 0) < 0


def _chained(relations: Sequence[Relation]) -> tuple[Relation, ...]:
    rising = [_reversed(r) if r.operator in (">", ">=") else r for r in relations]
    chains = [[link] for link in rising if link.operator in ("<", "<=")]
    for run in list(chains):
        after = (c for c in chains if c is not run and c[0].left == run[-1].right)
        if tree.free_variables(run[-1].right) and (following := next(after, None)):
            following[:0] = run
            chains = [other for other in chains if other is not run]
    for run in chains:
        is_bound = isinstance(run[0].right, tree.Variable) and not isinstance(
            run[0].left, tree.Variable
        )
        if len(run) == 1 and (is_bound or not tree.free_variables(run[0].left)):
            run[0] = _reversed(run[0])
    others = (link for link in rising if link.operator in ("==", "!="))
    return (*(link for run in chains for link in run), *others)


def _reversed(link: Relation) -> Relation:
    return Relation(link.right, _REVERSED[link.operator], link.left)
