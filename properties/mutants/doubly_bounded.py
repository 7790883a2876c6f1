"""The reduction for doubly bounded losses, with one mistake each (Theorem 7.2)."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.losses import ZERO_ONE, Loss
from impl.oracles import Oracle
from impl.realizable.discretization import cover_at
from impl.realizable.doubly_bounded import bounded_radius
from impl.selection import least_empirical_risk
from impl.task import Reduction, Task
from properties.mutants.discretization import AtRadius
from theory.realizable.discretization import LABELED


@dataclass(frozen=True)
class Variant:
    """With no arguments, correct. `sized_for` is the loss whose bound sets m_L, and `by` the one minimised."""

    sized_for: Callable[[Task], Loss] = lambda task: task.loss
    by: Callable[[Task], Loss] = lambda task: task.loss

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        cover = cover_at(bounded_radius(task), task, oracle)
        size = LABELED(eps=task.eps, delta=task.delta, B=self.sized_for(task).largest, K=len(cover))
        return least_empirical_risk(cover, oracle.labeled(size), self.by(task))


def _ratio(task: Task) -> float:
    return task.loss.smallest / task.loss.largest


MUTANTS: dict[str, Reduction] = {
    "drops the factor A/B": AtRadius(lambda task: task.eps / (2 * task.c1)),
    "B/A for A/B": AtRadius(lambda task: task.eps / (2 * task.c1 * _ratio(task))),
    "takes c1 to be 1": AtRadius(lambda task: task.eps * _ratio(task) / 4),
    "selects by 0-1 loss": Variant(by=lambda task: ZERO_ONE),
    "drops the factor B^2": Variant(sized_for=lambda task: ZERO_ONE),
}
