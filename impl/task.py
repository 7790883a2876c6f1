"""What a reduction is told, and the shape that every reduction has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, TypeAlias

from numpy.random import Generator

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

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["model"][name]
        except KeyError:
            raise AttributeError(f"this task has no parameter {name!r}") from None

    def replacing(self, **changes: Any) -> "Task":
        """A copy with other values for fields or model parameters."""
        own = {name: changes.pop(name) for name in list(changes) if name in self.__dataclass_fields__}
        return replace(self, **{**own, "model": {**own.get("model", self.model), **changes}})


Reduction: TypeAlias = Callable[[Task, Oracle, Generator], Hypothesis]


def require_unit(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must be a number in (0, 1), not {value!r}")
