"""Thresholds and unions of intervals on the real line."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator

from impl.checks import settle_counts
from impl.classes.protocol import remember_last, require_shape
from impl.hypotheses import Cover, Hypothesis
from impl.limits import require_listable
from impl.points import Array, distinct, increasing

_NEVER = np.array([np.inf])  # the start of the threshold that is 0 everywhere


@dataclass(frozen=True)
class Threshold:
    start: float

    def __call__(self, points: Array) -> Array:
        return (np.asarray(points) >= self.start).astype(np.int64)


@dataclass(frozen=True)
class Thresholds:
    """1 from some point on. The consistent member is the closure: it starts at the least positive point."""

    vc = 1
    sides = 1

    def labelings(self, points: Array) -> Array:
        return self._labelings(require_shape(points, None, self)).copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        require_shape(points, None, self)
        return Threshold(float(np.where(labels == 1, points, np.inf).min(initial=np.inf)))

    def consistent_all(self, points: Array, labelings: Array) -> Cover:
        return _thresholds(np.where(labelings == 1, points, np.inf).min(axis=1, initial=np.inf))

    def consistent_cover(self, points: Array) -> Cover:
        return _thresholds(self._starts(require_shape(points, None, self)))

    def least_cost(self, zero: Array, one: Array) -> float:
        return float(zero.sum() - _savings(zero[::-1], one[::-1]).max())

    def growth(self, n: int) -> int:
        return n + 1

    def draw_points(self, count: int, rng: Generator) -> Array:
        return _line_points(count, rng)

    @remember_last
    def _labelings(self, points: Array) -> Array:
        return _thresholds(self._starts(points)).predict(points)

    def _starts(self, points: Array) -> Array:
        values = points if increasing(points) else distinct(points)[0]
        require_listable(len(values) + 1, len(points))
        return np.concatenate((values, _NEVER))


def _thresholds(starts: Array) -> Cover:
    return Cover(len(starts), lambda i: Threshold(starts.item(i)), lambda x: (starts[:, None] <= x).astype(np.int64))


@dataclass(frozen=True, eq=False)
class IntervalUnion:
    starts: Array
    ends: Array

    def __call__(self, points: Array) -> Array:
        entered = self.starts.searchsorted(points, "right")
        return np.asarray(entered - self.ends.searchsorted(points, "left"), dtype=np.int64)


@dataclass(frozen=True)
class Intervals:
    """Unions of at most `count` closed intervals. The consistent member hugs the runs of positive points."""

    count: int = 1

    def __post_init__(self) -> None:
        settle_counts(self, "count")

    @property
    def vc(self) -> int:
        return 2 * self.count

    @property
    def sides(self) -> int | None:
        return 2 if self.count == 1 else None

    def labelings(self, points: Array) -> Array:
        return self._labelings(require_shape(points, None, self)).copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        values, ranks = self._ranked(points)
        positive = np.zeros(len(values) + 2, dtype=bool)
        positive[ranks[labels == 1] + 1] = True
        changes = (positive[1:] != positive[:-1]).nonzero()[0][: 2 * self.count]
        return IntervalUnion(values[changes[::2]], values[changes[1::2] - 1])

    def least_cost(self, zero: Array, one: Array) -> float:
        savings = _savings(zero, one)
        best = np.zeros_like(savings)  # best[i]: the most that the intervals so far save on the first i points
        for _ in range(min(self.count, len(zero))):
            best = np.maximum.accumulate(np.maximum.accumulate(best - savings) + savings)
        return float(zero.sum() - best[-1])

    def growth(self, n: int) -> int:
        return sum(math.comb(n + 1, 2 * runs) for runs in range(min(self.count, n) + 1))

    def draw_points(self, count: int, rng: Generator) -> Array:
        return _line_points(count, rng)

    @remember_last
    def _ranked(self, points: Array) -> tuple[Array, Array]:
        return distinct(require_shape(points, None, self))

    @remember_last
    def _labelings(self, points: Array) -> Array:
        values, ranks = self._ranked(points)
        require_listable(self.growth(len(values)), len(points))
        blocks = [np.zeros((1, len(points)), dtype=bool)]
        for runs in range(1, min(self.count, (len(values) + 1) // 2) + 1):
            # A labeling is the set of gaps at which the label changes.
            changes = np.array(list(combinations(range(len(values) + 1), 2 * runs)))
            blocks.append(np.logical_xor.reduce(ranks >= changes[:, :, None], axis=1))
        return np.concatenate(blocks).astype(np.int64)


def _savings(zero: Array, one: Array) -> Array:
    """What labelling the first i points 1 saves. Long doubles keep 10^5 roundings from adding up."""
    return np.cumsum(np.append(0, zero - one), dtype=np.longdouble)


def _line_points(count: int, rng: Generator) -> Array:
    """Only their order matters, and as integers they suit any subject that handles a table's points."""
    return np.sort(rng.choice(8 * count, count, replace=False))
