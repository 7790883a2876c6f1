"""A learner for each discretization of a class (Definition 6.4)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.learners.consistent import FirstConsistent
from impl.learners.protocol import Learner, with_rng
from impl.losses import Loss
from impl.samples import Sample

_DISCRETIZE_FIRST = "this learner serves discretizations only: use task.discretize(radius).learner"


class OnDiscretizations:
    """Stands in a task for a family of learners, of which `Task.discretize` picks one."""

    def __call__(self, sample: Sample) -> Hypothesis:
        raise ValueError(_DISCRETIZE_FIRST)

    def sample_size(self, eps: float, delta: float) -> int:
        raise ValueError(_DISCRETIZE_FIRST)


@dataclass(frozen=True)
class DiscreteLearner(OnDiscretizations):
    """`build(discretization)` gives the learner for it: by default, a consistent one."""

    build: Callable[[Any], Learner] | None = None
    rng: Generator | None = field(default=None, repr=False, compare=False, kw_only=True)

    def for_discretization(self, hypotheses: Any, radius: float, loss: Loss) -> Learner:
        if self.build is None:
            return FirstConsistent(hypotheses, largest_loss=loss.largest)
        learner = self.build(hypotheses)
        return learner if self.rng is None else with_rng(learner, self.rng)

    def with_rng(self, rng: Generator) -> "DiscreteLearner":
        return replace(self, rng=rng)
