"""Uniform and fractional covers (Definitions 13.2 and 13.7)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from impl.checks import require_unit
from impl.classes.capacity import growth_bound
from impl.classes.protocol import labelings_of
from impl.models.covers import covers_all
from impl.task import Task
from properties.engine.promise import Experiment, Subject
from properties.models.agnostic.guarantee import accurate
from properties.models.covers.instances import coupons
from properties.models.covers.non_uniform import CoverScope, each_labeling, unlabeled_oracle
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely
from properties.pac.zero_one import ZeroOneScope, require_zero_one_instance
from properties.strategies.extremes import cube, extremes, pinned, represented
from properties.strategies.families import PacSetting, instances_of
from theory.realizable.fractional_cover import CHANCE


@dataclass(frozen=True, kw_only=True, eq=False)
class UniformCover(CoverScope, ZeroOneScope):
    """From unlabeled examples alone, the subject returns hypotheses that come within eps of every member at once.

    It may fail with probability delta. `task.growth(n)` bounds the labelings of n points, and `size` limits how
    many hypotheses may be returned.
    """

    def promises(self) -> list[Likely]:
        text, instances = "every member within eps of some hypothesis", self.strategies(realizable=True)
        return [Likely(text, instances, self._judge, oracle=unlabeled_oracle, budget=self.budget, overhead=_overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(_with_growth) for family in super().strategies(realizable=realizable)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        own = [instances_of(setting, "coupons", coupons, ("first",))] if self._generates else []
        return own + super()._families(setting)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """A subject may thin its cover by comparing all pairs of members, which keeps them to thousands."""
        return extremes(setting, widest_cube=11)

    def _judge(self, instance: Instance) -> Judge:
        require_zero_one_instance(instance)
        task, marginal = instance.task, instance.distribution.marginal
        members, read = labelings_of(task.hypotheses, marginal.points), self._reader(instance)
        return lambda output: covers_all(each_labeling(read(output), marginal.points), members, marginal, task.eps)


@dataclass(frozen=True, kw_only=True, eq=False)
class FractionalCover(ZeroOneScope):
    """From unlabeled examples alone, the subject returns one hypothesis, within eps of a hidden member with chance p.

    `p` is a number or a function of the task, and reads as `task.p`. By default it is 1/(2 `task.growth(n)`), where n
    is the base learner's sample size at eps and 1/2. `task.delta` plays no part.
    """

    p: float | Callable[[Task], float] | None = None

    why_not_private = CoverScope.why_not_private
    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.p is not None and not callable(self.p):
            require_unit("p", self.p)

    def promises(self) -> list[Likely]:
        text, instances = "a hypothesis within eps of the target", self.strategies(realizable=True)
        return [
            _Sometimes(text, instances, _near_target, oracle=unlabeled_oracle, budget=self.budget, overhead=_overhead)
        ]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(_with_growth).map(self._with_chance) for family in super().strategies(realizable=realizable)]

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """On a large class the promised chance is too small for any run to test."""
        families = represented(setting, partial(cube, 2)) if self._generates else ()
        return [pinned(setting, name, family) for name, family in families]

    def _with_chance(self, instance: Instance) -> Instance:
        task = instance.task
        if self.p is None:
            chance = task.model.get("p") or CHANCE.value(K=task.growth(task.learner.sample_size(task.eps, 0.5)))
        else:
            chance = self.p(task) if callable(self.p) else self.p
        require_unit("p", chance)
        return instance.replacing(p=chance)


class _Sometimes(Likely):
    def experiment(self, subject: Subject, instance: Instance, seed: int) -> Experiment:
        # A chance too small for 1 - p to hold is rounded up to 2^-50: no run could tell the difference.
        allowed = min(1 - instance.task.p, 1 - 2**-50)
        return replace(super().experiment(subject, instance, seed), allowed=allowed, allowed_as="1 - p")


def _near_target(instance: Instance) -> Judge:
    require_zero_one_instance(instance)
    return accurate(instance)


def _with_growth(instance: Instance) -> Instance:
    if "growth" in instance.task.model:
        return instance
    growth = partial(_growth, instance.task.hypotheses, instance.distribution.marginal.points)
    return instance.replacing(growth=growth)


def _growth(hypotheses: Any, support: Any, n: int) -> int:
    """A class that states no bound of its own is counted on the support, where every sample lies."""
    try:
        return growth_bound(hypotheses, n)
    except ValueError:
        return len(labelings_of(hypotheses, support))


def _overhead(instance: Instance) -> float:
    """A uniform cover is judged on every member, and a fractional one fails often, which draws out its screens."""
    return 2
