"""From a real-valued fit p to labels. Each rule is called as `rounding(p, examples)`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.juntas.cube import CubeExamples
from impl.points import Array

Score: TypeAlias = Callable[[Array], Array]
Rounding: TypeAlias = Callable[[Score, CubeExamples], Hypothesis]


@dataclass(frozen=True)
class Thresholded:
    """sign(p - threshold), where the sign of 0 is +1."""

    score: Score
    threshold: float
    low: int

    def __call__(self, points: Array) -> Array:
        return np.where(self.score(points) >= self.threshold, 1, self.low)


def sign(score: Score, data: CubeExamples) -> Thresholded:
    return Thresholded(score, 0.0, data.low)


def fitted_threshold(score: Score, data: CubeExamples) -> Thresholded:
    """The threshold in [-1, 1] with the fewest mistakes (Algorithm 3); of several, the nearest to 0."""
    scores = score(data.x)
    steps = np.unique(np.concatenate([[-1, 1], np.clip(scores, -1, 1)]))
    candidates = np.concatenate([[0, -1], (steps[:-1] + steps[1:]) / 2])
    order = np.argsort(scores)
    # Raising the threshold past an example costs its weight if it is positive, and saves it otherwise.
    costs = np.concatenate([[0], np.cumsum((data.weights * data.y)[order])])
    mistakes = costs[np.searchsorted(scores[order], candidates)]
    return Thresholded(score, float(candidates[np.lexsort((abs(candidates), mistakes))[0]]), data.low)


@dataclass(frozen=True)
class RandomThreshold:
    """Lemma 6: one threshold for all points, drawn with density 1 - |t| on [-1, 1]."""

    rng: Generator = field(repr=False, compare=False)

    def __call__(self, score: Score, data: CubeExamples) -> Thresholded:
        return Thresholded(score, self.rng.triangular(-1, 0, 1), data.low)

    @staticmethod
    def chance_of_one(p: Array) -> Array:
        t = np.clip(p, -1, 1)
        return np.asarray((1 + 2 * t - t * abs(t)) / 2)


@dataclass(frozen=True)
class RandomizedRounding:
    """The rule of Blum et al. and Jackson. Its hypothesis tosses a fresh coin for every prediction."""

    rng: Generator = field(repr=False, compare=False)

    def __call__(self, score: Score, data: CubeExamples) -> Hypothesis:
        return lambda points: np.where(self.rng.random(len(points)) < self.chance_of_one(score(points)), 1, data.low)

    @staticmethod
    def chance_of_one(p: Array) -> Array:
        return np.asarray(1 - (1 - p) ** 2 / (2 * (1 + p**2)))
