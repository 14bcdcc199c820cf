"""A time by which evaluation must stop. Every loop that can run long checks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from exactinduct.errors import UndecidedError

_DEADLINE = ContextVar("deadline", default=inf)


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """`deadline` is a reading of `time.monotonic`."""
    token = _DEADLINE.set(min(deadline, _DEADLINE.get()))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_time() -> None:
    if monotonic() > _DEADLINE.get():
        raise UndecidedError("the time ran out")
