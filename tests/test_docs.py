"""Every example in the README and the manual runs, and prints what the page shows."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from exactinduct import limits
from exactinduct.language import vocabulary
from exactinduct.prover.claims_file import bundled_theorems

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands(page, cli, scratch):
    examples = re.split(r"^\$ ", "".join(blocks(page, "console")).replace("\\\n", ""), flags=re.M)
    assert examples[0] == ""
    for example in examples[1:]:
        command, _, expected = example.partition("\n")
        program, *words = shlex.split(command)
        assert program == "exactinduct"
        result = cli(*words)
        assert result.status != 2, result.err
        matches = doctest.OutputChecker().check_output(expected, result.out, FLAGS)
        assert matches, f"{command}\n{result.out}"


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python(page, scratch):
    source = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert attempted
    assert not failed


def test_links_lead_somewhere():
    targets = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#\s]+)[^)\s]*\)", page.read_text("utf-8"))
    ]
    assert targets
    assert [target for target in targets if not target.exists()] == []


def test_every_word_and_every_limit_is_documented():
    language = "".join(page.read_text("utf-8") for page in PAGES)
    names = [*vocabulary.FUNCTIONS, *vocabulary.CONSTANTS, *vocabulary.BINDERS]
    assert [name for name in names if not re.search(rf"`{name}\b", language)] == []
    rows = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    stated = {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
    missing = [
        n for n, value in stated.items() if not any(f"`{n}`" in r and value in r for r in rows)
    ]
    assert missing == []


def test_the_map_of_equations_names_real_theorems():
    named = re.findall(r"`(\w+/[\w-]+)`", (ROOT / "docs" / "equations.md").read_text("utf-8"))
    assert len(named) > 20
    assert set(named) - {entry.name for entry in bundled_theorems()} == set()
