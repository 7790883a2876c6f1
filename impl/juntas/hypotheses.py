"""The class of k-juntas."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator

from impl.checks import settle_counts
from impl.classes.discrete import bit_rows
from impl.classes.protocol import remember_last
from impl.hypotheses import Hypothesis
from impl.juntas.cube import Subset, TruthTable, cells_of, corners, signs
from impl.limits import TooLarge, require_listable
from impl.points import Array, distinct
from impl.task import Task
from theory.juntas.vc_dimension import count_juntas
from theory.rates import FINITE_CLASS

_MOST_CELLS = 10**7


@dataclass(frozen=True)
class Juntas:
    """The functions of at most k of d Boolean features, with labels 0 and 1."""

    d: int
    k: int

    def __post_init__(self) -> None:
        settle_counts(self, "d")
        settle_counts(self, "k", least=0)
        if self.k > self.d:
            raise ValueError(f"k must be a whole number from 0 to d = {self.d}, not {self.k}")

    @property
    def size(self) -> int:
        self._require_searchable()
        return count_juntas(self.d, self.k)

    @property
    def vc(self) -> int | None:
        """Known in closed form only at the extremes."""
        return 1 << self.k if self.k in (0, self.d) else None

    def subsets(self) -> Iterator[Subset]:
        """The sets of exactly k features, in lexicographic order."""
        self._require_searchable()
        return combinations(range(self.d), self.k)

    def labelings(self, points: Array) -> Array:
        return self._labelings(points).copy()

    def consistent(self, points: Array, labels: Array) -> Hypothesis:
        x = signs(points, self.d)
        for features in self.subsets():
            table = TruthTable(features, np.ones(1 << self.k, dtype=np.int64))
            table.labels[cells_of(x, features)] = labels == 1
            if np.array_equal(table(x), labels):
                break
        return table

    def draw_points(self, count: int, rng: Generator) -> Array:
        return bit_rows(count, self.d, rng)

    def consistent_size(self, eps: float, delta: float) -> int:
        """Realizable examples that suffice for any learner whose output is a consistent member."""
        # The bound grows with log(H), and H itself may be too large for a float.
        bits = self.size.bit_length()
        shift = max(bits - 500, 0)
        rest = FINITE_CLASS.value(eps=eps, delta=delta, H=-(-self.size >> shift), B=1)
        return math.ceil(rest + shift * math.log(2) / eps)

    @remember_last
    def _labelings(self, points: Array) -> Array:
        x, found, rows = signs(points, self.d), [], 0
        for features in self.subsets():
            occupied, places = distinct(cells_of(x, features))
            rows += 1 << len(occupied)
            require_listable(rows, len(x))
            found.append((corners(len(occupied)) > 0)[:, places])
        return distinct(np.concatenate(found))[0].astype(np.int64) if len(x) else np.zeros((1, 0), np.int64)

    def _require_searchable(self) -> None:
        if self.k > 20 or math.comb(self.d, self.k) << self.k > _MOST_CELLS:
            raise TooLarge(f"{self} has over {_MOST_CELLS:,} cells in all; best_junta is made for such sizes")


def juntas_of(task: Task) -> Juntas:
    if not isinstance(task.hypotheses, Juntas):
        raise ValueError(f"this algorithm learns Juntas(d, k), not {type(task.hypotheses).__name__}")
    return task.hypotheses
