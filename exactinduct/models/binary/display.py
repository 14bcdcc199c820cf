"""A prior or a posterior as mathematics, for a notebook."""

from collections.abc import Callable
from contextlib import suppress

from exactinduct.errors import ExactInductError
from exactinduct.language.latex import to_latex, words_to_latex
from exactinduct.models.binary.measure import Measure
from exactinduct.numeric.graph import Real, variable
from exactinduct.value import Value

_MOST_POINTS = 4


def displayed(heading: str, measure_of: Callable[[], Measure], total: Real) -> str:
    """The heading, and the mass at R if a short formula gives it."""
    words = words_to_latex(heading)
    with suppress(ExactInductError):
        measure = measure_of()
        if measure.population.is_finite and len(measure.points) <= _MOST_POINTS:
            formula = _latex(measure.bands_at(variable("R")) / total)
            cases = [
                rf"{_latex(weight / total)} & R = {_latex(at)} \\ "
                for at, weight, _ in measure.points.values()
            ]
            if cases:
                cases.append(rf"{formula} & \text{{otherwise}}")
                formula = rf"\begin{{cases}} {''.join(cases)} \end{{cases}}"
            return rf"${words}:\quad \Pr(R) = {formula}$"
    return f"${words}$"


def _latex(real: Real) -> str:
    value = Value(real)
    return to_latex(value.formula().expression) if value.variables else value.latex()
