"""The model's words, by their definitions: Bayes' theorem summed over the populations."""

from exactinduct.kernel.definitions.definition import Definition
from exactinduct.kernel.definitions.expansion import Expander, Obligation, expand

__all__ = ["Definition", "Expander", "Obligation", "expand"]
