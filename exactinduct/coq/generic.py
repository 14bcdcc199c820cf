"""Lemmas with generic variables, with no appeal to measure.

The proof assumes of finitely many linear forms that they are not whole. That is true at all the
points near enough on a line into any given point, and the equation then holds there by continuity.
"""

from functools import reduce
from itertools import count
from math import lcm

from exactinduct.coq.document import (
    MONOIDS,
    UnsupportedError,
    call,
    plus,
    spelled,
    times,
    variable_of,
)
from exactinduct.coq.facts import Facts
from exactinduct.coq.rewriting import enter, equal, folded, index_for, instance
from exactinduct.kernel.signs import NULL, POSITIVE
from exactinduct.kernel.terms import Linear, Range, Rational, Term, number, variable

# The parameter of the line. No text can spell its name.
_T = variable("_t")


def fractional(facts: Facts, form: Linear) -> str:
    """A proof that a form in generic variables is not whole: a multiple is whole but for a part."""
    document, reals = facts.document, facts.scope.region.reals
    scale = lcm(*(c.denominator for c in (form.constant, *form.coefficients.values())))
    scale *= 1 if form.coefficients[max(form.free & facts.scope.generic)] > 0 else -1
    part = Linear({name: c * scale for name, c in form.coefficients.items() if name in reals})
    known, rest = document.hypothesis(f"fractional {document.term(part)}"), form * scale - part
    document.fractions[known] = part
    same = equal(facts, times(number(scale), form), plus(part, rest))
    proof = call("fractional_part", f"({scale})", known, facts.whole(rest), same.evidence)
    return document.lemma(f"fractional {document.term(form)}", proof)


def everywhere(facts: Facts, term: Term, proof: str, defined: str) -> str:
    """That the term is 0 where it is defined, from a proof where some forms are not whole."""
    document, generic = facts.document, sorted(facts.scope.generic)
    known = [name for name in document.parameters(proof) if name in document.fractions]
    direction = _direction(generic, [document.fractions[name] for name in known])
    line = {name: plus(variable(name), times(number(c), _T)) for name, c in direction.items()}
    t = document.real(_T)

    def along(statement: str) -> str:
        return document.define(document.instance(statement, line), [t])

    statements = [f"fractional {document.term(document.fractions[name])}" for name in known]
    statements.append(document.sign(term, NULL))
    lemma = document.lemma(statements[-1], proof, [*map(document.variable, generic), *known])
    moved = call(lemma, *map(document.real, line.values()))
    found = (
        f"(near_all {document.lemma(document.instance(' -> '.join(statements), line), moved, [t])})"
    )
    for place, name in enumerate(known):
        rest = along(" -> ".join(statements[place + 1 :]))
        near = _near(facts, document.fractions[name], line, direction)
        found = call("near_apply", along(statements[place]), rest, found, near)
    path = along(document.term(term))
    return call(
        "by_continuity", path, document.term(term), _tends(facts, term, line), found, defined
    )


def _slope(form: Linear, direction: dict[str, int]) -> Rational:
    return sum(c * direction.get(name, 0) for name, c in form.coefficients.items())


def _direction(names: list[str], forms: list[Linear]) -> dict[str, int]:
    """One in which each form rises, as its last generic variable has a positive coefficient."""
    options = ({name: base**place for place, name in enumerate(names)} for base in count(2))
    return next(option for option in options if all(_slope(form, option) > 0 for form in forms))


def _near(facts: Facts, form: Linear, line: dict[str, Term], direction: dict[str, int]) -> str:
    document, slope, t = facts.document, number(_slope(form, direction)), facts.document.real(_T)
    written, moved = plus(form, times(slope, _T)), instance(facts, form, line)
    known = document.hypothesis(f"fractional {document.term(written)}")
    proof = moved.backward(folded(facts, written).forward(known, "fractional"), "fractional")
    each = document.lemma(f"fractional {moved.left}", proof, [t, known])
    sides = (
        document.define(f"fractional {text}", [t]) for text in (document.term(written), moved.left)
    )
    near = call("near_fractional", facts.defined(form), facts.require(slope, POSITIVE))
    return call("near_apply", *sides, f"(near_all {each})", near)


def _tends(facts: Facts, term: Term, line: dict[str, Term]) -> str:
    document, t = facts.document, facts.document.real(_T)
    text = document.term(term)
    if term.free.isdisjoint(line):
        return f"(tends_constant {text})"
    if name := variable_of(term):
        slope = line[name].arguments[1].arguments[0]
        proof = call("tends_line", document.variable(name), document.term(slope))
    elif isinstance(term, Linear):
        return _tends(facts, spelled(term), line)
    elif term.head in ("+", "*"):
        lemma = "tends_add" if term.head == "+" else "tends_mul"
        proof = reduce(
            lambda a, b: call(lemma, a, b), (_tends(facts, x, line) for x in term.arguments)
        )
    elif term.head in ("^", "rf", "binomial"):
        lemma = "tends_power" if term.head == "^" else f"tends_{term.head}"
        proof = call(lemma, _tends(facts, term.arguments[0], line), facts.whole(term.arguments[1]))
    elif isinstance(term, Range) and index_for(facts, term.index) == term.index:
        inner, bound = enter(facts, term.lower, term.upper, term.index)
        body = document.instance(document.term(term.body), line)
        statement = f"tends {document.define(body, [t])} {document.term(term.body)}"
        each = document.lemma(statement, _tends(inner, term.body, line), bound)
        functions = document.define(body, [t, bound[0]]), document.function(term.body, term.index)
        needs = f"{term.head}_limits", *map(facts.whole, term.bounds), each
        proof = call("tends_over", MONOIDS[term.head], *functions, *needs)
    else:
        raise UnsupportedError(f"the export cannot show that {term.head} is continuous")
    return document.lemma(
        f"tends {document.define(document.instance(text, line), [t])} {text}", proof
    )
