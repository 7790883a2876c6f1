"""Theorem 9.5: Algorithm 6 is an agnostic learner for partial classes."""

from functools import partial

from sympy import Ne

from theory.kernel import Setting
from theory.learning import LearningProblem
from theory.realizable import cite, restriction


def _partial(let: Setting, problem: LearningProblem) -> restriction.Model:
    z, undefined = problem.z, let.fixed("undefined", means="the value of g(z) where g is undefined")
    a_mistake = let.assume("that no label is `undefined`", Ne(problem.y(z), undefined))
    return lambda target: Ne(target(z), undefined), lambda g, label: Ne(g(z), label), a_mistake


THEOREM_9_5 = restriction.theorem(
    id="realizable:9.5",
    title="Partial classes",
    citation=cite("Theorem 9.5 and Algorithm 6", "Theorem 54, page 46"),
    says=(
        "Let members be undefined at some points, which always counts as a mistake. Run a realizable learner on every "
        "labeling of every subset of m_U unlabeled examples, and return the output with the fewest mistakes on m_L "
        "labeled ones. With probability at least 1 - delta its risk is at most OPT + eps. A member is usable where "
        "it is defined."
    ),
    assumes=(
        "the base learner keeps its promise on the marginal restricted to where a member is defined (partial closure)",
        restriction.FOOTNOTE,
        "0-1 loss, and two labels for the stated m_L",
    ),
    derivation=partial(restriction.derivation, model=_partial),
    as_printed="stands",
)
