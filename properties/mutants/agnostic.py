"""Algorithm 1 with one mistake each (Theorems 2.3 and 5.4)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import fit_all
from impl.losses import ZERO_ONE
from impl.oracles import Oracle
from impl.points import Array
from impl.samples import Sample
from impl.selection import summed_losses
from impl.task import Reduction, Task
from theory.realizable.finite_labels import LABELED, RADIUS


def _unlabeled(task: Task) -> int:
    radius = RADIUS.value(eps=task.eps, A=task.loss.smallest, B=task.loss.largest)
    return task.learner.sample_size(radius, task.delta / 2)


def _labeled(task: Task, size: int) -> float:
    return LABELED(eps=task.eps, delta=task.delta, K=size, B=task.loss.largest)


def _risks(task: Task, cover: Cover, sample: Sample) -> Array:
    return summed_losses(cover, sample, task.loss) / sample.size


@dataclass(frozen=True)
class Variant:
    """With no arguments, a correct Algorithm 1. `slip` is the chance, in deltas, of returning the worst."""

    unlabeled: Callable[[Task], int] = _unlabeled
    labelings: Callable[[Array], Array] = np.asarray
    labeled: Callable[[Task, int], float] = _labeled
    scores: Callable[[Task, Cover, Sample], Array] = _risks
    slip: float = 0.0

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        public = oracle.unlabeled(self.unlabeled(task))
        cover = fit_all(task.learner, public, self.labelings(task.hypotheses.labelings(public.points)))
        scores = self.scores(task, cover, oracle.labeled(math.ceil(self.labeled(task, len(cover)))))
        return cover[int(scores.argmax() if rng.random() < self.slip * task.delta else scores.argmin())]


def _counted(recount: Callable[[Array], Array]) -> Variant:
    def scores(task: Task, cover: Cover, sample: Sample) -> Array:
        assert sample.labels is not None
        return np.asarray(task.loss(cover.predict(sample.points), sample.labels) @ recount(sample.counts))

    return Variant(scores=scores)


def _learner_on_noisy_labels(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    return task.learner(oracle.labeled(_unlabeled(task)))


COVER_MUTANTS: dict[str, Reduction] = {
    "skips the last labeling": Variant(labelings=lambda rows: rows[: max(1, len(rows) - 1)]),
    "skips the first labeling": Variant(labelings=lambda rows: rows[min(1, len(rows) - 1) :]),
    "keeps 8 labelings": Variant(labelings=lambda rows: rows[:8]),
    "keeps 64 labelings": Variant(labelings=lambda rows: rows[:64]),
    "runs only the all-zero labeling": Variant(labelings=lambda rows: 0 * rows[:1]),
    "m_U at delta = 0.001": Variant(unlabeled=lambda task: _unlabeled(task.replacing(delta=0.001))),
    "20 unlabeled examples": Variant(unlabeled=lambda task: 20),
    "1,000 unlabeled examples": Variant(unlabeled=lambda task: 1000),
    "asks the learner for eps, not eps/2": Variant(
        unlabeled=lambda task: task.learner.sample_size(task.eps, task.delta / 2)
    ),
    "asks the learner for a constant delta": Variant(
        unlabeled=lambda task: task.learner.sample_size(task.eps / 2, 0.25)
    ),
    "gives noisy labels to the learner": _learner_on_noisy_labels,
}

SELECTION_MUTANTS: dict[str, Reduction] = {
    "returns the worst": Variant(scores=lambda *given: -_risks(*given)),
    "ignores multiplicities": _counted(np.sign),
    "counts in int16": _counted(lambda counts: counts.astype(np.int16)),
    "rounds risks to 2 places": Variant(scores=lambda *given: _risks(*given).round(2)),
    "holds risks in float32": Variant(scores=lambda *given: _risks(*given).astype(np.float32)),
    "100 labeled examples": Variant(labeled=lambda task, size: 100),
    "10,000 labeled examples": Variant(labeled=lambda task, size: 10_000),
    "m_L with 1/eps for 1/eps^2": Variant(labeled=lambda task, size: _labeled(task, size) * task.eps),
    "m_L = 2 log(2/delta)/eps^2": Variant(labeled=lambda task, size: 2 * math.log(2 / task.delta) / task.eps**2),
    "m_L with no log(1/delta)": Variant(labeled=lambda task, size: 8 * math.log(2 * size) / task.eps**2),
    "m_L doubled, with no log(1/delta)": Variant(labeled=lambda task, size: 16 * math.log(2 * size) / task.eps**2),
    "m_L at delta = 0.1": Variant(labeled=lambda task, size: _labeled(task.replacing(delta=0.1), size)),
    "returns the worst with chance 1.5 delta": Variant(slip=1.5),
    "returns the worst with chance 2 delta": Variant(slip=2),
}

MUTANTS = COVER_MUTANTS | SELECTION_MUTANTS

GENERAL_LOSS_MUTANTS: dict[str, Reduction] = {
    "drops the factor A/B": Variant(unlabeled=lambda task: task.learner.sample_size(task.eps / 2, task.delta / 2)),
    "drops the factor B^2": Variant(labeled=lambda task, size: _labeled(task, size) / task.loss.largest**2),
    "selects by 0-1 loss": Variant(scores=lambda task, cover, sample: summed_losses(cover, sample, ZERO_ONE)),
}
