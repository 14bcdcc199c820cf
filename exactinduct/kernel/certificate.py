"""Read a certificate, and replay it rule by rule. `docs/certificates.md` gives the format."""

import json
from collections.abc import Collection, Mapping
from time import monotonic
from typing import Any, TypeVar

from exactinduct import limits
from exactinduct.errors import ExactInductError, InputError, LimitError
from exactinduct.kernel import rules
from exactinduct.kernel.rules import Fact, Goal, Lemma
from exactinduct.kernel.scope import GENERIC, INTEGER, REAL
from exactinduct.kernel.signs import RELATIONS, Signs
from exactinduct.kernel.statement import Statement
from exactinduct.kernel.syntax import to_term
from exactinduct.kernel.terms import Sum, Term, sums_in
from exactinduct.kernel.work import Budget, OutOfTimeError, RejectedError
from exactinduct.language import tree
from exactinduct.language.parser import parse, parse_relations
from exactinduct.language.signatures import Signature

FORMAT, VERSION = "exactinduct certificate", 1
_FUNCTIONS = {"rgamma": (Signature.of_reals("rgamma", "x"),)}
_T = TypeVar("_T")


def load(text: str) -> dict[str, Any]:
    """The JSON object in `text`, if it is a certificate in a format that this release knows."""
    if len(text) > limits.CERTIFICATE_BYTES:
        raise LimitError(f"a certificate has more than {limits.CERTIFICATE_BYTES:,} bytes")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a certificate: {str(error)[:80]}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f'not a certificate: "format" is not "{FORMAT}"')
    if type(data.get("version")) is not int or data["version"] != VERSION:
        raise InputError(f"this release reads certificates of version {VERSION} only")
    return data


def check(data: Mapping[str, Any], budget: Budget | None = None) -> Statement:
    """The statement that a certificate proves. Any fault raises `RejectedError`."""
    replay = _Replay(budget or Budget(monotonic() + limits.VERIFY_SECONDS))
    try:
        return replay.certificate(data)
    except ExactInductError as error:
        raise RejectedError(f"{replay.place}: {error}") from None
    except OutOfTimeError:
        raise RejectedError(f"{replay.place}: the time ran out") from None
    except RecursionError:
        raise RejectedError(f"{replay.place}: too deeply nested") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two "claim" keys, a reader could see one statement while another is checked."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def _typed(value: object, kind: type[_T], name: str) -> _T:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise RejectedError(f"{name[:40]!r} is missing or is not of type {kind.__name__}")
    return value


def _field(record: object, key: str, kind: type[_T], default: _T | None = None) -> _T:
    return _typed(_typed(record, dict, "a step or lemma").get(key, default), kind, key)


def _name(value: object) -> str:
    if parse(name := _typed(value, str, "variable")) != tree.Variable(name):
        raise RejectedError(f"{name[:40]!r} is not the name of a variable")
    return name


def _relation(record: object) -> Signs:
    if (operator := _field(record, "relation", str, "==")) not in RELATIONS:
        raise RejectedError(f"unknown relation {operator[:10]!r}")
    return RELATIONS[operator]


