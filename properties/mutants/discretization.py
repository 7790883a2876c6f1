"""Algorithm 1 on a discretization, with one mistake each (Theorem 6.6)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.losses import ZERO_ONE
from impl.oracles import Oracle
from impl.realizable.discretization import c_agnostic, cover_at, discretized_cover, select, theorem_radius
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.selection import least_empirical_risk
from impl.task import Reduction, Task
from theory.realizable.discretization import LABELED


@dataclass(frozen=True)
class AtRadius:
    radius: Callable[[Task], float]

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        return select(cover_at(self.radius(task), task, oracle), task, oracle)


def _selects_by_zero_one_loss(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    cover = discretized_cover(task, oracle)
    size = LABELED(eps=task.eps, delta=task.delta, B=task.loss.largest, K=len(cover))
    return least_empirical_risk(cover, oracle.labeled(size), ZERO_ONE)


def _too_few_labeled(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    cover = discretized_cover(task, oracle)
    size = LABELED(eps=task.eps, delta=task.delta, B=task.loss.largest, K=len(cover))
    return least_empirical_risk(cover, oracle.labeled(math.ceil(size * task.eps)), task.loss)


def _too_few_unlabeled(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    finite = task.discretize(theorem_radius(task))
    return select(learning_to_cover(finite.hypotheses, finite.learner, oracle.unlabeled(100)), task, oracle)


MUTANTS: dict[str, Reduction] = {
    "drops c^2 from the radius": AtRadius(lambda task: task.eps / (2 * (1 + task.c1))),
    "c for c^2 in the radius": AtRadius(lambda task: task.eps / (2 * task.c * (1 + task.c1))),
    "takes c1 to be 1": AtRadius(lambda task: task.eps / (4 * task.c**2)),
    "forgets the discretization's own error": AtRadius(lambda task: task.eps / (4 * task.c**2 * task.c1)),
    "selects by 0-1 loss": _selects_by_zero_one_loss,
    "m_L with 1/eps for 1/eps^2": _too_few_labeled,
    "100 unlabeled examples": _too_few_unlabeled,
}

SQUARE_LOSS_MUTANTS: dict[str, Reduction] = {
    "square loss: the radius of the theorem, for OPT + eps": c_agnostic,
    "square loss: a radius of eps^2": AtRadius(lambda task: task.eps**2),
}
