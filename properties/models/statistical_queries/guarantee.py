"""c-agnostic learning from statistical queries (Theorem 11.2)."""

from dataclasses import dataclass, field

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from impl.losses import Loss
from impl.models.discretization import checked_c
from impl.models.statistical_queries import Extreme, StatOracle
from impl.realizable.discretization import c_of
from impl.realizable.statistical_queries import accuracy, query_learner
from properties.models.discretization.instances import PSEUDOMETRICS
from properties.models.statistical_queries.instances import query_extremes, query_families, replays
from properties.pac.instance import Instance
from properties.pac.likely import Judge, Likely, risk_at_most
from properties.pac.scope import Scope
from properties.storage.source import GENERATES
from properties.strategies.families import PacSetting
from properties.strategies.ranges import Range, grid
from theory.realizable.statistical_queries import EXCESS


@dataclass(frozen=True, kw_only=True, eq=False)
class StatisticalQueries(Scope):
    """From `oracle.query` alone, the subject returns a hypothesis of risk at most c OPT + eps + B tau.

    An adversary moves each answer by up to `task.tau`. A randomised subject may fail with probability delta.
    """

    loss: Loss | SearchStrategy[Loss] = field(default=PSEUDOMETRICS, metadata=GENERATES)
    tau: Range = field(default=(0.01, 0.4), metadata=GENERATES)

    why_not_private = "its subject sees no examples"

    takes_plain_instances = False

    def __post_init__(self) -> None:
        super().__post_init__()
        grid(self.tau, "tau")
        if not isinstance(self.loss, SearchStrategy):
            checked_c(self.loss)

    def promises(self) -> list[Likely]:
        text, instances = "risk at most c OPT + eps + B tau", self.strategies()
        return [Likely(text, instances, _judge, oracle=_oracle, budget=self.budget, overhead=_overhead)]

    def strategies(self, *, realizable: bool = False) -> list[SearchStrategy[Instance]]:
        return [family.map(_with_c) for family in super().strategies(realizable=realizable)]

    def _families(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return query_families(setting, self.tau)

    def _extremes(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        return query_extremes(setting, self.tau) if self._generates else []

    def _climbing(self, setting: PacSetting) -> list[SearchStrategy[Instance]]:
        """A base learner must be built for its class, so the usual families are climbed."""
        return []


def _with_c(instance: Instance) -> Instance:
    return instance.replacing(c=c_of(instance.task))


def _judge(instance: Instance) -> Judge:
    task = instance.task
    query_learner(task)
    excess = EXCESS.value(eps=task.eps, B=task.loss.largest, tau=task.tau)
    return risk_at_most(instance, c_of(task) * instance.opt + excess, instance.opt)


def _oracle(instance: Instance, rng: Generator) -> StatOracle:
    return StatOracle(instance.distribution, instance.task.tau, instance.hidden.get("adversary", Extreme()), rng)


def _overhead(instance: Instance) -> float:
    task = instance.task
    return (3 + 0.25 * replays(task.learner, accuracy(task), task.tau)) / instance.cost
