"""The bundled theorems."""

import pytest
from enumeration import assert_true

from exactinduct import verify
from exactinduct.prover.claims_file import bundled_theorems
from exactinduct.prover.output.verify import bundled_folder

THEOREMS = {entry.name: entry.statement for entry in bundled_theorems()}


def test_every_certificate_belongs_to_a_statement():
    folder = bundled_folder()
    names = {path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.json")}
    assert names == set(THEOREMS)


@pytest.mark.parametrize("name", THEOREMS)
def test_the_certificate_proves_the_statement_and_enumeration_agrees(name):
    (check,) = verify(bundled_folder() / f"{name}.json")
    assert check, check.problem
    for field in ("claim", "where", "reals", "definitions"):
        assert getattr(check.statement, field) == getattr(THEOREMS[name], field)
    assert assert_true(check.statement, 3)
