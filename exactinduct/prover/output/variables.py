"""Which of a statement's variables are whole, and which real."""

from exactinduct.kernel.scope import INTEGER
from exactinduct.kernel.statement import Statement
from exactinduct.language import tree
from exactinduct.language.sorts import limit_is_whole


def variables_of(statement: Statement) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The free variables that are whole, and those that are real."""
    whole = tuple(name for name, sort in statement.sorts.items() if sort == INTEGER)
    return whole, tuple(name for name in statement.sorts if name not in whole)


def sorts_in_words(statement: Statement) -> str:
    """Such as "whole k; real x; limit over whole n"."""
    groups = zip(("whole", "real"), variables_of(statement), strict=True)
    parts = [f"{sort} {', '.join(names)}" for sort, names in groups if names]
    if "Limit" in "".join((statement.claim, statement.where, *statement.definitions.values())):
        parts += (
            f"limit over {'whole' if limit_is_whole(node) else 'real'} {node.index}"
            for relation in (*statement.links, *statement.conditions)
            for node in tree.walk(relation)
            if isinstance(node, tree.Binder) and node.kind == "Limit"
        )
    return "; ".join(dict.fromkeys(parts))
