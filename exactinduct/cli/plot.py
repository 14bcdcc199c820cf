"""`exactinduct plot`."""

import argparse

from exactinduct.cli.progress import reporting
from exactinduct.cli.status import DONE
from exactinduct.errors import InputError
from exactinduct.publish.command import headed
from exactinduct.publish.drawing import Look
from exactinduct.publish.figures import plot, plot_posterior
from exactinduct.publish.settings import add_let, bindings_of, prior_of

EXAMPLE = """
exactinduct plot "law(reference_law, n, N)" --x n=0..100 --curves N=100,inf -o figure1.pdf
exactinduct plot "law(P, 55, N)" --x N=100..1e6:x2 --curves P=uniform,reference --log-x -o law.svg
exactinduct plot --prior reference -r 9 -n 10 -N 30 -o posterior.png
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("curves of expressions").add_argument
    add("expressions", metavar="EXPR", nargs="*")
    add("--x", "--rows", metavar="NAME=POINTS", help="the horizontal axis, written as for table")
    add("--curves", "--cols", metavar="NAME=POINTS", help="a curve for each point")
    add("--heading", metavar="TEXT", action="append", help="the name of each expression")
    add_let(parser)
    add = parser.add_argument_group("prior against posterior").add_argument
    add("--prior", metavar="P", help="default: reference")
    add("-n", metavar="n", help="the size of the sample")
    add("-r", metavar="r", help="how many of it conform (default: all)")
    add("-N", metavar="N", help="the size of the population, or inf")
    add("--whole-range", action="store_true", help="all of 0..N, however narrow the posterior")
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", required=True, help=".pdf, .svg, .eps, .png or .tiff")
    for name in ("title", "xlabel", "ylabel"):
        add(f"--{name}", metavar="TEXT", default="")
    for name in "xy":
        add(f"--log-{name}", action="store_true", help=f"a logarithmic {name} axis")
    add("--size", metavar=("W", "H"), nargs=2, type=float, default=Look().size, help="in inches")


def run(arguments: argparse.Namespace) -> int:
    look = {name: getattr(arguments, name) for name in Look._fields}
    of_curves = [
        arguments.expressions,
        arguments.x,
        arguments.curves,
        arguments.heading,
        arguments.let,
    ]
    of_posterior = [arguments.n, arguments.N, arguments.r, arguments.prior, arguments.whole_range]
    with reporting("points") as progress:
        if all(of_curves[:2]) and not any(of_posterior):
            expressions = headed(arguments.expressions, arguments.heading)
            let = bindings_of(arguments.let)
            plot(expressions, arguments.x, arguments.curves, let=let, progress=progress, **look)
        elif all(of_posterior[:2]) and not any(of_curves):
            prior, r = prior_of(arguments.prior or "reference"), arguments.r or arguments.n
            plot_posterior(
                prior, r, arguments.n, arguments.N, whole_range=arguments.whole_range, **look
            )
        else:
            raise InputError("give either EXPR and --x for curves, or -n and -N for a posterior")
    return DONE
