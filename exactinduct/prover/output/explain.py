"""Proofs for people: the recurrence, the telescoping term, the boundary and the base cases."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from exactinduct.kernel.rules import Fact, Inference, Premise, Theorem
from exactinduct.kernel.scope import GENERIC, Scope
from exactinduct.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, OPERATORS
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.steps import (
    Cases,
    Cite,
    Exchange,
    Fix,
    Have,
    Quotient,
    Reindex,
    Split,
    Termwise,
)
from exactinduct.kernel.syntax import to_tree
from exactinduct.kernel.terms import ONE, ZERO, Apply, Sum, Term, add, variable
from exactinduct.language import tree
from exactinduct.language.latex import relations_to_latex, to_latex
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.text import relations_to_text, to_text
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.core.proof import theorems_of
from exactinduct.prover.core.regions import linear, tightened
from exactinduct.prover.output.display import condition_of, public_tree, readable
from exactinduct.prover.output.variables import variables_of
from exactinduct.prover.summation.recurrences import Recurrence

Formula = Expression | tuple[Relation, ...]
_ESCAPES = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_CLOSING = "Algebra here means polynomial arithmetic and {}. At a pole of gamma, {} is 0."


class Line(NamedTuple):
    """Words with a `{}` for each short formula, and then perhaps one formula on its own."""

    depth: int
    words: str
    formulas: tuple[Formula, ...] = ()
    shown: Formula | None = None


class Outline:
    """The lines of an explanation, written when they are first asked for."""

    def __init__(self, statement: Statement, proofs: Sequence[Sequence[Inference]]) -> None:
        self._source = statement, proofs

    def __iter__(self) -> Iterator[Line]:
        return iter(_outline(*self._source))

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)


def _outline(statement: Statement, proofs: Sequence[Sequence[Inference]]) -> tuple[Line, ...]:
    numbers = {theorem: n for n, theorem in enumerate(theorems_of(proofs), 1)}
    lines = []
    for head, body in statement.definitions.items():
        sides = (parse(text, statement.functions) for text in (head, body))
        lines.append(Line(0, "Definition.", (), (Relation(next(sides), "==", next(sides)),)))
    where = parse_relations(statement.where, statement.functions)
    claim = parse_relations(statement.claim, statement.functions)
    lines.append(_heading("Claim", where, claim))
    for sort, names in zip(("Whole", "Real"), variables_of(statement), strict=True):
        if names:
            lines.append(_names(f"{sort} variables: ", names, "."))
    for place, steps in enumerate(proofs, 1):
        lines.append(Line(0, f"Proof of step {place}." if len(proofs) > 1 else "Proof."))
        lines += _steps(steps, 1, numbers, None)
    for theorem, count in reversed(numbers.items()):
        sorts, conditions, fact, measure = theorem.lemma
        where = tuple(condition_of(*condition) for condition in conditions)
        lines.append(_heading(f"Lemma {count}", where, _relation(fact)))
        if generic := [name for name in sorts if sorts[name] == GENERIC]:
            words = ", and so by continuity wherever it is defined."
            lines.append(_names("It is shown for almost all real ", generic, words))
        if measure != ZERO:
            lines.append(Line(1, "By induction on {}.", (to_tree(measure),)))
        lines += _steps(theorem.steps or (), 1, numbers, theorem)
    closing = parse_relations("gamma(x + 1) == x*gamma(x)"), parse("1/gamma(x)")
    return (*lines, Line(0, _CLOSING, closing))


def as_text(lines: Iterable[Line]) -> str:
    rows = []
    for depth, words, formulas, shown in lines:
        rows.append("  " * depth + _filled(words, [_text(formula) for formula in formulas]))
        rows += ["  " * (depth + 2) + _text(shown)] if shown else []
    return "\n".join(rows)


def as_latex(lines: Iterable[Line]) -> str:
    rows = []
    for depth, words, formulas, shown in lines:
        parts = ["".join(_escaped(c) for c in part) for part in words.split("{}")]
        text = _filled(
            "{}".join(part.replace("{}", "{ }") for part in parts),
            [f"${_latex(f)}$" for f in formulas],
        )
        text += rf"\\[3pt]\hspace*{{2em}}$\displaystyle {_latex(shown)}$" if shown else ""
        rows.append(rf"{{\raggedright\leftskip={1.5 * depth}em\noindent {text}\par}}\smallskip")
    return "\n".join(rows)


def _escaped(character: str) -> str:
    return _ESCAPES.get(character, character if character.isascii() else "?")


def _filled(words: str, formulas: Sequence[str]) -> str:
    first, *rest = words.split("{}")
    return first + "".join(a + b for a, b in zip(formulas, rest, strict=False))


def _text(formula: Formula) -> str:
    return relations_to_text(formula) if isinstance(formula, tuple) else to_text(formula)


def _latex(formula: Formula) -> str:
    return relations_to_latex(formula) if isinstance(formula, tuple) else to_latex(formula)


def _heading(title: str, where: tuple[Relation, ...], claim: tuple[Relation, ...]) -> Line:
    return Line(0, f"{title}. For {{}}:" if where else f"{title}.", (where,) * bool(where), claim)


def _names(before: str, names: Sequence[str], after: str) -> Line:
    return Line(
        1, before + ", ".join(["{}"] * len(names)) + after, tuple(map(tree.Variable, names))
    )


def _relation(fact: Fact) -> tuple[Relation, ...]:
    return (Relation(public_tree(fact.left), OPERATORS[fact.signs], public_tree(fact.right)),)


def _steps(
    steps: Sequence[Inference], depth: int, numbers: dict[Theorem, int], own: Theorem | None
) -> Iterator[Line]:
    # The hypothesis is subtracted first, but is easier to follow after the recurrences.
    last = max((place for place, taken in enumerate(steps) if taken.remark), default=-1)
    later = [t for t in steps[: last + 1] if isinstance(t.step, Cite) and t.step.lemma is own]
    earlier = [t for t in steps[: last + 1] if not any(t is other for other in later)]
    for taken in (*earlier, *later, *steps[last + 1 :]):
        inner = [x for p in taken.premises for x in _steps(p.steps or (), depth + 1, numbers, own)]
        if isinstance(taken.remark, Recurrence):
            yield from _recurrence(taken.remark, depth, taken.before.scope)
        elif isinstance(taken.step, Cases):
            yield from _cases(taken.step.form, taken.premises[0], inner, depth, own)
        else:
            yield from _step(taken, depth, numbers, own)
            yield from inner
    if steps and isinstance(steps[-1].step, Fix):
        left = steps[-1].after
        yield Line(depth, "By algebra,", (), _relation(Fact(left.term, left.signs, ZERO)))
    elif not steps or later:
        yield Line(depth, "The rest is algebra." if steps else "By algebra.")


def _cases(
    form: Term, hole: Premise, inner: list[Line], depth: int, own: Theorem | None
) -> Iterator[Line]:
    scope = hole.goal.scope
    if scope.is_empty():
        return
    below, closed = tightened(linear(-form), False, scope)
    signs = NULL if scope.holds(below, NULL) else NONNEGATIVE
    condition = condition_of(below, signs) if closed else condition_of(form, NEGATIVE)
    is_base = own and own.lemma.measure != ZERO and depth == 1
    yield Line(depth, "Base case {}." if is_base else "Case {}.", ((condition,),))
    yield from inner
    yield Line(depth, "Now let {}.", ((condition_of(form, NONNEGATIVE),),))


def _step(
    taken: Inference, depth: int, numbers: dict[Theorem, int], own: Theorem | None
) -> Iterator[Line]:
    match taken.step:
        case Quotient(name, form, divisor):
            formulas = tree.Variable(name), to_tree(form / divisor)
            yield Line(depth, "Let {} be the whole part of {}.", formulas)
        case Split(total, cut):
            at = Relation(tree.Variable(total.hint), "==", to_tree(cut))
            yield Line(depth, "Cut the sum after {}.", ((at,),))
        case Reindex(total, shift, reverse):
            index = variable(total.hint)
            image = shift + (-index if reverse else index)
            yield Line(depth, "In one sum, put {} for {}.", (to_tree(image), to_tree(index)))
        case Exchange(_, result):
            yield Line(depth, "Exchange the order of summation:", (), public_tree(result))
        case Termwise() if taken.fact:
            yield Line(depth, "Term by term,", (), _relation(taken.fact))
        case Have(None, signs, right) if signs == NULL:
            yield Line(depth, "The difference of the sides is now", (), public_tree(right))
        case Have() if taken.fact:
            yield Line(depth, "We show that", (), _relation(taken.fact))
        case Cite(theorem, given, times=times):
            words = "the induction hypothesis" if theorem is own else f"Lemma {numbers[theorem]}"
            values = tuple(to_tree(t) for x, v in given.items() for t in (v, variable(x)))
            words += ", with " * bool(values) + ", ".join(["{} for {}"] * (len(values) // 2))
            if times == ONE:
                yield Line(depth, f"Use {words}.", values)
            else:
                yield Line(depth, f"Subtract {{}} times {words}.", (public_tree(times), *values))


def _recurrence(recurrence: Recurrence, depth: int, scope: Scope) -> Iterator[Line]:
    total, earlier, (index, multipliers, telescope, remainder), lower, upper, boundary = recurrence[
        :6
    ]
    names = sorted(total.free, key=list(scope.sorts).index)
    falls = dict(recurrence.direction)

    def call(head: str, count: int, *more: Term) -> Term:
        return Apply(head, *(variable(x) - falls.get(x, 0) * count for x in names), *more)

    def combination(head: str, *more: Term) -> Term:
        return add(*(c * call(head, n, *more) for n, c in enumerate(multipliers, 1) if c != ZERO))

    def equation(left: Term, right: Expression) -> tuple[Relation, ...]:
        return (Relation(to_tree(left), "==", right),)

    k = variable(index)
    named = Sum(call("F", 0, k), index, total.lower, total.upper)
    sums = equation(call("S", 0), to_tree(named))
    yield Line(
        depth, "Write {}, with", (sums,), equation(call("F", 0, k), public_tree(total.at(k)))
    )
    difference = Apply("G", k + 1) - Apply("G", k) + remainder
    span = (Relation(to_tree(lower), "<=", to_tree(k)), Relation(to_tree(k), "<=", to_tree(upper)))
    if telescope != ZERO:
        inner = scope.inside(total.over(lower, upper), index)
        yield Line(
            depth, "Telescoping term:", (), equation(Apply("G", k), readable(telescope, inner))
        )
        step = equation(call("F", 0, k), public_tree(combination("F", k) + difference))
        yield Line(depth, "For {},", (span,), step)
    words = "Boundary, from the ends of that range and the terms outside it:"
    yield Line(
        depth,
        words if telescope != ZERO else "Boundary:",
        (),
        equation(variable("B"), readable(boundary, scope)),
    )
    right = public_tree(combination("S") + variable("B"))
    yield Line(depth, "Recurrence:" if earlier else "So:", (), equation(call("S", 0), right))
