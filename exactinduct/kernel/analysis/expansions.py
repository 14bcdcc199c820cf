"""Asymptotic expansions in one variable n, as n grows and the other variables stay fixed.

A monomial is a product of factors exp(e*n**p*log(n)**q), and of a power log(n)**e, where no e
holds n. Such functions are ordered by growth: Hardy (1910), Orders of Infinity.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from itertools import starmap
from math import factorial, prod
from typing import NamedTuple

from flint import fmpq

from exactinduct.errors import LimitError
from exactinduct.kernel.algebra import Algebra
from exactinduct.kernel.scope import Scope
from exactinduct.kernel.signs import ANY, NEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, Signs
from exactinduct.kernel.syntax import ROOT_PI, to_fraction
from exactinduct.kernel.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Binder,
    E,
    Linear,
    Rational,
    Term,
    add,
    constant_of,
    multiply,
    number,
    order,
    subterms,
    variable,
)
from exactinduct.kernel.work import RejectedError, UnprovedError

# Each (p, q) with its e, the greatest first. (0, 1) gives n**e, and (0, 0) stands for log(n)**e.
Monomial = tuple[tuple[tuple[Rational, Rational], Term], ...]
POWER, LOG_POWER = (0, 1), (0, 0)
HIGHEST_ORDER = 8
_SMALL_POWER, _SMALL_TERM = 3, 60


class Expansion(NamedTuple):
    """The sum of each monomial times its coefficient, and of O(m) for each m in `errors`."""

    terms: Mapping[Monomial, Term]
    errors: tuple[Monomial, ...] = ()


def constant(value: Term) -> Expansion:
    return Expansion({} if value == ZERO else {(): value})


class Asymptotics:
    """Expands reduced terms that are defined for all large n, at every point of the scope.

    The variable `name` is n, or else end + side/n. Each series is cut after `order` terms.
    """

    def __init__(self, scope: Scope, name: str, order: int, end: Term | None, side: int) -> None:
        if not 0 < order <= HIGHEST_ORDER:
            raise LimitError(f"the order of an expansion must be from 1 to {HIGHEST_ORDER}")
        self.scope, self.name, self.order = scope, name, order
        self.expand, self.signs = cache(self._expand), cache(self._signs)
        self.times, self.cancelled = cache(self._times), cache(self._cancelled)
        self.variable = Expansion({((POWER, ONE),): ONE})
        if end is not None:
            step = Expansion({((POWER, MINUS_ONE),): number(side)})
            self.variable = self._add(constant(scope.reduced(end)), step)

    def limit(self, term: Term) -> Term:
        """The constant part, once everything else is shown to vanish."""
        terms, errors = self._nonzero(self.expand(term))
        steady = [monomial for monomial in terms if self._growth(monomial) == NULL]
        for monomial in (*(m for m in terms if m not in steady), *errors):
            self._require(monomial, NEGATIVE)
        return add(*(terms[monomial] for monomial in steady))

    def require_integrable(self, term: Term, power: int) -> None:
        """term*n**power is O(1/(n*log(n)**2)), whose sum and integral converge."""
        terms, errors = self._nonzero(self.expand(term))
        weight = ((POWER, number(power + 1)), (LOG_POWER, number(2)))
        for monomial in (*terms, *errors):
            self._require(self.times(monomial, weight), NONPOSITIVE)

    def leading(self, x: Expansion) -> tuple[Term, Monomial, Expansion]:
        """c, m and u, such that x = c*m*(1 + u), c is not 0, and u tends to 0."""
        terms, errors = self._nonzero(x)
        if not terms:
            raise RejectedError("an expansion has no leading term")
        top = reduce(lambda best, m: best if self._is_within(m, best) else m, terms)
        self._demand(terms[top], NONZERO)
        rest = Expansion({m: c for m, c in terms.items() if m != top}, errors)
        small = self._multiply(rest, Expansion({self.times((), top, MINUS_ONE): ONE / terms[top]}))
        for monomial in (*small.terms, *small.errors):
            self._require(monomial, NEGATIVE)
        return terms[top], top, small

    def _expand(self, term: Term) -> Expansion:
        if self.name not in term.free:
            return constant(term)
        if isinstance(term, Linear):
            slope = number(term.coefficients[self.name])
            rest = constant(term - slope * variable(self.name))
            return self._add(self._multiply(constant(slope), self.variable), rest)
        match term.head, term.arguments:
            case "+" | "*", parts:
                join = self._add if term.head == "+" else self._multiply
                return reduce(join, map(self.expand, parts))
            case "^", (base, exponent):
                return self._power(base, exponent)
            case "log", (x,):
                return self._log(self.expand(x))
            case "gamma" | "rgamma", (x,):
                return self._gamma(x, ONE if term.head == "gamma" else MINUS_ONE)
            case "harmonic", (x, Linear(constant=int(m))):
                return self._harmonic(x, m)
            case "floor", (x,):
                return self._add(self.expand(x), Expansion({}, ((),)))
        raise RejectedError(f"the kernel has no asymptotic expansion of {term.head}")

    def _power(self, base: Term, exponent: Term) -> Expansion:
        if base.head == "^" and base.arguments[0] == MINUS_ONE:
            return Expansion({}, ((),))
        if self.name in exponent.free:
            # Only the size of a power of a negative number is kept.
            is_negative = self.name not in base.free and self.scope.holds(base, NEGATIVE)
            size = self._log(self.expand(-base if is_negative else base))
            terms, errors = self._exp(self._multiply(self.expand(exponent), size))
            return Expansion({}, (*terms, *errors)) if is_negative else Expansion(terms, errors)
        x, count = self.expand(base), constant_of(exponent)
        if isinstance(count, int) and 0 <= count <= _SMALL_POWER:
            return reduce(self._multiply, [x] * count, constant(ONE))
        c, top, small = self.leading(x)
        self._demand(c, NONZERO if self.scope.is_whole(exponent) else POSITIVE)
        factor = Expansion({self.times((), top, exponent): self.scope.reduced(c**exponent)})
        series = self._taylor(
            small, lambda j: multiply(*(exponent - i for i in range(j))) / factorial(j)
        )
        return self._multiply(factor, series)

    def _log(self, x: Expansion) -> Expansion:
        c, top, small = self.leading(x)
        self._demand(c, POSITIVE)
        if LOG_POWER in dict(top):
            raise RejectedError("the kernel has no asymptotic expansion of log(log(n))")
        large: dict[Monomial, Term] = {
            tuple((scale, number(e)) for scale, e in ((POWER, p), (LOG_POWER, q)) if e): factor
            for (p, q), factor in top
        }
        first = self.scope.reduced(Apply("log", c))
        series = self._taylor(small, lambda j: -(MINUS_ONE**j) / j if j else first)
        return self._add(Expansion(large), series)

    def _exp(self, x: Expansion) -> Expansion:
        (terms, errors), large, small = self._nonzero(x), {}, {}
        for monomial, c in terms.items():
            p, q = (constant_of(dict(monomial).get(scale, ZERO)) for scale in (POWER, LOG_POWER))
            is_simple = dict(monomial).keys() <= {POWER, LOG_POWER}
            if is_simple and p is not None and q is not None and (p, q) > (0, 0):
                large[p, q] = c
            elif monomial:
                small[monomial] = c
        for monomial in (*small, *errors):
            self._require(monomial, NEGATIVE)
        first = self.scope.reduced(E ** self.cancelled(terms.get((), ZERO)))
        series = self._taylor(Expansion(small, errors), lambda j: first / factorial(j))
        return self._multiply(Expansion({self.times((), tuple(large.items())): ONE}), series)

    def _gamma(self, x: Term, side: Term) -> Expansion:
        """Stirling's series (DLMF 5.11.1); or, near a positive number, a bounded derivative."""
        c, top, small = self.leading(self.expand(x))
        self._demand(c, POSITIVE)
        if not top:
            value = self.scope.reduced(Apply("gamma", c) ** side)
            return Expansion({(): value}, (*small.terms, *small.errors))
        first = self.scope.reduced(Apply("log", ROOT_PI * number(2) ** HALF))
        series = self._at_infinity(x, lambda j: _bernoulli(j + 1) / (j * j + j) if j else first)
        logarithm = self._add(self.expand((x - HALF) * Apply("log", x) - x), series)
        return self._exp(self._multiply(constant(side), logarithm))

    def _harmonic(self, x: Term, m: int) -> Expansion:
        """The Euler-Maclaurin series (DLMF 5.11.2 and 25.11.43)."""
        series = self._at_infinity(
            x, lambda j: -_bernoulli(j) * prod(range(m, m + j - 1)) / factorial(j) if j else ZERO
        )
        if m == 1:
            start = Apply("log", x) - Apply("digamma", ONE)
        else:
            start = Binder("Series", variable("k") ** -m, "k", (ONE,)) - x ** (1 - m) / (m - 1)
        return self._add(self.expand(start), self._multiply(self.expand(x ** (1 - m)), series))

    def _at_infinity(self, x: Term, coefficient: Callable[[int], Term]) -> Expansion:
        """A series in 1/x, where x tends to infinity."""
        c, top, _ = self.leading(self.expand(x))
        self._demand(c, POSITIVE)
        self._require(self.times((), top, MINUS_ONE), NEGATIVE)
        return self._taylor(self.expand(ONE / x), coefficient)

    def _taylor(self, u: Expansion, coefficient: Callable[[int], Term]) -> Expansion:
        """A power series in u, which tends to 0. What is left is O(u**order)."""
        errors = [self.times((), m, number(self.order)) for m in (*u.terms, *u.errors)]
        total, raised = self._collect([((), coefficient(0))], errors), constant(ONE)
        for j in range(1, self.order):
            raised = self._multiply(raised, u)
            total = self._add(total, self._multiply(constant(coefficient(j)), raised))
        return total

    def _add(self, x: Expansion, y: Expansion) -> Expansion:
        return self._collect((*x.terms.items(), *y.terms.items()), x.errors + y.errors)

    def _multiply(self, x: Expansion, y: Expansion) -> Expansion:
        terms = ((self.times(m, n), c * d) for m, c in x.terms.items() for n, d in y.terms.items())
        errors = [self.times(m, n) for m in x.errors for n in (*y.terms, *y.errors)]
        return self._collect(terms, errors + [self.times(m, n) for m in x.terms for n in y.errors])

    def _collect(
        self, terms: Iterable[tuple[Monomial, Term]], errors: Iterable[Monomial]
    ) -> Expansion:
        """Leave out whatever an error absorbs."""
        kept: list[Monomial] = []
        for error in errors:
            if not any(self._is_within(error, other) for other in kept):
                kept = [*(other for other in kept if not self._is_within(other, error)), error]
        total: dict[Monomial, Term] = {}
        for monomial, c in terms:
            if not any(self._is_within(monomial, error) for error in kept):
                c = total[monomial] + c if monomial in total else c
                total[monomial] = c if c.size < _SMALL_TERM else self.cancelled(c)
        return Expansion({m: c for m, c in total.items() if c != ZERO}, tuple(kept))

    def _nonzero(self, x: Expansion) -> Expansion:
        return x._replace(terms={m: c for m, c in x.terms.items() if not self.scope.holds(c, NULL)})

    def _times(self, first: Monomial, second: Monomial, power: Term = ONE) -> Monomial:
        """first*second**power."""
        self.scope.budget.spend()
        found = dict(first)
        for scale, e in second:
            e = found.get(scale, ZERO) + e * power
            found[scale] = self.cancelled(e)
        return tuple(sorted((pair for pair in found.items() if pair[1] != ZERO), reverse=True))

    def _cancelled(self, term: Term) -> Term:
        """An equal quotient of two polynomials, each in a fixed order."""
        if not term.head:
            return term
        algebra = Algebra([term := self.scope.reduced(term)], self.scope.budget)

        def monomial(powers: Iterable[int], c: fmpq) -> Term:
            factors = (g ** int(d) for g, d in zip(algebra.generators, powers, strict=True) if d)
            return multiply(number(to_fraction(c)), *sorted(factors, key=order))

        sides = (sorted(starmap(monomial, p.terms()), key=order) for p in algebra.simplified(term))
        return add(*next(sides)) / add(*next(sides))

    def _signs(self, e: Term) -> Signs:
        if isinstance(e, Linear):
            return self.scope.plain_signs(e)
        forms = dict.fromkeys((e, self._without_logs(e)))
        return frozenset(s for s in ANY if not any(self.scope.holds(f, ANY - {s}) for f in forms))

    def _without_logs(self, e: Term) -> Term:
        """A term with the same sign."""
        has_logs = any(part.head == "log" for part in subterms(e))
        return self.scope.reduced(E**e) - 1 if has_logs else e

    def _growth(self, monomial: Monomial) -> Signs:
        """It holds 1 if the monomial may tend to infinity, -1 if to 0, and 0 if it may be 1."""
        found: Signs = frozenset()
        for _, e in monomial:
            found |= self.signs(e) - NULL
            if 0 not in self.signs(e):
                return found
        return found | NULL

    def _is_within(self, first: Monomial, second: Monomial) -> bool:
        return first == second or 1 not in self._growth(self.times(first, second, MINUS_ONE))

    def _require(self, monomial: Monomial, growth: Signs) -> None:
        if not self._growth(monomial) <= growth:
            e = next((e for _, e in monomial if self.signs(e) != NULL), ZERO)
            raise UnprovedError(self._without_logs(e), NEGATIVE)

    def _demand(self, coefficient: Term, signs: Signs) -> None:
        if not self.scope.holds(coefficient, signs):
            raise UnprovedError(coefficient, signs)


def _bernoulli(j: int) -> Term:
    """B(1) is -1/2."""
    return number(to_fraction(fmpq.bernoulli(j)))
