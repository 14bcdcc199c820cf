"""An expression by the definitions of its words: Bayes' theorem summed over R, term by term."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, LimitError, UndecidedError
from exactinduct.evaluation.evaluate import evaluate
from exactinduct.kernel.definitions import expand
from exactinduct.kernel.signs import RELATIONS
from exactinduct.language import tree, vocabulary
from exactinduct.language.parser import parse
from exactinduct.language.text import relations_to_text
from exactinduct.language.tree import Expression
from exactinduct.value import Value

Score = Callable[[int], Value]


def _bisected(candidates: range, score: Score) -> int:
    """The least k whose score is not negative, where scores never fall."""
    return candidates.start + bisect_left(candidates, True, key=lambda k: score(k) >= 0)


def _scanned(candidates: range, score: Score) -> int:
    """The same for any scores. A k at which the score is undefined does not pass."""
    for k in candidates:
        with suppress(DomainError):
            if score(k) >= 0:
                return k
    return candidates.stop


def _highest(candidates: range, score: Score) -> int:
    return max(candidates, key=score)


# How each word is found: the search, the two ends of k, and the score of k.
_SEARCHES = {
    "quantile": (_bisected, "0", "N", "cdf(P, k, r, n, N) - q"),
    "interval_lo": (_bisected, "r", "N", "cdf(P, k, r, n, N) - (1 - level)/2"),
    "interval_hi": (_bisected, "r", "N", "cdf(P, k, r, n, N) - (1 + level)/2"),
    "mode": (_highest, "r", "N - n + r", "hypergeom(r, n, k, N)*prior(P, k, N)"),
    "sample_size": (
        *(_scanned, "failures", "N"),
        "probability(P, N - tolerated, N, k - failures, k, N) - level",
    ),
    "classical_sample_size": (
        *(_bisected, "failures", "N"),
        "1 - level - hypergeom_cdf(failures, k, tolerated + 1, N)",
    ),
}


def has_words(node: Expression) -> bool:
    return any(
        isinstance(x, tree.Call) and x.function in vocabulary.QUERIES for x in tree.walk(node)
    )


def count_terms(node: Expression) -> int:
    """The terms of all sums, taking an inner sum at the longer of its outer sum's two ends."""
    if not isinstance(node, tree.Binder):
        return sum(map(count_terms, tree.children(node)))
    length = max(0, int(evaluate(node.bounds[-1]) - evaluate(node.bounds[0])) + 1)
    ends = (tree.substitute(node.body, {node.index: end}) for end in node.bounds)
    return length and length * (1 + max(map(count_terms, ends)))


class Definitions:
    """Writes out closed expressions, within one budget of terms."""

    def __init__(self) -> None:
        self._room = limits.CROSSCHECK_TERMS

    def plain(self, node: Expression) -> Expression:
        """The same value, with none of the model's words."""
        if tree.Constant("inf") in tree.walk(node):
            raise UndecidedError("at N = inf there is no finite sum over R")
        expansion = expand(self._reduced(node))
        for part in tree.walk(expansion.tree):
            if isinstance(part, tree.Call) and part.function in vocabulary.QUERIES:
                raise UndecidedError(f"{part.function} is not defined as a plain sum")
        self._spend(count_terms(expansion.tree))
        for need, ranges in expansion.obligations:
            if isinstance(need, tree.Relation) and not ranges and not _holds(need):
                raise UndecidedError(f"the definition needs {relations_to_text([need])}")
        return expansion.tree

    def _spend(self, terms: int) -> None:
        self._room -= terms
        if self._room < 0:
            raise LimitError(f"its sums have more than {limits.CROSSCHECK_TERMS:,} terms")

    def _reduced(self, node: Expression) -> Expression:
        """Without the words that the kernel does not define: searches, and explicit weights."""
        node = tree.map_children(node, self._reduced)
        if not isinstance(node, tree.Call) or tree.free_variables(node):
            return node
        if node.function == "weights":
            self._spend(len(node.arguments) ** 2)
            return _as_mixture(node.arguments)
        return self._found(node) if node.function in _SEARCHES else node

    def _found(self, node: tree.Call) -> Expression:
        names = vocabulary.QUERIES[node.function][0].parameters
        arguments = dict(zip(names, node.arguments, strict=True))
        if node.function.startswith("interval") and self._value(arguments["level"]) == 1:
            raise UndecidedError("an interval at level 1 is the support, not a pair of quantiles")
        search, *texts = _SEARCHES[node.function]
        lower, upper, score = (tree.substitute(parse(text), arguments) for text in texts)
        candidates = range(int(self._value(lower)), int(self._value(upper)) + 1)
        self._spend(max(0, candidates.stop - candidates.start))
        found = search(candidates, lambda k: self._value(tree.substitute(score, {"k": _number(k)})))
        return _number(found)

    def _value(self, node: Expression) -> Value:
        return evaluate(self.plain(node))


def _holds(need: tree.Relation) -> bool:
    return (evaluate(need.left) - evaluate(need.right)).sign() in RELATIONS[need.operator]


def _number(k: int) -> Expression:
    return tree.Number(fmpq(k))


def _as_mixture(weights: tuple[Expression, ...]) -> Expression:
    total = evaluate(tree.Add(weights)).exact()
    scale = tree.Number(fmpq(total.q, total.p))
    parts: list[Expression] = []
    for R, weight in enumerate(weights):
        parts += [tree.Multiply((weight, scale)), parse(f"spike(1, uniform, {R})")]
    return tree.Call("mixture", tuple(parts))
