"""Instances on which the best member is usable only where it is robust: mostly twins of the partial ones."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.line import Intervals, Thresholds
from impl.classes.margin import UNDEFINED
from impl.classes.table import Table
from impl.models.robust import Neighbours, Perturbations, Shifts
from impl.points import Array
from properties.models.partial.instances import (
    FREE_TABLES,
    HONEST,
    MOST_POINTS,
    beside_a_void,
    extreme_tables,
    partial_tables,
    usable_instances,
)
from properties.pac.instance import Instance
from properties.storage.stored_types import store_as
from properties.strategies import free
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import cube, near, represented
from properties.strategies.families import PacSetting
from properties.strategies.few_points import given_families, on_few_points
from properties.strategies.free_form import free_form

# How many other points each point may become, and the one among them at which a member is not robust.
_HOLES = [(3, 2), (11, 6), (11, 11), (70, 1), (70, 45), (300, 299)]


def robust_families(setting: PacSetting, perturbations: Perturbations | None) -> list[SearchStrategy[Instance]]:
    """Unless the caller has chosen, every partial family has a robust twin."""
    if setting.classes is not None or setting.marginals is not None:
        attack = _linked if perturbations is None else partial(_perturbed, st.just(perturbations))
        given = given_families(setting, MOST_POINTS)
        return [usable_instances(setting, name, family, HONEST, attack) for name, _, family in given]
    line = partial(on_few_points, st.sampled_from([Thresholds(), Intervals()]), None, MOST_POINTS - 1)
    shifts = st.sampled_from([Shifts((-0.5, 0, 0.5)), Shifts((0, 1)), Shifts((-2, -1, 0))])
    return [
        *(
            usable_instances(setting, name, family, kinds, _shadowed)
            for name, (family, kinds) in partial_tables().items()
        ),
        usable_instances(setting, "overlapping", free.small, HONEST, _linked),
        usable_instances(setting, "line", line, HONEST, partial(_perturbed, shifts)),
    ]


def robust_extremes(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    at, small = partial(usable_instances, near(setting), kinds=("first",)), partial(beside_a_void, partial(cube, 2))
    found = [at("one hole", small, attack=partial(_shadowed, shadows=count, hole=hole)) for count, hole in _HOLES]
    found += [at(name, family, attack=_linked) for name, family in represented(setting, partial(cube, 3))]
    return found + [at(name, family, attack=_shadowed) for name, family in extreme_tables(setting, elsewhere=False)]


def robust_climbing(setting: PacSetting) -> list[SearchStrategy[Instance]]:
    of = partial(usable_instances, setting, "free", kinds=HONEST, smooth=True)
    return [
        *(of(one, attack=_any_hole) for one in FREE_TABLES),
        of(partial(free_form, most=MOST_POINTS), attack=_linked),
    ]


def _any_hole(draw: DrawFn, instance: Instance) -> Instance:
    shadows = pick(draw, range(1, 9))
    return _shadowed(draw, instance, shadows, pick(draw, range(1, shadows + 1)))


def _shadowed(draw: DrawFn, instance: Instance, shadows: int = 1, hole: int = 1) -> Instance:
    """Gives each point shadows that it may become. An undefined answer turns into the likelier label, flipped at one.

    Shadows lie above all other points, so a lazy learner's robust mistakes are no more than its plain ones.
    """
    table: Any = instance.task.hypotheses
    distribution, width = instance.distribution, len(table.points)
    lean = np.bincount(distribution.points, (distribution.labels - 0.5) * distribution.probabilities, width)
    likelier, undefined = (lean > 0).astype(np.int64), table.rows == UNDEFINED
    rows = np.hstack([np.where(undefined, likelier ^ (copy == hole), table.rows) for copy in range(shadows + 1)])
    links: Array = np.eye(rows.shape[1], dtype=bool)
    links[:width] = np.tile(np.eye(width, dtype=bool), shadows + 1)
    task = instance.task.replacing(hypotheses=Table(rows), perturbations=Neighbours(np.arange(len(links)), links))
    return replace(instance, task=task)


def _linked(draw: DrawFn, instance: Instance) -> Instance:
    """Lets points of the support become one another, at random and not always both ways."""
    points = instance.distribution.marginal.points
    links = drawn_rng(draw).random((len(points), len(points))) < 0.8 / len(points)
    return _perturbed(st.just(Neighbours(points, links | np.eye(len(points), dtype=bool))), draw, instance)


def _perturbed(choices: SearchStrategy[Any], draw: DrawFn, instance: Instance) -> Instance:
    return instance.replacing(perturbations=draw(choices))


store_as({"neighbour perturbations": Neighbours, "shift perturbations": Shifts})
