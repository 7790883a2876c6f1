"""Multi-armed bandits: the game, and schedules of mean losses that are fixed before it starts."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from impl.models.games import Referee

Row: TypeAlias = tuple[float, ...]  # each arm's mean loss in one round
Noise: TypeAlias = Literal["coins", "no noise", "coins on the best arm", "uniform noise"]

_JITTER = 0.01


@dataclass(frozen=True)
class BanditTask:
    rounds: int
    arms: int


@dataclass(frozen=True)
class BestArmTask(BanditTask):
    eps: float
    delta: float


@dataclass(frozen=True, eq=False)
class Schedule:
    """Runs of rounds, each as its length and its row. Regret is counted in mean losses, against the best arm."""

    runs: Sequence[tuple[int, Row]]

    @cached_property
    def rows(self) -> list[Row]:
        return [row for length, row in self.runs for _ in range(length)]

    @cached_property
    def totals(self) -> list[float]:
        lengths, rows = zip(*self.runs, strict=True)
        return list(map(float, np.array(lengths) @ np.array(rows)))

    @cached_property
    def best(self) -> int:
        return self.totals.index(min(self.totals))

    def regret_of(self, choose: Callable[[Row], float]) -> float:
        """Of a player who pays `choose(row)` in every round."""
        return sum(length * (choose(row) - row[self.best]) for length, row in self.runs)


class Pulls:
    def __init__(self, task: BanditTask) -> None:
        self.task, self.referee = task, Referee(task.rounds)

    def returned(self, arm: Any) -> int:
        return self._number(arm, "returned")

    def _next(self, arm: Any) -> int:
        if self.referee.played == self.task.rounds:
            self.referee.stop(f"it made too many pulls: task.rounds is {self.task.rounds:,}")
        number = self._number(arm, "pulled")
        self.referee.next_round()
        return number

    def _number(self, arm: Any, verb: str) -> int:
        try:
            number = operator.index(arm)
        except TypeError:
            number = -1
        if not 0 <= number < self.task.arms:
            self.referee.stop(
                f"after {self.referee.played:,} rounds it {verb} arm {arm!r:.60}, which is out of range: the arms are "
                f"the integers from 0 to {self.task.arms - 1}"
            )
        return number


class BanditOracle(Pulls):
    def __init__(self, task: BanditTask, schedule: Schedule, noise: Noise, rng: Generator) -> None:
        super().__init__(task)
        self._schedule, self._rows, self._noise = schedule, schedule.rows, noise
        self._luck: list[float] = [] if noise == "no noise" else rng.random(task.rounds).tolist()
        self._paid = 0.0

    def pull(self, arm: int) -> float:
        """This round's loss of that arm, in [0, 1]."""
        round_, arm, noise = self.referee.played, self._next(arm), self._noise
        mean = self._rows[round_][arm]
        self._paid += mean
        if noise == "coins" or (noise == "coins on the best arm" and arm == self._schedule.best):
            return 1.0 if self._luck[round_] < mean else 0.0
        if noise == "uniform noise":
            return mean + (2 * self._luck[round_] - 1) * min(mean, 1 - mean)
        return mean

    @property
    def regret(self) -> float:
        return self._paid - self._schedule.totals[self._schedule.best]


class Rehearsal(Pulls):
    """Whichever arm is pulled loses, and no other does. A deterministic rule repeats its pulls on the `schedule`.

    Every arm loses in the first K rounds, and no two losses are equal, so a random order at the start or a random
    choice among ties does not save the rule.
    """

    def __init__(self, task: BanditTask, rng: Generator) -> None:
        super().__init__(task)
        self._losses: list[float] = (1 - _JITTER * rng.random(max(task.rounds, task.arms))).tolist()
        self._rows: list[Row] = []

    def pull(self, arm: int) -> float:
        round_, arm, arms = self.referee.played, self._next(arm), self.task.arms
        if round_ < arms:
            self._rows.append(tuple(self._losses[:arms]))
        else:
            self._rows.append((0.0,) * arm + (self._losses[round_],) + (0.0,) * (arms - arm - 1))
        return self._rows[-1][arm]

    @property
    def schedule(self) -> Schedule:
        return Schedule([(1, row) for row in self._rows])
