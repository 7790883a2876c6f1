"""Prediction with experts: the game, and adversaries that choose each round's losses after seeing its weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from impl.models.games import Referee
from impl.points import Array

# From the round, counted from 0, and its weights to each expert's loss. The result is only read.
Move: TypeAlias = Callable[[int, Array], Array]

MOST_RECORDED_EXPERTS = 8


@dataclass(frozen=True)
class ExpertsTask:
    rounds: int
    experts: int


class ExpertsAdversary(Protocol):
    def start(self, task: ExpertsTask, /) -> Move: ...


@dataclass(frozen=True)
class Script:
    """These rows of losses, over and over."""

    rows: tuple[tuple[float, ...], ...]

    def start(self, task: ExpertsTask) -> Move:
        rows = np.array(self.rows, dtype=np.float64)
        return lambda round_, weights: rows[round_ % len(rows)]


@dataclass(frozen=True)
class Seesaw:
    """The favourite alone loses whenever its weight is above `level`, and otherwise alone wins.

    At level 1 it always wins, which costs Hedge about log(N)/rate. Near 1/2 each swing costs about rate/4 more.
    A subject that forgets, or stops learning, pays in every round.
    """

    favourite: int
    level: float

    def start(self, task: ExpertsTask) -> Move:
        loses, wins = _alone(task, self.favourite)
        return lambda round_, weights: loses if weights[self.favourite] > self.level else wins


@dataclass(frozen=True)
class Heaviest:
    """The heaviest experts lose: as few as hold `share` of the weight, and never all."""

    share: float

    def start(self, task: ExpertsTask) -> Move:
        def move(round_: int, weights: Array) -> Array:
            order, losses = (-weights).argsort(kind="stable"), np.zeros(task.experts)
            count = weights[order].cumsum().searchsorted(self.share - 1e-9) + 1
            losses[order[: min(count, task.experts - 1)]] = 1
            return losses

        return move


@dataclass(frozen=True)
class Knockout:
    """The heavier half of the experts still in the game lose. Every `length` rounds the worse half drop out for good.

    This forces regret of the order of log N on any subject.
    """

    length: int

    def start(self, task: ExpertsTask) -> Move:
        left, totals = np.arange(task.experts), np.zeros(task.experts)

        def move(round_: int, weights: Array) -> Array:
            nonlocal left, totals
            if round_ and round_ % self.length == 0:
                left = left[totals[left].argsort(kind="stable")[: (len(left) + 1) // 2]]
            losses = np.ones(task.experts)
            losses[left[weights[left].argsort(kind="stable")[: (len(left) + 1) // 2]]] = 0
            totals += losses
            return losses

        return move


@dataclass(frozen=True)
class Comeback:
    """The favourite alone loses for the first `share` of the rounds, and then alone wins."""

    favourite: int
    share: float

    def start(self, task: ExpertsTask) -> Move:
        loses, wins = _alone(task, self.favourite)
        return lambda round_, weights: loses if round_ < self.share * task.rounds else wins


@dataclass(frozen=True)
class Drought:
    """Every expert loses for the first `share` of the rounds, and then the favourite alone wins.

    That teaches nothing, but it drives weights that are never rescaled down to 0.
    """

    favourite: int
    share: float

    def start(self, task: ExpertsTask) -> Move:
        all_lose, (_, wins) = np.ones(task.experts), _alone(task, self.favourite)
        return lambda round_, weights: all_lose if round_ < self.share * task.rounds else wins


@dataclass(frozen=True)
class Coins:
    """Each expert loses with this chance, independently."""

    chance: float
    seed: int

    def start(self, task: ExpertsTask) -> Move:
        rng = np.random.default_rng(self.seed)
        return lambda round_, weights: (rng.random(task.experts) < self.chance).astype(np.float64)


@dataclass(frozen=True)
class Contest:
    """One game. In the last `finish` rounds the leader alone wins. A loss of 0 is paid as `low`, and 1 as `high`."""

    task: ExpertsTask
    adversary: ExpertsAdversary
    finish: int = 0
    low: float = 0.0
    high: float = 1.0

    @property
    def parameters(self) -> dict[str, float]:
        return {"T": self.task.rounds, "N": self.task.experts}

    def __str__(self) -> str:
        finish = f", and the leader wins the last {self.finish:,}" if self.finish else ""
        scale = "" if (self.low, self.high) == (0, 1) else f", losses from {self.low:g} to {self.high:g}"
        return f"T = {self.task.rounds:,}, N = {self.task.experts:,}; {self.adversary}{finish}{scale}"


class ExpertsOracle:
    """`history` holds each round's losses, if there are few enough experts to read them."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._move = contest, contest.adversary.start(contest.task)
        self._paid, self._totals = 0.0, np.zeros(contest.task.experts)
        self.task, self.referee = contest.task, Referee(contest.task.rounds)
        self.history: list[tuple[float, ...]] = []

    def play(self, weights: ArrayLike) -> Array:
        """Play a distribution over the experts, and learn their losses."""
        contest, round_ = self._contest, self.referee.played
        task = contest.task
        self.referee.next_round()
        mass = self.referee.distribution(weights, task.experts)
        if round_ == max(0, task.rounds - contest.finish):
            self._move = Seesaw(self.best, 1).start(task)
        losses = self._move(round_, mass) * (contest.high - contest.low)
        if contest.low:
            losses += contest.low
        self._paid += float(mass.dot(losses))
        self._totals += losses
        if task.experts <= MOST_RECORDED_EXPERTS:
            self.history.append(tuple(losses.tolist()))
        return losses

    @property
    def best(self) -> int:
        """The expert with the least loss so far."""
        return int(self._totals.argmin())

    @property
    def regret(self) -> float:
        return self._paid - float(self._totals.min())


def _alone(task: ExpertsTask, expert: int) -> tuple[Array, Array]:
    """The losses when this expert alone loses, and when it alone wins."""
    loses = (np.arange(task.experts) == expert).astype(np.float64)
    return loses, 1 - loses
