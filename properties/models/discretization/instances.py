"""Instances for approximate pseudometrics: tables, real regression, and two on which Theorem 6.6 is tight."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.polylines import Polylines
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.losses import ZERO_ONE, AbsoluteLoss, Loss, MatrixLoss, SquareLoss
from impl.models.discretization import DiscreteLearner, reach
from impl.task import Task
from properties.models.discretization.learners import Coarsening, Drifting, Overshooting, Straying
from properties.pac.instance import Instance
from properties.strategies import free, hard
from properties.strategies.base_learners import chosen_learner, is_learner
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import close_labels, every_label, extremes, pinned
from properties.strategies.families import PacSetting, drawn_basics, families
from properties.strategies.free_form import climbing
from properties.strategies.planted import planted
from properties.strategies.ranges import grid
from properties.strategies.scene import Scene

REAL_LOSSES: SearchStrategy[Loss] = st.sampled_from([AbsoluteLoss(), SquareLoss(), AbsoluteLoss(-2, 2)])
# Mostly with c = 1, since a factor on OPT forgives any mistake in choosing among near ties.
PSEUDOMETRICS: SearchStrategy[Loss] = st.one_of(st.just(ZERO_ONE), REAL_LOSSES, free.loss_matrices())

C1 = st.sampled_from([1.0, 5.0, 0.1])
MANY_LABELS = 300  # more than a byte holds
_MOST_MEMBERS = 1000  # of a discretization


def pseudometric_families(setting: PacSetting, radius: Callable[[Task], float]) -> list[SearchStrategy[Instance]]:
    """`radius(task)` is the discretization that a reduction is expected to need."""
    own_loss = setting.loss is not PSEUDOMETRICS
    if setting.classes is not None:
        return [_on_class(setting, hypotheses, radius) for hypotheses in setting.classes]
    found = families(setting)
    if setting.marginals is not None or setting.learners is not None:
        return found
    if not own_loss or isinstance(setting.loss, AbsoluteLoss | SquareLoss):
        real = setting if own_loss else replace(setting, loss=REAL_LOSSES)
        found = [_drift(real), *found, _regression(real, None, radius)]
    return found if own_loss else [_chain(setting), *found]


def pseudometric_extremes(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    """Where the loss is left open, also many labels, a wide range of them, and a narrow one far from zero."""
    if setting.loss is not PSEUDOMETRICS:
        return extremes(setting) if _all_listed(setting) else []
    losses: list[Loss] = [MatrixLoss(1 - np.eye(MANY_LABELS)), AbsoluteLoss(-1000, 1000), AbsoluteLoss(1e9, 1e9 + 1)]
    found = [
        pinned(replace(setting, loss=loss), name, family)
        for loss in losses * (setting.classes is None and setting.marginals is None)
        for name, family in [("every label", every_label), ("pair", hard.pair)]
    ]
    real: list[Loss] = [AbsoluteLoss(), SquareLoss()] if found else []
    found += [pinned(replace(setting, loss=loss), "close labels", close_labels, eps=1e-6) for loss in real]
    return found + pseudometric_extremes(replace(setting, loss=ZERO_ONE))


def pseudometric_climbing(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    if setting.classes is not None and setting.loss is PSEUDOMETRICS:
        setting = replace(setting, loss=ZERO_ONE)
    return climbing(setting) if _all_listed(setting) else []


def _all_listed(setting: PacSetting) -> bool:
    return not any(hasattr(hypotheses, "discretize") for hypotheses in setting.classes or ())


def chain_problem(eps: float, delta: float, c: float, c1: float, radius: float, opt: float) -> Instance:
    """Every triangle inequality of the proof is an equality, once a reduction asks for `radius` or more.

    The labels are the truth, the hypothesis, its discretization and the learner's output. Needs opt >= c1 radius.
    """
    apart = c * (1 + c1) * radius
    upper = np.zeros((4, 4))
    upper[np.triu_indices(4, 1)] = opt, c * (radius + opt), c * (apart + opt), radius, apart, c1 * radius
    hypotheses = Coarsening(Table([[1]]), Table([[2]]), radius)
    learner = Straying(np.array([1]), np.array([3]), np.ones(1), c1)
    task = Task(eps, delta, hypotheses, learner, MatrixLoss(upper + upper.T), {"c": c, "c1": c1})
    return Instance(task, Distribution([0], [0], [1]), "chain")


def drift_problem(eps: float, delta: float, loss: Any, c1: float, offset: float) -> Instance:
    """The truth, the hypothesis `offset` above it, its discretization and the learner's output, in a row."""
    task = Task(eps, delta, Drifting(loss.low + offset), Overshooting(c1), loss, {"c1": c1})
    return Instance(task, Distribution([0], [loss.low], [1]), "drift")


