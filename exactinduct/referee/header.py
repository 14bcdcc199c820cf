"""What a table's header says: which columns hold variables, and which hold values."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from exactinduct.errors import ExactInductError, InputError, brief
from exactinduct.language import tree, vocabulary
from exactinduct.publish.axis import require_values
from exactinduct.readers.printed import is_blank, is_number, tidy
from exactinduct.readers.sheet import Row
from exactinduct.referee.entry import Formula, read_formula

NAME = r"[^\W\d_]\w*"
_CORNER = re.compile(rf"({NAME}) ?(?:\\+|/|\|) ?({NAME})")
# "sample size n", "sample size (n)" or "n (items)".
_DESCRIBED = [
    re.compile(rf"[^()=]+[ ,:]\(?({NAME})\)?"),
    re.compile(rf"({NAME}) [(\[][^()]*[)\]]"),
]
_PERCENT = re.compile(r",? ?(?:\((?:in )?%\)|\[%\]|(?:in )?(?<![0-9])%)$")
_VALUE = ("value", "values", "printed")
_FORMULA = ("formula", "expr", "expression")
_INFINITE = ("inf", "infinity", "infinite", "∞", "oo")


class Question(NamedTuple):
    """The formulas to check, the headings of their columns if given, and the bound names."""

    formulas: Sequence[Formula]
    headings: Sequence[str]
    bound: Collection[str]

    @property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(formula.variables for formula in self.formulas))


class Header(NamedTuple):
    """`keys` gives each variable's column, and `values` each column's formula.

    In a grid, the headings of the values are points of `across`. Where each row has a formula of
    its own, it stands in `formula_column`.
    """

    row: Row
    keys: Mapping[str, int]
    values: Mapping[int, Formula | None]
    across: str | None = None
    formula_column: int | None = None

    def is_percent(self, column: int) -> bool:
        return self.across is None and bool(_PERCENT.search(self.row.cell(column)))


def read_header(
    row: Row, above: Row | None, below: Row | None, question: Question
) -> Header | None:
    """None if the row is nothing like a header, and an error if it is one that will not do."""
    if written := _as_table_writes(row, question):
        return written
    points = [column for column in row.filled if is_point(row.cells[column])]
    has_value = any(_PERCENT.sub("", cell).lower() in _VALUE for cell in row.cells)
    has_corner = _CORNER.fullmatch(row.cells[row.filled[0]])
    is_listing = has_value or question.headings or question.formulas[1:]
    if points and (has_corner or not is_listing):
        return _grid(row, above, below, points[0], question)
    return _listing(row, question) if has_value or not any(map(is_number, row.cells)) else None


def is_infinite(cell: str) -> bool:
    return cell.lower() in _INFINITE


def is_point(cell: str) -> bool:
    """Whether a heading is a variable's value: a number, a prior, or NAME = VALUE."""
    cell = re.sub(rf"^{NAME} ?= ?", "", cell)
    word = re.split(r"\(", cell)[0].strip().lower()
    is_prior = word in vocabulary.NAMED_PRIORS or (
        "(" in cell and word in vocabulary.PRIOR_BUILDERS
    )
    is_arithmetic = re.fullmatch(r"[0-9][0-9 ()*^+/.e-]*|pi|sqrt\([0-9/]+\)", cell)
    return is_number(cell) or is_infinite(cell) or is_prior or bool(is_arithmetic)


def _as_table_writes(row: Row, question: Question) -> Header | None:
    """Variables, and then just these formulas or headings, whatever they look like."""
    expected = [*map(tidy, question.headings or (formula.text for formula in question.formulas))]
    start = len(row.cells) - len(expected)
    if not expected or start < 1 or row.cells[start:] != expected:
        return None
    keys = _keys(dict(enumerate(row.cells[:start])), question.variables)
    _require_none(question.variables - keys.keys() - set(question.bound))
    return Header(row, keys, dict(enumerate(question.formulas, start)))


def _grid(
    row: Row, above: Row | None, below: Row | None, start: int, question: Question
) -> Header | None:
    """The headings from column `start` on are points. Those before it are variables."""
    stubs, across, corner = _axes(row, above, start, question.variables)
    if len(question.formulas) != 1:
        if across:
            raise InputError("a grid needs one formula; give it with --formula")
        return None
    keys = _keys(stubs, question.variables)
    missing = question.variables - keys.keys() - set(question.bound) - {across}
    is_on_its_side = below is not None and not is_point(below.cell(start - 1))
    if start and not stubs[start - 1] and across and len(missing) == 1:
        keys[min(missing)], missing = start - 1, frozenset()
    elif keys and not across and len(missing) == 1:
        across, missing = min(missing), frozenset()
    elif len(keys) == 1 and not across and is_on_its_side:
        across, keys = next(iter(keys)), {}
    elif not keys and corner is None and across not in question.variables:
        return None
    if across in keys:
        raise InputError(f"{across} stands on both axes; n and N are different variables")
    _require_none(missing)
    # A mistyped point just after the variables heads a column too, which must not be lost.
    last = max(keys.values(), default=start - 1) if corner is None else corner
    values = {column: question.formulas[0] for column in row.filled if column > last}
    return Header(row, keys, values, across or "the heading")


