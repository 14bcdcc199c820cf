"""The one reader of TOML, for claims files and manuscripts. It loads none of the prover."""

import tomllib
from collections.abc import Sequence
from typing import Any

from exactinduct.errors import InputError, LimitError, brief, located
from exactinduct.language.vocabulary import suggestion

CLAIM_KEYS = ("name", "at", "claim", "steps", "where", "real", "integer", "note")
_LONGEST_BARE_BITS = 10_000


class Record:
    """A TOML table with known keys. Every value is read as text."""

    def __init__(self, fields: dict[str, Any], keys: Sequence[str], name: str = "") -> None:
        for key in fields:
            if key not in keys:
                hint = suggestion(key, keys) or f"; the keys are {', '.join(keys)}"
                raise InputError(f"unknown key {brief(key)!r}{hint}")
        self._fields, self.name = fields, name

    def text(self, key: str, default: str = "") -> str:
        return _as_text(key, self._fields.get(key, default))

    def texts(self, key: str) -> list[str]:
        """One text or a list of them."""
        given = self._fields.get(key, [])
        return [_as_text(key, item) for item in (given if isinstance(given, list) else [given])]

    def table(self, key: str, example: str) -> dict[str, str]:
        given = self._fields.get(key, {})
        if not isinstance(given, dict):
            raise InputError(f"write {key} as {example}")
        return {name: _as_text(name, value) for name, value in given.items()}

    def records(
        self, kind: str, keys: Sequence[str], required: Sequence[str] = ()
    ) -> list["Record"]:
        """Each [[kind]], named by its kind and its position."""
        listed = self._fields.get(kind, [])
        if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
            raise InputError(f"start each {kind} with [[{kind}]]")
        records = []
        for position, fields in enumerate(listed, 1):
            with located(name := f"{kind} {position}"):
                records.append(record := Record(fields, keys, name))
                for key in required:
                    if not "".join(record.texts(key)[:1]).strip():
                        raise InputError(f"{key} is missing")
        return records


def read_toml(text: str, keys: Sequence[str]) -> Record:
    """The whole file. A float is kept as it was typed: 0.960 shows three places."""
    try:
        fields = tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise LimitError("the file is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    return Record(fields, keys)


def _as_text(key: str, value: Any) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise InputError(f"{brief(key)} must be text or a number")
    if isinstance(value, int) and value.bit_length() > _LONGEST_BARE_BITS:
        raise InputError(f"{brief(key)} is too long for a bare number; put it in quotes")
    return str(value)
