"""Proposition 6.13: deleting a small share of the sample can destroy learnability."""

from sympy import Expr, Rational, Sum, binomial, ceiling, floor, log, symbols

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.realizable import cite
from theory.realizable.unseen_points import FOR_EVERY_SIZE, m
from theory.results import Cited, ClaimScope, Statement, Step
from theory.symbols import d, delta

p, tau, rho = symbols("p tau rho", positive=True)
r, spared = symbols("r spared", nonnegative=True)
tags, ones, rivals = symbols("t j i")

_RANGES = (2 * p <= 1, tau < 1)


def _binomial(trials: Expr, chance: Expr, hits: Expr) -> Expr:
    return binomial(trials, hits) * chance**hits * (1 - chance) ** (trials - hits)


# A rival is another coordinate that equals the label on every example left. The posterior is uniform on the target
# and its rivals, and the best vote among them errs with chance (1 - the peak of Binomial(rivals, p))/2.
_fits = p**ones * (1 - p) ** (m - tags - ones)
_vote = (1 - _binomial(rivals, p, floor((rivals + 1) * p))) / 2
_given_labels = Sum(_binomial(d - 1, _fits, rivals) * _vote, (rivals, 0, d - 1))
_untagged = Sum(binomial(m - tags, ones) / 2 ** (m - tags) * _given_labels, (ones, 0, m - tags))

LEAST_ERROR = ClosedForm(
    "least",
    (1 - tau) * Sum(_binomial(m, tau, tags) * _untagged, (tags, 0, r)),
    "the best learner's expected error from m examples, of which r may be deleted",
    requires=(*_RANGES, r <= m),
    counts=("d", "m", "r"),
)
TAGGED = Bound(
    "n",
    2 * log(2 / delta) / (tau * (1 - tau)),
    "examples that reach error p at any d, when none is deleted",
    requires=(tau < 1,),
)
TAGGED_MISS = ClosedForm(
    "miss", (1 - tau) ** m + ((1 + tau) / 2) ** m, "chance of an error above p", requires=(tau < 1,), counts=("m",)
)
HARD_DIMENSION = ClosedForm(
    "d", 1 + ceiling(ceiling(1 / p) / p**m), "a dimension that defeats m examples", requires=_RANGES[:1], counts=("m",)
)
FLOOR = Bound(
    "floor",
    (1 - tau) / 16,
    "the least expected error once d - 1 >= ceiling(1/p)/p^m, when a share 2 tau may be deleted",
    requires=(tau < 1,),
    whole=False,
    sense="at least",
)

PROPOSITION_6_13 = Statement(
    id="realizable:6.13",
    title="Deleted samples",
    citation=cite("Proposition 6.13", "Proposition 28, page 32"),
    says=(
        "The class is the d coordinates of a cube. Marginal i makes bit i fair and the others 1 with chance p, and "
        "puts mass tau on a tag that names i. With the tags, n examples reach error p whatever d is. An adversary "
        "who may delete a share 2 tau removes them, and then for any m some d leaves every learner an expected "
        "error of (1 - tau)/16."
    ),
    assumes=("the accuracy asked for is at least p",),
    bounds=(TAGGED, FLOOR, LEAST_ERROR),
    steps=(
        Step(
            "with n examples, missing the tag and keeping a wrong coordinate each have chance at most delta/2",
            given=(m >= TAGGED.formula, tau < 1),
            claim=(m * tau >= log(2 / delta)) & (m * (1 - tau) / 2 >= log(2 / delta)),
        ),
        Step(
            "by Markov's inequality all tags can go half the time; half the time again 1/p rivals are left, and "
            "the vote then errs with chance 1/4",
            given=(rho >= 2 * tau, spared <= tau / rho, tau < 1),
            claim=(1 - tau) * (1 - spared) * Rational(1, 2) * Rational(1, 4) >= FLOOR.formula,
        ),
    ),
    cited=(Cited("a binomial's median is at least its mean rounded down", "Kaas and Buhrman 1980"),),
    argued=(FOR_EVERY_SIZE + "the posterior being uniform on the coordinates that fit",),
    as_printed="stands",
    scope=ClaimScope(
        "analogue",
        "The accuracy p is fixed, and the dimension grows with the number of examples. The paper instead cites one "
        "unlearnable family, of Dudley, Kulkarni, Richardson and Zeitouni, which is not checked here.",
    ),
)
