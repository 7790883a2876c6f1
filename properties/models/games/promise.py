"""A promise about every game that an adversary can play. One game that breaks it refutes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from properties.engine.calling import called, declared_cost, guarded
from properties.engine.promise import Costly, Experiment, Promise, Subject, Trial, Violation
from properties.engine.streams import Streams
from properties.models.games.limit import Limit

_ROUNDING = 1e-12  # in each round
_MOST_COST = 5_000  # so that the default profile plays the largest game that a guarantee asks for


@dataclass(frozen=True)
class EveryGame(Promise):
    """`result(oracle, output)` is what the limit bounds, and `story(oracle)` tells how a lost game went."""

    quantity: str
    limit: Limit
    instances: Sequence[SearchStrategy[Any]]
    oracle: Callable[[Any], Any]
    result: Callable[[Any, Any], float]
    story: Callable[[Any], str]
    cost: Callable[[Any], float]
    share: float = 0.5

    @property
    def text(self) -> str:  # type: ignore[override]
        return f"{self.quantity} at most {self.limit.text}"

    def experiment(self, subject: Subject, instance: Any, seed: int) -> Experiment:
        def games(streams: Streams) -> Iterator[Trial]:
            while True:
                yield self._played(subject, instance, streams.subject)

        cost = min(self.cost(instance), _MOST_COST)
        if isinstance(subject, Costly):
            cost += declared_cost(subject, self.oracle(instance).task) or 0
        # An adversary repeats itself against the same moves, so another instance is worth more than another game.
        return Experiment(0.0, games, cost, most_trials=1)

    def _played(self, subject: Subject, instance: Any, rng: Generator) -> Trial:
        oracle, limit = self.oracle(instance), self.limit.at(instance.parameters)
        untouched = rng.bit_generator.state
        result = refereed(subject, oracle, rng, partial(self.result, oracle))
        if result > limit + _ROUNDING * oracle.task.rounds:
            story = self.story(oracle)
            if rng.bit_generator.state != untouched:
                story += "; the adversary sees each move, so a random draw hides nothing"
            raise Violation(f"{self.quantity} {result:.6g}, over the bound of {limit:.6g}{story}")
        return Trial(0, result / limit if limit > 0 else 0.0)


def refereed(subject: Subject, oracle: Any, rng: Generator, result: Callable[[Any], Any]) -> Any:
    """`result(output)` of one game. A foul is a `Violation`, even if the subject caught its exception."""
    try:
        found = guarded(result, called(subject, oracle.task, oracle, rng))
    except Violation as error:
        raise Violation(oracle.referee.foul or str(error)) from error.__cause__
    if oracle.referee.foul:
        raise Violation(oracle.referee.foul)
    return found