@st.composite
def _chain(draw: DrawFn, setting: PacSetting) -> Instance:
    eps, delta, _ = drawn_basics(draw, replace(setting, loss=ZERO_ONE))
    c, c1 = pick(draw, [3.0, 1.0, 10.0]), draw(C1)
    radius = 1.01 * eps / (c**2 * (1 + c1))
    return chain_problem(eps, delta, c, c1, radius, c1 * radius)


@st.composite
def _drift(draw: DrawFn, setting: PacSetting) -> Instance:
    eps, delta, loss = drawn_basics(draw, setting)
    # Under square loss, half the range is hardest for OPT + eps, and the nearer offset for 2 OPT + eps.
    half = (loss.high - loss.low) / 2
    return drift_problem(eps, delta, loss, draw(C1), pick(draw, [half, min(half, reach(loss, eps / 2))]))


def _on_class(setting: PacSetting, hypotheses: Any, radius: Callable[[Task], float]) -> SearchStrategy[Instance]:
    infinite = hasattr(hypotheses, "draw_labelings")
    if setting.loss is PSEUDOMETRICS:
        ends = getattr(hypotheses, "low", 0.0), getattr(hypotheses, "high", 1.0)
        real: SearchStrategy[Loss] = st.sampled_from([AbsoluteLoss(*ends), SquareLoss(*ends)])
        setting = replace(setting, loss=real if infinite else ZERO_ONE)
    if not hasattr(hypotheses, "discretize"):
        return families(replace(setting, classes=[hypotheses]))[0]
    if any(map(is_learner, setting.learners or ())):
        raise ValueError("each discretization needs its own learner: give functions from a class to its learner")
    return _regression(setting, hypotheses, radius)


@st.composite
def _regression(draw: DrawFn, setting: PacSetting, hypotheses: Any, radius: Callable[[Task], float]) -> Instance:
    _, delta, loss = drawn_basics(draw, setting)
    if hypotheses is None:
        hypotheses = Polylines(pick(draw, [1, 2, 2, 3]), loss.low, loss.high)
    build = partial(chosen_learner, pick(draw, setting.learners), loss=loss) if setting.learners else None
    learner = DiscreteLearner(build)
    tasks = [Task(eps, delta, hypotheses, learner, loss) for eps in grid(setting.eps)]
    task = pick(draw, _affordable(tasks, radius))
    rng = drawn_rng(draw)
    if setting.marginals is None:
        marginal = free.marginal_on(draw, hypotheses.draw_points(pick(draw, [2, 4, 8]), rng))
    else:
        marginal = setting.marginals.draw(rng)
    infinite = hasattr(hypotheses, "draw_labelings")
    members = hypotheses.draw_labelings(marginal.points, 4, rng) if infinite else hypotheses.labelings(marginal.points)
    distribution = planted(draw, Scene(task.eps, loss), Table(members, marginal.points), marginal)
    return Instance(task, distribution, type(hypotheses).__name__)


def _affordable(tasks: Sequence[Task], radius: Callable[[Task], float]) -> list[Task]:
    """The tasks, largest eps first, up to the first whose discretization is too large; but at least one."""
    for count, task in enumerate(tasks):
        if (getattr(task.discretize(radius(task)).hypotheses, "size", None) or 0) > _MOST_MEMBERS:
            return list(tasks[: max(count, 1)])
    return list(tasks)
