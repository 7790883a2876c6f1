"""Uniform covers and conversions with one mistake each (Proposition 13.8 and Theorem 13.12)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from impl.hypotheses import Hypothesis
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import non_uniform_cover
from impl.realizable.uniform_cover import unlabeled
from impl.task import Reduction, Task
from properties.mutants.non_uniform_cover import Variant
from theory.realizable.fractional_cover import DRAWS

UNIFORM_MUTANTS = {
    "a non-uniform cover sold as uniform": Variant(),
    "delta' = delta": Variant(lambda task: task.learner.sample_size(task.eps / 2, task.delta)),
    "pays for the net, but at radius 2 eps": Variant(
        lambda task: unlabeled(task.replacing(eps=min(4 * task.eps, 0.99)))
    ),
    "skips the last labeling": Variant(unlabeled, lambda rows: rows[: max(1, len(rows) - 1)]),
}


@dataclass(frozen=True)
class Draws:
    """`count(p, delta)` draws from a fractional cover of chance p."""

    fractional: Reduction
    chance: float
    count: Callable[[float, float], int]

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> list[Hypothesis]:
        return [self.fractional(task, oracle, rng) for _ in range(self.count(self.chance, task.delta))]


WRONG_COUNTS: dict[str, Callable[[float, float], int]] = {
    "rounds M down": lambda p, delta: math.floor(DRAWS.value(p=p, delta=delta)),
    "M = 1/p, whatever delta is": lambda p, delta: math.ceil(1 / p),
    "M to the base 1/p": lambda p, delta: math.ceil(math.log(delta) / math.log(p)),
}


def first_member(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    return non_uniform_cover(task.replacing(delta=0.5), oracle, rng)[0]
