"""Unlucky samples of a law on two points. Failures on them alone may not exceed delta, which few trials can show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from impl.points import Array
from properties.engine.calling import Margin, called, judged
from properties.engine.promise import Experiment, Outcome, Promise, Subject, Units
from properties.engine.streams import Streams
from properties.models.means.samples import EXPECTED, Draws


@dataclass(frozen=True)
class Unlucky(Draws):
    """The samples in which the law's second point comes up from `least` to `most` times."""

    least: int
    most: int

    @cached_property
    def chances(self) -> Array:
        """Of each of those counts."""
        rate, counts = self.law.parts[1].weight, np.arange(self.most + 1)
        log_choices = np.append(0, np.log((self.n - counts[:-1]) / counts[1:]).cumsum())
        logarithms = log_choices + counts * np.log(rate) + (self.n - counts) * np.log1p(-rate)
        return np.asarray(np.exp(logarithms[self.least :]))

    @property
    def chance(self) -> float:
        return float(self.chances.sum())

    def __str__(self) -> str:
        times = f"just {self.most:,}" if self.least == self.most else f"{self.least:,} to {self.most:,}"
        return f"{super().__str__()}; the last comes up in {times} of the draws with chance {self.chance:.3g}"


@dataclass(frozen=True)
class WhenUnlucky(Promise):
    """Draws only those samples, which must together be likelier than delta."""

    text: str
    instances: Sequence[SearchStrategy[Any]]
    judge: Callable[[Draws], Callable[[Any], Margin]]
    share: float = 0.25
    refute_only: bool = True

    def experiment(self, subject: Subject, case: Unlucky, seed: int) -> Experiment:
        is_good, (usual, rare) = self.judge(case), (part.start for part in case.law.parts)
        cuts = case.chances.cumsum()[:-1] / case.chance

        def trials(streams: Streams) -> Iterator[Outcome]:
            while True:
                count, x = case.least + int(cuts.searchsorted(streams.data.random())), np.full(case.n, usual)
                x[streams.data.choice(case.n, count, replace=False)] = rare
                yield judged(is_good, called(subject, x, case.delta, expected=EXPECTED))

        units = Units("the chance of such a sample and a miss", 0, case.chance)
        return Experiment(case.delta / case.chance, trials, case.cost(subject), units=units)
