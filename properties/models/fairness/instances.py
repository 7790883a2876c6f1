"""Instances for metric fairness, each with a hypothesis on the very edge of being fair."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.protocol import labelings_of
from impl.classes.table import Table
from impl.distributions import Distribution, Marginal
from impl.learners.consistent import FirstConsistent
from impl.learners.lazy import Lazy
from impl.losses import ZERO_ONE, AbsoluteLoss
from impl.models.fairness import FairLearner, Manhattan, Metric, distances, unfairness
from impl.points import Array
from impl.realizable.fairness import is_fair_learner
from impl.task import Task
from properties.pac.instance import Instance
from properties.storage.stored_types import store_as
from properties.strategies import free, hard
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import cube, near, pinned, represented, split, spread
from properties.strategies.families import PacSetting, drawn_basics, families, instances_of
from properties.strategies.free_form import free_form
from properties.strategies.ranges import Range, grid
from properties.strategies.scene import Problem, Scene

ABSOLUTE = AbsoluteLoss()
_METRICS: SearchStrategy[Metric] = st.sampled_from([Manhattan(0), Manhattan(0.125), Manhattan(0.5)])
_GAMMAS = st.sampled_from([0.0, 0.125, 0.3])


@dataclass(frozen=True)
class Slacks:
    eps_alpha: Range
    eps_gamma: Range
    metric: Metric | None


def fair_families(setting: PacSetting, slacks: Slacks) -> list[SearchStrategy[Instance]]:
    # On values 0 and 1 the two losses agree, so the usual hard families stay hard.
    binary = replace(setting, loss=ZERO_ONE)
    if setting.classes is not None or setting.marginals is not None:
        return [_made_fair(family, slacks) for family in families(setting)]
    gap = 0.0 if setting.learners else 1.0  # a caller's learner may answer with other values
    found = [
        _made_fair(instances_of(binary, "pair", hard.pair), slacks, gap),
        _made_fair(instances_of(binary, "lazy pair", partial(hard.behind_ladder, hard.pair), ("lazy",)), slacks, gap),
        _made_fair(instances_of(setting, "small", free.small), slacks),
        _made_fair(instances_of(setting, "probabilistic", _probabilistic), slacks),
    ]
    if slacks.metric is None and setting.learners is None:
        found = [_tempting(setting, slacks), _borderline(setting, slacks), *found]
    return found


def fair_extremes(setting: PacSetting, slacks: Slacks) -> list[SearchStrategy[Instance]]:
    """Every pair of points is compared, which keeps them to hundreds. A user's metric gets only the usual integers."""
    binary, gap = replace(setting, loss=ZERO_ONE), 0.0 if setting.learners else 1.0
    problems = [*represented(setting, partial(cube, 3))] if slacks.metric is None else []
    problems += [("spread", partial(spread, 300)), ("cube", partial(cube, 11))]
    found = [_made_fair(pinned(binary, name, family), slacks, gap) for name, family in problems]
    if slacks.metric is None and setting.learners is None:
        found[:0] = [_tempting(near(setting), slacks).map(partial(_crowded, count)) for count in (20, 300)]
    return found


def fair_climbing(setting: PacSetting, slacks: Slacks) -> list[SearchStrategy[Instance]]:
    each_loss = [replace(setting, loss=ZERO_ONE), setting]
    return [_made_fair(instances_of(one, "free", free_form, smooth=True), slacks) for one in each_loss]


def _crowded(count: int, instance: Instance) -> Instance:
    """The first of two points becomes many, so that every unfair pair holds the last."""
    table, distribution = split([count - 1, 1], instance.task.hypotheses, instance.distribution)  # type: ignore[arg-type]
    return Instance(instance.task.replacing(hypotheses=table, learner=FirstConsistent(table)), distribution, "tempting")


def unfairness_under(marginal: Marginal, rows: Array, metric: Metric, gamma: float) -> Array:
    """Exact, for each row of values on the marginal's points."""
    allowed = distances(metric, marginal.points, marginal.points) + gamma
    return unfairness(rows, rows, allowed, marginal.probabilities, marginal.probabilities)


