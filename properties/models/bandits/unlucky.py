"""Steady arms whose best one starts unluckily, which a subject that explores too little never recovers from.

Regret on steady arms is never negative, so that of the unlucky games alone may not exceed the bound. One such game
shows the fault, where a plain game would mostly miss it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from impl.models.bandits import BanditOracle
from properties.engine.promise import Experiment, Piloted, Promise, Subject, Trial, Units
from properties.engine.streams import Streams
from properties.models.bandits.instances import Bandit, Steady, task_near
from properties.models.bandits.playing import cost_of, play
from properties.models.games.limit import Limit
from properties.models.games.sizes import SizeSpan

_STARTS = ((1, 0.8), (1, 0.6), (1, 0.4), (2, 0.8), (3, 0.95))  # how many pulls lose, and the other arms' loss
_PLAIN, _VISIBLE = 3, 1.2  # times the bound, for the expected regret of giving up on the best arm


@dataclass(frozen=True)
class UnluckyStart:
    """The best arm is a coin, and its first `losses` pulls lose."""

    game: Bandit
    arms: Steady
    losses: int

    @property
    def parameters(self) -> dict[str, float]:
        return self.game.parameters

    @property
    def most(self) -> float:
        """That such games can add to the expected regret: their chance, times the regret of never pulling that arm."""
        return self.arms.least**self.losses * (self.arms.most - self.arms.least) * self.game.task.rounds

    def __str__(self) -> str:
        return f"{self.game}; the games in which that arm loses up to its pull number {self.losses}"


def unlucky_games(limit: Limit, rounds: SizeSpan, arms: SizeSpan) -> Iterator[UnluckyStart]:
    """For each start, the shortest game on which the fault would be plain, or else the longest if it would show."""
    for losses, others in _STARTS:
        for length in (rounds.high // 16, rounds.high // 4, rounds.high):
            task = task_near(rounds, arms, length, 2)
            steady = Steady(task.arms - 1, others * losses / (losses + 1), others)  # this mean makes `most` greatest
            unlucky = UnluckyStart(Bandit(task, steady, "coins on the best arm"), steady, losses)
            with suppress(ValueError, ArithmeticError):
                if 0 < limit.at(unlucky.parameters) * (_VISIBLE if length == rounds.high else _PLAIN) < unlucky.most:
                    yield unlucky
                    break


class _Oracle(BanditOracle):
    def __init__(self, unlucky: UnluckyStart, rng: Generator) -> None:
        task = unlucky.game.task
        super().__init__(task, unlucky.arms.schedule(task), unlucky.game.noise, rng)
        self._best, self._losses_left = unlucky.arms.best, unlucky.losses

    def pull(self, arm: int) -> float:
        loss = super().pull(arm)
        if self._losses_left and arm == self._best:
            self._losses_left -= 1
            return 1.0
        return loss


@dataclass(frozen=True)
class DespiteBadLuck(Promise):
    text: str
    limit: Limit
    instances: Sequence[SearchStrategy[Any]]
    share: float = 0.1
    refute_only: bool = True
    explores: bool = False

    def experiment(self, subject: Subject, unlucky: UnluckyStart, seed: int) -> Experiment:
        task, allowed = unlucky.game.task, self.limit.at(unlucky.parameters) / unlucky.most
        worst = (unlucky.arms.most - unlucky.arms.least) * task.rounds

        def games(streams: Streams) -> Iterator[Trial]:
            while True:
                play(subject, oracle := _Oracle(unlucky, streams.data), streams.subject)
                score = min(max(oracle.regret / worst, 0), 1)
                yield Trial(score, score / allowed)

        pilot = Streams(seed, "pilot")
        pilot.renew()
        piloted = Piloted(1, next(games(pilot)).failure > allowed)
        units = Units("what such games add to the expected regret", 0, unlucky.most)
        return Experiment(allowed, games, cost_of(subject, task), "the bound", units=units, pilot=piloted)
