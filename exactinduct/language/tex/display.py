"""The statements of a display: its rows joined into chains, and its side conditions."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from exactinduct.language import tree
from exactinduct.language.definitions import Definition
from exactinduct.language.tex.cursor import Cursor, letter_of, subscripted
from exactinduct.language.tex.doubts import unexpected, without_stops
from exactinduct.language.tex.formula import Reader
from exactinduct.language.tex.groups import RELATIONS, Tokens, spelling, split
from exactinduct.language.tex.macros import RefusalError, Token
from exactinduct.language.tex.names import POCHHAMMER, SEPARATORS
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression, Relation

_JOINING = (*RELATIONS, "+", r"\cdot", r"\times")
_OPERATORS = (*_JOINING, "-", "/")
# An empty group beside one of these only keeps the spacing.
_SPACED = {"&", *_OPERATORS}
_IF = re.compile(r"[,;]? ?(if|for( all| any| every| each)?|when(ever)?|provided( that)?),?")
_AND = re.compile(r"[,;]|[,;]? ?and")
_REMARK = re.compile(r"\(?(by|using|from|since|because)\b")
# The gap before a piece that more than a comma sets apart.
_APART = r"\quad"
_START = Token("", 0)


class Part(NamedTuple):
    """An expression, or a chain. `role` is "claim", "condition" or, if it may be either, ""."""

    links: list[Relation]
    role: str
    token: Token


class Head(NamedTuple):
    """The left side of a definition. A letter in `subscripts` may be a label instead."""

    stem: str
    name: str
    subscripts: tuple[str, ...]
    arguments: tuple[str, ...]


def read_display(tokens: Tokens, definitions: Mapping[str, Definition]) -> Expression | list[Part]:
    reader, pieces = Reader(definitions), list(_pieces(tokens))
    if not pieces:
        raise RefusalError(_START, "the formula is empty")
    result: Expression | list[Part]
    if len(pieces) == 1 and not split(pieces[0][0], *RELATIONS)[1:]:
        result = reader.whole(pieces[0][0], _START._replace(text="{"))
        sides = [result]
    else:
        result = list(_parts(reader, pieces))
        sides = [link for part in result for link in part.links]
    reader.settle()
    _check_constants(sides, tokens)
    return result


def split_definition(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """Its head and its body. Conditions after it are left out: it holds wherever its body does."""
    same = tuple(token._replace(text="=") if token.text == r"\equiv" else token for token in tokens)
    pieces = list(_pieces(same)) or [((), "")]
    sides = split(pieces[0][0], *RELATIONS)
    signs = [token.text for token in pieces[0][0] if token.text in RELATIONS]
    if signs != ["="] or any(role == "claim" for _, role in pieces[1:]):
        raise RefusalError(_START, "write one definition, as in f(y) = ..., with a single =")
    return sides[0], sides[1]


def read_head(tokens: Tokens) -> Head:
    def names(parts: list[Tokens]) -> tuple[str, ...]:
        found = [Reader({}).whole(part, first) for part in parts]
        if not all(isinstance(node, tree.Variable) for node in found):
            raise refusal
        return tuple(map(to_text, found))

    cursor = Cursor(tokens, _START)
    first = cursor.peek()
    refusal = RefusalError(first, "the left side of a definition is written as f(y), a_n or (x)_n")
    base = cursor.take().inside if first.text == "(" else None
    stem = POCHHAMMER if base else cursor.stem()
    below, above = cursor.scripts()
    inside = cursor.take().inside if cursor.peek().text in ("(", "[") else None
    if not stem or above or cursor.peek().text or (base and (inside or not below)):
        raise refusal
    if base and below:
        return Head(stem, stem, (), names([base, below]))
    letters = tuple(letter_of(token) for token in below or () if token.text != ",")
    arguments = names(split(inside, *SEPARATORS)) if inside else ()
    if not (name := subscripted(stem, below)):
        raise refusal
    return Head(stem, name, letters if all(letters) else (), arguments)


def _pieces(tokens: Tokens) -> Iterator[tuple[Tokens, str]]:
    """Each stretch between commas, wide spaces and words, with its role if that is plain."""
    for statement in _statements(tokens):
        piece: list[Token] = []
        role, separator = "claim", ","
        for token in (*statement, Token(",", 0)):
            words = token.word.lower() if token.text == r"\text" else ""
            is_if = bool(_IF.fullmatch(words)) or token.text == r"\forall"
            if not (is_if or _AND.fullmatch(words) or token.text in (",", ";", r"\quad")):
                piece.append(token if piece or separator == "," else token._replace(gap=_APART))
                continue
            if len(piece) == 1 and piece[0].text == "(" and split(piece[0].inside, *RELATIONS)[1:]:
                yield from ((part, "condition") for part, _ in _pieces(piece[0].inside))
            elif piece:
                yield tuple(piece), role
            if is_if or (piece and role == "claim"):
                role = "condition" if is_if else ""
            piece, separator = [], token.text


def _statements(tokens: Tokens) -> list[list[Token]]:
    """A row that starts or follows an operator goes on with the one before."""
    while len(tokens) == 1 and (tokens[0].text == "{" or tokens[0].word == "array"):
        tokens = tokens[0].inside
    statements: list[list[Token]] = []
    for written in split(tokens, r"\\"):
        row = _row(written)
        if not row:
            continue
        first, last = row[0], statements[-1][-1].text if statements else ""
        if first.text == last and last in _OPERATORS:
            if last == "-":
                raise RefusalError(first, "this - may repeat the one that ends the row before")
            del row[0]
        is_whole = bool(split(row, *RELATIONS)[1:])
        is_aligned = first.text == "-" and (written[0].text in ("&", r"\quad") or not is_whole)
        if statements and (last in _OPERATORS or first.text in _JOINING or is_aligned):
            statements[-1] += row
        elif statements and first.text == "-" and not split(written, "&")[1:]:
            raise RefusalError(first, "this row may go on from the one before; align it with &")
        else:
            statements.append(row)
    return statements


def _row(tokens: Tokens) -> list[Token]:
    """Without alignment, a closing remark or an equation number. Columns are parted by \\quad."""
    row: list[Token] = []
    space = None
    for at, token in enumerate(tokens):
        near = {part.text for part in tokens[max(at - 1, 0) : at + 2]}
        if token.text == "{" and not token.inside and near & _SPACED and not near & {"^", "_"}:
            continue
        if token.text in ("&", r"\quad", r"\eqno"):
            space = token
            continue
        is_joined = not row or row[-1].text in _OPERATORS or token.text in _JOINING
        if space and not is_joined and not (space.text == "&" and token.text == "-"):
            row.append(space._replace(text=r"\quad"))
        if token.text == "=" and not token.gap and row and row[-1].text == "!" and row[-1].gap:
            raise RefusalError(token, r"!= may be a factorial or \ne")
        row.append(token)
        space = None
    row = list(without_stops(tuple(row)))
    if spelling(row[-2:-1]) == r"\quad" and _is_remark(row[-1]):
        return list(without_stops(tuple(row[:-1])))
    return row


def _is_remark(token: Token) -> bool:
    words = token.word if token.text == r"\text" else f"({spelling(token.inside)})"
    is_number = re.fullmatch(r"\((?:[A-Z]\.?)?[0-9.]+[a-z]?\)|\((?:\\cdot|\\star)+\)", words)
    return bool(is_number or _REMARK.match(words.lower()))


def _parts(reader: Reader, pieces: list[tuple[Tokens, str]]) -> Iterator[Part]:
    waiting: list[tuple[Expression, Token]] = []
    pending, last = pieces[::-1], None
    while pending:
        tokens, role = pending.pop()
        if not split(tokens, *RELATIONS)[1:]:
            waiting.append((reader.whole(tokens, tokens[0]), tokens[0]))
            continue
        links = _listed_range(reader, tokens, pending) or reader.chain(tokens, tokens[0])
        first = links[0]
        if last and tokens[0].gap != _APART and _is_half(last, "right") and _is_half(links, "left"):
            raise RefusalError(tokens[0], "this may bound each variable on one side or on both")
        for name, token in waiting:
            if links[1:] or not all(isinstance(x, tree.Variable) for x in (name, first.left)):
                raise RefusalError(token, "expected a comparison with =, <, ≤, > or ≥")
        shared = [Relation(name, first.operator, first.right) for name, _ in waiting]
        yield Part([*shared, *links], role or "condition" * _is_bound(links), tokens[0])
        waiting, last = [], links
    if waiting:
        raise unexpected(waiting[-1][1]._replace(text=",", word=""))


def _listed_range(
    reader: Reader, tokens: Tokens, pending: list[tuple[Tokens, str]]
) -> list[Relation]:
    """k = 0, 1, ..., n, whose further pieces it takes."""
    ahead = [spelling(piece) for piece, _ in pending[:-6:-1]]
    count = next((at for at, text in enumerate(ahead) if text in (r"\dots", "...")), None)
    if count is None or not re.fullmatch(r"\\?[A-Za-z]+=[0-9]{1,9}", spelling(tokens)):
        return []
    start = int(spelling(tokens).partition("=")[2])
    if ahead[:count] != [str(start + 1 + step) for step in range(count)]:
        return []
    del pending[-count - 1 :]
    (link,) = reader.chain(tokens, tokens[0])
    links = [Relation(link.right, "<=", link.left)]
    if pending and not split(pending[-1][0], *RELATIONS)[1:]:
        links.append(Relation(link.left, "<=", reader.whole(pending.pop()[0], tokens[0])))
    return links


def _is_half(links: list[Relation], side: str) -> bool:
    """Either half of 0 < a, b < 1."""
    link = links[0]
    name, bound = (link.left, link.right) if side == "left" else (link.right, link.left)
    is_rising = not links[1:] and link.operator in ("<", "<=") and isinstance(name, tree.Variable)
    return is_rising and (side == "left" or not tree.free_variables(bound))


def _is_bound(links: list[Relation]) -> bool:
    """Whether it only bounds a variable, as n >= 1 and |x| < 1 do."""

    def is_variable(node: Expression) -> bool:
        is_size = isinstance(node, tree.Call) and node.function == "Abs"
        return isinstance(tree.children(node)[0] if is_size else node, tree.Variable)

    return all(
        link.operator != "==" and (is_variable(link.left) or is_variable(link.right))
        for link in links
    )


def _check_constants(sides: list[Expression], tokens: Tokens) -> None:
    """Letters that are a constant to some authors and a variable to others."""
    nodes = [node for side in sides for node in tree.walk(side)]
    free = frozenset().union(*map(tree.free_variables, sides))
    functions = {node.function for node in nodes if isinstance(node, tree.Call)}
    powers = [node for node in nodes if isinstance(node, tree.Call) and node.function == "exp"]
    doubts = {
        "i": "i" in free and any("i" in tree.free_variables(node) for node in powers),
        r"\gamma": "gamma" in free and not functions.isdisjoint({"harmonic", "digamma", "log"}),
        r"\pi": any(isinstance(node, tree.Add) and to_text(node) == "1 - pi" for node in nodes),
    }
    pending = list(reversed(tokens))
    while pending and any(doubts.values()):
        token = pending.pop()
        if doubts.get(token.text):
            problem = f"{token.text} may be the constant or a variable; use another letter"
            raise RefusalError(token, problem)
        pending += reversed(token.inside)
