"""The one mechanism behind every prior: Beta-binomial bands, overridden at single points.

The family is closed under spiking, restricting, mixing and Bayes' theorem, and every query is a
quotient of two of its masses.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from flint import fmpq

from exactinduct.models.arguments import Domain, rationals
from exactinduct.models.binary.laws import beta_binomial
from exactinduct.models.binary.population import Bound, Finite, Population, inside, intersect
from exactinduct.numeric.functions import is_zero
from exactinduct.numeric.graph import ONE, ZERO, Linear, Real, add_all, same, times


class Band(NamedTuple):
    """`weight` times the Beta(a, b) law of the unseen part, kept where lo <= R <= hi."""

    weight: Real
    a: Real
    b: Real
    lo: Bound = None
    hi: Bound = None


class Point(NamedTuple):
    """Mass `weight` on R = `at`, in place of the mass `hidden` that the bands put there."""

    at: Real
    weight: Real
    hidden: Real


class Measure(NamedTuple):
    population: Population
    bands: tuple[Band, ...]
    points: dict[Hashable, Point]

    def bands_at(self, R: Real, is_possible: bool = False) -> Real:
        return add_all(
            times(weight, self.population.mass_at(a, b, R, is_possible)) * indicator
            for weight, a, b, lo, hi in self.bands
            if (indicator := inside(R, lo, hi)) != 0
        )

    def at(self, R: Real, is_possible: bool = False) -> Real:
        """`is_possible` promises that the sample allows R, which makes a formula shorter."""
        point = self.points.get(key_of(R))
        if point is not None:
            return point.weight
        maybe = [
            times(is_zero(R - at), weight - hidden)
            for at, weight, hidden in (self.points.values() if self._may_meet(R) else ())
            if not isinstance(R - at, fmpq)
        ]
        return add_all([self.bands_at(R, is_possible), *maybe])

    def _may_meet(self, R: Real) -> bool:
        """Whether free variables may put R on a point. Points that have them come first."""
        return not isinstance(R, fmpq) or not isinstance(next(iter(self.points), 0), int | fmpq)

    def between(self, lo: Bound = None, hi: Bound = None) -> Real:
        if lo is not None and hi is not None and same(lo, hi):
            return self.at(lo)
        parts = [
            times(
                band.weight,
                self.population.mass_between(band.a, band.b, *intersect(band[3:], (lo, hi))),
            )
            for band in self.bands
        ]
        parts += [
            times(inside(at, lo, hi), weight - hidden)
            for at, weight, hidden in self.points.values()
        ]
        return add_all(parts)

    def split(self, lo: Bound, hi: Bound) -> tuple[Real, Real]:
        """The masses inside and outside lo..hi, each of them 0 visibly if it is 0."""
        within = self.restricted(lo, hi)
        if within.is_empty():
            return ZERO, self.between()
        step = isinstance(self.population, Finite)
        sides = [self.restricted(None, lo - step)] if lo is not None else []
        sides += [self.restricted(hi + step, None)] if hi is not None else []
        if not step:
            # At N = inf the sides share their ends with the event, which keeps any mass there.
            kept = [{k: p for k, p in s.points.items() if k not in within.points} for s in sides]
            sides = [s._replace(points=points) for s, points in zip(sides, kept, strict=True)]
        return within.between(), add_all(side.between() for side in sides if not side.is_empty())

    def updated(self, r: Real, n: Real, *, up_to_scale: bool = False) -> Measure:
        """Times the likelihood of r conforming among the next n: the numerator of (2)."""
        points = {}
        for key, (at, weight, hidden) in self.points.items():
            likelihood = self.population.likelihood(r, n, at)
            if likelihood != 0:
                points[key] = Point(at, times(weight, likelihood), times(hidden, likelihood))
        is_alone = up_to_scale and len(self.bands) == 1 and not points
        bands = [
            Band(
                ONE if is_alone else weight * beta_binomial(r, n, a, b), a + r, b + (n - r), lo, hi
            )
            for weight, a, b, lo, hi in self.bands
        ]
        return Measure(self.population.after(r, n), tuple(bands), points)

    def scaled(self, factor: Real) -> Measure:
        points = {
            key: Point(at, times(weight, factor), times(hidden, factor))
            for key, (at, weight, hidden) in self.points.items()
        }
        bands = [band._replace(weight=band.weight * factor) for band in self.bands if factor != 0]
        return Measure(self.population, tuple(bands), points)

    def with_points(self, masses: Iterable[tuple[Real, Real]], domain: Domain) -> Measure:
        """The mass at each given place is set. Places that may or may not meet are taken apart."""
        points = dict(self.points)
        for at, weight in masses:
            points[key_of(at)] = Point(at, weight, self.bands_at(at, is_possible=True))
        movable = {key: point for key, point in points.items() if not isinstance(point.at, fmpq)}
        points = movable | points
        for index, point in enumerate(movable.values()):
            for other in list(points.values())[index + 1 :]:
                if not isinstance(point.at - other.at, fmpq):
                    domain.assume(point.at, "!=", other.at)
        return Measure(self.population, self.bands, points)

    def restricted(self, lo: Bound, hi: Bound) -> Measure:
        bands = [Band(*band[:3], *intersect(band[3:], (lo, hi))) for band in self.bands]
        points = {
            key: Point(at, times(weight, indicator), times(hidden, indicator))
            for key, (at, weight, hidden) in self.points.items()
            if (indicator := inside(at, lo, hi)) != 0
        }
        return Measure(self.population, tuple(bands), points)

    def span(self, band: Band) -> tuple[Real, Real]:
        """The first and last R that a band reaches."""
        first, last = intersect(band[3:], (self.population.lowest, self.population.highest))
        assert first is not None and last is not None
        return first, last

    def is_plain(self) -> bool:
        """Whether bands are whole and points are at the ends, so that likelihoods have no N."""
        ends = {key_of(ZERO), key_of(self.population.top)}
        return self.points.keys() <= ends and all(band[3:] == (None, None) for band in self.bands)

    def is_empty(self) -> bool:
        """Whether the mass is visibly zero. With no free variables, zero mass is always visible."""
        if any(point.weight != 0 for point in self.points.values()):
            return False
        for band in self.bands:
            if not self.points and band.lo is None and band.hi is None:
                return False
            first, last = self.span(band)
            if not isinstance(last - first, fmpq):
                return False
            holes = sum(inside(point.at, first, last) == 1 for point in self.points.values())
            if last - first >= holes if isinstance(self.population, Finite) else last > first:  # type: ignore[operator]
                return False
        return True

    def extremes(self) -> tuple[fmpq, fmpq]:
        """The least and the greatest R with mass."""
        places = [point.at for point in self.points.values() if point.weight != 0]
        step = isinstance(self.population, Finite)
        for band in self.bands:
            first, last = rationals("this query", *self.span(band))
            while step and key_of(first) in self.points:
                first += 1
            while step and key_of(last) in self.points:
                last -= 1
            places += [first, last] if first < last + step else []
        found = rationals("this query", *places)
        return min(found), max(found)


def key_of(place: Real) -> Hashable:
    """Equal for places that are visibly equal."""
    if isinstance(place, fmpq):
        return int(place.p) if place.q == 1 else place
    if isinstance(place, Linear):
        return frozenset(place.arguments[0].items()), place.arguments[1]
    return place


def mix(parts: list[tuple[Real, Measure]], domain: Domain) -> Measure:
    scaled = [measure.scaled(weight) for weight, measure in parts if weight != 0]
    bands = tuple(band for measure in scaled for band in measure.bands)
    places = {key: point.at for measure in scaled for key, point in measure.points.items()}
    masses = [(at, add_all(measure.at(at) for measure in scaled)) for at in places.values()]
    return Measure(parts[0][1].population, bands, {}).with_points(masses, domain)
