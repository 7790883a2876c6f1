"""Learners to put against a construction. Each has the shape of a reduction, and takes all the examples on offer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.limits import MOST_DRAWS
from impl.lower_bounds.construction import Player
from impl.oracles import Oracle
from impl.points import hashable
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.samples import Sample, labeled_rows
from impl.selection import least_empirical_risk
from impl.task import Task

EVERYTHING = MOST_DRAWS


def from_sample(learner: Callable[[Sample], Hypothesis]) -> Player:
    """Lets a function from a labeled sample to a hypothesis play a construction."""
    return lambda task, oracle, rng: learner(oracle.labeled(EVERYTHING))


@dataclass(frozen=True)
class Memoriser:
    """Answers with a point's most frequent label, and with `guess` on a point never seen. It is improper."""

    guess: float = 0

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        sample = oracle.labeled(EVERYTHING)
        points, labels = labeled_rows(sample)
        order = np.argsort(sample.counts[sample.counts > 0], kind="stable")
        known = dict(zip(hashable(points[order]), labels[order].tolist(), strict=True))
        return lambda asked: np.array([known.get(key, self.guess) for key in hashable(asked)])


def algorithm_1(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Algorithm 1 under any loss, even one that its theorems exclude."""
    cover = learning_to_cover(task.hypotheses, task.learner, oracle.unlabeled(EVERYTHING))
    return least_empirical_risk(cover, oracle.labeled(EVERYTHING), task.loss)


def base_learner(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """The construction's own realizable learner."""
    return task.learner(oracle.labeled(EVERYTHING))
