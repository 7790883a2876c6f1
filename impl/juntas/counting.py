"""Subsets scored by counting rows in cells: for k <= 1, and for k so large that most cells are empty."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from impl.juntas.bits import Words
from impl.juntas.sweep import Candidate

_ROWS_PER_REPORT = 1 << 21


def single_columns(packed: Words, n: int) -> Iterator[tuple[Candidate, int]]:
    """A function of one column is a constant, the column or its negation."""
    positives = int(np.bitwise_count(packed[-1]).sum())
    differences = np.bitwise_count(packed[:-1] ^ packed[-1]).sum(axis=1, dtype=np.int64)
    errors = np.minimum(np.minimum(differences, n - differences), min(positives, n - positives))
    yield (int(errors.min()), (int(errors.argmin()),)), len(errors)


def occupied_cells(high: NDArray[np.bool_], y_high: NDArray[np.bool_], k: int) -> Iterator[tuple[Candidate, int]]:
    """Split the rows one column at a time, numbering only the cells that hold any: O(n) a split.

    `high` has one row for each column of the data.
    """
    d, n = high.shape
    signs = np.where(y_high, 1.0, -1.0)
    cells = [np.zeros(n, dtype=np.int64)] * (k + 1)
    previous = (-1,) * k
    best, covered = (n + 1, previous), 0
    for features in combinations(range(d), k):
        shared = next((i for i in range(k) if features[i] != previous[i]), k)
        for level in range(shared, k):
            split = 2 * cells[level] + high[features[level]]
            if level < k - 1:
                split = (np.cumsum(np.bincount(split) > 0) - 1)[split]
            cells[level + 1] = split
        previous = features
        margins = np.bincount(cells[k], weights=signs)
        best = min(best, ((n - int(np.abs(margins).sum())) // 2, features))
        covered += 1
        if covered * (n + 1000) > _ROWS_PER_REPORT:
            yield best, covered
            covered = 0
    yield best, covered
