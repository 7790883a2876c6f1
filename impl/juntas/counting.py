"""Subsets scored by counting rows in cells: for one column, and for so many that most cells are empty."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from impl.juntas.bits import Words
from impl.juntas.problem import JuntaProblem, occupied
from impl.juntas.ranking import Batch, Candidate, Ranking

_ROWS_PER_REPORT = 1 << 16


def single_columns(packed: Words, n: int, top: int) -> Iterator[Batch]:
    """A function of one two-valued column is a constant, the column or its negation."""
    positives = int(np.bitwise_count(packed[-1]).sum())
    differences = np.bitwise_count(packed[:-1] ^ packed[-1]).sum(axis=1, dtype=np.int64)
    errors = np.minimum(np.minimum(differences, n - differences), min(positives, n - positives))
    yield [(int(errors[j]), (int(j),)) for j in np.argsort(errors, kind="stable")[:top]], len(errors)


def occupied_cells(problem: JuntaProblem, k: int, ranking: Ranking) -> Iterator[Batch]:
    """Split the rows one column at a time, numbering only the cells that hold any: O(n) a split."""
    d, n = problem.codes.shape
    problem = replace(problem, codes=np.ascontiguousarray(problem.codes))
    signed = problem.signed.astype(np.float64)
    cells = [problem.cells] * (k + 1)
    previous = (-1,) * k
    found: list[Candidate] = []
    covered = 0
    for columns in combinations(range(d), k):
        shared = next((i for i in range(k) if columns[i] != previous[i]), k)
        for level in range(shared, k):
            split = problem.split(cells[level], columns[level])
            cells[level + 1] = occupied(split) if level < k - 1 else split
        previous = columns
        loss = (problem.total - int(np.abs(np.bincount(cells[k], weights=signed)).sum())) // 2
        if loss <= ranking.bar:
            found.append((loss, problem.features(columns)))
        covered += 1
        if covered * (n + 1000) > _ROWS_PER_REPORT:
            yield found, covered
            found, covered = [], 0
    yield found, covered
