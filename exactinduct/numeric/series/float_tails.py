"""Tails in mpmath, by methods of its own, so that it and the certified route check each other."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from exactinduct import limits
from exactinduct.errors import LimitError
from exactinduct.numeric.graph import ONE, ZERO
from exactinduct.numeric.operation import Element

# Each yields None at every step, until it has the tail.
Steps = Iterator[Any]
_STEPS_IN_TURN = 50


def float_tail(floats: Any, a: Element, b: Element, c: Element, d: Element, unit: Any) -> Element:
    """The `Tail` with these parameters. The series take turns, and the first to finish gives it."""
    context = floats.context
    numbers, losses = zip(*map(floats.pair, (a, b, c, d)), strict=True)
    if min(numbers[2:]) <= 0:
        return ZERO if numbers[2] <= 0 else ONE
    size = context.mag(1 + sum(numbers)) + context.mag(
        1 + max(abs(context.log(x)) for x in numbers)
    )
    is_exact = all(not isinstance(x, tuple) for x in (a, b, c, d))
    lost = 2 if is_exact else max(losses) + size
    floats.steps += 100
    tolerance = context.ldexp(1, -floats.bits - 8)
    with context.extraprec(size + 2 * limits.TAIL_STEPS.bit_length()):
        parameters = [floats.pair(x)[0] for x in (a, b, c, d)]
        mirrored = [parameters[i] for i in (1, 0, 3, 2)]
        methods = (_masses, _raising_alpha) if unit else (_continued_fraction,)
        racers = [(f(context, tolerance, *parameters), False) for f in methods]
        racers += [(f(context, tolerance, *mirrored), True) for f in methods]
        for _ in range(limits.TAIL_STEPS // _STEPS_IN_TURN):
            for steps, is_complement in racers:
                found = next((x for x in islice(steps, _STEPS_IN_TURN) if x is not None), None)
                if found is not None and not is_complement:
                    return floats.result(found, lost)
                if found is not None and (
                    not unit or 1 - found > context.ldexp(1, -floats.bits // 2)
                ):
                    return floats.subtract(ONE, floats.result(found, lost))
    raise LimitError(f"this tail needs more than {limits.TAIL_STEPS:,} steps")


def _masses(context: Any, tolerance: Any, a: Any, b: Any, c: Any, d: Any) -> Steps:
    """The Beta-binomial masses at c - 1, c - 2, ..., of c + d - 1 trials."""
    k, others = c - 1, d
    mass = context.gammaprod([c + d, k + a, d + b, a + b], [c, d + 1, c + d - 1 + a + b, a, b])
    total = mass
    while k:
        ratio = k * (others + b) / ((others + 1) * (k - 1 + a))
        # With a >= 1, masses that have begun to fall go on falling.
        if a >= 1 and ratio < 1 and k * mass < tolerance * total:
            break
        k, others, mass = k - 1, others + 1, mass * ratio
        total += mass
        yield None
    yield total


def _raising_alpha(context: Any, tolerance: Any, a: Any, b: Any, c: Any, d: Any) -> Steps:
    """The series t(0) + t(1) + ... of docs/digits.md, term by term."""
    whole = a + b + c + d
    term = context.gammaprod([a + b, c + d, a + c, b + d], [a + 1, b, c, d, whole])
    total = term
    for j in count():
        ratio = (a + c + j) * (a + b + j) / ((whole + j) * (a + 1 + j))
        if ratio < 1 and term * (1 / (1 - ratio) + (whole + j) / d) < tolerance * total:
            break
        term *= ratio
        total += term
        yield None
    yield total


def _continued_fraction(context: Any, tolerance: Any, a: Any, b: Any, x: Any, rest: Any) -> Steps:
    """DLMF 8.17.22 by Lentz's method, on the side of the mean where it converges quickly."""
    if x * (b + 1) > rest * (a + 1):
        return
    tiny = tolerance**4
    value, upper, lower = context.one, context.one, context.zero
    for m in count():
        change = 0
        for coefficient in (
            -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)),
            (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)),
        ):
            lower = 1 / (1 + coefficient * lower or tiny)
            upper = 1 + coefficient / upper or tiny
            value *= upper * lower
            change = max(change, abs(upper * lower - 1))
        if change < tolerance:
            break
        yield None
    yield x**a * rest**b * context.gammaprod([a + b], [a + 1, b]) / value
