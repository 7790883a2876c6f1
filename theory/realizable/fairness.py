"""Theorem 12.3: a realizable learner that is fair gives an agnostic one that is fair."""

from typing import Any

from sympy import Expr, Implies, Lt, log, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.kernel.terms import indicator
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.selection import ERM
from theory.results import Cited, Erratum, Omission, Printed, Statement
from theory.symbols import K, Pi, delta, eps, n

# Here n(eps, eps_alpha, eps_gamma, delta) also takes the two slacks in fairness.
eps_alpha, eps_gamma = symbols("eps_alpha eps_gamma", positive=True)
alpha, gamma = symbols("alpha gamma", nonnegative=True)

_SLACKS = (Lt(eps_alpha, 1), Lt(eps_gamma, 1))

UNLABELED = Bound("m_U", n(eps / 2, eps_alpha / 2, eps_gamma, delta / 3), "unlabeled examples, for the cover", _SLACKS)
COVER_SIZE = Bound("K", Pi(UNLABELED.formula), "hypotheses in the cover, at most", _SLACKS)
PAIRS = Bound("m_F", 8 * log(3 * K / delta) / eps_alpha**2, "pairs of unlabeled examples, for fairness", _SLACKS[:1])
LABELED = Bound("m_L", ERM.at(eps=eps / 2, delta=delta / 3, B=1), "labeled examples")
CUTOFF = Bound(
    "cutoff", alpha + 3 * eps_alpha / 4, "the greatest estimated unfairness that is kept", whole=False, sense="exactly"
)

_PRINTED_UNLABELED = n(eps / 2, eps_alpha, eps_gamma, delta / 2)


def _theorem_12_3(let: Setting, by: Rules) -> list[Fact]:
    """For any metric loss in [0, 1], of which absolute loss is one."""
    problem = LearningProblem.bounded(let, largest=1)
    (p, q, r), loss, g, h = problem.labels, problem.loss, problem.g, problem.h
    triangle = let.assume("the triangle inequality", loss(p, r) <= loss(p, q) + loss(q, r))
    (w,) = let.variables("w")
    gap = let.fixed("gap", means="gap(g, w) is how far g's values on the pair w differ beyond its distance")
    pairs = let.distribution("Pairs", w)

    def violates(hypothesis: Expr, slack: Any = eps_gamma) -> Any:
        return gap(hypothesis, w) > gamma + slack

    def fair(hypothesis: Expr, extra: Any, slack: Any = eps_gamma) -> Any:
        return pairs.chance(violates(hypothesis, slack)) <= alpha + extra

    def promise(output: Expr, target: Expr, accuracy: Expr, extra: Expr, slack: Expr) -> Any:
        return Implies(fair(target, 0, 0), (problem.distance(output, target) <= accuracy) & fair(output, extra, slack))

    best_is_fair = let.assume("that h is fair", *_SLACKS, fair(h, 0, 0))
    learner = let.learner("Learn", problem.D, problem.H, needs=n, promise=promise)
    cover = let.cover("C", learner, let.draw("S_U", problem.D, UNLABELED.formula), growth=Pi)
    audit = let.draw("S_F", pairs, PAIRS.at(K=cover.size))
    sample, kept = let.draw("S_L", problem.D, LABELED.at(K=cover.size)), audit.chance(violates(g)) <= CUTOFF.formula
    output, is_least = let.least("output", g, cover, sample.mean(problem.error(g)), where=kept)
    let.claim(goal := fair(output, eps_alpha) & (problem.risk(output) <= problem.risk(h) + eps), chance=delta)
    let.claim(cover.size <= COVER_SIZE.formula)

    near = cover.run(h)
    covered = by.promise(cover, h, eps / 2, eps_alpha / 2, eps_gamma, chance=delta / 3)
    close = problem.error(near) <= problem.apart(near, h) + problem.error(h)
    close = by.averaging(problem.D, close, problem.at(triangle, near, h, problem.y))
    # One side of each estimate matters: a fair member must not read too high, and any other not too low.
    is_fair = indicator(fair(g, eps_alpha / 2))
    signed = (1 - 2 * is_fair) * indicator(violates(g))
    each = by.hoeffding(audit, signed, between=(-is_fair, 1 - is_fair), by=eps_alpha / 4, chance=delta / 3 / cover.size)
    sorts = Implies(fair(g, eps_alpha / 2), kept) & Implies(kept, fair(g, eps_alpha))
    sorted_well = by.union(by.arithmetic(sorts, each), g, cover)
    tracked = Selection(problem, cover, sample, output, is_least).tracks(by, near, eps / 2, delta / 3)
    filtered = sorted_well.at(g=near), sorted_well.at(g=output), is_least.at(g=near)
    return [by.arithmetic(goal, best_is_fair, covered, close, *filtered, tracked), by.growth(cover)]


