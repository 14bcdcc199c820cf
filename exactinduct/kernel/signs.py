"""A relation to zero is the set of signs that it allows."""

Signs = frozenset[int]

NULL, POSITIVE, NEGATIVE = frozenset({0}), frozenset({1}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = NULL | POSITIVE, NULL | NEGATIVE, POSITIVE | NEGATIVE
ANY = NULL | NONZERO
RELATIONS = {
    "==": NULL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}
OPERATORS = {signs: operator for operator, signs in RELATIONS.items()}


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def plus(left: Signs, right: Signs) -> Signs:
    if -1 in times(left, right):
        return ANY
    return frozenset(a or b for a in left for b in right)


def raised(signs: Signs, exponent: int) -> Signs:
    """With a negative exponent, the power is taken to be defined."""
    if exponent == 0:
        return POSITIVE
    return frozenset(s if exponent % 2 else s * s for s in signs if s or exponent > 0)
