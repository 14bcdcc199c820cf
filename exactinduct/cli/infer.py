"""`exactinduct infer`."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial

from exactinduct.cli.layout import DEFAULT_ROUNDING, aligned, number_text, probability_text
from exactinduct.cli.options import add_priors, add_rounding, priors_of, rounding_of, whole_number
from exactinduct.cli.status import DONE
from exactinduct.errors import InputError, LimitError, brief
from exactinduct.models.arguments import Domain, NoFormulaError, rationals, read_level
from exactinduct.models.binary.posterior import Posterior
from exactinduct.models.binary.prior import Prior
from exactinduct.numeric.rounding import Rounding
from exactinduct.value import Value, describe

EXAMPLE = """
exactinduct infer -n 55 -N 150..250
exactinduct infer -n 200 -r 197 -N 1e6,inf --prior "beta(1, 3)" --prior reference
"""
_NOTES = {
    "reference_law": "1/2 on R = N, the rest as reference. The paper's law, (22).",
    "uniform_law": "1/2 on R = N, the rest uniform, (25).",
    "reference": "Jeffreys's prior (13). The paper's rule of succession, (19).",
    "uniform": "Bayes and Laplace's prior (7).",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", metavar="n", required=True, help="the size of the sample")
    parser.add_argument("-r", metavar="r", help="how many of the sample conform (default: all)")
    parser.add_argument(
        "-N", required=True, help="the size of the population: 200, 150..250, or 1e3,1e6,inf"
    )
    add_priors(parser)
    parser.add_argument("--level", default="95%", help="of the credible bound (default: 95%%)")
    add_rounding(parser, str(DEFAULT_ROUNDING.digits))
    parser.add_argument("--json", action="store_true", help="write JSON")


def run(arguments: argparse.Namespace) -> int:
    n = whole_number("n", arguments.n)
    r = n if arguments.r is None else whole_number("r", arguments.r)
    sizes, priors = _sizes(arguments.N), priors_of(arguments)
    level, rounding = read_level(arguments.level), rounding_of(arguments, DEFAULT_ROUNDING)
    answers = {
        (size, index): _answers(prior.posterior(r, n, size), Value(level), rounding, arguments.json)
        for size in sizes
        for index, prior in enumerate(priors)
    }
    if arguments.json:
        results = [{"prior": str(priors[i]), "N": N, **found} for (N, i), found in answers.items()]
        sample = {"r": describe(r), "n": describe(n), "level": str(level)}
        print(json.dumps(sample | {"results": results}))
        return DONE
    print(f"{describe(r)} of a sample of {describe(n)} conform.", end=" ")
    print("R counts those that conform among all N.")
    if "inf" in sizes:
        print("At N = inf, R stands for the proportion that conform.")
    print("\n" + _table(answers, sizes, priors, (100 * Value(level)).decimal()))
    notes = [(f"{prior}:", _NOTES[str(prior)]) for prior in priors if str(prior) in _NOTES]
    if notes:
        print("\n" + aligned(notes, labels=2))
    return DONE


def _sizes(text: str) -> list[str]:
    """A range is shown by its two ends."""
    sizes = []
    for part in text.split(","):
        ends = [Domain().size(end) for end in part.split("..", 1)]
        known = rationals("N", *(end for end in ends if end is not None))
        if known != sorted(known) or (ends[0] is None and known):
            raise InputError(f"the range {part} runs backwards")
        if len(part) == 3 and part.startswith("0"):
            raise InputError(f"a comma separates sizes in -N {text}; write 1000 or 1_000")
        sizes += ["inf" if end is None else str(end) for end in ends]
    return list(dict.fromkeys(sizes))


def _answers(
    posterior: Posterior, level: Value, rounding: Rounding | None, is_data: bool
) -> dict[str, str | None]:
    number = partial(number_text, rounding=rounding)
    probability: Callable[[Value], str] = partial(probability_text, rounding=rounding)
    probability = number if is_data else probability
    is_finite = isinstance(posterior.N, Value)
    is_census = is_finite and posterior.n == posterior.N
    # A lower bound on a proportion stays a bound only if it is rounded down.
    shown = rounding or DEFAULT_ROUNDING
    downward = Rounding(shown.digits, shown.decimals, "down")
    try:
        bound = number_text(posterior.quantile(1 - level), downward)
    except (LimitError, NoFormulaError) as error:
        print(f"exactinduct: no credible bound under {posterior.prior}: {error}", file=sys.stderr)
        bound = None
    return {
        "law": probability(posterior.law()),
        "succession": None if is_census else probability(posterior.succession()),
        "mean": number(posterior.mean()),
        "lower_bound": bound,
    }


def _table(
    answers: dict[tuple[str, int], dict[str, str | None]],
    sizes: list[str],
    priors: list[Prior],
    percent: str,
) -> str:
    titles = {
        "law": "Pr(all N conform)",
        "succession": "Pr(next unseen conforms)",
        "mean": "mean of R",
        "lower_bound": f"R is at least ({percent}%)",
    }
    rows = [["", "N", *map(str, priors)]]
    for key, title in titles.items():
        for size in sizes:
            cells = [answers[size, index][key] or "n/a" for index in range(len(priors))]
            rows.append([title if size == sizes[0] else "", brief(size), *cells])
    return aligned(rows)
