"""Finite sums and products. A sum goes by the ratio of neighbouring terms where there is one."""

from collections.abc import Callable
from functools import reduce
from typing import Protocol

from flint import arb, fmpq

from exactinduct.language import tree
from exactinduct.numeric.arithmetic.base import Arithmetic
from exactinduct.numeric.deadline import check_time
from exactinduct.numeric.functions import power
from exactinduct.numeric.graph import ONE, Real, Term, variables
from exactinduct.numeric.operation import Element, Operation, Write
from exactinduct.numeric.program import Program
from exactinduct.numeric.series.term_ratios import TermRatio, term_ratio

_SHORTEST_COMPILED_SUM = 12
_MOST_PARTS = 100
_HIGHEST_POWER = 4


class Summand(Protocol):
    def __call__(self, index: Real) -> Real:
        """The term of a sum at one value of its index."""

    def program(self) -> Program | None:
        """The same for every index at once, if it compiles."""

    def spelled(self, write: Write, *bounds: tree.Expression) -> tree.Expression:
        """The whole sum as a formula."""


def _series(arithmetic: Arithmetic, summand: Summand, lower: int, upper: int) -> Element:
    program = summand.program() if upper - lower >= _SHORTEST_COMPILED_SUM else None
    parts = _hypergeometric_parts(program.real, upper - lower) if program else None
    if program is None or parts is None:
        return _term_by_term(arithmetic, summand, program, lower, upper)
    ends = sorted({last for _, ratio in parts for _, last in ratio.stretches(lower, upper)})
    programs = [Program.compile(part, program.names) for part, _ in parts]
    totals = []
    for first, last in zip([lower, *(end + 1 for end in ends)], ends, strict=False):
        if not program.applies_throughout(first, last):
            totals.append(_term_by_term(arithmetic, summand, program, first, last))
            continue
        for (part, ratio), own in zip(parts, programs, strict=True):
            term = own.run(arithmetic, (first,)) if own else arithmetic.value(part)
            if not (isinstance(term, fmpq | arb) and term == 0):
                term = arithmetic.multiply(term, ratio.multiple(arithmetic, first, last))
            totals.append(term)
    return arithmetic.add(*totals)


def _hypergeometric_parts(real: Real, length: int) -> list[tuple[Real, TermRatio]] | None:
    """The term as a sum of few parts that each have a term ratio, as a mixture's has."""
    parts: list[tuple[Real, TermRatio]] = []
    pending = [real]
    for _ in range(min(_MOST_PARTS, 1 + length // _SHORTEST_COMPILED_SUM)):
        part = pending.pop()
        ratio = term_ratio(part) if isinstance(part, Term) else TermRatio(ONE, [])
        if ratio:
            parts.append((part, ratio))
        elif pieces := _multiplied_out(part):
            pending += pieces
        else:
            return None
        if not pending:
            return parts
    return None


def _multiplied_out(real: Real, depth: int = 0) -> list[Real]:
    """The first sum among the factors that involves the index, opened. Empty if there is none."""
    if not isinstance(real, Term) or depth > _MOST_PARTS or not variables(real):
        return []
    match real.operation, real.arguments:
        case "add", parts:
            return list(parts)
        case "subtract", [left, right]:
            return [left, -right]
        case "given", [value, _]:
            return [value]
        case "power", [base, fmpq() as count] if count.q == 1 and 1 < count <= _HIGHEST_POWER:
            return [piece * power(base, count - 1) for piece in _multiplied_out(base, depth + 1)]
        case "divide", [top, bottom]:
            return [piece / bottom for piece in _multiplied_out(top, depth + 1)]
        case "multiply", [left, right]:
            pieces = [piece * right for piece in _multiplied_out(left, depth + 1)]
            return pieces or [left * piece for piece in _multiplied_out(right, depth + 1)]
    return []


def _term_by_term(
    arithmetic: Arithmetic,
    summand: Summand,
    program: Program | None,
    lower: int,
    upper: int,
    combine: Callable[[Element, Element], Element] | None = None,
) -> Element:
    """In a balanced tree, last term first, so that a result too large fails early."""
    combine = combine or arithmetic.add
    count = upper - lower + 1
    outer = arithmetic.known, arithmetic.repeats
    shared = {term: arithmetic.value(term) for _, term in program.constants} if program else {}
    arithmetic.repeats *= count
    partial: list[Element] = []
    try:
        for done, index in enumerate(range(upper, lower - 1, -1), 1):
            check_time()
            arithmetic.known = shared.copy()
            if program and program.applies((index,)):
                total = program.run(arithmetic, (index,))
            else:
                total = arithmetic.value(summand(fmpq(index)))
            for _ in range((done & -done).bit_length() - 1):
                total = combine(partial.pop(), total)
            partial.append(total)
    finally:
        arithmetic.known, arithmetic.repeats = outer
    return reduce(combine, reversed(partial))


def _product(arithmetic: Arithmetic, factor: Summand, lower: int, upper: int) -> Element:
    def times(left: Element, right: Element) -> Element:
        # A sum of one part is where balls round a long rational.
        return arithmetic.add(arithmetic.multiply(left, right))

    program = factor.program() if upper - lower >= _SHORTEST_COMPILED_SUM else None
    return _term_by_term(arithmetic, factor, program, lower, upper, times)


def _spell(write: Write, summand: Summand, lower: int, upper: int) -> tree.Expression:
    return summand.spelled(write, tree.Number(fmpq(lower)), tree.Number(fmpq(upper)))


SERIES = Operation("series", anywhere=_series, spell=_spell)
PRODUCT = Operation("product", anywhere=_product, spell=_spell)
