"""Instances for statistical queries: conjunctions, and three that each make one part of Theorem 11.2 tight."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.classes.discrete import Conjunctions
from impl.classes.table import Table
from impl.distributions import Distribution
from impl.hypotheses import Constant, Hypothesis
from impl.losses import ZERO_ONE, AbsoluteLoss, Loss, SquareLoss
from impl.models.discretization import checked_c, reach
from impl.models.statistical_queries import ConjunctionLearner, Decoy, Extreme, Query
from impl.points import Array
from impl.task import Task
from properties.models.discretization.instances import PSEUDOMETRICS
from properties.models.discretization.learners import drifted
from properties.pac.instance import Instance
from properties.storage.stored_types import store_as
from properties.strategies.choices import drawn_rng, pick
from properties.strategies.extremes import near
from properties.strategies.families import PacSetting, drawn_basics
from properties.strategies.planted import planted
from properties.strategies.ranges import Range, grid, nearest
from properties.strategies.scene import Scene

_MOST_REPLAYS = 600  # in one trial of a generated instance, where the ranges allow
_CODES = st.sampled_from([1.0, -1.0]) | st.integers(-50, 50).map(lambda k: k / 50)
_EXTREMES = st.sampled_from([Extreme(), Extreme(0), Extreme(1)])


@dataclass(frozen=True)
class Needle:
    """Tells two constants apart by a query, asked `count` times. It says `label` only if each answer is near `code`."""

    label: float
    other: float
    code: float
    tau: float
    count: int = 1

    def __call__(self, query: Query, eps: float) -> Hypothesis:
        signs = [(-1) ** number for number in range(self.count)]  # so that no one answer serves them all
        answers = [sign * query(partial(self._statistic, sign)) for sign in signs]
        return Constant(self.label if all(abs(one - self.code) <= self.tau + 1e-12 for one in answers) else self.other)

    def _statistic(self, sign: int, points: Array, labels: Array) -> Array:
        return sign * np.where(labels == self.label, self.code, -math.copysign(1, self.code))

    def queries(self, eps: float) -> int:
        return self.count

    def tolerance(self, eps: float) -> float:
        return self.tau


@dataclass(frozen=True)
class Careless:
    """Knows the only hypothesis, a constant, and answers as far above it as eps allows."""

    value: float
    loss: Loss

    def __call__(self, query: Query, eps: float) -> Hypothesis:
        return Constant(drifted(self.value, eps, self.loss))

    def queries(self, eps: float) -> int:
        return 0

    def tolerance(self, eps: float) -> float:
        return 1.0


def query_families(setting: PacSetting, tau: Range) -> list[SearchStrategy[Instance]]:
    # Some whose reciprocal is not whole, where a grid's ends are easily mislaid.
    usual = grid(tau)
    taus = sorted({*usual, *(0.875 * value for value in usual if 0.875 * value >= usual[-1])}, reverse=True)
    own_loss = setting.loss is not PSEUDOMETRICS
    binary = setting if own_loss else replace(setting, loss=ZERO_ONE)
    if setting.classes is not None:
        choices: Any = setting.learners or [_own_learner]
        return [_on_class(binary, taus, hypotheses, st.sampled_from(choices)) for hypotheses in setting.classes]
    if setting.learners is not None or setting.marginals is not None:
        raise ValueError("statistical-query learners and marginals need their classes: give classes too")
    found = [_coin(setting, taus, noisy=False), _coin(setting, taus, noisy=True)]
    if not own_loss or isinstance(setting.loss, AbsoluteLoss | SquareLoss):
        found.append(_careless(setting if own_loss else replace(setting, loss=SquareLoss()), taus))
    if binary.loss == ZERO_ONE:
        for hypotheses, learner in [(Conjunctions(1), ConjunctionLearner(1)), _monotone(2), _monotone(3)]:
            if replays(learner, grid(setting.eps)[0], taus[0]) <= _MOST_REPLAYS:
                found.append(_on_class(binary, taus, hypotheses, st.just(learner)))
                if (learner.variables, learner.monotone) == (2, True):
                    found.append(found[-1].map(_one_literal))
    return found


def query_extremes(setting: PacSetting, tau: Range) -> list[SearchStrategy[Instance]]:
    """Many queries, and fine answers, as far as every sequence of answers can still be replayed."""
    binary = near(setting if setting.loss is not PSEUDOMETRICS else replace(setting, loss=ZERO_ONE))
    sizes = [(count, nearest(tau, wanted)) for count, wanted in [(4, 0.4), (1, 1e-3), (6, 0.4), (2, 0.02), (3, 0.04)]]
    affordable = [(count, value) for count, value in sizes if math.ceil(1 / value) ** count <= 20_000]
    return [_coin(binary, [value], noisy=False, count=count) for count, value in affordable]


def is_query_learner(choice: object) -> bool:
    return hasattr(choice, "queries") and hasattr(choice, "tolerance") and not isinstance(choice, type)


@st.composite
def _coin(draw: DrawFn, setting: PacSetting, taus: list[float], *, noisy: bool, count: int = 1) -> Instance:
    """A grid with a hole misses the right constant. With noise, the oracle can almost hide which one is right."""
    (eps, delta, loss), tau = drawn_basics(draw, setting), pick(draw, taus)
    scene = Scene(eps + loss.largest * tau, loss)
    right, wrong = scene.two_labels(draw)
    code = draw(_CODES) if tau < 0.49 else 1.0
    learner: Any = Needle(right.item(), wrong.item(), code, tau, count)
    chance = min(float(scene.near_tie(right, wrong, scene.gap)), 1) if noisy else 1
    task = Task(eps, delta, Table([[wrong], [right]]), learner, loss, {"tau": tau})
    distribution = Distribution([0, 0], [right, wrong], [chance, 1 - chance])
    adversary = draw(st.just(Decoy(Distribution([0], [wrong], [1]))) | _EXTREMES)
    return Instance(task, distribution, "coin" if noisy else "needle", {"adversary": adversary})


@st.composite
def _careless(draw: DrawFn, setting: PacSetting, taus: list[float]) -> Instance:
    """The truth, the hypothesis and the learner's output in a row, where square loss costs the whole factor 2."""
    (eps, delta, loss), tau = drawn_basics(draw, setting), pick(draw, taus[-3:])
    value = loss.low + min(reach(loss, eps), (loss.high - loss.low) / 2)
    learner: Any = Careless(value, loss)
    task = Task(eps, delta, Table([[value]]), learner, loss, {"tau": tau})
    return Instance(task, Distribution([0], [loss.low], [1]), "careless")


