"""A learner that one foreign point ruins. A consistent learner would hide a reduction that takes no subsets."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Constant, Cover, Hypothesis
from impl.learners.protocol import Learner, fit_all, with_rng
from impl.points import Array
from impl.samples import Sample


@dataclass(frozen=True, eq=False)
class Poisonable:
    """Answers 0 everywhere if its sample holds `poison`. It keeps its promise wherever that point has no mass."""

    learner: Learner
    poison: Array | float

    @property
    def ignores_counts(self) -> bool:
        return getattr(self.learner, "ignores_counts", False)

    def __call__(self, sample: Sample) -> Hypothesis:
        return Constant(0) if self._poisoned(sample) else self.learner(sample)

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        if not self._poisoned(sample):
            return fit_all(self.learner, sample, labelings)
        size = len(labelings)
        return Cover(size, lambda index: Constant(0), lambda points: np.zeros((size, len(points)), dtype=np.int64))

    def with_rng(self, rng: Generator) -> "Poisonable":
        return replace(self, learner=with_rng(self.learner, rng))

    def sample_size(self, eps: float, delta: float) -> int:
        return self.learner.sample_size(eps, delta)

    def _poisoned(self, sample: Sample) -> bool:
        equal = sample.points == self.poison
        return bool(sample.counts @ (equal.all(axis=1) if equal.ndim > 1 else equal))
