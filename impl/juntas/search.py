"""`best_junta`: exact empirical risk minimisation over k-juntas, fast enough for real data."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from impl.checks import require_count
from impl.juntas import counting
from impl.juntas.bits import as_matrix, is_high, pack
from impl.juntas.grouped import grouped_sweep
from impl.juntas.junta import Junta, majority_vote
from impl.juntas.plan import Engine, SearchPlan, Shape, kernel, plan
from impl.juntas.problem import JuntaProblem, pose
from impl.juntas.ranking import Batch, Ranking
from impl.juntas.sweep import sweep
from impl.juntas.values import as_table, coded_table
from impl.juntas.weights import ClassWeight, row_weights

MOST_RANKED = 1000


def best_junta(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    *,
    many: Literal["refuse", "keep"] = "refuse",
    missing: Literal["refuse", "encode"] = "refuse",
    class_weight: ClassWeight = None,
    sample_weight: ArrayLike | None = None,
    include: Iterable[int] = (),
    top: int = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Junta:
    """The function of k columns whose mistakes on these rows weigh the least.

    Each column of X holds 0/1 or -1/+1, and y holds at most two labels of any kind. With many="keep" a
    column holds up to 64 numbers or strings, and with missing="encode" as well None or NaN is one more.
    A row weighs its `sample_weight` times its label's `class_weight`; "balanced" gives the two classes the
    same total. The columns in `include` are among the k. The next `top` - 1 subsets come as `runners_up`.

    Of equally good subsets the first in lexicographic order is returned; `Junta` gives the rule for tied and
    unseen cells. The result is the same for every `engine` and number of `threads` (by default, every core).
    `progress(done, total)` is told how many subsets have been scored.
    """
    if (many, missing) not in (("refuse", "refuse"), ("keep", "refuse"), ("keep", "encode")):
        raise ValueError("many must be 'refuse' or 'keep'; missing must be 'refuse' or, with many='keep', 'encode'")
    matrix = as_table(X) if many == "keep" else as_matrix(X)
    n, d = matrix.shape
    if n == 0:
        raise ValueError("X has no rows")
    classes, y_high = _two_classes(y, n)
    k = require_count("k", k, 0)
    if k > d:
        raise ValueError(f"k = {k}, but X has only {d} columns")
    if threads is not None:
        threads = require_count("threads", threads, 1)
    if (top := require_count("top", top, 1)) > MOST_RANKED:
        raise ValueError(f"top must be at most {MOST_RANKED}, not {top}")
    forced = _forced(include, d, k)
    weighted = class_weight is not None or sample_weight is not None
    weights = row_weights(classes, y_high, class_weight, sample_weight) if weighted else None
    values, codes = coded_table(matrix, missing == "encode") if many == "keep" else (None, matrix.T)

    arities = [2] * d if values is None else [len(column) for column in values]
    shape = Shape.of(arities, forced, 1 if weights is None else len(np.unique(weights.whole)))
    free = k - len(forced)
    chosen = plan(n, d - len(forced), free, shape=shape, engine=engine, threads=threads)
    ranking = Ranking(top)
    if shape.plain and (chosen.route != "counting" or k == 1) and k > 0:
        batches = _plain_batches(codes.T, y_high, k, top, chosen)
    else:
        if values is None:
            codes = np.array([is_high(x, j) for j, x in enumerate(codes)], dtype=np.uint8).reshape(d, n)
        signed = np.where(y_high, 1, -1)
        if weights is not None:
            signed *= weights.whole
        batches = _general_batches(pose(codes, arities, forced, signed), free, ranking, chosen)
    done, total = 0, math.comb(d - len(forced), free)
    for candidates, subsets in batches:
        ranking.add(candidates)
        done += subsets
        if progress is not None:
            progress(done, total)
    best, *others = (majority_vote(codes, values, y_high, classes, weights, features) for _, features in ranking.best)
    return replace(best, runners_up=tuple(others))


def _two_classes(y: ArrayLike, n: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    labels = np.asarray(y)
    if labels.shape != (n,):
        raise ValueError(f"y must hold one label for each of the {n} rows of X, but has shape {labels.shape}")
    try:
        if np.ma.is_masked(y) or (labels != labels).any():
            raise ValueError("y has missing labels; fill them or drop their rows")
        classes = np.unique(labels[[0, (labels != labels[0]).argmax()]])  # Sorting them all is slow.
        if ((labels != classes[0]) & (labels != classes[-1])).any():
            classes = np.unique(labels)
    except TypeError as error:
        raise ValueError(f"y has missing labels, or labels of different kinds: {error}") from error
    if len(classes) > 2:
        raise ValueError(f"y must hold at most two labels, but holds {len(classes)}: {classes[:5].tolist()}")
    return classes, labels != classes[0]


def _forced(include: Iterable[int], d: int, k: int) -> tuple[int, ...]:
    forced = tuple(sorted({require_count("a column in include", j, 0) for j in include}))
    if forced and forced[-1] >= d:
        raise ValueError(f"include names column {forced[-1]}, but X has only {d} columns")
    if len(forced) > k:
        raise ValueError(f"include names {len(forced)} columns, which count toward k = {k}")
    return forced


def _plain_batches(X: NDArray[Any], y_high: NDArray[np.bool_], k: int, top: int, chosen: SearchPlan) -> Iterator[Batch]:
    packed = pack(X, y_high, chosen.threads)
    if k == 1:
        return counting.single_columns(packed, len(X), top)
    return sweep(kernel(chosen.route), packed, len(X), k, top, chosen.threads)


def _general_batches(problem: JuntaProblem, k: int, ranking: Ranking, chosen: SearchPlan) -> Iterator[Batch]:
    if k < 2 or chosen.route == "counting":
        return counting.occupied_cells(problem, k, ranking)
    return grouped_sweep(kernel(chosen.route), problem, k, ranking, chosen.threads)
