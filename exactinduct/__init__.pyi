# The public names. `__init__.py` reads this file, and imports each name on first use.
from .arrays import Values as Values
from .coq.export import export_coq as export_coq
from .errors import (
    DomainError as DomainError,
    ExactInductError as ExactInductError,
    InexactError as InexactError,
    InputError as InputError,
    LimitError as LimitError,
    NotRationalError as NotRationalError,
    UndecidedError as UndecidedError,
)
from .evaluation.evaluate import (
    distribution as distribution,
    evaluate as evaluate,
    read_prior as read_prior,
)
from .language.notation import from_latex as from_latex
from .models.binary.approximations import (
    Approximation as Approximation,
    limit_law as limit_law,
    root_law as root_law,
    stirling_law as stirling_law,
    stirling_prior as stirling_prior,
)
from .models.binary.comparison import exceeds as exceeds
from .models.binary.frequentist import (
    classical_hi as classical_hi,
    classical_lo as classical_lo,
    coverage as coverage,
)
from .models.binary.planning import (
    Plan as Plan,
    classical_plan as classical_plan,
    classical_sample_size as classical_sample_size,
)
from .models.binary.posterior import Posterior as Posterior, after as after
from .models.binary.prior import Prior as Prior
from .models.binary.priors import (
    beta as beta,
    both_ends as both_ends,
    carnap as carnap,
    haldane as haldane,
    jeffreys as jeffreys,
    laplace as laplace,
    mixture as mixture,
    perks as perks,
    reference as reference,
    reference_law as reference_law,
    restrict as restrict,
    spike as spike,
    uniform as uniform,
    uniform_law as uniform_law,
    weights as weights,
)
from .models.binary.sampling import hypergeom as hypergeom, hypergeom_cdf as hypergeom_cdf
from .models.binary.theta import Theta as Theta
from .models.categories.dirichlet import Categories as Categories, dirichlet as dirichlet
from .models.distributions.distribution import Distribution as Distribution, Interval as Interval
from .models.distributions.total import total as total
from .numeric.rational import Rational as Rational
from .numeric.rounding import Rounded as Rounded
from .prover.api import prove as prove
from .prover.claims_file import prove_file as prove_file
from .prover.find_sum import find_sum as find_sum
from .prover.output.verify import verify as verify
from .publish.figures import plot as plot, plot_posterior as plot_posterior
from .publish.table import Table as Table, table as table
from .readers.model import read_counts as read_counts, read_weights as read_weights
from .referee.check import check as check
from .referee.crosscheck import crosscheck as crosscheck
from .referee.paper import reproduce_paper as reproduce_paper
from .referee.report import Report as Report
from .symbolic.formula import Formula as Formula
from .value import Value as Value

__version__: str
