"""Formulas that fit the page. TeX cannot break a fraction, so its long factors get names."""

from collections.abc import Callable, Iterable, Iterator

from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.explanation.lines import Formula, Line

# In letters and numbers: what a line holds, and the least that is worth a name.
_LINE, _SHORT = 30, 6


def narrowed(lines: Iterable[Line], letter: Callable[[], str]) -> Iterator[Line]:
    """Each name is defined after the line that first has it."""
    names: dict[Expression, tree.Variable] = {}

    def fit(node: Expression) -> Expression:
        if isinstance(node, tree.Add | tree.Negative | Relation):
            return tree.map_children(node, fit)
        while _width(node) > _LINE and (parts := list(_long_parts(node))):
            part = max(parts, key=_width)
            if part not in names:
                names[part] = tree.Variable(letter())
            node = _replaced(node, part, names[part])
        return node

    def fit_all(formula: Formula) -> Formula:
        if not isinstance(formula, tuple):
            return fit(formula)
        return tuple(Relation(fit(r.left), r.operator, fit(r.right)) for r in formula)

    for line in lines:
        known = len(names)
        phrase = tuple(part if isinstance(part, str) else fit_all(part) for part in line.phrase)
        yield line._replace(phrase=phrase, shown=line.shown and fit_all(line.shown))
        for place, (part, name) in enumerate(list(names.items())[known:]):
            yield Line(line.depth, ("and" if place else "where",), (Relation(name, "==", part),))


def _width(node: Expression) -> int:
    parts = tree.children(node)
    if isinstance(node, tree.Multiply):
        below = sum(_width(part) for part in parts if isinstance(part, tree.Reciprocal))
        return max(below, sum(map(_width, parts)) - below)
    if isinstance(node, tree.Call) and node.function == "binomial":
        return max(map(_width, parts)) + 1
    if isinstance(node, tree.Power):
        return _width(node.base) + _width(node.exponent) // 2
    return max(sum(map(_width, parts)), 1)


def _long_parts(node: Expression) -> Iterator[Expression]:
    """The brackets among the factors, outside any binder."""
    if isinstance(node, tree.Add) and _width(node) >= _SHORT:
        yield node
    elif isinstance(node, tree.Multiply | tree.Reciprocal | tree.Power):
        for part in tree.children(node):
            yield from _long_parts(part)


def _replaced(node: Expression, old: Expression, new: Expression) -> Expression:
    if isinstance(node, tree.Binder):
        return node
    return new if node == old else tree.map_children(node, lambda x: _replaced(x, old, new))
