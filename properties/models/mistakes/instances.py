"""Online classification on tables, and on halfspaces with a margin."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.table import Table
from impl.models.mistakes import FiniteQuiz, FiniteTask, LearningQuiz, MarginQuiz, MarginTask, Quiz
from properties.models.games.sizes import SizeSpan
from properties.search.branches import with_extremes
from properties.strategies.choices import SEEDS, pick
from properties.strategies.free import tables


def finite_families(rounds: SizeSpan) -> list[SearchStrategy[Any]]:
    @st.composite
    def on(draw: DrawFn, classes: SearchStrategy[Table]) -> FiniteQuiz:
        table = draw(classes)
        table = Table(1 - table.rows) if draw(st.booleans()) else table
        task = FiniteTask(draw(rounds.up_to(6, 16, 50)), table)
        order: Any = pick(draw, ["even", "uneven", "first", "last", "random"])
        return FiniteQuiz(task, order, pick(draw, [0, 0.25, 0.33, 0.49]), draw(SEEDS))

    sizes = st.integers(1, 8) | st.integers(1, 64)
    largest: list[Any] = [(_cube(12), "even", 0), (_singletons(300), "first", 0.49), (_thresholds(1100), "even", 0)]
    largest += [(_thresholds(300), "uneven", 0.49), (_random(5000, 40, 0.4, 0), "even", 0.33)]
    extremes: list[Quiz] = [FiniteQuiz(FiniteTask(rounds.nearest(300), table), *rest) for table, *rest in largest]
    extremes.append(FiniteQuiz(FiniteTask(rounds.high, _cube(4)), "even"))
    extremes.append(LearningQuiz(FiniteTask(rounds.nearest(200), _thresholds(1100))))
    ordered = st.builds(FiniteTask, rounds.up_to(16, 60), (sizes | st.integers(1, 200)).map(_thresholds))
    return [
        with_extremes(on(st.integers(1, 6).map(_cube)), extremes),
        on(tables(most_rows=8, most_points=6)),
        on(sizes.map(_singletons)),
        on(sizes.map(_thresholds)),
        on(st.builds(_random, sizes, sizes, st.sampled_from([0.5, 0.35, 0.2]), SEEDS)),
        st.builds(LearningQuiz, ordered, st.booleans()),
    ]


def margin_families(rounds: SizeSpan) -> list[SearchStrategy[Any]]:
    def quiz(length: int, dimension: int, radius: float, ratio: int, *settings: Any) -> MarginQuiz:
        """The Perceptron's bound is `ratio`, and a hair more, lest rounding take one from it."""
        gamma = radius / math.sqrt(ratio * (1 + 1e-9))
        return MarginQuiz(MarginTask(rounds.nearest(length), dimension, radius, gamma), *settings)

    @st.composite
    def quizzes(draw: DrawFn, on_axes: bool) -> MarginQuiz:
        ratio, radius = draw(st.integers(1, 6) | st.integers(1, 40)), pick(draw, [1.0, 1.0, 10.0, 0.1])
        dimension = max(2, ratio) if on_axes else pick(draw, [2, 3, 10])
        settings = ratio if on_axes else 0, pick(draw, [0, 0.2, 1]), pick(draw, [0, 0, 0.5]), draw(SEEDS)
        return quiz(draw(rounds.up_to(10, 60, 200)), dimension, radius, ratio, *settings)

    extremes = [quiz(600, 400, 1.0, 400, 400), quiz(2000, 2, 1e3, 900, 0), quiz(rounds.high, 5, 1e-3, 100, 0, 0.2, 0.5)]
    return [with_extremes(quizzes(on_axes=True), extremes), quizzes(on_axes=False)]


def _cube(points: int) -> Table:
    return Table(np.arange(2**points)[:, None] >> np.arange(points) & 1)


def _singletons(points: int) -> Table:
    return Table(np.eye(points, dtype=int))


def _thresholds(points: int) -> Table:
    return Table(np.arange(points) >= np.arange(points + 1)[:, None])


def _random(rows: int, points: int, density: float, seed: int) -> Table:
    return Table(np.random.default_rng(seed).random((rows, points)) < density)
