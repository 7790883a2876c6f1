"""Any object with `fit` and `predict`, such as a scikit-learn estimator, as a base learner."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.checks import require_unit
from impl.hypotheses import Constant, Hypothesis
from impl.points import Array
from impl.samples import Sample, labeled_rows


@dataclass(frozen=True)
class Fitted:
    model: Any

    def __call__(self, points: Array) -> Array:
        return np.asarray(self.model.predict(_features(points))) if len(points) else np.zeros(0, np.int64)


@dataclass(frozen=True)
class Estimator:
    """Fits a copy of `model` to each sample. `promise(eps, delta)` is the sample size that you vouch for.

    Counts become `sample_weight` where `fit` takes it, and otherwise shuffled repeats (at most 10^7).
    A sample with fewer than two labels, which many estimators refuse, gives a constant.
    """

    model: Any
    promise: Callable[[float, float], float]
    rng: Generator = field(repr=False, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.model, type) or not (hasattr(self.model, "fit") and hasattr(self.model, "predict")):
            raise ValueError(f"the model must be an object with fit and predict methods, not {self.model!r}")
        if not callable(self.promise):
            raise ValueError(f"the promise must be a function of eps and delta, not {self.promise!r}")

    def __call__(self, sample: Sample) -> Hypothesis:
        points, labels = labeled_rows(sample)
        if len(np.unique(labels)) < 2:
            return Constant(labels[0] if len(labels) else 0)
        model, counts = copy.deepcopy(self.model), sample.counts[sample.counts > 0]
        if getattr(model, "random_state", 0) is None:
            model.random_state = int(self.rng.integers(2**31))
        if self._unseeded_parts:
            model.set_params(**{name: int(self.rng.integers(2**31)) for name in self._unseeded_parts})
        if self._takes_weights:
            model.fit(_features(points), labels, sample_weight=counts.astype(np.float64))
        else:
            order = Sample(points, labels, counts).expand(self.rng)
            model.fit(_features(points[order]), labels[order])
        return Fitted(model)

    def with_rng(self, rng: Generator) -> "Estimator":
        return replace(self, rng=rng)

    def sample_size(self, eps: float, delta: float) -> int:
        require_unit("eps", eps)
        require_unit("delta", delta)
        return int(np.ceil(self.promise(eps, delta)))

    @cached_property
    def _unseeded_parts(self) -> list[str]:
        """As in a pipeline. Left alone they would draw from numpy's global state, and a trial could not be replayed."""
        parameters = self.model.get_params() if hasattr(self.model, "get_params") else {}
        return [name for name, value in parameters.items() if name.endswith("__random_state") and value is None]

    @cached_property
    def _takes_weights(self) -> bool:
        return "sample_weight" in inspect.signature(self.model.fit).parameters


def _features(points: Array) -> Array:
    points = np.asarray(points)
    return points[:, None] if points.ndim == 1 else points
