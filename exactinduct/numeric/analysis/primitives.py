"""Antiderivatives and antidifferences of expansions, with no constant term."""

from collections.abc import Iterable
from itertools import count
from math import factorial

from flint import arb, fmpq

from exactinduct.errors import UndecidedError
from exactinduct.numeric.analysis.expansions import Bound, Expansion, TooCoarseError
from exactinduct.numeric.analysis.monomials import Monomial, TooEarlyError
from exactinduct.numeric.graph import ONE, ZERO, Real

Terms = list[tuple[Monomial, Real]]


def is_summable(monomial: Monomial) -> bool:
    """Whether its sum to infinity converges, and with it its integral."""
    return monomial < monomial.frame.power_log(-ONE, -ONE)


def antiderivative(f: Expansion) -> Expansion:
    smooth, rough = _separated(f)
    return Expansion(f.frame, _integrated(smooth), map(_beyond, rough))


def antidifference(f: Expansion) -> Expansion:
    """F with F(x + 1) - F(x) = f(x), by the Euler-Maclaurin formula (DLMF 2.10.1)."""
    frame = f.frame
    smooth, rough = _separated(f)
    errors = rough + [_beyond(bound) for bound in rough]
    terms = _integrated(smooth) + [(m, -c / 2) for m, c in smooth]
    tops = [m * frame.x ** fmpq(1 - frame.length) for m, _ in smooth[:1]]
    floor = max(tops + [m for m, _ in errors], default=frame.one)
    for order in count(2, 2):
        if not smooth:
            break
        weight = fmpq.bernoulli(order) / factorial(order)
        smooth = _differentiated(smooth)
        terms += [(m, c * weight) for m, c in smooth]
        # The remainder is at most the weight times the integral of this derivative's size.
        smooth, derivative = [], _differentiated(smooth)
        for m, c in derivative:
            if m * frame.x <= min(floor, frame.x.inverse):
                errors.append(_beyond((m, abs(frame.constants.ball(c * weight)))))
            else:
                smooth.append((m, c))
    return Expansion(frame, terms, errors)


def _separated(f: Expansion) -> tuple[Terms, list[Bound]]:
    """The terms that have an elementary integral, and bounds on the others."""
    smooth, rough = [], f.errors
    for monomial, c in f.tidy().terms:
        power, logs = monomial.power_log or (None, None)
        is_natural = isinstance(logs, fmpq) and logs.q == 1 and logs >= 0
        if is_natural or (power == -ONE and logs != -ONE):
            smooth.append((monomial, c))
        elif is_summable(monomial):
            rough.append((monomial, abs(f.frame.constants.ball(c))))
        else:
            raise UndecidedError("partial sums that grow at this rate cannot be followed")
    return smooth, rough


def _beyond(bound: Bound) -> Bound:
    """On the integral from x to infinity. A function that falls like x**-r has x/(r - 1)."""
    monomial, size = bound
    frame = monomial.frame
    if not is_summable(monomial) or monomial.exponents[0] == frame.x.inverse.exponents[0]:
        raise TooCoarseError
    room = monomial.steepness() - 1
    if not room > 0:
        raise TooEarlyError
    return monomial * frame.x, arb(size / room)


def _integrated(terms: Terms) -> Terms:
    found = []
    for monomial, c in terms:
        assert monomial.power_log
        power, logs = monomial.power_log
        make = monomial.frame.power_log
        if power == -ONE:
            found.append((make(ZERO, logs + 1), c / (logs + 1)))
            continue
        assert isinstance(logs, fmpq)
        for j in range(int(logs), -1, -1):
            found.append((make(power + 1, fmpq(j)), c / (power + 1)))
            c = c * -j / (power + 1)
    return found


def _differentiated(terms: Iterable[tuple[Monomial, Real]]) -> Terms:
    found: dict[Monomial, Real] = {}
    for monomial, c in terms:
        assert monomial.power_log
        frame = monomial.frame
        lower = monomial / frame.x
        power, logs = monomial.power_log
        if power:
            found[lower] = found.get(lower, ZERO) + c * power
        if logs:
            lower /= frame.power_log(ZERO, ONE)
            found[lower] = found.get(lower, ZERO) + c * logs
    return [term for term in found.items() if term[1]]
