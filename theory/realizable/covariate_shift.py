"""Theorem 6.30 and Corollary 6.32: semi-private learning when the public marginal is not the private one."""

from dataclasses import replace

from sympy import Implies, exp, log

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.learning import LearningProblem, Selection
from theory.rates import PROPER_LEARNER
from theory.realizable import cite, finite_labels
from theory.realizable.private_lower_bounds import PRIVATE_FLOOR, PUBLIC_FLOOR
from theory.realizable.private_selection import PRIVATE, alpha
from theory.realizable.semi_private import PRIVATE_RATE, SELECTION
from theory.results import Erratum, Omission, Printed, Statement
from theory.symbols import FIXED_LOSS, K, Pi, d, delta, eps, m, n

_eta_eps = finite_labels.RADIUS.formula

PRIVATE_FAILURE = Bound(
    "failure",
    exp(-alpha * (m + 1) / 2) / 2,
    "least failure chance of an alpha-private learner of two constants from m noiseless examples",
    whole=False,
)


def _theorem_6_30(let: Setting, by: Rules) -> list[Fact]:
    problem, radius = LearningProblem.bounded(let), finite_labels.RADIUS.formula
    apart, h = finite_labels.separated(let, problem), problem.h
    public, levels = let.distribution("D_pub", problem.z), let.set("Levels")
    shifted = let.assume("a small shift, Levels being the e for which D lies in C_e(D_pub)", levels.has(radius))
    learner = let.learner(
        "Learn", public, problem.H, needs=n, promise=lambda g, h, a: Implies(levels.has(a), problem.distance(g, h) <= a)
    )
    cover = let.cover("C", learner, let.draw("S_U", public, finite_labels.UNLABELED.formula), growth=Pi)
    choice = Selection.of(let, problem, cover, SELECTION.at(K=cover.size), alpha)
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= finite_labels.COVER_SIZE.formula)

    covered = by.promise(cover, h, radius, chance=delta / 2)
    close = finite_labels.rarely_disagrees(by, problem, apart, cover.run(h), h)
    selected = choice.rivals(by, cover.run(h), eps / 2, delta / 2)
    return [*choice.privacy(by), by.arithmetic(goal, shifted, covered, close, selected), by.growth(cover)]


THEOREM_6_30 = Statement(
    id="realizable:6.30",
    title="Semi-private learning under covariate shift",
    citation=cite("Theorem 6.30, with Definitions 6.28 and 6.29", "Theorem 41, page 38"),
    says=(
        "Let every loss between distinct labels lie in [A, B], let the base learner be robust to the shifts C, and "
        "let the private marginal lie in C_radius of the public one. Algorithm 4 on m_U public and m_pri private "
        "examples is alpha-private, and with probability at least 1 - delta is within eps of OPT on the private "
        "distribution."
    ),
    assumes=("n(e, delta) examples give risk at most e on every marginal in C_e", "finitely many labels"),
    printed=(
        Printed("m_U", n(_eta_eps, delta / 2), big_o=False, when="with eta_l = A/(2B)"),
        Printed("m_pri", log(Pi(n(_eta_eps, delta / 2)) / delta) / eps**2, when="for a fixed loss", given=FIXED_LOSS),
    ),
    remarks=(PRIVATE_FLOOR,),
    bounds=(finite_labels.RADIUS, finite_labels.UNLABELED, finite_labels.COVER_SIZE, SELECTION),
    derivation=_theorem_6_30,
    argued=(
        "the witnesses' bounds are held against the best learner on small sizes; for all sizes, that for the shift "
        "rests on unseen labels being independent of the sample, and that for alpha on group privacy from a balanced "
        "sample",
    ),
    as_printed="false",
    erratum=Erratum(
        printed=(
            "A class on finitely many labels, whose loss satisfies the identity of indiscernibles, and which is "
            '"realizably learnable under covariate shift C = {C_eps}", is "semi-private, agnostically learnable under '
            'covariate shift C" with m(eps, delta) <= n(eta_l eps, delta/2) + O(log(Pi_H(n(eta_l eps, '
            "delta/2))/delta)/eps^2)."
        ),
        correct=(
            "The private marginal must lie in C_(eta_l eps), not C_eps, since the base learner is run at accuracy "
            "eta_l eps. Here eta_l = A/(2B) serves, for losses in [A, B]. So the repair only rescales eps by a "
            "constant of the loss: a shift in C_eps leaves the error OPT + eps/eta_l. The size also lacks the term "
            "log(Pi_H/delta)/(alpha eps) of Theorem 6.19, which is a misprint. The class rests on the shift alone: the "
            "proof prints C_eps too, though its argument works once the subscript is changed."
        ),
        witness=(
            "The labels are o, 1, 2, 1' and 2'. The loss is 1 between o and 1, o and 2, 1 and 1', and 2 and 2', and "
            "10 between other distinct labels. H holds the functions that are o at the point 0, and 1 or 2 at each "
            "other natural number. The public marginal is the point 0, and C_eps may move mass eps anywhere, so "
            "always answering o is a robust realizable learner. Now spread mass eps = 0.1 over 10 m points, labelled "
            "1' or 2' at random, once and for all. "
            "OPT is eps, yet from m examples every learner, private or not, exceeds OPT + eps "
            "with chance above 0.9, however large m is. For alpha: on two constants and one point, with no shift, "
            "any constant c >= 1 and alpha = 0.001/c, every private learner fails with chance above 0.41 on c "
            "log(4/delta)/eps^2 examples, at eps = delta = 0.1."
        ),
        credit="The authors' Corollary 6.32, which applies this theorem, has the term in alpha (page 39).",
        omits=(Omission("m_pri", log(K / delta) / (alpha * eps)),),
    ),
)

