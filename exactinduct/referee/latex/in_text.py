"""The mark `eval`: a number in the running text."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress

from exactinduct.errors import InputError, brief
from exactinduct.language.notation import Notation
from exactinduct.publish.axis import Point, require_values
from exactinduct.readers.latex_numbers import Typed, typed_numbers
from exactinduct.readers.latex_text import without_furniture
from exactinduct.readers.manuscript import Edit
from exactinduct.readers.printed import NumberReader, Printed
from exactinduct.referee.entry import Entry, corrected, read_formula
from exactinduct.referee.latex.document import Document
from exactinduct.referee.latex.tasks import Number


def number_before(document: Document, position: int) -> Typed | None:
    """The last one on the same line."""
    text = document.with_macro_bodies
    numbers = [*typed_numbers(text, text.rfind("\n", 0, position) + 1, position)]
    return numbers[-1] if numbers else None


def require_last(document: Document, typed: Typed, position: int, notation: Notation) -> None:
    """Otherwise the number that is judged, and rewritten, is not the one that was meant."""
    between = document.with_macro_bodies[typed.span[1] : position]
    with suppress(InputError):
        between = without_furniture(notation.macros.expanded(between))
    if any(typed_numbers(between, 0, len(between))):
        raise InputError("the last number stands in a macro; put the mark after its definition")


def number_task(
    place: str,
    typed: Typed | None,
    options: Namespace,
    setting: Mapping[str, Point],
    notation: Notation,
    others: list[str],
) -> Number:
    """`others` are the manuscript's marked numbers, which may show its decimal mark."""
    if typed is None:
        raise InputError("no number stands before this mark on its line")
    if typed.is_part_of_formula:
        raise InputError(f"{brief(typed.plain)} is only a part of a formula; mark a plain number")
    formula = read_formula(options.expression.strip(), notation)
    if typed.scale:
        formula = read_formula(f"({formula.text})/10**{typed.scale}", notation)
    require_values(formula.variables - setting.keys(), "no value; give it in a mark let")
    printed = NumberReader(others, options.decimal_mark, is_whole=formula.is_whole)(typed.plain)
    if options.exact and not printed.exponent:
        printed = printed._replace(style="exact")
    if not _shows(printed, options):
        raise InputError(f"{brief(typed.plain)} does not show the precision that its mark asks for")
    entry = Entry(place, typed.plain, printed, formula, setting, options.round)

    def repair() -> list[Edit]:
        new = corrected(entry)
        if (
            printed.style == "fixed"
            and not printed.exponent
            and abs(printed.mantissa) > 1 > abs(entry.value()) > 0
        ):
            # It is a year or a page, and the number that was meant stands before it.
            raise InputError(f"{place}: {entry.text} is the last number; is it the one meant?")
        return [typed.rewritten(new)]

    return Number(entry, repair)


def _shows(printed: Printed, options: Namespace) -> bool:
    """A mark need not state a precision, as the number shows one. If it does, they must agree."""
    if options.digits is not None and len(str(abs(printed.mantissa))) != options.digits:
        return False
    places = -printed.exponent if printed.style == "fixed" else None
    return options.decimals in (None, places) and (printed.style == "exact" or not options.exact)
