"""Proposition 2.1: a class can be learnable without uniform convergence."""

from sympy import And, symbols

from theory.bound import Bound
from theory.realizable import cite
from theory.results import Scope, Statement, Step
from theory.symbols import delta, eps, m

N, k = symbols("N k", positive=True)
size, seen = symbols("size seen", nonnegative=True)

ONE_SAMPLE = Bound(
    "n",
    eps**0,
    "examples for the learner that answers with its first label",
    requires=(k <= eps * N, k <= delta * N),
)
DEVIATION = Bound(
    "deviation",
    1 - m / N,
    "least gap between a sample's indicator's errors",
    requires=(m <= k, k <= N),
    whole=False,
    sense="at least",
)

PROPOSITION_2_1 = Statement(
    id="realizable:2.1",
    title="Learnable without uniform convergence",
    citation=cite("Proposition 2.1 (after Benedek and Itai)", "Proposition 15, page 21"),
    says=(
        "Take the uniform distribution on N points, and the class of the all-ones function and the indicators "
        "of at most k points. One example learns it whenever k/N is at most eps and delta. Yet on every sample "
        "of m <= k examples labelled by all-ones, some member's empirical and true errors differ by at least "
        "1 - m/N."
    ),
    assumes=("the marginal is uniform",),
    bounds=(ONE_SAMPLE, DEVIATION),
    steps=(
        Step(
            "against a sparse target, the first label is 1 with chance at most delta, and all-zeros is eps-close",
            given=(size <= k, *ONE_SAMPLE.requires),
            claim=And(size / N <= delta, size / N <= eps),
        ),
        Step(
            "the sample's indicator has no empirical error, and true error at least 1 - m/N",
            given=(seen <= m, *DEVIATION.requires),
            claim=And(seen <= k, (N - seen) / N >= DEVIATION.formula),
        ),
    ),
    argued=(
        "for every N and k, the two steps' counts of points are the learner's chance of failure and the two errors",
    ),
    as_printed="stands",
    scope=Scope(
        "analogue",
        "N points stand for the paper's interval [0, 1], which is the limit of large k and small k/N. On N points "
        "uniform convergence fails only up to k examples.",
    ),
)
