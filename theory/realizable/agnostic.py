"""Theorem 2.3, with Claim 1: Algorithm 1 is an agnostic learner under 0-1 loss."""

from functools import partial
from typing import Any

from sympy import log, symbols

from theory.bound import Bound
from theory.cited import AGNOSTIC_VC_FLOOR, SAUER, SAUER_GROWTH
from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Cover
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.non_uniform_cover import HALVED, cover_of
from theory.realizable.selection import ERM
from theory.results import Printed, Statement, Step
from theory.symbols import K, Pi, d, delta, eps, n

m_U = symbols("m_U", positive=True)

UNLABELED = HALVED
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most")
LABELED = Bound("m_L", ERM.at(eps=eps / 2, delta=delta / 2, B=1), "labeled examples")


def algorithm_1(let: Setting, by: Rules, *, sizes: tuple[Bound, Bound, Bound], alpha: Any = None) -> list[Fact]:
    """Under 0-1 loss. Given `alpha`, it selects privately, as Algorithm 4 does."""
    return run_algorithm_1(let, by, sizes, alpha)[2]


def run_algorithm_1(
    let: Setting, by: Rules, sizes: tuple[Bound, Bound, Bound], alpha: Any, pool: Any = None
) -> tuple[Cover, Selection, list[Fact]]:
    """With its parts, of which more may then be claimed. The last of its facts bounds the cover's size."""
    unlabeled, cover_size, labeled = sizes
    problem = LearningProblem.zero_one(let)
    cover, h = cover_of(let, problem, unlabeled, pool=pool), problem.h
    choice = Selection.of(let, problem, cover, labeled.at(K=cover.size), alpha)
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= cover_size.formula)

    near = cover.run(h)
    covered = by.promise(cover, h, eps / 2, chance=delta / 2)
    triangle = by.averaging(problem.D, problem.error(near) <= problem.error(h) + problem.apart(near, h))
    selected = choice.rivals(by, near, eps / 2, delta / 2)
    return cover, choice, [*choice.privacy(by), by.arithmetic(goal, covered, triangle, selected), by.growth(cover)]


THEOREM_2_3 = Statement(
    id="realizable:2.3",
    title="Algorithm 1 is an agnostic learner",
    citation=cite("Theorem 2.3 and Claim 1", "Theorem 1 and Claim 2, page 5"),
    says=(
        "Run a realizable learner on every labeling of m_U unlabeled examples, and return the output with the "
        "fewest mistakes on m_L labeled ones. With probability at least 1 - delta its risk is at most OPT + eps."
    ),
    assumes=("the base learner keeps its promise on this marginal", "0-1 loss"),
    printed=(
        Printed("m_U", n(eps / 2, delta / 2), big_o=False),
        Printed("m_L", (n(eps / 2, delta / 2) + log(1 / delta)) / eps**2, when="for any binary class", binary=True),
        Printed("m_L", (d * log(1 / eps) + log(1 / delta)) / eps**2, when="at VC dimension d"),
    ),
    remarks=(AGNOSTIC_VC_FLOOR,),
    bounds=(UNLABELED, COVER_SIZE, LABELED),
    derivation=partial(algorithm_1, sizes=(UNLABELED, COVER_SIZE, LABELED)),
    steps=(
        Step(
            "a cover of at most 2^m_U hypotheses gives the first printed rate",
            given=(log(K) <= m_U * log(2), m_U >= 1),
            claim=LABELED.formula <= 12 * (m_U + log(1 / delta)) / eps**2,
        ),
        Step(
            "by Sauer's lemma, VC dimension d needs only d log(e m_U/d) in place of m_U",
            given=(log(K) <= log(SAUER_GROWTH.at(m=m_U)), m_U >= d),
            claim=LABELED.formula <= 8 * (d * (1 + log(m_U / d)) + log(2 / delta)) / eps**2,
        ),
    ),
    cited=(SAUER,),
    argued=("the rate d log(1/eps) needs a base learner whose n is near the optimum for VC dimension d",),
    as_printed="stands",
)
