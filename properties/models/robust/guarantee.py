"""Agnostic robust learning (Definition 8.4)."""

from dataclasses import dataclass, field

from hypothesis.strategies import SearchStrategy

from impl.hypotheses import Hypothesis, predictions
from impl.models.robust import Perturbations, Reach
from impl.realizable.robust import perturbations_of
from properties.engine.calling import at_most
from properties.models.robust.instances import robust_climbing, robust_extremes, robust_families
from properties.pac.instance import Instance
from properties.pac.likely import ROUNDING, Judge, Likely
from properties.pac.zero_one import ZeroOneScope, require_zero_one_instance
from properties.storage.source import GENERATES
from properties.strategies.families import PacSetting


@dataclass(frozen=True, kw_only=True, eq=False)
class Robust(ZeroOneScope):
    """Robust risk at most OPT + eps with probability 1 - delta: (x, y) is a mistake unless all of U(x) is labelled y.

    `task.perturbations(x)` is U(x), an array of points that holds x. The option `perturbations` fixes it for given
    classes; a listed instance has its own. Unless given, supports have at most ten points.
    """

    perturbations: Perturbations | None = field(default=None, metadata=GENERATES)

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.perturbations is None:
            if self.learners is not None:
                raise ValueError("a robust learner serves one perturbation function, so give `perturbations` too")
        elif not callable(self.perturbations):
            raise ValueError(f"perturbations must be a function from x to U(x), not {self.perturbations!r}")
        elif self.classes is None:
            raise ValueError("perturbations act on the points of some class, so give `classes` too")

    def promises(self) -> list[Likely]:
        text = "robust risk at most OPT + eps"
        return [Likely(text, self.strategies(), _judge, budget=self.budget, overhead=overhead)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return robust_families(setting, self.perturbations)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return robust_extremes(setting) if self._generates else []

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return robust_climbing(setting) if self._generates else []


def _judge(instance: Instance) -> Judge:
    require_zero_one_instance(instance)
    task, distribution = instance.task, instance.distribution
    reach = Reach(perturbations_of(task), distribution.marginal.points)
    reach.require_reflexive()
    opt = distribution.risks(reach.robust_labelings(task.hypotheses)).min()

    def risk(hypothesis: Hypothesis) -> float:
        return float(distribution.risks(reach.robust_labels(predictions(hypothesis, reach.points)[None]))[0])

    return lambda hypothesis: at_most(risk(hypothesis), opt + task.eps + ROUNDING, best=opt)


def overhead(instance: Instance) -> float:
    """The learner is run once for each member, and not on all labelings in one batch."""
    return 5
