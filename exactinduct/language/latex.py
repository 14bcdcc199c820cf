"""Trees to LaTeX mathematics. It needs amsmath."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from exactinduct.language import tree, vocabulary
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
# #0 is the body, #1 the index, and the rest are the bounds.
_BINDERS = {
    "Sum": r"\sum_{#1=#2}^{#3} #0",
    "Product": r"\prod_{#1=#2}^{#3} #0",
    "Integral": r"\int_{#2}^{#3} #0 \, \mathrm{d}#1",
    "Limit": r"\lim_{#1 \to #2} #0",
    "Minimum": r"\min_{#2 \le #1 \le #3} #0",
    "Maximum": r"\max_{#2 \le #1 \le #3} #0",
    "Least": r"\min\left\{#2 \le #1 \le #3 : #0\right\}",
    "Greatest": r"\max\left\{#2 \le #1 \le #3 : #0\right\}",
    "distribution": r"\mathrm{distribution}_{#1=#2}^{#3} #0",
}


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
        case tree.Call():
            return _call(node)
        case tree.Items(items):
            return rf"\left[{', '.join(map(to_latex, items))}\right]"
        case tree.Binder(kind, body, index, bounds):
            fields = [_operand(body, PRODUCT), _name(index), *map(to_latex, bounds)]
            return re.sub(r"#(\d)", lambda place: fields[int(place[1])], _BINDERS[kind])
        case tree.Relation():
            return relations_to_latex([node])
        case tree.Connective(operator, parts):
            joint = r" \text{ and } " if operator == "&" else r" \text{ or } "
            shown = [_condition(part) for part in parts]
            return joint.join(shown) or r"\text{otherwise}"
        case tree.Piecewise(values, conditions):
            rows = map(
                " & ".join, zip(map(to_latex, values), map(to_latex, conditions), strict=True)
            )
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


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
    strength = PRODUCT if isinstance(node, tree.Binder) else precedence(node)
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


def _condition(node: Expression) -> str:
    return (
        rf"\left({to_latex(node)}\right)" if isinstance(node, tree.Connective) else to_latex(node)
    )


def _call(node: tree.Call) -> str:
    def field(place: re.Match[str]) -> str:
        if place[2] == "*":
            return ", ".join(map(to_latex, node.arguments))
        argument = node.arguments[int(place[2]) - 1]
        return _operand(argument, ATOM) if place[1] == "!" else to_latex(argument)

    signature = vocabulary.signature_of(node)
    template = (signature and signature.latex) or _name(node.function) + r"\!\left(#*\right)"
    return re.sub(r"([#!])([\d*])", field, template)
