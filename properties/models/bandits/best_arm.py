"""Finding a nearly best arm within a budget of pulls."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.limits import require_within
from impl.models.bandits import BanditOracle, BestArmTask, Noise
from properties.engine.promise import Experiment, Promise, Subject
from properties.engine.streams import Streams
from properties.models.bandits.instances import Steady
from properties.models.bandits.playing import arms_of, cost_of
from properties.models.games.limit import Formula, Limit
from properties.models.games.promise import refereed
from properties.models.games.sizes import Sizes, SizeSpan
from properties.search.branches import listed, with_extremes
from properties.strategies.given import given_ranges
from properties.strategies.ranges import Range, grid, mostly_large, nearest

_PULL = 0.02  # its work, for a subject that pulls each arm many times in a row
_NOISES = ("coins", "coins", "coins", "no noise", "uniform noise", "coins on the best arm")
_MOST_SETTLED_PULLS = 10_000


@dataclass(frozen=True, eq=False)
class BestArm:
    """With probability at least 1 - delta, the subject returns an arm whose mean loss is within eps of the least.

    It reads `task.arms`, `task.eps` and `task.delta`, and may call `oracle.pull(arm)` up to `task.rounds` times. That
    is `pulls`, a formula in K, eps and delta, rounded up.
    """

    pulls: Formula
    _: KW_ONLY
    arms: Sizes = (2, 50)
    eps: Range = (0.1, 0.4)
    delta: Range = (0.01, 0.4)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self, arms="K")

    def promises(self) -> list[Promise]:
        limit, arms = Limit(self.pulls, ("K", "eps", "delta")), arms_of(self.arms)
        gaps, levels = grid(self.eps, "eps"), grid(self.delta, "delta")
        settings = (st.sampled_from(mostly_large(values)) for values in (gaps, levels))
        heights, noises = st.sampled_from([0.5, 0.0, 1.0]), st.sampled_from(_NOISES)
        usual = st.builds(NearTie, arms.up_to(2, 4, 10), *settings, st.booleans(), heights, noises)
        corners = [(arms.high, gaps[0], levels[0]), (arms.low, gaps[-1], levels[0]), (arms.low, gaps[0], levels[-1])]
        extremes = [NearTie(*corner, last, 0.5) for corner in dict.fromkeys(corners) for last in (True, False)]
        deltas = {delta for wanted in (0.4, 0.05) if (delta := nearest(self.delta, wanted)) >= 0.01}
        settled = [listed(tie) for delta in sorted(deltas) if (tie := _widest_affordable(limit, arms, self.eps, delta))]
        return [_NearlyBest(limit, [*limit.where_defined([with_extremes(usual, extremes)]), *settled])]


@dataclass(frozen=True)
class NearTie:
    """Arms, one of which beats the others by just over eps. At `height` 0 it never loses, and at 1 they always do."""

    count: int
    eps: float
    delta: float
    last_is_best: bool
    height: float
    noise: Noise = "coins"

    @property
    def arms(self) -> Steady:
        gap = min(1.001 * self.eps, 1)
        return Steady(
            self.count - 1 if self.last_is_best else 0, self.height * (1 - gap), self.height * (1 - gap) + gap
        )

    @property
    def parameters(self) -> dict[str, float]:
        return {"K": self.count, "eps": self.eps, "delta": self.delta}

    def __str__(self) -> str:
        return f"K = {self.count:,}, eps = {self.eps:g}, delta = {self.delta:g}; {self.arms}; {self.noise}"


def _widest_affordable(limit: Limit, arms: SizeSpan, eps: Range, delta: float) -> NearTie | None:
    """A pass must settle it, so that a subject that errs too often among many arms gets the trials it takes."""
    for share, wanted in product((1, 1 / 2, 1 / 4, 1 / 10), (0.2, 0.4)):
        tie = NearTie(arms.nearest(round(share * arms.high)), nearest(eps, wanted), delta, True, 0.5)
        with suppress(ValueError, ArithmeticError):
            if limit.at(tie.parameters) <= _MOST_SETTLED_PULLS:
                return tie
    return None


@dataclass(frozen=True)
class _NearlyBest(Promise):
    limit: Limit
    instances: Sequence[SearchStrategy[Any]]
    text: str = "the arm returned is within eps of the best"

    def experiment(self, subject: Subject, tie: NearTie, seed: int) -> Experiment:
        require_within("pulls", pulls := max(math.ceil(self.limit.at(tie.parameters)), 0), 10**6)
        task = BestArmTask(pulls, tie.count, tie.eps, tie.delta)
        schedule = tie.arms.schedule(task)

        def games(streams: Streams) -> Iterator[bool]:
            while True:
                oracle = BanditOracle(task, schedule, tie.noise, streams.data)
                yield refereed(subject, oracle, streams.subject, oracle.returned) != tie.arms.best

        return Experiment(tie.delta, games, cost_of(subject, task, _PULL))
