"""Agnostic and realizable learning (Definitions 4.2 and 4.4)."""

from dataclasses import dataclass

from properties.pac.instance import Instance
from properties.pac.likely import ROUNDING, Judge, Likely, risk_at_most
from properties.pac.scope import Scope


@dataclass(frozen=True, kw_only=True, eq=False)
class Agnostic(Scope):
    """With probability at least 1 - delta, the subject returns a hypothesis of risk at most OPT + eps."""

    def promises(self) -> list[Likely]:
        return [Likely("risk at most OPT + eps", self.strategies(), near_optimal, budget=self.budget)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Realizable(Scope):
    """Where a member of the class gives the labels, the risk is at most eps with probability at least 1 - delta."""

    def promises(self) -> list[Likely]:
        return [Likely("risk at most eps", self.strategies(realizable=True), accurate, budget=self.budget)]


def near_optimal(instance: Instance) -> Judge:
    return risk_at_most(instance, instance.opt + instance.task.eps, instance.opt)


def accurate(instance: Instance) -> Judge:
    require_realizable(instance)
    return risk_at_most(instance, instance.task.eps)


def require_realizable(instance: Instance) -> None:
    if instance.opt > ROUNDING * instance.task.loss.largest:
        raise ValueError(f"this needs an instance labelled by a member of the class, but OPT = {instance.opt:g}")
