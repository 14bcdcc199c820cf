"""What the model's words in an expression stand for."""

from collections.abc import Callable
from math import inf
from typing import Any

from flint import fmpq

from exactinduct.errors import DomainError, InputError, brief
from exactinduct.language import tree, vocabulary
from exactinduct.language.signatures import Kind
from exactinduct.language.text import to_text
from exactinduct.models.arguments import rationals
from exactinduct.models.binary import approximations, planning, priors, sampling
from exactinduct.models.binary.posterior import Posterior
from exactinduct.models.binary.prior import Prior
from exactinduct.models.categories.dirichlet import Categories, dirichlet
from exactinduct.numeric.build import Translator
from exactinduct.numeric.graph import Real
from exactinduct.value import Value


def _on_posterior(query: Callable[..., Value]) -> Callable[..., Value]:
    """A word of the form word(P, ..., r, n, N)."""
    return lambda prior, *rest: query(Posterior(prior, *rest[-3:]), *rest[:-3])


def _position(k: Real) -> int | fmpq:
    (place,) = rationals("the category's position", k)
    return int(place) if place.q == 1 else place


_WORDS: dict[str, Callable[..., Any]] = {
    **{name: getattr(priors, name) for name in vocabulary.PRIOR_BUILDERS if name != "dirichlet"},
    "dirichlet": dirichlet,
    "hypergeom": sampling.hypergeom,
    "hypergeom_cdf": sampling.hypergeom_cdf,
    "prior": Prior.pmf,
    "predictive": Prior.predictive,
    "succession": Prior.succession,
    "law": Prior.law,
    "sample_size": Prior.sample_size,
    "classical_sample_size": planning.classical_sample_size,
    "posterior": _on_posterior(Posterior.pmf),
    "mean": _on_posterior(Posterior.mean),
    "variance": _on_posterior(Posterior.variance),
    "cdf": _on_posterior(Posterior.cdf),
    "probability": _on_posterior(Posterior.probability),
    "quantile": _on_posterior(Posterior.quantile),
    "mode": _on_posterior(Posterior.mode),
    "predict": _on_posterior(Posterior.predict),
    "bayes_factor": _on_posterior(Posterior.bayes_factor),
    "interval_lo": _on_posterior(lambda posterior, level: posterior.interval(level).lo),
    "interval_hi": _on_posterior(lambda posterior, level: posterior.interval(level).hi),
    "shortest_lo": _on_posterior(lambda posterior, level: posterior.shortest_interval(level).lo),
    "shortest_hi": _on_posterior(lambda posterior, level: posterior.shortest_interval(level).hi),
    "stirling_prior": lambda R, N: approximations.stirling_prior(R, N).approximate,
    "root_law": lambda n, N: approximations.root_law(n, N).approximate,
    "limit_law": lambda n: approximations.limit_law(n).approximate,
    "stirling_law": lambda n: approximations.stirling_law(n).approximate,
    "category_succession": lambda D, k, seen, N: Categories(seen, N, D).succession(_position(k)),
    "category_marginal": lambda D, k, R, seen, N: (
        Categories(seen, N, D).marginal(_position(k)).pmf(R)
    ),
    "category_posterior": lambda D, totals, seen: Categories(seen, sum(totals), D).pmf(totals),
    "category_predict": lambda D, future, seen, N: Categories(seen, N, D).predict(future),
    "no_new_category": lambda D, seen, N: Categories(seen, N, D).no_new_category(),
}


class ModelTranslator(Translator):
    """A word's meaning is a prior, a `Value`, or `math.inf`."""

    def number(self, node: tree.Expression) -> Real:
        return self.as_number(self.meaning(node), node)

    def as_number(self, meaning: Any, node: tree.Expression) -> Real:
        if isinstance(meaning, Real):
            return meaning
        if isinstance(meaning, Value):
            return meaning.real_term
        if isinstance(meaning, float):
            raise DomainError("inf may stand for N, but not in arithmetic")
        raise InputError(f"{brief(to_text(node))} stands where a number is needed")

    def word(self, node: tree.Constant | tree.Call) -> Any:
        if isinstance(node, tree.Constant):
            return inf if node.name == "inf" else getattr(priors, node.name)
        name = node.function
        signature = vocabulary.signature_of(node)
        if name not in _WORDS or signature is None:
            raise InputError(f"unknown function {name!r}")
        pairs = zip(signature.spread(len(node.arguments)), node.arguments, strict=True)
        return _WORDS[name](*[self._argument(name, *slot, part) for slot, part in pairs])

    def _argument(self, function: str, parameter: str, kind: Kind, node: tree.Expression) -> Any:
        meaning = self.meaning(node)
        if kind in (Kind.PRIOR, Kind.CATEGORY_PRIOR):
            if isinstance(meaning, Prior) or (
                kind is Kind.CATEGORY_PRIOR and isinstance(meaning, dirichlet)
            ):
                return meaning
            hint = vocabulary.suggestion(to_text(node), vocabulary.NAMED_PRIORS)
            raise InputError(f"{function} needs a prior, not {brief(to_text(node))}{hint}")
        if kind is Kind.COUNTS:
            if isinstance(meaning, tuple):
                return meaning
            raise InputError(f"{function} needs its {parameter} as a list, such as [3, 1, 0]")
        return meaning if isinstance(meaning, float) else self.as_number(meaning, node)
