"""Instances that each push one dimension far past the usual families, the same on every seed.

Most have a tiny delta, at which a fault that always shows is refuted in three trials.
Stored recipes number the entries of each list, so add to a list only at its end.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.halfspaces import Halfspaces
from impl.classes.line import Intervals, Thresholds
from impl.classes.protocol import labelings_of
from impl.classes.rectangles import Rectangles
from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.losses import ZERO_ONE, AbsoluteLoss, SquareLoss
from impl.points import Array
from properties.pac.instance import Instance
from properties.search.examples import generate
from properties.strategies import hard, representations
from properties.strategies.choices import drawn_rng
from properties.strategies.close_calls import MISLEADING, close_call, misleading
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.ranges import nearest
from properties.strategies.scene import Problem, ProblemFamily, Scene, TableProblem

# Of the labelings of a crowded support. A reduction in plain Python may loop over every entry.
_MOST_ENTRIES = 1_200_000
_SPREADS = [(200, True, 0.1), (600, False, 1e-4), (1500, True, 1e-4), (5000, False, 1e-4)]


def extremes(setting: PacSetting, *, widest_cube: int = 14) -> list[SearchStrategy[Instance]]:
    """The cheapest first. Given marginals fix the points, which leaves nothing to push."""
    if setting.marginals is not None:
        return []
    if setting.classes is not None:
        return [extreme for hypotheses in setting.classes for extreme in _of_class(setting, hypotheses)]
    at = partial(pinned, setting)
    found = [at(name, family, eps=0.1) for name, family in represented(setting, partial(cube, 4))]
    found += _of_loss(setting)
    found += [at("spread", partial(spread, n, ends=ends), eps=eps) for n, ends, eps in _SPREADS]
    found += [at("outweighed", partial(_outweighed, n), eps=0.3, delta=0.05) for n in (200, 20_000)]
    geometric = []
    if setting.loss == ZERO_ONE:
        for hypotheses in (Thresholds(), Rectangles()):
            found += _relocated(setting, hypotheses)
        geometric = [
            at("sparsely seen", partial(_evenly, Thresholds(), np.arange(20_000), 0.5), eps=0.3, delta=0.1),
            at("crowded", partial(_crowded, Intervals(), 1_200, 0.7), eps=0.005),
            at("crowded", partial(_crowded, Rectangles(), 1_200, 0.7), eps=0.005),
            at("crowded", partial(_evenly, Thresholds(), np.arange(400), 0.9), eps=0.005),
        ]
    cubes = [
        at("cube", partial(cube, w, last=last)) for w, last in [(11, True), (14, False), (14, True)] if w <= widest_cube
    ]
    return [*found, *geometric, *cubes]


def pinned(
    setting: PacSetting, name: str, family: ProblemFamily, *, eps: float = 0.01, delta: float = 1e-6
) -> SearchStrategy[Instance]:
    """The family at these parameters, or the nearest that the setting allows."""
    return instances_of(near(setting, eps, delta), name, family, ("first",))


def near(setting: PacSetting, eps: float = 0.01, delta: float = 1e-6) -> PacSetting:
    return replace(setting, eps=nearest(setting.eps, eps), delta=nearest(setting.delta, delta))


def represented(
    setting: PacSetting, family: ProblemFamily, *, table: bool = True
) -> Iterator[tuple[str, ProblemFamily]]:
    """The family on each other kind of points, by name."""
    kinds = dict(representations.PLAIN)
    if setting.learners is None:
        kinds |= representations.FINE | (representations.UNORDERED if table else {})
    for name, how in kinds.items():
        yield f"{name} points", partial(representations.relocated, how, family)


def cube(width: int, draw: DrawFn, scene: Scene, *, last: bool = True) -> TableProblem:
    """Every labeling, each mistake a failure. The best is last, or a third of the way in, and near there if sorted."""
    labels = np.array(scene.two_labels(draw))
    rows = labels[np.arange(2**width)[::-1, None] >> np.arange(width)[::-1] & 1]
    right, wrong = (labels[(np.arange(width) + last + turn) % 2] for turn in (0, 1))
    if labels[0] > labels[1]:
        right, wrong = wrong, right
    if last:
        rows = rows[np.argsort((rows == right).all(axis=1), kind="stable")]
    chance = scene.near_tie(right, wrong, width * scene.gap)
    return Table(rows), scene.noisy(np.arange(width), np.ones(width), right, wrong, chance)


def spread(count: int, draw: DrawFn, scene: Scene, *, ends: bool = False) -> TableProblem:
    """Eight hypotheses on many points. Some differ only on the first or the last, or if `ends` on one between."""
    return split([count // 2, 1, count // 2] if ends else [1, count - 2, 1], *cube(3, draw, scene))


def _outweighed(count: int, draw: DrawFn, scene: Scene) -> TableProblem:
    """One heavy point favours the rival, and many light ones, seldom seen twice, together favour the best."""
    right, wrong = scene.two_labels(draw)
    truth = [right if scene.realizable else wrong, right]
    return split([1, count], Table([[truth[0], wrong], [right, right]]), Distribution([0, 1], truth, [0.25, 0.75]))


def split(counts: Sequence[int], table: Table, small: Distribution) -> TableProblem:
    """The same problem, with each point replaced by this many."""
    copies = np.array(counts)
    starts, each = copies.cumsum() - copies, copies[small.points]
    points = np.concatenate([starts[point] + np.arange(copies[point]) for point in small.points])
    wide = Distribution(points, small.labels.repeat(each), (small.probabilities / each).repeat(each))
    return Table(table.rows.repeat(copies, axis=1)), wide


def every_label(draw: DrawFn, scene: Scene) -> TableProblem:
    return constants(scene.labels, draw, scene)


def close_labels(draw: DrawFn, scene: Scene) -> TableProblem:
    """For a loss on an interval: labels so close together that to confuse two of them is only just a failure."""
    low, high = scene.labels[[0, -1]]
    steps = (high - low) / 8 * 0.5 ** np.arange(40)
    step = steps[scene.loss(low + steps, low) > scene.gap].min(initial=steps[0])
    return constants((low + high) / 2 + step * np.arange(4), draw, scene)


def constants(labels: Array, draw: DrawFn, scene: Scene) -> TableProblem:
    """One hypothesis for each label, of which the last is right. To confuse any two of them is to fail."""
    return Table(labels[:, None]), Distribution([0], labels[-1:], [1])


def _of_loss(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    """Of the losses that the setting allows, one with the most labels, one with the widest range and a real one."""
    losses = generate(setting.loss, 40, 0) if isinstance(setting.loss, SearchStrategy) else [setting.loss]
    largest = replace(setting, loss=max(losses, key=lambda loss: len(Scene(0, loss).labels)))
    widest = replace(setting, loss=max(losses, key=lambda loss: loss.largest / (loss.smallest or 1)))
    found = [pinned(largest, "every label", every_label), pinned(widest, "detour", hard.detour, delta=0.05)]
    real = [replace(setting, loss=loss) for loss in losses if isinstance(loss, AbsoluteLoss | SquareLoss)]
    return found + [pinned(one, "close labels", close_labels, eps=1e-6) for one in real[:1]]


def _of_class(setting: PacSetting, hypotheses: Any) -> Sequence[SearchStrategy[Instance]]:
    at, name = partial(pinned, setting), type(hypotheses).__name__
    most = 2_000 if type(hypotheses) in (Thresholds, Intervals, Rectangles, Halfspaces) else 2**14
    found = [at(f"crowded {name}", partial(_crowded, hypotheses, most, place), eps=0.005) for place in (0.2, 0.97)]
    ladder = [(4, 1e-3), (4, 1e-4), (4, 1e-5)] if setting.realizable else [(4, 0.05), (2, 0.02), (2, 0.01)]
    found += [at("close call", partial(close_call, hypotheses, count), eps=eps, delta=0.02) for count, eps in ladder]
    if type(hypotheses) in (Thresholds, Intervals) and setting.loss == ZERO_ONE and not setting.realizable:
        found += [at("misleading", partial(misleading, hypotheses, one), eps=0.05) for one in range(len(MISLEADING))]
    if type(hypotheses) not in (Thresholds, Intervals, Rectangles):  # only these are known to take any real points
        return found
    # Algorithm 1 must either list few labelings of the points that it sees, or be told at once that there are too many.
    dense = at(f"dense {name}", partial(_dense, hypotheses), eps=0.05 if hypotheses.vc == 1 else 0.005, delta=0.1)
    return [*_relocated(setting, hypotheses), dense, *found]


def _relocated(setting: PacSetting, hypotheses: Any) -> list[SearchStrategy[Instance]]:
    points = (
        np.arange(5) if hypotheses.draw_points(1, np.random.default_rng(0)).ndim == 1 else np.argwhere(np.ones((2, 3)))
    )
    families = represented(setting, partial(_evenly, hypotheses, points, 0.5), table=False)
    return [pinned(setting, name, family, eps=0.1) for name, family in families]


def _evenly(hypotheses: Any, points: Array, place: float, draw: DrawFn, scene: Scene) -> Problem:
    """Uniform on the points, and labelled with a little noise by the member that says 1 from this place on."""
    right = hypotheses.consistent(points, np.arange(len(points)) >= place * len(points))(points)
    return hypotheses, scene.noisy(points, np.ones(len(points)), right, 1 - right, 0.95)


def _crowded(hypotheses: Any, most: int, place: float, draw: DrawFn, scene: Scene) -> Problem:
    """Uniform on as many points as keep the labelings within `most`, with the target at this place among them."""
    rng, count, growth = drawn_rng(draw), 4, 2.0
    rows = labelings_of(hypotheses, points := np.asarray(hypotheses.draw_points(count, rng)))
    with suppress(ValueError):  # the class has no more points, or cannot list them
        while len(points) == count < 2_200 and len(rows) * growth <= most and rows.size * growth <= _MOST_ENTRIES:
            count += 1 + count // 4 * (count > 14)
            listed = labelings_of(hypotheses, more := np.asarray(hypotheses.draw_points(count, rng)))
            growth, points, rows = len(listed) / len(rows), more, listed
    right = rows[int(place * len(rows))]
    wrong = scene.next_labels(right, rows)
    return hypotheses, scene.noisy(points, np.ones(len(points)), right, wrong, 0.95)


def _dense(hypotheses: Any, draw: DrawFn, scene: Scene) -> Problem:
    """So many points, nearly all inside the target, that the marginal behaves like a continuous one."""
    rng = drawn_rng(draw)
    points = rng.integers(10**6, size=(4_000, *hypotheses.draw_points(1, rng).shape[1:]))
    marginal = Marginal.uniform(points)
    inner = (np.abs(marginal.points - 5 * 10**5) < 4.5 * 10**5).reshape(len(marginal.points), -1).all(axis=1)
    return hypotheses, marginal.labeled_by(hypotheses.consistent(marginal.points, inner))
