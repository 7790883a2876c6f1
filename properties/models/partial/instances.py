"""Instances on which the best member is usable only where it is defined. Robust learning builds on them too."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.margin import UNDEFINED, MarginHalfspaces
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.hypotheses import Hypothesis
from impl.learners.lazy import Lazy, Unreliable
from impl.learners.protocol import Learner
from impl.models.partial import PartialConsistent
from impl.models.robust import Reach, RobustConsistent
from impl.samples import Sample
from properties.pac.instance import Instance
from properties.storage.stored_types import store_as
from properties.strategies import free, hard
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import cube, near, represented, spread
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.few_points import given_families, on_few_points, within
from properties.strategies.free_form import free_form
from properties.strategies.scene import Problem, ProblemFamily, Scene, TableProblem

MOST_POINTS = 5  # so that a subject can afford to try every set of them
HONEST = ("first", "worst")
_MARGIN_CLASSES = (MarginHalfspaces(1), MarginHalfspaces(0.5, [[1, 0], [0, 1], [-1, 0], [3, 4]]))


@dataclass(frozen=True)
class SettledByOne:
    """For a class that any one usable example settles. Its promise has no 1/eps, which the reduction must supply."""

    learner: Learner

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.learner(sample)

    def sample_size(self, eps: float, delta: float) -> int:
        return math.ceil(math.log(1 / delta))  # one would do, but the paper assumes this many


def partial_families(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    if setting.classes is None and setting.marginals is None:
        margins = partial(on_few_points, st.sampled_from(_MARGIN_CLASSES), None, MOST_POINTS)
        families = partial_tables() | {"margin": (partial(_labels_defined, margins), HONEST)}
    else:
        given = given_families(setting, MOST_POINTS)
        families = {name: (partial(_labels_defined, family), HONEST) for name, _, family in given}
    return [usable_instances(setting, name, family, kinds, None) for name, (family, kinds) in families.items()]


def partial_extremes(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    return [usable_instances(near(setting), name, family, ("first",), None) for name, family in extreme_tables(setting)]


def partial_climbing(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    return [usable_instances(setting, "free", family, HONEST, None, smooth=True) for family in FREE_TABLES]


def extreme_tables(setting: PacSetting, *, elsewhere: bool = True) -> list[tuple[str, ProblemFamily]]:
    """At most ten points, so that a subject can still try every set of them."""
    small = partial(beside_a_void, partial(cube, 2))
    larger = {"spread": partial(spread, 9), "cube": partial(cube, 6)}
    moved = [*represented(setting, small)] if elsewhere else []
    return moved + [(name, partial(beside_a_void, family)) for name, family in larger.items()]


def partial_tables() -> dict[str, tuple[ProblemFamily, Sequence[str]]]:
    return {
        "pair": (partial(beside_a_void, hard.pair), HONEST),
        "one look": (_one_look, ("settled by one",)),
        "light": (partial(beside_a_void, partial(within, MOST_POINTS - 1, hard.light)), (*HONEST, "unreliable")),
        "lazy pair": (partial(beside_a_void, partial(hard.behind_ladder, hard.pair)), ("lazy",)),
        "cube": (partial(beside_a_void, partial(within, MOST_POINTS - 1, hard.cube)), HONEST),
        "small": (_small, HONEST),
    }


@st.composite
def usable_instances(
    draw: DrawFn,
    setting: PacSetting,
    name: str,
    family: ProblemFamily,
    kinds: Sequence[str],
    attack: Callable[[DrawFn, Instance], Instance] | None,
    *,
    smooth: bool = False,
) -> Instance:
    """`attack` makes the instance one of robust learning."""
    instance = draw(instances_of(setting, name, family, ("first",), smooth=smooth))
    instance = instance if attack is None else attack(draw, instance)
    if setting.learners is not None:
        return instance
    return instance.replacing(learner=_learner(draw, kinds, instance))


def _learner(draw: DrawFn, kinds: Sequence[str], instance: Instance) -> Learner:
    kind, task, distribution = pick(draw, kinds), instance.task, instance.distribution
    points, perturbations = distribution.marginal.points, task.model.get("perturbations")
    reach = None if perturbations is None else Reach(perturbations, points)
    table = task.hypotheses
    if not isinstance(table, Table):
        table = Table.restricting(table, points if reach is None else reach.points)
    if kind == "worst":
        rows = table.predict(points) if reach is None else reach.robust_labels(table.predict(reach.points))
        table = Table(table.rows[np.argsort(-distribution.risks(rows), kind="stable")], table.domain)
    honest: Learner = PartialConsistent(table) if perturbations is None else RobustConsistent(table, perturbations)
    if kind == "unreliable" and task.delta >= 1e-3:
        return Unreliable(honest, honest.sample_size(task.eps / 8, task.delta / 100), rng=drawn_rng(draw))
    return Lazy(honest) if kind == "lazy" else SettledByOne(honest) if kind == "settled by one" else honest


def beside_a_void(family: Any, draw: DrawFn, scene: Scene) -> TableProblem:
    """Adds a heavy point where no member is defined, and a first member defined nowhere: the learner's fallback."""
    usable = pick(draw, [mass for mass in (0.5, 0.9, 0.1, 1e-3, 1.0) if scene.eps <= 0.45 * mass] or [1.0])
    table, inner = family(draw, replace(scene, eps=scene.eps / usable))
    return Table(np.pad(table.rows, ((1, 0), (0, 1)), constant_values=UNDEFINED)), Distribution(
        np.append(inner.points, len(table.points)),
        np.append(inner.labels, 0),
        np.append(inner.probabilities * usable, 1 - usable),
    )


def _one_look(draw: DrawFn, scene: Scene) -> TableProblem:
    """Members are defined on one point, just too heavy to ignore. Too few unlabeled examples never see it."""
    right, wrong = scene.two_labels(draw)
    mass = min(scene.gap, 1.0)
    rows = np.array([[wrong, UNDEFINED], [right, UNDEFINED]])
    return Table(rows), Distribution([0, 1], [right, right], [mass, 1 - mass])


def _small(draw: DrawFn, scene: Scene) -> TableProblem:
    table = Table(np.array([0, 1, UNDEFINED])[draw(free.tables(labels=3)).rows])
    return table, draw(free.distributions(table.points))


def _labels_defined(family: ProblemFamily, draw: DrawFn, scene: Scene) -> Problem:
    """Planting copies members' answers, so it leaves some labels undefined. A coin decides those."""
    hypotheses, planted = family(draw, scene)
    coins = drawn_rng(draw).integers(2, size=len(planted.labels))
    labels = np.where(planted.labels == UNDEFINED, coins, planted.labels)
    return hypotheses, Distribution(planted.points, labels, planted.probabilities)


FREE_TABLES: list[ProblemFamily] = [
    partial(free_form, most=MOST_POINTS, foreign=[UNDEFINED]),
    partial(beside_a_void, partial(free_form, most=MOST_POINTS - 1)),
]


store_as({"keen learner": SettledByOne})
