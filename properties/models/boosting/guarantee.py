"""A booster's training error, against weak learners that are as unhelpful as their edge allows."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from impl.models.boosting import WeakLearner, WeakOracle
from properties.models.games.limit import Formula, Limit
from properties.models.games.promise import EveryGame
from properties.models.games.sizes import Sizes, SizeSpan
from properties.search.branches import with_extremes
from properties.strategies.choices import SEEDS, pick
from properties.strategies.given import given_ranges

_VICTIMS: list[Any] = ["first", "lightest", "heaviest", "most missed", "random", "tied"]


@dataclass(frozen=True, eq=False)
class Boosting:
    """The subject's vote errs on at most the share `bound` of m training examples: a formula in T, gamma and m.

    The subject `(task, oracle, rng)` may call `oracle.weak(weights)` up to T = `task.rounds` times, with a distribution
    over the examples. It gets predictions, -1 or 1 like `task.labels`, of weighted error at most 1/2 - `task.gamma`.
    It returns the weight of each of these hypotheses in its vote.
    """

    bound: Formula
    _: KW_ONLY
    rounds: Sizes = (1, 1_000)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self, rounds="T")

    def promises(self) -> list[EveryGame]:
        limit = Limit(self.bound, ("T", "gamma", "m"))
        learners = limit.where_defined(_families(SizeSpan.of("rounds", self.rounds, most=10**5)))
        return [
            EveryGame("training error", limit, learners, WeakOracle, WeakOracle.training_error, lambda _: "", _cost)
        ]


def _families(rounds: SizeSpan) -> list[SearchStrategy[WeakLearner]]:
    @st.composite
    def learners(draw: DrawFn) -> WeakLearner:
        gamma = pick(draw, [0.25, 0.1, 0.2, 0.3, 0.4, 0.05])
        # With fewer examples, the weak learner may have to be flawless.
        fewest = math.floor(1 / (0.5 - gamma)) + 2
        examples = draw(st.integers(fewest, 20) | st.integers(fewest, 200))
        settings = pick(draw, _VICTIMS), pick(draw, [0, 0, 0.3, 1]), draw(SEEDS)
        return WeakLearner(draw(rounds.up_to(4, 12, 40, 150)), examples, gamma, *settings)

    largest = [(10, 5_000, 0.3), (40, 2_000, 0.25), (300, 300, 0.1), (rounds.high, 50, 0.05)]
    victims: list[Any] = ["lightest", "most missed"]
    extremes = [WeakLearner(rounds.nearest(T), m, gamma, one) for T, m, gamma in largest for one in victims]
    # The usual bound is just below 1/m here, so that a single example left behind breaks it.
    extremes += [WeakLearner(rounds.nearest(T), 5_000, gamma, "tied") for T, gamma in [(49, 0.3), (109, 0.2)]]
    return [with_extremes(learners(), extremes)]


def _cost(learner: WeakLearner) -> float:
    return 2 + learner.rounds * (0.5 + learner.examples / 400)
