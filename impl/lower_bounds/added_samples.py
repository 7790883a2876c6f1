"""The construction of Proposition 6.15, and its variant with noisy labels."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

from numpy.random import Generator

from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes
from impl.lower_bounds.exact import fraction
from impl.lower_bounds.players import Memoriser, algorithm_1
from impl.lower_bounds.two_hypotheses import ONE_POINT, TWO_POINTS, choosing, mirrored
from impl.lower_bounds.worlds import World, one_of, tampered
from impl.realizable.agnostic import agnostic
from impl.task import Task
from theory.realizable.two_hypotheses import PADDED_FAILURE


@dataclass(frozen=True, kw_only=True)
class PaddedSample:
    """The adversary adds up to `gamma * budget` examples, to tie the evidence for the two hypotheses.

    Without `noisy` this is the paper's instance, three points with a fixed labeling.
    """

    gamma: float | Fraction
    budget: int
    noisy: bool = False

    measure: ClassVar[str] = "chance of a risk above OPT + eps"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        if not 0 < fraction("gamma", self.gamma) <= 1:
            raise ValueError(f"gamma must lie in (0, 1], not {self.gamma}")

    @property
    def covers(self) -> str:
        return "every learner" if self.noisy else "proper learners"

    @cached_property
    def chances(self) -> tuple[Fraction, Fraction]:
        """That a draw favours the better hypothesis, and the worse."""
        gamma = fraction("gamma", self.gamma)
        return ((2 + gamma) / 4, (2 - gamma) / 4) if self.noisy else (9 * gamma / 40, gamma / 40)

    @cached_property
    def allowance(self) -> int:
        return math.floor(fraction("gamma", self.gamma) * self.budget)

    @cached_property
    def predicted(self) -> float:
        return PADDED_FAILURE.value(m=self.budget, a=self.allowance, p=self.chances[0], q=self.chances[1])

    @cached_property
    def task(self) -> Task:
        return choosing((self.chances[0] - self.chances[1]) / 2)

    @cached_property
    def worlds(self) -> list[World]:
        return [World(law, self.task) for law in mirrored(*self.chances, self._telling)]

    def adversary(self, sample: Counter[Any]) -> Counter[Any]:
        fewer, more = sorted(sample[example] for example in self._telling)
        tied = Counter({**sample, **dict.fromkeys(self._telling, more)})
        return tied if more - fewer <= self.allowance else sample

    def deal(self, rng: Generator) -> Round:
        world = one_of(self.worlds, rng)
        return Round(Rationed(tampered(world.distribution.draw(self.budget, rng), self.adversary), rng), world.fails)

    @property
    def _telling(self) -> tuple[tuple[int, int], ...]:
        return ONE_POINT if self.noisy else TWO_POINTS


EXHIBITS = (
    Exhibit(
        "realizable:6.15",
        "The paper's three points, gamma = 0.5",
        PaddedSample(gamma=0.5, budget=40),
        (0, 5, 10, 20, 40),
        {"Algorithm 1": algorithm_1, "memoriser (improper, so not covered)": Memoriser()},
    ),
    Exhibit(
        "realizable:6.15",
        "A variant with noisy labels, gamma = 0.5",
        PaddedSample(gamma=0.5, budget=100, noisy=True),
        (0, 10, 25, 50, 100),
        {"Algorithm 1": agnostic, "memoriser": Memoriser()},
    ),
)
