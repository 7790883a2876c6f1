"""A confidence interval for a mean, at one time or at all times."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from impl.laws import Law, Part
from impl.points import Array
from properties.engine.calling import Margin, Misuse, called, guarded
from properties.engine.promise import Experiment, Promise, Subject
from properties.engine.streams import Streams
from properties.models.games.sizes import Sizes
from properties.models.means.hindsight import require_no_hindsight
from properties.models.means.samples import EXPECTED, AboutTheMean, Draws, Settings
from properties.models.means.unlucky import Unlucky, WhenUnlucky
from properties.models.reported.intervals import ends
from properties.search.branches import listed, with_extremes
from properties.storage.source import GENERATES
from properties.strategies import real_laws
from properties.strategies.given import given_ranges
from properties.strategies.ranges import Range, nearest

# A pass must settle these, so an interval that misses a little too often gets the many trials that show it. Skew is
# what approximations get wrong, and a round mean would favour a bound that is rounded up to a grid.
_SETTLED = (real_laws.coin(0.1013), real_laws.coin(1 - 0.1013))
_LEAST_SETTLED = 0.01  # a delta


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanInterval:
    """With probability at least 1 - delta, the interval that the subject reports holds the mean.

    The subject `(x, delta)` gets an array of n independent draws, and returns an upper bound or a pair (low, high).
    If `anytime`, each end is an array with an entry for each draw, and all n intervals must hold the mean at once.
    None may depend on later draws. The laws are those on [0, 1], unless `laws` gives a strategy or a list.
    """

    n: Sizes = (2, 10_000)
    delta: Range = (1e-6, 0.2)
    anytime: bool = False
    laws: SearchStrategy[Law] | list[Law] | None = field(default=None, metadata=GENERATES)

    def __post_init__(self) -> None:
        is_list = isinstance(self.laws, list) and self.laws and all(isinstance(law, Law) for law in self.laws)
        if not (is_list or isinstance(self.laws, SearchStrategy | None)):
            raise ValueError(f"laws must be a strategy, such as strategies.laws(), or a list of Law: {self.laws!r:.80}")
        self.promises()

    def named_ranges(self) -> dict[str, list[float]]:
        return given_ranges(self)

    def promises(self) -> list[Promise]:
        settings = Settings.of(self.n, self.delta)
        if self.laws is None:
            laws = real_laws.laws(within=(0, 1))
            extremes = [st.just(Draws(n, delta, law)) for n, delta in settings.corners for law in _hard(n, delta)]
        elif isinstance(self.laws, list):
            laws = st.sampled_from(self.laws)
            extremes = [st.just(Draws(n, delta, law)) for n, delta in settings.corners for law in self.laws]
        else:
            laws = self.laws
            extremes = [st.builds(Draws, st.just(n), st.just(delta), laws) for n, delta in settings.corners]
        instances = [with_extremes(settings.draws_of(laws), extremes)]
        if self.laws is None and (delta := nearest(self.delta, 0.1)) >= _LEAST_SETTLED:
            instances += [listed(Draws(settings.sizes.nearest(100), delta, law)) for law in _SETTLED]
        whole = AboutTheMean("the interval holds the mean", instances, _at_the_end)
        if self.anytime:
            whole = _Anytime("every interval of the sequence holds the mean", instances, _at_all_times)
        if self.laws is not None:
            return [whole]
        return [whole, WhenUnlucky(f"{whole.text}, far in a tail", [_tails(settings)], whole.judge)]


def _tails(settings: Settings) -> SearchStrategy[Unlucky]:
    sizes = settings.sizes.up_to(10, 100, 1000, settings.sizes.high)
    shares = st.sampled_from([0, 0.001, 0.01, 0.1, 0.3, 0.5])
    usual = st.builds(_tail, sizes, st.sampled_from(settings.levels), shares, st.booleans())
    extremes = product(settings.corners, (0, 0.1, 0.48), (False, True))
    return with_extremes(usual, [st.builds(partial(_tail, *at, share, side)) for at, share, side in extremes])


def _tail(n: int, delta: float, share: float, mirrored: bool) -> Unlucky:
    """A coin that comes up on at most this share of the draws somewhat more often than delta, as in Clopper and
    Pearson's interval."""
    from scipy.special import bdtri  # slow to import

    most = int(share * n)
    law = real_laws.coin(min(float(bdtri(most, n, min(1.5 * delta, (1 + delta) / 2))), 1 - 1e-12))
    return Unlucky(n, delta, law.moved(1, -1) if mirrored else law, 0, most)


def _hard(n: int, delta: float) -> list[Law]:
    """The greatest variance, and a value so rare that it is missed somewhat more often than delta."""
    rare = real_laws.coin(1 - min(4 * delta, (1 + delta) / 2) ** (1 / n))
    return [real_laws.coin(0.5), Law((Part(1, "uniform"),)), rare, rare.moved(1, -1)]


def _at_the_end(draws: Draws) -> Callable[[Any], Margin]:
    holds = _holds(draws)
    return lambda output: holds(*np.array(ends(output))[:, None])


def _at_all_times(draws: Draws) -> Callable[[Any], Margin]:
    holds = _holds(draws)
    return lambda output: holds(*_sequences(output, draws.n))


def _sequences(output: Any, n: int) -> Array:
    """The lower ends and the upper ends."""
    wanted = f"an array of {n:,} upper bounds, or a pair (low, high) of such arrays"
    try:
        reported = np.array(output, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"it must report {wanted}, not {output!r:.80}") from None
    if reported.shape not in ((n,), (2, n)):
        raise ValueError(f"it must report {wanted}, not shape {reported.shape}")
    if np.isnan(reported).any():
        raise ValueError(f"it reported NaN after draw {np.isnan(reported).nonzero()[-1].min() + 1:,}")
    return reported if reported.ndim == 2 else np.array([np.full(n, -np.inf), reported])


class _Anytime(AboutTheMean):
    def experiment(self, subject: Subject, draws: Draws, seed: int) -> Experiment:
        def ends_on(x: Array) -> Array:
            return np.asarray(guarded(_sequences, called(subject, x, draws.delta, expected=EXPECTED), draws.n))

        trials = super().experiment(subject, draws, seed)
        require_no_hindsight(ends_on, draws, Streams(seed, "hindsight"))
        return trials


def _holds(draws: Draws) -> Callable[[Array, Array], Margin]:
    if not (isinstance(draws.law, Law) and np.isfinite(draws.law.mean)):
        raise Misuse(f"laws must give a Law with a finite mean, not {draws.law!r:.200}")
    mean, rounding = draws.law.mean, draws.rounding
    spread = np.sqrt(min(draws.law.variance, 1e300) / draws.n) + rounding

    def holds(low: Array, high: Array) -> Margin:
        room = float(min(mean - low.max(), high.min() - mean)) + rounding
        return Margin(good=True, nearness=1 / (1 + room / spread)) if room >= 0 else Margin(good=False, nearness=1.0)

    return holds
