"""Non-uniform covers (Definition 5.1)."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Cover, predictions
from impl.oracles import SampleOracle
from impl.points import Array, all_finite
from impl.samples import Sample
from impl.task import Task
from properties.engine.calling import Margin, at_most
from properties.engine.promise import Violation
from properties.models.agnostic.guarantee import require_realizable
from properties.pac.instance import Instance
from properties.pac.likely import ROUNDING, Judge, Likely
from properties.pac.scope import Scope


@dataclass(frozen=True, kw_only=True, eq=False)
class CoverScope(Scope):
    """For a subject that returns a list of hypotheses. `size`, a number or a function of the task, limits them."""

    size: float | Callable[[Task], float] | None = None

    why_not_private = "a cover is built without labeled examples"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.size is None or callable(self.size) or (isinstance(self.size, Real) and float(self.size) >= 1)):
            raise ValueError(f"size must be a number, at least 1, or a function of the task; got {self.size!r}")

    def _reader(self, instance: Instance) -> Callable[[Any], Cover]:
        """Checks that a subject's output is a cover within the size."""
        most = self.size(instance.task) if callable(self.size) else self.size or np.inf

        def read(output: Any) -> Cover:
            if not isinstance(output, Iterable):
                raise ValueError(f"a cover must be a list of hypotheses, but this is a {type(output).__name__}")
            if len(cover := Cover.of(output)) > most:
                raise Violation(f"it returned {len(cover):,} hypotheses, over the declared size of {most:,.0f}")
            return cover

        return read


@dataclass(frozen=True, kw_only=True, eq=False)
class NonUniformCover(CoverScope):
    """From unlabeled examples alone, the subject returns hypotheses of which one is within eps of a hidden member.

    The member is the one that labels the instance's distribution. `size` limits how many may be returned.
    """

    def promises(self) -> list[Likely]:
        text, instances = "some hypothesis within eps of the target", self.strategies(realizable=True)
        return [Likely(text, instances, self._judge, oracle=unlabeled_oracle, budget=self.budget)]

    def _judge(self, instance: Instance) -> Judge:
        task, distribution = instance.task, instance.distribution
        require_realizable(instance)
        radius, read = task.eps + ROUNDING * task.loss.largest, self._reader(instance)

        def covers(output: Any) -> bool | Margin:
            cover = read(output)
            if cover is output and (near := at_most(_risk_of_likely_best(cover, instance), radius)):
                return near
            labelings = each_labeling(cover, distribution.marginal.points)
            return len(cover) > 0 and at_most(distribution.risks(labelings, task.loss).min(), radius)

        return covers


def each_labeling(cover: Cover, points: Array) -> Array:
    """Asks the members themselves, since a subject may have built a cover whose `predict` disagrees with them."""
    return np.array([predictions(member, points) for member in cover]).reshape(len(cover), len(points))


def _risk_of_likely_best(cover: Cover, instance: Instance) -> float:
    """One close member is enough, and `predict` finds it in one call. Infinite if `predict` gives no valid labels."""
    distribution, loss = instance.distribution, instance.task.loss
    with suppress(ValueError, TypeError, IndexError):
        rows = np.asarray(cover.predict(points := distribution.marginal.points))
        if rows.shape == (len(cover), len(points)) and all_finite(rows):
            return distribution.risk(cover[int(distribution.risks(rows, loss).argmin())], loss)
    return np.inf


class _UnlabeledOracle(SampleOracle):
    def labeled(self, m: int) -> Sample:
        raise Violation("it asked for labeled examples, which a cover must be built without")


def unlabeled_oracle(instance: Instance, rng: Generator) -> SampleOracle:
    return _UnlabeledOracle(instance.distribution, rng)
