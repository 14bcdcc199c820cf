"""The checks that refuse a notation on which authors disagree, and the words of each refusal."""

from flint import fmpq

from exactinduct.language import tree
from exactinduct.language.latex import is_monomial
from exactinduct.language.tex.context import Context, Factor
from exactinduct.language.tex.cursor import Cursor
from exactinduct.language.tex.groups import Tokens, spelling, split
from exactinduct.language.tex.macros import RefusalError, Token
from exactinduct.language.text import to_text
from exactinduct.language.tree import Expression

_E_SQUARED = tree.Call("exp", (tree.Number(fmpq(2)),))
_NOT_EXACT = "only =, <, ≤, >, ≥ and ≠ can be checked"
_REASONS = {
    r"\dots": r"the dots leave the pattern to be guessed; write a \sum or a \prod",
    r"\to": r"write a limit with \lim",
    r"\pm": r"\pm stands for two formulas; write each",
    "'": "a prime may be a derivative or part of a name",
    ",": r"unexpected comma; write 1000 or 1\,000, and 0.5",
    r"\quad": "a wide space parts two formulas here",
} | dict.fromkeys([r"\approx", r"\sim", r"\simeq", r"\propto", r"\equiv", "≈"], _NOT_EXACT)


def without_stops(tokens: Tokens) -> Tokens:
    """Without the punctuation of the sentence, or the space at either end."""
    start, end = 0, len(tokens)
    while end and spelling(tokens[end - 1 : end]) in (",", ".", ";", r"\quad", "&", r"\\"):
        end -= 1
    if spelling(tokens[end : end + 2]) == "..":
        raise RefusalError(tokens[end], _REASONS[r"\dots"])
    while start < end and tokens[start].text == r"\quad":
        start += 1
    return tokens[start:end]


def unexpected(token: Token) -> RefusalError:
    if token.text == r"\begin":
        return RefusalError(token, f"the environment {token.word} cannot be read here")
    if token.word:
        return RefusalError(token, f"the words {token.word[:40]!r} cannot be read as mathematics")
    shown = token.text[:40] if token.text.isprintable() else ascii(token.text)
    problem = f"cannot read {shown} here" if shown[1:].isalpha() else f"unexpected {shown}"
    return RefusalError(token, _REASONS.get(token.text, problem))


def check_outside(
    context: Context,
    term: Expression,
    earlier: list[tuple[tree.Binder, Token]],
    last: list[tuple[tree.Binder, Token]],
) -> None:
    """An operator reaches to the end of its term. `last` are those of the term before."""
    free = tree.free_variables(term).difference(context.indices) if earlier else frozenset()
    doubts = [token for binder, token in earlier if binder.index in free]
    doubts += [token for binder, token in last if is_monomial(binder.body) and is_monomial(term)]
    if doubts:
        problem = f"{doubts[0].text} may reach beyond its first term; add brackets"
        raise RefusalError(doubts[0], problem)


def check_juxtaposed(before: Factor, after: Factor, cursor: Cursor) -> None:
    if before.joint == "/":
        raise RefusalError(after.token, r"this may stand above or below the /; write \frac")
    integral = before.value if before.token.text == r"\int" else None
    if isinstance(integral, tree.Binder) and integral.index in tree.free_variables(after.value):
        raise RefusalError(after.token, "write the differential after the whole integrand")
    follows_number = before.token.text.isdigit() and _is_numeral(before.value)
    if follows_number and after.token.text == r"\frac" and _is_ratio(after.value):
        raise RefusalError(before.token, r"this may be a mixed number or a product; add + or \cdot")
    is_name = isinstance(before.value, tree.Variable) and _is_numeral(after.value)
    if after.token.text in tuple(".0123456789") and (follows_number or is_name):
        raise RefusalError(after.token, r"an operator such as \cdot is missing")
    is_last = not cursor.peek().text
    if is_last and after.token.text == "(" and after.token.gap == "," and _is_numeral(after.value):
        raise RefusalError(after.token, "this may be a factor or the number of the equation")


def _is_numeral(node: Expression) -> bool:
    is_decimal = isinstance(node, tree.Constant) and not node.name[0].isalpha()
    return is_decimal or isinstance(node, tree.Number)


def _is_ratio(node: Expression) -> bool:
    """Of two numerals."""
    match node:
        case tree.Multiply((above, tree.Reciprocal(below))):
            return _is_numeral(above) and _is_numeral(below)
    return False


def may_be_rounded(token: Token, value: Expression) -> bool:
    """[n/2] is an old spelling of the floor, [x^n] takes a coefficient, and {x} is a fraction."""
    match value:
        case tree.Multiply((*_, tree.Reciprocal(tree.Number() | tree.Variable()))):
            return token.inside[0].text == r"\frac" or split(token.inside, "/")[1:] != []
        case tree.Variable() | tree.Power(tree.Variable()) | tree.Call("sqrt" | "log"):
            return True
    return False


def is_loose(group: Token, value: Expression) -> bool:
    """Whether it takes brackets, which braces do not print, to hold the group together."""
    if split(group.inside, "^")[1:] and not split(group.inside, r"\over", r"\choose")[1:]:
        return True
    if isinstance(value, tree.Multiply):
        is_fraction = group.inside[0].text == r"\frac" and len(group.inside) == 3
        return not (is_fraction or split(group.inside, r"\over")[1:])
    return isinstance(value, tree.Add | tree.Negative)


def unseen(group: Token) -> RefusalError:
    return RefusalError(group, "braces are not printed, so this reads two ways; write ( )")


def check_constants(sides: list[Expression], tokens: Tokens) -> None:
    """Letters that are a constant to some authors and a variable to others."""
    nodes = [node for side in sides for node in tree.walk(side)]
    free = frozenset().union(*map(tree.free_variables, sides))
    functions = {node.function for node in nodes if isinstance(node, tree.Call)}
    powers = [node for node in nodes if isinstance(node, tree.Call) and node.function == "exp"]
    below = (
        part for node in nodes if isinstance(node, tree.Reciprocal) for part in tree.walk(node)
    )
    doubts = {
        # In a formula for a sample size, e is the margin of error.
        "e": bool(free) and len(powers) == 1 and powers[0] == _E_SQUARED and _E_SQUARED in below,
        "i": "i" in free and any("i" in tree.free_variables(node) for node in powers),
        r"\gamma": "gamma" in free and not functions.isdisjoint({"harmonic", "digamma", "log"}),
        r"\pi": any(isinstance(node, tree.Add) and to_text(node) == "1 - pi" for node in nodes),
    }
    pending = list(reversed(tokens))
    while pending and any(doubts.values()):
        token = pending.pop()
        if doubts.get(token.text):
            advice = r"write \exp, or \mathit{e}" if token.text == "e" else "use another letter"
            problem = f"{token.text} may be the constant or a variable; {advice}"
            raise RefusalError(token, problem)
        pending += reversed(token.inside)
