"""Untrusted proposals for the kernel's sign test, which checks each one that it uses."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from flint import fmpq, fmpq_mat, fmpq_mpoly

_CONES = 40


def factors(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """A constant and irreducible factors, with their multiplicities."""
    scale, found = polynomial.factor()
    return scale, [(factor, int(count)) for factor, count in found]


def cofactors(factor: fmpq_mpoly, facts: Sequence[fmpq_mpoly]) -> Iterator[tuple[int, fmpq_mpoly]]:
    """The place of each fact that the factor divides, with the quotient."""
    for place, fact in enumerate(facts):
        quotient, remainder = divmod(fact, factor)
        if remainder.is_zero():
            yield place, quotient


def cones(
    polynomial: fmpq_mpoly, axes: Sequence[fmpq_mpoly], faces: Sequence[fmpq_mpoly]
) -> Iterator[tuple[tuple[int, ...], fmpq_mpoly]]:
    """Choices of one linear face for each axis, with the polynomial in those faces as coordinates.

    A polynomial whose coefficients all have one sign in such coordinates has that sign on the
    cone: the simplicial case of Handelman (1988), Pacific J. Math. 132, 35-62.
    """
    ring = polynomial.context()
    generators, origin = ring.gens(), (0,) * ring.nvars()
    rows = [[face[axis.monomial(0)] for axis in axes] for face in faces]
    for chosen in islice(combinations(range(len(faces))[::-1], len(axes)), _CONES):
        matrix = fmpq_mat(len(axes), len(axes), [c for place in chosen for c in rows[place]])
        if matrix.det() == 0:
            continue
        inverse, images = matrix.inv(), list(generators)
        offsets = [axis - faces[place][origin] for axis, place in zip(axes, chosen, strict=True)]
        for row, axis in enumerate(axes):
            parts = (offset * inverse[row, column] for column, offset in enumerate(offsets))
            images[generators.index(axis)] = sum(parts, ring.constant(0))
        yield chosen, polynomial.compose(*images)
