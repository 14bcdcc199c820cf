"""`exactinduct plan`."""

import argparse
import json
from functools import partial
from typing import Any

from flint import fmpq

from exactinduct.cli.layout import DEFAULT_ROUNDING, aligned, number_text, probability_text
from exactinduct.cli.options import add_priors, add_rounding, priors_of, rounding_of
from exactinduct.cli.status import DONE, WRONG
from exactinduct.models.arguments import Domain, rationals, read, read_level
from exactinduct.models.binary.assurance import NoSampleSizeError
from exactinduct.models.binary.planning import Plan, classical_plan
from exactinduct.numeric.rounding import Rounding
from exactinduct.value import Value, describe

EXAMPLE = """
exactinduct plan -N 1000 --level 95% --tolerated 19
exactinduct plan -N 1000 --tolerated 49 --rate 1/40 --prior uniform
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-N", required=True, help="the size of the population, or inf")
    parser.add_argument("--level", default="95%", help="the probability to reach (default: 95%%)")
    parser.add_argument(
        "--tolerated",
        default="0",
        help="the most that may fail among all N: a count, or a share below 1 such as 2%% "
        "(default: 0, the law)",
    )
    expected = parser.add_mutually_exclusive_group()
    expected.add_argument("--failures", default="0", help="expected in the sample (default: 0)")
    expected.add_argument("--rate", help="expect ceil(RATE * n) failures in a sample of n")
    add_priors(parser)
    add_rounding(parser, str(DEFAULT_ROUNDING.digits))
    parser.add_argument("--json", action="store_true", help="write JSON")


def run(arguments: argparse.Namespace) -> int:
    size, level = Domain().size(arguments.N), read_level(arguments.level)
    (tolerated,) = rationals("--tolerated", read(arguments.tolerated))
    if isinstance(size, fmpq) and (0 < tolerated < 1 or "%" in arguments.tolerated):
        tolerated = fmpq((tolerated * size).floor())
    rounding = rounding_of(arguments, DEFAULT_ROUNDING)
    options = {"tolerated": tolerated, "failures": arguments.failures, "rate": arguments.rate}
    methods: list[tuple[str, Any]] = [(str(prior), prior.plan) for prior in priors_of(arguments)]
    plans: list[tuple[str, Plan | None]] = []
    for name, planner in [*methods, ("classical", classical_plan)]:
        try:
            plans.append((name, planner(level, arguments.N, **options)))
        except NoSampleSizeError:
            plans.append((name, None))
    status = DONE if any(plan for _, plan in plans) else WRONG
    if arguments.json:
        goal = {"level": str(level), "tolerated": str(tolerated)}
        print(json.dumps(goal | {"plans": [_record(*pair, rounding) for pair in plans]}))
        return status
    share = f"a share of {describe(tolerated)}"
    most = share if size is None else f"{describe(tolerated)} of all {describe(size)}"
    print(f"Least sample size n at which Pr(at most {most} fail) >= {Value(level).decimal()},")
    expected = f"ceil({arguments.rate.strip()} * n)" if arguments.rate else arguments.failures
    print(f"if {expected} of the sample fail.\n")
    rows = [_row(name, plan, rounding, level) for name, plan in plans]
    print(aligned([["prior", "n", "failures", "at n - 1", "at n"], *rows]) + "\n")
    for name, plan in plans:
        if plan and plan.relapse:
            first, last = plan.relapse
            print(f"{name}: a larger sample can fail. {plan.n} to {first - 1} pass,", end=" ")
            print(f"and {first} to {last} fail.")
        elif plan and arguments.rate:
            print(f"{name}: every size from {plan.n} to {describe(plan.passes_to)} passes.")
    worst = share if size is None else describe(tolerated + 1)
    print(f"classical: the chance of seeing more failures than expected, were {worst} to fail.")
    return status


def _row(name: str, plan: Plan | None, rounding: Rounding | None, level: fmpq) -> list[str]:
    if plan is None:
        return [name, "none", "", "", ""]
    show = partial(probability_text, rounding=rounding, level=level)
    before = "" if plan.before is None else show(plan.before)
    return [name, str(fmpq(plan.n)), str(plan.failures), before, show(plan.at_n)]


def _record(name: str, plan: Plan | None, rounding: Rounding | None) -> dict[str, Any]:
    if plan is None:
        return {"method": name, "n": None}
    return {
        "method": name,
        "n": str(fmpq(plan.n)),
        "failures": str(plan.failures),
        "before": None if plan.before is None else number_text(plan.before, rounding),
        "at_n": number_text(plan.at_n, rounding),
        "passes_to": describe(plan.passes_to),
        "relapse": plan.relapse and [str(fmpq(end)) for end in plan.relapse],
    }
