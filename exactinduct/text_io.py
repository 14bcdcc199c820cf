"""Text in, and whole files out."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import IO, NamedTuple

from exactinduct import limits
from exactinduct.errors import InputError, LimitError

PathLike = str | os.PathLike[str]

# In order of preference: bytes that are valid UTF-8 are valid cp1252 too, but never meant so.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MOST_LINKS = 40


class Saved(NamedTuple):
    """A file's text, and how it was encoded."""

    text: str
    encoding: str
    data: bytes


def read_bytes(path: PathLike, most_bytes: int | None = None) -> bytes:
    """A file, or standard input for `-`."""
    most_bytes = most_bytes or limits.FILE_BYTES
    if str(path) == "-":
        data = sys.stdin.buffer.read(most_bytes + 1)
    else:
        with open(path, "rb") as stream:
            data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise LimitError(f"{path} is past the limit of {most_bytes:,} bytes")
    return data


def read_text(path: PathLike, most_bytes: int | None = None) -> str:
    """A file in a format that prescribes UTF-8, as JSON and TOML do."""
    try:
        return read_bytes(path, most_bytes).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def read_saved(path: PathLike) -> Saved:
    """A file as a spreadsheet or an editor saved it: in UTF-8, UTF-16 or cp1252."""
    from charset_normalizer import from_bytes

    data = read_bytes(path)
    # A table is not prose, so no reading is too disorderly to count.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not readings:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or cp1252; save it as UTF-8")
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    return Saved(str(reading), reading.encoding, data)


def encoded_like(saved: Saved, text: str) -> bytes:
    """`text` in the encoding of a file, after any byte order mark that the file had."""
    encoding = saved.encoding
    if encoding == "utf_16":
        encoding += "_le" if saved.data.startswith(b"\xff") else "_be"
    return saved.data.removesuffix(saved.text.encode(encoding)) + text.encode(encoding)


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` only if the block ends without error.

    The draft has no name, so that a process that is killed leaves nothing behind. A device, a pipe
    or a name such as /dev/stdout is written to, and never replaced.
    """
    given, target = Path(path), Path(os.path.realpath(path))
    if given.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    descriptor = _descriptor(given)
    is_stream = descriptor is not None or (given.exists() and not given.is_file())
    if not is_stream and not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if descriptor is None and not os.access(given if given.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    with tempfile.TemporaryFile(dir=None if is_stream else target.parent) as draft:
        yield draft
        if not is_stream:
            _replace(target, draft)
        elif descriptor is None:
            _copy(draft, given)
        else:
            sys.stdout.flush()
            _copy(draft, os.dup(descriptor))


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


def _descriptor(path: Path) -> int | None:
    """The open file of this process that the path, or a link on the way from it, stands for."""
    for _ in range(_MOST_LINKS):
        place = os.path.join(os.path.realpath(path.parent), path.name)
        if found := re.fullmatch(
            rf"/(?:dev|proc/{os.getpid()}(?:/task/\d+)?)/fd/(\d{{1,9}})", place
        ):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _copy(draft: IO[bytes], file: Path | int) -> None:
    draft.seek(0)
    with open(file, "wb") as stream:
        shutil.copyfileobj(draft, stream)


def _replace(target: Path, draft: IO[bytes]) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".exactinduct-") as folder:
        finished = Path(folder) / target.name
        _copy(draft, finished)
        if target.exists():
            old, new = target.stat(), finished.stat()
            try:
                if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                    os.chown(finished, old.st_uid, old.st_gid)
            except PermissionError:
                # Another's file keeps its owner only if it is written in place.
                finished.unlink()
                _copy(draft, target)
                return
            shutil.copymode(target, finished)
        finished.replace(target)
