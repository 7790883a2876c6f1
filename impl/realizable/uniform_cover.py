"""LearningToCover at the sample size of Theorem 13.12."""

from functools import partial

from numpy.random import Generator

from impl.classes.capacity import growth_bound
from impl.hypotheses import Cover
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.task import Task
from theory.realizable.uniform_cover import UNLABELED, UNLABELED_IF_PROPER


def uniform_cover(task: Task, oracle: Oracle, rng: Generator, *, proper: bool = False) -> Cover:
    """Within eps of every member at once, with probability 1 - delta. `proper` vouches that the base learner is."""
    require_zero_one(task.loss, "Theorem 13.12")
    return learning_to_cover(task.hypotheses, task.learner, oracle.unlabeled(unlabeled(task, proper=proper)))


def unlabeled(task: Task, *, proper: bool = False) -> int:
    growth = task.model.get("growth") or partial(growth_bound, task.hypotheses)
    bound = UNLABELED_IF_PROPER if proper else UNLABELED
    return bound(eps=task.eps, delta=task.delta, n=task.learner.sample_size, Pi=growth)
