"""The words for K categories, at a given K: sums over the totals T of the whole population."""

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import UndecidedError
from exactinduct.kernel.definitions.definition import Definition
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.tree import (
    Call,
    Constant,
    Expression,
    Items,
    Number,
    Relation,
    substitute,
)

_SHARED_WEIGHTS = {"uniform": "1", "laplace": "1", "jeffreys": "1/2", "reference": "1/2"}
# word: (its parameters after the prior, what is averaged over the posterior, conditions).
# `{each}` repeats for each category, with its place for #. Category k is put in place 0.
_WORDS = {
    "category_succession": ("k [r] N", "(T0 - r0)/(N - n)", "n < N"),
    "category_predict": ("[f] [r] N", "{binomial(T# - r#, f#)}/binomial(N - n, m)", "m <= N - n"),
    "category_marginal": ("k R [r] N", "1", "0 <= R <= N"),
    "category_posterior": ("[R] [r]", "1", ""),
    "no_new_category": ("[r] N", "{Piecewise((1, r# > 0), (binomial(0, T#), True))}", ""),
}
WORDS = frozenset(_WORDS)


def definition_of(call: Call) -> tuple[Definition, tuple[Expression, ...]]:
    """The definition for this call's number of categories, and its arguments without lists."""
    prior, *rest = call.arguments
    slots, averaged, condition = _WORDS[call.function]
    given = dict(zip(slots.split(), rest, strict=True))
    lists = {
        slot.strip("[]"): part.items for slot, part in given.items() if isinstance(part, Items)
    }
    lists["a"] = _weights(prior, count := len(lists.get("r", ())))
    places, first = list(range(count)), given.pop("k", Number(fmpq(1)))
    is_shaped = all(isinstance(part, Items) == ("[" in slot) for slot, part in given.items())
    is_shaped &= {*map(len, lists.values())} == {count}
    if not (is_shaped and isinstance(first, Number) and 1 < count <= limits.PROOF_VARIABLES // 3):
        raise UndecidedError(f"the kernel needs short lists, and a given k, in {call.function}")
    if first.value not in range(1, count + 1):
        raise UndecidedError(f"there is no category {first.value}")
    order = sorted(places, key=lambda place: place != first.value - 1)
    values = {
        f"{stem}{i}": items[at] for stem, items in lists.items() for i, at in enumerate(order)
    }
    values |= {slot: part for slot, part in given.items() if "[" not in slot}

    def each(text: str, joint: str, start: int = 0, stop: int = count) -> str:
        return joint.join(text.replace("#", str(i)) for i in range(start, stop)) or "0"

    def summed(factor: str, fixed: int) -> str:
        """Over the totals that could give the sample, but for the first `fixed` of them."""
        text = (
            f"{factor}*{each('binomial(T#, r#)', '*')}/binomial(N, n)"
            f"*factorial(N)/rf({each('a#', '+')}, N)*{each('rf(a#, T#)/factorial(T#)', '*')}"
        ).replace(f"T{count - 1}", f"(N - {each('T#', '-', 0, count - 1)})")
        for i in reversed(range(fixed, count - 1)):
            room = f"N - {each('T#', '-', 0, i)} - {each('r#', '-', i + 1)}"
            text = f"Sum({text}, (T{i}, r{i}, {room}))"
        return text

    before, _, after = averaged.partition("{")
    repeated, _, after = after.partition("}")
    fixed = count if "R" in lists else int("R" in given)
    above = summed(before + (each(repeated, "*") if repeated else "") + after, fixed)
    for i in range(fixed):
        above = above.replace(f"T{i}", f"R{i}" if "R" in lists else "R")
    conditions = [condition, "n <= N", each("a# > 0", ",")]
    conditions += [each(f"{stem}# >= 0", ",") for stem in lists if stem != "a"]
    totals = {"n": "r#", "m": "f#"} | ({"N": "R#"} if "R" in lists else {})
    sums = {name: parse(each(stem, "+")) for name, stem in totals.items()}
    body = substitute(parse(f"{above}/{summed('1', 0)}"), sums)
    links = tuple(
        Relation(substitute(link.left, sums), link.operator, substitute(link.right, sums))
        for link in parse_relations(",".join(filter(None, conditions)))
    )
    counts = frozenset(name for name in values if name[0] != "a")
    return Definition(tuple(values), body, links, counts), tuple(values.values())


def _weights(prior: Expression, count: int) -> tuple[Expression, ...]:
    if isinstance(prior, Call) and prior.function == "dirichlet":
        return prior.arguments
    shared = _SHARED_WEIGHTS | {"perks": f"1/{count}"}
    if not isinstance(prior, Constant) or prior.name not in shared:
        raise UndecidedError("the kernel has no definition of this prior for K categories")
    return (parse(shared[prior.name]),) * count
