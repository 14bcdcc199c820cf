"""Formulas as a statistician writes them: binomials, beta functions and factorials for gammas.

A product's gamma functions are grouped in every way that is known to keep both its value and its
poles, and the way that leaves least to read is taken.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from flint import fmpq

from exactinduct.language import tree
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression
from exactinduct.numeric.graph import HALF, ONE, Linear, Real, same, variables
from exactinduct.symbolic.knowledge import Knowledge, Within
from exactinduct.symbolic.products import ROOT_OF_PI, Factors, factors_of, linear_form
from exactinduct.symbolic.spell import addition, product as spell_product, spell

_MOST_GAMMAS = 16
_MOST_WAYS_TRIED = 400
_WIDEST_GAP = 2
_MOST_NODES = 250


def pretty(node: Expression, knows: Knowledge) -> Expression:
    """The same formula, better written. It may hold `rgamma`, which is 1/gamma and 0 at poles.

    >>> from exactinduct.language.parser import parse
    >>> from exactinduct.symbolic.knowledge import Assumptions
    >>> to_text(pretty(parse("p*(1/2)*gamma(n + 1)*n/gamma(1/2)"), Assumptions([], "n")))
    'n*p*factorial(n)/(2*sqrt(pi))'
    """
    is_readable = sum(1 for _ in islice(tree.walk(node), _MOST_NODES)) < _MOST_NODES
    return _rewritten(node, _Grouping(knows, _MOST_WAYS_TRIED if is_readable else 0))


def _rewritten(node: Expression, grouping: _Grouping) -> Expression:
    match node:
        case tree.Number(value):
            return spell_product(value, [], [])
        case tree.Variable() | tree.Constant():
            return node
        case tree.Binder(kind, body, index, bounds):
            inner = _Grouping(Within(grouping.knows, node), grouping.most_ways)
            ends = tuple(_rewritten(end, grouping) for end in bounds)
            return tree.Binder(kind, _rewritten(body, inner), index, ends)
        case tree.Add(terms):
            return addition(_rewritten(term, grouping) for term in terms)
        case tree.Relation() | tree.Connective() | tree.Piecewise() | tree.Items():
            return tree.map_children(node, lambda child: _rewritten(child, grouping))
    scale, above, below = factors_of(node)
    # A power lists its base again and again.
    distinct = {id(factor): factor for factor in (*above, *below)}
    done = {key: _factor(factor, grouping) for key, factor in distinct.items()}
    sides = (tuple(done[id(factor)] for factor in side) for side in (above, below))
    return grouping.best(Factors(scale, *sides)).laid_out()


def _factor(node: Expression, grouping: _Grouping) -> Expression:
    if not isinstance(node, tree.Call | tree.Power):
        return _rewritten(node, grouping)
    if node == ROOT_OF_PI:
        return node
    node = tree.map_children(node, lambda child: _rewritten(child, grouping))
    match node:
        case tree.Power(base, exponent) if linear_form(exponent) == HALF:
            return tree.Call("sqrt", (base,))
        case tree.Call("rf", [first, count]):
            x, k = linear_form(first), linear_form(count)
            if x is not None and k is not None and len(variables(x + k)) < len(variables(x)):
                return _call("ff", x + k - 1, k)
    return node


class _Gamma(NamedTuple):
    """Γ(x)**side. If it `vanishes`, it is a divisor whose poles make the product 0."""

    x: Real
    side: int
    vanishes: bool = False


class _Way(NamedTuple):
    """A product, of gamma functions not yet grouped and of the rest."""

    gammas: tuple[_Gamma, ...]
    rest: Factors

    def replacing(self, old: tuple[_Gamma, ...], new: Factors, side: int) -> _Way:
        gammas = list(self.gammas)
        for gamma in old:
            gammas.remove(gamma)
        return _Way(tuple(gammas), self.rest.times(new if side > 0 else new.inverse()))


class _Test:
    """A question about linear forms, asked once of each."""

    def __init__(self, ask: Callable[[Expression], bool]) -> None:
        self.ask = ask
        self.answers: dict[str, bool] = {}

    def __call__(self, x: Real) -> bool:
        key = str(x if isinstance(x, fmpq) else x.arguments)
        if key not in self.answers:
            self.answers[key] = self.ask(spell(x))
        return self.answers[key]


class _Grouping:
    def __init__(self, knows: Knowledge, most_ways: int) -> None:
        self.knows, self.most_ways = knows, most_ways
        self.is_whole, self.is_positive = _Test(knows.is_whole), _Test(knows.is_positive)

    def best(self, factors: Factors) -> Factors:
        plain = self._opened(factors, binomials=False)
        if not plain.gammas:
            return factors
        found = [self._finished(plain)]
        if not self.most_ways:
            return found[0]
        for start in (plain, self._opened(factors, binomials=True)):
            if len(start.gammas) <= _MOST_GAMMAS:
                for way in (self._absorbed(start), start):
                    found += map(self._finished, islice(self._ways(way), self.most_ways))
        return min(found, key=_burden)

    def _opened(self, factors: Factors, binomials: bool) -> _Way:
        gammas: list[_Gamma] = []
        others: dict[int, list[Expression]] = {1: [], -1: []}
        for side, listed in ((1, factors.above), (-1, factors.below)):
            for factor in listed:
                opened = self._gammas_of(factor, side, binomials)
                gammas += opened
                others[side] += [] if opened else [factor]
        return _Way(tuple(gammas), Factors(factors.scale, tuple(others[1]), tuple(others[-1])))

    def _gammas_of(self, factor: Expression, side: int, binomials: bool) -> list[_Gamma]:
        if not isinstance(factor, tree.Call) or not tree.free_variables(factor):
            return []
        match factor.function, [linear_form(argument) for argument in factor.arguments]:
            case "gamma", [Linear() as x]:
                return [_Gamma(x, side)]
            case "factorial", [Linear() as n]:
                return [_Gamma(n + 1, side)]
            case "rgamma", [Linear() as x]:
                return [_Gamma(x, -side, side > 0 and not self.is_positive(x))]
            case "binomial", [Linear() as n, Linear() as k] if binomials and self.is_whole(k):
                lower = [_Gamma(x, -side, not self.is_positive(x)) for x in (k + 1, n - k + 1)]
                if self.is_positive(n + 1) and (side > 0 or not any(g.vanishes for g in lower)):
                    return [_Gamma(n + 1, side), *lower]
        return []

    def _absorbed(self, way: _Way) -> _Way:
        """With x*Γ(x) as Γ(x + 1), and Γ(x)/(x - 1) as Γ(x - 1), wherever x is positive."""
        scale, above, below = way.rest
        for side, listed in ((1, above), (-1, below)):
            for factor, gamma in product(listed, way.gammas):
                form, step = linear_form(factor), 1 if side == gamma.side else -1
                lower = gamma.x + min(step, 0)
                if not isinstance(form, Linear) or not isinstance(lower, Linear):
                    continue
                name, slope = next(iter(lower.arguments[0].items()))
                multiple = form.arguments[0].get(name, 0) / slope
                if same(form, lower * multiple) and self.is_positive(lower):
                    left = list(listed)
                    left.remove(factor)
                    sides = (tuple(left), below) if side > 0 else (above, tuple(left))
                    gammas = way.replacing((gamma,), Factors(ONE), 1).gammas
                    moved = (*gammas, _Gamma(gamma.x + step, gamma.side))
                    return self._absorbed(_Way(moved, Factors(scale * multiple**side, *sides)))
        return way

    def _ways(self, way: _Way) -> Iterator[_Way]:
        """Every choice of groups that share no gamma function."""
        groups = list(self._groups(way.gammas))
        pending = [(way, 0)]
        while pending:
            way, start = pending.pop()
            yield way
            for place in reversed(range(start, len(groups))):
                if not Counter(groups[place][0]) - Counter(way.gammas):
                    pending.append((way.replacing(*groups[place]), place))

    def _groups(
        self, gammas: tuple[_Gamma, ...]
    ) -> Iterator[tuple[tuple[_Gamma, ...], Factors, int]]:
        """Gamma functions, and what they make to the power 1 or -1."""
        safe = [gamma for gamma in gammas if gamma.vanishes or self.is_positive(gamma.x)]
        tops = [gamma for gamma in safe if not gamma.vanishes]
        for top in tops:
            for y, z in combinations((gamma for gamma in safe if gamma.side != top.side), 2):
                if made := self._triple(top.x, y.x, z.x):
                    yield (top, y, z), made, top.side
        for top, bottom in product(tops, safe):
            count = top.x - bottom.x
            if top.side == bottom.side or not self.is_whole(count):
                continue
            is_generic = not self.is_whole(bottom.x * 2) and self.is_positive(count + 1)
            if is_generic or bottom.vanishes:
                yield (top, bottom), Factors(ONE, (_call("rf", bottom.x, count),)), top.side

    def _triple(self, x: Real, y: Real, z: Real) -> Factors | None:
        """Γ(x)/(Γ(y)Γ(z))."""
        if not (self.is_whole(y) and self.is_whole(z)):
            is_beta = same(x, y + z) and not (self.is_whole(y * 2) or self.is_whole(z * 2))
            is_beta = is_beta and self.is_positive(y) and self.is_positive(z)
            pair = sorted((y, z), key=lambda form: to_text(spell(form)))
            return Factors(ONE, (), (_call("beta", *pair),)) if is_beta else None
        gap = x - (y + z - 1)
        if not isinstance(gap, fmpq) or gap.q != 1 or abs(gap) > _WIDEST_GAP:
            return None
        if not self.is_positive(y + z - 1):
            return None
        lower = min(y, z, key=lambda form: (len(variables(form)), len(to_text(spell(form - 1)))))
        steps = tuple(spell(y + z - 1 + j) for j in range(min(int(gap), 0), max(int(gap), 0)))
        binomial = _call("binomial", y + z - 2, lower - 1)
        return Factors(ONE, (binomial, *steps)) if gap > 0 else Factors(ONE, (binomial,), steps)

    def _finished(self, way: _Way) -> Factors:
        """Factorials go only with each other: beside Γ(n + 1/2), Γ(n + 1) reads better."""
        factors = way.rest
        are_factorials = all(self.is_whole(gamma.x) for gamma in way.gammas)
        for x, side, vanishes in way.gammas:
            if vanishes and self.is_whole(x) and self.is_positive(x + 1):
                factors = factors.times(Factors(ONE, (spell(x),)))
                made = _call("factorial", x)
            elif vanishes and self.is_whole(x):
                made, side = _call("rf", x, 1 - x), 1
            else:
                made = _call("factorial", x - 1) if are_factorials else _call("gamma", x)
            factors = factors.times(
                Factors(ONE, (made,)) if side > 0 else Factors(ONE, (), (made,))
            )
        return factors


def _call(function: str, *arguments: Real) -> Expression:
    return tree.Call(function, tuple(map(spell, arguments)))


def _burden(factors: Factors) -> tuple[int, int]:
    """The number of things to read, and then the functions' length.

    A function counts double, and a rising factorial, the least familiar, treble.
    """
    listed = [*factors.above, *factors.below]
    calls = [factor for factor in listed if isinstance(factor, tree.Call)]
    rising = sum(call.function == "rf" for call in calls)
    return len(listed) + len(calls) + rising, sum(len(to_text(call)) for call in calls)
