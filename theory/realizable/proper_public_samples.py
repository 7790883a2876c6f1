"""Conjecture 6.27, and a candidate counterexample. No result is claimed."""

from sympy import Rational, Sum, binomial, exp, log, symbols

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.realizable import cite
from theory.realizable.unseen_points import FOR_EVERY_SIZE, NEGATIVE_ASSOCIATION, k, m
from theory.results import Cited, ClaimScope, Erratum, Statement, Step
from theory.symbols import eps

hole, lightest, holes = symbols("hole lightest holes", nonnegative=True)
unseen = symbols("unseen", positive=True)
_j = symbols("j")

# The hole is equally likely to be any of the 1 + U points not seen; this is E[1/(1 + U)] by inclusion and exclusion.
PROPER_FAILURE = ClosedForm(
    "least",
    1 - Sum((-1) ** _j * binomial(k, _j) * (1 - _j / k) ** m / (_j + 1), (_j, 0, k)),
    "the best proper learner's chance of missing the hole in a block of k + 1 points",
    requires=(k >= 1,),
    counts=("k", "m"),
)
# E[1/(1 + U)] <= 1/((k + 1) u), where u >= exp(-m/(k - 1)) is the chance that one point is unseen, and eps = 1/(k + 1).
PROPER = Bound(
    "n_proper",
    (1 / eps - 2) * log(1 / (2 * eps)),
    "examples that a proper realizable learner needs at delta = 1/2, for whole 1/eps",
    requires=(4 * eps <= 1,),
    sense="at least",
)
PUBLIC = Bound("n_pub", 4 * log(4) / eps, "public examples that the candidate's cover uses at delta = 1/2")
SPARE_HOLES = Bound("R", 4 / eps, "holes that the cover lists for each block it sees")

CONJECTURE_6_27 = Statement(
    id="realizable:6.27",
    title="Conjecture on proper public samples",
    citation=cite("Conjecture 6.27", "Conjecture 38, page 36"),
    says=(
        "Conjectured: if a class is not privately learnable, proper semi-private learning needs as many public "
        "examples as realizable learning, up to a constant. Checked here are only the parts of a candidate "
        "counterexample: disjoint blocks of every size, a member being 1 on one block except at one hole, together "
        "with the zero function and thresholds on a separate line."
    ),
    assumes=("n(eps, 1/2) is read as the sample complexity of proper realizable learning",),
    bounds=(PROPER, PUBLIC, SPARE_HOLES, PROPER_FAILURE),
    steps=(
        Step(
            "n_proper examples leave a point unseen with chance u >= 2 eps, and find the hole with chance eps/u",
            given=(m <= PROPER.formula, *PROPER.requires, (1 / eps - 2) * log(unseen) >= -m),
            claim=log(eps) - log(unseen) <= -log(2),
        ),
        Step(
            "a hole of mass at most eps/4 is within eps/2 of the lightest of R listed holes",
            given=(hole <= eps / 4, holes >= SPARE_HOLES.formula, lightest * holes <= 1),
            claim=hole + lightest <= eps / 2,
        ),
        Step(
            "n_pub examples miss a heavier hole, or a block that matters, with chance at most 1/4",
            given=(m >= PUBLIC.formula,),
            claim=exp(-m * eps / 4) <= Rational(1, 4),
        ),
    ),
    cited=(
        Cited("thresholds on an infinite line are not privately learnable", "Alon, Livni, Malliaris and Moran 2019"),
        NEGATIVE_ASSOCIATION,
    ),
    argued=(
        "the cover's guarantee is computed on generated marginals; for all marginals it is a case analysis in prose",
        "the exponential mechanism (Theorem 6.19) would turn the cover into a proper semi-private learner",
        FOR_EVERY_SIZE + "the hole being uniform on the unseen points",
    ),
    as_printed="open",
    erratum=Erratum(
        printed=(
            'For a class that is not privately learnable, "the realizable sample complexity of (X, H) lower bounds '
            'the unlabeled sample complexity of proper semi-private learning": n_pub(eps, 1/2) >= Omega(n(eps, 1/2)).'
        ),
        correct=(
            "Open. There is a candidate counterexample, which has not been reviewed and applies only if n is read as "
            "the sample complexity of proper learning."
        ),
        witness=(
            "On blocks with one hole, the best proper realizable learner needs at least (1/eps - 2) log(1/(2 eps)) "
            "examples. On every generated marginal, a proper cover from 4 log(4)/eps public examples comes within "
            "eps/2 of the target with chance at least 3/4."
        ),
    ),
    scope=ClaimScope(
        "conjecture",
        "Only the parts of a candidate counterexample are checked. A pass neither proves nor refutes the conjecture.",
    ),
)
