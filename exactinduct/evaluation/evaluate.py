"""From text to a value or a prior."""

from collections.abc import Mapping
from functools import lru_cache
from math import inf
from typing import Any

from exactinduct.errors import InputError, brief
from exactinduct.inputs import is_infinite, read_text, to_real
from exactinduct.language import tree, vocabulary
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.models.binary.prior import Prior
from exactinduct.models.categories.dirichlet import dirichlet
from exactinduct.models.distributions.distribution import Distribution
from exactinduct.models.queries import ModelTranslator
from exactinduct.value import Value

_LONGEST_REMEMBERED_TEXT = 1000
_read_short = lru_cache(maxsize=256)(read_text)


def evaluate(
    expression: str | Expression | Any, bindings: Mapping[str, Any] | None = None, /, **more: Any
) -> Value:
    """The value of text, a syntax tree or a SymPy expression.

    Variables are bound, by a mapping or by keywords, to numbers, priors, lists or text. Those
    left free give a formula.
    """
    node = to_tree(expression)
    given = {**(bindings or {}), **more}
    translator = ModelTranslator({name: meaning_of(value) for name, value in given.items()})
    meaning = translator.meaning(node)
    return meaning if isinstance(meaning, Value) else Value(translator.as_number(meaning, node))


def distribution(weight: str | Any, span: tuple[Any, Any, Any], /, **bindings: Any) -> Distribution:
    """Whole x from lo to hi, in proportion to the weight. `span` is (x, lo, hi); hi may be "inf".

    >>> int(distribution("1/binomial(N, 4)", ("N", 60, "inf")).quantile("0.95"))
    159
    """
    index = to_tree(span[0]) if isinstance(span, tuple | list) and len(span) == 3 else None
    if not isinstance(index, tree.Variable):
        raise InputError(
            'the range of a distribution is a name and two ends, as in ("N", 60, "inf")'
        )
    ends = tuple(
        tree.INFINITY
        if is_infinite(end)
        else to_tree(end)
        if isinstance(end, str)
        else Value(end).formula().expression
        for end in span[1:]
    )
    translator = ModelTranslator({name: meaning_of(value) for name, value in bindings.items()})
    found: Distribution = translator.meaning(
        tree.Binder("distribution", to_tree(weight), index.name, ends)
    )
    return found


def to_tree(expression: str | Expression | Any) -> Expression:
    if isinstance(expression, str):
        read = _read_short if len(expression) <= _LONGEST_REMEMBERED_TEXT else read_text
        return read(expression)
    if isinstance(expression, Expression):
        return expression
    if hasattr(expression, "free_symbols"):
        from exactinduct.symbolic.sympy_bridge import from_sympy

        return from_sympy(expression)
    raise InputError(f"expected an expression as text, not {type(expression).__name__}")


def meaning_of(value: Any) -> Any:
    """What a variable is bound to: a real, a prior, a tuple of reals, or `math.inf`."""
    if isinstance(value, str):
        value = ModelTranslator({}).meaning(to_tree(value))
    if isinstance(value, Prior | dirichlet | Distribution):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(to_real, value))
    return inf if is_infinite(value) else to_real(value)


def read_prior(text: str) -> Prior | dirichlet:
    node = read_text(text)
    meaning = ModelTranslator({}).prior(node)
    if not isinstance(meaning, Prior | dirichlet):
        names = [*vocabulary.NAMED_PRIORS, *vocabulary.PRIOR_BUILDERS]
        is_bare_builder = isinstance(node, tree.Variable) and node.name in vocabulary.PRIOR_BUILDERS
        hint = f"; write {vocabulary.FUNCTIONS[text.strip()][0]}" if is_bare_builder else ""
        raise InputError(
            f"{brief(to_text(node))} is not a prior{hint or vocabulary.suggestion(text, names)}"
        )
    return meaning
