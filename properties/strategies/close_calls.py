"""Small problems for any class, on which a learner has no room to spare.

A subject that writes out its examples affords few instances at a small eps, so these must be among them.
"""

from typing import Any

import numpy as np
from hypothesis.strategies import DrawFn

from impl.classes.protocol import labelings_of
from impl.distributions import Marginal
from properties.strategies.choices import drawn_rng
from properties.strategies.scene import Problem, Scene

# Three points, their masses and each one's chance of a 1. The chance jumps most away from where it crosses 1/2, so
# the split of least Gini impurity or entropy has a risk over 0.1 above the best threshold's.
MISLEADING = [([0, 1, 2], [0.39, 0.35, 0.26], [0, 0.35, 0.7]), ([0, 1, 100], [0.22, 0.57, 0.21], [0.25, 0.6, 1])]


def close_call(hypotheses: Any, count: int, draw: DrawFn, scene: Scene) -> Problem:
    """Each mistake on one of `count` points is just a failure: the point is light, or else its label is nearly fair."""
    points = np.asarray(hypotheses.draw_points(count, drawn_rng(draw)))
    rows = labelings_of(hypotheses, points)
    right = rows[len(rows) // 2]
    wrong = scene.next_labels(right, rows)
    mass = np.ones(len(points))
    if scene.realizable:
        mass *= min(scene.gap / scene.loss.largest, 1 / len(points))
        mass[0] += 1 - mass.sum()
    return hypotheses, scene.noisy(points, mass, right, wrong, scene.near_tie(right, wrong, len(points) * scene.gap))


def misleading(hypotheses: Any, number: int, draw: DrawFn, scene: Scene) -> Problem:
    """For a class on the line: minimising a stand-in for the 0-1 loss goes wrong here, however large the sample."""
    points, mass, chances = MISLEADING[number]
    return hypotheses, Marginal(points, mass).with_noise(chances)
