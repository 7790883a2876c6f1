"""Theorem 7.2: Algorithm 1 on a discretization finer than the least loss."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.losses import Loss
from impl.oracles import Oracle
from impl.points import Array
from impl.realizable.discretization import c1_of, cover_at, select
from impl.task import Task
from theory.realizable.doubly_bounded import RADIUS


def doubly_bounded(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, when losses between distinct labels lie in [A, B]."""
    return select(cover_at(bounded_radius(task), task, oracle), task, oracle)


def bounded_radius(task: Task) -> float:
    require_doubly_bounded(task.loss)
    return RADIUS(eps=task.eps, A=task.loss.smallest, B=task.loss.largest, c1=c1_of(task))


def require_doubly_bounded(loss: Loss) -> None:
    if not 0 < loss.smallest <= loss.largest < math.inf:
        raise ValueError(
            "Theorem 7.2 needs every loss between distinct labels in [A, B] with 0 < A <= B < infinity, "
            f"not [{loss.smallest}, {loss.largest}]"
        )


@dataclass(frozen=True)
class ClippedLoss:
    """0 on equal labels, and otherwise |predicted - true| clipped to [smallest, largest]. Labels are any numbers."""

    smallest: float
    largest: float
    c = 1.0

    def __post_init__(self) -> None:
        require_doubly_bounded(self)

    def __call__(self, predicted: Array, true: Array) -> Array:
        distance = np.abs(np.subtract(predicted, true, dtype=np.float64))
        return np.asarray(np.not_equal(predicted, true) * np.clip(distance, self.smallest, self.largest))
