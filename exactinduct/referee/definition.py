"""An expression by the definitions of its words: Bayes' theorem summed over R, term by term."""

import operator
from bisect import bisect_left
from collections.abc import Callable

from flint import fmpq

from exactinduct import limits
from exactinduct.engine.evaluate import evaluate
from exactinduct.errors import DomainError, LimitError, UndecidedError
from exactinduct.kernel.words import expand
from exactinduct.language import tree, vocabulary
from exactinduct.language.parser import parse
from exactinduct.language.text import relations_to_text
from exactinduct.language.tree import Expression
from exactinduct.value import Value

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# The least k from the first limit to the second at which the last expression is not negative.
_LEAST = {
    "quantile": ("0", "N", "cdf(P, k, r, n, N) - q"),
    "interval_lo": ("0", "N", "cdf(P, k, r, n, N) - (1 - level)/2"),
    "interval_hi": ("0", "N", "cdf(P, k, r, n, N) - (1 + level)/2"),
    "classical_sample_size": (
        "failures",
        "N",
        "1 - level - hypergeom_cdf(failures, k, tolerated + 1, N)",
    ),
    "sample_size": (
        "failures",
        "N",
        "probability(P, N - tolerated, N, k - failures, k, N) - level",
    ),
}


def has_words(node: Expression) -> bool:
    return any(
        isinstance(x, tree.Call) and x.function in vocabulary.QUERIES for x in tree.walk(node)
    )


def count_terms(node: Expression) -> int:
    """The terms of all sums, taking an inner sum at the longer of its outer sum's two ends."""
    if not isinstance(node, tree.Sum):
        return sum(map(count_terms, tree.children(node)))
    length = max(0, int(evaluate(node.upper) - evaluate(node.lower)) + 1)
    ends = (tree.substitute(node.term, {node.index: end}) for end in (node.lower, node.upper))
    return length and length * (1 + max(map(count_terms, ends)))


class Definitions:
    """Writes out closed expressions, within one budget of terms."""

    def __init__(self) -> None:
        self._room = limits.CROSSCHECK_TERMS

    def plain(self, node: Expression) -> Expression:
        """The same value, with none of the model's words."""
        if tree.Constant("inf") in tree.walk(node):
            raise UndecidedError("at N = inf there is no finite sum over R")
        expansion = expand(self._searched(node))
        for part in tree.walk(expansion.tree):
            if isinstance(part, tree.Call) and part.function in vocabulary.QUERIES:
                raise UndecidedError(f"{part.function} is not defined as a plain sum")
        self._room -= count_terms(expansion.tree)
        if self._room < 0:
            raise LimitError(f"its sums have more than {limits.CROSSCHECK_TERMS:,} terms")
        for need, ranges in expansion.obligations:
            if isinstance(need, tree.Relation) and not ranges and not _holds(need):
                raise UndecidedError(f"the definition needs {relations_to_text([need])}")
        return expansion.tree

    def _searched(self, node: Expression) -> Expression:
        """Each word that means "the least k such that" is replaced by that k."""
        node = tree.map_children(node, self._searched)
        if (
            not isinstance(node, tree.Call)
            or node.function not in _LEAST
            or tree.free_variables(node)
        ):
            return node
        names = vocabulary.QUERIES[node.function].split(", ")
        arguments = dict(zip(names, node.arguments, strict=True))
        lower, upper, gap = (
            tree.substitute(parse(text), arguments) for text in _LEAST[node.function]
        )

        def passes(k: int) -> bool:
            return self._value(tree.substitute(gap, {"k": tree.Number(fmpq(k))})) >= 0

        first, last = int(self._value(lower)), int(self._value(upper))
        if last > limits.CROSSCHECK_TERMS:
            raise LimitError(f"its sums have more than {limits.CROSSCHECK_TERMS:,} terms")
        candidates = range(first, last + 1)
        # Only under a prior can a larger sample fail where a smaller one passes.
        search = _first_passing if node.function == "sample_size" else _bisected
        return tree.Number(fmpq(first + search(candidates, passes)))

    def _value(self, node: Expression) -> Value:
        return evaluate(self.plain(node))


def _holds(need: tree.Relation) -> bool:
    return bool(_RELATIONS[need.operator](evaluate(need.left), evaluate(need.right)))


def _bisected(candidates: range, passes: Callable[[int], bool]) -> int:
    return bisect_left(candidates, True, key=passes)


def _first_passing(candidates: range, passes: Callable[[int], bool]) -> int:
    """A sample that the prior rules out does not pass."""
    for position, k in enumerate(candidates):
        try:
            if passes(k):
                return position
        except DomainError:
            continue
    return len(candidates)
