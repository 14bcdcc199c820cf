"""What every prior can be asked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from math import inf
from typing import TYPE_CHECKING, Any, Self

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.inputs import Number, is_infinite
from exactinduct.models.arguments import Domain, read
from exactinduct.models.binary.accuracy import ACCEPTANCE, Outcome, read_accuracy
from exactinduct.models.binary.display import displayed
from exactinduct.models.binary.measure import Measure
from exactinduct.models.binary.population import Population, population_of
from exactinduct.models.binary.posterior import Posterior, proper_measure, reading_of
from exactinduct.models.binary.screening import screened
from exactinduct.models.broadcasting import broadcasts
from exactinduct.models.descriptions import Named
from exactinduct.models.frozen import Frozen
from exactinduct.numeric.binders import variables_within
from exactinduct.numeric.graph import ONE, Term, variable
from exactinduct.value import Value, listed

if TYPE_CHECKING:
    from exactinduct.models.binary.planning import Plan


class Prior(Frozen, ABC):
    """A distribution of R, the number that conform, for each population size N.

    A subclass needs only `measure`, which finds what the prior was given in `self.arguments`.
    """

    __slots__ = ("_depth", "_name", "_parts", "arguments", "free_variables")
    # Priors, reals, and `math.inf`.
    arguments: tuple[Any, ...]
    free_variables: frozenset[Hashable]
    _depth: int
    _parts: int
    _name: str | None

    def __init__(self, *arguments: Any) -> None:
        self._hold(
            *(x if isinstance(x, Prior) else inf if is_infinite(x) else read(x) for x in arguments)
        )

    def _hold(self, *arguments: Any) -> None:
        rare = [argument for argument in arguments if type(argument) is not fmpq]
        parts = [argument for argument in rare if isinstance(argument, Prior)]
        depth = 1 + max((part._depth for part in parts), default=0)
        if depth > limits.NESTING:
            raise LimitError(f"priors are nested more than {limits.NESTING} deep")
        count = 1 + sum(part._parts for part in parts)
        if count > limits.PRIOR_PARTS:
            raise LimitError(f"a prior has more than {limits.PRIOR_PARTS:,} parts")
        self._set(arguments=arguments, free_variables=variables_within(rare))
        self._set(_parts=count, _depth=depth, _name=None)

    @abstractmethod
    def measure(self, population: Population, domain: Domain) -> Measure:
        """The distribution over a population not yet sampled, with total mass 1 if it is proper.

        Whatever it needs of its arguments, it asks of `domain`.
        """

    @property
    def is_proper(self) -> bool:
        return True

    def allows_everything(self) -> bool:
        """Whether every R is known to have mass, so that no sample is ruled out."""
        return False

    def named(self, name: str) -> Self:
        """The same prior, which results will call `name`."""
        copy = type(self)(*self.arguments)
        copy._set(_name=name)
        return copy

    @broadcasts
    def over(self, N: Number) -> Posterior:
        """The distribution of R before any sample."""
        return Posterior(self, 0, 0, N)

    @broadcasts
    def posterior(
        self, r: Number, n: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1
    ) -> Posterior:
        """The distribution of R, given that r of a sample of n test as conforming.

        >>> from exactinduct import uniform
        >>> uniform.posterior(r=9, n=10, N=50).mean().exact()
        127/3
        """
        return Posterior(self, r, n, N, sensitivity, specificity)

    @broadcasts
    def pmf(self, R: Number, N: Number) -> Value:
        """The prior probability of R."""
        domain = Domain()
        population = population_of(domain.size(N))
        R = population.place("R", R, domain)
        mass = proper_measure(self, population, domain).at(R, is_possible=True)
        fields = Named("R", R), Named("N", population.size), self
        return domain.value(mass, ("Pr({}) for {}, under the prior {}", *fields))

    @broadcasts
    def predictive(
        self, r: Number, n: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1
    ) -> Value:
        """The probability that exactly r of a sample of n test as conforming: equation (3)."""
        domain, accuracy = Domain(), read_accuracy(sensitivity, specificity)
        size = domain.size(N)
        r, n = domain.sample(r, n, size)
        population = population_of(size)
        before = proper_measure(self, population, domain)
        measure = screened(before, reading_of(accuracy, r, n)) if accuracy else before.updated(r, n)
        template = "Pr(exactly {} of a sample of {} {}) for {}, under the prior {}"
        fields = r, n, Outcome(accuracy), Named("N", population.size), self
        return domain.value(measure.split(None, None)[0], (template, *fields))

    @broadcasts
    def succession(
        self, r: Number, n: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1
    ) -> Value:
        """The probability that the next item conforms: equation (4)."""
        return Posterior(self, r, n, N, sensitivity, specificity).succession()

    @broadcasts
    def law(self, n: Number, N: Number, sensitivity: Number = 1, specificity: Number = 1) -> Value:
        """The probability that all N conform, given that all n sampled test so: equation (6).

        >>> from exactinduct import reference_law
        >>> [reference_law.law(55, 150, specificity=x).fixed(3) for x in (1, "0.8")]
        ['0.970', '0.961']
        """
        return Posterior(self, n, n, N, sensitivity, specificity).law()

    @broadcasts
    def sample_size(self, level: Number, tolerated: Number, failures: Number, N: Number) -> Value:
        """The least n with Pr(N - R <= tolerated) >= level, once `failures` of the n fail."""
        from exactinduct.models.binary.assurance import BayesianTest

        return BayesianTest(self, level, tolerated, N).sample_size(failures)

    def plan(
        self,
        level: Number,
        N: Number,
        *,
        tolerated: Number = 0,
        failures: Number = None,
        rate: Number = None,
        sensitivity: Number = 1,
        specificity: Number = 1,
        acceptance: Number = ACCEPTANCE,
    ) -> Plan:
        """The least sample size with its evidence, for a count or a `rate` of expected failures.

        With neither, the count is the least that a population with no failures stays within, with
        probability `acceptance`: 0, unless the test raises false alarms.

        >>> from exactinduct import reference
        >>> plan = reference.plan("95%", 500, tolerated=24)
        >>> plan.n, plan.risk.fixed(3)
        (37, '0.139')
        """
        from exactinduct.models.binary.assurance import BayesianTest
        from exactinduct.models.binary.planning import make_plan

        test = BayesianTest(self, level, tolerated, N, sensitivity, specificity)
        return make_plan(test, failures, rate, acceptance)

    def _identity(self) -> tuple[Any, ...]:
        return tuple(Value(x) if isinstance(x, Term) else x for x in self.arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._identity(), self._name

    def __setstate__(self, name: str) -> None:
        self._set(_name=name)

    def __repr__(self) -> str:
        name = type(self).__name__
        return self._name or (f"{name}({listed(self.arguments)})" if self.arguments else name)

    def _repr_latex_(self) -> str:
        population = population_of(variable("N"))
        return displayed(str(self), lambda: proper_measure(self, population, Domain()), ONE)
