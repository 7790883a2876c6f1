"""A prediction interval, as conformal methods give: it must hold a new score with probability at least 1 - alpha."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.laws import Law, Part
from properties.engine.calling import called, declared_cost, guarded
from properties.engine.promise import Experiment, Promise, Subject, Trial, Units
from properties.engine.streams import Streams
from properties.models.games.sizes import Sizes, SizeSpan
from properties.models.reported.intervals import ends
from properties.search.branches import with_extremes
from properties.strategies.given import given_ranges
from properties.strategies.ranges import Range, grid
from properties.strategies.real_laws import laws

# Stored recipes number these. The last three have an atom beside a continuous part.
_LAWS = (
    Law((Part(1, "uniform"),)),
    Law((Part(1, "normal"),)),
    Law((Part(1, "Pareto", 1.0, tail=1.0),)),
    Law.on([0, 1, 2], [1 / 3] * 3),
    Law((Part(0.8, "uniform", 0.0, 0.8), Part(0.2, "atom", 0.8))),
    Law((Part(0.5, "atom", 0.5), Part(0.5, "uniform", 0.5, 0.5))),
    Law((Part(0.35, "uniform", 0.0, 0.35), Part(0.5, "atom", 0.6), Part(0.15, "uniform", 0.85, 0.15))),
)


@dataclass(frozen=True)
class Calibration:
    n: int
    alpha: float
    law: Law

    def __str__(self) -> str:
        return f"n = {self.n:,}, alpha = {self.alpha:g}; the scores are {self.law}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Coverage:
    """The subject `(scores, alpha)` gets n independent scores, and returns an upper threshold or a pair (low, high).

    One more score lies outside with probability at most alpha, over all n + 1 draws. The ends may be infinite.
    """

    n: Sizes = (1, 1_000)
    alpha: Range = (0.01, 0.4)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self)

    def promises(self) -> list[Promise]:
        sizes, levels = SizeSpan.of("n", self.n, most=10**6), grid(self.alpha, "alpha")
        usual, further = (
            st.builds(Calibration, sizes.up_to(10, 40, 200), st.sampled_from(levels), scores)
            for scores in (st.sampled_from(_LAWS), laws())
        )
        corners = [(n, alpha, law) for n in sizes for alpha in (levels[0], levels[-1]) for law in (_LAWS[0], _LAWS[3])]
        corners += [(sizes.nearest(200), alpha, law) for alpha in levels for law in _LAWS[4:]]
        return [_Covers([with_extremes(usual, [Calibration(*corner) for corner in dict.fromkeys(corners)]), further])]


@dataclass(frozen=True)
class _Covers(Promise):
    instances: Sequence[SearchStrategy[Any]]
    text: str = "a new score lies outside the interval with probability at most alpha"
    share: float = 0.25

    def experiment(self, subject: Subject, instance: Calibration, seed: int) -> Experiment:
        def trials(streams: Streams) -> Iterator[Trial]:
            """Each scores the exact mass outside the interval, which varies far less than a hit or a miss does."""
            while True:
                scores = instance.law.draw(instance.n, streams.data)
                low, high = guarded(ends, called(subject, scores, instance.alpha, expected="(scores, alpha)"))
                yield Trial(outside := 1 - instance.law.mass(low, high), outside / instance.alpha)

        cost = (declared_cost(subject, instance) or 1.5) + instance.n / 500
        return Experiment(instance.alpha, trials, cost, "alpha", units=Units("the chance of a miss"))
