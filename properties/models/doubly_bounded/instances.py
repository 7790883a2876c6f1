"""Instances for losses in [A, B]: tables, unboundedly many labels, and one on which Theorem 7.2 is tight."""

from dataclasses import replace
from functools import partial

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.table import Table
from impl.distributions import Distribution
from impl.losses import ZERO_ONE, Loss, MatrixLoss
from impl.realizable.doubly_bounded import ClippedLoss
from impl.task import Task
from properties.models.discretization.instances import C1, MANY_LABELS
from properties.models.discretization.learners import Coarsening, Straying
from properties.pac.instance import Instance
from properties.strategies import free, hard
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import constants, every_label, extremes, pinned
from properties.strategies.families import PacSetting, drawn_basics, families, instances_of
from properties.strategies.planted import planted
from properties.strategies.representations import FINE, PLAIN
from properties.strategies.scene import Problem, Scene

_ON_ANY_LABELS: SearchStrategy[Loss] = st.sampled_from([ClippedLoss(0.5, 4), ClippedLoss(0.01, 1), ZERO_ONE])
DOUBLY_BOUNDED: SearchStrategy[Loss] = st.one_of(free.loss_matrices(), free.loss_matrices(), _ON_ANY_LABELS)


def doubly_bounded_families(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    own_loss = setting.loss is not DOUBLY_BOUNDED
    any_labels = for_any_labels(setting)
    if setting.classes is not None or setting.marginals is not None:
        return families(any_labels)
    found = families(setting)
    if not own_loss or isinstance(setting.loss, ClippedLoss):
        found.append(instances_of(any_labels, "real labels", _real_labels))
    return found if own_loss or setting.learners else [_steep(setting), *found]


def doubly_bounded_extremes(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    """Also real labels that are nearly equal and, where the loss is left open, many labels and wide ranges of loss."""
    if setting.classes is not None or setting.marginals is not None:
        return extremes(for_any_labels(setting))
    own_loss, found = setting.loss is not DOUBLY_BOUNDED, []
    if not own_loss or isinstance(setting.loss, ClippedLoss):
        for name, how in (PLAIN | FINE).items():
            found.append(pinned(for_any_labels(setting), f"{name} labels", partial(constants, how(np.arange(4)))))
    if own_loss:
        return found + extremes(setting)
    found.append(pinned(replace(setting, loss=MatrixLoss(1 - np.eye(MANY_LABELS))), "every label", every_label))
    for least, most in [(1e-3, 1e3), (1e3, 2e3), (1e-4, 1e-3)]:
        wide = replace(setting, loss=MatrixLoss([[0, most, least], [most, 0, least], [least, least, 0]]))
        for name, family in [("pair", hard.pair), ("light", hard.light), ("detour", hard.detour)]:
            found.append(pinned(wide, name, family, eps=min(0.1, least / 10) if most < 1 else 0.1, delta=0.05))
    return found + extremes(replace(setting, loss=ZERO_ONE))


def for_any_labels(setting: PacSetting) -> PacSetting:
    return replace(setting, loss=_ON_ANY_LABELS) if setting.loss is DOUBLY_BOUNDED else setting


def steep_problem(eps: float, delta: float, least: float, most: float, c1: float, mass: float) -> Instance:
    """On a point of this mass the learner may stray by the least loss, to a label that the truth charges most for.

    The labels are the truth, the hypothesis's, and the stray one.
    """
    loss = MatrixLoss([[0, least, most], [least, 0, least], [most, least, 0]])
    hypotheses = Coarsening(Table([[1, 1]]), Table([[2, 1]]), least)
    learner = Straying(np.array([1, 1]), np.array([2, 1]), np.array([mass, 1 - mass]), c1)
    task = Task(eps, delta, hypotheses, learner, loss, {"c1": c1})
    return Instance(task, Distribution([0, 1], [0, 1], [mass, 1 - mass]), "steep")


@st.composite
def _steep(draw: DrawFn, setting: PacSetting) -> Instance:
    eps, delta, _ = drawn_basics(draw, replace(setting, loss=ZERO_ONE))
    least, most = pick(draw, [(1, 100), (1, 5), (0.01, 2)])
    return steep_problem(eps, delta, least, most, draw(C1), 1.01 * eps / (most - least))


def _real_labels(draw: DrawFn, scene: Scene) -> Problem:
    """No two members share a label, and labels have no bound."""
    table = Table(drawn_rng(draw).standard_cauchy((pick(draw, [2, 8, 32]), 6)))
    return table, planted(draw, scene, table, None)
