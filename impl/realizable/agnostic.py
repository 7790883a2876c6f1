"""Algorithm 1 at the sample sizes of Theorem 2.3."""

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.selection import least_empirical_risk
from impl.task import Task
from theory.realizable.agnostic import LABELED, UNLABELED


def agnostic(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, under 0-1 loss."""
    if not task.loss.smallest == task.loss.largest == 1:
        raise ValueError("Theorem 2.3 needs 0-1 loss; finite_labels takes any loss on finitely many labels")
    public = oracle.unlabeled(UNLABELED(eps=task.eps, delta=task.delta, n=task.learner.sample_size))
    cover = learning_to_cover(task.hypotheses, task.learner, public)
    labeled = oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=len(cover)))
    return least_empirical_risk(cover, labeled)
