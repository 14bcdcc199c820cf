"""Python's format specifications, as `Decimal` reads them, rounded once from the true value."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from exactinduct.errors import InputError
from exactinduct.numeric.rounding import Rounded, Rounding

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)z?(?P<zero>0?)(?P<width>\d*)(?P<comma>,?)"
    r"(?:\.(?P<precision>\d+))?(?P<style>[deEfFgGn%]?)",
    re.DOTALL,
)
# With no precision, a value shows in full if it ends within the first, and else to the second.
_FULL_DIGITS, _DEFAULT_PRECISION = 28, 6


def formatted(
    number: object,
    specification: str,
    round_by: Callable[[Rounding], Rounded],
    is_negative: Callable[[], bool],
) -> str:
    parts = _SPECIFICATION.fullmatch(specification)
    if parts is None:
        raise InputError(f"{specification!r} is not a format for a number, such as .6f or ,.3g")
    style, precision = parts["style"], parts["precision"]
    if not specification:
        return str(number)
    if style in ("", "d") and precision is None:
        text = str(number)
        if style and not text.lstrip("-").isdecimal():
            raise InputError("the format d needs a whole number")
        return _laid_out(text, specification.removesuffix("d"), parts)
    if precision is None:
        if (rounded := round_by(Rounding(_FULL_DIGITS))).side == 0:
            return _laid_out(rounded.trimmed(), specification, parts)
        precision = _DEFAULT_PRECISION
    count = int(precision)
    if style in ("f", "F", "%"):
        rounded = round_by(Rounding(decimals=count + 2 * (style == "%")))
        is_minus_zero = not rounded.mantissa and rounded.side != 0 and is_negative()
        text = "-" * is_minus_zero + str(rounded)
    elif style in ("e", "E"):
        rounded = round_by(Rounding(count + 1))
        text = str(rounded) if rounded.mantissa else f"0E-{count}"
    else:
        text = round_by(Rounding(max(count, 1))).trimmed()
    return _laid_out(text, specification, parts)


def _laid_out(text: str, specification: str, parts: re.Match[str]) -> str:
    """The digits are final. A fraction, or an exponent too long for `Decimal`, is only padded."""
    with suppress(InvalidOperation):
        if (decimal := Decimal(text)).is_finite():
            return format(decimal, specification)
    sign = "-" if text[0] == "-" else parts["sign"].strip("-")
    body = text.lstrip("-")
    if parts["comma"] and "/" in body:
        body = "/".join(format(Decimal(side), ",") for side in body.split("/"))
    fill = parts["fill"] or parts["zero"] or " "
    align = parts["align"] or ("=" if parts["zero"] else ">")
    width = int(parts["width"] or 0)
    if align == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{align}{width or ''}")
