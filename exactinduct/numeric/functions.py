"""The elementary and gamma functions as terms, with the language's conventions at the edges."""

from collections.abc import Iterable

from flint import fmpq, fmpz

from exactinduct import limits
from exactinduct.errors import DomainError, LimitError, brief
from exactinduct.numeric.graph import HALF, ONE, ZERO, Linear, Real, Term, divide, is_integer, same

PI = Term("pi")
LARGEST_ARGUMENT_BITS = (fmpz(10) ** limits.ARGUMENT_DIGITS).bit_length() + 8
_LARGEST_FOLDED_POWER_BITS = 4 * LARGEST_ARGUMENT_BITS


def too_large_argument(function: str) -> LimitError:
    return LimitError(f"{function} is past the limit of 10**{limits.ARGUMENT_DIGITS}")


def gamma_ratio(top: Iterable[Real], bottom: Iterable[Real]) -> Real:
    """The product of Γ over `top`, divided by that over `bottom`. No argument may be a pole."""
    above, below = [], [y for y in bottom if y != ONE]
    for x in top:
        if isinstance(x, Linear):
            x = next((y for y in below if isinstance(y, Linear) and same(x, y)), x)
        if x in below:
            below.remove(x)
        elif x != ONE:
            above.append(x)
    for x in above + below:
        if type(x) is not fmpq:
            return Term("open_gamma_ratio", len(above), *above, *below)
    return Term("gamma_ratio", above, below) if above or below else ONE


def gamma(x: Real) -> Real:
    return Term("gamma", x) if isinstance(x, Term) else gamma_ratio([_off_poles(x)], [])


def factorial(n: Real) -> Real:
    if is_pole(n + 1):
        raise DomainError(f"factorial({brief(n)}) is undefined")
    return gamma(n + 1)


def binomial(x: Real, k: Real) -> Real:
    """x(x-1)...(x-k+1)/k! for integer k, which is 0 for k < 0; otherwise the gamma form."""
    if isinstance(x, Term) or isinstance(k, Term):
        return Term("binomial", x, k)
    if k.q != 1:
        rest = x - k + 1
        top = _off_poles(x + 1)
        return ZERO if is_pole(rest) else gamma_ratio([top], [k + 1, rest])
    if k < 0 or (x.q == 1 and 0 <= x < k):
        return ZERO
    if is_pole(x + 1):
        return _sign_power(k) * binomial(k - x - 1, k)
    return gamma_ratio([x + 1], [k + 1, x - k + 1])


def rising(x: Real, k: Real) -> Real:
    """Γ(x+k)/Γ(x), which for integer k is continued through the poles."""
    if isinstance(x, Term) or isinstance(k, Term):
        return Term("rising", x, k)
    if is_pole(x):
        return _sign_power(k) * gamma_ratio([1 - x], [1 - x - k]) if is_pole(x + k) else ZERO
    return gamma_ratio([_off_poles(x + k)], [x])


def power(base: Real, exponent: Real) -> Real:
    """0**0 is 1, and a negative base needs an integer exponent."""
    if isinstance(base, Term) or isinstance(exponent, Term):
        return base if exponent == 1 else Term("power", base, exponent)
    if base == 0:
        return divide(ONE, base) if exponent < 0 else ONE if exponent == 0 else ZERO
    if base < 0 and exponent.q != 1:
        raise negative_base()
    if abs(base) == 1:
        return ONE if base == 1 else _sign_power(exponent)
    if exponent.q == 1 and abs(exponent.p) * base.height_bits() <= _LARGEST_FOLDED_POWER_BITS:
        return base ** int(exponent.p)
    return Term("power", base, exponent)


def negative_base() -> DomainError:
    return DomainError("a negative number has no real square root or fractional power")


def sqrt(x: Real) -> Real:
    return power(x, HALF)


def log(x: Real) -> Real:
    if isinstance(x, Term):
        return x.arguments[0] if x.operation == "exp" else Term("log", x)
    if x <= 0:
        raise DomainError("log needs a positive argument")
    return ZERO if x == 1 else Term("log", x)


def exp(x: Real) -> Real:
    if isinstance(x, Term) and x.operation == "log" and isinstance(x.arguments[0], fmpq):
        return x.arguments[0]
    return ONE if x == 0 else Term("exp", x)


def is_zero(k: Real) -> Real:
    """1 where the integer k is 0, and 0 elsewhere."""
    if isinstance(k, fmpq):
        return ZERO if k else ONE
    return binomial(ZERO, k)


def is_natural(k: Real) -> Real:
    """1 where the integer k is at least 0, and 0 elsewhere."""
    return binomial(k, k)


def is_pole(x: Real) -> bool:
    return isinstance(x, fmpq) and is_integer(x) and x <= 0


def _off_poles(x: Real) -> Real:
    if is_pole(x):
        raise DomainError(f"gamma has a pole at {brief(x)}")
    return x


def _sign_power(k: fmpq) -> fmpq:
    return -ONE if k.p % 2 else ONE


# The functions whose terms keep their arguments open, by the name of their operation.
BY_OPERATION = {
    "gamma": gamma,
    "binomial": binomial,
    "rising": rising,
    "power": power,
    "log": log,
    "exp": exp,
}
