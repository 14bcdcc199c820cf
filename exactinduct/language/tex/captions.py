"""The mathematics of a caption, sign by sign. It need not be a formula that has a value."""

import re
from collections.abc import Iterator
from functools import lru_cache

from exactinduct.errors import ExactInductError
from exactinduct.language.glyphs import ACCENTS, BRACKETS, IN_LATEX, Glyph, Glyphs
from exactinduct.language.greek import GREEK
from exactinduct.language.latex import SIGNS
from exactinduct.language.tex.cursor import Cursor
from exactinduct.language.tex.groups import WORDS, Tokens, grouped
from exactinduct.language.tex.macros import Macros, RefusalError, Token

_SIGNS = {command: sign for sign, command in (*IN_LATEX.items(), *SIGNS.items())}
_SIGNS |= {"<=": "≤", ">=": "≥", "!=": "≠", r"\dots": "…", r"\lvert": "|", r"\rvert": "|"}
_SIGNS |= {sign: sign for sign in (*"+=/,.;:!0123456789o", *SIGNS)}
_NAMED = ("Pr", "log", "ln", "exp", "min", "max", "lim", "sin", "cos", "tan", "sup", "inf")
_FONTS = (r"\mathbf", r"\mathbb", r"\mathcal", r"\boldsymbol", r"\bm")
_ARITIES = {"frac": 2, "binom": 2, "sqrt": 1} | dict.fromkeys(ACCENTS, 1)


@lru_cache(maxsize=1024)
def read_glyphs(latex: str) -> Glyphs | str:
    """The glyphs, or why there are none. Brackets need not match, as in [0, 1)."""
    try:
        tokens = [
            token._replace(text="bracket", word=BRACKETS[token.text])
            if token.text in BRACKETS
            else token
            for token in Macros().tokens(latex)
            if token.text not in (r"\left", r"\right")
        ]
        return tuple(_glyphs(grouped(tokens))) or "it is empty"
    except ExactInductError as error:
        return str(error)


def _glyphs(tokens: Tokens) -> Iterator[Glyph]:
    cursor = Cursor(tokens, Token("", 0))
    while cursor.peek().text:
        if cursor.at and cursor.peek().text in ("_", "^"):
            for kind, script in zip("_^", cursor.scripts(), strict=True):
                yield from [Glyph(kind, "", (tuple(_glyphs(script)),))] if script else ()
            continue
        before, token = cursor.peek(-1), cursor.take()
        name = token.text.removeprefix("\\")
        if token.text == "{" or token.text in _FONTS:
            inside = tuple(_glyphs(token.inside if token.text == "{" else cursor.argument()))
            if cursor.peek().text in ("_", "^") and (not inside or inside[-1].kind in "_^"):
                raise _unknown(cursor.peek())
            yield from inside
        elif name in _ARITIES and cursor.peek().text != "bracket":
            parts = [tuple(_glyphs(cursor.argument())) for _ in range(_ARITIES[name])]
            if not all(parts):
                raise _unknown(token)
            yield Glyph(name, "", tuple(parts))
        elif token.text in WORDS and re.fullmatch(r"[\w ,.;:/-]+", token.word, re.ASCII):
            pads = [
                " " * (token.text == r"\text" and t.text.isalnum() and not t.word)
                for t in (before, cursor.peek())
            ]
            yield Glyph("word", pads[0] + token.word + pads[1])
        elif name in _NAMED:
            yield Glyph(
                "word", name + " " * (len(cursor.peek().text) == 1 and cursor.peek().text.isalnum())
            )
        elif token.text == "bracket":
            yield Glyph("sign", token.word)
        elif re.fullmatch("[A-Za-z]", token.text):
            yield Glyph("letter", token.text)
        elif sign := _SIGNS.get(token.text):
            yield Glyph("letter" if sign in GREEK and sign.islower() else "sign", sign)
        else:
            raise _unknown(token)


def _unknown(token: Token) -> RefusalError:
    return RefusalError(token, f"cannot print {token.text[:40]} here")
