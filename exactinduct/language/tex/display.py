"""The statements of a display: its rows joined into chains, and its side conditions."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from exactinduct.language import tree
from exactinduct.language.definitions import Definition
from exactinduct.language.tex.doubts import check_constants, unexpected, without_stops
from exactinduct.language.tex.formula import Reader
from exactinduct.language.tex.groups import RELATIONS, Tokens, spelling, split
from exactinduct.language.tex.macros import RefusalError, Token
from exactinduct.language.tex.sets import DOTS, Range, read_list, read_set
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression, Relation

_JOINING = (*RELATIONS, "+", r"\cdot", r"\times")
_OPERATORS = (*_JOINING, "-", "/")
# An empty group beside one of these only keeps the spacing.
_SPACED = {"&", *_OPERATORS}
_IF = re.compile(r"[,;]? ?(if|for( all| any| every| each)?|when(ever)?|where|provided( that)?),?")
_AND = re.compile(r"[,;]|[,;]? ?and")
_REMARK = re.compile(
    r"\(?(by|using|from|since|because)\b"
    r"|(?!.*\b(?:if|for|when|where|unless)\b).*\b"
    r"(theorem|lemma|identity|inequality|rule|formula|definition|hypothesis|symmetry)\b"
)
# The gap before a piece that more than a comma sets apart.
_APART = r"\quad"
START = Token("", 0)


class Part(NamedTuple):
    """A chain. `role` is "claim", "condition" or, if it may be either, "".

    It `is_said_apart` if a word such as "for", or brackets, made it a condition.
    `sorts` has each variable that it says is "integer" or "real".
    """

    links: list[Relation]
    role: str
    token: Token
    is_said_apart: bool
    sorts: tuple[tuple[str, str], ...] = ()


def read_display(tokens: Tokens, definitions: Mapping[str, Definition]) -> Expression | list[Part]:
    return read_pieces(list(pieces_of(tokens)), definitions)


def read_pieces(
    pieces: list[tuple[Tokens, str]], definitions: Mapping[str, Definition]
) -> Expression | list[Part]:
    if not pieces or not pieces[0][0]:
        raise RefusalError(START, "the formula is empty")
    reader = Reader(definitions)
    result: Expression | list[Part]
    if len(pieces) == 1 and not _is_statement(pieces[0][0]):
        result = reader.whole(pieces[0][0], START._replace(text="{"))
        sides = [result]
    else:
        result = list(_parts(reader, pieces))
        sides = [link for part in result for link in part.links]
    reader.settle()
    check_constants(sides, tuple(token for piece, _ in pieces for token in piece))
    return result


def pieces_of(tokens: Tokens) -> Iterator[tuple[Tokens, str]]:
    """Each stretch between commas, wide spaces and words, with its role if that is plain."""
    for statement in _statements(tokens):
        piece: list[Token] = []
        role, separator, last_role = "claim", ",", ""
        for token in (*statement, Token(",", 0)):
            words = token.word.lower() if token.text == r"\text" else ""
            is_if = bool(_IF.fullmatch(words)) or token.text == r"\forall"
            if not (is_if or _AND.fullmatch(words) or token.text in (",", ";", r"\quad")):
                piece.append(token if piece or separator == "," else token._replace(gap=_APART))
                continue
            if len(piece) == 1 and piece[0].text == "(" and _is_statement(piece[0].inside):
                yield from ((part, "condition") for part, _ in pieces_of(piece[0].inside))
                last_role = "condition"
            elif piece:
                yield tuple(piece), role
                last_role = role
            if is_if:
                role = "condition"
            elif words.endswith("and") and last_role == "claim" and role != "condition":
                role = "claim"
            elif piece and role == "claim":
                role = ""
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
        start, is_apart = tokens[0], role == "condition"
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
                yield Part(
                    span.links(member), role or "condition" * is_bound, token, is_apart, sorts
                )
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
        yield Part([*shared, *links], role or "condition" * _is_bound(links), start, is_apart)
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
    """Whether it only bounds a variable, as n >= 1 and |x| < 1 do, and x >= x^2 does not."""

    def is_bounded(node: Expression, by: Expression) -> bool:
        if isinstance(node, tree.Call) and node.function == "Abs":
            node = node.arguments[0]
        return isinstance(node, tree.Variable) and node.name not in tree.free_variables(by)

    return all(
        link.operator != "=="
        and (is_bounded(link.left, link.right) or is_bounded(link.right, link.left))
        for link in links
    )
