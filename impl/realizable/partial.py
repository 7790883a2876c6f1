"""Algorithm 6 at the sample sizes of Theorem 9.5, on the subsets that its proof uses."""

from numpy.random import Generator

from impl.classes.margin import UNDEFINED
from impl.classes.protocol import labelings_of
from impl.hypotheses import Cover, Hypothesis
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.selection import least_empirical_risk
from impl.subsamples import restricted_cover
from impl.task import Task
from theory.realizable.restriction import LABELED, UNLABELED


def partial_class(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, for a class whose members may answer `UNDEFINED`."""
    cover = partial_cover(task, oracle, rng)
    return least_empirical_risk(cover, oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=len(cover))))


def partial_cover(task: Task, oracle: Oracle, rng: Generator) -> Cover:
    """Holds a hypothesis of risk at most OPT + eps/2 with probability 1 - 2 delta/3, unless any answer will do."""
    require_zero_one(task.loss, "Theorem 9.5")
    public = oracle.unlabeled(UNLABELED(eps=task.eps, delta=task.delta, n=task.learner.sample_size))
    labelings = labelings_of(task.hypotheses, public.points)
    return restricted_cover(task.learner, public, labelings, labelings != UNDEFINED)
