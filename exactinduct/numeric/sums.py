"""Finite sums and products. A sum goes by the ratio of neighbouring terms where there is one."""

from collections.abc import Callable
from functools import reduce
from typing import Protocol

from flint import fmpq

from exactinduct.language import tree
from exactinduct.numeric.arithmetic.base import Arithmetic
from exactinduct.numeric.deadline import check_time
from exactinduct.numeric.graph import Real
from exactinduct.numeric.operation import Element, Operation, Write
from exactinduct.numeric.program import Program
from exactinduct.numeric.series.term_ratios import term_ratio

_SHORTEST_COMPILED_SUM = 12


class Summand(Protocol):
    def __call__(self, index: Real) -> Real:
        """The term of a sum at one value of its index."""

    def program(self) -> Program | None:
        """The same for every index at once, if it compiles."""

    def spelled(self, write: Write, *bounds: tree.Expression) -> tree.Expression:
        """The whole sum as a formula."""


def _series(arithmetic: Arithmetic, summand: Summand, lower: int, upper: int) -> Element:
    program = summand.program() if upper - lower >= _SHORTEST_COMPILED_SUM else None
    ratio = term_ratio(program.real) if program else None
    if program is None or ratio is None:
        return _term_by_term(arithmetic, summand, program, lower, upper)
    parts = []
    for first, last in ratio.stretches(lower, upper):
        if not program.applies_throughout(first, last):
            parts.append(_term_by_term(arithmetic, summand, program, first, last))
            continue
        term = program.run(arithmetic, (first,))
        is_zero = isinstance(term, fmpq) and not term
        parts.append(
            term if is_zero else arithmetic.multiply(term, ratio.multiple(arithmetic, first, last))
        )
    return arithmetic.add(*parts)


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
