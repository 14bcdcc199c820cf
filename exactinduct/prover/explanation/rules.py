"""The steps that get a line of their own, in words."""

from collections.abc import Iterator

from exactinduct.kernel.analysis.steps import (
    LIMITS,
    ChangeVariable,
    Classical,
    Converge,
    Decompose,
    Interchange,
    Monotone,
    Regroup,
)
from exactinduct.kernel.analysis.theorems import TABLE
from exactinduct.kernel.rules import Fact, Inference
from exactinduct.kernel.signs import NONNEGATIVE, NULL
from exactinduct.kernel.steps import Blocks, Exchange, Have, Quotient, Termwise
from exactinduct.kernel.syntax import to_tree
from exactinduct.kernel.terms import ZERO, Binder, Term, add, subterms, variable
from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.explanation.lines import Line, Phrase
from exactinduct.prover.explanation.notation import Notation


def told(taken: Inference, depth: int, notation: Notation) -> Iterator[Line]:
    scope, fact = taken.after.scope, taken.fact

    def line(idea: str, *phrase: str | Expression) -> Line:
        shown = fact and notation.relation(fact, scope, as_is=isinstance(fact.left, Binder))
        return Line(depth, phrase, shown, idea=(idea,))

    def body(term: Term) -> Expression:
        return notation.formula(term, taken.premises[0].goal.scope)

    def function(words: str, index: str, term: Term) -> tuple[Line, str]:
        name = notation.letter("G")
        equation = Relation(_call(name, variable(index)), "==", body(term))
        return Line(depth, (words,), (equation,)), name

    match taken.step:
        case Quotient(name, form, divisor):
            value = notation.formula(form / divisor, taken.before.scope)
            phrase = "Let ", tree.Variable(name), " be the whole part of ", value, "."
            yield line("name a whole part", *phrase)
        case Exchange(total, result):
            fact = Fact(total, NULL, result)
            yield line("exchange the order of summation", "In the other order,")
        case Termwise(_, index, telescope=telescope) if telescope != ZERO:
            yield function("Telescoping term:", index, telescope)[0]
            yield line("telescope the sum", "Term by term, and adding up its differences,")
        case Termwise(relation=signs):
            yield line("" if signs == NULL else "compare the sums term by term", "Term by term,")
        case Have(None, signs, right) if signs == NULL and right == ZERO:
            yield Line(depth, ("The two sides are now equal.",))
        case Have(None, signs, right) if signs == NULL:
            words = "The difference of the two sides is now"
            yield Line(depth, (words,), notation.formula(right, scope))
        case Have():
            yield line("", "We show that")
        case Decompose(primitive=primitive) if primitive == ZERO:
            yield line("", "Term by term,")
        case Decompose(binder, index, primitive=primitive) if binder.head in LIMITS:
            how = _expansion(primitive, index)
            yield line(
                f"find the limit from {how}", f"By {how}, for large ", tree.Variable(index), ","
            )
        case Decompose(binder, index, parts, primitive):
            is_series = binder.head == "Series"
            given, name = function(
                "Telescoping term:" if is_series else "Primitive:", index, primitive
            )
            k, call = variable(index), _call(name, variable(index))
            start: Phrase = ("The integrand is the derivative of ", call)
            idea = "integrate by parts" if parts else "find a primitive"
            if is_series:
                start = ("The term is ", tree.Add((_call(name, k + 1), tree.Negative(call))))
                idea = "split off a telescoping part" if parts else "telescope the series"
            rest = body(add(*(part.times * part.term for part in parts))) if parts else None
            yield given
            yield Line(depth, (*start, ", plus" if parts else "."), rest)
            yield line(idea, "From the limits of ", call, " at the two ends,")
        case Blocks(_, size):
            yield Line(depth, (f"Take the terms {size} at a time.",))
        case Regroup(_, size):
            yield line("", f"The terms tend to 0, so they may be taken {size} at a time:")
        case ChangeVariable(binder, index, value, bounds):
            inner = scope.inside(Binder("Integral", value, index, bounds), index)
            new = notation.formula(value, inner)
            yield line("change the variable", "Putting ", new, " for the variable of integration,")
        case Interchange(binder) if fact and fact.right.head == "Series":
            yield line("", "By the definition of a series,")
        case Interchange():
            yield line("", "The inner sum is finite, so it may be taken outside:")
        case Converge(binder, relation=signs):
            words = f"This {binder.head.lower()} converges, by comparison with a power"
            if signs == NULL:
                yield Line(depth, (f"{words}:",), notation.formula(binder, scope))
            else:
                yield line("compare term by term", f"{words}, and has the sign of its terms:")
        case Monotone(index, primitive, bounds, signs, real=is_real):
            given, name = function("Let", index, primitive)
            trend = "increasing" if signs <= NONNEGATIVE else "decreasing"
            trend = "constant" if signs == NULL else trend if 0 in signs else f"strictly {trend}"
            call = _call(name, variable(index))
            low, *high = (notation.formula(bound, scope) for bound in bounds)
            span: Phrase = (" to ", *high) if high else (" on",)
            words = f" is {trend} for {'real' if is_real else 'whole'} "
            yield given
            yield Line(
                depth, ("Then ", call, words, tree.Variable(index), " from ", low, *span, ".")
            )
            how = "" if high else f", from {_expansion(primitive, index)}"
            yield line("use monotonicity", f"Comparing its limits at the two ends{how},")
        case Classical(name):
            title = name if "'s " in name else f"the {name}"
            yield line(f"apply {title}", f"By {title} ({TABLE[name].source}),")
        case step:
            yield line("", f"By the rule {step.rule},")


def _call(name: str, argument: Term) -> Expression:
    return tree.Call(name, (to_tree(argument),))


def _expansion(term: Term, index: str) -> str:
    """What gives a term's leading behaviour."""
    heads = {part.head for part in subterms(term) if index in part.free}
    if heads & {"gamma", "rgamma", "binomial", "rf"}:
        return "Stirling's formula"
    return "the Euler-Maclaurin formula" if heads & {"harmonic", "digamma"} else "the leading terms"
