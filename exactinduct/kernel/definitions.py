"""The model's words, by their definitions: Bayes' theorem summed over R."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from exactinduct import limits
from exactinduct.errors import LimitError, UndecidedError
from exactinduct.language import sorts, tree
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.signatures import Signature
from exactinduct.language.text import to_text
from exactinduct.language.tree import Binder, Call, Constant, Expression, Relation, Variable

_DATA = "0 <= r <= n <= N"
# word(parameters): (definition, conditions). For whole x, binomial(0, x) is 1 at x = 0 and
# binomial(x, x) is 1 for x >= 0; elsewhere both are 0.
_QUERIES = {
    "hypergeom(r, n, R, N)": (
        "binomial(R, r)*binomial(N - R, n - r)/binomial(N, n)",
        f"{_DATA}, 0 <= R <= N",
    ),
    "hypergeom_cdf(r, n, R, N)": ("Sum(hypergeom(s, n, R, N), (s, 0, r))", f"{_DATA}, 0 <= R <= N"),
    "predictive(P, r, n, N)": (
        "Sum(hypergeom(r, n, R, N)*prior(P, R, N), (R, r, N - n + r))",
        _DATA,
    ),
    "posterior(P, R, r, n, N)": ("hypergeom(r, n, R, N)*prior(P, R, N)/predictive(P, r, n, N)", ""),
    "law(P, n, N)": ("posterior(P, N, n, n, N)", ""),
    "succession(P, r, n, N)": ("expected(P, (R - r)/(N - n), r, n, N)", "n < N"),
    "mean(P, r, n, N)": ("expected(P, R, r, n, N)", ""),
    "variance(P, r, n, N)": ("expected(P, R**2, r, n, N) - mean(P, r, n, N)**2", ""),
    "predict(P, s, m, r, n, N)": ("expected(P, hypergeom(s, m, R - r, N - n), r, n, N)", ""),
    "cdf(P, R, r, n, N)": ("probability(P, 0, R, r, n, N)", ""),
    "probability(P, lo, hi, r, n, N)": (
        "Sum(hypergeom(r, n, R, N)*prior(P, R, N), (R, lo, hi))/predictive(P, r, n, N)",
        "0 <= lo <= hi <= N",
    ),
    "bayes_factor(P, lo, hi, r, n, N)": (
        "probability(P, lo, hi, r, n, N)/(1 - probability(P, lo, hi, r, n, N))"
        "*(1 - probability(P, lo, hi, 0, 0, N))/probability(P, lo, hi, 0, 0, N)",
        "",
    ),
}
# The posterior expectation of g, which is written in terms of R.
_EXPECTED = "Sum(g*hypergeom(r, n, R, N)*prior(P, R, N), (R, r, N - n + r))/predictive(P, r, n, N)"
# The mass that each prior puts on R, for 0 <= R <= N.
_PRIORS = {
    "uniform": ("1/(N + 1)", ""),
    "reference": ("gamma(R + 1/2)*gamma(N - R + 1/2)/(pi*gamma(R + 1)*gamma(N - R + 1))", ""),
    "laplace": ("prior(uniform, R, N)", ""),
    "jeffreys": ("prior(reference, R, N)", ""),
    "reference_law": ("prior(spike(1/2, reference), R, N)", ""),
    "uniform_law": ("prior(spike(1/2, uniform), R, N)", ""),
    "beta(a, b)": ("binomial(N, R)*rf(a, R)*rf(b, N - R)/rf(a + b, N)", "a > 0, b > 0"),
    "carnap(c)": ("prior(carnap(c, 1/2), R, N)", ""),
    "carnap(c, p)": ("prior(beta(c*p, c*(1 - p)), R, N)", "c > 0, 0 < p < 1"),
    "spike(w, P)": ("prior(spike(w, P, N), R, N)", ""),
    "spike(w, P, at)": (
        "w*binomial(0, R - at)"
        " + (1 - w)*(1 - binomial(0, R - at))*prior(P, R, N)/(1 - prior(P, at, N))",
        "0 <= w <= 1",
    ),
    "both_ends(w, P)": (
        "w*(binomial(0, R) + binomial(0, N - R)) + (1 - 2*w)*prior(P, R, N)"
        "*(1 - binomial(0, R) - binomial(0, N - R))/(1 - prior(P, 0, N) - prior(P, N, N))",
        "0 <= w <= 1/2, N >= 2",
    ),
    "restrict(P, lo, hi)": (
        "binomial(R - lo, R - lo)*binomial(hi - R, hi - R)*prior(P, R, N)"
        "/Sum(prior(P, j, N), (j, lo, hi))",
        "0 <= lo <= hi <= N",
    ),
}
# At N = inf, each of these is the limit of the word over this power of N.
_AT_INFINITY = {
    ("law", 3): 0,
    ("succession", 4): 0,
    ("predictive", 4): 0,
    ("predict", 6): 0,
    ("mean", 4): 1,
    ("variance", 4): 2,
}
_WHOLE = frozenset({"r", "n", "R", "N", "s", "m", "lo", "hi", "at"})


class Obligation(NamedTuple):
    """A relation that must hold, or an expression that must be a whole number.

    It applies at every index of `ranges`, the binders around it, outermost first.
    """

    need: Relation | Expression
    ranges: tuple[Binder, ...]


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    body: Expression
    conditions: tuple[Relation, ...] = ()


class Expansion(NamedTuple):
    tree: Expression
    obligations: tuple[Obligation, ...]


def expand(node: Expression) -> Expansion:
    """The expression with plain sums for the model's words, and what the words require."""
    expander = Expander()
    return Expansion(expander.expand(node, ()), tuple(expander.obligations))


