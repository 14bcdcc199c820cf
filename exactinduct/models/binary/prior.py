"""What every prior can be asked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from exactinduct.errors import ExactInductError
from exactinduct.inputs import Number
from exactinduct.language.latex import words_to_latex
from exactinduct.models.arguments import Domain
from exactinduct.models.binary.compiled import compiled
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.planning import BayesianTest, Plan, make_plan
from exactinduct.models.binary.population import Population, population_of
from exactinduct.models.binary.posterior import Posterior, proper_measure
from exactinduct.models.frozen import Frozen
from exactinduct.numeric.graph import variable
from exactinduct.value import Value


class Prior(Frozen, ABC):
    """A distribution of R, the number that conform, for each population size N."""

    __slots__ = ("_shortcuts",)
    _shortcuts: dict[str, Any]

    @property
    def is_proper(self) -> bool:
        return True

    def allows_everything(self) -> bool:
        """Whether every R is known to have mass, so that no sample is ruled out."""
        return False

    @abstractmethod
    def measure(self, population: Population, domain: Domain) -> Measure:
        """The distribution over a population not yet sampled, with total mass 1 if it is proper."""

    def over(self, N: Number) -> Posterior:
        """The distribution of R before any sample."""
        return Posterior(self, 0, 0, N)

    def posterior(self, r: Number, n: Number, N: Number) -> Posterior:
        """The distribution of R, given that r of a sample of n conform."""
        return Posterior(self, r, n, N)

    @compiled
    def pmf(self, R: Number, N: Number) -> Value:
        """The prior probability of R."""
        domain = Domain()
        population = population_of(domain.size(N))
        R = population.position("R", R, domain)
        mass = proper_measure(self, population, domain).at(R, is_possible=True)
        return domain.value(mass, ("Pr(R = {}) for N = {}, under the prior {}", R, N, self))

    @compiled
    def predictive(self, r: Number, n: Number, N: Number) -> Value:
        """The probability that exactly r of a sample of n conform: equation (3)."""
        domain = Domain()
        size = domain.size(N)
        r, n = domain.sample(r, n, size)
        measure = proper_measure(self, population_of(size), domain).updated(r, n)
        template = "Pr(exactly {} of a sample of {} conform) for N = {}, under the prior {}"
        return domain.value(measure.split(None, None)[0], (template, r, n, N, self))

    @compiled
    def succession(self, r: Number, n: Number, N: Number) -> Value:
        """The probability that the next item conforms: equation (4)."""
        return Posterior(self, r, n, N).succession()

    @compiled
    def law(self, n: Number, N: Number) -> Value:
        """The probability that all N conform, given that all n sampled do: equation (6)."""
        return Posterior(self, n, n, N).law()

    def sample_size(self, level: Number, tolerated: Number, failures: Number, N: Number) -> Value:
        """The least n with Pr(N - R <= tolerated) >= level, once `failures` of the n fail."""
        return BayesianTest(self, level, tolerated, N).sample_size(failures)

    def plan(
        self,
        level: Number,
        N: Number,
        *,
        tolerated: Number = 0,
        failures: Number = 0,
        rate: Number = None,
    ) -> Plan:
        """The least sample size with its evidence, for a count or a `rate` of expected failures."""
        return make_plan(BayesianTest(self, level, tolerated, N), failures, rate)

    def __repr__(self) -> str:
        return str(self)

    def _repr_latex_(self) -> Any:
        heading = words_to_latex(str(self))
        try:
            return rf"${heading}:\quad \Pr(R) = {self.pmf(variable('R'), variable('N')).latex()}$"
        except ExactInductError:
            return f"${heading}$"
