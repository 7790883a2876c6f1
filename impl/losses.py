"""Losses, called as `loss(predicted, true)` on arrays that broadcast."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from impl.checks import require_interval
from impl.points import Array, numbers


class Loss(Protocol):
    def __call__(self, predicted: Array, true: Array, /) -> Array: ...

    @property
    def largest(self) -> float:
        """The greatest loss."""

    @property
    def smallest(self) -> float:
        """The least loss between distinct labels (an infimum, so 0 for real labels)."""


@dataclass(frozen=True)
class ZeroOneLoss:
    largest = 1.0
    smallest = 1.0

    def __call__(self, predicted: Array, true: Array) -> Array:
        return np.asarray(np.not_equal(predicted, true), dtype=np.float64)


@dataclass(frozen=True, eq=False, init=False)
class MatrixLoss:
    """`matrix[predicted, true]`, for labels 0, 1, 2, ... It need not be symmetric."""

    matrix: Array

    def __init__(self, matrix: ArrayLike) -> None:
        matrix = numbers(matrix, "a loss matrix", dimensions=(2,)).astype(np.float64)
        if matrix.shape[0] != matrix.shape[1] or len(matrix) < 2:
            raise ValueError(f"a loss matrix must be square with two labels or more, not of shape {matrix.shape}")
        if (matrix < 0).any() or matrix.diagonal().any() or not matrix.any():
            raise ValueError("a loss matrix must be zero on its diagonal, nowhere negative, and somewhere positive")
        matrix.flags.writeable = False
        object.__setattr__(self, "matrix", matrix)

    def __call__(self, predicted: Array, true: Array) -> Array:
        losses: Array = self.matrix[self._indices(predicted), self._indices(true)]
        return losses

    @cached_property
    def largest(self) -> float:
        return float(self.matrix.max())

    @cached_property
    def smallest(self) -> float:
        return float(self.matrix[~np.eye(len(self.matrix), dtype=bool)].min())

    def _indices(self, labels: Array) -> Array:
        labels = np.asarray(labels)
        indices = labels.astype(np.int64, copy=False)
        # Read as unsigned, a negative index is huge, so one comparison checks both ends.
        outside = indices.view(np.uint64) >= len(self.matrix)
        if indices is not labels:
            outside |= indices != labels
        if np.count_nonzero(outside):
            raise ValueError(f"this loss has labels 0 to {len(self.matrix) - 1}, not {labels[outside][0]}")
        return indices


@dataclass(frozen=True)
class _RealLoss:
    low: float = 0.0
    high: float = 1.0
    smallest = 0.0

    def __post_init__(self) -> None:
        require_interval(self.low, self.high)


@dataclass(frozen=True)
class AbsoluteLoss(_RealLoss):
    """|predicted - true|, for labels in [low, high]."""

    def __call__(self, predicted: Array, true: Array) -> Array:
        return np.asarray(np.abs(np.subtract(predicted, true, dtype=np.float64)))

    @property
    def largest(self) -> float:
        return self.high - self.low


@dataclass(frozen=True)
class SquareLoss(_RealLoss):
    """(predicted - true)^2, for labels in [low, high]."""

    def __call__(self, predicted: Array, true: Array) -> Array:
        return np.asarray(np.square(np.subtract(predicted, true, dtype=np.float64)))

    @property
    def largest(self) -> float:
        return (self.high - self.low) ** 2


def require_zero_one(loss: Loss, who: str) -> None:
    if not loss.smallest == loss.largest == 1:
        raise ValueError(f"{who} needs 0-1 loss, not {type(loss).__name__}")


ZERO_ONE = ZeroOneLoss()
