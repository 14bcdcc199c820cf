"""Numbers as they are printed, each with the precision that it shows."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import InputError, LimitError, brief
from exactinduct.value import Value

DECIMAL_MARKS = {"point": ".", "comma": ","}
_BLANKS = {"", "-", "--", "---", ".", "·", "...", "n/a", "n.a.", "na", "none", "null"}
_NO_VALUE = re.compile(r"[-+]?nan|#[A-Z][A-Z/0]+[!?]?|undefined|[-+]?(?:inf|infinity|∞)", re.I)
_SIGNS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f", " ")
    | dict.fromkeys("−–—‒", "-")
    | {"≥": ">=", "≤": "<=", "…": "...", "’": "'", "\u200b": "", "\ufeff": ""}
)
_CONTROL = re.compile("[\\x00-\\x1f\\x7f-\\x9f]")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_RAISED, "0123456789-+")
_EXPONENT = r"[-+]?[0-9]{1,30}"
_NUMBER = re.compile(
    r"(?:(?P<relation>[<>]=?) ?|[≈~] ?)?(?P<sign>[-+]?)"
    rf"(?:10\^\(?(?P<power>{_EXPONENT})\)?"
    r"|(?P<top>[0-9]++) ?/ ?(?P<bottom>0*+[1-9][0-9]*+)"
    r"|(?P<body>[.,]?[0-9]++(?:[., '_][0-9]++)*+)(?:(?P<more>\.\.\.)|\.)?"
    rf"(?:(?:[eE]| ?[×x*·⋅] ?10\^\(?)(?P<exponent>{_EXPONENT})\)?)?)"
    r"(?P<percent> ?%)?[*†‡]*"
)
_BODIES = {
    mark: re.compile(
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?:[{other} '_][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{mark}](?P<decimals>[0-9]++(?: [0-9]++)*+))?"
    )
    for mark, other in (".,", ",.")
}


class AmbiguousNumberError(InputError):
    """A number such as 1,000, which is one in some countries and a thousand in others."""


class Printed(NamedTuple):
    """mantissa * 10**exponent, in the `style` "fixed", "scientific" or "exact".

    `relation` is one of <, <=, > and >= for a bound, "..." where more digits are said to follow,
    and otherwise empty.
    """

    mantissa: fmpq
    exponent: int
    style: str
    relation: str = ""
    is_percent: bool = False

    @property
    def value(self) -> Value:
        if not self.exponent:
            return Value(self.mantissa)
        return Value(self.mantissa) * Value(fmpq(10)) ** self.exponent

    def as_percent(self) -> "Printed":
        """For a number that stands under a heading such as `value (%)`."""
        if self.is_percent:
            return self
        return self._replace(exponent=self.exponent - 2, is_percent=True)


def tidy(text: str) -> str:
    """Typographic spaces, signs and superscripts in their plain forms."""
    if not text.isascii():
        text = re.sub(f"[{_RAISED}]+", lambda raised: "^" + raised[0].translate(_LOWERED), text)
        text = text.translate(_SIGNS)
    return " ".join(_CONTROL.sub(" ", text).split())


def is_blank(text: str) -> bool:
    """Whether a tidy cell is empty, or holds a placeholder such as a dash."""
    return text.lower() in _BLANKS


def denies_value(text: str) -> bool:
    """Whether a tidy cell says that there is no finite value, as NaN and #DIV/0! do."""
    return bool(_NO_VALUE.fullmatch(text))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells show beyond doubt."""
    readings = (_readings(match) for match in map(_NUMBER.fullmatch, texts) if match)
    return {next(iter(reading)) for reading in readings if len(reading) == 1}


class NumberReader:
    """Reads the tidy cells of one column.

    A cell with two readings, such as 1,000 or 1.000, follows the given `mark`, or else the other
    cells of its column. Failing that, a point is a decimal point unless `doubts_point()`, and a
    comma is refused.
    """

    def __init__(
        self,
        column: Iterable[str] = (),
        mark: str | None = None,
        doubts_point: Callable[[], bool] = lambda: False,
    ) -> None:
        if mark is not None and mark not in DECIMAL_MARKS:
            raise InputError(f"the decimal mark is point or comma, not {brief(mark)!r}")
        self._column, self._mark, self._doubts_point = column, mark, doubts_point

    @cached_property
    def _marks(self) -> set[str]:
        return {DECIMAL_MARKS[self._mark]} if self._mark else marks_shown(self._column)

    def __call__(self, text: str) -> Printed:
        match = _NUMBER.fullmatch(text)
        if not match:
            raise InputError(f"{brief(text)!r} is not a number" if text else "a number is missing")
        sign, exponent = -1 if match["sign"] == "-" else 1, match["exponent"] or match["power"]
        if match["top"]:
            mantissa, places, style = fmpq(fmpz(match["top"]), fmpz(match["bottom"])), 0, "exact"
        else:
            digits, places = self._digits(match) if match["body"] else ("1", 0)
            mantissa, style = fmpq(fmpz(digits)), "scientific" if exponent else "fixed"
        relation = match["relation"] or match["more"] or ""
        printed = Printed(sign * mantissa, int(exponent or 0) - places, style, relation)
        return printed.as_percent() if match["percent"] else printed

    def exact(self, text: str) -> Value:
        """A cell that must name one number: no bound, and no digits left out."""
        printed = self(text)
        if printed.relation:
            raise InputError(f"{brief(text)!r} is not an exact number")
        return printed.value

    def _digits(self, match: re.Match[str]) -> tuple[str, int]:
        text, body, readings = match[0], match["body"], _readings(match)
        if not readings:
            raise InputError(f"{brief(text)!r} is not a number: its digits are grouped oddly")
        if len(set(readings.values())) == 1:
            digits, places = next(iter(readings.values()))
        elif len(self._marks) == 1:
            digits, places = readings[next(iter(self._marks))]
        elif "." in body and not self._doubts_point():
            digits, places = readings["."]
        else:
            whole, decimal = re.sub("[.,]", "", body), body.replace(",", ".")
            raise AmbiguousNumberError(
                f"{brief(text)!r} is ambiguous: it may be the whole number {brief(whole)} "
                f"or the decimal {brief(decimal)}; write it without a thousands separator"
            )
        if places > limits.DIGITS:
            raise LimitError(f"a number has more than {limits.DIGITS:,} places")
        return digits, places


def _readings(match: re.Match[str]) -> dict[str, tuple[str, int]]:
    """The digits and the number of places, under each decimal mark that fits."""
    readings = {}
    for mark, pattern in _BODIES.items():
        parts = pattern.fullmatch(match["body"] or "")
        if parts and (not match["exponent"] or not re.search("[.,]", parts["whole"])):
            decimals = (parts["decimals"] or "").replace(" ", "")
            readings[mark] = re.sub("[^0-9]", "", parts["whole"]) + decimals, len(decimals)
    return readings
