"""Halfspaces in the plane, in exact arithmetic: floats cannot tell nearly collinear points from collinear ones."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
from numpy.random import Generator

from impl.classes.protocol import remember_last, require_shape
from impl.classes.rectangles import plane_points
from impl.hypotheses import Hypothesis
from impl.limits import require_listable
from impl.points import Array

Pair = tuple[int, int]


@dataclass(frozen=True)
class Halfspace:
    """1 where a x + b y >= c."""

    a: int
    b: int
    c: Fraction

    def __call__(self, points: Array) -> Array:
        normal, offset = self._rounded
        margins = points @ normal - offset
        labels = (margins >= 0).astype(np.int64)
        # Rounding moves a margin by far less than this, so only these points need exact arithmetic.
        doubt = 1e-12 * (np.abs(points).sum(axis=1) + abs(offset)) + 1e-300
        for index in (np.abs(margins) <= doubt).nonzero()[0]:
            x, y = map(Fraction, points[index].tolist())
            labels[index] = self.a * x + self.b * y >= self.c
        return np.asarray(labels)

    @cached_property
    def _rounded(self) -> tuple[Array, float]:
        scale = max(abs(self.a), abs(self.b), 1)
        return np.array([self.a / scale, self.b / scale]), float(self.c / scale)


_NOTHING = Halfspace(0, 0, Fraction(1))
_EVERYTHING = Halfspace(0, 0, Fraction(-1))


@dataclass(frozen=True)
class Halfspaces:
    """Closed halfplanes, not only those through the origin."""

    vc = 3

    def labelings(self, points: Array) -> Array:
        return self._members(points)[0].copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        return self._members(points)[1].get((labels == 1).tobytes(), _NOTHING)

    def growth(self, n: int) -> int:
        return n * n - n + 2 if n else 1

    def draw_points(self, count: int, rng: Generator) -> Array:
        return plane_points(count, rng)

    @remember_last
    def _members(self, points: Array) -> tuple[Array, dict[bytes, Halfspace]]:
        """Turn a direction once around; each labeling is a top part of the order along some direction."""
        require_shape(points, 2, self)
        require_listable(self.growth(len(points)), len(points))
        exact = [(Fraction(x), Fraction(y)) for x, y in points.tolist()]
        scale = math.lcm(*(value.denominator for point in exact for value in point))
        whole = [(int(x * scale), int(y * scale)) for x, y in exact]
        found = {(1 << len(whole)) - 1: _EVERYTHING, 0: _NOTHING}
        for a, b in _generic_directions(whole):
            heights = sorted(((a * x + b * y, index) for index, (x, y) in enumerate(whole)), reverse=True)
            inside = 0
            for (height, index), (below, _) in pairwise(heights):
                inside |= 1 << index
                if below < height and inside not in found:
                    found[inside] = Halfspace(a, b, Fraction(height + below, 2 * scale))
        rows = np.array([[mask >> index & 1 for index in range(len(whole))] for mask in found], dtype=np.int64)
        return rows, {(row == 1).tobytes(): member for row, member in zip(rows, found.values(), strict=True)}


def _generic_directions(points: list[Pair]) -> list[Pair]:
    """One direction between each two neighbouring directions along which some points tie."""
    ties = {(1, 0), (0, 1)}
    for (x, y), (u, v) in combinations(set(points), 2):
        common = math.gcd(y - v, u - x)
        ties.add(((y - v) // common, (u - x) // common))
    around = sorted(ties | {(-a, -b) for a, b in ties}, key=_angle)
    return [(a + c, b + d) for (a, b), (c, d) in zip(around, around[1:] + around[:1], strict=True)]


def _angle(direction: Pair) -> Fraction:
    """An exact stand-in that increases with the angle."""
    a, b = direction
    across = Fraction(a, abs(a) + abs(b))
    return 1 - across if b >= 0 else 3 + across
