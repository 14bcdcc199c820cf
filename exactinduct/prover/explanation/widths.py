"""Formulas that fit the page. TeX cannot break a fraction or a bracket, so long ones get names."""

from collections.abc import Callable, Iterable, Iterator

from exactinduct.language import tree
from exactinduct.language.tree import Expression, Relation
from exactinduct.prover.explanation.lines import Formula, Line

# Widths in ems: what a line holds, the least that is worth a name, and those of the symbols.
_LINE, _SHORT = 26, 10
_LETTER, _SIGN, _BRACKETS, _SPACE = 0.7, 1.2, 1.0, 0.2


class _Names:
    """Of the long parts. A name takes as arguments the indices that its part holds."""

    def __init__(self, letter: Callable[[], str]) -> None:
        self._letter = letter
        self._given: dict[tuple[Expression, tuple[str, ...]], Expression] = {}
        self.undefined: list[Relation] = []

    def fit(self, node: Expression, indices: tuple[str, ...] = ()) -> Expression:
        if isinstance(node, tree.Binder):
            indices = (*indices, node.index)
            body = self._fit_factors(node.body, indices)
            return tree.Binder(node.kind, body, node.index, node.bounds)
        if isinstance(node, tree.Add | tree.Negative | Relation):
            return tree.map_children(node, lambda part: self.fit(part, indices))
        return self._fit_factors(node, indices)

    def _fit_factors(self, node: Expression, indices: tuple[str, ...]) -> Expression:
        while _width(node) > _LINE and (parts := list(_long_parts(node))):
            part = max(parts, key=_width)
            node = _replaced(node, part, self._name(part, indices))
        if isinstance(node, tree.Multiply) and _width(node) > _LINE:
            below = tuple(f.operand for f in node.factors if isinstance(f, tree.Reciprocal))
            above: tuple[Expression, ...]
            above = tuple(f for f in node.factors if not isinstance(f, tree.Reciprocal))
            if above and below and not any(isinstance(f, tree.Binder) for f in above):
                above, below = (self._fit_row(row, indices) for row in (above, below))
                node = tree.Multiply((*above, *map(tree.Reciprocal, below)))
        return self._fit_binders(node, indices)

    def _fit_row(
        self, factors: tuple[Expression, ...], indices: tuple[str, ...]
    ) -> tuple[Expression, ...]:
        row = tree.Multiply(factors) if factors[1:] else factors[0]
        is_long = isinstance(row, tree.Multiply) and _width(row) > _LINE
        return (self._name(row, indices),) if is_long else factors

    def _fit_binders(self, node: Expression, indices: tuple[str, ...]) -> Expression:
        if isinstance(node, tree.Binder):
            return self.fit(node, indices)
        return tree.map_children(node, lambda part: self._fit_binders(part, indices))

    def _name(self, part: Expression, indices: tuple[str, ...]) -> Expression:
        held = tuple(index for index in indices if index in tree.free_variables(part))
        if (part, held) not in self._given:
            letter, arguments = self._letter(), tuple(map(tree.Variable, held))
            name = tree.Call(letter, arguments) if held else tree.Variable(letter)
            self._given[part, held] = name
            place = len(self.undefined)
            self.undefined.insert(place, Relation(name, "==", self.fit(part, held)))
        return self._given[part, held]


def narrowed(lines: Iterable[Line], letter: Callable[[], str]) -> Iterator[Line]:
    """Each name is defined after the line that first has it."""
    names = _Names(letter)

    def fit(formula: Formula) -> Formula:
        if not isinstance(formula, tuple):
            return names.fit(formula)
        return tuple(Relation(names.fit(r.left), r.operator, names.fit(r.right)) for r in formula)

    for line in lines:
        phrase = tuple(part if isinstance(part, str) else fit(part) for part in line.phrase)
        yield line._replace(phrase=phrase, shown=line.shown and fit(line.shown))
        for place, definition in enumerate(names.undefined):
            yield Line(line.depth, ("and" if place else "where",), (definition,))
        names.undefined.clear()


def _width(node: Expression) -> float:
    """A sum's own term is fitted apart, so it is not counted."""
    widths = [_width(part) for part in tree.children(node)]
    match node:
        case tree.Binder():
            return _LETTER
        case tree.Multiply(factors):
            pairs = zip(factors, widths, strict=True)
            below = [width + _SPACE for f, width in pairs if isinstance(f, tree.Reciprocal)]
            return max(sum(below), sum(widths) + _SPACE * len(widths) - sum(below))
        case tree.Add():
            return sum(widths) + _SIGN * (len(widths) - 1) + _BRACKETS
        case tree.Call("binomial"):
            return max(widths) + _BRACKETS
        case tree.Call():
            return sum(widths) + _LETTER
        case tree.Power():
            return widths[0] + widths[1] / 2
    return max(sum(widths), _LETTER)


def _long_parts(node: Expression) -> Iterator[Expression]:
    """The brackets among the factors, outside any binder."""
    if isinstance(node, tree.Add) and _width(node) >= _SHORT:
        yield node
    elif isinstance(node, tree.Multiply | tree.Reciprocal | tree.Power | tree.Negative):
        for part in tree.children(node):
            yield from _long_parts(part)


def _replaced(node: Expression, old: Expression, new: Expression) -> Expression:
    if isinstance(node, tree.Binder):
        return node
    return new if node == old else tree.map_children(node, lambda x: _replaced(x, old, new))
