"""Instances under malicious noise: a problem on few points, a noise rate near its limit, and an adversary."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.protocol import labelings_of
from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.models.malicious import Adversary, Chaser, Contrarian, Oblivious, Poisonable, TwoFaced
from impl.points import Array
from properties.pac.instance import Instance
from properties.storage.stored_types import store_as
from properties.strategies import free, hard
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import cube, pinned, represented, spread
from properties.strategies.families import PacSetting, instances_of
from properties.strategies.few_points import barely, given_families, on_few_points, within
from properties.strategies.free_form import free_form
from properties.strategies.scene import ProblemFamily, Scene, TableProblem
from theory.realizable.malicious import HEADROOM

_MOST_POINTS = 4  # so that a subject can afford to try every set of them
_SHARES_OF_LIMIT = (0.9, 0.99, 0.5, 0.9, 0.0)
_LEAST_HEADROOM = 3e-7  # any less, and Algorithm 3 asks for over 2^53 examples
_IGNORING_COUNTS = ("first", "worst", "random")


def attacked_families(setting: PacSetting, rates: Sequence[float] | None) -> list[SearchStrategy[Instance]]:
    """Each family twice: with a consistent learner, and with one that a point outside the support ruins."""
    families: dict[str, tuple[ProblemFamily, Sequence[str]]]
    if setting.classes is None and setting.marginals is None:
        tables = {
            "pair": partial(barely, hard.pair),
            "light": partial(within, _MOST_POINTS, hard.light),
            "scattered": _scattered,
            "cube": partial(within, _MOST_POINTS, partial(barely, hard.cube)),
            "small": partial(within, _MOST_POINTS, free.small),
        }
        families = {name: (partial(_with_spare_point, family), _IGNORING_COUNTS) for name, family in tables.items()}
        families["structured"] = partial(on_few_points, free.classes(), None, _MOST_POINTS), ("first",)
    else:
        families = {
            name: (family, _IGNORING_COUNTS if isinstance(hypotheses, Table | None) else ("first",))
            for name, hypotheses, family in given_families(setting, _MOST_POINTS)
        }
    may_leave = setting.marginals is None
    return [
        attacked(instances_of(setting, name, family, kinds), rates, may_leave=may_leave, poisonable=poisonable)
        for name, (family, kinds) in families.items()
        for poisonable in ([False, True] if may_leave and setting.learners is None else [False])
    ]


def attacked_extremes(setting: PacSetting, rates: Sequence[float] | None) -> list[SearchStrategy[Instance]]:
    """At most nine points in all, so that a subject can still try every set of them."""
    at = partial(pinned, setting, eps=0.1)
    problems = list(represented(setting, partial(cube, 2)))
    problems += [("cube", partial(cube, 5)), ("spread", partial(spread, 9))]
    found = [attacked(at(name, family), rates) for name, family in problems]
    found += [attacked(at("scattered", partial(_scattered, count=8)), rates)]
    besieged = [
        attacked(at("besieged", partial(_with_spare_points, count)), rates).map(_poisoned) for count in (2, 3, 8)
    ]
    return besieged * (setting.learners is None) + found


def attacked_climbing(setting: PacSetting, rates: Sequence[float] | None) -> list[SearchStrategy[Instance]]:
    family = partial(_with_spare_point, partial(free_form, most=_MOST_POINTS))
    free_instances = instances_of(setting, "free", family, _IGNORING_COUNTS, smooth=True)
    poisonable = [False, True] if setting.learners is None else [False]
    return [attacked(free_instances, rates, may_leave=True, poisonable=one) for one in poisonable]


@st.composite
def attacked(
    draw: DrawFn,
    instances: SearchStrategy[Instance],
    rates: Sequence[float] | None,
    *,
    may_leave: bool = False,
    poisonable: bool = False,
) -> Instance:
    """Adds a rate and an adversary where an instance has none. If `may_leave`, it may send a point of no mass."""
    instance = draw(instances)
    task = instance.task
    if "eta" not in task.model:
        task = task.replacing(eta=_rate(draw, task.eps, rates))
    if "adversary" in instance.hidden:
        return replace(instance, task=task)
    adversary, family = _adversary(draw, instance), instance.family
    if may_leave and (outside := _outside(draw, instance)) is not None and (poisonable or draw(st.booleans())):
        adversary = TwoFaced(Oblivious(Distribution(outside, [0], [1])), adversary)
        if poisonable:
            task, family = task.replacing(learner=Poisonable(task.learner, outside[0])), f"poisoned {family}"
    return replace(instance, task=task, family=family, hidden={**instance.hidden, "adversary": adversary})


def tolerated(eps: float, eta: float) -> bool:
    return eta < HEADROOM.value(eps=eps, eta=0)


def _rate(draw: DrawFn, eps: float, rates: Sequence[float] | None) -> float:
    if rates is not None:
        return pick(draw, [eta for eta in rates if tolerated(eps, eta)] or rates[-1:])
    limit = HEADROOM.value(eps=eps, eta=0)
    shares = [share for share in _SHARES_OF_LIMIT if (1 - share) * limit >= _LEAST_HEADROOM] or [0.0]
    return pick(draw, shares) * limit


def _adversary(draw: DrawFn, instance: Instance) -> Adversary:
    distribution, points = instance.distribution, instance.distribution.marginal.points
    flips = Oblivious(Distribution(distribution.points, distribution.labels == 0, distribution.probabilities))
    kind = pick(draw, ["backs a rival", "chases", "backs a rival", "contradicts", "flips"])
    if kind in ("contradicts", "flips"):
        return flips if kind == "flips" else Contrarian(flips)
    rows = labelings_of(instance.task.hypotheses, points)
    risks = distribution.risks(rows)
    bad = [row for row in risks.argsort(kind="stable") if risks[row] > risks.min() + instance.task.eps]
    if not bad:
        return flips
    # Each rival gains most from an example on which it is right and the best member is wrong.
    rivals = rows[bad]
    columns = (rivals != rows[risks.argmin()]).argmax(axis=1)
    labels = rivals[np.arange(len(rivals)), columns]
    if kind == "chases":
        return Chaser(Table(rivals, points), points[columns], labels)
    return Oblivious(Distribution(points[columns[:1]], labels[:1], [1]))


def _outside(draw: DrawFn, instance: Instance) -> Array | None:
    """A point of the domain that has no mass, in an array of one, if the learner can take such a point."""
    hypotheses: Any = instance.task.hypotheses
    known = getattr(instance.task.learner, "hypotheses", hypotheses)
    if not hasattr(known, "draw_points"):
        return None
    support = instance.distribution.marginal.points.tolist()
    candidates = np.asarray(known.draw_points(len(support) + 1, drawn_rng(draw)))
    return next((candidates[[i]] for i, point in enumerate(candidates.tolist()) if point not in support), None)


def _scattered(draw: DrawFn, scene: Scene, count: int = _MOST_POINTS - 1) -> TableProblem:
    """Light points, each rarer than the noise, that only together make a rival bad. Dropping rare points costs."""
    right, wrong = scene.two_labels(draw)
    mass = min(scene.gap, 0.9)
    rows = np.array([[right] + [wrong] * count, [right] * (count + 1)])
    return Table(rows), Distribution(np.arange(count + 1), rows[1], [1 - mass] + [mass / count] * count)


def _with_spare_point(family: Any, draw: DrawFn, scene: Scene) -> TableProblem:
    table, distribution = family(draw, scene)
    return Table(np.column_stack([table.rows, drawn_rng(draw).integers(2, size=table.size)])), distribution


def _with_spare_points(count: int, draw: DrawFn, scene: Scene) -> TableProblem:
    return Table([[0] * (count + 1), [1] * (count + 1)]), Distribution([0], [1], [1])


def _poisoned(instance: Instance) -> Instance:
    """The adversary sends every point outside the support, and any one of them ruins the learner."""
    table: Any = instance.task.hypotheses
    foreign, learner = table.points[1:], instance.task.learner
    for point in foreign.tolist():
        learner = Poisonable(learner, point)
    flood = Oblivious(Marginal.uniform(foreign).with_noise(0))
    adversary = TwoFaced(flood, instance.hidden["adversary"])
    return replace(instance.replacing(learner=learner), hidden={"adversary": adversary})


store_as(
    {
        "chasing adversary": Chaser,
        "contrarian adversary": Contrarian,
        "oblivious adversary": Oblivious,
        "two-faced adversary": TwoFaced,
        "poisonable learner": Poisonable,
    }
)
