"""Terms. Building one folds linear arithmetic, and never drops a part that may be undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, wraps
from typing import Any

from exactinduct import limits
from exactinduct.errors import LimitError

Rational = int | Fraction


class Term:
    """Immutable. `height` is how deeply sums nest in it, and `free` names its variables."""

    __slots__ = ("_hash", "free", "key")
    head: str
    arguments: tuple[Term, ...]
    key: tuple[Any, ...]
    free: frozenset[str]
    size: int
    depth: int
    height: int
    _hash: int

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self.key == other.key

    def __add__(self, other: Term | Rational) -> Term:
        return add(self, _lift(other))

    def __sub__(self, other: Term | Rational) -> Term:
        return self + -other

    def __neg__(self) -> Term:
        return multiply(MINUS_ONE, self)

    def __mul__(self, other: Term | Rational) -> Term:
        return multiply(self, _lift(other))

    def __truediv__(self, other: Term | Rational) -> Term:
        return multiply(self, power(_lift(other), MINUS_ONE))


class Linear(Term):
    """A rational constant plus rational multiples of variables."""

    __slots__ = ("coefficients", "constant")
    head, arguments, size, depth, height = "", (), 1, 1, 0

    def __init__(self, coefficients: Mapping[str, Rational], constant: Rational = 0) -> None:
        found: dict[str, Rational] = {}
        self.coefficients = found
        for name, c in sorted(coefficients.items()):
            if c:
                found[name] = c if type(c) is int and -999 < c < 999 else _tidy(c)
        self.constant = (
            constant if type(constant) is int and -999 < constant < 999 else _tidy(constant)
        )
        self.free, self.key = frozenset(found), (self.constant, *found.items())
        self._hash = hash(self.key)

    def __add__(self, other: Term | Rational) -> Term:
        if isinstance(other, Linear):
            return combine(((1, self), (1, other)))
        if isinstance(other, Term):
            return add(self, other)
        return Linear(self.coefficients, self.constant + other)

    def __sub__(self, other: Term | Rational) -> Term:
        return combine(((1, self), (-1, other))) if isinstance(other, Linear) else self + -other

    def __neg__(self) -> Linear:
        return self.scaled(-1)

    def scaled(self, factor: Rational) -> Linear:
        return self if factor == 1 else combine(((factor, self),))


class Apply(Term):
    """`head` is `+`, `*`, `^`, `gamma`, `rgamma` (1/gamma, entire), `binomial` or `rf`."""

    __slots__ = ("arguments", "depth", "head", "height", "size")

    def __init__(self, head: str, *arguments: Term) -> None:
        self.head, self.arguments, self.key = head, arguments, (head, *arguments)
        size, depth, height, free = 1, 0, 0, arguments[0].free
        for part in arguments:
            size += part.size
            depth = part.depth if part.depth > depth else depth
            height = part.height if part.height > height else height
            free = free | part.free
        if size > limits.TERM_NODES or depth >= limits.TERM_DEPTH:
            raise LimitError("a term is too large or too deeply nested for the kernel")
        self.size, self.depth, self.height, self.free = size, depth + 1, height, free
        self._hash = hash(self.key)


class Sum(Apply):
    """The index is named after the sum's height, so renaming and capture cannot arise.

    No text can spell that name. `hint` is the name to print, and is no part of equality.
    """

    __slots__ = ("_instances", "body", "hint", "index", "lower", "upper")

    def __init__(self, body: Term, name: str, lower: Term, upper: Term, hint: str = "") -> None:
        if not (isinstance(lower, Linear) and isinstance(upper, Linear)):
            raise LimitError("the limits of a sum must be linear for the kernel")
        self.index, self.hint = f"_{body.height + 1}", hint or name
        self.body = body if name == self.index else substitute(body, {name: variable(self.index)})
        self.lower, self.upper = lower, upper
        super().__init__("Sum", self.body, lower, upper)
        self.height += 1
        self._instances: dict[Term, Term] = {}
        self.free = (self.body.free - {self.index}) | lower.free | upper.free

    def at(self, value: Term) -> Term:
        if value not in self._instances:
            self._instances[value] = substitute(self.body, {self.index: value})
        return self._instances[value]

    def over(self, lower: Term, upper: Term) -> Sum:
        return Sum(self.body, self.index, lower, upper, self.hint)


def _tidy(value: Rational) -> Rational:
    if value.numerator.bit_length() + value.denominator.bit_length() > limits.NUMBER_BITS:
        raise LimitError("a number is too large for the kernel")
    return value.numerator if value.denominator == 1 else value


def _lift(value: Term | Rational) -> Term:
    return value if isinstance(value, Term) else number(value)


@lru_cache(maxsize=1000)
def number(value: Rational) -> Linear:
    return Linear({}, value)


@lru_cache(maxsize=1000)
def variable(name: str) -> Linear:
    return Linear({name: 1})


ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))


def constant_of(term: Term) -> Rational | None:
    return term.constant if isinstance(term, Linear) and not term.free else None


def combine(parts: Iterable[tuple[Rational, Linear]], constant: Rational = 0) -> Linear:
    coefficients: dict[str, Rational] = {}
    for factor, form in parts:
        constant += factor * form.constant
        for name, coefficient in form.coefficients.items():
            coefficients[name] = coefficients.get(name, 0) + factor * coefficient
    return Linear(coefficients, constant)


def operands(term: Term, head: str) -> tuple[Term, ...]:
    return term.arguments if term.head == head else (term,)


def _remembered(build: Callable[..., Term]) -> Callable[..., Term]:
    """Terms with sums are built afresh, since equal sums may print with different indices."""
    recall = lru_cache(maxsize=10_000)(build)

    @wraps(build)
    def either(*terms: Term) -> Term:
        for term in terms:
            if term.height:
                return build(*terms)
        return recall(*terms)

    return either


@_remembered
def add(*terms: Term) -> Term:
    """The linear part comes last."""
    flat = [part for term in terms for part in operands(term, "+")]
    parts = [part for part in flat if part.head]
    forms = [(1, part) for part in flat if isinstance(part, Linear)]
    linear = combine(forms) if len(forms) > 1 else forms[0][1] if forms else ZERO
    if linear.free or linear.constant or not parts:
        parts.append(linear)
    return parts[0] if len(parts) == 1 else Apply("+", *parts)


@_remembered
def multiply(*terms: Term) -> Term:
    """The constant comes first, and is spread over a lone linear form or sum of terms."""
    scale: Rational = 1
    parts: list[Term] = []
    for part in [part for term in terms for part in operands(term, "*")]:
        if not isinstance(part, Linear) or len(part.free) > 1 or (part.free and part.constant):
            parts.append(part)
        else:
            scale = _tidy(scale * (part.constant or sum(part.coefficients.values())))
            parts += map(variable, part.free)
    if len(parts) == 1 and (scale == 1 or parts[0].head in ("", "+")):
        if isinstance(parts[0], Linear):
            return parts[0].scaled(scale)
        return parts[0] if scale == 1 else add(*(part * scale for part in parts[0].arguments))
    if not parts:
        return number(scale)
    return Apply("*", *parts) if scale == 1 else Apply("*", number(scale), *parts)


@_remembered
def power(base: Term, exponent: Term) -> Term:
    value, count = constant_of(base), constant_of(exponent)
    if value is None or not isinstance(count, int) or (value == 0 and count < 0):
        return base if count == 1 else Apply("^", base, exponent)
    if (max(abs(value.numerator), value.denominator).bit_length() - 1) * abs(count) > (
        limits.NUMBER_BITS
    ):
        raise LimitError("a power is too large for the kernel")
    return number(Fraction(value) ** count)


def rebuild(term: Term, parts: Iterable[Term]) -> Term:
    """The same operation, which is not a sum, on other arguments."""
    match term.head:
        case "+":
            return add(*parts)
        case "*":
            return multiply(*parts)
        case "^":
            return power(*parts)
    return Apply(term.head, *parts)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace variables all at once. The values hold no sums, so heights do not change."""
    if term.free.isdisjoint(values):
        return term
    if isinstance(term, Linear):
        forms, others = [], []
        for name, c in term.coefficients.items():
            if isinstance(value := values.get(name) or variable(name), Linear):
                forms.append((c, value))
            else:
                others.append(value * c)
        linear = combine(forms, term.constant)
        return add(*others, linear) if others else linear
    if isinstance(term, Sum):
        inner = {name: value for name, value in values.items() if name != term.index}
        lower, upper = substitute(term.lower, values), substitute(term.upper, values)
        return Sum(substitute(term.body, inner), term.index, lower, upper, term.hint)
    return rebuild(term, [substitute(part, values) for part in term.arguments])


def replace(term: Term, old: Term, new: Term) -> Term:
    """Replace each occurrence of `old` that is not inside a sum."""
    if term == old:
        return new
    if isinstance(term, Linear | Sum) or term.size <= old.size:
        return term
    return rebuild(term, [replace(part, old, new) for part in term.arguments])


def subterms(term: Term) -> Iterator[Term]:
    """The parts that are not inside a sum, each once, parents first and left to right."""
    pending, seen = [term], set()
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            yield current
            if not isinstance(current, Sum):
                pending.extend(reversed(current.arguments))


def sums_in(term: Term) -> list[Sum]:
    return [part for part in subterms(term) if isinstance(part, Sum)] if term.height else []
