"""Lemma 2: the 0-1 risk in terms of the MMSE estimate."""

from typing import Any

from sympy import Abs, Eq, Expr, Implies

from theory.juntas import cite
from theory.juntas.notation import is_sign, is_sign_of
from theory.kernel import Fact, Rules, Setting
from theory.learning import LearningProblem
from theory.results import Statement


def conditional_mean(let: Setting) -> tuple[LearningProblem, Expr, Fact]:
    """H holds the predictors g(Z). The fact defines mu = E[Y | Z] by how it correlates with them."""
    problem, mu = (
        LearningProblem.zero_one(let),
        let.fixed("mu", means="mu(z) is E[Y | Z], and H holds the predictors g(Z)"),
    )
    z, g, y, law = problem.z, problem.g, problem.y, problem.D
    defined = Implies(problem.H.has(g), is_sign(g(z)) & Eq(law.mean(y(z) * g(z)), law.mean(mu(z) * g(z))))
    return problem, mu(z), let.assume("signs as labels, and the defining property of mu", is_sign(y(z)), defined)


def risk_by_correlation(by: Rules, problem: LearningProblem, predictor: Any, signs: Fact) -> Fact:
    """Equation 3."""
    agreement = problem.y(problem.z) * predictor(problem.z)
    return by.averaging(problem.D, Eq(problem.error(predictor), (1 - agreement) / 2), signs)


def _lemma_2(let: Setting, by: Rules) -> list[Fact]:
    problem, mu, defined = conditional_mean(let)
    z, law, h, bayes = problem.z, problem.D, problem.h, let.fixed("bayes", within=problem.H)
    rounds = let.assume("that bayes is the sign of mu", is_sign_of(bayes(z), mu))
    least = (1 - law.mean(Abs(mu))) / 2
    let.claim(identity := Eq(problem.risk(h), (1 - law.mean(mu * h(z))) / 2))
    let.claim(optimal := (problem.risk(h) >= least) & Eq(problem.risk(bayes), least))

    of_h, of_bayes = defined.at(g=h), defined.at(g=bayes)
    any_risk = by.arithmetic(identity, risk_by_correlation(by, problem, h, of_h), of_h)
    at_most = by.averaging(law, mu * h(z) <= Abs(mu), of_h)
    attained = by.averaging(law, Eq(mu * bayes(z), Abs(mu)), rounds)
    its_risk = risk_by_correlation(by, problem, bayes, of_bayes)
    return [any_risk, by.arithmetic(optimal, any_risk, at_most, attained, its_risk, of_bayes)]


LEMMA_2 = Statement(
    id="juntas:lemma-2",
    title="Risk in terms of the MMSE estimate",
    citation=cite("Lemma 2, page 7, and equation 3, page 6"),
    says=(
        "Let mu = E[Y | Z]. Any predictor g(Z) has risk 1/2 - E[mu g]/2. The least risk is 1/2 - E|mu|/2, and "
        "sign(mu) attains it."
    ),
    derivation=_lemma_2,
    as_printed="stands",
)