@cache
def _definitions(of_priors: bool) -> Mapping[tuple[str, int], Definition]:
    found = {}
    for head, (text, conditions) in (_PRIORS if of_priors else _QUERIES).items():
        name, _, listed = head.rstrip(")").partition("(")
        parameters = tuple(listed.split(", ")) if listed else ()
        body = _with_expectations(
            parse(text, {"expected": (Signature.of_reals("expected", "PgrnN"),)})
        )
        found[name, len(parameters)] = Definition(parameters, body, parse_relations(conditions))
    return found


def _with_expectations(node: Expression) -> Expression:
    if isinstance(node, Call) and node.function == "expected":
        return parse(_EXPECTED.replace("g*", f"({to_text(node.arguments[1])})*", 1))
    return tree.map_children(node, _with_expectations)


def _at_infinity(word: str, rest: list[Expression]) -> Expression:
    for node in tree.walk(rest[0]):
        if isinstance(node, Call) and node.function in ("restrict", "spike") and node.arguments[2:]:
            raise UndecidedError(f"the kernel has no definition of this {node.function} at N = inf")
    size = tree.fresh_name("N", tree.free_variables(tree.Items(tuple(rest))))
    body: Expression = Call(word, (*rest, Variable(size)))
    if degree := _AT_INFINITY[word, len(rest) + 1]:
        body = tree.Multiply((body, *[tree.Reciprocal(Variable(size))] * degree))
    return Binder("Limit", body, size, (sorts.WHOLE_INFINITY,))


class Expander:
    """Writes words out, and gathers their obligations."""

    def __init__(self) -> None:
        self.obligations: dict[Obligation, None] = {}
        self.nodes = 0

    def expand(self, node: Expression, ranges: tuple[Binder, ...]) -> Expression:
        self.nodes += 1
        if self.nodes > limits.TERM_NODES or len(ranges) > limits.PROOF_VARIABLES:
            raise LimitError("the definitions of the words are too long to write out")
        match node:
            case Binder(kind, body, index, bounds):
                bounds = tuple(self.expand(bound, ranges) for bound in bounds)
                if bounds == (tree.INFINITY,):
                    bounds = sorts.declared(node, sorts.limit_is_whole(node)).bounds
                around = (*ranges, Binder(kind, tree.TRUE, index, bounds))
                return Binder(kind, self.expand(body, around), index, bounds)
            case Call(name, (*rest, tree.INFINITY)) if (name, len(rest) + 1) in _AT_INFINITY:
                return self.expand(_at_infinity(name, rest), ranges)
            case Call("prior", (prior, count, size)):
                return self._mass(prior, {"R": count, "N": size}, ranges)
            case Call(name, arguments) if (name, len(arguments)) in _definitions(False):
                return self._apply(_definitions(False)[name, len(arguments)], arguments, {}, ranges)
        return tree.map_children(node, lambda child: self.expand(child, ranges))

    def _mass(
        self, prior: Expression, at: dict[str, Expression], ranges: tuple[Binder, ...]
    ) -> Expression:
        name = prior.function if isinstance(prior, Call) else to_text(prior)[:40]
        arguments = prior.arguments if isinstance(prior, Call) else ()
        definition = _definitions(True).get((name, len(arguments)))
        if name == "mixture" and len(arguments) % 2 == 0:
            definition = _mixture(len(arguments) // 2)
        if definition is None or not isinstance(prior, Call | Constant):
            raise UndecidedError(f"the kernel has no definition of the prior {name}")
        conditions = (*definition.conditions, *_in_population())
        return self._apply(definition._replace(conditions=conditions), arguments, at, ranges)

    def _apply(
        self,
        definition: Definition,
        arguments: tuple[Expression, ...],
        at: dict[str, Expression],
        ranges: tuple[Binder, ...],
    ) -> Expression:
        values = dict(zip(definition.parameters, arguments, strict=True)) | at

        def instance(node: Expression) -> Expression:
            return self.expand(tree.substitute(node, values), ranges)

        for name in sorted(_WHOLE.intersection(values)):
            self._oblige(instance(Variable(name)), ranges)
        for link in definition.conditions:
            self._oblige(Relation(instance(link.left), link.operator, instance(link.right)), ranges)
        return instance(definition.body)

    def _oblige(self, need: Relation | Expression, ranges: tuple[Binder, ...]) -> None:
        """What holds no index is required outright, which asks for no less."""
        sides = (need.left, need.right) if isinstance(need, Relation) else (need,)
        names = frozenset().union(*map(tree.free_variables, sides))
        while ranges and ranges[-1].index not in names:
            ranges = ranges[:-1]
        self.obligations[Obligation(need, ranges)] = None


@cache
def _in_population() -> tuple[Relation, ...]:
    return parse_relations("0 <= R <= N")


def _mixture(count: int) -> Definition:
    places = range(count)
    body = " + ".join(f"w{i}*prior(P{i}, R, N)" for i in places)
    conditions = [" + ".join(f"w{i}" for i in places) + " == 1", *(f"w{i} >= 0" for i in places)]
    parameters = tuple(f"{stem}{i}" for i in places for stem in "wP")
    return Definition(parameters, parse(body), parse_relations(", ".join(conditions)))