@st.composite
def _on_class(
    draw: DrawFn, setting: PacSetting, taus: list[float], hypotheses: Any, choices: SearchStrategy[Any]
) -> Instance:
    """tau is the largest allowed, lowered to what the learner bears."""
    (_, delta, loss), choice = drawn_basics(draw, setting), draw(choices)
    learner = _own_learner(hypotheses, loss) if choice is _own_learner else choice
    learner = learner if is_query_learner(learner) else learner(hypotheses)
    if not is_query_learner(learner):
        raise ValueError(f"a statistical-query learner needs queries(eps) and tolerance(eps), unlike {learner!r}")
    c, accuracies = checked_c(loss), grid(setting.eps)
    affordable = [eps for eps in accuracies if replays(learner, eps / c, taus[0]) <= _MOST_REPLAYS]
    eps = pick(draw, affordable or accuracies[:1])
    task = Task(eps, delta, hypotheses, learner, loss, {"tau": min(taus[0], learner.tolerance(eps / c))})
    marginal = None if setting.marginals is None else setting.marginals.draw(drawn_rng(draw))
    scene = Scene(eps + loss.largest * task.tau, loss)
    distribution = planted(draw, scene, hypotheses, marginal)
    decoy = Decoy(planted(draw, replace(scene, realizable=True), hypotheses, distribution.marginal))
    return Instance(task, distribution, type(learner).__name__, {"adversary": draw(st.just(decoy) | _EXTREMES)})


def _one_literal(instance: Instance) -> Instance:
    """One variable decides the label and the other is its opposite, so the two queries need different answers."""
    return replace(instance, distribution=Distribution([[1, 0], [0, 1]], [1, 0], [0.5, 0.5]), family="one literal")


def _own_learner(hypotheses: object, loss: Loss = ZERO_ONE) -> ConjunctionLearner:
    if not isinstance(hypotheses, Conjunctions):
        raise ValueError(f"there is no built-in statistical-query learner for {hypotheses!r}; give learners")
    return ConjunctionLearner(hypotheses.variables, largest_loss=loss.largest)


def _monotone(variables: int) -> tuple[Table, ConjunctionLearner]:
    cube = np.array(list(product((0, 1), repeat=variables)))
    return Table((cube[None] >= cube[:, None]).all(axis=2), cube), ConjunctionLearner(variables, monotone=True)


def replays(learner: Any, eps: float, tau: float) -> float:
    exponent = learner.queries(eps) * math.log(math.ceil(1 / min(tau, learner.tolerance(eps))))
    return math.exp(min(exponent, 100))


store_as({"decoy answers": Decoy, "extreme answers": Extreme, "careless learner": Careless, "needle learner": Needle})
