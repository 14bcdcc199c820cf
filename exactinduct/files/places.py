"""Errors that say where they arose."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactinduct.errors import ExactInductError


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place before the message of any error."""
    try:
        yield
    except ExactInductError as error:
        # A kind of error that words its own message gives way to the kind above it.
        kind = next(kind for kind in type(error).__mro__ if "__str__" not in vars(kind))
        raise kind(f"{place}: {error}") from None
