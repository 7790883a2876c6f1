"""Agnostic learning of a partial class (Definition 9.4)."""

from dataclasses import dataclass

from hypothesis.strategies import SearchStrategy

from impl.classes.margin import UNDEFINED
from properties.models.agnostic.guarantee import near_optimal
from properties.models.partial.instances import partial_climbing, partial_extremes, partial_families
from properties.models.robust.guarantee import overhead
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely
from properties.pac.zero_one import ZeroOneScope, require_zero_one_instance
from properties.strategies.families import PacSetting


@dataclass(frozen=True, kw_only=True, eq=False)
class Partial(ZeroOneScope):
    """Risk at most OPT + eps with probability 1 - delta, where members may answer -1: undefined, and always wrong.

    The base learner promises nothing on a sample labelled -1 anywhere. Unless given, supports have at most ten points.
    """

    takes_plain_instances = False

    def promises(self) -> list[Likely]:
        return [Likely("risk at most OPT + eps", self.strategies(), _judge, budget=self.budget, overhead=overhead)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return partial_families(setting)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return partial_extremes(setting) if self._generates else []

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return partial_climbing(setting) if self._generates else []


def _judge(instance: Instance) -> Judge:
    require_zero_one_instance(instance)
    if (instance.distribution.labels == UNDEFINED).any():
        raise ValueError(f"{UNDEFINED} means undefined in a partial class, so no example may have it as its label")
    return near_optimal(instance)
