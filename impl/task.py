"""What a reduction is told, and the shape that every reduction has."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, TypeAlias

from numpy.random import Generator

from impl.checks import require_unit
from impl.classes.protocol import HypothesisClass
from impl.hypotheses import Hypothesis
from impl.learners.protocol import Learner
from impl.losses import ZERO_ONE, Loss
from impl.oracles import Oracle


@dataclass(frozen=True, eq=False)
class Task:
    """Everything but the distribution. The entries of `model` read as attributes: `task.alpha`, `task.eta`."""

    eps: float
    delta: float
    hypotheses: HypothesisClass
    learner: Learner
    loss: Loss = ZERO_ONE
    model: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_unit("eps", self.eps)
        require_unit("delta", self.delta)
        if hasattr(self.hypotheses, "sample_size") and not hasattr(self.learner, "sample_size"):
            raise ValueError("a Task takes the class first, and then the learner")
        if shadowed := self.model.keys() & self.__dataclass_fields__.keys():
            raise ValueError(f"model cannot hold {min(shadowed)!r}, which is one of the task's own fields")

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["model"][name]
        except KeyError:
            raise AttributeError(f"this task has no parameter {name!r}; give it model={{{name!r}: ...}}") from None

    def replacing(self, **changes: Any) -> "Task":
        """A copy with other values for fields or model parameters."""
        own = {name: changes.pop(name) for name in list(changes) if name in self.__dataclass_fields__}
        return replace(self, **{**own, "model": {**own.get("model", self.model), **changes}})

    def discretize(self, radius: float) -> "Task":
        """This task on a `radius`-discretization of the class (Definition 6.3), with the learner for that.

        A class that lists its labelings and offers nothing coarser is its own discretization.
        """
        if not (isinstance(radius, Real) and 0 < radius < math.inf):
            raise ValueError(f"a discretization's radius must be a positive number, not {radius!r}")
        hypotheses, learner = self.hypotheses, self.learner
        if hasattr(hypotheses, "discretize"):
            if not hasattr(learner, "for_discretization"):
                raise ValueError("each discretization of this class needs its own learner: give a DiscreteLearner")
            hypotheses = hypotheses.discretize(radius, self.loss)
        if not hasattr(hypotheses, "labelings"):
            raise ValueError("a class with infinitely many labels needs a discretization: discretize(radius, loss)")
        if hasattr(learner, "for_discretization"):
            learner = learner.for_discretization(hypotheses, radius, self.loss)
        return replace(self, hypotheses=hypotheses, learner=learner)


Reduction: TypeAlias = Callable[[Task, Oracle, Generator], Hypothesis]
