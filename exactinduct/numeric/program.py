"""A formula in integer variables, compiled once to be run at many points."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm
from operator import itemgetter
from typing import Any

from flint import fmpq

from exactinduct.numeric.graph import Linear, Real, Term, conditions_of, postorder, variables
from exactinduct.numeric.operation import Operation

# (constant + the sum of coefficient * value[position]) / denominator, all in integers.
_Form = tuple[list[tuple[int, int]], int, int]


class Program:
    """Straight-line steps over numbered slots. It spares the building of a term for each point."""

    def __init__(self, real: Term, names: Sequence[str]) -> None:
        self.real, self.names = real, names
        self.checks = [
            (_form(right - left, names), operator) for left, operator, right in conditions_of(real)
        ]
        self.checks = [c for c in self.checks if c[1] != "integer" or c[0][2] != 1]
        self.slots: list[Any] = []
        self.forms: list[tuple[int, _Form]] = []
        self.constants: list[tuple[int, Term]] = []
        self.steps: list[tuple[int, Operation, Any]] = []
        slot_of: dict[Term, int] = {}
        varying: set[Term] = set()
        for term in postorder(real):
            if isinstance(term, Linear):
                slot_of[term] = self._slot(None)
                self.forms.append((slot_of[term], _form(term, names)))
            elif term.operation == "given" and term.arguments[0] in varying:
                slot_of[term] = slot_of[term.arguments[0]]
            elif term.operation == "given" or any(
                isinstance(a, Term) and a in varying for a in term.arguments
            ):
                slot_of[term] = self._step(term, slot_of)
            else:
                continue
            varying.add(term)
        self.result = slot_of[real]

    @classmethod
    def compile(cls, real: Real, names: Sequence[str]) -> Program | None:
        """None unless the formula has just these variables, linear conditions and no open sum."""
        if not isinstance(real, Term) or not frozenset() < variables(real) <= set(names):
            return None
        gaps = [right - left for left, _, right in conditions_of(real)]
        if any(not isinstance(gap, Linear | fmpq) for gap in gaps):
            return None
        return None if _has_open_sum(real) else cls(real, names)

    def _slot(self, content: Any) -> int:
        self.slots.append(content)
        return len(self.slots) - 1

    def _step(self, term: Term, slot_of: dict[Term, int]) -> int:
        is_given = term.operation == "given"
        operands = []
        for argument in term.arguments[:1] if is_given else term.arguments:
            if isinstance(argument, Term) and argument not in slot_of:
                slot_of[argument] = self._slot(None)
                self.constants.append((slot_of[argument], argument))
            operands.append(
                slot_of[argument] if isinstance(argument, Term) else self._slot(argument)
            )
        if is_given:
            return operands[0]
        first = operands[0]
        fetch = itemgetter(*operands) if operands[1:] else itemgetter(slice(first, first + 1))
        self.steps.append((self._slot(None), term.operation, fetch))
        return self.steps[-1][0]

    def applies(self, values: Sequence[int]) -> bool:
        """Whether the formula's conditions hold at this point."""
        for (pairs, gap, denominator), operator in self.checks:
            for position, coefficient in pairs:
                gap += coefficient * values[position]
            if operator == "integer":
                if gap % denominator:
                    return False
            elif gap <= 0 and (operator != "!=" if gap else operator != "<="):
                return False
        return True

    def applies_throughout(self, first: int, last: int) -> bool:
        """For one variable: bounds hold between two ends, and integrality beyond two neighbours."""
        ends = first, min(first + 1, last), last
        return all(op != "!=" for _, op in self.checks) and all(self.applies((k,)) for k in ends)

    def run(self, arithmetic: Any, values: Sequence[int]) -> Any:
        slots = self.slots.copy()
        for slot, (pairs, total, denominator) in self.forms:
            for position, coefficient in pairs:
                total += coefficient * values[position]
            slots[slot] = fmpq(total, denominator)
        for slot, term in self.constants:
            slots[slot] = arithmetic.value(term)
        for slot, operation, fetch in self.steps:
            slots[slot] = arithmetic.apply(operation, *fetch(slots))
        arithmetic.steps += len(self.steps)
        return slots[self.result]


def _has_open_sum(real: Real) -> bool:
    return isinstance(real, Term) and any(t.operation == "open_sum" for t in postorder(real))


def _form(linear: Real, names: Sequence[str]) -> _Form:
    coefficients, constant = linear.arguments if isinstance(linear, Term) else ({}, linear)
    denominator = lcm(int(constant.q), *(int(c.q) for c in coefficients.values()))
    pairs = [(names.index(name), int(c * denominator)) for name, c in coefficients.items()]
    return pairs, int(constant * denominator), denominator
