"""Families for the climb, in which each of Hypothesis's choices changes one small thing.

Masses, noise and labels are free. Then one rival is put just over eps behind the best member, where any bias in a
subject's comparison of the two decides between success and failure.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.protocol import labelings_of
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.losses import ZERO_ONE
from impl.points import Array
from properties.pac.instance import Instance
from properties.search.branches import Movable
from properties.strategies import free
from properties.strategies.base_learners import KINDS
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import represented, split
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.reweighting import GAPS, put_behind, reweighted
from properties.strategies.scene import Problem, ProblemFamily, Scene

_SIDE = 6  # the most points and rows
_PER_POINT, _PER_ENTRY = (st.binary(min_size=size, max_size=size) for size in (_SIDE, _SIDE**2))


def climbing(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    """Given marginals fix the masses, so the usual families are climbed."""
    if setting.marginals is not None:
        return []

    def of(name: str, family: ProblemFamily, kinds: Sequence[str] = KINDS) -> SearchStrategy[Instance]:
        return Movable(instances_of(setting, name, family, kinds, smooth=True), reweighted)

    if setting.classes is not None:
        return [of(f"free {type(h).__name__}", partial(free_form, hypotheses=h)) for h in setting.classes]
    elsewhere = [family for _, family in represented(setting, free_form)]
    found = [
        of("free", free_form, ("first",)),
        of("free", free_form, ("worst", "random", "unreliable")),
        of("free", free_form, ("lazy", "one-sided")),
        of("free, split", _split_up, KINDS[:2]),
        of("free, on other points", lambda draw, scene: pick(draw, elsewhere)(draw, scene), KINDS[:3]),
    ]
    on_any: ProblemFamily = lambda draw, scene: free_form(draw, scene, hypotheses=draw(free.classes()))  # noqa: E731
    return [*found, of("free structured", on_any)] if setting.loss == ZERO_ONE else found


def free_form(
    draw: DrawFn, scene: Scene, *, hypotheses: Any = None, most: int = _SIDE, foreign: Sequence[float] = ()
) -> Problem:
    """On at most `most` points of the class, or else of a free table. Its members may also give `foreign` answers."""
    width = pick(draw, range(1, most + 1))
    if hypotheses is None:
        height = pick(draw, range(2, _SIDE + 1))
        hypotheses, labels = _free_table(draw(_PER_ENTRY), height, width, (*foreign,), *scene.labels)
        points, rows = hypotheses.points, hypotheses.rows
    else:
        rows = labelings_of(hypotheses, points := np.asarray(hypotheses.draw_points(width, drawn_rng(draw))))
        labels = _true_labels(scene.labels, rows, foreign)
    target = rows[int(pick(draw, range(32)) * len(rows) / 32)]
    masses, noises, others = (_shares(draw, _PER_POINT)[: len(points)] for _ in range(3))
    right = np.minimum(labels.searchsorted(target), len(labels) - 1)
    wrong = (right + 1 + (others * (len(labels) - 1)).astype(np.intp)) % len(labels)
    noise = np.zeros(len(points)) if scene.realizable else np.maximum(noises - 0.2, 0) * 0.7
    mass = 10 ** (-pick(draw, (1, 3, 7)) * masses)
    cells, truth = np.concatenate([mass * (1 - noise), mass * noise]), labels[np.concatenate([right, wrong])]
    losses = scene.loss(np.concatenate([rows, rows], axis=1), truth)
    cells = _tied(cells / cells.sum(), losses, pick(draw, range(_SIDE)), pick(draw, GAPS) * scene.gap)
    return hypotheses, Distribution(np.concatenate([points, points]), truth, cells)


@lru_cache(maxsize=256, typed=True)
def _free_table(entries: bytes, height: int, width: int, foreign: tuple[float, ...], *own: Any) -> tuple[Table, Array]:
    """Most moves of the climb leave the table alone, and it then keeps what it has worked out about its labelings."""
    labels = np.array(own)
    answers, shares = np.append(labels, foreign).astype(labels.dtype), np.frombuffer(entries, np.uint8) / 256
    table = Table(answers[(shares.reshape(_SIDE, _SIDE)[:height, :width] * len(answers)).astype(np.intp)])
    return table, _true_labels(labels, table.rows, foreign)


def _true_labels(own: Array, rows: Array, foreign: Sequence[float]) -> Array:
    return np.setdiff1d(np.union1d(own, rows), foreign) if len(foreign) else np.union1d(own, rows)


def _split_up(draw: DrawFn, scene: Scene) -> Problem:
    """Some points become many light ones, most of which a sample misses."""
    table: Any
    table, distribution = free_form(draw, scene, most=3)
    return split([pick(draw, (1, 20, 400)) for _ in table.points], table, distribution)


def _shares(draw: DrawFn, strategy: SearchStrategy[bytes]) -> Array:
    """Numbers in [0, 1). A whole array is one choice, which keeps drawing it cheap."""
    return np.frombuffer(draw(strategy), np.uint8) / 256


def _tied(mass: Array, losses: Array, rank: int, gap: float) -> Array:
    """Puts the rival of this rank `gap` behind the best row."""
    risks = losses @ mass
    order = risks.argsort(kind="stable")
    behind = order[risks[order] > risks[order[0]]]
    if not (gap and len(behind)):
        return mass
    return put_behind(mass, losses[behind[rank % len(behind)]] - losses[order[0]], gap)
