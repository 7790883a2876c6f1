"""The uniformly stable learner of Theorem 10.2: Algorithm 4 on a random part of a larger pool."""

from numpy.random import Generator

from impl.hypotheses import Cover
from impl.losses import require_zero_one
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.realizable.private_selection import Private
from impl.samples import random_part, same_share
from impl.task import Task
from theory.realizable.stability import KEPT, POOL


def subsampled_cover(task: Task, oracle: Oracle, rng: Generator) -> Cover:
    require_zero_one(task.loss, "Theorem 10.2")
    kept = KEPT(eps=task.eps, delta=task.delta, n=task.learner.sample_size)
    asked = POOL(kept=kept, alpha=task.alpha)
    pool = oracle.unlabeled(asked)
    return learning_to_cover(task.hypotheses, task.learner, random_part(pool, same_share(kept, asked, pool), rng))


stable = Private(subsampled_cover, name="stable")
