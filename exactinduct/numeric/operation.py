"""The record that gives an operation its meaning in every arithmetic, and its spelling."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Self

from exactinduct.errors import InputError, NotRationalError, UndecidedError
from exactinduct.language.tree import Call, Expression

# An `fmpq`, or the arithmetic's own kind of number. Rationals stay rational as long as they can.
Element = Any
# It takes the arithmetic, and then the term's arguments, those that are terms evaluated.
Meaning = Callable[..., Element]
# From a real to its syntax tree.
Write = Callable[[Any], Expression]


class Operation(str):
    """What a term does. Declare one at the top level of any module; it equals its name.

    `exact`, `ball` and `mpmath` are its meanings in `Exact`, `Balls` and `Floats`. `approximate`
    stands for the last two, and `anywhere` for all. With no `exact`, the value is not known to be
    rational. With no `algebra`, a value that is not a short rational becomes an atom, the same one
    for equal arguments. `spell` takes a `Write` and the term's arguments, and gives a formula.
    """

    __slots__ = (
        "algebra",
        "ball",
        "conventions",
        "domain",
        "exact",
        "line",
        "module",
        "mpmath",
        "spell",
    )
    exact: Meaning
    ball: Meaning
    mpmath: Meaning
    algebra: Meaning | None
    spell: Callable[..., Expression]
    conventions: Callable[..., Any] | None
    domain: Callable[..., list[Any]] | None
    line: Callable[..., list[Element | None]] | None
    module: str

    def __new__(
        cls,
        name: str,
        *,
        anywhere: Meaning | None = None,
        approximate: Meaning | None = None,
        exact: Meaning | None = None,
        ball: Meaning | None = None,
        mpmath: Meaning | None = None,
        algebra: Meaning | None = None,
        spell: Callable[..., Expression] | None = None,
        conventions: Callable[..., Any] | None = None,
        domain: Callable[..., list[Any]] | None = None,
        line: Callable[..., list[Element | None]] | None = None,
    ) -> Self:
        """`conventions` builds the term. At rational arguments it comes before any meaning.

        `domain` gives `Condition`s under which it is surely defined. A formula from which it
        cancels takes them on; with no `domain`, such a formula is not simplified. `line` is
        `ball`, or `anywhere`, for a whole line of a table: it takes lists, and gives None where it
        has no shortcut.
        """
        self = super().__new__(cls, name)
        self.exact = exact or anywhere or _irrational
        self.ball = ball or approximate or anywhere or _missing(name, "balls")
        self.mpmath = mpmath or approximate or anywhere or _missing(name, "mpmath")
        self.algebra = algebra or anywhere
        self.spell = spell or self._spelling
        self.conventions, self.domain, self.line = conventions, domain, line
        # As with `namedtuple`, the declaring module is kept so that the record pickles by name.
        self.module = sys._getframe(1).f_globals["__name__"]
        return self

    def _spelling(self, write: Write, *arguments: Any) -> Expression:
        raise InputError("this value is found by search, and has no formula")

    def __reduce__(self) -> tuple[Any, ...]:
        return _declared, (self.module, str(self))


class Function(Operation):
    """The numeric half of the signature of the same name. Its `conventions` take any reals."""

    __slots__ = ()

    def __call__(self, *arguments: Any) -> Any:
        assert self.conventions
        return self.conventions(*arguments)

    def _spelling(self, write: Write, *arguments: Any) -> Expression:
        return Call(str(self), tuple(map(write, arguments)))


def everywhere(*arguments: Any) -> list[Any]:
    """The `domain` of what is always defined."""
    return []


def not_rational() -> NotRationalError:
    return NotRationalError(
        "the value is not known to be rational; ask for rounded digits instead "
        "(--digits, or .decimal())"
    )


def _irrational(*arguments: Any) -> Element:
    raise not_rational()


def _missing(name: str, arithmetic: str) -> Meaning:
    def refuse(*arguments: Any) -> Element:
        raise UndecidedError(f"cannot compute {name} with {arithmetic}")

    return refuse


def _declared(module: str, name: str) -> Operation:
    declared = vars(import_module(module)).values()
    return next(found for found in declared if isinstance(found, Operation) and found == name)
