"""From a form to a reduced fraction, without a gcd of two long numbers where one can be spared."""

from flint import fmpq, fmpz

from exactinduct.numeric.algebra.rational_functions import Atoms, Form, monomials, quotient
from exactinduct.numeric.arithmetic.exact import Exact
from exactinduct.numeric.functions.gammas import GAMMA_RATIO, exact_product
from exactinduct.numeric.functions.powers import power
from exactinduct.numeric.graph import ONE, ZERO, DivisionByZeroError, Real
from exactinduct.numeric.series.gamma_ratios import GammaRatio

_BASES_TRIED = 8


def settle(form: Form, budget: int) -> tuple[fmpz, fmpz]:
    """The form's numerator and positive denominator, coprime.

    Every monomial is divided by one of them, which leaves ratios that may be rational. All are
    sized before any is computed.
    """
    top, bottom = dict(monomials(form.top)), dict(monomials(form.bottom))
    present = list({**bottom, **top})
    choices = [
        {monomial: _parts(form.atoms, quotient(monomial, base)) for monomial in present}
        for base in present[:_BASES_TRIED]
    ]
    ratios = min(choices, key=lambda choice: sum(ratio.bits for ratio, _ in choice.values()))
    exact = Exact(budget)
    in_order = sorted(present, key=lambda m: (ratios[m][0].is_rational, -ratios[m][0].bits))
    values = {m: exact_product(exact, ratios[m][0]) * exact.value(ratios[m][1]) for m in in_order}

    longest = max(present, key=lambda monomial: values[monomial].height_bits())
    a, c = top.pop(longest, ZERO), bottom.pop(longest, ZERO)
    b, d = (sum((k * values[m] for m, k in side.items()), ZERO) for side in (top, bottom))
    return _moebius(values[longest], a, b, c, d)


def _parts(atoms: Atoms, exponents: tuple[int, ...]) -> tuple[GammaRatio, Real]:
    """A monomial's gamma functions, and the rest of it."""
    gammas = []
    rest: Real = ONE
    for atom, exponent in zip(atoms.terms, exponents, strict=False):
        if exponent and atom.operation is GAMMA_RATIO:
            gammas.append((atom.arguments[0][0], exponent))
        elif exponent:
            rest = rest * power(atom, fmpq(exponent))
    return GammaRatio(gammas), rest


def _moebius(x: fmpq, *coefficients: fmpq) -> tuple[fmpz, fmpz]:
    """(ax + b)/(cx + d). As x is reduced, whatever cancels divides ad - bc, which is short."""
    scale = fmpz(1)
    for coefficient in coefficients:
        scale = scale.lcm(coefficient.q)
    a, b, c, d = ((coefficient * scale).p for coefficient in coefficients)
    numerator, denominator = a * x.p + b * x.q, c * x.p + d * x.q
    if not denominator:
        raise DivisionByZeroError
    common = (a * d - b * c).gcd(denominator).gcd(numerator)
    if denominator < 0:
        common = -common
    return numerator // common, denominator // common