@st.composite
def _made_fair(draw: DrawFn, family: SearchStrategy[Instance], slacks: Slacks, gap: float = 0.0) -> Instance:
    """alpha is the unfairness of the best member, or of any. Labels in between 0 and 1 become chances."""
    instance = draw(family)
    task, given = instance.task, instance.distribution
    distribution = Distribution(
        np.concatenate([given.points] * 2),
        np.repeat([0, 1], len(given.labels)),
        np.concatenate([given.probabilities * (1 - chances(given.labels)), given.probabilities * given.labels]),
    )
    metric, gamma = slacks.metric or draw(_METRICS), draw(_GAMMAS)
    rows = chances(labelings_of(task.hypotheses, distribution.marginal.points))
    best = int(distribution.risks(rows, ABSOLUTE).argmin())
    edge = rows[[draw(st.just(best) | st.integers(0, len(rows) - 1))]]
    alpha = min(float(unfairness_under(distribution.marginal, edge, metric, gamma)[0]), 1)
    model = {"alpha": alpha, "gamma": gamma, **_drawn(draw, slacks), "metric": metric}
    return with_fair_learner(Instance(task.replacing(loss=ABSOLUTE, **model), distribution, instance.family), gap)


def with_fair_learner(instance: Instance, gap: float = 0.0) -> Instance:
    task = instance.task
    if is_fair_learner(task.learner):
        return instance
    return instance.replacing(learner=FairLearner(task.learner, gap=gap))


@st.composite
def _tempting(draw: DrawFn, setting: PacSetting, slacks: Slacks) -> Instance:
    """The accurate hypothesis is unfair, just beyond both slacks."""
    (eps, delta, _), slack, gamma = drawn_basics(draw, setting), _drawn(draw, slacks), draw(_GAMMAS)
    mass = pick(draw, [0.5, 0.3])
    alpha = max(2 * mass * (1 - mass) - 1.01 * slack["eps_alpha"], 0)
    table = Table([[0.0, 0.0], [0.0, min(gamma + 1.01 * slack["eps_gamma"], 1)]])
    model = {"alpha": alpha, "gamma": gamma, **slack, "metric": Manhattan(0)}
    task = Task(eps, delta, table, FirstConsistent(table), ABSOLUTE, model)
    return Instance(task, Distribution([0, 1], [0, 1], [1 - mass, mass]), "tempting")


@st.composite
def _borderline(draw: DrawFn, setting: PacSetting, slacks: Slacks) -> Instance:
    """The accurate hypothesis is only just fair, and a lazy learner adds nearly all the unfairness that it may."""
    (eps, delta, _), slack = drawn_basics(draw, setting), _drawn(draw, slacks)
    mass, table = min(max(1.1 * eps, 0.02), 0.5), Table([[0, 0, 0, 0], [0, 0, 0, 1]])
    # The learner gets the first point wrong if asked for eps_alpha/2, and the second too if asked for eps_alpha.
    light = min(0.2375 * slack["eps_alpha"], 0.1)
    distribution = Distribution(table.points, table.rows[1], [light, light, 1 - mass - 2 * light, mass])
    alpha = float(unfairness_under(distribution.marginal, table.rows[1:], Manhattan(0), 0)[0])
    learner = FairLearner(Lazy(FirstConsistent(table)), gap=1)
    model = {"alpha": alpha, "gamma": 0.0, **slack, "metric": Manhattan(0)}
    return Instance(Task(eps, delta, table, learner, ABSOLUTE, model), distribution, "borderline")


def _probabilistic(draw: DrawFn, scene: Scene) -> Problem:
    """Random chances as hypotheses, with labels that follow the first of them."""
    rng = drawn_rng(draw)
    table = Table(rng.beta(0.5, 0.5, (pick(draw, [3, 12, 32]), pick(draw, [3, 8]))))
    return table, draw(free.marginals(table.points)).with_noise(table.rows[0].round(draw(st.integers(0, 1))))


def _drawn(draw: DrawFn, slacks: Slacks) -> dict[str, float]:
    return {"eps_alpha": pick(draw, grid(slacks.eps_alpha)), "eps_gamma": pick(draw, grid(slacks.eps_gamma))}


def chances(values: Array) -> Array:
    if not ((values >= 0) & (values <= 1)).all():
        raise ValueError("metric fairness needs hypotheses and labels with values in [0, 1]")
    return values


store_as({"manhattan metric": Manhattan})
