from decimal import Decimal

import pytest
from cases import load

from exactinduct import evaluate

ROWS = load("hard-values") + load("published")


@pytest.mark.parametrize("row", ROWS, ids=[row["expr"][:60] for row in ROWS])
def test_every_digit_is_right(row):
    value = evaluate(row["expr"])
    assert value.decimal(row["digits"]) == row["decimal"]
    for arithmetic in ("ball", "mpmath"):
        found = value.decimal(row["digits"], arithmetic=arithmetic)
        assert Decimal(found) == Decimal(row["decimal"])