THEOREM_12_3 = Statement(
    id="realizable:12.3",
    title="Metric fairness",
    citation=cite("Theorem 12.3, with Definitions 12.1 and 12.2", "Theorem 61, page 51"),
    says=(
        "Build a cover from m_U unlabeled examples with a fair realizable learner, drop the members whose "
        "unfairness on m_F fresh pairs exceeds alpha + 3 eps_alpha/4, and select on m_L labeled examples. "
        "With probability at least 1 - delta the output is (alpha + eps_alpha, gamma + eps_gamma)-fair, "
        "and within eps of the best (alpha, gamma)-fair hypothesis."
    ),
    assumes=(
        "hypotheses take values in [0, 1], labels are 0 or 1, and the loss is absolute",
        "the base learner keeps its promise when examples are labelled h(x), fractional or not, by a fair h",
    ),
    printed=(
        Printed("m_U", _PRINTED_UNLABELED, big_o=False, when="if the marginal is known"),
        Printed("m_L", (log(Pi(_PRINTED_UNLABELED)) + log(1 / delta)) / eps**2),
    ),
    bounds=(UNLABELED, COVER_SIZE, PAIRS, LABELED),
    derivation=_theorem_12_3,
    cited=(
        Cited("Hoeffding's bound for all pairs across two samples, which the code uses", "Hoeffding 1963, Section 5b"),
    ),
    argued=(
        "the witness binds every learner since an output that succeeds on one marginal fails on the other, so a "
        "learner is a test between them, and the likelihood ratio gives the best test",
        "when the marginal is known, the fair members are known too, and the printed sizes follow as in Theorem 2.3",
    ),
    as_printed="false",
    erratum=Erratum(
        printed=(
            "A class that is realizably (alpha, gamma)-PACF learnable is agnostically so, from m_U <= n(eps/2, "
            "eps_alpha, eps_gamma, delta/2) unlabeled examples and m_L <= O((log(Pi_H(n(eps/2, eps_alpha, eps_gamma, "
            "delta/2))) + log(1/delta))/eps^2) labeled ones."
        ),
        correct=(
            "The proof chooses among the fair members of the cover, and fairness depends on the marginal. The printed "
            "sizes hold when the marginal is known. Otherwise fairness must be estimated, and about 1/eps_alpha^2 "
            "examples can be needed. In either case the realizable learner must accept fractional labels h(x), since "
            "with labels 0 and 1 a fractional hypothesis never has zero error."
        ),
        witness=(
            "Take two points at distance 0.1, H = {0, the indicator of the second}, alpha = 3/8, gamma = eps_gamma = "
            "0.05 and eps = delta = 0.1. Answering the indicator once a label 1 is seen is a fair realizable learner "
            "with n = log(1/delta)/eps, so the printed sizes do not depend on eps_alpha. Let the indicator label the "
            "data. If the second point has mass 1/4, the indicator is fair, and an accurate output must be close to "
            "it. With slightly more mass every such output is unfair. Telling the two apart takes about 1/eps_alpha^2 "
            "examples: a million at eps_alpha = 0.001, and more than any constant as it tends to 0. The family of "
            "marginals holds both. Only the sample sizes fail: the class is still learnable."
        ),
        omits=(Omission("m_F", log(K / delta) / eps_alpha**2),),
    ),
)
