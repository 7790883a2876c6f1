"""Lemmas 2.4 and 5.2: a realizable learner yields a non-uniform cover."""

from dataclasses import replace

from sympy import Expr

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.declared import Cover, Set
from theory.learning import LearningProblem
from theory.realizable import cite
from theory.results import Printed, Statement
from theory.symbols import Pi, delta, eps, n

UNLABELED = Bound("m_U", n(eps, delta), "unlabeled examples")
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover")
HALVED = Bound("m_U", UNLABELED.at(eps=eps / 2, delta=delta / 2), "unlabeled examples")


def cover_of(
    let: Setting, problem: LearningProblem, size: Bound, targets: Set | None = None, pool: Expr | None = None
) -> Cover:
    """LearningToCover, with a learner of H or of these targets."""
    learner = let.learner(
        "Learn", problem.D, targets or problem.H, needs=n, promise=lambda g, h, a: problem.distance(g, h) <= a
    )
    return let.cover("C", learner, let.draw("S_U", problem.D, size.formula, pool=pool), growth=Pi)


def _holds_a_close_member(
    let: Setting, by: Rules, problem: LearningProblem, cover: Cover, radius: Expr, chance: Expr
) -> Fact:
    g, h = problem.g, problem.h
    let.claim(goal := g.some(cover.has(g) & (problem.distance(g, h) <= radius)), chance=chance)
    return by.arithmetic(goal, by.promise(cover, h, radius, chance=chance))


def _lemma_2_4(let: Setting, by: Rules) -> Fact:
    problem = LearningProblem.zero_one(let)
    return _holds_a_close_member(let, by, problem, cover_of(let, problem, HALVED), eps / 2, delta / 2)


def _lemma_5_2(let: Setting, by: Rules) -> list[Fact]:
    problem = replace(LearningProblem.zero_one(let), loss=let.fixed("loss"))
    cover = cover_of(let, problem, UNLABELED)
    let.claim(cover.size <= COVER_SIZE.formula)
    return [by.growth(cover), _holds_a_close_member(let, by, problem, cover, eps, delta)]


LEMMA_2_4 = Statement(
    id="realizable:2.4",
    title="The cover is close to any fixed hypothesis",
    citation=cite("Lemma 2.4", "Lemma 3, page 6"),
    says=(
        "Fix h in H. With probability at least 1 - delta/2, the cover that Algorithm 1 builds holds a "
        "hypothesis that disagrees with h on at most eps/2 of the marginal. It need not cover all of H at once."
    ),
    assumes=("the base learner keeps its promise on this marginal", "0-1 loss"),
    printed=(Printed("m_U", n(eps / 2, delta / 2), big_o=False),),
    bounds=(HALVED,),
    derivation=_lemma_2_4,
    as_printed="stands",
)

LEMMA_5_2 = Statement(
    id="realizable:5.2",
    title="A realizable learner yields a non-uniform cover",
    citation=cite("Lemma 5.2 and Algorithm 2", "Lemma 17, page 22"),
    says=(
        "Fix h in H and any loss. With probability at least 1 - delta, LearningToCover on m_U examples returns "
        "a hypothesis whose expected loss against h is at most eps. It never returns more than K hypotheses."
    ),
    assumes=("the base learner keeps its promise on this marginal",),
    printed=(Printed("m_U", n(eps, delta), big_o=False), Printed("K", Pi(n(eps, delta)), big_o=False)),
    bounds=(UNLABELED, COVER_SIZE),
    derivation=_lemma_5_2,
    as_printed="stands",
)
