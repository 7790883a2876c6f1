"""Theorem 1: least squares on each subset of k features learns k-juntas, if the subset is chosen by 0-1 loss."""

from sympy import And, Rational, binomial, log, sqrt, symbols

from theory.bound import Bound
from theory.cited import HOEFFDING, HOEFFDING_TAIL
from theory.juntas import cite
from theory.juntas.notation import k
from theory.results import Erratum, Printed, Statement, Step
from theory.symbols import OPT, H, d, delta, eps, m

subsets, cells = symbols("subsets cells", positive=True)
chosen, chosen_hat, best_hat, square = symbols("chosen chosen_hat best_hat square", nonnegative=True)

_surprise = 2**k * log(2) + log(binomial(d, k)) + log(2 / delta)
SAMPLES = Bound("m", 2 * _surprise / eps**2, "labeled examples", requires=(k <= d,))
EXCESS = Bound(
    "excess", sqrt(2 * _surprise / m), "risk above OPT after m examples, at most", requires=(k <= d,), whole=False
)

_COUNTED = {binomial(d, k): subsets, 2**k: cells}  # z3 has no binomials, and needs only these two names.

THEOREM_1 = Statement(
    id="juntas:theorem-1",
    title="L2 regression on each subset learns k-juntas",
    citation=cite("Theorem 1 and Algorithm 1"),
    says=(
        "For each set of k of the d features, fit a least-squares polynomial in those features to m examples, "
        "and return the sign that makes the fewest mistakes. This minimises the empirical risk over all "
        "k-juntas, so with probability at least 1 - delta its risk is at most OPT + eps."
    ),
    assumes=("Boolean features and labels", "the subset is chosen by 0-1 loss"),
    printed=(Printed("m", k * 2**k / eps**2 * log(d / (eps**2 * delta))),),
    bounds=(SAMPLES, EXCESS),
    steps=(
        Step(
            "there are at most C(d,k) 2^(2^k) juntas, and all their empirical risks are within eps/2 of the "
            "truth except with chance delta",
            given=(log(H) <= log(subsets) + cells * log(2), m >= SAMPLES.formula.xreplace(_COUNTED)),
            claim=2 * H * HOEFFDING_TAIL.at(t=eps / 2, width=1) <= delta,
        ),
        Step(
            "then a junta of least empirical risk is within eps of OPT",
            given=(chosen <= chosen_hat + eps / 2, chosen_hat <= best_hat, best_hat <= OPT + eps / 2),
            claim=chosen <= OPT + eps,
        ),
        Step(
            "the printed choice, whose risk is at most half its square loss, exceeds OPT by at most 1/8",
            given=(chosen <= square / 2, square <= 4 * OPT * (1 - OPT)),
            claim=And(chosen <= 2 * OPT * (1 - OPT), chosen <= OPT + Rational(1, 8)),
        ),
    ),
    cited=(HOEFFDING,),
    as_printed="false",
    erratum=Erratum(
        printed="Algorithm 1 keeps the subset whose polynomial has the least square loss.",
        correct=(
            "Keep the subset whose sign has the least 0-1 loss, which is the rule that the paper's proof "
            "analyses. Choosing by square loss guarantees 2 OPT (1 - OPT) in the limit of large samples."
        ),
        witness=(
            "d = 2, k = 1. The first feature predicts the label with error 1/4 in both its cells. The second "
            "predicts it perfectly on a cell of mass 0.26, and not at all on the other. Square loss prefers the "
            "second (0.74 against 0.75), so as m grows the risk tends to 0.37, while OPT is 0.25."
        ),
    ),
)
