"""Hard distributions for any class, built around one of its members and a rival."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn
from numpy.random import Generator

from impl.classes.protocol import HypothesisClass, labelings_of
from impl.distributions import Distribution, Marginal
from impl.hypotheses import predictions
from impl.points import Array, distinct_values
from properties.strategies.choices import drawn_rng, pick, pick_place
from properties.strategies.free import marginal_on
from properties.strategies.scene import Scene

_MOST_LISTED_POINTS = 12


def planted(draw: DrawFn, scene: Scene, hypotheses: HypothesisClass, given: Marginal | None) -> Distribution:
    """Labels near a tie, noiseless but for a light region, noisy, or unrelated to the class. `given` is kept."""
    rng = drawn_rng(draw)
    marginal = given or marginal_on(draw, _own_points(draw, hypotheses, rng))
    points, mass = marginal.points, marginal.probabilities
    right, rival, labels = _member_and_rival(draw, hypotheses, points, rng)
    labels = np.union1d(scene.labels, labels)
    differ = right != rival
    wrong = np.where(differ, rival, scene.next_labels(right, labels))
    kind = pick(draw, ["near tie", "light", "noisy", "unrelated"])
    if kind == "noisy":
        return scene.noisy(points, mass, right, wrong, 1 - rng.uniform(0, 0.5, len(points)))
    if kind == "unrelated":
        return scene.noisy(points, mass, right, rng.choice(labels, len(points)), rng.random(len(points)))
    if kind == "near tie":
        gap = scene.gap / (mass[differ].sum() or 1)
        return scene.noisy(points, mass, right, wrong, scene.near_tie(right, wrong, gap))
    cost = scene.loss(rival, right) @ mass
    if given is None and cost > scene.gap and not differ.all():
        mass = mass * np.where(differ, scene.gap / cost, 0) + _rest(mass, differ, scene.gap / cost)
    return scene.noisy(points, mass, right, wrong, 1)


def _rest(mass: Array, light: Array, shrink: float) -> Array:
    """The other points' masses, grown to take up what the light ones lost."""
    return np.where(light, 0, mass * (1 - shrink * mass[light].sum()) / mass[~light].sum())


def _own_points(draw: DrawFn, hypotheses: Any, rng: Generator) -> Array:
    # On few labelings per point, a support can be larger than the sample, and the cover smaller than the class.
    wide = getattr(hypotheses, "vc", None) == 1 or getattr(hypotheses, "size", None) is not None
    sizes = [2, 4, 7, 10]
    if wide and (getattr(hypotheses, "size", None) or 0) <= 1024:
        sizes += [32, 128]
    if hasattr(hypotheses, "points"):
        sizes.append(len(hypotheses.points))
    return np.asarray(hypotheses.draw_points(pick(draw, sizes), rng))


def _member_and_rival(draw: DrawFn, hypotheses: Any, points: Array, rng: Generator) -> tuple[Array, Array, Array]:
    """Two members' labels on the points, and the labels that the class was seen to use."""
    listed = points
    if len(points) > _MOST_LISTED_POINTS and hasattr(hypotheses, "consistent") and not hasattr(hypotheses, "rows"):
        listed = points[np.sort(rng.choice(len(points), _MOST_LISTED_POINTS, replace=False))]
    rows = labelings_of(hypotheses, listed)
    best = rows[pick_place(draw, len(rows))]
    distances = (rows != best).sum(axis=1)
    nearest = np.argsort(distances + rng.random(len(rows)))
    rival = rows[nearest[min(1, len(rows) - 1)] if draw(st.booleans()) else rng.integers(len(rows))]
    if listed is not points:
        best, rival = (predictions(hypotheses.consistent(listed, row), points) for row in (best, rival))
    return best, rival, distinct_values(rows)
