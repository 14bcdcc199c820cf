"""Numbers as they are typed in LaTeX, and how to put another in the same style in their place."""

import re
from collections.abc import Iterator

from exactinduct.readers.latex_text import latex_to_plain
from exactinduct.readers.manuscript import Edit
from exactinduct.readers.printed import Printed, tidy

_GAP = r"(?:[ $~]|\\[,;! ]){0,6}+"
_POINT = r"[.·]|\{[,.]\}|\{\\cdot\}|\$\\cdot\$(?!10)|,"
_THIN = r"\\,|\\thinspace ?"
_TEN = r"10\$?\^(?:\{ ?[-+]?[0-9]{1,30} ?\}|[0-9])"
_ARGUMENT = r"\s?(?:\{ ?[0-9]++ ?\}|[0-9])"
_AFTER_RELATION = "|".join(
    rf"(?<=\\{name})" for name in ["approx", "sim", "simeq", "le", "leq", "ge", "geq", "to"]
)
# A dash after a name, a number or a bracket is a difference or a range.
_MINUS = (
    rf"(?:(?<![\w)\]}}-])|{_AFTER_RELATION})(?:\$-\$|\{{-\}}|[-−]|\\textminus(?:\{{\}}| )?)"
    r"|(?:(?<=[$=(\[])|(?<=[=(] ))- |(?<=[ ~])(?:--|–)"
)
_TOKEN = re.compile(
    r"[0-9.]{1,20}+(?:(?:ex|em|pt)\b|\\(?:text|line|column)width|\\baselineskip)"
    rf"|(?P<number>(?P<sign>{_MINUS})?"
    rf"(?:(?P<fraction>(?:[0-9]++ ?)?(?P<command>\\(?:[dt]|nice|s)?frac){_ARGUMENT}{_ARGUMENT}"
    r"|[0-9]++ ?/ ?[0-9]++(?![.,]?[0-9]))"
    rf"|(?P<power>{_TEN})"
    rf"|(?P<body>(?:(?<![.\w])\.)?[0-9]++(?:(?:{_POINT}|{_THIN})[0-9]++)*+)"
    rf"(?P<exponent>[eE][-+]?[0-9]{{1,30}}|{_GAP}(?:\\times|\\cdot|×){_GAP}{_TEN})?))"
    r"(?P<more>\\l?dots\b|\.\.\.|…)?"
    rf"(?P<percent>\}}?{_GAP}(?:\\%|per ?cent\b|\{{\\percent\}}))?"
    # Names, indices, powers, footnote marks and the sizes of cells, like lengths, hold no numbers.
    r"|\\\\\[[^\]\n]{0,20}\]|\\multi(?:column|row)\{[^{}]*+\}(?:\*|\{(?:[^{}]|\{[^{}]*+\})*+\})"
    r"|\\(?:[A-Za-z]++|.)|[_^](?:\{[^{}\n]{0,40}\}|\w)|[^\W\d_][^\W_]*+"
)
_WHOLE = re.compile(rf"-?[1-9][0-9]*+(?:(?:,|\{{,\}}|{_THIN})[0-9]{{3}})*")
_WITH_COMMA = re.compile(
    r"(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})++|[0-9]++),[0-9]++"
    r"|[1-9][0-9]{0,2}(?:,[0-9]{3})++(?:\.[0-9]++)?"
)
# What enters or leaves mathematics.
_SWITCH = re.compile(r"(\$\$?|\\[][()]|\\(?:begin|end)\{(?:equation|align|gather|multline))|\\.")
# What makes a number in mathematics a term, a factor or an argument.
_OPERATOR = r"(?:[-+/]|\\(?:cdot|times)(?![a-z]))"
_BEFORE_PART = re.compile(
    rf"(?:[A-Za-z)}}!] ?{_OPERATOR} ?|\\(?:sqrt|[dt]?frac|[dt]?binom|log|ln|exp) ?[{{(]?|\}}\{{)$"
)
_AFTER_PART = re.compile(rf" ?{_OPERATOR} ?[A-Za-z\\(]|[A-Za-z(]")
_SCALE = re.compile(rf"\}}?{_GAP}(thousand|million|billion|trillion)\b")
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_LONGEST_PARAGRAPH = 5_000
_RELATION = re.compile(rf"(?P<left>[\w)\]}}|!] ?)?(?P<sign>[<>]|\\[lg]eq?(?:slant)?\b|[≤≥]){_GAP}$")


