"""The rows of the files in `tests/data`."""

import json
from pathlib import Path


def load(name):
    lines = (Path(__file__).parent / "data" / f"{name}.jsonl").read_text("utf-8").splitlines()
    assert lines, f"{name} has no cases"
    return [json.loads(line) for line in lines]
