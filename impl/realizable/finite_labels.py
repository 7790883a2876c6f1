"""Algorithm 1 at the sample sizes of Theorem 5.4."""

from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.selection import least_empirical_risk
from impl.task import Task
from theory.realizable.finite_labels import LABELED, UNLABELED


def finite_labels(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, under any loss that is zero only on equal labels."""
    cover = finite_label_cover(task, oracle)
    labeled = oracle.labeled(LABELED(eps=task.eps, delta=task.delta, B=task.loss.largest, K=len(cover)))
    return least_empirical_risk(cover, labeled, task.loss)


def finite_label_cover(task: Task, oracle: Oracle) -> Cover:
    """Except with chance delta/2, a member has risk at most OPT + eps/2."""
    eps, delta, loss = task.eps, task.delta, task.loss
    if not loss.smallest > 0:
        raise ValueError("Theorem 5.4 needs finitely many labels, with a positive loss between distinct ones")
    size = UNLABELED(eps=eps, delta=delta, A=loss.smallest, B=loss.largest, n=task.learner.sample_size)
    return learning_to_cover(task.hypotheses, task.learner, oracle.unlabeled(size))
