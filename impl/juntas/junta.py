"""A function of a few columns, fitted by majority vote in each cell."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from impl.juntas.bits import as_matrix, is_high
from impl.juntas.problem import Integers, cells_of
from impl.juntas.values import Values, as_table, indices_in
from impl.juntas.weights import Weights


@dataclass(frozen=True, eq=False)
class Junta:
    """The best function of `features` on the training rows. A cell is one setting of those columns.

    A cell with a tied vote, or with no training rows, gets the label that weighs more overall. If that is
    tied too it gets the commoner label, and failing that the greater.
    """

    features: tuple[int, ...]
    """Column indices, ascending."""
    errors: int
    """Mistakes on the training rows, whatever their weights."""
    classes: NDArray[Any] = field(repr=False)
    """The one or two labels seen, ascending."""
    cells: NDArray[Any] = field(repr=False)
    """One row for each cell seen, ascending: True where the column is 1, or else indices into `values`."""
    counts: Integers = field(repr=False)
    """Training rows by cell and class."""
    n_features: int = field(repr=False)
    values: tuple[Values, ...] | None = field(default=None, repr=False, kw_only=True)
    """With many="keep", the values of each of `features`. None among them stands for a missing entry."""
    runners_up: tuple["Junta", ...] = field(default=(), repr=False, kw_only=True)
    """The next best subsets, in order, each with its own best function."""
    _weighted: tuple[NDArray[np.float64], int] | None = field(default=None, repr=False, kw_only=True)
    """If the rows had weights: `weights`, and the index of `default`."""

    @property
    def weights(self) -> NDArray[Any]:
        """The weight of the training rows by cell and class."""
        return self.counts if self._weighted is None else self._weighted[0]

    @property
    def risk(self) -> float:
        """What the search minimised: the share of the total weight that is on mistakes."""
        return float(self.weights.min(axis=1).sum() / self.weights.sum()) if len(self.classes) == 2 else 0.0

    @property
    def beats_constant(self) -> bool:
        """Whether the risk is below that of always giving `default`."""
        margins = self.weights[:, -1] - self.weights[:, 0]
        return bool(margins.min() < 0 < margins.max())

    @property
    def default(self) -> Any:
        """The label of tied and unseen cells."""
        return self.classes[self._heavier]

    @property
    def _heavier(self) -> int:
        return _commoner(self.counts) if self._weighted is None else self._weighted[1]

    @property
    def labels(self) -> NDArray[Any]:
        """The label of each of `cells`."""
        return self.classes[_winners(self.weights, self._heavier)]

    def votes(self, X: ArrayLike) -> NDArray[Any]:
        """For each row, the weight of each class in its cell. Only `features` are read."""
        matrix = as_matrix(X) if self.values is None else as_table(X)
        if matrix.shape[1] != self.n_features:
            raise ValueError(f"X has {matrix.shape[1]} columns, but the junta was fitted on {self.n_features}")
        if self.values is None:
            wanted: list[NDArray[Any]] = [is_high(np.ascontiguousarray(matrix[:, j]), j) for j in self.features]
        else:
            wanted = [indices_in(values, matrix[:, j]) for values, j in zip(self.values, self.features, strict=True)]
        seen = len(self.cells)
        cells = cells_of(map(np.concatenate, zip(self.cells.T, wanted, strict=True)), seen + len(matrix))
        votes = np.zeros((cells.max() + 1, len(self.classes)), dtype=self.weights.dtype)
        votes[cells[:seen]] = self.weights
        return votes[cells[seen:]]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes[_winners(self.votes(X), self._heavier)]

    def __call__(self, points: ArrayLike) -> NDArray[Any]:
        return self.predict(points)


def _commoner(counts: Integers) -> int:
    totals = counts.sum(axis=0)
    return len(totals) - 1 if totals[-1] >= totals[0] else 0


def _winners(votes: NDArray[Any], default: int) -> Integers:
    return np.where(votes[:, 0] == votes[:, -1], default, votes.argmax(axis=1))


def majority_vote(
    codes: NDArray[Any],
    values: list[Values] | None,
    y_high: NDArray[np.bool_],
    classes: NDArray[Any],
    weights: Weights | None,
    features: tuple[int, ...],
) -> Junta:
    """`codes` has a row for each column of the data: indices into its `values`, or else 0/1 or -1/+1."""
    d, n = codes.shape
    chosen = codes[list(features)] == 1 if values is None else codes[list(features)]
    keys = cells_of(chosen, n)
    examples = np.empty(keys.max() + 1, dtype=np.int64)
    examples[keys] = np.arange(n)
    keys *= len(classes)
    keys += y_high
    size = len(classes) * len(examples)
    counts = np.bincount(keys, minlength=size).reshape(len(examples), -1)
    weighted: tuple[NDArray[Any], int] | None = None
    if weights is not None:
        weighted = np.bincount(keys, weights.whole, size).reshape(counts.shape) * weights.unit, weights.heavier
    labels = _winners(*(weighted or (counts, _commoner(counts))))
    errors = n - int(counts[np.arange(len(counts)), labels].sum())
    settings = chosen[:, examples].T.astype(np.bool_ if values is None else np.uint8)
    kept = None if values is None else tuple(values[j] for j in features)
    return Junta(features, errors, classes, settings, counts, d, values=kept, _weighted=weighted)
