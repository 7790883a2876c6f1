"""The construction of Propositions 5.6 and 6.8. The pair (first, second) is the label first * values + second."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from impl.checks import require_factor
from impl.hypotheses import Constant, Hypothesis, predictions
from impl.limits import require_listable
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes, uniform_sample
from impl.lower_bounds.players import Memoriser, algorithm_1
from impl.points import Array, distinct
from impl.samples import Sample
from impl.task import Task
from theory.realizable.paired_labels import LEAST_LOSS


@dataclass(frozen=True)
class PairLoss:
    """0 if the first halves agree, 1 if only the second halves do, and `largest` otherwise."""

    values: int
    largest: float
    smallest = 0.0

    @property
    def c(self) -> float:
        """The constant in its triangle inequality."""
        return self.largest

    def __call__(self, predicted: Array, true: Array) -> Array:
        (first, second), (true_first, true_second) = np.divmod(predicted, self.values), np.divmod(true, self.values)
        if ((first < 0) | (first >= self.values) | (second % 1 != 0)).any():
            raise ValueError(f"labels must be whole numbers from 0 to {self.values**2 - 1}")
        return np.where(first == true_first, 0.0, np.where(second == true_second, 1.0, float(self.largest)))


@dataclass(frozen=True)
class FirstHalfZero:
    """Every function whose labels have 0 as their first half."""

    values: int

    def labelings(self, points: Array) -> Array:
        found, places = distinct(points)
        require_listable(self.values ** len(found), len(points))
        return np.array(list(product(range(self.values), repeat=len(found))), dtype=np.int64)[:, places]


@dataclass(frozen=True)
class AnyMember:
    """The realizable learner: members have no loss against each other, so it needs no example."""

    def __call__(self, sample: Sample) -> Hypothesis:
        return Constant(0)

    def sample_size(self, eps: float, delta: float) -> int:
        return 0


@dataclass(frozen=True, kw_only=True)
class PairedLabels:
    """Equally likely points, each with a uniformly random pair as its label. `values=2` is Proposition 5.6."""

    points: int
    budget: int
    c: float
    values: int = 2

    measure: ClassVar[str] = "expected loss, as a share of c"
    covers: ClassVar[str] = "every learner"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        settle_sizes(self, "points", least=1)
        settle_sizes(self, "values", least=2)
        require_factor("c", self.c)

    @cached_property
    def predicted(self) -> float:
        return LEAST_LOSS.value(k=self.points, m=self.budget, q=self.values, c=self.c) / float(self.c)

    @cached_property
    def task(self) -> Task:
        return Task(0.5, 1 / 16, FirstHalfZero(self.values), AnyMember(), PairLoss(self.values, float(self.c)))

    def labels(self, rng: Generator) -> Array:
        return rng.integers(self.values**2, size=self.points)

    def deal(self, rng: Generator) -> Round:
        points, labels = np.arange(self.points), self.labels(rng)

        def failure(output: Hypothesis) -> float:
            return float((self.task.loss(predictions(output, points), labels) / float(self.c)).mean())

        return Round(Rationed(uniform_sample(labels, self.budget, rng), rng), failure)


EXHIBITS = (
    Exhibit(
        "realizable:5.6",
        "Pairs of bits on 12 points, c = 24",
        PairedLabels(points=12, budget=6, c=24),
        (0, 1, 2, 4, 6),
        {"memoriser": Memoriser(), "Algorithm 1": algorithm_1},
    ),
    Exhibit(
        "realizable:6.8",
        "Pairs of 6 values on 12 points, c = 4",
        PairedLabels(points=12, budget=2, c=4, values=6),
        (0, 1, 2),
        {"memoriser": Memoriser(), "Algorithm 1": algorithm_1},
    ),
)
