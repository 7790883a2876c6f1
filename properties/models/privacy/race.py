"""Finds the pair of inputs and the event that show the greatest loss, by dropping pairs as it adds runs.

It may be as greedy as it likes, because it decides nothing.
"""

import math
from collections.abc import Iterator

import numpy as np

from impl.points import Array
from properties.engine.calling import Misuse
from properties.models.privacy.comparison import Leak
from properties.models.privacy.events import Event
from properties.models.privacy.learning import EventLearner
from properties.models.privacy.limits import Closeness, moved, shown_loss, strength
from properties.models.privacy.mechanism import Mechanism

_DOUBT = 2.2  # standard deviations of each chance, which few of a pair's events stray beyond by luck
_KEPT_EVENTS = 6
_FIRST_RUNS, _LEAST_RUNS = 64, 24
_LEARNING = 60.0  # its work, apart from that for each run
_MOST_LEARNED_CELLS = 2**23
# For each profile's depth, and then for a replay.
_WORK = (5_000, 40_000, 400_000, 40_000)
_RUNS_IF_SLOW = (1_500, 6_000, 60_000, 6_000)  # for which a slow mechanism gets more work, and it always gets a sixth
_MOST_RUNS = (3e6, 5e7, 5e8, 5e7)


class Rival:
    """A pair of inputs. Each round's runs first test the events so far, and then suggest new ones."""

    def __init__(self, mechanism: Mechanism, places: tuple[int, int], delta: float) -> None:
        self.places, self._mechanism, self._delta = places, mechanism, delta
        self.events: list[Event] = []
        self._hits, self._runs = np.zeros((2, 0)), np.zeros(0)
        self._guesses: list[Event] = []

    def run(self, runs: int, *, learns: bool = True) -> None:
        kept = np.argsort(-self._losses(_DOUBT).max(axis=0), kind="stable")[:_KEPT_EVENTS]
        self.events = [*(self.events[place] for place in kept), *self._guesses]
        self._hits = np.pad(self._hits[:, kept], ((0, 0), (0, len(self._guesses))))
        self._runs = np.pad(self._runs[kept], (0, len(self._guesses))) + runs
        learner, cells = None, 0
        for size in self._mechanism.sizes(runs):
            one, other = (self._mechanism.hasty(place, size) for place in self.places)
            self._hits += [[event.hits(outputs) for event in self.events] for outputs in (one, other)]
            if learns and learner is None:
                learner = EventLearner(one, other, self._delta)
            elif learner and (cells := cells + size * len(one.columns)) < _MOST_LEARNED_CELLS:
                learner.add(one, other)
        self._guesses = learner.events() if learner else []

    @property
    def loss(self) -> float:
        return float(self._losses(_DOUBT).max(initial=-math.inf))

    def greatest(self, deviations: float) -> Leak | None:
        """By the loss that it shows."""
        return self._best(self._losses(deviations))

    def strongest(self, limit: Closeness, deviations: float) -> Leak | None:
        """By how soon trials would show that it breaks this limit."""
        likelier, rarer = moved(self._hits, self._runs, -deviations), moved(self._hits[::-1], self._runs, deviations)
        return self._best(strength(likelier, rarer, *limit.at(1)))

    def plain_leak(self, limit: Closeness) -> Leak | None:
        """One that is sure, or gross and nearly sure, and so need not wait for the end of the race."""
        for deviations, least in ((3.0, 0.0), (2.0, 0.04)):
            if (leak := self.strongest(limit, deviations)) and leak.strength > least:
                return leak
        return None

    def certain(self) -> Leak | None:
        """An event that has happened in every run on one input, and in none on the other."""
        leak = self._best((self._hits - self._hits[::-1]) / self._runs)
        return leak if leak and leak.strength == 1 else None

    def _losses(self, deviations: float) -> Array:
        return shown_loss(self._hits, self._hits[::-1], self._runs, deviations, self._delta)

    def _best(self, merits: Array) -> Leak | None:
        if not self.events:
            return None
        side, event = np.unravel_index(merits.argmax(), merits.shape)
        return Leak(self.places[side], self.places[1 - side], self.events[event], float(merits[side, event]))


def work_on(mechanism: Mechanism, depth: int, times: float = 1) -> float:
    work = min(times * _WORK[depth], _MOST_RUNS[depth] * mechanism.cost)
    enough = _RUNS_IF_SLOW[depth] * mechanism.cost
    return max(work, min(enough, 3 * _WORK[depth]), enough / 6)


def race(mechanism: Mechanism, delta: float, work: float) -> Iterator[Rival]:
    """Gives each pair after each of its rounds, and so the winner last. Inputs 2k and 2k + 1 are a pair."""
    rivals = [Rival(mechanism, (place, place + 1), delta) for place in range(0, len(mechanism.inputs), 2)]
    share = work / (math.ceil(math.log2(len(rivals))) + 3)

    def runs(rival: Rival, times: float = 1) -> int:
        mechanism.focus(rival.places)
        return max(int(times * share / (2 * len(rivals) * mechanism.cost)), _LEAST_RUNS)

    rivals = sorted(rivals, key=runs, reverse=True)  # the cheap first
    # A gross leak shows in a few runs: half to learn its event, and half to test it.
    for rival in rivals:
        for _ in range(2):
            rival.run(min(_FIRST_RUNS, runs(rival, 0.5)))
        yield rival
    for rival in rivals:
        if runs(rival) > 100 * _FIRST_RUNS and share / len(rivals) > 4 * _LEARNING:
            rival.run(16 * _FIRST_RUNS)
            rival.run(16 * _FIRST_RUNS)
            yield rival
    for rival in rivals:
        if (size := runs(rival, 0.7)) > _FIRST_RUNS:
            rival.run(size)
    while True:
        for rival in rivals:
            rival.run(runs(rival))
            yield rival
        if len(rivals) == 1:
            break
        rivals = sorted(rivals, key=lambda rival: -rival.loss)[: math.ceil(len(rivals) / 2)]
    rivals[0].run(runs(rivals[0]), learns=False)
    if not rivals[0].events and mechanism.reader.never_repeats:
        raise Misuse(
            "the mechanism's outputs hold no numbers and never repeat, so no event can be tested. Return the numbers "
            "themselves, such as a model's coefficients"
        )
    yield rivals[0]
