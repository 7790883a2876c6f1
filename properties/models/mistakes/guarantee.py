"""A mistake bound against adaptive adversaries."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from impl.models.mistakes import FiniteTask, MistakeOracle, Quiz
from properties.models.games.limit import Formula, Limit
from properties.models.games.promise import EveryGame
from properties.models.games.sizes import Sizes, SizeSpan
from properties.models.mistakes.instances import finite_families, margin_families
from properties.strategies.given import given_ranges

_OF_MARGINS = {"R", "gamma", "d"}
_MOST_SHOWN = 8


@dataclass(frozen=True, eq=False)
class MistakeBound:
    """On every sequence that the class can label, the subject makes at most `bound` mistakes.

    The subject `(task, oracle, rng)` takes each point with `for point in oracle`, and `oracle.predict(guess)` returns
    its label. The bound's variables choose the class; T, the number of rounds, may appear with either.

    H             the table `task.hypotheses`, of H rows, with labels 0 and 1
    R, gamma, d   halfspaces through the origin in `task.dimension` = d dimensions, with labels -1 and 1. Points have
                  length at most `task.radius` = R, and lie at least `task.gamma` from the boundary.
    """

    bound: Formula
    _: KW_ONLY
    rounds: Sizes = (1, 5_000)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self, rounds="T")

    def promises(self) -> list[EveryGame]:
        limit, rounds = Limit(self.bound, ("T", "H", "R", "gamma", "d")), SizeSpan.of("rounds", self.rounds, most=10**6)
        if (margins := _OF_MARGINS & {*limit.variables}) and "H" in limit.variables:
            raise ValueError(
                "a mistake bound is in H for finite classes, or in R, gamma and d for halfspaces; not both"
            )
        quizzes = margin_families(rounds) if margins else finite_families(rounds)
        return [EveryGame("mistakes", limit, limit.where_defined(quizzes), MistakeOracle, _mistakes, _story, _cost)]


def _mistakes(oracle: MistakeOracle, output: object) -> float:
    oracle.referee.require_all_played()
    return len(oracle.mistakes)


def _cost(quiz: Quiz) -> float:
    task = quiz.task
    return 2 + task.rounds * (0.4 + (task.hypotheses.size if isinstance(task, FiniteTask) else task.dimension) / 4000)


def _story(oracle: MistakeOracle) -> str:
    def shown(point: object) -> str:
        return np.array2string(np.asarray(point), precision=3, separator=", ", threshold=6, edgeitems=2)

    first = [f"{shown(point)} -> {label} in round {round_}" for round_, point, label in oracle.mistakes[:_MOST_SHOWN]]
    if len(oracle.mistakes) > _MOST_SHOWN:
        first.append("...")
    return f"; it erred on {', '.join(first)}"
