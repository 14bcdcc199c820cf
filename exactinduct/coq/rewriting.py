"""Proofs that a term, as Coq sees it after a substitution, is the term that the kernel builds."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from typing import TypeVar

from exactinduct.coq.document import (
    MONOIDS,
    OPERATIONS,
    UnsupportedError,
    applied,
    call,
    minus,
    spelled,
    variable_of,
)
from exactinduct.coq.facts import Facts, Rewrite
from exactinduct.coq.reflection import COMPUTED, FIELD, Reifier, atoms_of, is_identity
from exactinduct.kernel.signs import NONNEGATIVE, Signs
from exactinduct.kernel.terms import (
    MINUS_ONE,
    ONE,
    Apply,
    Linear,
    Range,
    Term,
    bind,
    rebuild,
    substitute,
    variable,
)

_F = TypeVar("_F", bound=Facts)


def congruent(head: str, parts: Sequence[Rewrite]) -> Rewrite:
    """The function of the parts, with nothing folded."""

    def pair(first: Rewrite, second: Rewrite) -> Rewrite:
        proof = call("cong2", OPERATIONS[head], first.evidence, second.evidence)
        left = applied(head, (first.left, second.left))
        return Rewrite(left, term, proof if first.proof or second.proof else None)

    if len(parts) == 1 and head in ("+", "*"):
        return parts[0]
    term = Apply(head, *(part.term for part in parts))
    if len(parts) > 1 and head != "if":
        return reduce(pair, parts)
    left = applied(head, [part.left for part in parts])
    if not any(part.proof for part in parts):
        return Rewrite(left, term)
    lemma = "cong_choose" if head == "if" else f"cong1 {OPERATIONS[head]}"
    return Rewrite(left, term, call(lemma, *(part.evidence for part in parts)))


def combined(facts: Facts, head: str, parts: Sequence[Rewrite]) -> Rewrite:
    """The function of the parts, folded as the kernel folds it."""
    written = congruent(head, parts)
    old = written.term
    if len(parts) <= 1 or (new := rebuild(old, old.arguments)) == old:
        return written
    if head == "^" and old.arguments[1] == ONE:
        return written.then(facts.by(old, f"(first_power {facts.document.term(new)})", new))
    return written.then(_rearranged(facts, old, new))


def difference(facts: Facts, left: Rewrite, right: Rewrite) -> Rewrite:
    return combined(facts, "+", [left, combined(facts, "*", [facts.kept(MINUS_ONE), right])])


def folded(facts: Facts, term: Term) -> Rewrite:
    """A term of `plus`, `times` and `minus`, as the kernel would build it."""
    new = _built(term)
    if new == term:
        return facts.kept(term)
    if isinstance(new, Linear) and not atoms_of(term, ("+", "*")):
        return _rearranged(facts, term, new)
    parts = [folded(facts, part) for part in term.arguments]
    return facts.remembered(term, lambda: combined(facts, term.head, parts))


def by_lemma(
    facts: Facts, old: Term, new: Term, *proof: str, written: Term | None = None
) -> Rewrite:
    """By a lemma whose sides are spelled as `written` and `new` are; by default, as `old` is."""
    first = facts.kept(old)
    if written is not None:
        first = first.then(expect(folded(facts, written), old).reversed(written))
    return first.then(facts.by(old, call(*proof), new)).then(folded(facts, new))


def equal(facts: Facts, old: Term, new: Term, opened: Collection[str] = FIELD) -> Rewrite:
    """Two defined terms that are one rational function."""
    if old == new:
        return facts.kept(old)
    if not is_identity(old, new, opened):
        raise UnsupportedError("the export cannot follow the kernel's algebra")
    reifier = Reifier(facts.document, opened)
    sides = reifier.expression(old), reifier.expression(new)
    proof = call("equal", reifier.environment(), *sides, *map(facts.defined, (old, new)), COMPUTED)
    return facts.remembered((old, new), lambda: facts.by(old, proof, new))


def instance(facts: Facts, term: Term, values: Mapping[str, Term]) -> Rewrite:
    """The term with values for variables. Values may be written with `plus` and `minus`."""
    values = {name: x for name, x in values.items() if name in term.free and x != variable(name)}
    leaves = {}
    for name, value in values.items():
        proof = None if variable_of(value) else f"(num_value {facts.defined(value)})"
        leaf = Rewrite(f"(num {facts.document.real(value)})", value, proof)
        leaves[name] = leaf.then(folded(facts, value))
    return substituted(facts, term, leaves, lambda text: facts.document.instance(text, values))


def substituted(
    facts: Facts, term: Term, leaves: Mapping[str, Rewrite], view: Callable[[str], str] = str
) -> Rewrite:
    """Each variable is rewritten by its leaf. `view` is how Coq sees the text of a term."""
    if term.free.isdisjoint(leaves):
        return facts.kept(term)

    def inside(inner: Facts, name: str) -> Rewrite:
        assert isinstance(term, Range)
        if name == term.index:
            return substituted(inner, term.body, leaves, view)
        index = {term.index: variable(name)}
        moved = {**leaves, term.index: inner.kept(variable(name))}
        return substituted(
            inner, term.body, moved, lambda t: view(inner.document.instance(t, index))
        )

    def written(part: Term) -> Rewrite:
        if part.head:
            return congruent(part.head, [written(piece) for piece in part.arguments])
        return leaves.get(variable_of(part) or "") or facts.kept(part)

    def find() -> Rewrite:
        if isinstance(term, Linear):
            found = written(spelled(term))
            new = substitute(term, {name: leaf.term for name, leaf in leaves.items()})
            found = found.then(_rearranged(facts, found.term, new))
        elif isinstance(term, Range):
            ends = [substituted(facts, end, leaves, view) for end in term.bounds]
            found = over(facts, term.head, ends, term.index, inside, term.hint)
        else:
            parts = [substituted(facts, part, leaves, view) for part in term.arguments]
            found = combined(facts, term.head, parts)
        return found._replace(left=view(facts.document.term(term)))

    used = tuple((name, leaf) for name, leaf in leaves.items() if name in term.free)
    return facts.remembered((term, used), find)


def replaced(facts: Facts, term: Term, old: Term, change: Rewrite, deep: bool = False) -> Rewrite:
    """The twin of `terms.replace`."""
    if term == old:
        return change
    if term.size <= old.size or (isinstance(term, Range) and not deep):
        return facts.kept(term)
    if isinstance(term, Range):

        def inside(inner: Facts, name: str) -> Rewrite:
            body = instance(inner, term.body, {term.index: variable(name)})
            return body.then(replaced(inner, body.term, old, change, deep))

        ends = [replaced(facts, end, old, change, deep) for end in term.bounds]
        found = over(facts, term.head, ends, term.index, inside, term.hint)
    else:
        parts = [replaced(facts, part, old, change, deep) for part in term.arguments]
        found = combined(facts, term.head, parts)
    return found._replace(left=facts.document.term(term))


def assume(facts: _F, written: Sequence[tuple[Term, Signs]], index: str) -> tuple[_F, list[str]]:
    """With a new whole variable and conditions on it; and the names that a lemma must bind."""
    document = facts.document
    bound = [
        document.variable(index),
        document.hypothesis(f"whole {document.term(variable(index))}"),
    ]
    proofs = {}
    for term, signs in written:
        bound.append(document.hypothesis(document.sign(term, signs)))
        change = folded(facts, term)
        proofs[change.term, signs] = facts.signed(
            change.term, signs, change.forward(bound[-1])
        ).proof
    return facts.given(proofs, index), bound


def enter(facts: _F, lower: Term, upper: Term, name: str) -> tuple[_F, list[str]]:
    """The place of a body, which a lemma for `each` binds."""
    gaps = minus(variable(name), lower), minus(upper, variable(name))
    return assume(facts, [(gap, NONNEGATIVE) for gap in gaps], name)


def index_for(facts: Facts, index: str) -> str:
    """A body needs no renaming under its own index."""
    return facts.scope.fresh("k") if index in facts.scope.sorts else index


def over(
    facts: _F,
    head: str,
    ends: Sequence[Rewrite],
    index: str,
    inside: Callable[[_F, str], Rewrite],
    hint: str,
) -> Rewrite:
    """A sum or product, whose body is rewritten with a name for its index."""
    document, name = facts.document, index_for(facts, index)
    lower, upper = (end.term for end in ends)
    inner, bound = enter(facts, lower, upper, name)
    body = inside(inner, name)
    new = bind(head, body.term, name, (lower, upper), hint)
    own = expect(instance(inner, new.body, {new.index: variable(name)}), body.term)
    body = body.then(own.reversed(body.term))
    functions = document.define(body.left, bound[:1]), document.function(new.body, new.index)
    left = call("over", MONOIDS[head], functions[0], *(end.left for end in ends))
    if not any(part.proof for part in (body, *ends)):
        return Rewrite(left, new)
    each = document.lemma(f"same {body.left} {own.left}", body.evidence, bound)
    limits = *(end.evidence for end in ends), facts.whole(lower), facts.whole(upper)
    return Rewrite(left, new, call("over_cong", MONOIDS[head], *functions, *limits, each))


def with_bounds(facts: Facts, total: Range, ends: Sequence[Rewrite]) -> Rewrite:
    """The same body between other ends."""
    start = "over", MONOIDS[total.head], facts.document.function(total.body, total.index)
    left, new = call(*start, *(end.left for end in ends)), total.over(ends[0].term, ends[1].term)
    if not any(end.proof for end in ends):
        return Rewrite(left, new)
    needs = *(end.evidence for end in ends), *map(facts.whole, new.bounds)
    return Rewrite(left, new, call("over_bounds", *start[1:], *needs))


def expect(rewrite: Rewrite, term: Term) -> Rewrite:
    if rewrite.term != term:
        raise UnsupportedError("the export cannot follow how the kernel writes a term")
    return rewrite


def _built(term: Term) -> Term:
    if not term.head or isinstance(term, Range):
        return term
    return rebuild(term, map(_built, term.arguments))


def _rearranged(facts: Facts, old: Term, new: Term) -> Rewrite:
    """Two terms that are one polynomial in the same atoms. Neither need be defined.

    As little is taken apart as will do. Only a number is ever opened under a negative exponent,
    since folding does nothing else there.
    """
    if facts.document.term(old) == facts.document.term(new):
        return Rewrite(facts.document.term(old), new)

    def find() -> Rewrite:
        for opened in ((old.head,), ("+", "*")):
            same_atoms = set(atoms_of(old, opened)) == set(atoms_of(new, opened))
            if same_atoms and is_identity(old, new, opened):
                reifier = Reifier(facts.document, opened)
                sides = reifier.expression(old), reifier.expression(new)
                return facts.by(
                    old, call("rearrange", reifier.environment(), *sides, COMPUTED), new
                )
        raise UnsupportedError("the export cannot follow how the kernel folds a term")

    return facts.remembered((old, new), find)
