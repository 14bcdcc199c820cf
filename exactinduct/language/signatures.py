"""The record that declares a function of the language, and the mathematical functions."""

from collections.abc import Iterable
from enum import Enum, auto


class Kind(Enum):
    """What a parameter takes, or what a function returns."""

    REAL = auto()
    # A real in [0, 1].
    PROBABILITY = auto()
    # A count. A claim's undeclared variables that stand here are whole.
    COUNT = auto()
    # The size of a population: a count, or inf.
    SIZE = auto()
    # A list of counts.
    COUNTS = auto()
    PRIOR = auto()
    # A prior for K categories, or a prior of two that extends to K.
    CATEGORY_PRIOR = auto()
    DISTRIBUTION = auto()


REAL, PROBABILITY, COUNT, SIZE, COUNTS, PRIOR, CATEGORY_PRIOR, DISTRIBUTION = Kind


class Signature:
    """One way to call a function. A name may have several, each with its own arity.

    With `repeats`, the last that many parameters may be given again any number of times.
    `latex` has `#1`, `#2` for the arguments, `#*` for all, and `!1` for one in brackets unless
    it is an atom. `sympy` is the name of SymPy's function with the same meaning.
    """

    __slots__ = ("latex", "name", "parameters", "repeats", "returns", "sympy")

    def __init__(
        self,
        name: str,
        /,
        *,
        returns: Kind = REAL,
        repeats: int = 0,
        latex: str = "",
        sympy: str = "",
        **parameters: Kind,
    ) -> None:
        self.name, self.parameters, self.returns = name, parameters, returns
        self.repeats, self.latex, self.sympy = repeats, latex, sympy

    @classmethod
    def of_reals(cls, name: str, parameters: Iterable[str]) -> "Signature":
        signature = cls(name)
        signature.parameters = dict.fromkeys(parameters, REAL)
        return signature

    def accepts(self, count: int) -> bool:
        extra = count - len(self.parameters)
        return extra == 0 or (extra > 0 < self.repeats and extra % self.repeats == 0)

    def spread(self, count: int) -> list[tuple[str, Kind]]:
        """The name and kind of each of `count` arguments."""
        listed = list(self.parameters.items())
        if self.repeats:
            listed += listed[-self.repeats :] * ((count - len(listed)) // self.repeats)
        return listed

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)}{', ...' if self.repeats else ''})"


MATHEMATICS = (
    Signature("binomial", x=REAL, k=COUNT, latex=r"\binom{#1}{#2}", sympy="binomial"),
    Signature("factorial", n=COUNT, latex="!1!", sympy="factorial"),
    Signature("gamma", x=REAL, latex=r"\Gamma\!\left(#1\right)", sympy="gamma"),
    Signature("rf", x=REAL, k=COUNT, latex=r"!1^{\overline{#2}}", sympy="RisingFactorial"),
    Signature("sqrt", x=REAL, latex=r"\sqrt{#1}", sympy="sqrt"),
    Signature("log", x=REAL, latex=r"\log\!\left(#1\right)", sympy="log"),
    Signature("exp", x=REAL, latex=r"\exp\!\left(#1\right)", sympy="exp"),
    Signature("ff", x=REAL, k=COUNT, latex=r"!1^{\underline{#2}}", sympy="FallingFactorial"),
    Signature("harmonic", n=REAL, latex="H_{#1}", sympy="harmonic"),
    Signature("harmonic", n=REAL, m=REAL, latex="H_{#1}^{(#2)}", sympy="harmonic"),
    # Where a prior is wanted, beta(a, b) is the prior.
    Signature("beta", a=REAL, b=REAL, latex=r"\mathrm{B}\!\left(#1, #2\right)", sympy="beta"),
    Signature("digamma", x=REAL, latex=r"\psi\!\left(#1\right)", sympy="digamma"),
    Signature("floor", x=REAL, latex=r"\left\lfloor #1 \right\rfloor", sympy="floor"),
    Signature("ceiling", x=REAL, latex=r"\left\lceil #1 \right\rceil", sympy="ceiling"),
    Signature("Abs", x=REAL, latex=r"\left| #1 \right|", sympy="Abs"),
    Signature("Min", x=REAL, y=REAL, repeats=1, latex=r"\min\!\left(#*\right)", sympy="Min"),
    Signature("Max", x=REAL, y=REAL, repeats=1, latex=r"\max\!\left(#*\right)", sympy="Max"),
)
