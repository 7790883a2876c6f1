"""Differential privacy of any mechanism. A race between pairs of neighbours finds a leak, and fresh runs judge it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from properties.engine.attempt import Attempt
from properties.engine.profiles import PROFILES
from properties.engine.promise import ONE_INSTANCE, Experiment, Piloted, Promise, Subject
from properties.engine.streams import Streams
from properties.engine.tally import Tally
from properties.engine.watchdog import SecondsSpent, has_deadline
from properties.models.privacy.comparison import Leak, LeakTrials, Words, best_bound
from properties.models.privacy.events import Event
from properties.models.privacy.limits import PrivacyLimit, require_chance
from properties.models.privacy.mechanism import Mechanism, in_words
from properties.models.privacy.outputs import MOST_COLUMNS
from properties.models.privacy.pairs import Neighbours, Pairs, checked
from properties.models.privacy.race import race, work_on

_SUSPICIOUS = math.log(100)
_DEPTHS = range(len(PROFILES))  # a budget in seconds goes through them in turn, since half a search shows little


@dataclass(frozen=True, eq=False)
class DifferentialPrivacy:
    """`mechanism(data, rng)` makes no event likelier on an input than e^epsilon times on its neighbour, plus delta.

    `neighbours` is a list or a Hypothesis strategy of pairs of inputs, and both orders count. A mechanism that has a
    parameter `size` is asked for that many independent outputs at once, along the first axis.
    """

    epsilon: float
    neighbours: Neighbours
    delta: float = 0

    def __post_init__(self) -> None:
        if not (isinstance(self.epsilon, Real) and 0 <= self.epsilon < math.inf):
            raise ValueError(f"epsilon must be a finite number, not negative; got {self.epsilon!r:.80}")
        require_chance(self.delta, "delta")
        object.__setattr__(self, "neighbours", checked(self.neighbours))

    def promises(self) -> list[Promise]:
        return [_Private(PrivacyLimit(float(self.epsilon), float(self.delta)), [st.just(Pairs(self.neighbours))])]


@dataclass(frozen=True)
class _Private(Promise):
    limit: PrivacyLimit
    instances: Sequence[SearchStrategy[Any]]
    depth: int = 1
    _screened: list[LeakTrials] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    refute_only = True
    explores = False
    caveat = "privacy was tested on chosen neighbours, and not against floating-point or timing side channels"

    @property
    def text(self) -> str:  # type: ignore[override]
        epsilon, delta = self.limit.alpha, self.limit.beta
        return f"({epsilon:g}, {delta:g})-differentially private" if delta else f"{epsilon:g}-differentially private"

    def at_depth(self, depth: int) -> Self:
        return replace(self, depth=depth, _screened=[], _notes=[])

    def notes(self, attempts: Sequence[Attempt]) -> Iterable[str]:
        if not any(attempt.state == "refuted" for attempt in attempts):
            yield from self._notes
            yield from best_bound(self._screened)

    def experiment(self, subject: Subject, instance: Any, seed: int) -> Experiment:
        pairs = instance if isinstance(instance, Pairs) else Pairs(checked([instance]))
        mechanism = Mechanism(subject, pairs.inputs(seed, self.depth), seed)
        finished = None
        try:
            for depth in _DEPTHS if has_deadline() and self.depth != ONE_INSTANCE else [self.depth]:
                finished, is_suspicious = self._searched(mechanism, depth, seed)
                if is_suspicious:
                    culprit = tuple(mechanism.inputs[place] for place in (finished.leak.likelier, finished.leak.rarer))
                    return finished.experiment(mechanism.fresh_cost, Piloted(mechanism.runs, True, culprit=culprit))
        except SecondsSpent:
            if finished is None:
                raise
            self._notes.append(f"the time was enough to finish the search of the profile {[*PROFILES][depth - 1]!r}")
        assert finished is not None
        self._notes.append(f"pairs of neighbours searched: {len(mechanism.inputs) // 2}")
        if mechanism.timed:
            declared = f"cost_per_run = {mechanism.timed:g}"
            self._notes.append(f"its runs were budgeted by the clock; declare {declared} for a seed to fix the verdict")
        if len(mechanism.reader.names) >= MOST_COLUMNS:
            self._notes.append(f"only the first {MOST_COLUMNS:,} parts of the outputs were read")
        return finished.experiment(mechanism.fresh_cost, Piloted(mechanism.runs, False))

    def _searched(self, mechanism: Mechanism, depth: int, seed: int) -> tuple[LeakTrials, bool]:
        """The first comparison that is suspicious, or else the last, and whether it is."""
        for leak, trials in self._leaks(mechanism, depth):
            likelier, rarer = (in_words(mechanism.inputs[place]) for place in (leak.likelier, leak.rarer))
            comparison = LeakTrials(mechanism.fresh, self.limit, leak, Words(likelier, rarer, "epsilon"))
            self._screened.append(comparison)
            if not trials or _is_suspicious(comparison, trials, Streams(seed, len(self._screened))):
                return comparison, True
        return comparison, False

    def _leaks(self, mechanism: Mechanism, depth: int) -> Iterator[tuple[Leak, int]]:
        """Each with the trials of its screen: those that seem sure on the way, and at the end the likeliest."""
        work = work_on(mechanism, depth)
        spare = work / 2
        for rival in race(mechanism, self.limit.beta, work):
            if spare > 0 and (leak := rival.plain_leak(self.limit)):
                trials = 100 + int(min(8 / leak.strength**2, work / 4 / mechanism.fresh_cost))
                spare -= trials * mechanism.fresh_cost
                yield leak, trials
        if leak := rival.certain():  # at a large epsilon no screen shows it, but it is no ground for a pass
            yield leak, 0
        leak = rival.strongest(self.limit, 1.4)
        leak = leak if leak and leak.strength > 0 else rival.greatest(2.0)
        yield leak or Leak(0, 1, Event(), 0.0), 100 + int(work / 2 / mechanism.fresh_cost) if leak else 1


def _is_suspicious(comparison: LeakTrials, trials: int, streams: Streams) -> bool:
    """A screen that is promising when its trials run out gets as many again."""
    tally = Tally(comparison.allowed, comparison.allowed)
    while tally.above() < _SUSPICIOUS:
        if tally.runs >= trials * (2 if tally.above() > 0 else 1):
            return False
        streams.renew()
        tally.add(comparison(streams, min(max(tally.runs // 2, 16), trials // 8 + 1, 2**18)).failures)
    return True
