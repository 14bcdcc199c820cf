"""FLINT's precision, which is one setting for the whole process."""

import os
from threading import RLock, active_count

from flint import ctx


class _Holder:
    """While a thread computes: the host program's precision, and the one last set here."""

    lock = RLock()
    depth = host = ours = 0
    is_shared = False


class Precision:
    """Holds the precision for one thread, and then puts it back.

    Another thread of the host may be using FLINT. Then its precision is never lowered, and one
    that it sets meanwhile is kept.
    """

    __slots__ = ("bits", "saved")

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _held.lock.acquire()
        self.saved = ctx.prec
        if not _held.depth:
            _held.host = _held.ours = self.saved
            _held.is_shared = active_count() > 1
        _held.depth += 1
        set_precision(self.bits)

    def __exit__(self, *details: object) -> None:
        _held.depth -= 1
        set_precision(self.saved if _held.depth else None)
        _held.lock.release()


def set_precision(bits: int | None) -> None:
    """Within a `Precision`. None is the host's own."""
    if not _held.is_shared:
        ctx.prec = bits or _held.host
        return
    if ctx.prec != _held.ours:
        _held.host = ctx.prec
    ctx.prec = _held.ours = max(bits or 0, _held.host)


def _after_fork() -> None:
    """A thread that held the lock does not live on in the child."""
    if _held.lock.acquire(blocking=False):
        _held.lock.release()
        return
    if _held.depth:
        ctx.prec = _held.host
    _held.lock, _held.depth = RLock(), 0


_held = _Holder()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
