"""The construction of Kearns and Li, which limits Theorem 6.11 to eta < eps/(1 + eps)."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from numpy.random import Generator

from impl.checks import require_unit
from impl.lower_bounds.construction import Exhibit, Rationed, Round, settle_sizes
from impl.lower_bounds.exact import fraction
from impl.lower_bounds.players import Memoriser, algorithm_1
from impl.lower_bounds.two_hypotheses import choosing, mirrored
from impl.lower_bounds.worlds import World
from impl.task import Task
from theory.realizable.two_hypotheses import PADDED_FAILURE


@dataclass(frozen=True, kw_only=True)
class MirroredNoise:
    """Two hypotheses differ at a point of this `mass`, and eps is just below it.

    A corrupted draw shows that point with the wrong label, until both labels are equally common.
    """

    mass: float | Fraction
    eta: float | Fraction
    budget: int

    measure: ClassVar[str] = "chance of a risk above OPT + eps"
    covers: ClassVar[str] = "every learner"

    def __post_init__(self) -> None:
        settle_sizes(self, "budget", least=0)
        require_unit("mass", self.mass)
        require_unit("eta", self.eta)

    @cached_property
    def chances(self) -> tuple[Fraction, Fraction]:
        """That a draw shows the point with the right label, and with the wrong one."""
        eta = fraction("eta", self.eta)
        right = (1 - eta) * fraction("mass", self.mass)
        return right, min(eta, right)

    @cached_property
    def predicted(self) -> float:
        right, wrong = self.chances
        return 0.5 if right == wrong else PADDED_FAILURE.value(m=self.budget, a=0, p=right, q=wrong)

    @cached_property
    def task(self) -> Task:
        return choosing(fraction("mass", self.mass) * Fraction(999, 1000), eta=float(self.eta))

    @cached_property
    def worlds(self) -> list[World]:
        return [World(law, self.task) for law in mirrored(fraction("mass", self.mass), Fraction(0))]

    @cached_property
    def corrupted(self) -> list[World]:
        return [World(law, self.task) for law in mirrored(*self.chances)]

    def deal(self, rng: Generator) -> Round:
        side = rng.integers(2)
        return Round(Rationed(self.corrupted[side].distribution.draw(self.budget, rng), rng), self.worlds[side].fails)


EXHIBITS = (
    Exhibit(
        "realizable:6.11",
        "The limit of Kearns and Li: mass 1/4, eta = 1/5",
        MirroredNoise(mass=0.25, eta=0.2, budget=1000),
        (0, 250, 500, 750, 1000),
        {"Algorithm 1": algorithm_1, "memoriser": Memoriser()},
    ),
)
