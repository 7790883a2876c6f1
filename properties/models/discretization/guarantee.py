"""c-agnostic learning from a learner for discretizations (Theorem 6.6)."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real

from hypothesis.strategies import SearchStrategy

from impl.losses import Loss, SquareLoss
from impl.models.discretization import checked_c, require_discretization
from impl.realizable.discretization import c1_of, c_of, square_radius, theorem_radius
from impl.task import Task
from properties.models.discretization.instances import (
    PSEUDOMETRICS,
    pseudometric_climbing,
    pseudometric_extremes,
    pseudometric_families,
)
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely, risk_at_most
from properties.pac.scope import Scope
from properties.storage.source import GENERATES
from properties.strategies.families import PacSetting

_MOST_COUNTED = 2_000  # members of a discretization


@dataclass(frozen=True, kw_only=True, eq=False)
class CAgnostic(Scope):
    """With probability at least 1 - delta, the subject returns a hypothesis of risk at most c OPT + eps.

    The task offers `c`, `c1` and `discretize(radius)`. `factor` holds the subject to that multiple of OPT instead.
    """

    loss: Loss | SearchStrategy[Loss] = field(default=PSEUDOMETRICS, metadata=GENERATES)
    factor: float | None = None

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.loss, SearchStrategy):
            checked_c(self.loss)
        if self.factor is not None and not (isinstance(self.factor, Real) and 1 <= self.factor < math.inf):
            raise ValueError(f"factor must be a finite number, at least 1, not {self.factor!r}")

    def promises(self) -> list[Likely]:
        text = f"risk at most {'c' if self.factor is None else format(self.factor, 'g')} OPT + eps"
        judge = partial(_judge, factor=self.factor)
        return [Likely(text, self.strategies(), judge, budget=self.budget, overhead=self._overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(_with_constants) for family in super().strategies(realizable=realizable)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return pseudometric_families(setting, self._radius)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return pseudometric_extremes(setting)

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return pseudometric_climbing(setting)

    def _overhead(self, instance: Instance) -> float:
        """The work of a trial follows the size of the discretization, which `Instance.cost` does not see."""
        finite = instance.task.discretize(self._radius(instance.task))
        cost = replace(instance, task=finite).cost
        if finite.hypotheses is not instance.task.hypotheses:  # even one point then has many labelings
            cost = max(cost, 0.15 * min(getattr(finite.hypotheses, "size", None) or 0, _MOST_COUNTED))
        return 2 * cost / instance.cost

    def _radius(self, task: Task) -> float:
        finer = self.factor is not None and isinstance(task.loss, SquareLoss)
        return square_radius(task) if finer else theorem_radius(task)


def _with_constants(instance: Instance) -> Instance:
    """Fills in `c` and `c1` where the task does not declare them."""
    return instance.replacing(c=c_of(instance.task), c1=c1_of(instance.task))


def _judge(instance: Instance, *, factor: float | None = None) -> Judge:
    require_discretizable(instance, theorem_radius(instance.task))
    return risk_at_most(instance, (factor or c_of(instance.task)) * instance.opt + instance.task.eps, instance.opt)


def require_discretizable(instance: Instance, radius: float) -> None:
    """A faulty discretization is the instance's fault, and must not be blamed on the subject."""
    task = instance.task
    finite = task.discretize(radius).hypotheses
    if finite is not task.hypotheses:
        require_discretization(task.hypotheses, finite, radius, task.loss, instance.distribution.marginal.points)
