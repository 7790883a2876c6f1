"""Theorem 13.4, with Claim 2: uniform proper covers cost a factor log(1/eps) more than non-uniform ones."""

from sympy import And, Min, Rational, Sum, binomial, exp, log, symbols

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.realizable import cite
from theory.realizable.unseen_points import FOR_EVERY_SIZE, NEGATIVE_ASSOCIATION, k, m
from theory.results import ClaimScope, Erratum, Printed, Statement, Step
from theory.symbols import delta, eps

N, M = symbols("N M", positive=True)  # points to choose from, and the cap on a cover's size
complete = symbols("complete", nonnegative=True)
_seen, _i = symbols("j i")

_onto = Sum((-1) ** _i * binomial(_seen, _i) * ((_seen - _i) / k) ** m, (_i, 0, _seen))
_guessed = binomial(M - _seen, k - _seen) / binomial(N - _seen, k - _seen)
LEAST_FAILURE = ClosedForm(
    "least",
    1 - Sum(binomial(k, _seen) * _guessed * _onto, (_seen, 0, Min(k, m))),
    "the least chance that M hypotheses chosen from m examples miss one of k points hidden among N",
    requires=(k < M, M <= N),
    counts=("k", "m", "M", "N"),
)
UNIFORM = Bound(
    "m_uniform",
    log(1 / eps) / (8 * eps),
    "examples below which a uniform cover of bounded size fails more than half the time",
    requires=(8 * eps <= 1,),
    sense="at least",
)
NON_UNIFORM = Bound("m_U", log(1 / delta) / eps, "examples for a non-uniform cover")

THEOREM_13_4 = Statement(
    id="realizable:13.4",
    title="Uniform against non-uniform covers",
    citation=cite("Theorem 13.4 and Claim 2", "Theorem 65 and Claim 66, pages 52 and 53"),
    says=(
        "Take the singletons with the zero function, and the uniform marginal on k = floor(1/(2 eps)) of N points. "
        "Given any cap M and N >= 10 M, a proper eps-cover of the whole class by M hypotheses, from fewer than "
        "m_uniform examples, fails more than half the time. A proper non-uniform cover needs only m_U."
    ),
    assumes=("the cover is proper", "its size is bounded in advance, by a function of eps"),
    printed=(
        Printed("m_uniform", log(1 / eps) / eps, big_o=False, when="up to a constant, as a lower bound", lower=True),
        Printed("m_U", log(1 / delta) / eps),
    ),
    bounds=(UNIFORM, NON_UNIFORM, LEAST_FAILURE),
    steps=(
        Step(
            "k - 1 >= 1/(4 eps) and k^2 >= 1/eps",
            given=(k >= 1 / (2 * eps) - 1, 8 * eps <= 1),
            claim=And(k - 1 >= 1 / (4 * eps), k**2 >= 1 / eps),
        ),
        Step(
            "so, taking logarithms, m_uniform is at most (k - 1) log k",
            given=(k - 1 >= 1 / (4 * eps), 2 * log(k) >= log(1 / eps), *UNIFORM.requires),
            claim=UNIFORM.formula <= (k - 1) * log(k),
        ),
        Step(
            "so few examples show all k points with chance at most 1/e, and a guess succeeds with chance at most M/N",
            given=(complete <= Rational(37, 100), N >= 10 * M),
            claim=(1 - complete) * (1 - M / N) > Rational(1, 2),
        ),
        Step(
            "m_U examples miss a given point of mass above eps with chance at most delta",
            given=(m >= NON_UNIFORM.formula,),
            claim=exp(-m * eps) <= delta,
        ),
    ),
    cited=(NEGATIVE_ASSOCIATION,),
    argued=(
        "the bound covers proper covers only, as in the paper",
        FOR_EVERY_SIZE + "the unseen points being uniform among the rest",
        "on a continuum no cap is needed, since a finite cover holds an unseen point's singleton with chance 0",
    ),
    as_printed="gap",
    erratum=Erratum(
        printed=(
            'There is a class for which "Any algorithm which returns a finite proper uniform (eps, 1/3)-cover for (D, '
            'X, H) requires at least Omega(1/eps log(1/eps)) samples". The proof takes singletons on the natural '
            'numbers, and a "size bound m = m(eps)" on the cover.'
        ),
        correct=(
            "For the proof's class the bound holds only if the cover's size is bounded in advance, as the proof "
            "assumes; a finite cover need not be. The theorem says that some class exists, and is not refuted: the "
            "same argument on singletons of [0, 1] needs no such bound."
        ),
        witness=(
            "On the proof's class, return the zero function and every singleton up to the largest point seen. That is "
            "finite and proper, and covers the class once the largest point of the support is drawn, so log(3)/eps "
            "examples suffice. At eps = 0.01, 110 examples succeed with chance at least 0.67 for every k."
        ),
    ),
    scope=ClaimScope(
        "variant",
        "Only covers whose size is bounded in advance are checked, as in the paper's proof.",
    ),
)
