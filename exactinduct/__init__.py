"""Exact, certified and proved Bayesian induction in finite populations.

>>> from exactinduct import reference_law
>>> reference_law.law(n=55, N=150).decimal(6)
'0.969634'
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name is imported on first use, so that a command pays only for what it needs.
_EXPORTS = {
    "errors": (
        "ExactInductError InputError InexactError DomainError LimitError NotRationalError "
        "UndecidedError"
    ),
    "value": "Value",
    "numeric.rational": "Rational",
    "bayes.prior": "Prior",
    "bayes.priors": (
        "uniform laplace reference jeffreys reference_law uniform_law haldane perks beta spike "
        "both_ends restrict mixture weights carnap"
    ),
    "bayes.posterior": "Posterior",
    "bayes.sampling": "hypergeom hypergeom_cdf",
    "bayes.planning": "Plan classical_plan classical_sample_size",
    "bayes.approximations": "stirling_prior root_law limit_law stirling_law",
    "bayes.categories": "Categories dirichlet",
    "engine.evaluate": "evaluate read_prior",
    "prover.api": "prove",
    "prover.sums": "find_sum",
    "prover.files": "prove_file",
    "prover.verification": "verify",
    "files.model": "read_weights read_counts",
    "publish.table": "table Table",
    "publish.figures": "plot plot_posterior",
    "referee.check": "check",
    "referee.report": "Report",
    "referee.crosscheck": "crosscheck",
    "referee.paper": "reproduce_paper",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        from exactinduct.language.vocabulary import suggestion

        raise AttributeError(f"exactinduct has no {name!r}{suggestion(name, _MODULE_OF)}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
