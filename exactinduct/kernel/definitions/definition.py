"""What a word stands for."""

from typing import NamedTuple

from exactinduct.language.tree import Expression, Relation


class Definition(NamedTuple):
    """The word applies where the conditions hold and the parameters in `counts` are whole."""

    parameters: tuple[str, ...]
    body: Expression
    conditions: tuple[Relation, ...] = ()
    counts: frozenset[str] = frozenset()
