"""The search in its general form: weighted rows, columns of a few values, and columns that are forced in.

A cell's margin is the weight of its positive rows less that of its negative ones. The best function of a
subset follows the sign of each margin, so its loss is (total weight - sum of |margin|) / 2.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impl.juntas.values import Codes

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class JuntaProblem:
    codes: Codes
    """One row for each column that is free to be chosen. Those of fewer values come first."""
    arities: list[int]
    """How many values each of them has."""
    origins: Integers
    """Where each of them stands in the user's table."""
    forced: tuple[int, ...]
    cells: Integers
    """Each row's cell under the forced columns."""
    signed: Integers
    """Each row's weight, negated if its label is the lesser."""

    @cached_property
    def total(self) -> int:
        return int(np.abs(self.signed).sum())

    @cached_property
    def forced_cells(self) -> int:
        return int(self.cells.max()) + 1

    def split(self, cells: NDArray[Any], column: int) -> NDArray[Any]:
        return np.asarray(self.arities[column] * cells + self.codes[column])

    def features(self, columns: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted([*self.forced, *self.origins[list(columns)].tolist()]))


def occupied(cells: Integers) -> Integers:
    """The cells numbered again in the same order, leaving out those that hold no row."""
    held = np.bincount(cells) > 0
    return cells if held.all() else (held.cumsum() - 1)[cells]


def cells_of(codes: Iterable[NDArray[np.integer]], n: int) -> Integers:
    """Each row's cell under these columns. The cells that hold rows are numbered in lexicographic order."""
    cells, count = np.zeros(n, dtype=np.int64), 1
    for column in codes:
        arity = int(column.max()) + 1
        cells *= arity
        cells += column
        if (count := count * arity) > n:
            cells = occupied(cells)
            count = int(cells.max()) + 1
    return occupied(cells)


def pose(codes: Codes, arities: Sequence[int], forced: tuple[int, ...], signed: Integers) -> JuntaProblem:
    free = sorted(set(range(len(codes))) - set(forced), key=lambda j: (arities[j], j))
    cells = cells_of((codes[j] for j in forced), len(signed))
    ordered = codes if free == list(range(len(codes))) else codes[free]
    return JuntaProblem(ordered, [arities[j] for j in free], np.array(free, dtype=np.int64), forced, cells, signed)
