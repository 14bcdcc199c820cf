"""All that the mathematics of a caption can hold, once it has been read."""

from typing import NamedTuple

from exactinduct.language.latex import SIGNS

# Each command, and its sign.
BRACKETS = {sign: sign for sign in "()[]"} | {r"\{": "{", r"\}": "}", r"\mid": "∣"}
BRACKETS |= {r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉"}
# Each sign, and its command.
IN_LATEX = SIGNS | {sign: command for command, sign in BRACKETS.items()}
IN_LATEX |= {"≤": r"\leq", "≥": r"\geq", "%": r"\%", " ": r"\quad", "ε": r"\varepsilon"}
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "overline": "\u0305"}


class Glyph(NamedTuple):
    """`kind` is letter, word or sign, or else _, ^ or a command that takes `parts`."""

    kind: str
    text: str = ""
    parts: tuple[tuple["Glyph", ...], ...] = ()


Glyphs = tuple[Glyph, ...]
