"""The two halves of the candidate counterexample to Conjecture 6.27."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from impl.classes.table import Table
from impl.learners.consistent import FirstConsistent
from impl.limits import require_within
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes
from impl.lower_bounds.players import Memoriser, base_learner
from impl.lower_bounds.worlds import World, one_of
from impl.points import Array
from impl.realizable.semi_private import semi_private
from impl.task import Task
from theory.realizable.proper_public_samples import PROPER_FAILURE, SPARE_HOLES

LINE = 0
_MOST_POINTS = 1_000  # each hole's distribution is listed


@dataclass(frozen=True)
class Member:
    """A member of the whole class. Points are rows (block, place), and block b >= 1 has places 0 to b - 1.

    It is 1 on its block except at `place`; on `LINE` it is 1 from `place` on.
    """

    block: int
    place: int

    def __call__(self, points: Array) -> Array:
        ones = points[:, 1] >= self.place if self.block == LINE else points[:, 1] != self.place
        return np.asarray(ones & (points[:, 0] == self.block), dtype=np.int64)


ZERO = Member(1, 0)  # a block of one point is all hole


def hole_cover(public: Array, eps: float) -> list[Member]:
    """Zero, the member at each public point, and the first few holes of each block seen."""
    seen, spare = [Member(*point) for point in public.tolist()], SPARE_HOLES(eps=eps)
    listed = [Member(block, place) for block in sorted({m.block for m in seen}) for place in range(min(block, spare))]
    return list(dict.fromkeys([ZERO, *seen, *listed]))


@dataclass(frozen=True, kw_only=True)
class HiddenHole:
    """One block: `points` equally likely points labelled 1, and a hole that is never drawn. Any other member fails.

    `budget` counts public and private examples together.
    """

    points: int
    budget: int

    measure: ClassVar[str] = "chance of a risk above eps"
    covers: ClassVar[str] = "proper learners"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        settle_sizes(self, "points", least=1)
        require_within("points", self.points, _MOST_POINTS)

    @cached_property
    def predicted(self) -> float:
        return PROPER_FAILURE.value(k=self.points, m=self.budget)

    @cached_property
    def task(self) -> Task:
        block = Table(1 - np.eye(self.points + 1, dtype=np.int64))
        return Task(1 / (self.points + 1), 1 / 2, block, FirstConsistent(block), model={"alpha": 1.0})

    @cached_property
    def worlds(self) -> list[World]:
        places, mass = range(self.points + 1), Fraction(1, self.points)
        return [World({(x, 1): mass for x in places if x != hole}, self.task) for hole in places]

    def deal(self, rng: Generator) -> Round:
        world = one_of(self.worlds, rng)
        return Round(Rationed(world.distribution.draw(self.budget, rng), rng), world.fails)


EXHIBITS = (
    Exhibit(
        "realizable:6.27",
        "Proper learning of one hole among 13 points",
        HiddenHole(points=12, budget=16),
        (0, 8, 16, 32, 64),
        {
            "first consistent member": base_learner,
            "Algorithm 4": semi_private,
            "memoriser (improper, so not covered)": Memoriser(1),
        },
    ),
)
