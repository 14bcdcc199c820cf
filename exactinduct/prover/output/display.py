"""Terms in the forms that people write: rising factorials, binomials and factorials."""

from collections.abc import Callable
from itertools import combinations, product

from flint import fmpq

from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import NONNEGATIVE, POSITIVE
from exactinduct.kernel.syntax import ROOT_PI, to_tree
from exactinduct.kernel.terms import (
    MINUS_ONE,
    ONE,
    Apply,
    Linear,
    Term,
    add,
    constant_of,
    multiply,
    number,
    operands,
    power,
)
from exactinduct.language import tree
from exactinduct.language.tree import Expression

# Changes the lists of the arguments of gamma and of rgamma in a product, and gives new factors.
_Grouping = Callable[[list[Term], list[Term], Scope], list[Term]]


def with_rising_factorials(term: Term, scope: Scope) -> Term:
    """Pair gamma functions of generic arguments, so that the term has no needless pole."""
    return _regrouped(term, scope, _rising_factorials)


def readable(term: Term, scope: Scope) -> Expression:
    """The term with rising factorials, binomials and factorials where they fit."""
    return public_tree(_regrouped(with_rising_factorials(term, scope), scope, _binomials))


def public_tree(term: Term) -> Expression:
    """With 1/gamma for `rgamma`, which is the same wherever it is defined."""
    return _spelled(to_tree(term))


def _regrouped(term: Term, scope: Scope, grouping: _Grouping) -> Term:
    if term.head == "+":
        return add(*(_regrouped(part, scope, grouping) for part in term.arguments))
    factors = operands(term, "*")
    above, below = ([f.arguments[0] for f in factors if f.head == h] for h in ("gamma", "rgamma"))
    others = [factor for factor in factors if factor.head not in ("gamma", "rgamma")]
    for place, factor in enumerate(others):
        base, exponent = factor.arguments if factor.head == "^" else (factor, ONE)
        if base.head == "+":
            others[place] = power(_regrouped(base, scope, grouping), exponent)
    grouped = grouping(above, below, scope)
    rest = (*(Apply("gamma", x) for x in above), *(Apply("rgamma", x) for x in below))
    return multiply(*_merged_powers([*others, *grouped]), *rest)


def _merged_powers(factors: list[Term]) -> list[Term]:
    """(2**n)**2/2**m becomes 2**(2*n - m)."""
    exponents: dict[Term, Term] = {}
    for factor in factors:
        exponent: Term = ONE
        while factor.head == "^" and (exponent == ONE or constant_of(exponent) is not None):
            factor, exponent = factor.arguments[0], factor.arguments[1] * exponent
        exponents[factor] = exponents.get(factor, number(0)) + exponent
    if isinstance(turns := exponents.get(MINUS_ONE), Linear):
        odd = {name: c % 2 for name, c in turns.coefficients.items()}
        exponents[MINUS_ONE] = Linear(odd, turns.constant % 2)
    return [power(base, exponent) for base, exponent in exponents.items() if exponent != number(0)]


def _rising_factorials(above: list[Term], below: list[Term], scope: Scope) -> list[Term]:
    found: list[Term] = []
    while True:
        pairs = [
            (len((x - y).free), place, x, y)
            for place, (x, y) in enumerate(product(above, below))
            if x.free & scope.generic and scope.is_whole(x - y)
            if scope.holds(x - y, NONNEGATIVE) or scope.holds(y - x, NONNEGATIVE)
        ]
        if not pairs:
            return found
        *_, x, y = min(pairs)
        above.remove(x)
        below.remove(y)
        rises = scope.holds(x - y, NONNEGATIVE)
        start, end = (y, x) if rises else (x, y)
        factor: Term = Apply("rf", start, end - start)
        if len(end.free) < len(start.free) or (
            isinstance(start, Linear) and _looks_negative(start)
        ):
            factor = power(MINUS_ONE, end - start) * Apply("rf", -end + 1, end - start)
        found.append(factor if rises else ONE / factor)


def _looks_negative(form: Linear) -> bool:
    return all(c < 0 for c in form.coefficients.values())


