"""A finite analogue of Proposition 6.13. A point is a row of bits, then its tag's number, which is 0 on the cube."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from impl.checks import require_unit
from impl.hypotheses import Constant, Hypothesis, predictions
from impl.limits import require_listable
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes
from impl.lower_bounds.exact import Law, fraction
from impl.lower_bounds.players import Memoriser, algorithm_1, base_learner
from impl.points import Array
from impl.samples import Sample, labeled_rows, unchecked_sample
from impl.task import Task
from theory.realizable.deleted_samples import LEAST_ERROR, TAGGED

_TEST_POINTS = 16


@dataclass(frozen=True)
class Coordinate:
    index: int

    def __call__(self, points: Array) -> Array:
        return points[:, self.index]


@dataclass(frozen=True)
class Coordinates:
    def labelings(self, points: Array) -> Array:
        return np.array(list(dict.fromkeys(map(tuple, points[:, :-1].T.tolist()))), dtype=np.int64)


@dataclass(frozen=True)
class TagReader:
    """The realizable learner: the coordinate that a tag names if it fits, and otherwise zero."""

    bias: float
    tag: float

    def __call__(self, sample: Sample) -> Hypothesis:
        points, labels = labeled_rows(sample)
        named = int(points[:, -1].max(initial=0)) - 1
        return Coordinate(named) if named >= 0 and (points[:, named] == labels).all() else Constant(0)

    def sample_size(self, eps: float, delta: float) -> int:
        if eps < self.bias:
            raise ValueError(f"this learner promises no accuracy below the bias {self.bias}, but eps = {eps}")
        return TAGGED(delta=delta, tau=self.tag)


@dataclass(frozen=True, kw_only=True)
class DeletedTags:
    """One bit is fair and is the label; the others are 1 with chance `bias`. A point of mass `tag` names that bit.

    The adversary deletes every tag if they make up at most `share` of the sample. The cube is too large to sum
    over, so a round's failure is the error on a few fresh points, whose mean is the risk.
    """

    dimension: int
    bias: float | Fraction
    tag: float | Fraction
    share: float | Fraction
    budget: int

    measure: ClassVar[str] = "expected error"
    covers: ClassVar[str] = "every learner"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        settle_sizes(self, "dimension", least=1)
        require_listable(self.budget + _TEST_POINTS, self.dimension)
        require_unit("tag", self.tag)
        if not (0 < self.bias <= 0.5 and 0 <= self.share <= 1):
            raise ValueError(f"need bias in (0, 1/2] and share in [0, 1], but they are {self.bias} and {self.share}")

    @cached_property
    def allowance(self) -> int:
        return math.floor(fraction("share", self.share) * self.budget)

    @cached_property
    def predicted(self) -> float:
        return LEAST_ERROR.value(d=self.dimension, p=self.bias, tau=self.tag, m=self.budget, r=self.allowance)

    @cached_property
    def task(self) -> Task:
        bias = float(self.bias)
        return Task(min(2 * bias, 0.75), 1 / 4, Coordinates(), TagReader(bias, float(self.tag)))

    def law(self, fair: int) -> Law:
        require_listable(2**self.dimension, self.dimension)
        bias, tag = fraction("bias", self.bias), fraction("tag", self.tag)
        law: Law = {((*[0] * self.dimension, fair + 1), 0): tag}
        for bits in product((0, 1), repeat=self.dimension):
            ones = sum(bits) - bits[fair]
            law[(*bits, 0), bits[fair]] = (1 - tag) / 2 * bias**ones * (1 - bias) ** (self.dimension - 1 - ones)
        return law

    def adversary(self, sample: Counter[Any]) -> Counter[Any]:
        untagged = Counter({example: count for example, count in sample.items() if not example[0][-1]})
        return untagged if sample.total() - untagged.total() <= self.allowance else sample

    def deal(self, rng: Generator) -> Round:
        fair, size = int(rng.integers(self.dimension)), self.budget + _TEST_POINTS
        rows = (rng.random((size, self.dimension + 1)) < float(self.bias)).astype(np.int64)
        rows[:, fair], rows[:, -1] = rng.integers(2, size=size), 0
        tagged = rng.random(size) < float(self.tag)
        rows[tagged], rows[tagged, -1] = 0, fair + 1
        fresh = rows[self.budget :]
        shown = self.adversary(Counter((tuple(row), row[fair]) for row in rows[: self.budget].tolist()))
        points = np.array([point for point, _ in shown], dtype=np.int64).reshape(-1, self.dimension + 1)
        sample = unchecked_sample(points, points[:, fair], np.array(list(shown.values()), dtype=np.int64))
        return Round(Rationed(sample, rng), lambda h: float((predictions(h, fresh) != fresh[:, fair]).mean()))


EXHIBITS = (
    Exhibit(
        "realizable:6.13",
        "Tags deleted from a cube of 100 bits",
        DeletedTags(dimension=100, bias=0.1, tag=0.4, share=0.8, budget=5),
        (0, 2, 3, 5, 8),
        {"memoriser": Memoriser(), "the realizable learner": base_learner, "Algorithm 1": algorithm_1},
    ),
)
