"""One learning problem, with everything that the subject is not told."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

from impl.classes.capacity import growth_bound
from impl.distributions import Distribution
from impl.limits import MOST_ENTRIES
from impl.task import Task
from properties.engine.outline import Outline

_MANY_POINTS = 300


@dataclass(frozen=True, eq=False)
class Instance:
    """`family` names where it came from. `hidden` holds a model's other secrets, such as its adversary."""

    task: Task
    distribution: Distribution
    family: str = "given"
    hidden: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.task, Task) and isinstance(self.distribution, Distribution)):
            raise ValueError("an Instance takes an impl.Task and an impl.Distribution, in that order")

    def replacing(self, **changes: Any) -> "Instance":
        """A copy whose task has other values for fields or model parameters."""
        return replace(self, task=self.task.replacing(**changes))

    def under(self, distributions: Sequence[Distribution], opts: Sequence[float]) -> list["Instance"]:
        """Copies with other distributions on the same examples, whose OPT is already known."""
        copies = [Instance(self.task, distribution, self.family, self.hidden) for distribution in distributions]
        for copy, opt in zip(copies, opts, strict=True):
            vars(copy).update(opt=opt, cost=self.cost)
        return copies

    @cached_property
    def opt(self) -> float:
        if len(self.distribution.labels) > _MANY_POINTS and self._fits_a_member():  # spares listing the class
            return 0.0
        return self.distribution.opt(self.task.hypotheses, self.task.loss)

    @property
    def parameters(self) -> dict[str, float]:
        """The numbers whose ranges a verdict reports."""
        model = {name: float(value) for name, value in self.task.model.items() if isinstance(value, Real)}
        return {
            "eps": self.task.eps,
            "delta": self.task.delta,
            **model,
            "points": len(self.distribution.marginal.points),
        }

    @cached_property
    def cost(self) -> float:
        """A guess at the work of one trial, at least 1. Counting work, not time, keeps verdicts repeatable."""
        points, hypotheses = self._points_seen(), self.task.hypotheses
        try:
            cover = min(growth_bound(hypotheses, points), 2 ** min(points, 64))
        except ValueError:
            cover = min(points**2, 2 ** min(points, 8))
        if points > _MANY_POINTS and cover * points > 4 * MOST_ENTRIES:  # no subject can list so many labelings
            cover = 1
        return 1 + min(cover, 2**16) * (0.15 + len(self.distribution.labels) / 4000)

    @property
    def outline(self) -> Outline:
        sizes = {
            "points": len(self.distribution.marginal.points),
            "labels": len(set(self.distribution.labels.tolist())),
        }
        if isinstance(size := getattr(self.task.hypotheses, "size", None), int) and size < 2**63:
            sizes["hypotheses"] = size
        return Outline(str(self), self.family, self.parameters, sizes)

    def __str__(self) -> str:
        hypotheses = self.task.hypotheses
        size = getattr(hypotheses, "size", None)
        numbers = ", ".join(f"{name} = {value:.6g}" for name, value in self.parameters.items())
        return (
            f"{self.family}: {numbers}; class {type(hypotheses).__name__}{f' of {size}' if size else ''}, "
            f"learner {type(self.task.learner).__name__}, loss {type(self.task.loss).__name__}"
        )

    def _points_seen(self) -> int:
        """On a large support, a cover is built on no more points than the learner asks for."""
        points, task = len(self.distribution.marginal.points), self.task
        if points > _MANY_POINTS:
            with suppress(ValueError, AttributeError):  # it serves discretizations, or takes queries
                return min(points, int(task.learner.sample_size(task.eps / 2, task.delta / 2)))
        return points

    def _fits_a_member(self) -> bool:
        hypotheses, data = self.task.hypotheses, self.distribution
        if not hasattr(hypotheses, "consistent") or len(data.labels) > len(data.marginal.points):
            return False
        return data.risk(hypotheses.consistent(data.points, data.labels), self.task.loss) == 0
