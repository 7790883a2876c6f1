"""The class and the one-sample learner of Proposition 2.1."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator

from impl.checks import settle_counts
from impl.classes.protocol import require_shape
from impl.hypotheses import Constant, Hypothesis
from impl.limits import require_listable
from impl.points import Array, distinct
from impl.samples import Sample, labeled_rows
from theory.rates import sauer_sum
from theory.realizable.no_uniform_convergence import ONE_SAMPLE


@dataclass(frozen=True, eq=False)
class SetIndicator:
    members: Array

    def __call__(self, points: Array) -> Array:
        return np.isin(points, self.members).astype(np.int64)


@dataclass(frozen=True)
class SparseOrFull:
    """On the points 0 to count - 1: the all-ones function, and the indicators of at most `most` points."""

    count: int
    most: int

    def __post_init__(self) -> None:
        settle_counts(self, "count", "most")

    def labelings(self, points: Array) -> Array:
        values, places = distinct(require_shape(points, None, self))
        require_listable(sauer_sum(len(values), min(self.most, 64)), len(points))
        everything = range(len(values))
        sets = [ones for size in range(min(self.most, len(values)) + 1) for ones in combinations(everything, size)]
        if len(values) > self.most:
            sets.append(tuple(everything))
        return np.array([np.isin(places, ones) for ones in sets], dtype=np.int64)

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        ones = np.unique(points[labels == 1])
        return SetIndicator(ones) if len(ones) <= self.most else Constant(1)

    def least_cost(self, zero: Array, one: Array) -> float:
        savings = np.sort(zero - one)[-self.most :]
        return float(min(one.sum(), zero.sum() - savings[savings > 0].sum()))

    def draw_points(self, count: int, rng: Generator) -> Array:
        return np.sort(rng.choice(self.count, min(count, self.count), replace=False))


@dataclass(frozen=True)
class OneSample:
    """Answers everywhere with its one example's label. Its promise holds for the uniform marginal only."""

    hypotheses: SparseOrFull

    def __call__(self, sample: Sample) -> Hypothesis:
        _, labels = labeled_rows(sample)
        # Asking that every label be 1 keeps the promise on larger samples too.
        return Constant(int(len(labels) > 0 and bool((labels == 1).all())))

    def sample_size(self, eps: float, delta: float) -> int:
        return ONE_SAMPLE(eps=eps, delta=delta, k=self.hypotheses.most, N=self.hypotheses.count)
