"""An estimate that is near the mean of any law of variance at most 1."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.laws import Law, Part
from properties.engine.calling import Margin, at_most, called, judged
from properties.engine.promise import Experiment, Outcome, Promise, Subject, Units
from properties.engine.streams import Streams
from properties.models.games.limit import Formula, Limit
from properties.models.games.sizes import Sizes
from properties.models.means.samples import EXPECTED, AboutTheMean, Draws, Settings
from properties.search.branches import with_extremes
from properties.strategies.given import given_ranges
from properties.strategies.ranges import Range
from properties.strategies.real_laws import coin, laws, standardized, three_points

_OUTLIERS = (1, 2, 3, 4, 6, 9, 14, 20)
# How far the outliers move the plain mean, in radii. Half a radius is enough to move a median of means.
_PUSHES = (1.01, 0.51, 2.0, 0.7)


@dataclass(frozen=True, eq=False)
class MeanEstimation:
    """With probability at least 1 - delta, the estimate is within `radius`, a formula in n and delta, of the mean.

    The subject `(x, delta)` gets an array of n independent draws of a law of variance at most 1, and returns a number.
    """

    radius: Formula
    _: KW_ONLY
    n: Sizes = (200, 10_000)
    delta: Range = (1e-6, 0.1)

    def __post_init__(self) -> None:
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self)

    def promises(self) -> list[Promise]:
        limit, settings = Limit(self.radius, ("n", "delta")), Settings.of(self.n, self.delta)
        radii = _radii(limit, settings)
        plain = [standardized(Law((Part(1, "normal"),)), 1), standardized(coin(0.1), -3)]
        extremes = [Draws(n, delta, law) for n, delta in settings.corners for law in plain]
        extremes += [Draws(n, delta, three_points(1.01 * n * radius)) for (n, delta), radius in radii.items()]
        far = standardized(coin(0.5), 1e8 + 3)  # where single precision is off by more than the deviation
        extremes += [Draws(n, delta, far) for n, delta in settings.corners]
        usual = limit.where_defined([with_extremes(settings.draws_of(laws()), extremes)])
        text, judge = f"the estimate is within {limit.text} of the mean", partial(_within, limit)
        promises: list[Promise] = [AboutTheMean(text, usual, judge)]
        if cases := _with_outliers(radii):
            rarest = dict(list(radii))  # the levels decrease, so each n keeps its least delta
            first = [case for case in cases if case.delta == rarest[case.n]]
            promises.append(
                _DespiteOutliers(f"{text}, despite outliers", [with_extremes(st.sampled_from(cases), first)], judge)
            )
        return promises


def _radii(limit: Limit, settings: Settings) -> dict[tuple[int, float], float]:
    low, high = settings.sizes
    radii = {}
    for n, delta in product((low, math.isqrt(low * high), high), settings.levels):
        with suppress(ValueError, ArithmeticError):
            if 0 < (radius := limit.at({"n": n, "delta": delta})) < 1e9:
                radii[n, delta] = radius
    return radii


def _within(limit: Limit, draws: Draws) -> Callable[[Any], Margin]:
    radius = limit.at(draws.parameters) + draws.rounding

    def judge(output: Any) -> Margin:
        estimate = np.asarray(output)
        if estimate.size != 1 or estimate.dtype.kind not in "biuf" or math.isnan(estimate.item()):
            raise ValueError(f"it must return one number, not {output!r:.80}")
        return at_most(abs(estimate.item() - draws.law.mean), radius)

    return judge


@dataclass(frozen=True)
class Outliers(Draws):
    """The samples of a law on two points in which the second, the rare one, comes up exactly `count` times."""

    count: int
    push: float

    @property
    def chance(self) -> float:
        rate = self.law.parts[1].weight
        logarithm = self.count * math.log(rate) + (self.n - self.count) * math.log1p(-rate)
        return math.exp(math.log(math.comb(self.n, self.count)) + logarithm)

    def __str__(self) -> str:
        return f"{super().__str__()}; the last comes up in just {self.count} of the draws with chance {self.chance:.3g}"


def _with_outliers(radii: dict[tuple[int, float], float]) -> list[Outliers]:
    """Those that are likelier than delta."""
    found = []
    for ((n, delta), radius), count, push, side in product(radii.items(), _OUTLIERS, _PUSHES, (1, -1)):
        # An outlier has the chance 1/distance^2, so the plain mean errs by share * distance - 1/distance.
        share, error = count / n, push * radius
        distance = (error + math.sqrt(error**2 + 4 * share)) / (2 * share)
        if count <= n and distance > 1:
            case = Outliers(n, delta, coin(distance**-2).moved(0, side * distance), count, push)
            if case.chance > 1.01 * delta:
                found.append(case)
    return found


@dataclass(frozen=True)
class _DespiteOutliers(Promise):
    """Draws only those samples. Their failures alone may not exceed delta, and a few dozen trials show if they do."""

    text: str
    instances: Sequence[SearchStrategy[Any]]
    judge: Callable[[Draws], Callable[[Any], Margin]]
    share: float = 0.25
    refute_only: bool = True

    def experiment(self, subject: Subject, case: Outliers, seed: int) -> Experiment:
        is_good, (usual, rare) = self.judge(case), (part.start for part in case.law.parts)

        def trials(streams: Streams) -> Iterator[Outcome]:
            while True:
                x = np.full(case.n, usual)
                x[streams.data.choice(case.n, case.count, replace=False)] = rare
                yield judged(is_good, called(subject, x, case.delta, expected=EXPECTED))

        units = Units("the chance of such a sample and a miss", 0, case.chance)
        return Experiment(case.delta / case.chance, trials, case.cost(subject), units=units)
