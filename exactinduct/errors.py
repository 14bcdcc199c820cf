"""The errors that the library raises. Each message is short and names its cause."""


class ExactInductError(ValueError):
    """The base of every error that input can cause."""


class InputError(ExactInductError):
    """Text, a file or an argument that cannot be read as what it should be."""


class InexactError(InputError, TypeError):
    """A binary float, given where an exact number is needed."""


class DomainError(ExactInductError):
    """A value that is undefined: a pole, r > n, or data that the prior rules out."""


class LimitError(ExactInductError):
    """Work past one of the limits in `exactinduct.limits`."""


class NotRationalError(ExactInductError):
    """A fraction was asked of a value that is not known to be rational."""


class UndecidedError(ExactInductError):
    """A sign or a rounding that neither balls nor exact arithmetic could settle."""
