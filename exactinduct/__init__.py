"""Exact, certified and proved Bayesian induction in finite populations."""

__version__ = "0.1.0"
