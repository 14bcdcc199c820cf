"""Exact arithmetic that keeps what is irrational or too long as atoms, so that it can cancel."""

from collections.abc import Sequence

from flint import arb, fmpq, fmpz

from exactinduct.errors import DomainError, NotRationalError, UndecidedError
from exactinduct.numeric import functions
from exactinduct.numeric.arithmetic.approximate import Root, incomplete_beta
from exactinduct.numeric.arithmetic.balls import Balls, Precision
from exactinduct.numeric.arithmetic.base import Element
from exactinduct.numeric.arithmetic.exact import Exact, TooLargeError
from exactinduct.numeric.arithmetic.lowest_terms import settle
from exactinduct.numeric.arithmetic.rational_functions import (
    Atoms,
    CrowdedError,
    Form,
    monomials,
    quotient,
)
from exactinduct.numeric.graph import HALF, ONE, ZERO, Real, Term, is_integer
from exactinduct.numeric.series.tails import Tail

_HIGHEST_ROOT = 1000
_LONGEST_SUM_WITH_ATOMS = 200


class Algebra(Exact):
    """Parts longer than `expand` bits become atoms; coefficients may have `budget` bits."""

    # Gamma functions whose arguments differ by an integer up to this share one atom.
    near = 5000

    def __init__(self, expand: int, budget: int) -> None:
        super().__init__(budget)
        self.plain = Exact(expand)
        self.atoms = Atoms()
        self.anchors: list[tuple[Element, Form]] = []

    def divide(self, numerator: Element, denominator: Element) -> Element:
        """Atoms may be related in ways unknown here, so a divisor is shown not to vanish."""
        if isinstance(denominator, Form) and not self.is_sure(ONE / denominator.term()):
            try:
                vanishes = not settle(denominator, self.budget)[0]
            except (TooLargeError, NotRationalError):
                raise UndecidedError("cannot tell whether a divisor is zero") from None
            if vanishes:
                raise DomainError("division by zero")
        return super().divide(numerator, denominator)

    def is_sure(self, real: Real) -> bool:
        """Whether balls show the term to be defined."""
        for bits in (64, 512, 4096):
            with Precision(bits):
                if arb(Balls(bits).value(real)).is_finite():
                    return True
        return False

    def opaque(self, operation: str, *arguments: Element) -> Form:
        term = Term(operation, *(a.term() if isinstance(a, Form) else a for a in arguments))
        if not self.is_sure(term):
            raise UndecidedError(f"cannot tell whether {operation} is defined at its argument")
        return self.atoms.get((operation, repr(arguments)), term)

    def _plainly(self, operation: str, *arguments: Element) -> Element:
        """The rational result, or None if it is irrational or long."""
        self.plain.repeats = self.repeats
        try:
            return getattr(self.plain, operation)(*arguments)
        except NotRationalError:
            return None
        except TooLargeError:
            if self.repeats > _LONGEST_SUM_WITH_ATOMS:
                return getattr(Exact(self.budget, self.repeats), operation)(*arguments)
            return None

    def gamma_ratio(self, top: Sequence[fmpq], bottom: Sequence[fmpq]) -> Element:
        ratio = self._plainly("gamma_ratio", top, bottom)
        if ratio is None:
            ratio = ONE
            for x in top:
                ratio *= self._rational_gamma(x)
            for y in bottom:
                ratio /= self._rational_gamma(y)
        return ratio

    def _rational_gamma(self, x: fmpq) -> Element:
        anchor = x - x.ceil() + 1
        if abs(x) > self.near:
            near = (a for a, _ in self.anchors if isinstance(a, fmpq) and abs(x - a) <= self.near)
            anchor = next((a for a in near if is_integer(x - a)), x)
        shift = Exact(self.budget).gamma_ratio([x], [anchor])
        if anchor == 1:
            return shift
        atom = self.atoms.get(("gamma", anchor), Term("gamma_ratio", [anchor], []))
        if all(atom is not known for _, known in self.anchors):
            self.anchors.append((anchor, atom))
        return atom * shift

    def pi(self) -> Element:
        root = self._rational_gamma(HALF)
        return root * root

    def general_power(self, base: Element, exponent: Element) -> Element:
        if isinstance(exponent, Form):
            return self.opaque("power", base, exponent)
        if isinstance(base, Form):
            return self._form_power(base, exponent)
        plain = self._plainly("general_power", base, exponent)
        if plain is not None:
            return plain
        if not 1 < exponent.q <= _HIGHEST_ROOT:
            return self.opaque("power", base, exponent)
        product: Element = ONE
        for prime, multiplicity in _factors(base):
            share = exponent * multiplicity
            part = share - share.floor()
            product *= self.power(prime, share - part)
            if part:
                product *= self.power(self.atoms.radical(prime, int(part.q)), fmpq(part.p))
        return product

    def _form_power(self, base: Form, exponent: fmpq) -> Element:
        if exponent.q != 1:
            return self._monomial_root(base, exponent)
        count = abs(int(exponent.p))
        result: Element = ONE
        try:
            self.afford(count * base.height_bits())
            for bit in f"{count:b}":
                result = self.multiply(result, result * base if bit == "1" else result)
        except (CrowdedError, TooLargeError):
            return self.opaque("power", base, exponent)
        return result if exponent >= 0 else self.divide(ONE, result)

    def _monomial_root(self, base: Form, exponent: fmpq) -> Element:
        """Such as sqrt(2*pi), where pi is the square of the atom Γ(1/2)."""
        (top, above), *more = monomials(base.top)
        (bottom, below), *others = monomials(base.bottom)
        degrees = zip(self.atoms.terms, quotient(top, bottom), strict=False)
        powers = [(atom, exponent * degree) for atom, degree in degrees if degree]
        if more or others or not all(_is_positive(atom) and e.q == 1 for atom, e in powers):
            return self.opaque("power", base, exponent)
        result = self.power(above / below, exponent)
        for atom, share in powers:
            result *= self.power(self._rational_gamma(atom.arguments[0][0]), share)
        return result

    def general_log(self, x: Element) -> Element:
        if isinstance(x, Form):
            return self.opaque("log", x)
        return sum((self.opaque("log", p) * multiplicity for p, multiplicity in _factors(x)), ZERO)

    def general_exp(self, x: Element) -> Element:
        if isinstance(x, fmpq) and x.q == 1 and abs(x) < 1000:
            return self.power(self.opaque("exp", ONE), x)
        return self.opaque("exp", x)

    def general_gamma(self, x: Form) -> Element:
        for anchor, atom in self.anchors:
            shift = x - anchor
            if is_integer(shift) and abs(shift) <= 20:
                return self.multiply(atom, self.general_rising(anchor, shift))
        self.anchors.append((x, self.opaque("gamma", x)))
        return self.anchors[-1][1]

    def general_rising(self, x: Element, k: Element) -> Element:
        if not (is_integer(k) and abs(k) <= 20):
            return self.opaque("rising", x, k)
        product: Element = ONE
        for offset in range(min(int(k), 0), max(int(k), 0)):
            product *= x + offset
        return product if k >= 0 else self.divide(ONE, product)

    def general_binomial(self, x: Element, k: Element) -> Element:
        if not (is_integer(k) and k <= 20):
            return self.opaque("binomial", x, k)
        if k < 0:
            return ZERO
        return self.general_rising(x - k + 1, k) / self.value(functions.factorial(k))

    def tail(self, tail: Tail) -> Element:
        lengths = [n for n in (tail.length(), tail.complement().length()) if n is not None]
        if lengths and min(lengths) * tail.term_bits() <= 64 * self.plain.budget:
            try:
                return super().tail(tail)
            except TooLargeError:
                pass
        return self.atoms.get(tail, Term("tail", tail))

    def beta_integral(self, a: fmpq, b: fmpq, x: Element) -> Element:
        if isinstance(x, fmpq):
            return self.value(incomplete_beta(a, b, x))
        return self.opaque("beta_integral", a, b, x)

    def root(self, root: Root) -> Element:
        value = root.rational()
        return self.atoms.get(root.key, Term("root", root)) if value is None else value


def simplify(real: Real, expand: int, budget: int) -> Form | fmpq:
    """The value with all that cancels cancelled. If atoms abound, long parts are multiplied out."""
    try:
        result: Form | fmpq = Algebra(expand, budget).value(real)
    except CrowdedError:
        result = Algebra(budget, budget).value(real)
    return result


def _is_positive(atom: Term) -> bool:
    return atom.operation == "gamma_ratio" and bool(atom.arguments[0][0] > 0)


def _factors(x: fmpq) -> list[tuple[fmpq, int]]:
    """Small primes, and whatever cofactor is left."""

    def of(n: fmpz) -> list[tuple[fmpz, int]]:
        return n.factor_smooth(15, 0) if n.bit_length() < 2000 else [(n, 1)]

    return [(fmpq(p), e) for p, e in of(x.p)] + [(fmpq(p), -e) for p, e in of(x.q)]
