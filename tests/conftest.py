import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from exactinduct.cli.main import main


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("eval", "1/3")` has `.status`, `.out` and `.err`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent
