"""Singletons on the integers; conjunctions and parities on rows of bits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from impl.checks import settle_counts
from impl.classes.protocol import remember_last, require_shape
from impl.hypotheses import Constant, Hypothesis
from impl.limits import require_listable
from impl.points import Array, distinct


@dataclass(frozen=True)
class Singleton:
    point: int

    def __call__(self, points: Array) -> Array:
        return np.asarray(np.equal(points, self.point), dtype=np.int64)


@dataclass(frozen=True)
class Singletons:
    """The zero function, and the indicator of each of the points 0 to count - 1."""

    count: int
    vc = 1
    sides = 1

    def __post_init__(self) -> None:
        settle_counts(self, "count")

    @property
    def size(self) -> int:
        return self.count + 1

    def labelings(self, points: Array) -> Array:
        points = require_shape(points, None, self)
        named = np.unique(points[self._named(points)])
        require_listable(len(named) + 1, len(points))
        return np.vstack([np.zeros(len(points), dtype=np.int64), points == named[:, None]])

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        positive = require_shape(points, None, self)[(labels == 1) & self._named(points)]
        return Singleton(int(positive[0])) if len(positive) else Constant(0)

    def growth(self, n: int) -> int:
        return min(n, self.count) + 1

    def draw_points(self, count: int, rng: Generator) -> Array:
        return np.sort(rng.choice(self.count, min(count, self.count), replace=False))

    def _named(self, points: Array) -> Array:
        return np.asarray((points >= 0) & (points < self.count) & (points % 1 == 0))


@dataclass(frozen=True, eq=False)
class Conjunction:
    """1 on the rows that are 1 wherever `ones` says, and 0 wherever `zeros` says."""

    ones: Array
    zeros: Array

    def __call__(self, points: Array) -> Array:
        return np.asarray(~np.where(points, self.zeros, self.ones).any(axis=1), dtype=np.int64)


@dataclass(frozen=True)
class Conjunctions:
    """ANDs of variables and their negations. The consistent member is the closure: every literal that survives."""

    variables: int

    def __post_init__(self) -> None:
        settle_counts(self, "variables")

    @property
    def size(self) -> int:
        return int(3**self.variables) + 1

    @property
    def vc(self) -> int:
        return max(self.variables, 2)

    @property
    def sides(self) -> int:
        return 2 * self.variables

    def labelings(self, points: Array) -> Array:
        return self._labelings(points).copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        positive = self._as_bits(points)[labels == 1]
        return Conjunction(positive.all(axis=0), ~positive.any(axis=0))

    def draw_points(self, count: int, rng: Generator) -> Array:
        return bit_rows(count, self.variables, rng)

    @remember_last
    def _as_bits(self, points: Array) -> Array:
        return _bits(points, self.variables, self)

    @remember_last
    def _labelings(self, points: Array) -> Array:
        everything = (1 << len(points)) - 1
        found = {everything, 0}
        for column in _masks(self._as_bits(points).T):
            found |= {mask & literal for mask in found for literal in (column, everything ^ column)}
            require_listable(len(found), len(points))
        return _unmasked(sorted(found), len(points))


@dataclass(frozen=True, eq=False)
class Parity:
    used: Array

    def __call__(self, points: Array) -> Array:
        return np.asarray(points @ self.used % 2, dtype=np.int64)


@dataclass(frozen=True)
class Parities:
    """Sums modulo 2 of a subset of the variables."""

    variables: int

    def __post_init__(self) -> None:
        settle_counts(self, "variables")

    @property
    def size(self) -> int:
        return 1 << self.variables

    @property
    def vc(self) -> int:
        return self.variables

    def labelings(self, points: Array) -> Array:
        basis = self._basis(points)
        require_listable(1 << len(basis), len(points))
        span = [0]
        for labeling, _ in basis:
            span += [mask ^ labeling for mask in span]
        return _unmasked(span, len(points))

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        _, used = _reduced(self._basis(points), _masks([labels == 1])[0], 0)
        return Parity(_unmasked([used], self.variables)[0])

    def growth(self, n: int) -> int:
        return 1 << min(n, self.variables)

    def draw_points(self, count: int, rng: Generator) -> Array:
        return bit_rows(count, self.variables, rng)

    @remember_last
    def _basis(self, points: Array) -> list[tuple[int, int]]:
        """Gaussian elimination: independent labelings, each with the set of variables that gives it."""
        basis: list[tuple[int, int]] = []
        for variable, column in enumerate(_masks(_bits(points, self.variables, self).T)):
            labeling, used = _reduced(basis, column, 1 << variable)
            if labeling:
                basis.append((labeling, used))
        return basis


def _reduced(basis: list[tuple[int, int]], labeling: int, used: int) -> tuple[int, int]:
    for other, variables in basis:
        if labeling ^ other < labeling:
            labeling, used = labeling ^ other, used ^ variables
    return labeling, used


def _bits(points: Array, variables: int, owner: object) -> Array:
    points = require_shape(points, variables, owner)
    if ((points != 0) & (points != 1)).any():
        raise ValueError(f"{owner} takes rows of zeros and ones as points")
    return np.asarray(points == 1)


def _masks(rows: Iterable[Array]) -> list[int]:
    return [int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little") for row in rows]


def _unmasked(masks: list[int], width: int) -> Array:
    size = width // 8 + 1
    packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), axis=1, bitorder="little")[:, :width].astype(np.int64)


def bit_rows(count: int, variables: int, rng: Generator) -> Array:
    return distinct(rng.integers(2, size=(count, variables)))[0]
