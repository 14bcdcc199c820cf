"""Progress and warnings on standard error."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0


@contextmanager
def reporting(unit: str, can_overwrite: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A function to tell what is done, out of how much. Quick work shows nothing.

    A terminal has one line rewritten, unless results are going to it. A log gets few lines.
    """
    is_live = can_overwrite and sys.stderr.isatty()
    start = time.monotonic()
    due, is_shown = start + _QUIET_SECONDS, False

    def report(done: int, total: int) -> None:
        nonlocal due, is_shown
        if (now := time.monotonic()) >= due and done < total:
            due, is_shown = now + (0.2 if is_live else min(now - start, 30)), True
            line = f"{done:,} of {total:,} {unit} ({100 * done // total}%)"
            print(line, end="\r" if is_live else "\n", file=sys.stderr, flush=True)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            yield report
        finally:
            if is_live and is_shown:
                print("\033[K", end="", file=sys.stderr, flush=True)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(f"exactinduct: {message}", file=sys.stderr)
