"""Semi-private learning when the public marginal differs from the private one (Definition 6.29).

An instance's distribution is the private one. `hidden["public"]` is the marginal of the unlabeled examples.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.learners.consistent import FirstConsistent
from impl.learners.lazy import Lazy, Unreliable
from impl.losses import require_zero_one
from impl.models.covariate_shift import DensityRatio, MovedMass, Shift, ShiftRobust, class_distance
from impl.oracles import SampleOracle
from impl.task import Task
from properties.models.agnostic.guarantee import near_optimal
from properties.models.privacy.guarantee import SemiPrivate
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely
from properties.pac.scope import COMPLETES
from properties.strategies import hard
from properties.strategies.extremes import pinned
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.ranges import grid
from theory.realizable.covariate_shift import TOLERATED
from theory.realizable.finite_labels import RADIUS

_TEXT = "risk at most OPT + eps on the private distribution"
_SHIFTS = (MovedMass(), DensityRatio(2), DensityRatio(10))


@dataclass(frozen=True, kw_only=True, eq=False)
class CovariateShift(SemiPrivate):
    """Theorem 6.30: the private marginal is in C_(eta eps) of the public one, and `task.learner` is robust to C."""

    shifts: Sequence[Shift] = field(default=_SHIFTS, metadata=COMPLETES)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.shifts, Sequence) and self.shifts and all(hasattr(s, "allows") for s in self.shifts)):
            raise ValueError(
                f"shifts must be a list of at least one shift, such as impl.MovedMass(); got {self.shifts!r}"
            )

    def accuracy(self, instances: Sequence[SearchStrategy[Instance]]) -> Likely:
        return Likely(_TEXT, instances, _within_shift, oracle=_oracle, budget=self.budget)

    def _shifted(self, family: SearchStrategy[Instance]) -> SearchStrategy[Instance]:
        return st.builds(_robustly_shifted, family, st.sampled_from(self.shifts))

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Also one light point under each shift and, where the shifts are left open, under far greater ratios."""
        shifts = [*self.shifts, *map(DensityRatio, (300, 10**5) if self.shifts is _SHIFTS else ())]
        if not self._generates:
            return super()._extremes(setting)
        light = pinned(setting, "lone point", partial(hard.light, counts=(1,)), eps=1e-3, delta=0.01)
        return [light.map(partial(_robustly_shifted, shift=shift)) for shift in shifts] + super()._extremes(setting)


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassShift(SemiPrivate):
    """Corollary 6.32: the marginals are within eps/2 in total variation over H delta H, and the learner is proper."""

    def accuracy(self, instances: Sequence[SearchStrategy[Instance]]) -> Likely:
        return Likely(_TEXT, instances, _within_class_distance, oracle=_oracle, budget=self.budget)

    def _shifted(self, family: SearchStrategy[Instance]) -> SearchStrategy[Instance]:
        generated = all(given is None for given in (self.instances, self.classes, self.learners))
        return st.builds(_class_shifted, family, st.booleans() if generated else st.just(False))

    def _aimed(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Also one light point, half of it hidden: ignoring the shift misses it with chance near sqrt(delta)."""
        moderate = min(grid(self.delta), key=lambda delta: abs(math.log(delta / 0.01)))
        lone = instances_of(
            replace(setting, delta=moderate), "lone point", partial(hard.light, counts=(1,)), ("worst",)
        )
        return [*super()._aimed(setting), lone]


def _oracle(instance: Instance, rng: Generator) -> SampleOracle:
    return SampleOracle(instance.distribution, rng, public=instance.hidden.get("public"))


def _allowance(task: Task) -> float:
    return RADIUS.value(eps=task.eps, A=task.loss.smallest, B=task.loss.largest) / task.loss.largest


def _public(private: Marginal, shift: Shift, mass: float) -> Marginal:
    """Hides the light points, which the hard families put first, and gives their mass to the heaviest."""
    rest = private.probabilities.copy()
    rest[heaviest := rest.argmax()] = 0
    rest = np.maximum(rest - shift.hiding(rest, mass), 0)
    rest[heaviest] = 1 - rest.sum()
    return Marginal(private.points, rest)


def _robustly_shifted(instance: Instance, shift: Shift) -> Instance:
    if "public" in instance.hidden:
        return instance
    task = instance.task.replacing(learner=ShiftRobust(instance.task.learner, shift=shift))
    public = _public(instance.distribution.marginal, shift, _allowance(task))
    return replace(instance, task=task, hidden={**instance.hidden, "public": public})


def _within_shift(instance: Instance) -> Judge:
    shift, private = getattr(instance.task.learner, "shift", None), instance.distribution.marginal
    if shift and not shift.allows(instance.hidden.get("public", private), private, _allowance(instance.task)):
        raise ValueError(f"Theorem 6.30 needs the private marginal in C_(eta eps) of the public one, for {shift}")
    return near_optimal(instance)


def _class_shifted(instance: Instance, twins: bool) -> Instance:
    if "public" in instance.hidden:
        return instance
    task, private = instance.task, instance.distribution
    if isinstance(task.learner, Lazy | Unreliable):  # they are improper
        task = task.replacing(learner=task.learner.learner)
    public = _public(private.marginal, MovedMass(), 2 * TOLERATED.value(eps=task.eps))
    if twins and isinstance(table := task.hypotheses, Table) and table.domain is None:
        # No member tells a point from its twin, so all the mass may move to the twins at no distance.
        doubled = Table(np.tile(table.rows, 2))
        task = task.replacing(hypotheses=doubled, learner=FirstConsistent(doubled, largest_loss=task.loss.largest))
        private = Distribution(private.points + table.rows.shape[1], private.labels, private.probabilities)
    return replace(instance, task=task, distribution=private, hidden={**instance.hidden, "public": public})


def _within_class_distance(instance: Instance) -> Judge:
    task, private = instance.task, instance.distribution.marginal
    require_zero_one(task.loss, "Corollary 6.32")
    public, tolerated = instance.hidden.get("public", private), TOLERATED.value(eps=task.eps)
    # Plain total variation is an upper bound, and far cheaper.
    if not MovedMass().allows(public, private, 2 * tolerated) and (
        (distance := class_distance(task.hypotheses, public, private)) > tolerated + 1e-12
    ):
        raise ValueError(f"Corollary 6.32 needs marginals within eps/2 over H delta H, but they are {distance:g} apart")
    return near_optimal(instance)
