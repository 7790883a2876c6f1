"""Theorem 4: on real inputs, L2 regression with a fitted threshold (Algorithm 3) reaches 2 OPT in expectation."""

from sympy import Rational, binomial, sqrt, symbols

from theory.bound import Bound
from theory.juntas import cite
from theory.juntas.notation import VC_DEVIATION, VC_THEORY, k
from theory.results import Cited, Erratum, Statement, Step
from theory.symbols import OPT, d, eps

training, square, distance = symbols("training square distance", nonnegative=True)

DIMENSION = Bound("V", binomial(d + k, k), "VC dimension of the signs of polynomials of degree k, at most")
TRAINING_RISK = Bound("training_risk", 2 * OPT + Rational(5, 2) * eps, "expected empirical risk, at most", whole=False)
RISK = Bound(
    "risk",
    TRAINING_RISK.formula + VC_DEVIATION.formula,
    "expected risk, at most",
    requires=VC_DEVIATION.requires,
    whole=False,
)

THEOREM_4 = Statement(
    id="juntas:theorem-4",
    title="L2 regression reaches 2 OPT on real inputs, in expectation",
    citation=cite("Theorem 4 and Algorithm 3"),
    says=(
        "Fit a least-squares polynomial p of degree k to m examples, and return sign(p - t) for the t in "
        "[-1, 1] that makes the fewest mistakes. Its expected risk is at most 2 OPT + 2.5 eps + the VC deviation."
    ),
    assumes=("each member of the class is within eps, in L2 under the marginal, of a polynomial of degree k",),
    bounds=(DIMENSION, TRAINING_RISK, RISK),
    steps=(
        Step(
            "a polynomial eps-close to the best member is within 2 sqrt(OPT) + eps of the label; the fit does "
            "no worse on average, and by Lemma 6 the best threshold errs on half its square loss at most",
            given=(
                OPT <= 1,
                distance <= 2 * sqrt(OPT) + eps,
                square <= distance**2,
                training <= square / 2,
            ),
            claim=training <= TRAINING_RISK.formula,
        ),
    ),
    cited=(VC_THEORY, Cited("signs of a V-dimensional space of functions have VC dimension V", "Dudley 1978")),
    as_printed="false",
    erratum=Erratum(
        printed="With probability over 1 - delta the risk is at most 2 OPT + 3 eps, plus terms that vanish with m.",
        correct=(
            "The bound holds for the expected risk, which is what the proof controls. The approximating "
            "polynomial may be unbounded, so its empirical square loss need not concentrate."
        ),
        witness=(
            "k = 1, Y = sign(x_1), OPT = 0 and eps = 0.05. X is uniform on {-1, 1}^2 but for the point (2M, M), "
            "M = 2 sqrt(m), of mass eps^2/(2M - 1)^2. However large m is, that point is drawn exactly once with "
            "probability above 1.5e-4. The fit is then near 0.24 x_1 - 0.38 x_2, and every threshold has risk "
            "at least 0.249, while the printed bound for delta = 1e-4 tends to 0.15."
        ),
    ),
)
