"""Axis-aligned rectangles in the plane."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from impl.classes.protocol import remember_last, require_shape
from impl.hypotheses import Hypothesis
from impl.limits import require_listable
from impl.points import Array, distinct


@dataclass(frozen=True, eq=False)
class Rectangle:
    low: Array
    high: Array

    def __call__(self, points: Array) -> Array:
        inside = (points >= self.low) & (points <= self.high)
        return np.asarray(inside[:, 0] & inside[:, 1], dtype=np.int64)


@dataclass(frozen=True)
class Rectangles:
    """Closed rectangles. The consistent member is the closure: the box around the positive points."""

    vc = 4
    sides = 4

    def labelings(self, points: Array) -> Array:
        return self._labelings(require_shape(points, 2, self)).copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        positive = require_shape(points, 2, self)[labels == 1].astype(np.float64)
        return Rectangle(positive.min(axis=0, initial=np.inf), positive.max(axis=0, initial=-np.inf))

    def draw_points(self, count: int, rng: Generator) -> Array:
        return plane_points(count, rng)

    @remember_last
    def _labelings(self, points: Array) -> Array:
        """Each labeling once, as the box that touches a positive point on all four sides."""
        (xs, x), (ys, y) = distinct(points[:, 0]), distinct(points[:, 1])
        require_listable(max(len(xs), len(ys)) ** 2 // 2, len(points))  # the slabs alone give this many
        blocks, count = [np.zeros((1, len(points)), dtype=bool)], 1
        for left, right in zip(*np.triu_indices(len(xs)), strict=True):
            slab = (x >= left) & (x <= right)
            levels = np.unique(y[slab])
            bottom, top = (levels[ends] for ends in _pairs(len(levels)))
            boxes = slab & (y >= bottom[:, None]) & (y <= top[:, None])
            blocks.append(boxes[boxes[:, x == left].any(axis=1) & boxes[:, x == right].any(axis=1)])
            count += len(blocks[-1])
            require_listable(count, len(points))
        return np.concatenate(blocks).astype(np.int64)


_pairs = lru_cache(maxsize=64)(np.triu_indices)


def plane_points(count: int, rng: Generator) -> Array:
    """Distinct points of a grid coarse enough that shared coordinates and collinear triples are common."""
    side = count + 1
    cells = np.sort(rng.choice(side * side, count, replace=False))
    return np.asarray(np.column_stack(np.divmod(cells, side)) / 2)
