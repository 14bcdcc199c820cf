"""Trees to LaTeX mathematics. It needs amsmath."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from exactinduct.language import tree
from exactinduct.language.text import ATOM, POWER, PRODUCT, join_chains, precedence
from exactinduct.language.tree import Expression, Relation

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SYMBOLS = {name: "\\" + name for name in _GREEK_NAMES.split()} | {"pi": r"\pi", "inf": r"\infty"}
_SIGNS = {"_": r"\_", "|": r"\mid", "≤": r"\le", "≥": r"\ge", "θ": r"\theta", "*": r"\ast"} | {
    sign: sign for sign in "<>[]'"
}
_RELATIONS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}


def to_latex(node: Expression) -> str:
    match node:
        case tree.Number(value) if value.q != 1:
            return "-" * (value < 0) + rf"\frac{{{abs(value.p)}}}{{{value.q}}}"
        case tree.Number(value):
            return str(value)
        case tree.Variable(name) | tree.Constant(name):
            return _name(name)
        case tree.Add(terms):
            return to_latex(terms[0]) + "".join(map(_next_term, terms[1:]))
        case tree.Multiply(factors):
            return _fraction(factors)
        case tree.Reciprocal():
            return _fraction((node,))
        case tree.Negative(operand):
            return "-" + _operand(operand, PRODUCT)
        case tree.Power(base, exponent):
            return f"{{{_operand(base, ATOM)}}}^{{{to_latex(exponent)}}}"
        case tree.Call(function, arguments):
            return _call(function, arguments)
        case tree.Items(items):
            return rf"\left[{', '.join(map(to_latex, items))}\right]"
        case tree.Sum(term, index, lower, upper):
            span = f"_{{{_name(index)}={to_latex(lower)}}}^{{{to_latex(upper)}}}"
            return rf"\sum{span} " + _operand(term, PRODUCT)


def relations_to_latex(relations: Iterable[Relation]) -> str:
    return r",\ ".join(join_chains(relations, to_latex, _RELATIONS))


def number_to_latex(text: str) -> str:
    """A printed number, such as -1/3 or 1.5E-7."""
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text) if "/" in text else text
    mantissa, _, exponent = text.partition("E")
    return mantissa + (rf" \times 10^{{{exponent.lstrip('+')}}}" if exponent else "")


def words_to_latex(words: str) -> str:
    """Plain words inside mathematics, in a form that LaTeX and MathJax both show as text."""
    pieces = re.split(r"([^A-Za-z0-9 .,:;()/+=-])", words)
    return "".join(
        _SIGNS.get(piece, "?") + " " if index % 2 else rf"\text{{{piece}}}" * bool(piece)
        for index, piece in enumerate(pieces)
    )


def _name(name: str) -> str:
    spelled = "".join(map(_spell_greek, name))
    if spelled in _SYMBOLS or len(spelled) == 1:
        return _SYMBOLS.get(spelled, spelled)
    if spelled[1:].isdigit():
        return f"{spelled[0]}_{{{spelled[1:]}}}"
    return r"\mathrm{" + spelled.replace("_", r"\_") + "}"


def _spell_greek(letter: str) -> str:
    if letter.isascii():
        return letter
    word = unicodedata.name(letter, "x").split()[-1].replace("LAMDA", "LAMBDA")
    return word.title() if letter.isupper() else word.lower()


def _operand(node: Expression, least: int) -> str:
    """A sum sign reaches to the right, so it binds no tighter than a product."""
    strength = PRODUCT if isinstance(node, tree.Sum) else precedence(node)
    return to_latex(node) if strength >= least else rf"\left({to_latex(node)}\right)"


def _next_term(node: Expression) -> str:
    if isinstance(node, tree.Negative):
        return " - " + _operand(node.operand, PRODUCT)
    return " + " + _operand(node, PRODUCT)


def _fraction(factors: tuple[Expression, ...]) -> str:
    above = [factor for factor in factors if not isinstance(factor, tree.Reciprocal)]
    below = [factor.operand for factor in factors if isinstance(factor, tree.Reciprocal)]
    return rf"\frac{{{_product(above)}}}{{{_product(below)}}}" if below else _product(above)


def _product(factors: Sequence[Expression]) -> str:
    if len(factors) < 2:
        return to_latex(factors[0]) if factors else "1"
    first, *rest = (_operand(factor, POWER) for factor in factors)
    return first + "".join(
        (r" \cdot " if part.lstrip("{")[0].isdigit() else r"\, ") + part for part in rest
    )


def _call(function: str, arguments: tuple[Expression, ...]) -> str:
    match function, [to_latex(argument) for argument in arguments]:
        case "binomial", [top, bottom]:
            return rf"\binom{{{top}}}{{{bottom}}}"
        case "factorial", _:
            return _operand(arguments[0], ATOM) + "!"
        case "rf", [start, count]:
            return rf"\left({start}\right)_{{{count}}}"
        case "sqrt", [radicand]:
            return rf"\sqrt{{{radicand}}}"
        case _, parts:
            head = r"\Gamma" if function == "gamma" else _name(function)
            return rf"{head}\!\left({', '.join(parts)}\right)"
