"""Partial classes (Definition 9.1): a member may be undefined at a point, which always counts as a mistake."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.classes.protocol import remember_last, require_shape
from impl.limits import require_listable
from impl.points import Array, numbers

UNDEFINED = -1


@dataclass(frozen=True, eq=False, init=False)
class MarginHalfspaces:
    """1 from `margin` beyond a boundary on, 0 from `margin` before it, and `UNDEFINED` between.

    The boundary has one of `normals`, and any offset. Without normals, points are numbers and members are thresholds.
    """

    margin: float
    normals: Array | None = None

    def __init__(self, margin: float, normals: ArrayLike | None = None) -> None:
        if not 0 < margin < math.inf:
            raise ValueError(f"the margin must be positive and finite, not {margin!r}")
        if normals is not None:
            normals = numbers(normals, "normals", dimensions=(2,))
            if not (len(normals) and normals.any(axis=1).all()):
                raise ValueError("normals must be at least one row, and none all zero")
        vars(self).update(margin=margin, normals=normals)

    def labelings(self, points: Array) -> Array:
        columns = None if self.normals is None else self.normals.shape[1]
        return self._labelings(require_shape(points, columns, self)).copy()

    def draw_points(self, count: int, rng: Generator) -> Array:
        """Points a few margins across, on a grid that puts some exactly at the margin."""
        shape = (count,) if self.normals is None else (count, self.normals.shape[1])
        return np.unique(rng.integers(-count - 2, count + 3, shape), axis=0) * (self.margin / 2)

    @remember_last
    def _labelings(self, points: Array) -> Array:
        if self.normals is None:
            heights = [points]
        else:
            heights = [(points * normal).sum(axis=1) / np.linalg.norm(normal) for normal in self.normals]
        require_listable(len(heights) * (4 * len(points) + 1), len(points))
        return np.unique(np.concatenate([self._sweep(height) for height in heights]), axis=0)

    def _sweep(self, heights: Array) -> Array:
        """Labels for a boundary at each place where one changes, and in each gap. Ranks avoid rounding a midpoint."""
        ends, ranks = np.unique([heights - self.margin, heights + self.margin], return_inverse=True)
        low, high = 2 * ranks.reshape(2, -1)
        boundaries = np.arange(-1, 2 * len(ends))[:, None]
        return np.where(boundaries <= low, 1, np.where(boundaries >= high, 0, UNDEFINED))