class Typed:
    """A number in some LaTeX. `plain` is what it says, as a cell of a table would say it."""

    def __init__(self, match: re.Match[str]) -> None:
        self._match, self.span = match, match.span("number")

    @property
    def plain(self) -> str:
        match = self._match
        unsigned = match["number"].removeprefix(match["sign"] or "")
        digits = "-" * bool(match["sign"]) + tidy(latex_to_plain(unsigned))
        more = "..." * bool(match["more"] and match["body"] and not match["exponent"])
        return self._relation() + digits + more + "%" * bool(match["percent"])

    @property
    def scale(self) -> int:
        """The power of ten that a word after it stands for, as in 2.5 million."""
        word = _SCALE.match(self._match.string, self.span[1])
        return _SCALES[word[1]] if word else 0

    @property
    def is_part_of_formula(self) -> bool:
        r"""A whole number, as in 2^{10}, 5!, n + 1 or \sqrt{2}. A decimal may be a coefficient."""
        text, (start, end) = self._match.string, self.span
        if not self._match["number"].isdigit():
            return False
        before = re.sub(r"\\(?:approx|sim|[lg]eq?|to|pm)", "=", text[max(0, start - 24) : start])
        is_joined = _BEFORE_PART.search(before) or _AFTER_PART.match(text, end)
        is_raised = re.match(r"\^\{?[-0-9]|!\$", text[end : end + 4])
        return bool(is_raised or (is_joined and self._is_in_mathematics()))

    def rewritten(self, new: Printed) -> Edit:
        """The sign, the digits and any power of ten. All else stays, a percent sign included."""
        match, digits = self._match, str(abs(new.mantissa))
        if new.style == "exact":
            top, _, bottom = digits.partition("/")
            text = (
                f"{match['command']}{{{top}}}{{{bottom}}}"
                if bottom and match["command"]
                else digits
            )
        elif new.style == "fixed":
            text = self._decimal(digits, -new.exponent - 2 * new.is_percent)
        else:
            power = new.exponent + len(digits) - 1 + 2 * new.is_percent
            text = self._scientific(digits, power if new.mantissa else 0)
        minus = match["sign"] or ("-" if self._is_in_mathematics() else "$-$")
        return Edit(*self.span, minus * (new.mantissa < 0) + text)

    def _relation(self) -> str:
        """In "n > 37" the number is a threshold, and in "p < 0.001" a bound on the value."""
        start = self.span[0]
        found = _RELATION.search(self._match.string[max(0, start - 24) : start])
        is_count = _WHOLE.fullmatch(self._match["number"]) and not self._match["percent"]
        if not found or (found["left"] and is_count):
            return ""
        return tidy(latex_to_plain(found["sign"].removesuffix("slant")))

    def _decimal(self, digits: str, places: int) -> str:
        old = self._match["body"] or ""
        signs = re.findall("[^0-9]+", old)
        digits = digits.rjust(places + 1, "0")
        whole, decimals = (digits[:-places], digits[-places:]) if places else (digits, "")
        thin = [sign for sign in signs if re.fullmatch(_THIN, sign)]
        marks = [sign for sign in signs if sign not in thin]
        point = marks.pop() if marks and places else "."
        before, _, after = old.rpartition(point) if places and point in old else (old, "", "")
        if group := next((sign for sign in (*marks, *thin) if sign in before), ""):
            whole = group.join(re.split("(?<=.)(?=(?:...)+$)", whole))
        if thin and thin[0] in after:
            decimals = thin[0].join(re.findall(".{1,3}", decimals))
        if whole == "0" and old and not before:
            whole = ""
        return whole + point * bool(places) + decimals

    def _scientific(self, digits: str, power: int) -> str:
        match = self._match
        body = self._decimal(digits, len(digits) - 1)
        ten = match["exponent"] or match["power"]
        if ten[0] in "eE":
            width = 2 if ten.lstrip("eE+-").startswith("0") else 1
            sign = "-" if power < 0 else "+" * ("+" in ten)
            return f"{body}{ten[0]}{sign}{abs(power):0{width}}"
        ten = f"{ten[: ten.rindex('^')]}^{{{power}}}"
        if match["power"]:
            times = r" \times " if "$" not in ten else r"$\times$"
            return ten if body == "1" else body + times + ten
        return body + ten

    def _is_in_mathematics(self) -> bool:
        text, start = self._match.string, self.span[0]
        paragraph = text[max(0, start - _LONGEST_PARAGRAPH) : start].rpartition("\n\n")[2]
        switches = sum(map(bool, _SWITCH.findall(paragraph)))
        return switches % 2 == 1 or paragraph.endswith((r"\num{", r"\SI{", r"\qty{"))


def typed_numbers(text: str, start: int, end: int) -> Iterator[Typed]:
    """The numbers in a span of LaTeX that has no comments or furniture."""
    position = start
    while match := _TOKEN.search(text, position, end):
        position = match.end()
        if not match["number"]:
            continue
        if re.search("[0-9],[0-9]", match["body"] or "") and _is_list(match):
            position = match.start()
            for item in re.split("(?<=[0-9]),", text[position : match.end()]):
                yield from typed_numbers(text, position, position + len(item))
                position += len(item) + 1
            position = match.end()
        else:
            yield Typed(match)


def _is_list(match: re.Match[str]) -> bool:
    """Whether a bare comma parts numbers, as in [2246,2482] or 0.1,0.2."""
    body, text = match["body"], match.string
    around = text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
    is_pair = around in ("[]", "[)", "(]", "()") and not body.startswith("0,")
    return is_pair or not _WITH_COMMA.fullmatch(body)
