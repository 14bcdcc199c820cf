"""Exact, certified and proved Bayesian induction in finite populations."""

import lazy_loader

__version__ = "0.2.0"

# The public names are listed in __init__.pyi. A command loads only those that it uses.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
