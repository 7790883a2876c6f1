"""The construction of Theorem 13.4. Its players return covers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from impl.classes.discrete import Singleton, Singletons
from impl.hypotheses import Constant, Hypothesis, predictions
from impl.learners.consistent import Closure
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes
from impl.lower_bounds.players import EVERYTHING
from impl.oracles import Oracle
from impl.points import Array
from impl.realizable.non_uniform_cover import non_uniform_cover
from impl.samples import seen
from impl.task import Task
from theory.realizable.cover_separation import LEAST_FAILURE


@dataclass(frozen=True, kw_only=True)
class HiddenSupport:
    """The marginal is uniform on `points` of the first `domain` integers, and eps is half the mass of one."""

    domain: int
    points: int
    cap: int
    budget: int

    measure: ClassVar[str] = "chance of leaving some member uncovered"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        settle_sizes(self, "domain", "points", "cap", least=1)
        if not self.points < self.cap <= self.domain:
            raise ValueError(f"need points < cap <= domain, but they are {self.points}, {self.cap}, {self.domain}")

    @property
    def covers(self) -> str:
        return f"proper covers of at most {self.cap} hypotheses"

    @cached_property
    def predicted(self) -> float:
        return LEAST_FAILURE.value(N=self.domain, k=self.points, M=self.cap, m=self.budget)

    @cached_property
    def task(self) -> Task:
        singletons = Singletons(self.domain)
        return Task(1 / (2 * self.points), 1 / 3, singletons, Closure(singletons), model={"cap": self.cap})

    def deal(self, rng: Generator) -> Round:
        support = np.sort(rng.choice(self.domain, self.points, replace=False))
        sample = seen(support, np.zeros_like(support), rng.multinomial(self.budget, [1 / self.points] * self.points))
        return Round(Rationed(sample, rng), lambda cover: float(not covers_all(cover, support)))


def covers_all(cover: Iterable[Hypothesis], support: Array) -> bool:
    """One mistake already costs 2 eps, so each singleton of the support, and zero, must be matched exactly there."""
    rows = (predictions(hypothesis, support).tolist() for hypothesis in cover)
    ones = {tuple((place, label) for place, label in enumerate(row) if label) for row in rows}
    return ones >= {(), *(((place, 1),) for place in range(len(support)))}


def memorise_and_guess(task: Task, oracle: Oracle, rng: Generator) -> list[Hypothesis]:
    """The singletons seen, then others up to the cap. No cover does better."""
    known = oracle.unlabeled(EVERYTHING).points.tolist()
    guesses = islice((point for point in range(task.cap) if point not in known), task.cap - len(known))
    return [Singleton(point) for point in (*known, *guesses)]


def up_to_the_largest(task: Task, oracle: Oracle, rng: Generator) -> list[Hypothesis]:
    """Finite and proper, but of no size fixed in advance."""
    return [Constant(0), *map(Singleton, range(oracle.unlabeled(EVERYTHING).points.max(initial=-1) + 1))]


EXHIBITS = (
    Exhibit(
        "realizable:13.4",
        "8 points hidden among 100, covers of 10",
        HiddenSupport(domain=100, points=8, cap=10, budget=14),
        (0, 7, 14, 21, 28, 42),
        {"memorise and guess": memorise_and_guess, "Algorithm 2 at its own size": non_uniform_cover},
    ),
)
