"""Empirical risk minimisation as Table I means it: every truth table on every subset is tried."""

from dataclasses import dataclass

import numpy as np

from impl.juntas.cube import CubeExamples, TruthTable, cells_of, corners
from impl.juntas.hypotheses import Juntas
from impl.limits import require_listable
from impl.samples import Sample


@dataclass(frozen=True)
class BruteForce:
    """Of equally good juntas it returns the first subset's, with 1 in tied and unseen cells."""

    hypotheses: Juntas

    def __call__(self, sample: Sample) -> TruthTable:
        data = CubeExamples.boolean(sample, self.hypotheses.d)
        subsets, cells = self.hypotheses.subsets(), 1 << self.hypotheses.k
        require_listable(1 << cells, max(len(data.y), cells))
        tables = corners(cells)[::-1]
        best = []
        for features in subsets:
            mistakes = (tables[:, cells_of(data.x, features)] != data.y) @ data.weights
            best.append((int(mistakes.min()), features, int(np.argmin(mistakes))))
        _, features, table = min(best)
        return TruthTable.sign_of(features, tables[table], data.low)

    def sample_size(self, eps: float, delta: float) -> int:
        return self.hypotheses.consistent_size(eps, delta)
