"""The statements of a display: its rows joined into chains, and its side conditions."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from exactinduct.language import tree
from exactinduct.language.definitions import Definition
from exactinduct.language.tex.cursor import Cursor, letter_of, subscripted
from exactinduct.language.tex.doubts import unexpected, without_stops
from exactinduct.language.tex.formula import Reader
from exactinduct.language.tex.groups import RELATIONS, Tokens, spelling, split
from exactinduct.language.tex.macros import RefusalError, Token
from exactinduct.language.tex.names import POCHHAMMER, SEPARATORS
from exactinduct.language.tex.sets import DOTS, Range, read_list, read_set
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression, Relation

_JOINING = (*RELATIONS, "+", r"\cdot", r"\times")
_OPERATORS = (*_JOINING, "-", "/")
# An empty group beside one of these only keeps the spacing.
_SPACED = {"&", *_OPERATORS}
_IF = re.compile(r"[,;]? ?(if|for( all| any| every| each)?|when(ever)?|provided( that)?),?")
_AND = re.compile(r"[,;]|[,;]? ?and")
_REMARK = re.compile(
    r"\(?(by|using|from|since|because)\b"
    r"|(?!.*\b(?:if|for|when|where|unless)\b).*\b"
    r"(theorem|lemma|identity|inequality|rule|formula|definition|hypothesis|symmetry)\b"
)
# The gap before a piece that more than a comma sets apart.
_APART = r"\quad"
_START = Token("", 0)


class Part(NamedTuple):
    """A chain. `role` is "claim", "condition" or, if it may be either, "".

    `sorts` has each variable that it says is "integer" or "real".
    """

    links: list[Relation]
    role: str
    token: Token
    sorts: tuple[tuple[str, str], ...] = ()


class Head(NamedTuple):
    """The left side of a definition. A letter in `subscripts` may be a label instead."""

    stem: str
    name: str
    subscripts: tuple[str, ...]
    arguments: tuple[str, ...]


def read_display(tokens: Tokens, definitions: Mapping[str, Definition]) -> Expression | list[Part]:
    return _read(list(_pieces(tokens)), definitions)


def _read(
    pieces: list[tuple[Tokens, str]], definitions: Mapping[str, Definition]
) -> Expression | list[Part]:
    if not pieces or not pieces[0][0]:
        raise RefusalError(_START, "the formula is empty")
    reader = Reader(definitions)
    result: Expression | list[Part]
    if len(pieces) == 1 and not _is_statement(pieces[0][0]):
        result = reader.whole(pieces[0][0], _START._replace(text="{"))
        sides = [result]
    else:
        result = list(_parts(reader, pieces))
        sides = [link for part in result for link in part.links]
    reader.settle()
    _check_constants(sides, tuple(token for piece, _ in pieces for token in piece))
    return result


def read_definition(
    tokens: Tokens, definitions: Mapping[str, Definition]
) -> tuple[Tokens, Expression]:
    """Its head, and its body, which is undefined where a condition beside it fails."""
    same = tuple(token._replace(text="=") if token.text == r"\equiv" else token for token in tokens)
    pieces = list(_pieces(same)) or [((), "")]
    sides = split(pieces[0][0], *RELATIONS)
    signs = [token.text for token in pieces[0][0] if token.text in RELATIONS]
    advice = "write one definition, as in f(y) = ..., with a single ="
    body = _read([(sides[1], "")], definitions) if signs == ["="] else []
    if isinstance(body, list):
        raise RefusalError(_START, advice)
    parts = _read(pieces[1:], definitions) if pieces[1:] else []
    if not isinstance(parts, list):
        raise RefusalError(pieces[1][0][0], advice)
    links: list[Expression] = []
    for part in parts:
        if part.role != "condition":
            raise RefusalError(part.token, advice)
        whole = [tree.Variable(name) for name, sort in part.sorts if sort == "integer"]
        links += [*part.links, *(Relation(tree.Call("floor", (x,)), "==", x) for x in whole)]
    if links:
        condition = tree.Connective("&", tuple(links)) if links[1:] else links[0]
        body = tree.Piecewise((body,), (condition,))
    return sides[0], body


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
            if len(piece) == 1 and piece[0].text == "(" and _is_statement(piece[0].inside):
                yield from ((part, "condition") for part, _ in _pieces(piece[0].inside))
            elif piece:
                yield tuple(piece), role
            if is_if or (piece and role == "claim"):
                role = "condition" if is_if else ""
            piece, separator = [], token.text


def _is_statement(tokens: Tokens) -> bool:
    return bool(split(tokens, *RELATIONS, r"\in")[1:])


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
    """What is said of b in a, b > 0 is said of a as well."""
    waiting: list[tuple[Expression, Token]] = []
    pending, last = pieces[::-1], None
    while pending:
        tokens, role = pending.pop()
        start = tokens[0]
        if not _is_statement(tokens):
            waiting.append((reader.whole(tokens, start), start))
            continue
        if found := _membership(reader, tokens, pending):
            members, span = [*waiting, (reader.whole(found[0], start), start)], found[1]
            for member, token in members:
                is_bound = isinstance(member, tree.Variable)
                if not is_bound and (span.sort or waiting):
                    raise RefusalError(token, "only a variable can be said to lie in this set")
                sorts = ((to_text(member), span.sort),) if span.sort else ()
                yield Part(span.links(member), role or "condition" * is_bound, token, sorts)
            waiting, last = [], None
            continue
        links = reader.chain(tokens, start)
        first = links[0]
        if last and start.gap != _APART and _is_half(last, "right") and _is_half(links, "left"):
            raise RefusalError(start, "this may bound each variable on one side or on both")
        for name, token in waiting:
            if links[1:] or not all(isinstance(x, tree.Variable) for x in (name, first.left)):
                raise RefusalError(token, "expected a comparison with =, <, ≤, > or ≥")
        shared = [Relation(name, first.operator, first.right) for name, _ in waiting]
        yield Part([*shared, *links], role or "condition" * _is_bound(links), start)
        waiting, last = [], links
    if waiting:
        raise unexpected(waiting[-1][1]._replace(text=",", word=""))


def _membership(
    reader: Reader, tokens: Tokens, pending: list[tuple[Tokens, str]]
) -> tuple[Tokens, Range] | None:
    r"""x \in S, or k = 0, 1, ..., n, whose further pieces it takes."""
    member, *sets = split(tokens, r"\in")
    if len(sets) == 1:
        return member, read_set(reader, sets[0], tokens[len(member)])
    member, *items = split(tokens, "=")
    items += takewhile(lambda piece: not _is_statement(piece), (x for x, _ in pending[:-7:-1]))
    count = next((at for at, item in enumerate(items) if spelling(item) in DOTS), 0)
    if len(split(tokens, *RELATIONS)) != 2 or member == tokens or not count:
        return None
    if span := read_list(reader, items := items[: count + 2], tokens[0]):
        del pending[1 - len(items) :]
    return span and (member, span)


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
