"""Theorem 8.5: Algorithm 5 is an agnostic learner under robust loss."""

from functools import partial
from typing import Any

from sympy import Eq, Ne

from theory.kernel import Setting
from theory.learning import LearningProblem
from theory.realizable import cite, restriction
from theory.results import Erratum


def _robust(let: Setting, problem: LearningProblem) -> restriction.Model:
    z, (x,) = problem.z, let.variables("x")
    perturbed = Eq(let.fixed("U", means="U(z, x) is 1 if x lies in the perturbation set of z")(z, x), 1)

    def errs(hypothesis: Any, label: Any) -> Any:
        return x.some(perturbed & Ne(hypothesis(x), label))

    itself = let.assume("that each point lies in its own set", perturbed.xreplace({x: z}))
    return lambda target: ~errs(target, target(z)), errs, itself


THEOREM_8_5 = restriction.theorem(
    id="realizable:8.5",
    title="Robust learning",
    citation=cite("Theorem 8.5 and Algorithm 5", "Theorem 49, page 42"),
    says=(
        "Count a mistake on (x, y) if any point of U(x) is not labelled y. Run a realizable robust learner on every "
        "labeling of every subset of m_U unlabeled examples, and return the output with the fewest such mistakes on "
        "m_L labeled ones. With probability at least 1 - delta its robust risk is at most OPT + eps. A member is "
        "usable at x if it is constant on U(x)."
    ),
    assumes=(
        "every point x lies in its own perturbation set U(x)",
        "the base learner keeps its promise on the marginal restricted to where a member is usable (robust closure)",
        restriction.FOOTNOTE,
        "0-1 loss, and two labels for the stated m_L",
    ),
    derivation=partial(restriction.derivation, model=_robust),
    as_printed="needs-assumption",
    erratum=Erratum(
        printed=(
            'The perturbation function is any "U : X -> P(X)" (page 41), and "Algorithm 5 robustly learns (D, X, H) '
            'in the agnostic setting".'
        ),
        correct=(
            "It needs x in U(x), as is usual for perturbations: Algorithm 5 labels x by h(x), while the robust loss "
            "reads h only on U(x)."
        ),
        witness=(
            "Take two points x0 and x1, H = {(0, 0), (0, 1)}, U(x) = {x1} for both, and all mass on (x0, 1). One "
            "example teaches a robustly consistent learner the target. But Algorithm 5 only ever shows it the label "
            "0, so the cover is {(0, 0)}, of robust risk 1, while OPT = 0."
        ),
    ),
)
