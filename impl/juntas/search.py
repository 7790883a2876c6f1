"""`best_junta`: exact empirical risk minimisation over k-juntas, fast enough for real data."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from impl.checks import require_count
from impl.juntas import counting
from impl.juntas.bits import as_matrix, is_high, pack
from impl.juntas.junta import Junta, majority_vote
from impl.juntas.plan import Engine, Plan, kernel, plan
from impl.juntas.sweep import Candidate, sweep


def best_junta(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    *,
    engine: Engine = "auto",
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Junta:
    """The function of k columns that makes the fewest mistakes on these rows.

    Each column of X holds 0/1 or -1/+1, and y holds at most two labels of any kind. Of equally good
    subsets the first in lexicographic order is returned; `Junta` gives the rule for tied and unseen cells.
    The result is the same for every `engine` and number of `threads` (by default, every core).
    `progress(done, total)` is told how many subsets have been scored.
    """
    matrix = as_matrix(X)
    n, d = matrix.shape
    if n == 0:
        raise ValueError("X has no rows")
    classes, y_high = _two_classes(y, n)
    k = require_count("k", k, 0)
    if k > d:
        raise ValueError(f"k = {k}, but X has only {d} columns")
    if threads is not None:
        threads = require_count("threads", threads, 1)

    best: Candidate = (n + 1, ())
    done, total = 0, math.comb(d, k)
    for candidate, subsets in _candidates(matrix, y_high, k, plan(n, d, k, engine=engine, threads=threads)):
        best = min(best, candidate)
        done += subsets
        if progress is not None:
            progress(done, total)
    return majority_vote(matrix, y_high, classes, best[1])


def _two_classes(y: ArrayLike, n: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    labels = np.asarray(y)
    if labels.shape != (n,):
        raise ValueError(f"y must hold one label for each of the {n} rows of X, but has shape {labels.shape}")
    try:
        if np.ma.is_masked(y) or (labels != labels).any():
            raise ValueError("y has missing labels; fill them or drop their rows")
        classes = np.unique(labels)
    except TypeError as error:
        raise ValueError(f"y has missing labels, or labels of different kinds: {error}") from error
    if len(classes) > 2:
        raise ValueError(f"y must hold at most two labels, but holds {len(classes)}: {classes[:5].tolist()}")
    return classes, labels != classes[0]


def _candidates(X: NDArray[Any], y_high: NDArray[np.bool_], k: int, chosen: Plan) -> Iterator[tuple[Candidate, int]]:
    if k > 1 and chosen.route == "counting":
        return counting.occupied_cells(np.array([is_high(x, j) for j, x in enumerate(X.T)]), y_high, k)
    packed = pack(X, y_high, chosen.threads)
    if k == 0:
        return iter([((0, ()), 1)])
    if k == 1:
        return counting.single_columns(packed, len(X))
    return sweep(kernel(chosen.route), packed, len(X), k, chosen.threads)