def _binomials(above: list[Term], below: list[Term], scope: Scope) -> list[Term]:
    """gamma(x)/(gamma(y)*gamma(z)) is a binomial times gamma(x)/gamma(y + z - 1)."""
    found: list[Term] = []
    for tops, bottoms, side in ((above, below, 1), (below, above, -1)):
        while True:
            triples = [
                (abs(gap), place, x, y, z)
                for place, (x, (y, z)) in enumerate(product(tops, combinations(bottoms, 2)))
                if isinstance(gap := constant_of(y + z - x - 1), int) and abs(gap) <= 2
                if scope.is_whole(y) and scope.is_whole(z) and scope.holds(y + z - 1, POSITIVE)
            ]
            if not triples:
                break
            *_, x, y, z = min(triples)
            tops.remove(x)
            bottoms.remove(y)
            bottoms.remove(z)
            lower = min(y, z, key=lambda form: len(form.free))
            rest = scope.reduced(Apply("rf", y + z - 1, x - y - z + 1))
            parts = (Apply("binomial", y + z - 2, lower - 1), *operands(rest, "*"))
            found += (power(part, number(side)) for part in parts)
    # Where `rgamma` may be 0, only a rising factorial says the same in the public language.
    for y in [y for y in below if scope.is_whole(y) and not scope.holds(y, POSITIVE)]:
        x = min([*filter(scope.is_whole, above), ONE], key=lambda x: len((x - y).free) + (x == ONE))
        below.remove(y)
        above[:] = [other for place, other in enumerate(above) if other != x or x in above[:place]]
        found.append(Apply("rf", y, x - y))
    for tops, exponent in ((above, ONE), (below, MINUS_ONE)):
        for x in [x for x in tops if scope.is_whole(x)]:
            tops.remove(x)
            found.append(power(Apply("factorial", x - 1), exponent))
    return found


def _spelled(node: Expression) -> Expression:
    root_pi = tree.Call("sqrt", (tree.Constant("pi"),))
    match node:
        case tree.Call("rgamma", arguments):
            return tree.Reciprocal(_spelled(tree.Call("gamma", arguments)))
        case tree.Call("gamma", _) if node == to_tree(ROOT_PI):
            return root_pi
    node = tree.map_children(node, _spelled)
    match node:
        case tree.Power(base, tree.Negative(tree.Number() as count)):
            return tree.Reciprocal(_power(base, count, root_pi))
        case tree.Power(base, tree.Number() as count):
            return _power(base, count, root_pi)
        case tree.Power(tree.Reciprocal(base), exponent):
            return tree.Reciprocal(tree.Power(base, exponent))
        case tree.Multiply(factors):
            return _fraction(factors)
    return node


def _power(base: Expression, count: tree.Number, root_pi: Expression) -> Expression:
    if base == root_pi and count.value == 2:
        return tree.Constant("pi")
    return tree.Call("sqrt", (base,)) if count.value * 2 == 1 else tree.Power(base, count)


def _fraction(factors: tuple[Expression, ...]) -> Expression:
    """One numerator over one denominator, with repeated factors as powers."""
    above: list[Expression] = []
    below: list[Expression] = []
    for factor in factors:
        if isinstance(factor, tree.Number):
            above += [tree.Number(factor.value * factor.value.q)] * (factor.value.p != 1)
            below += [tree.Number(fmpq(factor.value.q))] * (factor.value.q != 1)
        elif isinstance(factor, tree.Reciprocal):
            below.append(factor.operand)
        else:
            above.append(factor)
    top, bottom = _collected(above), _collected(below)
    if below:
        top = [*(top or [to_tree(ONE)]), tree.Reciprocal(_product(bottom))]
    return _product(top)


def _collected(factors: list[Expression]) -> list[Expression]:
    counts = {factor: factors.count(factor) for factor in factors}
    return [f if n == 1 else _spelled(tree.Power(f, to_tree(number(n)))) for f, n in counts.items()]


def _product(factors: list[Expression]) -> Expression:
    return factors[0] if len(factors) == 1 else tree.Multiply(tuple(factors))
