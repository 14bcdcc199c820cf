"""Timing, and the table of ratios that every benchmark prints."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

COMMAND = str(Path(sys.executable).with_name("exactinduct"))


class Row(NamedTuple):
    work: str
    ours_seconds: float
    peer: str
    peer_seconds: float


def best_time(work: Callable[[], object], rounds: int = 5, least_seconds: float = 0.02) -> float:
    """The best time for one call. Quick calls are timed in batches, and slow ones fewer times."""
    calls, spent, times = 1, 0.0, []
    while len(times) < rounds and (spent < 5 or not times):
        start = time.perf_counter()
        for _ in range(calls):
            work()
        elapsed = time.perf_counter() - start
        spent += elapsed
        if elapsed < least_seconds:
            calls *= 4
        else:
            times.append(elapsed / calls)
    return min(times)


def process_time(*words: str, rounds: int = 7) -> float:
    """The best time for a whole process."""
    return best_time(lambda: subprocess.run(words, check=True, capture_output=True), rounds)


def show(rows: Iterable[Row]) -> None:
    """Print a Markdown table, a row as soon as it is measured."""
    print("| work | exactinduct | peer | peer's time | ratio |")
    print("| --- | --: | --- | --: | --: |")
    for work, ours, peer, theirs in rows:
        cells = work, _duration(ours), peer, _duration(theirs), ratio_text(theirs / ours)
        print("| " + " | ".join(cells) + " |", flush=True)


def ratio_text(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
