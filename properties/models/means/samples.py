"""What the guarantees about a mean share: n draws of a law, at a level delta."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.laws import Law
from properties.engine.calling import Margin, called, declared_cost, judged
from properties.engine.promise import Experiment, Outcome, Promise, Subject
from properties.engine.streams import Streams
from properties.models.games.sizes import Sizes, SizeSpan
from properties.strategies.ranges import Range, grid, mostly_large

EXPECTED = "(x, delta)"


@dataclass(frozen=True)
class Draws:
    n: int
    delta: float
    law: Law

    @property
    def parameters(self) -> dict[str, float]:
        return {"n": self.n, "delta": self.delta}

    @property
    def rounding(self) -> float:
        """In a sum of the draws."""
        return 1e-12 * (1 + abs(self.law.mean))

    def cost(self, subject: Subject) -> float:
        return (declared_cost(subject, self) or 1) + self.n / 2000

    def __str__(self) -> str:
        return f"n = {self.n:,}, delta = {self.delta:g}; the mean is {self.law.mean:.8g}, of the law {self.law}"


@dataclass(frozen=True)
class Settings:
    sizes: SizeSpan
    levels: list[float]

    @classmethod
    def of(cls, n: Sizes, delta: Range) -> "Settings":
        return cls(SizeSpan.of("n", n, most=10**6), grid(delta, "delta"))

    @property
    def corners(self) -> list[tuple[int, float]]:
        return list(dict.fromkeys((n, delta) for n in self.sizes for delta in (self.levels[0], self.levels[-1])))

    def draws_of(self, laws: SearchStrategy[Law]) -> SearchStrategy[Draws]:
        sizes = self.sizes.up_to(10, 50, 300, 2 * self.sizes.low, 2000)
        return st.builds(Draws, sizes, st.sampled_from(mostly_large(self.levels)), laws)


@dataclass(frozen=True)
class AboutTheMean(Promise):
    """`judge(draws)` gives the function that says whether the subject's output is good."""

    text: str
    instances: Sequence[SearchStrategy[Any]]
    judge: Callable[[Draws], Callable[[Any], Margin]]

    def experiment(self, subject: Subject, draws: Draws, seed: int) -> Experiment:
        is_good = self.judge(draws)

        def trials(streams: Streams) -> Iterator[Outcome]:
            while True:
                x = draws.law.draw(draws.n, streams.data)
                yield judged(is_good, called(subject, x, draws.delta, expected=EXPECTED))

        return Experiment(draws.delta, trials, draws.cost(subject))
