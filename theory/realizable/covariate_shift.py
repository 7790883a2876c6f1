"""Theorem 6.30 and Corollary 6.32: semi-private learning when the public marginal is not the private one."""

from sympy import exp, log, symbols

from theory.bound import Bound
from theory.cited import HOEFFDING
from theory.rates import PROPER_LEARNER
from theory.realizable import cite, finite_labels
from theory.realizable.non_uniform_cover import asked
from theory.realizable.private_selection import MECHANISM, PRIVATE, alpha, selection_step
from theory.realizable.semi_private import PRIVATE_RATE, SELECTION
from theory.results import Erratum, Omission, Printed, Statement, Step
from theory.symbols import FIXED_LOSS, OPT, K, Pi, d, delta, eps, m, n

public_distance, private_distance, near = symbols("public_distance private_distance near", nonnegative=True)

_eta_eps = finite_labels.RADIUS.formula

PRIVATE_FAILURE = Bound(
    "failure",
    exp(-alpha * (m + 1) / 2) / 2,
    "least failure chance of an alpha-private learner of two constants from m noiseless examples",
    whole=False,
)

THEOREM_6_30 = Statement(
    id="realizable:6.30",
    title="Semi-private learning under covariate shift",
    citation=cite("Theorem 6.30, with Definitions 6.28 and 6.29"),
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
    bounds=(finite_labels.RADIUS, finite_labels.UNLABELED, finite_labels.COVER_SIZE, SELECTION),
    steps=(
        finite_labels.disagreement_step(finite_labels.UNLABELED),
        selection_step(SELECTION, eps / 2, delta - asked(finite_labels.UNLABELED)[1]),
    ),
    cited=(HOEFFDING, MECHANISM),
    argued=(
        "the learner's robustness makes the public cover close to the best hypothesis on the private marginal",
        "the first witness holds for every private learner by group privacy from a balanced sample",
    ),
    as_printed="false",
    erratum=Erratum(
        printed="The sample size does not depend on alpha, and any shift in C_eps is tolerated.",
        correct=(
            "The private sample needs the term 1/(alpha eps) of Theorem 6.19. The shift must lie in C_(eta eps), "
            "with eta = A/(2B), since that is the accuracy at which the base learner is run."
        ),
        witness=(
            "Two constants on one point, with no shift: for any constant C and alpha = 0.001/C, every private "
            "learner fails with chance above 0.41 on C log(4/delta)/eps^2 examples, at eps = delta = 0.1. For the "
            "shift: five labels with losses 1 and 10, and mass eps moved to fresh points with random labels; "
            "every learner, private or not, fails with chance at least 0.36."
        ),
        omits=(Omission("m_pri", log(K / delta) / (alpha * eps)),),
    ),
)

TOLERATED = Bound("shift", eps / 2, "total variation over H delta H", whole=False)
PROPER_PUBLIC = Bound("m_pub", n(eps / 4, delta / 2), "public examples")
PROPER_COVER_SIZE = Bound("K", Pi(PROPER_PUBLIC.formula), "hypotheses in the cover, at most")
PROPER_SELECTION = Bound("m_pri", PRIVATE.at(eps=eps / 4, delta=delta / 2, B=1), "private examples")
_accuracy, _missed = asked(PROPER_PUBLIC)

COROLLARY_6_32 = Statement(
    id="realizable:6.32",
    title="Shift in total variation over H delta H",
    citation=cite("Corollary 6.32"),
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
    bounds=(TOLERATED, PROPER_PUBLIC, PROPER_COVER_SIZE, PROPER_SELECTION),
    steps=(
        Step(
            "a member that is eps/4-close to the best on the public marginal leaves eps/4 for selection",
            given=(
                public_distance <= _accuracy,
                private_distance <= public_distance + TOLERATED.formula,
                near <= OPT + private_distance,
            ),
            claim=near + eps / 4 <= OPT + eps,
        ),
        selection_step(PROPER_SELECTION, eps / 4, delta - _missed, 1),
    ),
    cited=(HOEFFDING, MECHANISM),
    argued=("only a proper learner's error region lies in H delta H, where the shift is bounded",),
    as_printed="gap",
    erratum=Erratum(
        printed="Any realizable learner is robust to these shifts, so O((d + log(1/delta))/eps) public examples do.",
        correct=(
            "Proper learners are robust, but that rate comes from an improper one. The argument gives "
            "O((d log(1/eps) + log(1/delta))/eps); the printed rate is not refuted, only unproved."
        ),
        witness=(
            "Two constants on three points, with all public mass on the first and the private mass split over the "
            "others, so the distance is 0. A learner that answers (y, 0, 1) is perfect on the public marginal, yet "
            "each of its outputs has private risk 1/2, while OPT = 0."
        ),
        omits=(Omission("m_pub", d * log(1 / eps) / eps),),
    ),
)
