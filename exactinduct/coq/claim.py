"""From the kernel's goals to the statement as it was written, which Coq unfolds by itself."""

from collections.abc import Mapping, Sequence

from exactinduct.coq.context import Context
from exactinduct.coq.document import SIGNS, Document, UnsupportedError, call, conjunction
from exactinduct.coq.facts import Rewrite
from exactinduct.coq.rewriting import combined, congruent, difference, over
from exactinduct.coq.steps import Replay
from exactinduct.coq.words import Words
from exactinduct.kernel.certificate import Checked
from exactinduct.kernel.scope import INTEGER, Scope
from exactinduct.kernel.signs import RELATIONS
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import MINUS_ONE, E, Term, variable
from exactinduct.kernel.work import Budget
from exactinduct.language import tree
from exactinduct.language.tree import Call, Expression, Relation

# A call of this, which no text can spell, holds a word's body and then its needs.
_GIVEN = "(given)"
_COMPARISONS = {
    "==": "eq",
    "!=": "(fun a b => a <> b)",
    "<": "Rlt",
    "<=": "Rle",
    ">": "Rgt",
    ">=": "Rge",
}


def prove_claim(document: Document, proved: Checked, words: Words, variables: Sequence[str]) -> str:
    """A proof of the theorem, whose variables come in this order."""
    sorts, budget = proved.statement.sorts, Budget(work=10**12)
    context, unfolder = Context(document, Scope(sorts, (), budget), {}), _Unfolder(words)
    conditions = [unfolder.written_out(link) for link in words.conditions]
    hypotheses = {}
    for place in sorted(range(len(conditions)), key=lambda i: _has_needs(conditions[i])):
        link = conditions[place]
        assert isinstance(link, Relation)
        statement, sides, gap = unfolder.comparison(context, link)
        hypotheses[place] = document.hypothesis(statement)
        signs = RELATIONS[link.operator]
        proof = gap.forward(f"(proj1 (compare_{SIGNS[signs]} {sides}) {hypotheses[place]})")
        context = context.given({(gap.term, signs): context.signed(gap.term, signs, proof).proof})
    replay, links = Replay(document, budget), []
    for link, premise in zip(words.links, proved.proofs, strict=True):
        known = {premise.goal.term: replay.prove(context, premise.goal, premise.steps)}
        links.append(unfolder.shown(context, unfolder.written_out(link), known))
    reals = [document.variable(name) for name in variables]
    wholes = [name for name in variables if sorts[name] == INTEGER]
    bound = [*reals, *(context.whole(variable(name)) for name in wholes)]
    bound += (hypotheses[place] for place in range(len(conditions)))
    main = document.outright(*conjunction(links), bound)
    binders = "".join(
        f" ({x} : {'Z' if v in wholes else 'R'})" for v, x in zip(variables, reals, strict=True)
    )
    values = [f"(IZR {x})" if v in wholes else x for v, x in zip(variables, reals, strict=True)]
    values += (f"(whole_integer {document.variable(name)})" for name in wholes)
    return f"Definition main{binders} := {call(main, *values)}."


def _has_needs(node: Expression) -> bool:
    return any(isinstance(part, Call) and part.function == _GIVEN for part in tree.walk(node))


class _Unfolder:
    def __init__(self, words: Words) -> None:
        self.words = words

    def written_out(self, node: Expression) -> Expression:
        is_mass = isinstance(node, Call) and node.function == "prior"
        prior, *rest = tree.children(node) if is_mass else (node,)
        if (use := self.words.use(prior, is_mass)) is None:
            return tree.map_children(node, self.written_out)
        word, arguments = use.word, (*use.arguments, *rest)
        body = Call(_GIVEN, (word.body, *word.needs)) if word.needs else word.body
        return self.written_out(
            tree.substitute(body, dict(zip(word.parameters, arguments, strict=True)))
        )

    def comparison(self, context: Context, link: Relation) -> tuple[str, str, Rewrite]:
        """Its statement, the texts of its sides, and their difference as the kernel's term."""
        left, right = (self.rewrite(context, side) for side in (link.left, link.right))
        sides = f"{left.left} {right.left}"
        gap = difference(context, left, right)
        return f"compare {_COMPARISONS[link.operator]} {sides}", sides, gap

    def shown(
        self, context: Context, need: Expression, known: Mapping[Term, str]
    ) -> tuple[str, str]:
        """The statement of a relation, or that something is whole, and its proof."""
        if not isinstance(need, Relation):
            change = self.rewrite(context, need)
            return f"whole {change.left}", change.backward(context.whole(change.term), "whole")
        statement, sides, gap = self.comparison(context, need)
        signs = RELATIONS[need.operator]
        proof = gap.backward(known.get(gap.term) or context.require(gap.term, signs))
        return statement, context.document.lemma(
            statement, f"(proj2 (compare_{SIGNS[signs]} {sides}) {proof})"
        )

    def rewrite(self, context: Context, node: Expression) -> Rewrite:
        if isinstance(node, tree.Number | tree.Variable):
            return context.kept(to_term(node))

        def find() -> Rewrite:
            found = self._rewrite(context, node)
            return found._replace(left=context.document.define(found.left))

        return context.remembered(node, find)

    def _rewrite(self, context: Context, node: Expression) -> Rewrite:
        def parts(*nodes: Expression) -> list[Rewrite]:
            return [self.rewrite(context, part) for part in nodes]

        minus_one = context.kept(MINUS_ONE)
        match node:
            case tree.Constant("pi"):
                return Rewrite("pi", to_term(node), "pi_gamma")
            case tree.Add(terms):
                return combined(context, "+", parts(*terms))
            case tree.Multiply((tree.Negative(first), *rest)):
                return combined(context, "*", [minus_one, *parts(first, *rest)])
            case tree.Multiply(factors):
                return combined(context, "*", parts(*factors))
            case tree.Negative(operand):
                return combined(context, "*", [minus_one, *parts(operand)])
            case tree.Reciprocal(operand):
                return combined(context, "^", [*parts(operand), minus_one])
            case tree.Power(base, exponent):
                return combined(context, "^", parts(base, exponent))
            case Call("exp", (x,)):
                return combined(context, "^", [context.kept(E), *parts(x)])
            case Call(name, (body, *needs)) if name == _GIVEN:
                statement, proof = conjunction([self.shown(context, need, {}) for need in needs])
                (change,) = parts(body)
                same = f"(@given_same ({statement}) {change.left} {proof})"
                return Rewrite(f"(given ({statement}) {change.left})", change.term, same).then(
                    change
                )
            case Call(name, arguments):
                return congruent("if" if name == "choose" else name, parts(*arguments))
            case tree.Binder(kind, body, index, bounds):

                def inside(inner: Context, name: str) -> Rewrite:
                    return self.rewrite(inner, tree.substitute(body, {index: tree.Variable(name)}))

                return over(context, kind, parts(*bounds), f"_{_height(node)}", inside, index)
        raise UnsupportedError(f"the export has no definition of {type(node).__name__}")


def _height(node: Expression) -> int:
    """The kernel names an index after this."""
    return isinstance(node, tree.Binder) + max(map(_height, tree.children(node)), default=0)
