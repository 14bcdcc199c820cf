"""The distribution of R after a sample, and the questions that it answers."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

from flint import fmpq

from exactinduct.errors import DomainError
from exactinduct.inputs import Number
from exactinduct.language.latex import words_to_latex
from exactinduct.models.arguments import Domain, rationals, read
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.population import Bound, Finite, Population, population_of
from exactinduct.models.binary.quantiles import quantile
from exactinduct.models.binary.theta import Interval, Theta
from exactinduct.models.frozen import Frozen
from exactinduct.numeric.functions import sqrt
from exactinduct.numeric.graph import ONE, ZERO, Real, divide, same, variable
from exactinduct.numeric.rational import Rational
from exactinduct.value import Value, describe


class Source(Protocol):
    """What a posterior needs of its prior."""

    @property
    def is_proper(self) -> bool: ...

    def allows_everything(self) -> bool: ...

    def measure(self, population: Population, domain: Domain) -> Measure: ...


def proper_measure(prior: Source, population: Population, domain: Domain) -> Measure:
    if not prior.is_proper:
        raise DomainError(f"{prior} is improper: it has posteriors, but no prior probabilities")
    return prior.measure(population, domain)


class Posterior(Frozen):
    """R, the number that conform among all N, given that r of a sample of n do.

    At N = inf, R stands for the proportion theta.
    """

    __slots__ = ("_domain", "_measure", "_total", "prior")
    prior: Source
    _domain: Domain
    _measure: Measure
    _total: Real

    def __init__(
        self, prior: Source, r: Number, n: Number, N: Number, within: Domain | None = None
    ) -> None:
        domain = within.copy() if within else Domain()
        size = domain.size(N)
        r, n = domain.sample(r, n, size)
        if not prior.is_proper:
            problem = "under Haldane's prior the posterior is proper only for 0 < r < n"
            domain.require(ZERO, "<", r, problem)
            domain.require(r, "<", n, problem)
        measure = prior.measure(population_of(size), domain).updated(r, n, up_to_scale=True)
        total = ZERO if measure.is_empty() else measure.between()
        if total == 0:
            raise DomainError(f"the prior {prior} rules out r = {describe(r)} of n = {describe(n)}")
        self._set(prior=prior, _domain=domain, _measure=measure, _total=total)

    @property
    def r(self) -> Value:
        return Value(self._measure.population.r)

    @property
    def n(self) -> Value:
        return Value(self._measure.population.n)

    @property
    def N(self) -> Value | float:
        population = self._measure.population
        return Value(population.N) if isinstance(population, Finite) else float("inf")

    def update(self, r: Number, n: Number) -> Posterior:
        """After a further sample of n from the items not yet seen, of which r conform."""
        r, n = Domain().sample(r, n, None)
        return Posterior(self.prior, self.r + r, self.n + n, self.N)

    def pmf(self, R: Number) -> Value:
        """Equation (2)."""
        domain = self._domain.copy()
        R = self._measure.population.position("R", R, domain)
        mass = self._measure.at(R) if self._clear_of_poles(domain, R, R) else ZERO
        return self._share(domain, mass, "Pr({} = {})", self._name, R)

    def law(self) -> Value:
        """The probability that all conform: equation (6)."""
        mass = self._measure.at(self._measure.population.top) if self.prior.is_proper else ZERO
        return self._share(self._domain, mass, "Pr(the whole population conforms)")

    def cdf(self, R: Number) -> Value:
        """The probability of at most R."""
        return self.probability(None, R)

    def sf(self, R: Number) -> Value:
        """The probability of more than R."""
        event = "Pr({} > {}); {}", self._name, read(R), self
        return Value(1 - self.cdf(R).real_term, event)

    def probability(self, lo: Number, hi: Number) -> Value:
        """The probability of lo <= R <= hi. An end that is None is open."""
        domain = self._domain.copy()
        bounds = self._measure.population.bounds(lo, hi, domain)
        self._clear_of_poles(domain, *bounds)
        return self._share(domain, self._measure.between(*bounds), "Pr({})", self._event(*bounds))

    def bayes_factor(self, lo: Number, hi: Number) -> Value:
        """The posterior odds of lo <= R <= hi over its prior odds."""
        domain, population = self._domain.copy(), self._measure.population
        bounds = population.bounds(lo, hi, domain)
        before = proper_measure(self.prior, population.after(-population.r, -population.n), domain)
        masses = [measure.split(*bounds) for measure in (before, self._measure)]
        (prior_in, prior_out), (posterior_in, posterior_out) = masses
        if prior_in == 0 or prior_out == 0:
            raise DomainError("a Bayes factor needs an event whose prior probability is not 0 or 1")
        if posterior_out == 0:
            raise DomainError("the Bayes factor is infinite: the sample makes the event certain")
        factor = divide(divide(posterior_in, posterior_out), divide(prior_in, prior_out))
        return domain.value(factor, ("Bayes factor for {}; {}", self._event(*bounds), self))

    def succession(self) -> Value:
        """The probability that the next item conforms: equation (4)."""
        domain, population = self._domain.copy(), self._measure.population
        if isinstance(population, Finite):
            domain.require(population.n, "<", population.N, "n = N = {}: no item is left to draw")
        mass = self._measure.updated(ONE, ONE).between()
        return self._share(domain, mass, "Pr(the next unseen item conforms)")

    def predict(self, s: Number, m: Number) -> Value:
        """The probability that exactly s of the next m conform."""
        domain, population = self._domain.copy(), self._measure.population
        s, m = domain.count("s", s), domain.integer("m", m)
        domain.require(s, "<=", m, "s = {} exceeds the number of further draws m = {}")
        if isinstance(population, Finite):
            unseen = population.N - population.n
            domain.require(m, "<=", unseen, "m = {} exceeds the {} items that are left to draw")
        mass = self._measure.updated(s, m).between()
        return self._share(domain, mass, "Pr(exactly {} of the next {} unseen conform)", s, m)

    def mean(self) -> Value:
        domain = self._domain.copy()
        mean = self._measure.population.lowest + self._factorial_moment(1, domain)
        return domain.value(mean, ("mean of {}; {}", self._name, self))

    def variance(self) -> Value:
        domain = self._domain.copy()
        first, second = (self._factorial_moment(order, domain) for order in (1, 2))
        variance = second - first * (first - isinstance(self._measure.population, Finite))
        return domain.value(variance, ("variance of {}; {}", self._name, self))

    def std(self) -> Value:
        root = sqrt(self.variance().real_term)
        return Value(root, ("standard deviation of {}; {}", self._name, self))

    def _factorial_moment(self, order: int, domain: Domain) -> Real:
        """Of the unseen count: the ways to draw `order` more, times the chance that all conform."""
        population, draws = self._measure.population, fmpq(order)
        ways: Real = ONE
        if isinstance(population, Finite):
            unseen = population.N - population.n
            if isinstance(unseen, fmpq) and unseen < draws:
                return self._normalised(ZERO)
            if not self._measure.is_plain():
                domain.require(draws, "<=", unseen, "too few items are left to draw")
            ways = unseen * (unseen - 1) if order == 2 else unseen
        return ways * self._normalised(self._measure.updated(draws, draws).between())

    def quantile(self, q: Number) -> Value:
        """The least R whose cdf is at least q."""
        (q,) = rationals("a quantile", Domain().share("q", read(q)))
        statement = "least x with Pr({} <= x) >= {}; {}", self._name, q, self
        return Value(quantile(self._measure, q), statement)

    def median(self) -> Value:
        return self.quantile(fmpq(1, 2))

    def mode(self) -> Value:
        """The most probable R; the least, if several are."""
        from exactinduct.models.binary import density, shape

        measure = self._measure
        is_finite = isinstance(measure.population, Finite)
        peak = fmpq(shape.mode(measure)) if is_finite else density.mode(measure)
        return Value(peak, ("mode of {}; {}", self._name, self))

    def support(self) -> Interval:
        """The least and the greatest R that remain possible."""
        return self._interval(self._measure.extremes(), "support", ONE)

    def interval(self, level: Number) -> Interval:
        """The equal-tailed credible interval: the quantiles at (1 - level)/2 and (1 + level)/2."""
        level = read_level(level)
        if level == 1:
            return self.support()
        ends = [quantile(self._measure, (1 + side * level) / 2) for side in (-1, 1)]
        return self._interval(ends, "equal-tailed interval", level)

    def shortest_interval(self, level: Number) -> Interval:
        """The narrowest interval that reaches the level; of those, the most probable and lowest."""
        from exactinduct.models.binary import density, shortest

        level, measure = read_level(level), self._measure
        if isinstance(measure.population, Finite):
            ends: Any = map(fmpq, shortest.shortest_interval(measure, level))
        else:
            ends = density.shortest_interval(measure, level)
        return self._interval(ends, "shortest interval", level)

    def exact_pmf(self) -> dict[int, Rational]:
        """The whole distribution: the exact probability of each R from r to N - n + r."""
        from exactinduct.models.binary.enumeration import exact_masses

        if not isinstance(self._measure.population, Finite):
            raise DomainError("at N = inf the distribution has infinitely many values")
        return {R: Rational(mass.p, mass.q) for R, mass in exact_masses(self._measure).items()}

    @property
    def theta(self) -> Theta:
        """The same distribution, for the proportion theta = R/N."""
        return Theta(self, self._measure.population.top)

    @property
    def _name(self) -> str:
        return "R" if isinstance(self._measure.population, Finite) else "theta"

    def _clear_of_poles(self, domain: Domain, lo: Bound, hi: Bound) -> bool:
        """An improper prior has no formula at R = 0 or R = N, where its posterior has no mass."""
        ends = [] if self.prior.is_proper else [(ZERO, lo), (hi, self._measure.population.top)]
        gaps = [(left, right) for left, right in ends if left is not None and right is not None]
        for left, right in gaps:
            if not isinstance(right - left, fmpq):
                domain.assume(left, "<", right)
        return not any(same(left, right) for left, right in gaps)

    def _normalised(self, mass: Real) -> Real:
        """If free variables may make the sample impossible, the division must not be lost."""
        if mass == 0 and not self._domain.conditions:
            return mass
        return mass / self._total if self.prior.allows_everything() else divide(mass, self._total)

    def _event(self, lo: Bound, hi: Bound) -> Event:
        return Event(lo, self._name, hi)

    def _share(self, domain: Domain, mass: Real, event: str, *fields: object) -> Value:
        return domain.value(self._normalised(mass), (event + "; {}", *fields, self))

    def _interval(self, ends: Any, kind: str, level: fmpq) -> Interval:
        template = "{} end, included, of the {} of {} at level {}; {}"
        sides = zip(("lower", "upper"), ends, strict=True)
        return Interval(
            *(Value(end, (template, s, kind, self._name, level, self)) for s, end in sides)
        )

    def _identity(self) -> tuple[Any, ...]:
        return self.prior, self.r, self.n, self.N

    def __str__(self) -> str:
        population = self._measure.population
        size = describe(population.N) if isinstance(population, Finite) else "inf"
        sample = f"r = {describe(population.r)} of n = {describe(population.n)}"
        return f"given {sample} in a whole population of N = {size}, under the prior {self.prior}"

    def __repr__(self) -> str:
        return f"<posterior of {self._name} {self}>"

    def _repr_latex_(self) -> str:
        heading = words_to_latex(f"{self._name} {self}")
        if not isinstance(self._measure.population, Finite) or len(self._measure.points) > 4:
            return f"${heading}$"
        return rf"${heading}:\quad \Pr(R) = {self.pmf(variable('R')).latex()}$"


class Event(NamedTuple):
    lo: Bound
    name: str
    hi: Bound

    def __str__(self) -> str:
        lower = f"{describe(self.lo)} <= " if self.lo is not None else ""
        upper = f" <= {describe(self.hi)}" if self.hi is not None else ""
        return f"{lower}{self.name}{upper}" if lower or upper else f"any {self.name}"


def read_level(level: Number) -> fmpq:
    (value,) = rationals("the level", read(level))
    if not 0 < value <= 1:
        raise DomainError(
            f"the level {describe(value)} is not above 0 and at most 1; write 0.95 or 95%"
        )
    return value
