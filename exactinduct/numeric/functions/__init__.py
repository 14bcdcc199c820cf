"""The numeric half of each mathematical function: one `Function` record in a module here."""

from collections.abc import Callable

from exactinduct.numeric.arithmetic.base import LARGEST_ARGUMENT_BITS, too_large_argument
from exactinduct.numeric.functions import gammas, powers
from exactinduct.numeric.functions.gammas import (
    binomial,
    factorial,
    gamma,
    gamma_ratio,
    is_natural,
    is_pole,
    is_zero,
    rising,
)
from exactinduct.numeric.functions.powers import PI, exp, log, power, sqrt
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Function

__all__ = [
    "FUNCTIONS",
    "LARGEST_ARGUMENT_BITS",
    "PI",
    "binomial",
    "exp",
    "factorial",
    "gamma",
    "gamma_ratio",
    "is_natural",
    "is_pole",
    "is_zero",
    "log",
    "power",
    "rising",
    "sqrt",
    "too_large_argument",
]

# What builds the term of each function, by its name in the language.
FUNCTIONS: dict[str, Callable[..., Real]] = {
    "rf" if record == "rising" else str(record): record.conventions
    for module in (gammas, powers)
    for record in vars(module).values()
    if isinstance(record, Function) and record.conventions
}
