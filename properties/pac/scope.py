"""The options that every built-in guarantee takes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import ClassVar, Self

from hypothesis.strategies import SearchStrategy

from impl.classes.protocol import HypothesisClass
from impl.families import MarginalFamily
from impl.losses import ZERO_ONE, Loss
from properties.pac.budget import Budget
from properties.pac.instance import Instance
from properties.search.branches import branching, listed
from properties.storage.source import GENERATES
from properties.strategies.base_learners import LearnerChoice
from properties.strategies.extremes import extremes
from properties.strategies.families import PacSetting, families
from properties.strategies.free_form import climbing
from properties.strategies.given import given_ranges
from properties.strategies.hard_cases import hard_cases
from properties.strategies.ranges import DELTA, EPS, Range, grid

# Marks a model's option that also serves listed instances, where they leave it open.
COMPLETES = {**GENERATES, "completes": True}


@dataclass(frozen=True, kw_only=True, eq=False)
class Scope:
    """Where to look, and how much the subject may draw. What is not given is generated.

    eps, delta   one value, or (low, high)
    loss         one loss, or a strategy for losses
    classes      hypothesis classes; one with only `labelings` also needs `marginals`
    learners     base learners, or functions from a class to its learner
    marginals    a family, such as `AllMarginals(points)`
    instances    whole instances, as a list or a strategy, in place of all the above
    budget       exceeding it is a refutation
    """

    eps: Range = field(default=EPS, metadata=GENERATES)
    delta: Range = field(default=DELTA, metadata=GENERATES)
    loss: Loss | SearchStrategy[Loss] = field(default=ZERO_ONE, metadata=GENERATES)
    classes: Sequence[HypothesisClass] | None = field(default=None, metadata=GENERATES)
    learners: Sequence[LearnerChoice] | None = field(default=None, metadata=GENERATES)
    marginals: MarginalFamily | None = field(default=None, metadata=GENERATES)
    instances: Sequence[Instance] | SearchStrategy[Instance] | None = field(default=None, metadata=GENERATES)
    budget: Budget | None = None

    why_not_private: ClassVar[str] = ""  # set by a model that `Privately` cannot wrap
    takes_plain_instances: ClassVar[bool] = True  # False for a model that needs classes or learners of its own

    def __post_init__(self) -> None:
        if not isinstance(self.budget, Budget | None):
            raise ValueError(f"budget must be a properties.Budget, such as Budget(total=...), not {self.budget!r}")
        self._setting(realizable=False)
        if self.instances is None:
            return
        generating = [option for option in fields(self) if option.metadata == GENERATES and option.name != "instances"]
        if unused := [option.name for option in generating if getattr(self, option.name) is not option.default]:
            raise ValueError(f"instances fix everything, so {', '.join(unused)} would have no effect beside them")
        if not isinstance(self.instances, SearchStrategy) and not (
            isinstance(self.instances, Sequence)
            and self.instances
            and all(isinstance(i, Instance) for i in self.instances)
        ):
            raise ValueError("instances must be a strategy, or a list of at least one properties.Instance")

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        """One strategy for each family of instances. Each listed instance is a family, so that none is missed."""
        if self.instances is None:
            setting = self._setting(realizable=realizable)
            first, *others = self._families(setting)
            return [branching(first, partial(self._all_extremes, setting), partial(self._climbing, setting)), *others]
        return [self.instances] if isinstance(self.instances, SearchStrategy) else list(map(listed, self.instances))

    def rarest(self) -> Self | None:
        """The same guarantee at its least delta, where a missing log(1/delta) costs most, and an eps that can run."""
        if self.instances is not None or len(deltas := grid(self.delta)) == 1:
            return None
        accuracies = self._setting(realizable=False).usual_eps
        return replace(self, delta=deltas[-1], eps=(accuracies[-1], accuracies[0]))

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self)

    @property
    def _generates(self) -> bool:
        """Whether both the classes and the marginals are left open."""
        return self.classes is None and self.marginals is None

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """What is generated when no instances are given."""
        return families(setting)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Instances that each push one dimension far, the cheapest first."""
        return extremes(setting)

    def _all_extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Stored recipes number them in this order. The ends of the ranges are there so that a pass can reach them."""
        ends = []
        with suppress(ValueError):  # the model has no instance there
            ends += self._families(replace(setting, delta=grid(self.delta)[-1]))[:1]
            # A model with learners of its own may be unable to run at the default's least eps.
            if len(grid(self.eps)) > 1 and (self.takes_plain_instances or self.eps is not EPS):
                ends += self._families(replace(setting, eps=grid(self.eps)[-1]))
        return [*self._extremes(setting), *ends, *(hard_cases(setting) if self.takes_plain_instances else ())]

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """Families in which each choice changes one small thing."""
        return climbing(setting)

    def _setting(self, *, realizable: bool) -> PacSetting:
        return PacSetting(self.eps, self.delta, self.loss, self.classes, self.learners, self.marginals, realizable)