class _Replay:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.place = budget, "the statement"
        self.lemmas: list[Lemma] = []
        self.proved = 0
        self._terms: dict[str, Term] = {}

    def certificate(self, data: Mapping[str, Any]) -> Statement:
        definitions = _field(data, "definitions", dict, {})
        statement = Statement(
            _field(data, "claim", str),
            _field(data, "where", str),
            [_name(name) for name in _field(data, "real", list, [])],
            {head: _field(definitions, head, str) for head in definitions},
        )
        witness = _field(data, "witness", dict)
        point = {name: self.term(witness, name, ()) for name in statement.sorts}
        statement.require_point(point, self.budget)
        for record in _field(data, "lemmas", list, []):
            self.place = f"lemma {self.proved}"
            self.lemmas.append(self.lemma(record))
            self.prove(rules.begin(self.lemmas[-1], self.budget), _field(record, "proof", list, []))
            self.proved += 1
        self.place = "the claim"
        if len(proofs := _field(data, "proofs", list)) != len(statement.links):
            raise RejectedError("there must be one proof for each comparison")
        for link, steps in zip(statement.links, proofs, strict=True):
            self.prove(statement.goal(link, self.budget), _typed(steps, list, "proofs"))
        return statement

    def lemma(self, record: object) -> Lemma:
        kinds = (INTEGER, REAL, GENERIC)
        sorts = {_name(name): sort for sort in kinds for name in _field(record, sort, list, [])}
        links = parse_relations(self.read(_field(record, "where", str, "")), _FUNCTIONS)
        conditions = tuple(
            (self.known(to_term(link.left) - to_term(link.right), sorts), RELATIONS[link.operator])
            for link in links
        )
        left, right = self.term(record, "left", sorts), self.term(record, "right", sorts, "0")
        measure = self.term(record, "measure", sorts, "0")
        return Lemma(sorts, conditions, Fact(left, _relation(record), right), measure)

    def term(self, record: object, key: str, names: Collection[str], default: str = "") -> Term:
        text = _field(record, key, str, default or None)
        if text not in self._terms:
            self.read(text)
            self._terms[text] = to_term(parse(text, _FUNCTIONS))
        return self.known(self._terms[text], names)

    def read(self, text: str) -> str:
        if len(text) > 5 * limits.STATEMENT_CHARACTERS:
            raise LimitError("a term is too long for the kernel")
        self.budget.spend(len(text) // 2)
        return text

    @staticmethod
    def known(term: Term, names: Collection[str]) -> Term:
        if unknown := term.free.difference(names):
            raise RejectedError(f"unknown variable {min(unknown)[:40]}")
        return term

    def prove(self, goal: Goal, steps: list[object]) -> None:
        """Every goal that a rule leaves must close in the end."""
        pending = [(goal, steps)]
        while pending:
            goal, steps = pending.pop()
            for step in steps:
                self.budget.spend(10 + goal.term.size // 4 + 2 * len(goal.scope.conditions))
                premise, goal = self.step(goal, step)
                if premise is not None:
                    pending.append((premise, _field(step, "proof", list, [])))
            rules.close(goal)

    def step(self, goal: Goal, step: object) -> tuple[Goal | None, Goal]:
        """The premise that the step's own proof must close, and the goal that remains."""
        names = goal.scope.sorts

        def term(key: str, default: str = "") -> Term:
            return self.term(step, key, names, default)

        def total() -> Sum:
            if not 0 <= (place := _field(step, "sum", int)) < len(found := sums_in(goal.term)):
                raise RejectedError("the goal has no such sum")
            return found[place]

        premise = None
        match _field(step, "rule", str):
            case "cases":
                return rules.cases(goal, term("form"))
            case "fix":
                return None, rules.fix(goal, _field(step, "variable", str), term("value"))
            case "quotient":
                name, divisor = _name(_field(step, "variable", str)), _field(step, "divisor", int)
                return None, rules.quotient(goal, name, term("form"), divisor)
            case "split":
                return None, rules.split(goal, total(), term("at"))
            case "reindex":
                reverse = _field(step, "reverse", bool, False)
                return None, rules.reindex(goal, total(), term("shift"), reverse)
            case "exchange":
                return None, rules.exchange(goal, total(), term("result"))
            case "termwise":
                name = _name(_field(step, "index", str))
                inner = {*names, name}
                parts = [
                    (self.term(part, "times", names, "1"), self.term(part, "term", inner))
                    for part in _field(step, "parts", list, [])
                ]
                telescope = self.term(step, "telescope", inner, "0")
                premise, fact = rules.termwise(
                    goal, total(), name, parts, telescope, _relation(step)
                )
            case "have":
                left = term("left") if "left" in _typed(step, dict, "step") else goal.term
                fact = Fact(left, _relation(step), term("right", "0"))
                premise = rules.have(goal, fact)
            case "cite":
                if not 0 <= (place := _field(step, "lemma", int)) < len(self.lemmas):
                    raise RejectedError("there is no such lemma yet")
                given = _field(step, "values", dict, {})
                values = {name: self.term(given, name, names) for name in given}
                fact = rules.cite(goal, self.lemmas[place], values, place == self.proved)
            case other:
                raise RejectedError(f"unknown rule {other[:40]!r}")
        match _field(step, "use", str, "rewrite"):
            case "rewrite":
                return premise, rules.rewrite(goal, fact)
            case "note":
                return premise, rules.note(goal, fact)
            case "subtract":
                return premise, rules.subtract(goal, fact, term("times", "1"))
        raise RejectedError('"use" must be rewrite, note or subtract')
