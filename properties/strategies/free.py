"""Classes, distributions and losses with no particular fault in mind."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.checks import require_count
from impl.classes.discrete import Conjunctions, Parities, Singletons
from impl.classes.halfspaces import Halfspaces
from impl.classes.line import Intervals, Thresholds
from impl.classes.protocol import SearchableClass
from impl.classes.rectangles import Rectangles
from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.losses import MatrixLoss
from impl.points import Array
from properties.search.branches import with_extremes
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.scene import Scene, TableProblem


@st.composite
def tables(draw: DrawFn, *, labels: int = 2, most_rows: int = 6, most_points: int = 5) -> Table:
    """Small tables with labels 0 to labels - 1, drawn entry by entry so that they shrink well."""
    for name, value in {"labels": labels, "most_rows": most_rows, "most_points": most_points}.items():
        require_count(name, value)
    width = draw(st.integers(1, most_points))
    return Table(draw(_rows(labels, width, most_rows)))


@cache
def classes() -> SearchStrategy[SearchableClass]:
    """The built-in binary classes other than tables."""
    return st.sampled_from(
        [
            Thresholds(),
            Singletons(12),
            Intervals(),
            Parities(4),
            Conjunctions(3),
            Halfspaces(),
            Rectangles(),
            Intervals(2),
        ]
    )


@st.composite
def marginals(draw: DrawFn, points: Array) -> Marginal:
    """Uniform, geometric and random distributions on these points."""
    return marginal_on(draw, points)


def marginal_on(draw: DrawFn, points: Array) -> Marginal:
    """The same for a family, which spares building a strategy for each instance."""
    count, shape, rng = len(points), pick(draw, ["uniform", "geometric", "random"]), drawn_rng(draw)
    if shape == "uniform":
        return Marginal.uniform(points)
    weights = (
        rng.permutation(np.logspace(0, -min(count / 3, 7), count))
        if shape == "geometric"
        else rng.exponential(size=count)
    )
    return Marginal(points, weights / weights.sum())


@st.composite
def distributions(draw: DrawFn, points: Array, *, labels: int = 2) -> Distribution:
    """Any small distribution on these points and the labels 0 to labels - 1, drawn weight by weight."""
    require_count("labels", labels)
    return _distribution_on(draw, points, labels)


def _distribution_on(draw: DrawFn, points: Array, labels: int) -> Distribution:
    weights = np.array(draw(_lists(range(10), len(points) * labels)))
    weights[0] += not weights.any()
    return Distribution(
        np.repeat(points, labels, axis=0), np.tile(np.arange(labels), len(points)), weights / weights.sum()
    )


def loss_matrices(*, most_labels: int = 4) -> SearchStrategy[MatrixLoss]:
    """Losses that are zero only on equal labels, asymmetric ones too, with entries up to a hundredfold apart.

    A search also runs one of range 1,000, and one with the most labels.
    """
    if most_labels < 2:
        raise ValueError(f"most_labels must be at least 2, not {most_labels}")
    widest, largest = MatrixLoss(1000 * (1 - np.eye(2))), MatrixLoss(1 - np.eye(most_labels))
    return with_extremes(_loss_matrices(most_labels), [widest, largest])


@st.composite
def _loss_matrices(draw: DrawFn, most_labels: int) -> MatrixLoss:
    size = draw(st.integers(2, most_labels))
    entries = draw(_lists((1, 1, 1, 0.5, 2, 10, 50), size**2))
    return MatrixLoss(np.reshape(entries, (size, size)) * (1 - np.eye(size)))


def small(draw: DrawFn, scene: Scene) -> TableProblem:
    """A table and a distribution with every entry chosen by Hypothesis."""
    table = Table(scene.labels[draw(_tables_of(len(scene.labels))).rows])
    drawn = _distribution_on(draw, table.points, len(scene.labels))
    if scene.realizable:
        return table, drawn.marginal.labeled_by(table.member(draw(st.integers(0, table.size - 1))))
    return table, Distribution(drawn.points, scene.labels[drawn.labels], drawn.probabilities)


def dense(draw: DrawFn, scene: Scene, points: Array | None = None) -> Table:
    """A larger table of random labels, on `points` if they are given."""
    height = pick(draw, [4, 16, 64])
    width = pick(draw, [4, 8, 16]) if points is None else len(points)
    return Table(drawn_rng(draw).choice(scene.labels, (height, width)), points)


@cache
def _tables_of(labels: int) -> SearchStrategy[Table]:
    return tables(labels=labels)


@cache
def _rows(labels: int, width: int, most_rows: int) -> SearchStrategy[list[list[int]]]:
    return st.lists(_lists(range(labels), width), min_size=1, max_size=most_rows)


@cache
def _lists(entries: Sequence[float], size: int) -> SearchStrategy[list[Any]]:
    entry = st.integers(entries[0], entries[-1]) if isinstance(entries, range) else st.sampled_from(entries)
    return st.lists(entry, min_size=size, max_size=size)
