"""Tables on which a reduction has almost no room for error. Each names the fault that it exposes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from impl.classes.table import Table
from impl.distributions import Distribution
from impl.points import Array
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.scene import Scene, TableProblem, placed

# Shares of eps on which a lazy learner errs, if it was asked for eps/4, eps/2, eps, or more than eps.
_RUNGS = np.array([0.2375, 0.475, 0.95, 1.05])


def pair(draw: DrawFn, scene: Scene) -> TableProblem:
    """Two hypotheses and one nearly fair coin. Too few labeled examples pick the wrong one."""
    return _near_ties(draw, scene, np.array([[0], [1]]), scene.gap)


def many(draw: DrawFn, scene: Scene) -> TableProblem:
    """Hadamard rows, so all but the best are equally bad and err independently. The union bound is tight."""
    codes = np.arange(2 ** pick(draw, [2, 4, 5, 6, 7, 7, 8]), dtype=np.uint8)
    rows = np.bitwise_count(codes[:, None] & codes) & 1
    return _near_ties(draw, scene, rows, 2 * scene.gap)


def throng(draw: DrawFn, scene: Scene) -> TableProblem:
    """As `many`, on few points: each rival errs on a random half of them, which is nearly as independent."""
    halves = drawn_rng(draw).permuted(np.tile(np.arange(64) % 2, (2047, 1)), axis=1)
    return _near_ties(draw, scene, np.vstack([np.zeros(64, dtype=int), halves]), 2 * scene.gap)


def cube(draw: DrawFn, scene: Scene) -> TableProblem:
    """Every labeling of a few points, each mistake a failure. Leaving out any part of a large cover shows."""
    width = pick(draw, [2, 3, 5, 7, 9, 11])
    rows = np.arange(2**width)[:, None] >> np.arange(width) & 1
    return _near_ties(draw, scene, rows, width * scene.gap)


def crowd(draw: DrawFn, scene: Scene) -> TableProblem:
    """One good hypothesis among hundreds that are equally bad. A random choice must pay log K to find it."""
    free = pick(draw, [8, 9])
    codes = np.arange(2**free)[:, None]
    # All but the best err on the first point, which has nearly all the mass. The rest are fair coins.
    mistakes, first = np.hstack([codes > 0, codes >> np.arange(free) & 1]), np.arange(free + 1) == 0
    return _near_ties(draw, scene, mistakes, first * scene.gap / 0.9, np.where(first, 0.9, 0.1 / free))


def light(draw: DrawFn, scene: Scene, *, counts: tuple[int, ...] = (1, 2, 10, 30, 100)) -> TableProblem:
    """Noiseless points just too heavy to ignore, each with a hypothesis wrong only there. Unseen points cost."""
    right, wrong = scene.two_labels(draw)
    each = min(scene.gap / float(scene.loss(wrong, right)), 0.9)
    count = min(pick(draw, counts), max(1, int(0.9 / each)))
    mass = np.append(np.full(count, each), 1 - count * each)
    rows = np.where(np.eye(count + 1, k=-1, dtype=bool), wrong, right)
    return placed(draw, rows), Distribution(np.arange(count + 1), rows[0], mass)


def detour(draw: DrawFn, scene: Scene) -> TableProblem:
    """Two hypotheses that are close to each other, yet far apart against a third label on one light point."""
    between = scene.losses
    extra = between[:, None, :] - between[None, :, :]  # [a, b, y]: what saying a, not b, costs against y
    ratios = extra / np.maximum(between, 1e-300)[:, :, None]
    steepest = np.argsort(-ratios, axis=None, kind="stable")[: min(3, int((extra > 0).sum()))]
    a, b, y = np.unravel_index(pick(draw, steepest.tolist()), ratios.shape)
    mass = min(scene.gap / float(between[a, b] if scene.realizable and between[a, b] else extra[a, b, y]), 0.9)
    rows = scene.labels[[[a, b], [b, b]]]
    return Table(rows), Distribution([0, 1], scene.labels[[b if scene.realizable else y, b]], [mass, 1 - mass])


def behind_ladder(
    family: Callable[[DrawFn, Scene], TableProblem],
    draw: DrawFn,
    scene: Scene,
    *,
    rungs_spent: tuple[int, ...] = (1, 1, 2, 0),
) -> TableProblem:
    """Puts light points in front for a lazy learner to get wrong, and narrows the gap by what it will spend."""
    mass = _RUNGS * scene.eps / scene.loss.largest
    rungs = np.diff(mass[mass < 0.6], prepend=0)
    rest = 1 - rungs.sum()
    spent = _RUNGS[pick(draw, rungs_spent)]
    table, distribution = family(draw, replace(scene, eps=scene.eps * (1 - spent) / rest))
    # A lazy learner answers with the next label, so put here the label for which that costs most.
    labels = table.labels
    label = labels[scene.loss(np.roll(labels, -1), labels).argmax()]
    return Table(np.hstack([np.full((table.size, len(rungs)), label), table.rows])), Distribution(
        np.concatenate([np.arange(len(rungs)), distribution.points + len(rungs)]),
        np.concatenate([np.full(len(rungs), label), distribution.labels]),
        np.concatenate([rungs, distribution.probabilities * rest]),
    )


def beside_shared_errors(family: Callable[[DrawFn, Scene], TableProblem], draw: DrawFn, scene: Scene) -> TableProblem:
    """Adds a heavy point on which every hypothesis is wrong, so that large risks differ only in their last digits."""
    shared = draw(st.integers(100, 900)) / 1001
    table, distribution = family(draw, replace(scene, eps=scene.eps / (1 - shared)))
    right, wrong = scene.two_labels(draw)
    return Table(np.hstack([table.rows, np.full((table.size, 1), wrong)])), Distribution(
        np.append(distribution.points, table.rows.shape[1]),
        np.append(distribution.labels, right),
        np.append(distribution.probabilities * (1 - shared), shared),
    )


def _near_ties(
    draw: DrawFn, scene: Scene, mistakes: Array, gap: float | Array, mass: Array | None = None
) -> TableProblem:
    """Points, by default equally likely, on which a mistake costs `gap`. The first row of `mistakes` makes none."""
    one, other = scene.two_labels(draw)
    width = mistakes.shape[1]
    # Labels vary from point to point, so that no constant hypothesis is the best by accident.
    swapped = drawn_rng(draw).random(width) < (0.5 if width > 1 else 0)
    right, wrong = np.where(swapped, other, one), np.where(swapped, one, other)
    mass = np.ones(width) if mass is None else mass
    distribution = scene.noisy(np.arange(width), mass, right, wrong, scene.near_tie(right, wrong, gap))
    return placed(draw, np.where(mistakes, wrong, right)), distribution
