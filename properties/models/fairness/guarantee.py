"""Probably approximately correct and fair learning (Definition 12.2)."""

from dataclasses import dataclass, field

from hypothesis.strategies import SearchStrategy

from impl.classes.protocol import labelings_of
from impl.hypotheses import Hypothesis, predictions
from impl.losses import Loss
from impl.models.fairness import Metric, distances, unfairness
from impl.realizable.fairness import require_fair_task
from properties.engine.calling import Margin, at_most
from properties.models.fairness.instances import (
    ABSOLUTE,
    Slacks,
    chances,
    fair_climbing,
    fair_extremes,
    fair_families,
    unfairness_under,
    with_fair_learner,
)
from properties.pac.instance import Instance
from properties.pac.likely import ROUNDING, Judge, Likely
from properties.pac.scope import Scope
from properties.storage.source import GENERATES
from properties.strategies.families import PacSetting
from properties.strategies.ranges import Range, grid


@dataclass(frozen=True, kw_only=True, eq=False)
class MetricFair(Scope):
    """With probability at least 1 - delta, the output is (alpha + eps_alpha, gamma + eps_gamma)-fair, and its risk
    is within eps of the best (alpha, gamma)-fair member's.

    alpha and gamma are generated so that some member is only just fair; `instances` can fix them.
    """

    loss: Loss | SearchStrategy[Loss] = field(default=ABSOLUTE, metadata=GENERATES)
    eps_alpha: Range = field(default=(1e-4, 0.2), metadata=GENERATES)
    eps_gamma: Range = field(default=(0.01, 0.2), metadata=GENERATES)
    metric: Metric | None = field(default=None, metadata=GENERATES)

    why_not_private = "there task.alpha is the share of unfair pairs"

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        grid(self.eps_alpha, "eps_alpha")
        grid(self.eps_gamma, "eps_gamma")
        if self.loss != ABSOLUTE:
            raise ValueError(f"metric fairness is defined for AbsoluteLoss() on [0, 1], not {self.loss!r}")
        if self.metric is not None and not callable(self.metric):
            raise ValueError("metric must be a function from two arrays of points to a matrix of distances")

    def promises(self) -> list[Likely]:
        text = "fair within both slacks, and risk within eps of the best fair hypothesis"
        return [Likely(text, self.strategies(), _judge, budget=self.budget, overhead=_overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(with_fair_learner) for family in super().strategies(realizable=realizable)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return fair_families(setting, self._slacks)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return fair_extremes(setting, self._slacks) if self._generates else []

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return fair_climbing(setting, self._slacks) if self._generates else []

    @property
    def _slacks(self) -> Slacks:
        return Slacks(self.eps_alpha, self.eps_gamma, self.metric)


def fair_opt(instance: Instance) -> float:
    """The least risk of an (alpha, gamma)-fair member."""
    task, marginal = instance.task, instance.distribution.marginal
    rows = chances(labelings_of(task.hypotheses, marginal.points))
    fair = rows[unfairness_under(marginal, rows, task.metric, task.gamma) <= task.alpha + ROUNDING]
    if not len(fair):
        raise ValueError(f"no member of the class is ({task.alpha:g}, {task.gamma:g})-fair, so OPT is undefined")
    return float(instance.distribution.risks(fair, task.loss).min())


def _judge(instance: Instance) -> Judge:
    task, distribution = instance.task, instance.distribution
    require_fair_task(task)
    chances(distribution.labels)
    points, mass = distribution.marginal.points, distribution.marginal.probabilities
    allowed = distances(task.metric, points, points) + (task.gamma + task.eps_gamma + ROUNDING)
    opt, most_unfairness = fair_opt(instance), task.alpha + task.eps_alpha + ROUNDING

    def good(hypothesis: Hypothesis) -> Margin:
        row = chances(predictions(hypothesis, points))[None]
        fair = at_most(unfairness(row, row, allowed, mass, mass)[0], most_unfairness, best=task.alpha)
        accurate = at_most(distribution.risks(row, task.loss)[0], opt + task.eps + ROUNDING, best=opt)
        return Margin(fair.good and accurate.good, max(fair.nearness, accurate.nearness))

    return good


def _overhead(instance: Instance) -> float:
    """Every member is compared on every pair of points."""
    return 4 + len(instance.distribution.marginal.points) ** 2 / 1000
