"""Theorem 12.3: build a cover, drop the members that look unfair, then select."""

from inspect import signature
from numbers import Real
from typing import Any

from numpy.random import Generator

from impl.checks import require_unit
from impl.hypotheses import Constant, Cover, Hypothesis
from impl.losses import AbsoluteLoss
from impl.models.fairness import distances, unfairness
from impl.oracles import Oracle
from impl.points import Array
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.selection import summed_losses
from impl.task import Task
from theory.realizable.fairness import CUTOFF, LABELED, PAIRS, UNLABELED


def metric_fair(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """With probability 1 - delta, fair up to the task's slacks and within eps of the best fair hypothesis."""
    require_fair_task(task)
    cover = learning_to_cover(task.hypotheses, task.learner, oracle.unlabeled(fair_cover_size(task)))
    estimates = estimated_unfairness(cover, task, oracle, pair_count(task, len(cover)))
    return best_of(cover, estimates <= cutoff(task), task, oracle)


def pair_count(task: Task, candidates: int) -> int:
    return PAIRS(eps_alpha=task.eps_alpha, delta=task.delta, K=candidates)


def cutoff(task: Task) -> float:
    return CUTOFF(alpha=task.alpha, eps_alpha=task.eps_alpha)


def fair_cover_size(task: Task) -> int:
    learner: Any = task.learner

    def n(eps: float, eps_alpha: float, eps_gamma: float, delta: float) -> int:
        try:
            return int(learner.sample_size(eps, delta, eps_alpha=eps_alpha, eps_gamma=eps_gamma))
        except TypeError:
            if is_fair_learner(learner):
                raise
        raise ValueError("Theorem 12.3 needs a learner that promises fairness too: wrap this one in FairLearner")

    return UNLABELED(eps=task.eps, eps_alpha=task.eps_alpha, eps_gamma=task.eps_gamma, delta=task.delta, n=n)


def estimated_unfairness(cover: Cover, task: Task, oracle: Oracle, pairs: int) -> Array:
    """Over all pairs across two samples. That needs only counts, and concentrates as well as disjoint pairs do."""
    left, right = oracle.unlabeled(pairs), oracle.unlabeled(pairs)
    allowed = distances(task.metric, left.points, right.points) + (task.gamma + task.eps_gamma)
    values = cover.predict(left.points), cover.predict(right.points)
    return unfairness(*values, allowed, left.counts / left.size, right.counts / right.size)


def best_of(cover: Cover, kept: Array, task: Task, oracle: Oracle) -> Hypothesis:
    """If no member is kept, a constant, which is always fair."""
    if not kept.any():
        return Constant(0.5)
    labeled = oracle.labeled(LABELED(eps=task.eps, delta=task.delta, K=len(cover)))
    return cover[int(kept.nonzero()[0][summed_losses(cover, labeled, task.loss)[kept].argmin()])]


def require_fair_task(task: Task) -> None:
    if task.loss != AbsoluteLoss():
        raise ValueError(f"Theorem 12.3 needs AbsoluteLoss() on [0, 1], not {task.loss!r}")
    for name in ("alpha", "gamma"):
        if not (isinstance(value := task.model.get(name), Real) and 0 <= float(value) <= 1):
            raise ValueError(f"{name} must be a number in [0, 1], not {value!r}")
    for name in ("eps_alpha", "eps_gamma"):
        require_unit(name, task.model.get(name))
    if not callable(task.model.get("metric")):
        raise ValueError("the task needs a metric: a function from two arrays of points to a matrix of distances")


def is_fair_learner(learner: Any) -> bool:
    try:
        signature(learner.sample_size).bind(0.1, 0.1, eps_alpha=0.1, eps_gamma=0.1)
    except TypeError:
        return False
    return True
