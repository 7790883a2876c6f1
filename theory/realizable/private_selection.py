"""Theorem 6.19: the exponential mechanism selects privately from K candidates."""

from sympy import Max, log, symbols

from theory.bound import Bound
from theory.kernel import Fact, Rules, Setting
from theory.learning import LearningProblem, Selection
from theory.realizable import cite
from theory.realizable.private_lower_bounds import PRIVATE_FLOOR
from theory.results import Printed, Statement
from theory.symbols import FIXED_LOSS, B, K, delta, eps

alpha = symbols("alpha", positive=True)

PRIVATE = Bound("m_pri", log(2 * K / delta) * Max(8 * B**2 / eps**2, 4 * B / (alpha * eps)), "private examples")


def _theorem_6_19(let: Setting, by: Rules) -> list[Fact]:
    problem = LearningProblem.bounded(let, size=K)
    choice = Selection.of(let, problem, problem.H, PRIVATE.formula, alpha)
    let.claim(problem.risk(choice.output) <= problem.risk(problem.h) + eps, chance=delta)
    return [*choice.privacy(by), choice.rivals(by, problem.h, eps, delta)]


THEOREM_6_19 = Statement(
    id="realizable:6.19",
    title="The exponential mechanism on a finite class",
    citation=cite("Theorem 6.19 (after Kasiviswanathan et al.) and Definition 6.18", "Theorem 32, page 34"),
    says=(
        "Among K hypotheses with losses at most B, pick each with probability proportional to "
        "exp(-alpha (summed loss)/(2B)). This is alpha-private, and with m_pri examples its risk is at most "
        "OPT + eps with probability at least 1 - delta."
    ),
    assumes=("neighbouring samples differ by replacing one example", "real arithmetic: the mechanism is the ideal one"),
    printed=(
        Printed("m_pri", log(K / delta) * Max(eps**-2, 1 / (eps * alpha)), when="for a fixed loss", given=FIXED_LOSS),
    ),
    remarks=(PRIVATE_FLOOR,),
    bounds=(PRIVATE,),
    derivation=_theorem_6_19,
    as_printed="stands",
)
