"""Tokens to trees, through a whitelist over Python's `ast`. Nothing is executed."""

import ast
from collections.abc import Mapping

from flint import fmpq

from exactinduct import limits
from exactinduct.errors import InputError, LimitError
from exactinduct.language import tree, vocabulary
from exactinduct.language.tokens import Token, error_at, read_number, tokenize
from exactinduct.language.tree import Expression, Relation

_RELATIONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_LONGEST_EXPANDED_EXPONENT = 1000
_TOO_DEEP = (
    f"the expression is nested more than {limits.NESTING} deep, "
    f"or chains more than {limits.CHAIN_TERMS:,} terms"
)


def parse(text: str, functions: Mapping[str, str] | None = None) -> Expression:
    """One expression. `functions` maps further function names to their parameters."""
    reader = _Reader(text, functions)
    if len(reader.parts) > 1:
        comma = reader.token(reader.parts[1]).position
        raise error_at(text, text.rfind(",", 0, comma), "unexpected comma; write 1000 or 0.5")
    if not reader.parts:
        raise InputError("the expression is empty")
    return reader.expression(reader.parts[0], 0)


def parse_relations(text: str, functions: Mapping[str, str] | None = None) -> tuple[Relation, ...]:
    """The links of chains such as `0 <= r <= n, a > 0`. Empty text has none."""
    reader = _Reader(text, functions)
    return tuple(link for part in reader.parts for link in reader.relations(part))


class _Reader:
    """Python sees one placeholder token to a line, so a node's line number finds its token."""

    def __init__(self, text: str, functions: Mapping[str, str] | None) -> None:
        self.text = text
        self.functions = {**vocabulary.FUNCTIONS, **(functions or {})}
        self.tokens = tokenize(text)
        self.parts = self._syntax()

    def _syntax(self) -> list[ast.expr]:
        lines = []
        after_operand = False
        for token in self.tokens:
            line = "," if token.text == "and" else token.text if token.kind == "sign" else "x"
            if after_operand and line == "x":
                raise error_at(self.text, token.position, "an operator such as * is missing")
            after_operand = line in ("x", ")", "]")
            lines.append(line)
        try:
            body = ast.parse("[" + "\n".join(lines) + "\n]", mode="eval").body
        except SyntaxError as error:
            line_number = error.lineno or 1
            if line_number > len(self.tokens):
                raise error_at(self.text, len(self.text), "the text ends too soon") from None
            token = self.tokens[line_number - 1]
            raise error_at(self.text, token.position, f"unexpected {token.text[:20]!r}") from None
        except (RecursionError, MemoryError):
            raise LimitError(_TOO_DEEP) from None
        assert isinstance(body, ast.List)
        return body.elts

    def token(self, node: ast.expr) -> Token:
        return self.tokens[node.lineno - 1]

    def error(self, node: ast.expr, problem: str) -> InputError:
        return error_at(self.text, self.token(node).position, problem)

    def relations(self, node: ast.expr) -> list[Relation]:
        if not isinstance(node, ast.Compare):
            raise self.error(node, "expected a comparison with ==, <, <=, > or >=")
        sides = [self.expression(side, 0) for side in (node.left, *node.comparators)]
        return [
            Relation(left, _RELATIONS[type(operator)], right)
            for left, operator, right in zip(sides, node.ops, sides[1:], strict=False)
        ]

    def expression(self, node: ast.expr, depth: int) -> Expression:
        if depth > limits.NESTING:
            raise LimitError(_TOO_DEEP)
        depth += 1
        match node:
            case ast.Name():
                return self._leaf(self.token(node))
            case ast.UnaryOp(ast.USub(), operand):
                return tree.Negative(self.expression(operand, depth))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.expression(operand, depth)
            case ast.BinOp(base, ast.Pow(), exponent):
                return tree.Power(self.expression(base, depth), self.expression(exponent, depth))
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                return tree.Add(self._chain(node, ast.Add, ast.Sub, tree.Negative, depth))
            case ast.BinOp(_, ast.Mult() | ast.Div()):
                return tree.Multiply(self._chain(node, ast.Mult, ast.Div, tree.Reciprocal, depth))
            case ast.List(items):
                return tree.Items(tuple(self.expression(item, depth) for item in items))
            case ast.Call(ast.Name() as name, _, []) if self.token(name).kind == "name":
                return self._call(node, self.token(name).text, depth)
            case ast.Call(_, [_, *_] as arguments):
                raise self.error(arguments[0], "an operator such as * is missing before (")
            case ast.Compare():
                raise self.error(node, "expected a value, not a comparison")
        raise self.error(node, "this is not part of the expression language")

    @staticmethod
    def _leaf(token: Token) -> Expression:
        if token.kind == "name":
            known = token.text in vocabulary.CONSTANTS
            return tree.Constant(token.text) if known else tree.Variable(token.text)
        mantissa, exponent = read_number(token.text)
        if abs(exponent) <= _LONGEST_EXPANDED_EXPONENT:
            return tree.Number(mantissa * fmpq(10) ** int(exponent))
        scale = tree.Power(tree.Number(fmpq(10)), tree.Number(fmpq(exponent)))
        return tree.Multiply((tree.Number(mantissa), scale))

    def _chain(
        self,
        node: ast.expr,
        direct: type[ast.operator],
        inverse: type[ast.operator],
        invert: type[tree.Negative | tree.Reciprocal],
        depth: int,
    ) -> tuple[Expression, ...]:
        parts: list[Expression] = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, direct | inverse):
            part = self.expression(node.right, depth)
            parts.append(invert(part) if isinstance(node.op, inverse) else part)
            node = node.left
        if len(parts) >= limits.CHAIN_TERMS:
            raise LimitError(_TOO_DEEP)
        return (self.expression(node, depth), *reversed(parts))

    def _call(self, node: ast.Call, name: str, depth: int) -> Expression:
        if name == "Sum":
            return self._sum(node, depth)
        if name not in self.functions:
            hint = vocabulary.suggestion(name, [*self.functions, "Sum"])
            raise self.error(node, f"unknown function {name[:50]!r}{hint}")
        if not vocabulary.accepts(self.functions[name], len(node.args)):
            usage = f"{name}({self.functions[name]})"
            raise self.error(node, f"wrong number of arguments ({len(node.args)}) for {usage}")
        return tree.Call(name, tuple(self.expression(argument, depth) for argument in node.args))

    def _sum(self, node: ast.Call, depth: int) -> Expression:
        """As in SymPy, further ranges nest outwards."""
        usage = "write a sum as Sum(term, (k, lo, hi))"
        if len(node.args) < 2:
            raise self.error(node, usage)
        result = self.expression(node.args[0], depth + len(node.args) - 2)
        for span in node.args[1:]:
            parts = span.elts if isinstance(span, ast.Tuple) else []
            match [self.expression(part, depth) for part in parts]:
                case [tree.Variable(index), lower, upper]:
                    result = tree.Sum(result, index, lower, upper)
                case _:
                    raise self.error(span, usage)
        return result
