"""The construction of Proposition 6.1."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Hypothesis, Lookup, predictions
from impl.limits import TooLarge, require_listable
from impl.losses import AbsoluteLoss, SquareLoss
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes, uniform_sample
from impl.lower_bounds.players import Memoriser, algorithm_1, base_learner
from impl.points import Array
from impl.samples import Sample, labeled_rows
from impl.task import Task
from theory.realizable.erased_code import LEAST_LOSS

_FLOAT_BITS = 52


@dataclass(frozen=True)
class Coded:
    """For each binary f on the points 0 to count - 1: f plus a number below 2^-bits whose digits are f."""

    count: int
    bits: int

    def encode(self, f: Sequence[int]) -> list[Fraction]:
        code = Fraction(sum(int(bit) << place for place, bit in enumerate(f)), 2 ** (self.count + self.bits))
        return [int(bit) + code for bit in f]

    def decode(self, label: Fraction) -> list[int]:
        code = int(label % 1 * 2 ** (self.count + self.bits))
        return [code >> place & 1 for place in range(self.count)]

    def labelings(self, points: Array) -> Array:
        return self._rows[:, points] if len(points) else np.empty((1, 0))

    def member(self, f: Sequence[int]) -> Hypothesis:
        return Lookup(np.array(f) + sum(int(bit) << place for place, bit in enumerate(f)) * self._unit)

    @cached_property
    def _unit(self) -> float:
        if self.count + self.bits > _FLOAT_BITS:
            raise TooLarge(f"as floats, the class loses its codes once points + bits exceeds {_FLOAT_BITS}")
        return 0.5 ** (self.count + self.bits)

    @cached_property
    def _rows(self) -> Array:
        require_listable(2**self.count, self.count)
        codes = np.arange(2**self.count)[:, None]
        return np.asarray((codes >> np.arange(self.count) & 1) + codes * self._unit)


@dataclass(frozen=True)
class Decoder:
    """The realizable learner: any one label spells out the target."""

    hypotheses: Coded

    def __call__(self, sample: Sample) -> Hypothesis:
        _, labels = labeled_rows(sample)
        return self.hypotheses.member(self.hypotheses.decode(Fraction(float(labels[0]) if len(labels) else 0)))

    def sample_size(self, eps: float, delta: float) -> int:
        return 1


@dataclass(frozen=True, kw_only=True)
class ErasedCode:
    """Equally likely points labelled by a random f without its code, under the loss |predicted - true|^power.

    Answers are clipped to [0, 1], which can only help a learner.
    """

    points: int
    budget: int
    bits: int = 5
    power: int = 1

    measure: ClassVar[str] = "expected loss"
    covers: ClassVar[str] = "every learner"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        settle_sizes(self, "points", "bits", least=1)
        if self.power not in (1, 2):
            raise ValueError(f"power must be 1 (absolute loss) or 2 (square loss), not {self.power}")

    @cached_property
    def predicted(self) -> float:
        return LEAST_LOSS.value(k=self.points, m=self.budget, power=self.power)

    @cached_property
    def task(self) -> Task:
        coded = Coded(self.points, self.bits)
        return Task(1 / 32, 1 / 16, coded, Decoder(coded), AbsoluteLoss(0, 2) if self.power == 1 else SquareLoss(0, 2))

    def labels(self, rng: Generator) -> Array:
        return rng.integers(2, size=self.points)

    def deal(self, rng: Generator) -> Round:
        points, labels = np.arange(self.points), self.labels(rng)

        def failure(output: Hypothesis) -> float:
            return float(self.task.loss(predictions(output, points).clip(0, 1), labels.clip(0, 1)).mean())

        return Round(Rationed(uniform_sample(labels, self.budget, rng), rng), failure)


EXHIBITS = (
    Exhibit(
        "realizable:6.1",
        "A code erased from 4 points, absolute loss",
        ErasedCode(points=4, budget=2),
        (0, 1, 2, 4, 8),
        {"memoriser": Memoriser(0.5), "the realizable learner": base_learner, "Algorithm 1": algorithm_1},
    ),
)
