"""The priors, and the ways to compose them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import DomainError, InputError, LimitError
from exactinduct.inputs import Number
from exactinduct.models.arguments import Domain, is_infinite, rationals, read
from exactinduct.models.binary.measure import Band, Measure, key_of, mix
from exactinduct.models.binary.population import Finite, Population
from exactinduct.models.binary.posterior import proper_measure
from exactinduct.models.binary.prior import Prior
from exactinduct.numeric.build import variables_within
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, add_all, divide
from exactinduct.value import Value, describe, listed


class Composed(Prior):
    """A prior known by a function's name and its arguments, or by a name of its own."""

    __slots__ = ("_arguments", "_depth", "_name", "_parts", "free_variables")
    function: str
    _arguments: tuple[Any, ...]
    _depth: int
    _parts: int
    free_variables: frozenset[Hashable]
    _name: str | None

    def __init__(self, *arguments: Any) -> None:
        parts = [argument for argument in arguments if isinstance(argument, Composed)]
        depth = 1 + max((part._depth for part in parts), default=0)
        if depth > limits.NESTING:
            raise LimitError(f"priors are nested more than {limits.NESTING} deep")
        count = 1 + sum(part._parts for part in parts)
        if count > limits.PRIOR_PARTS:
            raise LimitError(f"a prior has more than {limits.PRIOR_PARTS:,} parts")
        self._set(_parts=count, free_variables=variables_within(arguments))
        self._set(_arguments=arguments, _depth=depth, _name=None, _shortcuts={})

    def named(self, name: str) -> Composed:
        """The same prior, which results will call `name`."""
        copy = type(self)(*self._arguments)
        copy._set(_name=name)
        return copy

    def _identity(self) -> tuple[Any, ...]:
        return tuple(Value(a) if isinstance(a, Real) else a for a in self._arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._identity(), self._name

    def __setstate__(self, name: str) -> None:
        self._set(_name=name)

    def __str__(self) -> str:
        return self._name or f"{self.function}({listed(self._arguments)})"


class beta(Composed):
    """The Beta-binomial prior. `a` weighs conforming items, and `b` the others."""

    __slots__ = ()
    function = "beta"

    def __init__(self, a: Number, b: Number) -> None:
        super().__init__(read(a), read(b))
        self._check(Domain())

    def allows_everything(self) -> bool:
        return True

    def _check(self, domain: Domain) -> None:
        for parameter in self._arguments:
            domain.require(ZERO, "<", parameter, "beta(a, b) needs a > 0 and b > 0, not {1}")

    def measure(self, population: Population, domain: Domain) -> Measure:
        a, b = self._arguments
        if not (type(a) is type(b) is fmpq):
            self._check(domain)
        return Measure(population, (Band(ONE, a, b),), {})


class Perks(beta):
    """Weight 1/K on each of K categories. For two it gives what `reference` gives."""

    __slots__ = ()


class Haldane(Composed):
    """The limit of beta(a, b) as a and b go to 0."""

    __slots__ = ()
    is_proper = False

    def measure(self, population: Population, domain: Domain) -> Measure:
        return Measure(population, (Band(ONE, ZERO, ZERO),), {})


class spike(Composed):
    """Mass `w` on R = N, or on R = `at`. The rest follows `prior`, given that R is elsewhere."""

    __slots__ = ()
    function = "spike"

    def __init__(self, w: Number, prior: Prior, at: Number = None) -> None:
        place = [] if at is None else [_place(at)]
        super().__init__(Domain().share("w", read(w)), _prior(prior), *place)

    def allows_everything(self) -> bool:
        w, prior = self._arguments[:2]
        return isinstance(w, fmpq) and 0 < w < 1 and prior.allows_everything()

    def measure(self, population: Population, domain: Domain) -> Measure:
        w, prior, *place = self._arguments
        at = population.position("at", place[0], domain) if place else population.top
        return _spiked(proper_measure(prior, population, domain), w, [at], domain, self)


class both_ends(Composed):
    """Jeffreys's spikes: mass `w` on R = 0 and again on R = N. The rest follows `prior` between."""

    __slots__ = ()
    function = "both_ends"

    def __init__(self, w: Number, prior: Prior) -> None:
        super().__init__(read(w), _prior(prior))
        Domain().share("2*w", 2 * self._arguments[0])

    def allows_everything(self) -> bool:
        w, prior = self._arguments
        return isinstance(w, fmpq) and 0 < w < HALF and prior.allows_everything()

    def measure(self, population: Population, domain: Domain) -> Measure:
        w, prior = self._arguments
        domain.require(ZERO, "<", population.top, "both_ends needs N >= 1")
        measure = proper_measure(prior, population, domain)
        return _spiked(measure, w, [ZERO, population.top], domain, self)


class restrict(Composed):
    """`prior`, given that lo <= R <= hi."""

    __slots__ = ()
    function = "restrict"

    def __init__(self, prior: Prior, lo: Number, hi: Number) -> None:
        super().__init__(_prior(prior), _place(lo), _place(hi))

    @property
    def is_proper(self) -> bool:
        return bool(self._arguments[0].is_proper)

    def measure(self, population: Population, domain: Domain) -> Measure:
        prior, lo, hi = self._arguments
        part: Measure = prior.measure(population, domain).restricted(
            *population.bounds(lo, hi, domain)
        )
        mass = ZERO if part.is_empty() else part.between() if self.is_proper else ONE
        if mass == 0:
            raise DomainError(f"{self} keeps no mass: {prior} has none in that range")
        return part.scaled(divide(ONE, mass))


class mixture(Composed):
    """mixture(w1, P1, w2, P2, ...), with weights that sum to 1."""

    __slots__ = ()
    function = "mixture"

    def __init__(self, *parts: Any) -> None:
        if not parts or len(parts) % 2:
            raise InputError("mixture takes pairs: mixture(w1, P1, w2, P2, ...)")
        super().__init__(*(_prior(x) if i % 2 else read(x) for i, x in enumerate(parts)))
        self._check(Domain())

    def _check(self, domain: Domain) -> None:
        for weight in self._arguments[::2]:
            domain.require(ZERO, "<=", weight, "a mixture's weight, {1}, is negative")
        total = add_all(self._arguments[::2])
        domain.require(ONE, "<=", total, "a mixture's weights sum to {1}, not 1")
        domain.require(total, "<=", ONE, "a mixture's weights sum to {0}, not 1")

    def allows_everything(self) -> bool:
        return all(prior.allows_everything() for prior in self._arguments[1::2])

    def measure(self, population: Population, domain: Domain) -> Measure:
        self._check(domain)
        pairs = zip(self._arguments[::2], self._arguments[1::2], strict=True)
        return mix([(w, proper_measure(prior, population, domain)) for w, prior in pairs], domain)


class weights(Composed):
    """Explicit weights for R = 0, 1, ..., N, in proportion: in order, or as a mapping from R."""

    __slots__ = ()
    function = "weights"

    def __init__(self, *values: Any) -> None:
        if len(values) == 1 and isinstance(values[0], Mapping):
            values = _by_position(values[0])
        elif (
            len(values) == 1
            and isinstance(values[0], Iterable)
            and not isinstance(values[0], str | Set)
        ):
            values = tuple(values[0])
        if len(values) > limits.PRIOR_WEIGHTS:
            raise LimitError(f"a prior has at most {limits.PRIOR_WEIGHTS:,} explicit weights")
        super().__init__(*map(read, values))
        self._total(Domain())

    def _total(self, domain: Domain) -> Real:
        for weight in self._arguments:
            domain.require(ZERO, "<=", weight, "the weight {1} is negative")
        total = add_all(self._arguments)
        domain.require(ZERO, "<", total, "the weights are all zero")
        return total

    def measure(self, population: Population, domain: Domain) -> Measure:
        size = len(self._arguments) - 1
        if not isinstance(population, Finite) or size != population.N:
            raise DomainError(f"{size + 1} weights are for R = 0..{size}, so N must be {size}")
        total = self._total(domain)
        masses = [(fmpq(R), w / total) for R, w in enumerate(self._arguments) if w != 0]
        return Measure(population, (), {}).with_points(masses, domain)


def carnap(strength: Number, p: Number = HALF) -> Prior:
    """Carnap's lambda family, whose rule of succession is (r + strength*p)/(n + strength)."""
    strength, p = read(strength), read(p)
    Domain().require(ZERO, "<=", strength, "carnap needs lambda >= 0, not {1}")
    Domain().require(ZERO, "<", p * (1 - p), "carnap needs 0 < p < 1")
    prior = haldane if strength == 0 else beta(strength * p, strength * (1 - p))
    return prior.named(f"carnap({describe(strength)}{'' if p == HALF else f', {describe(p)}'})")


def _prior(argument: object) -> Prior:
    if not isinstance(argument, Prior):
        raise InputError(f"expected a prior such as reference or beta(1, 2), not {argument}")
    return argument


def _by_position(masses: Mapping[Any, Number]) -> tuple[Number, ...]:
    """The last R fixes N, and an R that is left out has no weight."""
    found = {int(*rationals("weights", Domain().count("R", R))): w for R, w in masses.items()}
    return tuple(
        found.get(R, 0) for R in range(min(max(found, default=0), limits.PRIOR_WEIGHTS) + 1)
    )


def _place(number: Number) -> Real | float:
    return float("inf") if is_infinite(number) else read(number)


def _spiked(measure: Measure, w: Real, places: list[Real], domain: Domain, prior: Prior) -> Measure:
    """Mass w on each place, and what is left spread as the measure is elsewhere."""
    left = 1 - domain.share("the mass of the spikes", w * len(places))
    keys = [key_of(at) for at in places]
    elsewhere = measure.with_points([(at, ZERO) for at in places], domain)
    if left != 0:
        points = measure.points
        removed = [points[k].weight if k in points else elsewhere.points[k].hidden for k in keys]
        rest = ZERO if elsewhere.is_empty() else 1 - add_all(removed)
        if rest == 0:
            raise DomainError(f"{prior} is undefined here: no mass lies off the spike")
        if not isinstance(measure.population.top, fmpq):
            domain.assume(fmpq(len(places)), "<=", measure.population.top)
        left = left / rest if prior.allows_everything() else divide(left, rest)
    scaled = elsewhere.scaled(left)
    spikes = {key: scaled.points[key]._replace(weight=w) for key in keys}
    return Measure(scaled.population, scaled.bands, scaled.points | spikes)


uniform = beta(1, 1).named("uniform")
reference = beta(HALF, HALF).named("reference")
reference_law = spike(HALF, reference).named("reference_law")
uniform_law = spike(HALF, uniform).named("uniform_law")
haldane = Haldane().named("haldane")
laplace, jeffreys = uniform, reference
perks = Perks(HALF, HALF).named("perks")
