"""Claims files: definitions, lemmas and claims, in TOML."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from exactinduct import limits
from exactinduct.errors import ExactInductError, InputError
from exactinduct.kernel.statement import Statement
from exactinduct.language import tree
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.vocabulary import suggestion
from exactinduct.prover.api import Session
from exactinduct.prover.output.verify import bundled_folder
from exactinduct.prover.result import Result
from exactinduct.text_io import PathLike, read_text

_TABLES = ("definitions", "lemma", "claim")
_FIELDS = ("name", "claim", "steps", "where", "real", "note")
# A name is also the name of a certificate's file.
_NAME = re.compile(r"\w[\w.-]{0,99}")


class Entry(NamedTuple):
    name: str
    statement: Statement
    note: str
    is_lemma: bool


def read_claims(path: PathLike) -> list[Entry]:
    """The lemmas of a file, and then its claims, each with the definitions that it uses."""
    try:
        data = tomllib.loads(read_text(path, limits.CERTIFICATE_BYTES))
        _only(data, _TABLES)
        definitions = data.get("definitions", {})
        if not isinstance(definitions, dict) or not _are_texts(definitions.values()):
            raise InputError('[definitions] must hold lines such as "f(y)" = "y + 1"')
        entries = [
            _entry(record, f"{kind}-{place}", definitions, kind == "lemma")
            for kind in _TABLES[1:]
            for place, record in enumerate(_records(data, kind), 1)
        ]
    except (tomllib.TOMLDecodeError, RecursionError, ExactInductError) as error:
        raise InputError(f"{path}: {error}") from None
    names = [entry.name.lower() for entry in entries]
    if not entries or len(set(names)) < len(names):
        raise InputError(
            f"{path}: " + ("a name is used twice" if entries else "there is no [[claim]]")
        )
    return entries


def prove_each(path: PathLike, timeout: float) -> Iterator[tuple[str, Result]]:
    """The results for a claims file, or for all in a folder. All are read before any is proved."""
    for entries in _groups(Path(path)):
        session = Session()
        for entry in entries:
            yield entry.name, session.prove(entry.statement, timeout, keep=entry.is_lemma)


def prove_file(path: PathLike, timeout: float = limits.PROOF_SECONDS) -> dict[str, Result]:
    """The result for each name in a claims file. `timeout` is for each claim."""
    return dict(prove_each(path, timeout))


def bundled_theorems() -> list[Entry]:
    """The statements of the theorems that ship with the package, named as `file/name`."""
    return [entry for entries in _groups(bundled_folder()) for entry in entries]


def _groups(path: Path) -> list[list[Entry]]:
    if not path.is_dir():
        return [read_claims(path)]
    if not (files := sorted(path.glob("*.toml"))):
        raise InputError(f"{path}: the folder holds no .toml claims files")
    return [[e._replace(name=f"{file.stem}/{e.name}") for e in read_claims(file)] for file in files]


def _only(record: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in record:
        if key not in known:
            raise InputError(f"unknown key {key[:40]!r}{suggestion(key, known)}")


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def _records(data: Mapping[str, Any], kind: str) -> list[dict[str, Any]]:
    records = data.get(kind, [])
    if not isinstance(records, list) or not all(isinstance(row, dict) for row in records):
        raise InputError(f"begin each {kind} with a line [[{kind}]]")
    return records


def _entry(
    record: Mapping[str, Any], default: str, definitions: Mapping[str, str], is_lemma: bool
) -> Entry:
    name, real, steps = record.get("name", default), record.get("real", []), record.get("steps", [])
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InputError(f"{default}: a name may hold letters, digits, '-', '_' and '.'")
    try:
        _only(record, _FIELDS)
        real = real.replace(",", " ").split() if isinstance(real, str) else real
        texts = [record.get(key, "") for key in ("claim", "where", "note")]
        if not (
            isinstance(real, list) and isinstance(steps, list) and _are_texts(texts + real + steps)
        ):
            raise InputError("claim, where and note are strings; real and steps are lists of them")
        if bool(steps) == bool(texts[0]):
            raise InputError("give either claim or steps")
        claim = " ".join((texts[0] or " == ".join(steps)).split())
        used = _used(Statement(claim, texts[1], real, definitions))
        return Entry(name, Statement(claim, texts[1], real, used), texts[2], is_lemma)
    except ExactInductError as error:
        raise InputError(f"{name}: {error}") from None


def _used(statement: Statement) -> dict[str, str]:
    def calls(node: tree.Expression) -> set[str]:
        return {part.function for part in tree.walk(node) if isinstance(part, tree.Call)}

    texts = (statement.claim, statement.where)
    links = (link for text in texts for link in parse_relations(text, statement.functions))
    names = set().union(*(calls(link.left) | calls(link.right) for link in links))
    kept = {}
    for name, (head, body) in reversed(
        [*zip(statement.functions, statement.definitions.items(), strict=True)]
    ):
        if name in names:
            kept[head] = body
            names |= calls(parse(body, statement.functions))
    return dict(reversed(kept.items()))
