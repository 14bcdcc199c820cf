"""Options that several commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from exactinduct.errors import InputError
from exactinduct.evaluation.evaluate import meaning_of, read_prior
from exactinduct.language.parser import parse
from exactinduct.language.tree import Variable
from exactinduct.models.arguments import Domain, rationals
from exactinduct.models.binary.prior import Prior
from exactinduct.models.queries import ModelTranslator
from exactinduct.numeric.rounding import DIRECTIONS, Rounding

_PAPER_PRIORS = ("reference_law", "uniform_law", "reference", "uniform")


def add_rounding(parser: argparse.ArgumentParser, default: str, *, exact: bool = True) -> None:
    """--digits, --decimals, --exact and --round. `default` describes what happens without them."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--digits", metavar="D", help=f"significant digits (default: {default})")
    group.add_argument("--decimals", metavar="D", help="places after the point")
    if exact:
        group.add_argument("--exact", action="store_true", help="reduced fractions")
    parser.add_argument(
        "--round", choices=DIRECTIONS, default="nearest", help="direction (default: half to even)"
    )


def rounding_of(arguments: argparse.Namespace, default: Rounding) -> Rounding | None:
    """None stands for exact."""
    if getattr(arguments, "exact", False):
        return None
    if arguments.digits is not None:
        return Rounding(whole_number("--digits", arguments.digits), None, arguments.round)
    if arguments.decimals is not None:
        return Rounding(None, whole_number("--decimals", arguments.decimals), arguments.round)
    return Rounding(default.digits, default.decimals, arguments.round)


def whole_number(option: str, text: str) -> int:
    return int(*rationals(option, Domain().integer(option, text)))


def add_let(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--let",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="bind a variable to a number, a prior, or a .csv file of prior weights",
    )


def bindings_of(assignments: Iterable[str]) -> dict[str, Any]:
    """A value may use the names bound before it."""
    bindings: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not name or parse(name) != Variable(name):
            raise InputError(f"--let takes NAME=VALUE with a variable's name, not {assignment!r}")
        if name in bindings:
            raise InputError(f"--let gives {name} twice")
        if is_file_name(text):
            bindings[name] = prior_of(text)
        else:
            bindings[name] = meaning_of(ModelTranslator(bindings).meaning(parse(text)))
    return bindings


def add_priors(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--prior",
        action="append",
        metavar="P",
        help="a prior, or a .csv file of weights; repeat it to compare (default: the paper's four)",
    )


def priors_of(arguments: argparse.Namespace) -> list[Prior]:
    priors = [prior_of(text) for text in arguments.prior or _PAPER_PRIORS]
    if not all(isinstance(prior, Prior) for prior in priors):
        raise InputError("dirichlet(...) is a prior over categories; for two, write beta(a, b)")
    return priors


def prior_of(text: str) -> Any:
    """A prior in the language, or a CSV file of weights."""
    if not is_file_name(text):
        return read_prior(text)
    from exactinduct.readers.model import read_weights

    return read_weights(Path(text))


def is_file_name(text: str) -> bool:
    return text.lower().endswith((".csv", ".tsv"))
