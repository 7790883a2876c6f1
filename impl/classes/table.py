"""Any finite class, as a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.classes.protocol import HypothesisClass, labelings_of, remember_last, require_shape
from impl.hypotheses import Cover, Hypothesis, Lookup
from impl.points import Array, Domain, columns_at, numbers


class _Restriction(NamedTuple):
    """A table as it looks on some points."""

    labelings: Array  # the distinct ones, in order of first appearance
    groups: dict[bytes, list[int]]  # the rows that give each
    firsts: Array  # the first of those rows, in full


@dataclass(frozen=True, eq=False, init=False)
class Table:
    """One row per hypothesis, one column per point. The points are 0, 1, 2, ... unless `domain` lists them."""

    rows: Array
    domain: Array | None = None

    def __init__(self, rows: ArrayLike, domain: ArrayLike | None = None) -> None:
        rows = numbers(rows, "a table", dimensions=(1, 2))
        if not rows.size:
            raise ValueError("the class is empty: a table needs at least one hypothesis and one point")
        rows = numbers(rows, "a table", dimensions=(2,))
        if domain is not None:
            domain = Domain(domain).points
            if len(domain) != rows.shape[1]:
                raise ValueError(f"mismatched shapes: {rows.shape[1]} columns, but {len(domain)} domain points")
        vars(self).update(rows=rows, domain=domain)

    @classmethod
    def restricting(cls, hypotheses: HypothesisClass, points: Array) -> "Table":
        """Any class as it looks on these distinct points."""
        return cls(labelings_of(hypotheses, points), points)

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def points(self) -> Array:
        return np.arange(self.rows.shape[1]) if self.domain is None else self.domain

    def member(self, row: int) -> Hypothesis:
        return Lookup(self.rows[row], self._domain)

    def predict(self, points: Array) -> Array:
        """Every row's labels on these points, repeats kept."""
        if self.domain is None:
            require_shape(points, None, "a table without a domain")
        return columns_at(self.rows, points, self._domain)

    def labelings(self, points: Array) -> Array:
        return self._restriction(points).labelings.copy()

    def matching(self, points: Array, labels: Array) -> list[int]:
        """The rows that have these labels, in order."""
        return self._restriction(points).groups.get(_keys(labels).tobytes(), [])

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        rows = self.matching(points, labels)
        return self.member(rows[0] if rows else 0)

    def consistent_all(self, points: Array, labelings: Array) -> Cover:
        own, groups, chosen = self._restriction(points)
        if not _identical(np.asarray(labelings), own):
            chosen = self.rows[[groups.get(row.tobytes(), [0])[0] for row in _keys(labelings)]]
            chosen.flags.writeable = False
        domain = self._domain
        return Cover(len(chosen), lambda i: Lookup(chosen[i], domain), lambda x: columns_at(chosen, x, domain))

    def draw_points(self, count: int, rng: Generator) -> Array:
        return self.points[np.sort(rng.permutation(self.rows.shape[1])[:count])]

    @cached_property
    def _domain(self) -> Domain | None:
        return None if self.domain is None else Domain(self.domain)

    @remember_last
    def _restriction(self, points: Array) -> _Restriction:
        restricted = self.predict(points)
        groups: dict[bytes, list[int]] = {}
        for index, row in enumerate(_keys(restricted)):
            groups.setdefault(row.tobytes(), []).append(index)
        firsts = np.array([rows[0] for rows in groups.values()])
        in_full = self.rows[firsts]
        in_full.flags.writeable = False  # every trial's hypotheses share it
        return _Restriction(restricted[firsts], groups, in_full)


def require_table(hypotheses: object) -> None:
    if not isinstance(hypotheses, Table):
        raise ValueError(f"this learner needs a Table; pass Table.restricting({hypotheses!r}, points)")


def _identical(one: Array, other: Array) -> bool:
    return one.shape == other.shape and one.dtype == other.dtype and one.tobytes() == other.tobytes()


def _keys(labels: Array) -> Array:
    """Equal labels get equal bytes, whatever their type; adding zero also turns -0.0 into 0.0."""
    return np.asarray(labels, dtype=np.float64) + 0.0
