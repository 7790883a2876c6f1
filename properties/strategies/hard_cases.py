"""Extremes that the literature knows to be hard. They follow all others, and a new one goes at the end of the list.

A missing union bound shows best at the greatest delta, where log(1/delta) hides it least.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.capacity import growth_bound
from impl.classes.discrete import Singletons
from impl.classes.line import Intervals
from impl.classes.protocol import labelings_of
from impl.classes.rectangles import Rectangles
from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.losses import ZERO_ONE
from properties.pac.instance import Instance
from properties.search.examples import Examples
from properties.strategies import hard
from properties.strategies.choices import drawn_rng
from properties.strategies.close_calls import close_call
from properties.strategies.extremes import every_label, near, pinned
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.scene import Problem, ProblemFamily, Scene, TableProblem

_MOST_LABELINGS = 1_100
_STEPS = 64


def hard_cases(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    if setting.marginals is not None:
        return []
    found = []
    classes: list[Any] = list(setting.classes) if setting.classes else [None]
    for hypotheses in classes:
        small: ProblemFamily = hard.pair if hypotheses is None else partial(close_call, hypotheses, 2)
        if setting.learners is None:
            found += [
                instances_of(near(setting, 0.2, delta), "coin-tossing learner", small, ("always unreliable",))
                for delta in (0.002, 1e-9)
            ]
        if setting.loss == ZERO_ONE:
            found += _coupons(setting, Singletons(200) if hypotheses is None else hypotheses)
        if setting.loss == ZERO_ONE and type(hypotheses) in (Intervals, Rectangles):
            found += [pinned(setting, "arms", partial(_arms, hypotheses), eps=0.1, delta=one) for one in (0.4, 1e-6)]
    if setting.classes is None:
        found += [pinned(setting, "staircase", partial(_staircase, order), eps=0.1) for order in (1, -1)]
        if isinstance(setting.loss, SearchStrategy):
            for loss in Examples(setting.loss, 0).extremes():
                at = partial(pinned, replace(setting, loss=loss.value))
                found += [at("pair", hard.pair, eps=0.1), at("every label", every_label)]
        found += [pinned(setting, "light point", hard.light, delta=delta) for delta in (1e-9, 1e-12)]
        if not setting.realizable:
            found.append(pinned(setting, "throng", hard.throng, eps=0.02, delta=0.4))
    for hypotheses in setting.classes or ():
        rivals = partial(_among_rivals, hypotheses)
        found += [pinned(setting, "many rivals", rivals, eps=0.05, delta=delta) for delta in (0.4, 1e-9)]
    return found


def _coupons(setting: PacSetting, hypotheses: Any) -> list[SearchStrategy[Instance]]:
    counts = {len(hypotheses.draw_points(count, np.random.default_rng(0))) for count in (99, 990)}
    return [
        instances_of(near(setting, 0.98 / count, 0.4), "coupons", partial(_on_coupons, hypotheses), ("worst",))
        for count in sorted(counts)
    ]


def _on_coupons(hypotheses: Any, draw: DrawFn, scene: Scene) -> Problem:
    """About 1/eps points, each just too heavy to miss. A bad consistent learner needs log(1/eps) to see all."""
    points = np.asarray(hypotheses.draw_points(max(1, min(int(1 / scene.gap), _MOST_LABELINGS)), drawn_rng(draw)))
    try:
        assume(growth_bound(hypotheses, len(points)) <= _MOST_LABELINGS)
        rows = labelings_of(hypotheses, points)
    except ValueError:  # the class does not say how it grows, or cannot list its labelings
        assume(False)
    mass = np.full(len(points), min(scene.gap, 1))
    mass[0] += 1 - mass.sum()
    return hypotheses, Distribution(points, rows[np.count_nonzero(rows, axis=1).argmin()], mass)


def _among_rivals(hypotheses: Any, draw: DrawFn, scene: Scene) -> Problem:
    """Uniform on many points, with the nearest rivals of the last member just over eps behind. A union bound is due."""
    rng = drawn_rng(draw)
    rows = labelings_of(hypotheses, points := np.asarray(hypotheses.draw_points(4, rng)))
    with suppress(ValueError):  # the class does not say how it grows, or cannot list its labelings
        for count in (8, 16, 64, 256):
            if growth_bound(hypotheses, count) <= _MOST_LABELINGS:
                more = np.asarray(hypotheses.draw_points(count, rng))
                points, rows = more, labelings_of(hypotheses, more)
    right = rows[-1]
    wrong, distances = scene.next_labels(right, rows), (rows != right).mean(axis=1)
    gap = scene.gap / distances[distances > 0].min(initial=1)
    return hypotheses, scene.noisy(points, np.ones(len(points)), right, wrong, scene.near_tie(right, wrong, gap))


def _arms(hypotheses: Any, draw: DrawFn, scene: Scene) -> Problem:
    """Positive points along both halves of each axis, so that every side of the tightest shape errs on its own."""
    arm = np.arange(1, 161)  # so many points that the class is never listed
    points = line = np.concatenate([-arm, arm])
    if isinstance(hypotheses, Rectangles):
        points = np.concatenate([np.outer(line, axis) for axis in np.eye(2, dtype=int)])
    return hypotheses, Marginal.uniform(points).with_noise(1)


def _staircase(order: int, draw: DrawFn, scene: Scene) -> TableProblem:
    """Each member is a little worse than the one before it, or a little better. A scan that forgives a step drifts."""
    right, wrong = (np.full(_STEPS, label) for label in scene.two_labels(draw))
    rows = np.where(np.tri(_STEPS + 1, _STEPS, -1, dtype=bool), wrong, right)[::order]
    chance = scene.near_tie(right, wrong, 3 * scene.gap)
    return Table(rows), scene.noisy(np.arange(_STEPS), np.ones(_STEPS), right, wrong, chance)
