"""An estimate that is near the mean of any law of variance at most 1."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from impl.laws import Law, Part
from properties.engine.calling import Margin, at_most
from properties.engine.promise import Promise
from properties.models.games.limit import Formula, Limit
from properties.models.games.sizes import Sizes
from properties.models.means.samples import AboutTheMean, Draws, Settings
from properties.models.means.unlucky import Unlucky, WhenUnlucky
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
                WhenUnlucky(
                    f"{text}, on samples that hold rare large values",
                    [with_extremes(st.sampled_from(cases), first)],
                    judge,
                )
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


def _with_outliers(radii: dict[tuple[int, float], float]) -> list[Unlucky]:
    """Those that are likelier than delta."""
    found = []
    for ((n, delta), radius), count, push, side in product(radii.items(), _OUTLIERS, _PUSHES, (1, -1)):
        # An outlier has the chance 1/distance^2, so the plain mean errs by share * distance - 1/distance.
        share, error = count / n, push * radius
        distance = (error + math.sqrt(error**2 + 4 * share)) / (2 * share)
        if count <= n and distance > 1:
            case = Unlucky(n, delta, coin(distance**-2).moved(0, side * distance), count, count)
            if case.chance > 1.01 * delta:
                found.append(case)
    return found
