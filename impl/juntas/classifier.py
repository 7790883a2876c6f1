"""`best_junta` as a scikit-learn classifier and feature selector."""

import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from impl.checks import require_count
from impl.juntas.plan import Engine
from impl.juntas.search import best_junta

try:
    from joblib import effective_n_jobs  # type: ignore[import-untyped]
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.multiclass import check_classification_targets, type_of_target
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError('JuntaClassifier needs scikit-learn 1.6 or later: pip install ".[sklearn]" in a clone') from error


class JuntaClassifier(ClassifierMixin, SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """The function of k features with the fewest training mistakes. `transform` keeps those features.

    Parameters
    ----------
    k : int, default=2
        How many features to use. If there are fewer, all are used, with a warning.
    binarize : "median", float or None, default="median"
        Where to cut a feature that has more than two values; None refuses such a feature. A two-valued
        feature is always cut between its values. The optimum is exact for the features as cut.
    engine : "auto", "numpy" or "numba", default="auto"
        As for `best_junta`.
    n_jobs : int or None, default=None
        Threads for the numba engine: None is one, and -1 every core.

    Attributes
    ----------
    features_ : ndarray of shape (k,)
        The chosen column indices, ascending. `get_feature_names_out()` gives their names.
    errors_ : int
        Mistakes on the training rows.
    thresholds_ : ndarray of shape (n_features_in_,)
        A feature counts as 1 where it exceeds its threshold.
    junta_ : Junta
        The truth table, over the features as cut, with indices into `classes_` as labels.
    classes_, n_features_in_, feature_names_in_
        As usual in scikit-learn.
    """

    def __init__(
        self,
        k: int = 2,
        *,
        binarize: str | float | None = "median",
        engine: Engine = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.binarize = binarize
        self.engine = engine
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        k = require_count("k", self.k, 0)
        is_number = isinstance(self.binarize, Real) and np.isfinite(self.binarize)
        if not is_number and self.binarize not in ("median", None):
            raise ValueError(f"binarize must be 'median', a number or None, not {self.binarize!r}")
        matrix, labels = validate_data(self, X, y, accept_sparse="csc")
        check_classification_targets(labels)
        if (kind := type_of_target(labels, input_name="y")) != "binary":
            raise ValueError(f"Only binary classification is supported. The type of the target is {kind}.")
        d = matrix.shape[1]
        if k > d:
            warnings.warn(f"k={k} is greater than n_features={d}; all features are used", stacklevel=2)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        self.thresholds_ = np.empty(d)
        high = np.empty(matrix.shape, dtype=np.bool_, order="F")
        for j in range(d):
            column = _column(matrix, j)
            self.thresholds_[j] = self._threshold(column, j)
            high[:, j] = column > self.thresholds_[j]
        threads = effective_n_jobs(self.n_jobs)
        self.junta_ = best_junta(high, indices, min(k, d), engine=self.engine, threads=threads)
        self.features_ = np.array(self.junta_.features, dtype=np.intp)
        self.errors_ = self.junta_.errors
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        high = self._cut(X)
        return np.asarray(self.classes_[self.junta_.predict(high)])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Class frequencies in the row's cell, after adding one example split as the classes are overall."""
        high = self._cut(X)
        totals = self.junta_.counts.sum(axis=0).astype(np.float64)
        totals[self.junta_.default] += 0.5  # So that the likelier class is always the one predicted.
        votes = self.junta_.votes(high) + totals / totals.sum()
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def _threshold(self, column: NDArray[np.float64], j: int) -> float:
        low, high = column.min(), column.max()
        if ((column == low) | (column == high)).all():
            middle = low / 2 + high / 2
            return float(middle if middle < high else low)
        if self.binarize is None:
            name = self.feature_names_in_[j] if hasattr(self, "feature_names_in_") else j
            raise ValueError(f"feature {name!r} has more than two values; encode it, or set binarize")
        if self.binarize != "median":
            return float(self.binarize)
        median = np.median(column)  # A cut at the maximum would leave a constant.
        return float(median if median < high else column[column < high].max())

    def _cut(self, X: ArrayLike) -> NDArray[np.bool_]:
        check_is_fitted(self)
        matrix = validate_data(self, X, accept_sparse="csc", reset=False)
        high = np.zeros(matrix.shape, dtype=np.bool_, order="F")
        for j in self.features_:
            high[:, j] = _column(matrix, j) > self.thresholds_[j]
        return high

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.features_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _column(matrix: Any, j: int) -> NDArray[np.float64]:
    column = matrix[:, j] if isinstance(matrix, np.ndarray) else matrix[:, [j]].toarray()[:, 0]
    return np.ascontiguousarray(column, dtype=np.float64)
