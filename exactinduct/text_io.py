"""Text in, and whole files out."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from exactinduct import limits
from exactinduct.errors import InputError, LimitError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike, most_bytes: int | None = None) -> str:
    """A UTF-8 file, or standard input for `-`."""
    most_bytes = most_bytes or limits.FILE_BYTES
    if str(path) == "-":
        data = sys.stdin.buffer.read(most_bytes + 1)
    else:
        with open(path, "rb") as stream:
            data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise LimitError(f"{path} is past the limit of {most_bytes:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text; save it as UTF-8 (in a spreadsheet, CSV UTF-8)"
        ) from None


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` only if the block ends without error.

    The draft has no name, so that a process that is killed leaves nothing behind.
    """
    given, target = Path(path), Path(os.path.realpath(path))
    if given.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    is_device = given.exists() and not given.is_file()
    if not is_device and not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if not os.access(given if given.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    with tempfile.TemporaryFile(dir=None if is_device else target.parent) as draft:
        yield draft
        draft.seek(0)
        if is_device:
            with given.open("wb") as device:
                shutil.copyfileobj(draft, device)
        else:
            _replace(target, draft)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


def _replace(target: Path, draft: IO[bytes]) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".exactinduct-") as folder:
        finished = Path(folder) / target.name
        with finished.open("wb") as stream:
            shutil.copyfileobj(draft, stream)
        if target.exists():
            shutil.copymode(target, finished)
        finished.replace(target)
