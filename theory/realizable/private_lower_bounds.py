"""Theorems 6.25 and 6.26, which the paper cites: a finite version of the public lower bound, and the private one."""

from sympy import Max, Or, Rational, Sum, binomial, log, symbols

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.realizable import cite
from theory.realizable.two_hypotheses import PRIVATE_FAILURE, p, ratio
from theory.realizable.unseen_points import BERNOULLI, FOR_EVERY_SIZE, m, u
from theory.remarks import LowerBound
from theory.results import Cited, ClaimScope, Printed, Statement, Step
from theory.symbols import eps

alpha, N, reach = symbols("alpha N reach", positive=True)
public = symbols("public", nonnegative=True)
_hits = symbols("j")

_AS_OMEGA = "up to a constant, as a lower bound"

# With j copies of the rare point, j replacements turn the sample into one that favours any other singleton.
_private_miss = Sum(
    binomial(m, _hits) * p**_hits * (1 - p) ** (m - _hits) * (N - 1) / (ratio**_hits + N - 1), (_hits, 0, m)
)
PUBLIC_FAILURE = ClosedForm(
    "least",
    (1 - p) ** public * _private_miss,
    "a lower bound on the failure of a proper learner with m private examples, where ratio = e^alpha",
    requires=(p < 1, N >= 2, ratio >= 1),
    counts=("N", "m", "public"),
)
PUBLIC = Bound(
    "n_pub",
    1 / (4 * eps),
    "public examples needed to fail with chance below 1/4",
    requires=(4 * eps <= 1,),
    sense="at least",
)
PRIVATE = Bound(
    "n_pri",
    Max(log(2) / (6 * eps**2), log(2) / (alpha * eps)),
    "private examples needed to fail with chance at most 1/8",
    requires=(4 * eps <= 1,),
    sense="at least",
)
_few = m < log(2) / (6 * eps**2)

THEOREM_6_25 = Statement(
    id="realizable:6.25",
    title="Public examples are needed",
    citation=cite("Theorem 6.25 (after Alon, Bassily and Moran)", "Theorem 36, page 36"),
    says=(
        "Take N singletons, and put mass p = 2 eps on the target's point. For any alpha and any number m of private "
        "examples, once N > e^(alpha m), a proper semi-private learner with under n_pub public examples fails "
        "with chance at least 1/4."
    ),
    assumes=("the learner is proper",),
    printed=(Printed("n_pub", 1 / eps, big_o=False, when=_AS_OMEGA, lower=True),),
    bounds=(PUBLIC, PUBLIC_FAILURE),
    steps=(
        Step(
            "n_pub examples miss the point half the time, and the private ones then name it at most half the time",
            given=(public <= PUBLIC.formula, u >= 1 - 2 * eps * public, reach >= 1, reach + 1 <= N),
            claim=u * (N - 1) / (reach + N - 1) >= Rational(1, 4),
        ),
    ),
    cited=(
        Cited("the full theorem, for every class not privately learnable", "Alon, Bassily and Moran 2019"),
        BERNOULLI,
    ),
    argued=("the closed form follows from group privacy; it is the optimum for m <= 1, and otherwise a lower bound",),
    as_printed="stands",
    scope=ClaimScope(
        "analogue",
        "The paper cites this theorem, for every class that is not privately learnable. Checked here are proper "
        "learners of N singletons. That class is not one of the theorem's, since improper private learners do learn "
        "it.",
    ),
)

THEOREM_6_26 = Statement(
    id="realizable:6.26",
    title="Private examples are needed",
    citation=cite("Theorem 6.26 (after Chaudhuri and Hsu)", "Theorem 37, page 36"),
    says=(
        "Two hypotheses that differ at a point form a class of VC dimension 1. Let one be worse by 2 eps. With fewer "
        "than n_pri examples, every alpha-private learner, improper ones too, fails with chance above 1/8, on a rare "
        "point or else on a noisy one. Public examples do not help, since the marginal is known."
    ),
    printed=(Printed("n_pri", Max(1 / eps**2, 1 / (alpha * eps)), big_o=False, when=_AS_OMEGA, lower=True),),
    bounds=(PRIVATE, PRIVATE_FAILURE),
    steps=(
        Step(
            "below n_pri, either the failure exp(-2 alpha eps m)/2 on a rare point exceeds 1/8, or m is small for eps",
            given=(m < PRIVATE.formula,),
            claim=Or(2 * alpha * eps * m < log(4), _few),
        ),
        Step(
            "in that case the failure on a noisy point, at least (1 - 4 eps^2)^m/4, exceeds 1/8",
            given=(_few, *PRIVATE.requires),
            claim=m * log(1 - 4 * eps**2) > -log(2),
        ),
    ),
    argued=(FOR_EVERY_SIZE + "group privacy, and its two simpler bounds on Jensen's inequality and Le Cam's method",),
    as_printed="stands",
)

# For the audits of the upper bounds.
PUBLIC_FLOOR = LowerBound("the lower bound of Theorem 6.25", "1/eps", "m_pub")
PRIVATE_FLOOR = LowerBound("the lower bound of Theorem 6.26", "max(1/eps^2, 1/(eps alpha))", "m_pri")
