"""A function of a few two-valued columns, fitted by majority vote in each cell."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from impl.juntas.bits import as_matrix, is_high


@dataclass(frozen=True, eq=False)
class Junta:
    """The best function of `features` on the training rows. A cell is one setting of those columns.

    A cell with a tied vote, or with no training rows, gets the label that is commoner overall, and the
    greater label if that is tied too.
    """

    features: tuple[int, ...]
    """Column indices, ascending."""
    errors: int
    """Mistakes on the training rows."""
    classes: NDArray[Any] = field(repr=False)
    """The one or two labels seen, ascending."""
    cells: NDArray[np.bool_] = field(repr=False)
    """One row for each cell seen, ascending; True where the column is 1."""
    counts: NDArray[np.int64] = field(repr=False)
    """Training rows by cell and class."""
    n_features: int = field(repr=False)

    @property
    def default(self) -> Any:
        """The label of tied and unseen cells."""
        return self.classes[self._commoner]

    @property
    def _commoner(self) -> int:
        totals = self.counts.sum(axis=0)
        return len(totals) - 1 if totals[-1] >= totals[0] else 0

    @property
    def labels(self) -> NDArray[Any]:
        """The label of each of `cells`."""
        return self._vote(self.counts)

    def votes(self, X: ArrayLike) -> NDArray[np.int64]:
        """For each row, the training rows of each class in its cell. Only `features` are read."""
        matrix = as_matrix(X)
        if matrix.shape[1] != self.n_features:
            raise ValueError(f"X has {matrix.shape[1]} columns, but the junta was fitted on {self.n_features}")
        seen, wanted = _codes(self.cells), _codes(_chosen(matrix, self.features))
        at = np.minimum(np.searchsorted(seen, wanted), len(seen) - 1)
        return np.asarray(self.counts[at] * (seen[at] == wanted)[:, None])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self._vote(self.votes(X))

    def __call__(self, points: ArrayLike) -> NDArray[Any]:
        return self.predict(points)

    def _vote(self, votes: NDArray[np.int64]) -> NDArray[Any]:
        return self.classes[np.where(votes[:, 0] == votes[:, -1], self._commoner, votes.argmax(axis=1))]


def _chosen(X: NDArray[Any], features: tuple[int, ...]) -> NDArray[np.bool_]:
    high = np.empty((len(features), len(X)), dtype=np.bool_)
    for row, j in enumerate(features):
        high[row] = is_high(np.ascontiguousarray(X[:, j]), j)
    return high.T


def _codes(high: NDArray[np.bool_]) -> NDArray[Any]:
    """Each row read as a binary number, with room for one more digit."""
    codes = np.zeros(len(high), dtype=np.int64 if high.shape[1] < 62 else object)
    for column in high.T:
        codes *= 2
        codes += column
    return codes


def majority_vote(
    X: NDArray[Any], y_high: NDArray[np.bool_], classes: NDArray[Any], features: tuple[int, ...]
) -> Junta:
    k = len(features)
    examples = 2 * _codes(_chosen(X, features)) + y_high
    if 2**k <= len(X):
        tally = np.bincount(examples)
        keys, sizes = np.flatnonzero(tally), tally[tally > 0]
    else:
        keys, sizes = np.unique(examples, return_counts=True)
    seen, at = np.unique(keys >> 1, return_inverse=True)
    counts = np.zeros((len(seen), len(classes)), dtype=np.int64)
    counts[at, (keys & 1).astype(np.intp)] = sizes
    cells = (seen[:, None] >> np.arange(k - 1, -1, -1).astype(seen.dtype) & 1).astype(np.bool_)
    return Junta(features, len(X) - int(counts.max(axis=1).sum()), classes, cells, counts, X.shape[1])
