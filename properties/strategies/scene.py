"""What a family of instances is built from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from hypothesis.strategies import DrawFn
from numpy.typing import ArrayLike

from impl.classes.protocol import HypothesisClass
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.losses import Loss, MatrixLoss
from impl.points import Array
from properties.strategies.choices import pick, pick_place

JUST_OVER = 1.01


@dataclass(frozen=True)
class Scene:
    """The parameters already drawn. If `realizable`, every label is the target's."""

    eps: float
    loss: Loss
    realizable: bool = False

    @property
    def gap(self) -> float:
        """An excess risk that is a failure, but only just."""
        return JUST_OVER * self.eps

    @cached_property
    def labels(self) -> Array:
        """A loss may list its own `labels`. Real ones get a coarse grid, and 0-1 loss two."""
        if hasattr(self.loss, "labels"):
            return np.unique(self.loss.labels)
        if isinstance(self.loss, MatrixLoss):
            return np.arange(len(self.loss.matrix))
        if hasattr(self.loss, "low") and hasattr(self.loss, "high"):
            return np.linspace(self.loss.low, self.loss.high, 5)
        return np.arange(2)

    @cached_property
    def losses(self) -> Array:
        """`losses[i, j]` is the loss of saying label i when the truth is label j."""
        return self.loss(self.labels[:, None], self.labels[None, :])

    def two_labels(self, draw: DrawFn) -> tuple[Array, Array]:
        """A right label and a wrong one that costs something."""
        wrong, right = pick(draw, np.argwhere(self.losses > 0).tolist())
        return self.labels[right], self.labels[wrong]

    def next_labels(self, right: Array, given: Array) -> Array:
        """A wrong label for each: the one after it, round the loss's labels and those that a class has `given`."""
        labels = np.union1d(self.labels, given)
        return labels.take(labels.searchsorted(right) + 1, mode="wrap")

    def noisy(self, points: Array, mass: Array, right: Array, wrong: Array, chance_right: ArrayLike) -> Distribution:
        chance = np.ones(len(points)) if self.realizable else np.clip(chance_right, 0, 1)
        cells = np.concatenate([mass * chance, mass * (1 - chance)])
        return Distribution(np.concatenate([points, points]), np.concatenate([right, wrong]), cells / cells.sum())

    def near_tie(self, right: Array, wrong: Array, gap: ArrayLike) -> Array:
        """The chance of the right label at which saying the wrong one costs just `gap` more."""
        against, toward = self.loss(wrong, right), self.loss(right, wrong)
        return np.asarray(np.add(gap, toward) / np.maximum(against + toward, 1e-300))


Problem: TypeAlias = tuple[HypothesisClass, Distribution]
TableProblem: TypeAlias = tuple[Table, Distribution]
ProblemFamily: TypeAlias = Callable[[DrawFn, Scene], Problem]


def placed(draw: DrawFn, rows: Array) -> Table:
    """The table with its first row, the best, moved to the end, left in front, or put anywhere."""
    place = pick_place(draw, len(rows))
    return Table(np.concatenate([rows[1 : place + 1], rows[:1], rows[place + 1 :]]))
