"""Write finished proofs as certificates."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from exactinduct.kernel.certificate import FORMAT, VERSION
from exactinduct.kernel.scope import GENERIC, INTEGER, REAL
from exactinduct.kernel.signs import OPERATORS
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.syntax import show
from exactinduct.kernel.terms import Term, number
from exactinduct.prover.core.proof import Hole, Point, Step, Theorem

# A field with this value is left out.
_DEFAULTS = {
    "relation": "==",
    "right": "0",
    "telescope": "0",
    "measure": "0",
    "times": "1",
    "use": "rewrite",
    "reverse": False,
}


def certificate_of(
    statement: Statement, witness: Point, proofs: Sequence[Sequence[Step]]
) -> dict[str, Any]:
    written = {theorem: place for place, theorem in enumerate(theorems_of(proofs))}
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": statement.claim,
        "where": statement.where,
        "real": list(statement.reals),
        "definitions": statement.definitions,
        "witness": {name: show(number(witness[name])) for name in statement.sorts},
        "lemmas": [_plain(_lemma(theorem), written) for theorem in written],
        "proofs": _plain(proofs, written),
    }


def theorems_of(proofs: Sequence[Sequence[Step]]) -> list[Theorem]:
    """The lemmas that some proofs rest on, each after those that it cites."""
    seen: set[Theorem] = set()
    order: list[Theorem] = []

    def visit(steps: Sequence[Step] | None) -> None:
        for step in steps or ():
            if isinstance(hole := step.get("proof"), Hole):
                visit(hole.steps)
            if isinstance(theorem := step.get("lemma"), Theorem) and theorem not in seen:
                seen.add(theorem)
                visit(theorem.steps)
                order.append(theorem)

    for steps in proofs:
        visit(steps)
    return order


def certificate_text(certificate: Mapping[str, Any]) -> str:
    """JSON with one line for each field, lemma and proof."""
    lines = []
    for key, value in certificate.items():
        text = json.dumps(value, ensure_ascii=False)
        if key in ("lemmas", "proofs") and value:
            rows = (json.dumps(row, ensure_ascii=False) for row in value)
            text = "[\n  " + ",\n  ".join(rows) + "\n ]"
        lines.append(f' "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _lemma(theorem: Theorem) -> Step:
    sorts, conditions, fact, measure = theorem.lemma
    record: Step = {
        sort: [name for name in sorts if sorts[name] == sort] for sort in (INTEGER, REAL, GENERIC)
    }
    record["where"] = ", ".join(f"{show(term)} {OPERATORS[signs]} 0" for term, signs in conditions)
    record |= {"left": fact.left, "relation": OPERATORS[fact.signs], "right": fact.right}
    return record | {"measure": measure, "proof": theorem.steps}


def _plain(value: Any, written: Mapping[Theorem, int]) -> Any:
    if isinstance(value, Term):
        return show(value)
    if isinstance(value, Theorem):
        return written[value]
    if isinstance(value, Hole):
        return _plain(value.steps, written)
    if isinstance(value, list | tuple):
        return [_plain(item, written) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {}
    for key, item in value.items():
        if key == "values":
            item = {name: show(term) for name, term in item.items()}
        elif not key.startswith("_"):
            item = _plain(item, written)
        if not key.startswith("_") and item not in ([], {}, "", _DEFAULTS.get(key)):
            fields[key] = item
    return fields
