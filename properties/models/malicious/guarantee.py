"""Agnostic learning under malicious noise (Definition 6.10)."""

from dataclasses import dataclass, field, replace

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator, default_rng

from impl.models.malicious import MaliciousOracle, require_rate
from impl.realizable.malicious import headroom
from properties.models.agnostic.guarantee import near_optimal
from properties.models.malicious.instances import (
    attacked,
    attacked_climbing,
    attacked_extremes,
    attacked_families,
    tolerated,
)
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely
from properties.pac.scope import COMPLETES
from properties.pac.zero_one import ZeroOneScope, require_zero_one_instance
from properties.strategies.families import PacSetting
from properties.strategies.ranges import Range, grid
from theory.realizable.malicious import HEADROOM


@dataclass(frozen=True, kw_only=True, eq=False)
class MaliciousNoise(ZeroOneScope):
    """Risk at most OPT + eps with probability 1 - delta, though an adversary sends each draw with chance `task.eta`.

    `eta` is one rate or (low, high); by default it runs from 0 to 0.99 eps/(1 + eps). Generated base learners read only
    which examples occur, not how often. Unless given, a sample holds at most nine distinct points.
    """

    eta: Range | None = field(default=None, metadata=COMPLETES)

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._rates is not None and self.instances is None:
            HEADROOM.value(eps=grid(self.eps)[0], eta=self._rates[0])

    def promises(self) -> list[Likely]:
        text = "risk at most OPT + eps under malicious noise"
        return [Likely(text, self.strategies(), _judge, oracle=_oracle, budget=self.budget, overhead=_overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        found = super().strategies(realizable=realizable)
        return found if self.instances is None else [attacked(family, self._rates) for family in found]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return attacked_families(self._tolerant(setting), self._rates)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return attacked_extremes(self._tolerant(setting), self._rates) if self._generates else []

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return attacked_climbing(self._tolerant(setting), self._rates) if self._generates else []

    def _tolerant(self, setting: PacSetting) -> PacSetting:
        """Without the accuracies that no given rate allows."""
        if (rates := self._rates) is None:
            return setting
        accuracies = [eps for eps in grid(self.eps) if tolerated(eps, rates[-1])]
        return replace(setting, eps=(accuracies[-1], accuracies[0]))

    @property
    def _rates(self) -> list[float] | None:
        """In decreasing order."""
        if self.eta is None:
            return None
        if isinstance(self.eta, tuple | list):
            return grid(self.eta, "eta")
        require_rate(self.eta)
        return [self.eta]


def _oracle(instance: Instance, rng: Generator) -> MaliciousOracle:
    return MaliciousOracle(instance.distribution, instance.task.eta, instance.hidden["adversary"], rng)


def _overhead(instance: Instance) -> float:
    """Unless the learner prefers members in a fixed order, it is run on up to every set of points."""
    if getattr(instance.task.learner, "fixed_order", False):
        return 4
    return float(4 + 2 ** min(len(instance.distribution.marginal.points), 10))


def _judge(instance: Instance) -> Judge:
    require_zero_one_instance(instance)
    headroom(instance.task)
    # Try the adversary out here, where a fault of its own cannot be taken for the subject's.
    trial = MaliciousOracle(instance.distribution, 0.5, instance.hidden["adversary"], default_rng(0))
    trial.unlabeled(60)
    trial.labeled(60)
    return near_optimal(instance)
