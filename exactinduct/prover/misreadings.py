"""A claim may fail only because a name in it does not mean what its author took it to."""

from dataclasses import replace

from exactinduct.kernel.statement import Statement
from exactinduct.language import tree
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.text import relations_to_text
from exactinduct.prover.claim import Claim, restated
from exactinduct.prover.decision import decide
from exactinduct.prover.result import Result, Verdict

# Variables here, and constants elsewhere. A proof for all their values covers the constant.
_CONSTANTS = {"e": "exp(1)", "E": "exp(1)", "Pi": "pi", "PI": "pi"}


def reconsidered(result: Result, claim: Claim, seconds: float) -> Result:
    """A failure at a point stands only if it would with `e` as Euler's number too."""
    if result.counterexample is None:
        return result
    statement = claim.statement
    bounded = frozenset[str]().union(*map(tree.free_variables, statement.conditions))
    if names := sorted(claim.open.intersection(_CONSTANTS) - bounded):
        other = decide(_with_constants(statement, names), seconds).result
        if other.counterexample is None:
            meant = " and ".join(f"{_CONSTANTS[name]} for {name}" for name in names)
            reason = (
                f"with {meant}, it is {other.verdict}; as written, {result.reason}; "
                f"say which, by writing {meant}, or with --real {','.join(names)}"
            )
            return replace(result, verdict=Verdict.UNDECIDED, reason=reason, holds_for=None)
    parts = (part for link in statement.links for part in tree.walk(link))
    indices = {part.index for part in parts if isinstance(part, tree.Binder)}
    if names := sorted((indices & bounded).difference(*map(tree.free_variables, statement.links))):
        note = f"the {names[0]} of the conditions does not restrict the index {names[0]}"
        return replace(result, reason=f"{result.reason}; {note}")
    return result


def _with_constants(statement: Statement, names: list[str]) -> Statement:
    values = {name: parse(_CONSTANTS[name]) for name in names}
    links = (
        tree.Relation(
            tree.substitute(link.left, values), link.operator, tree.substitute(link.right, values)
        )
        for link in parse_relations(statement.claim, statement.functions)
    )
    return restated(statement, relations_to_text(tuple(links)))
