"""Theorem 5.4: Algorithm 1 is an agnostic learner for any loss on finitely many labels."""

from sympy import Eq, Expr, log, symbols

from theory.bound import Bound
from theory.cited import AGNOSTIC_VC_FLOOR
from theory.kernel import Fact, Rules, Setting
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.non_uniform_cover import cover_of
from theory.realizable.selection import ERM
from theory.results import Printed, Statement
from theory.symbols import FIXED_LOSS, B, Pi, delta, eps, n

A = symbols("A", positive=True)  # least loss between distinct labels

RADIUS = Bound(
    "radius", eps * A / (2 * B), "accuracy asked of the base learner", requires=(A <= B,), whole=False, sense="at least"
)
UNLABELED = Bound("m_U", n(RADIUS.formula, delta / 2), "unlabeled examples", requires=RADIUS.requires)
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most", requires=RADIUS.requires)
LABELED = Bound("m_L", ERM.at(eps=eps / 2, delta=delta / 2), "labeled examples")


def separated(let: Setting, problem: LearningProblem) -> Fact:
    p, q, r = problem.labels
    let.assume("ordered limits", A <= B)
    same = Eq(problem.loss(p, r), problem.loss(q, r))
    return let.assume(
        "that labels are equal, so that no loss tells them apart, or A apart", same | (problem.loss(p, q) >= A)
    )


def rarely_disagrees(by: Rules, problem: LearningProblem, apart: Fact, near: Expr, target: Expr) -> Fact:
    """A disagreement adds at least A to the distance between two hypotheses, and at most B to the risk."""
    assert problem.loss_range is not None
    return by.averaging(
        problem.D,
        problem.error(near) <= problem.error(target) + B / A * problem.apart(near, target),
        problem.at(apart, near, target, problem.y),
        problem.at(problem.loss_range, near, target),
        *problem.ranges(near, target),
    )


def _theorem_5_4(let: Setting, by: Rules) -> list[Fact]:
    problem = LearningProblem.bounded(let)
    apart, cover, h = separated(let, problem), cover_of(let, problem, UNLABELED), problem.h
    choice = Selection.of(let, problem, cover, LABELED.at(K=cover.size))
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= COVER_SIZE.formula)

    covered = by.promise(cover, h, RADIUS.formula, chance=delta / 2)
    close = rarely_disagrees(by, problem, apart, cover.run(h), h)
    selected = choice.rivals(by, cover.run(h), eps / 2, delta / 2)
    return [by.arithmetic(goal, covered, close, selected), by.growth(cover)]


THEOREM_5_4 = Statement(
    id="realizable:5.4",
    title="Finite labels, general loss",
    citation=cite("Theorem 5.4", "Theorem 18, page 23"),
    says=(
        "Let every loss between distinct labels lie in [A, B]. Algorithm 1 on m_U unlabeled and m_L labeled "
        "examples has risk at most OPT + eps with probability at least 1 - delta."
    ),
    assumes=(
        "the base learner keeps its promise on this marginal",
        "there are finitely many labels, and only equal labels have zero loss",
    ),
    printed=(
        Printed("m_U", n(eps * A / (2 * B), delta / 2), big_o=False, when="with eta_l = A/(2B)"),
        Printed(
            "m_L", log(Pi(n(eps * A / (2 * B), delta / 2)) / delta) / eps**2, when="for a fixed loss", given=FIXED_LOSS
        ),
    ),
    remarks=(AGNOSTIC_VC_FLOOR,),
    bounds=(RADIUS, UNLABELED, COVER_SIZE, LABELED),
    derivation=_theorem_5_4,
    argued=("the printed O() treats the loss as fixed, and so hides a factor B^2",),
    as_printed="stands",
)
