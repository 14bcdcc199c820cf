"""Answers laid out for a terminal."""

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from exactinduct.errors import UndecidedError
from exactinduct.inputs import to_real
from exactinduct.numeric.rounding import Rounding
from exactinduct.value import Value

DEFAULT_ROUNDING = Rounding(6)
_MOST_DIGITS = 40


def aligned(rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """Columns, of which the first `labels` are flush left and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if position < labels else cell.rjust(width)
            for position, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    return "\n".join(line.rstrip() for line in lines)


def number_text(value: Value, rounding: Rounding | None) -> str:
    """A whole number in full, and any other rounded; with no rounding, the fraction."""
    whole = value.whole()
    if whole is not None:
        return str(whole)
    return value.rounded_by(rounding).trimmed() if rounding else str(value.exact())


def probability_text(value: Value, rounding: Rounding | None, level: fmpq | None = None) -> str:
    """A probability never looks equal to 0, 1 or `level` unless it is."""
    text = number_text(value, rounding)
    if rounding is None or (shown := to_real(text)) not in (0, 1, level):
        return text
    side = -1 if shown == 1 else 1
    with suppress(UndecidedError):
        side = (value - shown).sign()
    if not side:
        return text
    if shown != level:
        return rounding.bound(shown == 1)
    places = rounding.digits or rounding.decimals or 0
    longer = (value.decimal(digits) for digits in range(places + 1, _MOST_DIGITS))
    return next((t for t in longer if to_real(t) != level), f"{'>' if side > 0 else '<'} {text}")
