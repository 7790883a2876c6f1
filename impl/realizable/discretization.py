"""Theorem 6.6: Algorithm 1 on a discretization. A task may declare `c`, the loss's, and `c1`, the learner's."""

from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import Learner
from impl.losses import SquareLoss
from impl.models.discretization import checked_c
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.selection import least_empirical_risk
from impl.task import Task
from theory.realizable.discretization import LABELED, RADIUS, SQUARE_RADIUS


def c_agnostic(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most c OPT + eps with probability 1 - delta, under a bounded c-approximate pseudometric."""
    return select(discretized_cover(task, oracle), task, oracle)


def square_loss_agnostic(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, under square loss."""
    if not isinstance(task.loss, SquareLoss):
        raise ValueError(f"the remark after Theorem 6.6 needs square loss, not {task.loss!r}")
    return select(cover_at(square_radius(task), task, oracle), task, oracle)


def discretized_cover(task: Task, oracle: Oracle) -> Cover:
    """From unlabeled examples alone. Except with chance delta/2, a member has risk at most c OPT + eps/2."""
    return cover_at(theorem_radius(task), task, oracle)


def cover_at(radius: float, task: Task, oracle: Oracle) -> Cover:
    """Except with chance delta/2, a member is within c1 radius of any fixed hypothesis of the discretization."""
    finite = task.discretize(radius)
    public = oracle.unlabeled(unlabeled_size(finite.learner, radius, task))
    return learning_to_cover(finite.hypotheses, finite.learner, public)


def unlabeled_size(learner: Learner, radius: float, task: Task) -> int:
    return learner.sample_size(c1_of(task) * radius, task.delta / 2)


def select(cover: Cover, task: Task, oracle: Oracle) -> Hypothesis:
    """Except with chance delta/2, within eps/2 of the best member."""
    labeled = oracle.labeled(LABELED(eps=task.eps, delta=task.delta, B=task.loss.largest, K=len(cover)))
    return least_empirical_risk(cover, labeled, task.loss)


def theorem_radius(task: Task) -> float:
    return RADIUS(eps=task.eps, c=c_of(task), c1=c1_of(task))


def square_radius(task: Task) -> float:
    return SQUARE_RADIUS(eps=task.eps, B=task.loss.largest, c1=c1_of(task))


def c_of(task: Task) -> float:
    return checked_c(task.loss, task.model.get("c"))


def c1_of(task: Task) -> float:
    return float(task.model.get("c1", 1))
