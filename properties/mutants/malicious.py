"""Algorithm 3 with one mistake each (Theorem 6.11)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.oracles import Oracle
from impl.realizable.malicious import headroom, subset_sizes
from impl.realizable.non_uniform_cover import learning_to_cover
from impl.samples import Sample, seen
from impl.selection import least_empirical_risk
from impl.subsamples import subsample_cover
from impl.task import Task
from theory.realizable import agnostic
from theory.realizable.malicious import LABELED


def _subsets(task: Task, sample: Sample, kept: int) -> Cover:
    return subsample_cover(task.hypotheses, task.learner, sample, kept)


def _labeled(task: Task, size: int) -> float:
    return LABELED(Delta=headroom(task), delta=task.delta, K=size)


@dataclass(frozen=True)
class Variant:
    """With no arguments, a correct Algorithm 3."""

    sizes: Callable[[Task], tuple[int, int]] = subset_sizes
    cover: Callable[[Task, Sample, int], Cover] = _subsets
    labeled: Callable[[Task, int], float] = _labeled

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        drawn, kept = self.sizes(task)
        cover = self.cover(task, oracle.unlabeled(drawn), kept)
        return least_empirical_risk(cover, oracle.labeled(math.ceil(self.labeled(task, len(cover)))))


def no_margin(task: Task) -> tuple[int, int]:
    drawn = subset_sizes(task)[0]
    return drawn, math.floor((1 - task.eta) * drawn)


def no_concentration(task: Task) -> tuple[int, int]:
    clean = subset_sizes(task, lean=True)[1]
    return math.ceil(clean / (1 - task.eta - headroom(task) / 4)), clean


def _lean_without_noise(task: Task) -> tuple[int, int]:
    clean = subset_sizes(task, lean=True)[1]
    return clean + math.ceil(12 * math.log(4 / task.delta)), clean


def _heavy_points_only(task: Task, sample: Sample, kept: int) -> Cover:
    heavy = sample.counts > sample.size - kept
    return learning_to_cover(task.hypotheses, task.learner, seen(sample.points, None, sample.counts * heavy))


MUTANTS = {
    "takes no subsets": Variant(cover=lambda task, sample, kept: _subsets(task, sample, sample.size)),
    "leaves out a share eta, with no margin": Variant(sizes=no_margin),
    "draws only n/(1 - q) unlabeled examples": Variant(sizes=no_concentration),
    "lean, with no eta n in its spare examples": Variant(sizes=_lean_without_noise),
    "drops every point that could be noise": Variant(cover=_heavy_points_only),
    "m_L with the factor eta^2": Variant(
        labeled=lambda task, size: 32 * task.eta**2 * math.log(4 / task.delta) / headroom(task) ** 2 + 1
    ),
    "m_L as if there were no noise": Variant(
        labeled=lambda task, size: agnostic.LABELED(eps=task.eps, delta=task.delta, K=size)
    ),
}
