"""Algorithm 4 at the sample sizes of Corollary 6.32. For Theorem 6.30 it runs unchanged, on a robust learner."""

from numpy.random import Generator

from impl.hypotheses import Cover
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.realizable.private_selection import Private
from impl.task import Task
from theory.realizable.covariate_shift import PROPER_PUBLIC, PROPER_SELECTION


def finer_cover(task: Task, oracle: Oracle, rng: Generator) -> Cover:
    """The base learner must be proper."""
    require_zero_one(task.loss, "Corollary 6.32")
    public = oracle.unlabeled(PROPER_PUBLIC(eps=task.eps, delta=task.delta, n=task.learner.sample_size))
    return learning_to_cover(task.hypotheses, task.learner, public)


def finer_size(task: Task, candidates: int) -> int:
    return PROPER_SELECTION(eps=task.eps, delta=task.delta, alpha=task.alpha, K=candidates)


class_shift_semi_private = Private(finer_cover, size=finer_size, name="class_shift_semi_private")
