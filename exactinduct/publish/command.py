"""The shell command that rebuilds a table."""

import shlex
from typing import TYPE_CHECKING

from exactinduct.publish.axis import is_abridged

if TYPE_CHECKING:
    from exactinduct.publish.table import Table


def rebuild_command(table: "Table", format: str, is_standalone: bool) -> str:
    """On one line. It is empty if a value has no spelling, as a long list of weights has none."""
    options = [
        ("--rows", table.down.text),
        *([("--cols", table.across.text)] if table.across else []),
    ]
    options += [("--let", assignment) for assignment in table.assignments]
    if any(is_abridged(text) for _, text in options):
        return ""
    options += [("--heading", heading) for heading in table.headings]
    options += _rounding_options(table)
    options += [
        (name, text)
        for name, text in [("--caption", table.caption), ("--label", table.label)]
        if text
    ]
    words = [
        "exactinduct",
        "table",
        *(" " * text.startswith("-") + text for text in table.formulas),
    ]
    for name, text in options:
        text = " ".join(text.split())
        words += [f"{name}={text}"] if text.startswith("-") else [name, text]
    words += ["--exact"] * all(precision.rounding is None for precision in table.precisions)
    words += ["--no-marks"] * (not table.marks) + ["--standalone"] * is_standalone
    return shlex.join([*words, "--format", format])


def _rounding_options(table: "Table") -> list[tuple[str, str]]:
    roundings = [precision.rounding for precision in table.precisions]
    options = []
    if any(roundings) and not table.precisions[0].keeps_whole_numbers:
        name = "--digits" if any(r and r.digits for r in roundings) else "--decimals"
        options.append(
            (name, _joined([str(r.digits or r.decimals) if r else "exact" for r in roundings]))
        )
    directions = _joined([r.direction if r else "nearest" for r in roundings])
    return options + [("--round", directions)] * (directions != "nearest")


def _joined(entries: list[str]) -> str:
    return ",".join(entries if len(set(entries)) > 1 else entries[:1])
