"""Theorem 7.2: when every loss between distinct labels lies in [A, B], there is no factor on OPT."""

from sympy import Eq, Min

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.discretization import LABELED, NO_DISCRETIZATION, ONE_DEFECT, c1, discretized_cover
from theory.realizable.finite_labels import A, rarely_disagrees, separated
from theory.results import Erratum, Printed, Statement
from theory.symbols import B, Pi, delta, eps, n

RADIUS = Bound(
    "radius",
    Min(A * eps / (2 * B * c1), A / 2),
    "of the discretization",
    requires=(A <= B,),
    whole=False,
    sense="at least",
)
UNLABELED = Bound("m_U", n(c1 * RADIUS.formula, delta / 2), "unlabeled examples", requires=RADIUS.requires)
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most", requires=RADIUS.requires)


def _theorem_7_2(let: Setting, by: Rules) -> list[Fact]:
    problem = LearningProblem.bounded(let)
    apart, h = separated(let, problem), problem.h
    cover, rounded, close = discretized_cover(let, problem, RADIUS, UNLABELED)
    choice = Selection.of(let, problem, cover, LABELED.at(K=cover.size))
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= COVER_SIZE.formula)

    # The radius is below A, so rounding changes no label.
    unchanged = Eq(problem.error(rounded), problem.error(h))
    same_risk = by.averaging(problem.D, unchanged, close, problem.at(apart, rounded, h, problem.y))
    covered = by.promise(cover, rounded, c1 * RADIUS.formula, chance=delta / 2)
    near = rarely_disagrees(by, problem, apart, cover.run(rounded), rounded)
    selected = choice.rivals(by, cover.run(rounded), eps / 2, delta / 2)
    return [by.arithmetic(goal, same_risk, covered, near, selected), by.growth(cover)]


THEOREM_7_2 = Statement(
    id="realizable:7.2",
    title="Doubly bounded loss",
    citation=cite("Theorem 7.2", "Theorem 44, pages 39 and 40"),
    says=(
        "Let every loss between distinct labels lie in [A, B], on any number of labels, and for each e let some "
        "e-discretization of H be learnable to error c1 e. Algorithm 1 on the one at `radius`, with m_U "
        "unlabeled and m_L labeled examples, has risk at most OPT + eps with probability at least 1 - delta."
    ),
    assumes=("n(a, delta) examples give error a on the discretization, at a = c1 radius; Pi is its growth function",),
    printed=(Printed("radius", A * eps / (4 * B), when="in the proof, which takes c1 = 1", given=("c1 = 1",)),),
    bounds=(RADIUS, UNLABELED, COVER_SIZE, LABELED),
    derivation=_theorem_7_2,
    argued=("conversely, a discretization below radius A is the class itself, so an agnostic learner learns it",),
    as_printed="needs-assumption",
    erratum=Erratum(
        printed=(
            'For an (a, b)-bounded loss l, "for any class (D, X, H, l) the following are equivalent": it "is '
            '(properly) discretely-learnable", and it "is (properly) agnostically learnable".'
        ),
        correct=(
            "The first implies the second. As in Theorem 6.6, the converse holds if discretizations exist. "
            f"{ONE_DEFECT} The proof's radius a eps/(4b) should be divided by max(1, c1), for the c1 of Definition 6.4."
        ),
        witness=NO_DISCRETIZATION,
    ),
)
