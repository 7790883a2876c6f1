"""The Boolean cube: signs, cells, characters and truth tables.

The paper writes features and labels as -1 and +1, and the rest of the suite as 0 and 1. The learners take
either, and answer with -1 for the low label if their sample holds a -1, and otherwise with 0.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import TypeAlias

import numpy as np

from impl.limits import require_listable
from impl.points import Array
from impl.samples import Sample, labeled_rows

Subset: TypeAlias = tuple[int, ...]

_BITS = 1 << np.arange(63)


@dataclass(frozen=True, eq=False)
class CubeExamples:
    """A sample in the paper's terms: `y` is -1 or +1, and no weight is zero."""

    x: Array
    y: Array
    weights: Array
    low: int
    """The label that stands for -1."""

    @classmethod
    def real(cls, sample: Sample) -> "CubeExamples":
        points, labels = labeled_rows(sample)
        low = -1 if (labels == -1).any() else 0
        if ((labels != 1) & (labels != low)).any():
            raise ValueError(f"labels must be 0/1 or -1/+1, not {np.unique(labels)[:5].tolist()}")
        return cls(points, np.where(labels == 1, 1, -1), sample.counts[sample.counts > 0], low)

    @classmethod
    def boolean(cls, sample: Sample, d: int | None = None) -> "CubeExamples":
        """With `x` as signs too."""
        real = cls.real(sample)
        return cls(signs(real.x, d), real.y, real.weights, real.low)

    def mistakes(self, scores: Array) -> int:
        """Of predicting the sign of these scores, one for each row. The sign of 0 is +1."""
        return int(self.weights.dot((scores >= 0) != (self.y > 0)))


def signs(points: Array, d: int | None = None) -> Array:
    points = np.asarray(points)
    if points.ndim != 2 or d not in (None, points.shape[1]):
        raise ValueError(f"points must be rows of {d or 'Boolean'} features, not of shape {points.shape}")
    high = points == 1
    if not ((high | (points == 0)).all() or (high | (points == -1)).all()):
        raise ValueError("features must be 0/1 or -1/+1")
    return np.where(high, 1, -1)


def cells_of(points: Array, features: Subset) -> Array:
    """Each row's cell as a number: bit i is set where feature i is high."""
    return np.asarray((points.take(features, 1) > 0).dot(_BITS[: len(features)]))


def corners(k: int) -> Array:
    """The points of {-1, +1}^k, in the order of their cell numbers."""
    return np.asarray((np.arange(1 << k)[:, None] >> np.arange(k) & 1) * 2 - 1)


def subsets_up_to(features: Iterable[int], size: int) -> Iterator[Subset]:
    features = tuple(features)
    return (subset for j in range(size + 1) for subset in combinations(features, j))


def monomials(x: Array, subsets: Iterable[Subset]) -> Array:
    """One column for each subset, the product of its features. On signs these are the characters chi_S."""
    return np.array([x[:, subset].prod(axis=1) for subset in subsets]).T


@cache
def characters(k: int) -> Array:
    """The value of each monomial in k variables (columns) in each cell (rows)."""
    require_listable(1 << k, 1 << k)
    return monomials(corners(k), subsets_up_to(range(k), k))


@dataclass(frozen=True, eq=False)
class TruthTable:
    """A junta: `labels` has one entry for each cell of `features`."""

    features: Subset
    labels: Array

    @classmethod
    def sign_of(cls, features: Subset, scores: Array, low: int) -> "TruthTable":
        return cls(features, np.where(scores >= 0, 1, low))

    def __call__(self, points: Array) -> Array:
        return np.asarray(self.labels[cells_of(np.asarray(points), self.features)])
