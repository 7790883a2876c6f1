"""Base learners for robust and partial learning: the first row of a table with no loss on the sample.

If every row has some loss, they return the first. For another class, pass `Table.restricting(hypotheses, points)`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from impl.classes.margin import UNDEFINED
from impl.classes.table import Table, require_table
from impl.hypotheses import Hypothesis
from impl.perturbations import Perturbations, Reach
from impl.points import Array
from impl.samples import Sample, labeled_rows
from theory.rates import FINITE_CLASS


@dataclass(frozen=True)
class PartialConsistent:
    """No row fits an example that is labelled `UNDEFINED`."""

    hypotheses: Table
    ignores_counts = True

    def __post_init__(self) -> None:
        require_table(self.hypotheses)

    def __call__(self, sample: Sample) -> Hypothesis:
        points, labels = labeled_rows(sample)
        fits = (self.hypotheses.predict(points) == labels) & (labels != UNDEFINED)
        return self.hypotheses.member(int(fits.all(axis=1).argmax()))

    def sample_size(self, eps: float, delta: float) -> int:
        return FINITE_CLASS(eps=eps, delta=delta, H=self.hypotheses.size, B=1)


@dataclass(frozen=True)
class RobustConsistent:
    """A row fits (x, y) if it says y on all of `perturbations(x)`. The table must know those points."""

    hypotheses: Table
    perturbations: Perturbations
    ignores_counts = True

    def __post_init__(self) -> None:
        require_table(self.hypotheses)

    def __call__(self, sample: Sample) -> Hypothesis:
        points, labels = labeled_rows(sample)
        fits = np.ones(self.hypotheses.size, dtype=bool)
        for point, label in zip(points, labels, strict=True):
            fits &= self._robust_labels(point) == label
        return self.hypotheses.member(int(fits.argmax()))

    def sample_size(self, eps: float, delta: float) -> int:
        return FINITE_CLASS(eps=eps, delta=delta, H=self.hypotheses.size, B=1)

    def _robust_labels(self, point: Any) -> Array:
        key = point.dtype, point.tobytes()
        if key not in self._known:
            reach = Reach(self.perturbations, np.array([point]))
            self._known[key] = reach.robust_labels(self.hypotheses.predict(reach.points))[:, 0]
        return self._known[key]

    @cached_property
    def _known(self) -> dict[object, Array]:
        return {}