TOLERATED = Bound("shift", eps / 2, "total variation over H delta H", whole=False, sense="at least")
PROPER_PUBLIC = Bound("m_pub", n(eps / 4, delta / 2), "public examples")
PROPER_COVER_SIZE = Bound("K", Pi(PROPER_PUBLIC.formula), "hypotheses in the cover, at most")
PROPER_SELECTION = Bound("m_pri", PRIVATE.at(eps=eps / 4, delta=delta / 2, B=1), "private examples")


def _corollary_6_32(let: Setting, by: Rules) -> list[Fact]:
    problem = LearningProblem.zero_one(let)
    g, h, H = problem.g, problem.h, problem.H
    public = replace(problem, D=let.distribution("D_pub", problem.z))
    moved = problem.distance(g, h) <= public.distance(g, h) + TOLERATED.formula
    shifted = let.assume("a small shift over H delta H", Implies(H.has(g), moved))
    proper = let.learner("Learn", public.D, H, needs=n, promise=lambda g, h, a: H.has(g) & (public.distance(g, h) <= a))
    cover = let.cover("C", proper, let.draw("S_U", public.D, PROPER_PUBLIC.formula), growth=Pi)
    choice = Selection.of(let, problem, cover, PROPER_SELECTION.at(K=cover.size), alpha)
    let.claim(goal := problem.risk(choice.output) <= problem.risk(h) + eps, chance=delta)
    let.claim(cover.size <= PROPER_COVER_SIZE.formula)

    near = cover.run(h)
    covered = by.promise(cover, h, eps / 4, chance=delta / 2)
    triangle = by.averaging(problem.D, problem.error(near) <= problem.error(h) + problem.apart(near, h))
    selected = choice.rivals(by, near, eps / 4, delta / 2)
    return [*choice.privacy(by), by.arithmetic(goal, covered, shifted.at(g=near), triangle, selected), by.growth(cover)]


COROLLARY_6_32 = Statement(
    id="realizable:6.32",
    title="Shift in total variation over H delta H",
    citation=cite("Corollary 6.32", "Corollary 42, page 39"),
    says=(
        "Let the two marginals differ by at most eps/2 on every set where two members of H disagree. With a proper "
        "base learner, Algorithm 4 on m_pub public and m_pri private examples is alpha-private, and with "
        "probability at least 1 - delta is within eps of OPT on the private distribution."
    ),
    assumes=(PROPER_LEARNER, "0-1 loss"),
    printed=(
        Printed("m_pub", (d + log(1 / delta)) / eps, when="at VC dimension d"),
        Printed("m_pri", (d * log(1 / eps) + log(1 / delta)) * PRIVATE_RATE, when="at VC dimension d"),
    ),
    remarks=(PUBLIC_FLOOR, PRIVATE_FLOOR),
    bounds=(TOLERATED, PROPER_PUBLIC, PROPER_COVER_SIZE, PROPER_SELECTION),
    derivation=_corollary_6_32,
    as_printed="gap",
    erratum=Erratum(
        printed=(
            '"It is not hard to see that any realizable learner is robust to O(eps) covariate shift in TV_(H Delta H) '
            'distance" (page 38). The corollary then has n_pub(eps, delta, alpha) <= O((d + log(1/delta))/eps).'
        ),
        correct=(
            "Proper learners are robust, but that rate comes from an improper one. The argument gives O((d log(1/eps) "
            "+ log(1/delta))/eps). The printed rate is not refuted, only unproved."
        ),
        witness=(
            "Take two constants on three points. A learner that sees the label y answers (y, 0, 1) if it saw only the "
            "first point, and the constant y otherwise, so it is a realizable learner under every marginal. Put all "
            "public mass on the first point and split the private mass over the others, so the distance is 0. Each of "
            "the learner's outputs has private risk 1/2, while OPT = 0."
        ),
        omits=(Omission("m_pub", d * log(1 / eps) / eps),),
    ),
)