def _axes(
    row: Row, above: Row | None, start: int, variables: Collection[str]
) -> tuple[dict[int, str], str | None, int | None]:
    """The headings before `start`, the variable across if it is named, and any corner's column."""
    over = above if above and not any(map(is_point, above.cells)) else Row(0, [])
    stubs = {column: row.cell(column) or over.cell(column) for column in range(start)}
    for column, heading in stubs.items():
        if (corner := _CORNER.fullmatch(heading)) and not is_blank(heading):
            return stubs | {column: corner[1]}, corner[2], column
    # A row of data may start with NAME = VALUE too, but goes on with bare numbers.
    is_data = not start and any(map(is_number, row.cells))
    named = None if is_data else re.match(rf"({NAME}) ?=", row.cells[start])
    spanners = [over.cells[column] for column in over.filled if column >= start]
    return stubs, named[1] if named else _spanned(spanners, variables), None


def _spanned(spanners: list[str], variables: Collection[str]) -> str | None:
    """The variable that a heading over the columns names."""
    if len(spanners) != 1:
        return None
    is_letter = len(spanners[0]) == 1 and spanners[0].isalpha()
    return spanners[0] if is_letter else _variable_named(spanners[0], variables)


def _listing(row: Row, question: Question) -> Header | None:
    headings = {column: _PERCENT.sub("", row.cells[column]) for column in row.filled}
    if not question.formulas:
        return _self_described(row, headings, question)
    keys = _keys(headings, question.variables)
    others = {column: text for column, text in headings.items() if column not in keys.values()}
    values = _columns_of_formulas(others, question)
    if not keys and not any(text.lower() in _VALUE for text in others.values()):
        is_by_heading = question.headings or any(
            _parsed(text) in question.formulas for text in others.values()
        )
        if not (values and is_by_heading):
            return None
    _require_none(question.variables - keys.keys() - set(question.bound))
    if not values:
        wanted = ", ".join(question.headings) or "value"
        raise InputError(f"no column is headed {brief(wanted)}; name the right one with --column")
    return Header(row, keys, values)


def _columns_of_formulas(others: Mapping[int, str], question: Question) -> dict[int, Formula]:
    """By the headings given, by headings that are the formulas, under `value`, or in order."""
    formulas = question.formulas
    if question.headings:
        wanted = [_PERCENT.sub("", heading).lower() for heading in question.headings]
        found = {
            c: formulas[wanted.index(t.lower())] for c, t in others.items() if t.lower() in wanted
        }
        return found if len(found) >= len(formulas) else {}
    trees = {formula.tree: formula for formula in formulas}
    parsed = {column: _parsed(text) for column, text in others.items()}
    found = {
        c: trees[formula.tree] for c, formula in parsed.items() if formula and formula.tree in trees
    }
    if len(set(found.values())) == len(trees):
        return found
    named = [column for column, text in others.items() if text.lower() in _VALUE]
    if named and len(formulas) == 1:
        return dict.fromkeys(named, formulas[0])
    return dict(zip(others, formulas, strict=True)) if len(others) == len(formulas) else {}


def _self_described(row: Row, headings: Mapping[int, str], question: Question) -> Header | None:
    """With no formula given, a column holds the formulas, or else the headings are formulas."""
    lowered = {text.lower(): column for column, text in reversed([*headings.items()])}
    names = {column: text for column, text in headings.items() if re.fullmatch(NAME, text)}
    value = next((lowered[word] for word in _VALUE if word in lowered), None)
    formula = next((lowered[word] for word in _FORMULA if word in lowered), None)
    if value is not None and formula is not None:
        names = {column: text for column, text in names.items() if column not in (value, formula)}
        return Header(row, _keys(names, names.values()), {value: None}, formula_column=formula)
    if value is not None:
        raise InputError("the column of values needs a formula; give it with --formula")
    written = {column: text for column, text in headings.items() if column not in names}
    if not names or not any(map(_parsed, written.values())):
        return None
    values = {column: read_formula(text) for column, text in written.items()}
    variables = frozenset().union(*(formula.variables for formula in values.values()))
    keys = _keys(names, variables)
    _require_none(variables - keys.keys() - set(question.bound))
    return Header(row, keys, values)


def _parsed(heading: str) -> Formula | None:
    with suppress(ExactInductError):
        formula = read_formula(heading)
        return None if isinstance(formula.tree, tree.Variable) else formula
    return None


def _keys(headings: Mapping[int, str], variables: Collection[str]) -> dict[str, int]:
    """A heading that is the very name comes before one that describes it."""
    keys: dict[str, int] = {}
    for column, heading in headings.items():
        name = _variable_named(heading, variables)
        if name is None or (name != heading and name in headings.values()):
            continue
        if name in keys:
            raise InputError(f"two columns are headed {name}; n and N are different variables")
        keys[name] = column
    return keys


def _variable_named(heading: str, variables: Collection[str]) -> str | None:
    """Letter case tells one-letter names apart, and is ignored in longer ones."""
    described = (pattern.fullmatch(heading) for pattern in _DESCRIBED)
    for word in (heading, *(match[1] for match in described if match and not _parsed(heading))):
        alike = [name for name in variables if len(name) > 1 and name.lower() == word.lower()]
        if word in variables or len(alike) == 1:
            return word if word in variables else alike[0]
    return None


def _require_none(missing: frozenset[str]) -> None:
    require_values(missing, "no column; letter case matters, and --let gives a fixed value")
