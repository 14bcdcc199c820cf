"""What a proof does to its sums, in words: rewriting them, and their recurrences."""

from collections.abc import Iterator

from exactinduct.kernel.analysis.steps import Cut, Decompose, Regroup
from exactinduct.kernel.rules import Fact, Inference
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NULL
from exactinduct.kernel.steps import Cases, Cite, Fix, Have, Reindex, Split, Termwise
from exactinduct.kernel.syntax import to_tree
from exactinduct.kernel.terms import (
    ZERO,
    Binder,
    Term,
    add,
    binders_in,
    replace,
    substitute,
    variable,
)
from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.core.proof import inferences
from exactinduct.prover.explanation.lemmas import Lemmas, Steps, innermost, method
from exactinduct.prover.explanation.lines import Line, Phrase, in_words
from exactinduct.prover.explanation.notation import Notation
from exactinduct.prover.output import display
from exactinduct.prover.summation.recurrences import Recurrence


def is_routine(steps: Steps | None, lemmas: Lemmas, may_cite: bool = False) -> bool:
    """Whether a proof is only algebra, case by case, and perhaps other lemmas."""
    plain = (Cases, Fix, Have, Cite) if may_cite else (Cases, Fix, Have)
    return all(
        (isinstance(taken.step, plain) or _move(taken))
        and not (taken.remark or lemmas.is_hypothesis(taken))
        for taken in inferences(steps)
    )


def is_rewriting(taken: Inference, lemmas: Lemmas) -> bool:
    """Whether a step rearranges a sum, or takes its value from a lemma."""
    if isinstance(taken.step, Cite) and taken.fact:
        return taken.step.use == "rewrite" and isinstance(taken.fact.left, Binder)
    premises = (premise.steps for premise in taken.premises)
    return bool(_move(taken)) and all(is_routine(steps, lemmas, True) for steps in premises)


def rewriting(run: Steps, depth: int, notation: Notation, lemmas: Lemmas) -> Iterator[Line]:
    """Several small steps, as one equation for each sum that they change."""
    scope = run[-1].after.scope
    for total in binders_in(run[0].before.term):
        image, used = add(total), []
        for taken in run:
            before, image = image, replace(image, *_change(taken))
            used += [taken] if image != before else []
        (equation,) = notation.relation(Fact(total, NULL, image), scope, as_is=True)
        if equation.left == equation.right:
            continue
        cited = lemmas.named(used)
        moves = [
            *dict.fromkeys(filter(None, map(_move, used))),
            *([f"using {cited}"] if cited else []),
        ]
        words = f"by {cited}" if cited and not moves[1:] else in_words(moves)
        cites = (t.step.lemma for t in inferences(used) if isinstance(t.step, Cite))
        how = next((method(innermost(lemma)) for lemma in cites), None)
        idea = "" if how is None else f"find closed forms{how}"
        yield Line(depth, (f"{words[0].upper()}{words[1:]},",), (equation,), idea=(idea,))


def _move(taken: Inference) -> str:
    """The name of a step that only rearranges; or nothing."""
    match taken.step:
        case Termwise(telescope=telescope, use="rewrite") | Decompose(primitive=telescope):
            return "collecting terms" if telescope == ZERO else ""
        case Split() | Cut():
            return "splitting the range"
        case Reindex() | Regroup(size=1):
            return "shifting the index"
    return ""


def _change(taken: Inference) -> tuple[Term, Term]:
    match taken.step:
        case Split(total, at):
            return total, total.join(total.over(total.lower, at), total.over(at + 1, total.upper))
        case Reindex(total) as step:
            return total, step.result()
    assert taken.fact
    return taken.fact.left, taken.fact.right


def recurrence(found: Recurrence, scope: Scope, depth: int, notation: Notation) -> Iterator[Line]:
    """The telescoping term, the equation that it satisfies, and what summing that gives."""
    total, falls = found.total, dict(found.direction if found.earlier else ())
    index, multipliers, telescope, remainder = found.telescoper
    name = notation.index(total.hint, scope)
    k = variable(name)
    s, f, g = notation.letters(total) if found.earlier else ("", "", notation.letter("G"))
    telescope, remainder = (substitute(x, {index: k}) for x in (telescope, remainder))
    inner = scope.inside(total.over(found.lower, found.upper), name)

    def call(head: str, count: int, *more: Term) -> Expression:
        moved = (variable(x) - step * count for x, step in falls.items())
        arguments = tuple(map(to_tree, (*moved, *more)))
        return tree.Call(head, arguments) if arguments else tree.Variable(head)

    def earlier(head: str, *more: Term) -> list[Expression]:
        terms = ((c, call(head, n, *more)) for n, c in enumerate(multipliers, 1) if c != ZERO)
        return [display.multiple(notation.formula(c, scope), value) for c, value in terms]

    def equation(left: Expression, *right: Expression) -> tuple[Relation]:
        return (Relation(left, "==", display.total(right)),)

    summand = notation.formula(total.at(k), scope.inside(total, name))
    boundary = notation.formula(found.boundary, scope)
    here, ahead = (tree.Call(g, (to_tree(x),)) for x in (k, k + 1))
    difference = ahead, tree.Negative(here), notation.formula(remainder, inner)
    given = equation(here, notation.formula(telescope, inner))
    lower, upper = to_tree(found.lower), to_tree(found.upper)
    span = Relation(lower, "<=", to_tree(k)), Relation(to_tree(k), "<=", upper)
    if not found.earlier:
        yield Line(depth, ("Telescoping term:",), given, idea=("telescope the sum",))
        yield Line(depth, ("For ", span, ", by algebra,"), equation(summand, *difference))
        whole = equation(notation.formula(total, scope), boundary)
        yield Line(depth, ("Summing over ", to_tree(k), " leaves the boundary terms:"), whole)
        return
    ends = to_tree(total.lower), to_tree(total.upper)
    named = equation(call(s, 0), tree.Binder("Sum", call(f, 0, k), name, ends))
    yield Line(depth, ("Write ", named, ", with"), equation(call(f, 0, k), summand))
    start: Phrase = ()
    if telescope != ZERO:
        yield Line(depth, ("Telescoping term:",), given)
        each = equation(call(f, 0, k), *earlier(f, k), *difference)
        yield Line(depth, ("For ", span, ", by algebra,"), each)
        start = ("Sum over ", to_tree(k), ". ")
    words = f"Boundary terms {'cancel' if found.boundary == ZERO else 'remain'}. Recurrence:"
    yield Line(depth, (*start, words), equation(call(s, 0), *earlier(s), boundary))
