"""Between non-uniform and fractional covers (Proposition 13.8)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from numpy.random import Generator

from impl.hypotheses import Constant, Cover, Hypothesis
from impl.limits import require_within
from impl.oracles import Oracle
from impl.realizable.non_uniform_cover import non_uniform_cover
from impl.task import Reduction, Task
from theory.realizable.fractional_cover import DRAWS

_MOST_DRAWS = 10**5


@dataclass(frozen=True)
class RandomMember:
    """From a non-uniform cover of at most K hypotheses, a fractional one of chance 1/(2K)."""

    non_uniform: Callable[[Task, Oracle, Generator], Iterable[Hypothesis]]

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
        cover = Cover.of(self.non_uniform(task.replacing(delta=0.5), oracle, rng))
        return cover[int(rng.integers(len(cover)))] if len(cover) else Constant(0)  # an empty cover has missed anyway


@dataclass(frozen=True)
class Repeated:
    """From a fractional cover of this chance, a non-uniform one."""

    fractional: Reduction
    chance: float

    def __call__(self, task: Task, oracle: Oracle, rng: Generator) -> Cover:
        draws = 1 if self.chance == 1 else DRAWS(p=self.chance, delta=task.delta)
        require_within("draws from a fractional cover", draws, _MOST_DRAWS)
        return Cover.of(self.fractional(task, oracle, rng) for _ in range(draws))


def fractional_cover(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Within eps of any fixed member with probability at least 1/(2 Pi(n(eps, 1/2)))."""
    return RandomMember(non_uniform_cover)(task, oracle, rng)
