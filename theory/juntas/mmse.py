"""Theorem 3: the sign of the empirical MMSE estimate is an agnostic learner."""

from sympy import log, sqrt, symbols

from theory.bound import Bound
from theory.cited import HOEFFDING, HOEFFDING_TAIL
from theory.juntas import cite
from theory.juntas.notation import VC_DEVIATION, VC_THEORY
from theory.results import Erratum, Statement, Step
from theory.symbols import OPT, delta, m

margin, deviation = symbols("margin deviation", positive=True)
chosen, chosen_hat, best_hat = symbols("chosen chosen_hat best_hat", nonnegative=True)

_margin = sqrt(log(2 / delta) / (2 * m))
EXCESS = Bound(
    "excess",
    VC_DEVIATION.formula + 2 * _margin,
    "risk above the best in the class after m examples, at most",
    requires=VC_DEVIATION.requires,
    whole=False,
)

THEOREM_3 = Statement(
    id="juntas:theorem-3",
    title="The sign of the MMSE estimate is a learner",
    citation=cite("Theorem 3"),
    says=(
        "Estimate E[Y | Z] by the mean label of the m examples with each value of Z, and return its sign. With "
        "probability at least 1 - delta its risk is within the excess of the best in a class of VC dimension V."
    ),
    assumes=("the class consists of functions of Z, is fixed in advance, and holds the output for every sample",),
    bounds=(EXCESS,),
    steps=(
        Step(
            "each of the two deviations passes its mean by this margin with chance at most delta/2",
            given=(margin >= _margin,),
            claim=HOEFFDING_TAIL.at(t=margin, width=1) <= delta / 2,
        ),
        Step(
            "the output has the least empirical risk in the class (Lemma 2), so the deviations add up",
            given=(chosen <= chosen_hat + deviation + margin, chosen_hat <= best_hat, best_hat <= OPT + margin),
            claim=chosen <= OPT + deviation + 2 * margin,
        ),
    ),
    cited=(HOEFFDING, VC_THEORY),
    as_printed="needs-assumption",
    erratum=Erratum(
        printed="The bound holds for any class that contains the sign of the MMSE estimate.",
        correct=(
            "The class must be fixed in advance and contain the sign of the empirical estimate for every "
            "sample. It is not enough that it contain the sign of the true E[Y | Z], or of one sample's estimate."
        ),
        witness=(
            "Z = X is uniform on d bits, Y is its first bit, and the class is the 1-juntas, so OPT = 0 and V is "
            "about log2(2d). Unseen points all get one label, so every sample gives risk at least 1/2 - m/2^d: "
            "over 0.48 at d = 16 and m = 1,000, where the bound for delta = 0.05 is 0.34."
        ),
    ),
)
