"""Any finite class, as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.classes.protocol import HypothesisClass, labelings_of, remember_last, require_shape
from impl.hypotheses import Cover, Hypothesis, Lookup
from impl.limits import MOST_IN_A_TABLE, require_within
from impl.points import Array, Domain, columns_at, distinct_values, numbers


@dataclass(frozen=True, eq=False)
class _Restriction:
    """A table as it looks on some points."""

    keys: list[bytes]  # of each row's labeling
    first_row: dict[bytes, int]  # of each distinct labeling
    labelings: Array  # the distinct ones, in order of first appearance
    firsts: Array  # the first row that gives each, in full

    @cached_property
    def groups(self) -> dict[bytes, list[int]]:
        """All the rows that give each."""
        groups: dict[bytes, list[int]] = {}
        for row, key in enumerate(self.keys):
            groups.setdefault(key, []).append(row)
        return groups


@dataclass(frozen=True, eq=False, init=False)
class Table:
    """One row per hypothesis, one column per point. The points are 0, 1, 2, ... unless `domain` lists them."""

    rows: Array
    domain: Array | None = None

    def __init__(self, rows: ArrayLike, domain: ArrayLike | None = None) -> None:
        if isinstance(rows, np.ndarray):  # before it is copied and widened
            require_within("entries of a table", rows.size, MOST_IN_A_TABLE)
        rows = numbers(rows, "a table", dimensions=(1, 2))
        require_within("entries of a table", rows.size, MOST_IN_A_TABLE)
        if not rows.size:
            raise ValueError("the class is empty: a table needs at least one hypothesis and one point")
        if rows.ndim != 2:
            raise ValueError(f"a table must be a 2-D array, not one of shape {rows.shape}")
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

    @cached_property
    def labels(self) -> Array:
        """Those that its members give, in increasing order."""
        return distinct_values(self.rows)

    def member(self, row: int) -> Hypothesis:
        return Lookup(self.rows[row], self._domain)

    def members(self, rows: Sequence[int]) -> Cover:
        chosen = self.rows.take(rows, 0)
        chosen.setflags(write=False)
        return self._cover(chosen)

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

    def matching_all(self, points: Array, labelings: Array) -> list[list[int]]:
        groups = self._restriction(points).groups
        return [groups.get(key, []) for key in _row_keys(labelings)]

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        return self.member(self._restriction(points).first_row.get(_keys(labels).tobytes(), 0))

    def consistent_all(self, points: Array, labelings: Array) -> Cover:
        own = self._restriction(points)
        if _identical(labelings := np.asarray(labelings), own.labelings):
            return self._cover(own.firsts)
        return self.members([own.first_row.get(key, 0) for key in _row_keys(labelings)])

    def consistent_cover(self, points: Array) -> Cover:
        return self._cover(self._restriction(points).firsts)

    def draw_points(self, count: int, rng: Generator) -> Array:
        return self.points[np.sort(rng.permutation(self.rows.shape[1])[:count])]

    def _cover(self, rows: Array) -> Cover:
        domain = self._domain
        return Cover(len(rows), lambda i: Lookup(rows[i], domain), lambda x: columns_at(rows, x, domain))

    @cached_property
    def _domain(self) -> Domain | None:
        return None if self.domain is None else Domain(self.domain)

    @remember_last
    def _restriction(self, points: Array) -> _Restriction:
        restricted = self.predict(points)
        keys = _row_keys(restricted)
        first_row = dict(zip(reversed(keys), reversed(range(self.size)), strict=True))
        if len(first_row) == self.size:
            return _Restriction(keys, first_row, restricted, self.rows)
        firsts = np.array(sorted(first_row.values()))
        in_full = self.rows.take(firsts, 0)
        in_full.setflags(write=False)  # every trial's hypotheses share it
        return _Restriction(keys, first_row, restricted.take(firsts, 0), in_full)


def require_table(hypotheses: object) -> None:
    if not isinstance(hypotheses, Table):
        raise ValueError(f"this learner needs a Table; pass Table.restricting({hypotheses!r}, points)")


def _identical(one: Array, other: Array) -> bool:
    return one.shape == other.shape and one.dtype == other.dtype and one.tobytes() == other.tobytes()


def _row_keys(labelings: Array) -> list[bytes]:
    if not labelings.size:
        return [b""] * len(labelings)
    return list(np.ascontiguousarray(_keys(labelings)).view(f"V{8 * labelings.shape[1]}").ravel().tolist())


def _keys(labels: Array) -> Array:
    """Equal labels get equal bytes, whatever their type; adding zero also turns -0.0 into 0.0."""
    return np.asarray(labels, dtype=np.float64) + 0.0
