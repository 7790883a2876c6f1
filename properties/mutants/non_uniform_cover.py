"""LearningToCover with one mistake each (Lemmas 2.4 and 5.2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impl.classes.table import Table
from impl.hypotheses import Cover
from impl.learners.consistent import FirstConsistent, RandomConsistent
from impl.learners.protocol import fit_all
from impl.oracles import Oracle
from impl.points import Array
from impl.task import Task


def _promised(task: Task) -> float:
    return task.learner.sample_size(task.eps, task.delta)


@dataclass(frozen=True)
class Variant:
    """With no arguments, a correct LearningToCover."""

    unlabeled: Callable[[Task], float] = _promised
    labelings: Callable[[Array], Array] = np.asarray

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Cover:
        public = oracle.unlabeled(math.ceil(self.unlabeled(task)))
        return fit_all(task.learner, public, self.labelings(task.hypotheses.labelings(public.points)))


def _finite_class_bound(surprise: Callable[[int, float], float]) -> Variant:
    """Puts `surprise` for ln(|H|/delta). Other learners get their due, or any smaller sample would be refuted."""

    def unlabeled(task: Task) -> float:
        learner = task.learner
        if isinstance(learner, FirstConsistent | RandomConsistent) and isinstance(learner.hypotheses, Table):
            return learner.largest_loss * surprise(learner.hypotheses.size, task.delta) / task.eps
        return _promised(task)

    return Variant(unlabeled)


MUTANTS = {
    "a sample with no log |H|": _finite_class_bound(lambda size, delta: math.log(1 / delta)),
    "log10 for ln": _finite_class_bound(lambda size, delta: math.log10(size / delta)),
    "a sample sized for 2 eps": Variant(lambda task: task.learner.sample_size(min(2 * task.eps, 0.99), task.delta)),
    "a sample sized for 2 delta": Variant(lambda task: task.learner.sample_size(task.eps, min(2 * task.delta, 0.99))),
    "skips the last labeling": Variant(labelings=lambda rows: rows[: max(1, len(rows) - 1)]),
    "runs only the all-zero labeling": Variant(labelings=lambda rows: 0 * rows[:1]),
}
