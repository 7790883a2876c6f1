"""Agnostic learning under a doubly bounded loss (Theorem 7.2)."""

from dataclasses import dataclass, field

from hypothesis.strategies import SearchStrategy

from impl.losses import Loss
from impl.realizable.discretization import c1_of
from impl.realizable.doubly_bounded import bounded_radius, require_doubly_bounded
from properties.models.agnostic.guarantee import near_optimal
from properties.models.discretization.guarantee import require_discretizable
from properties.models.doubly_bounded.instances import (
    DOUBLY_BOUNDED,
    doubly_bounded_extremes,
    doubly_bounded_families,
    for_any_labels,
)
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely
from properties.pac.scope import Scope
from properties.storage.source import GENERATES
from properties.strategies.families import PacSetting


@dataclass(frozen=True, kw_only=True, eq=False)
class DoublyBounded(Scope):
    """With probability at least 1 - delta, the subject returns a hypothesis of risk at most OPT + eps.

    Losses between distinct labels lie in [loss.smallest, loss.largest]. The task offers `c1` and `discretize(radius)`.
    """

    loss: Loss | SearchStrategy[Loss] = field(default=DOUBLY_BOUNDED, metadata=GENERATES)

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.loss, SearchStrategy):
            require_doubly_bounded(self.loss)

    def promises(self) -> list[Likely]:
        return [Likely("risk at most OPT + eps", self.strategies(), _judge, budget=self.budget, overhead=_overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(_with_c1) for family in super().strategies(realizable=realizable)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return doubly_bounded_families(setting)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return doubly_bounded_extremes(setting)

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return super()._climbing(setting if self._generates else for_any_labels(setting))


def _with_c1(instance: Instance) -> Instance:
    return instance.replacing(c1=c1_of(instance.task))


def _judge(instance: Instance) -> Judge:
    require_discretizable(instance, bounded_radius(instance.task))
    return near_optimal(instance)


def _overhead(instance: Instance) -> float:
    return 2
