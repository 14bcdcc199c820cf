"""The Coq sources in this package. A file holds only the paragraphs of them that it needs."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

LIBRARY = tuple(
    f"library/{name}"
    for name in ("basics", "algebra", "sums", "powers", "gamma", "others", "generic")
)
_NAME = re.compile(r"[A-Za-z]\w*")
_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
_DEFINED = re.compile(r"^(?:Lemma|Definition|Fixpoint) (\w+)", re.MULTILINE)
_ALWAYS = re.compile(r"^(?:Require|Record|Inductive|Class|Notation|Ltac) ", re.MULTILINE)
_DECLARED = re.compile(r"(?:Record|Definition|Fixpoint|Class|Lemma|:=|[{;])\s+([A-Za-z]\w*)")


@cache
def source(name: str) -> str:
    return files(__package__).joinpath(f"{name}.v").read_text("utf-8")


def needed_from(names: Iterable[str], text: str) -> str:
    """The paragraphs of some sources that a text rests on."""
    needed, kept = set(_NAME.findall(text)), []
    for paragraph in [part for name in names for part in source(name).split("\n\n")][::-1]:
        defined = _DEFINED.findall(paragraph)
        if not defined or needed.intersection(defined) or _ALWAYS.search(paragraph):
            needed.update(_NAME.findall(_COMMENT.sub("", paragraph)))
            kept.append(paragraph.strip())
    return "\n\n".join(kept[::-1]) + "\n"


def declared_in(name: str) -> list[str]:
    """At least every name that a source declares, constructors and fields included."""
    return _DECLARED.findall(source(name))
