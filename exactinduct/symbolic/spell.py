"""Terms as syntax trees, just as they were built."""

from collections.abc import Hashable, Iterable

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.language import tree
from exactinduct.language.tree import Expression
from exactinduct.numeric.graph import Linear, Real, Term, postorder


def spell(real: Real) -> Expression:
    if isinstance(real, fmpq):
        return tree.Number(real)
    if isinstance(real, Linear):
        return _linear(*real.arguments)
    spelled: dict[Term, Expression] = {}
    sizes: dict[Term, tuple[int, int]] = {}

    def write(part: Real) -> Expression:
        return spelled[part] if isinstance(part, Term) and part in spelled else spell(part)

    for term in postorder(real):
        below = [sizes[a] for a in term.arguments if isinstance(a, Term)]
        size, depth = 1 + sum(s for s, _ in below), 1 + max((d for _, d in below), default=0)
        if size > limits.EXPRESSION_TOKENS or depth > 2 * limits.NESTING:
            raise LimitError("the formula is too long to write out")
        sizes[term] = size, depth
        if isinstance(term, Linear):
            spelled[term] = _linear(*term.arguments)
        else:
            spelled[term] = term.operation.spell(write, *term.arguments)
    return spelled[real]


def product(scale: fmpq, above: list[Expression], below: list[Expression]) -> Expression:
    """scale * above / below, without factors of 1."""
    if not above and not below:
        return tree.Number(scale) if scale >= 0 else tree.Negative(tree.Number(-scale))
    if abs(scale.p) != 1 or not above:
        above = [tree.Number(fmpq(abs(scale.p))), *above]
    if scale.q != 1:
        below = [tree.Number(fmpq(scale.q)), *below]
    if below:
        above = [*above, tree.Reciprocal(tree.Multiply(tuple(below)) if below[1:] else below[0])]
    node = tree.Multiply(tuple(above)) if above[1:] else above[0]
    return tree.Negative(node) if scale < 0 else node


def addition(terms: Iterable[Expression]) -> Expression:
    """A sum that starts with a positive term if it has one."""
    ordered = list(terms)
    first = next((t for t in ordered if not isinstance(t, tree.Negative)), ordered[0])
    ordered.remove(first)
    return tree.Add((first, *ordered)) if ordered else first


def _linear(coefficients: dict[Hashable, fmpq], constant: fmpq) -> Expression:
    names = sorted(coefficients, key=str)
    terms = [product(coefficients[name], [tree.Variable(str(name))], []) for name in names]
    return addition([*terms, product(constant, [], [])] if constant else terms)
