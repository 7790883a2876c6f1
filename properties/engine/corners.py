"""Reaches a failure that needs many coins to fall the same way, and gives no sign of coming until they all have.

A corner is the event that each of a generator's first words is small, or that each is large. Its chance is known, and
the failure probability is at least that chance times the share of the trials in the corner that fail.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator

from properties.engine.promise import Experiment
from properties.engine.tape import Tape
from properties.engine.weighted import WeightedTest

_MOST_WORDS, _FAR = 200, 1 / 32  # the far corner, which is tried first, takes this share of each word's values
_CHANCES = (64, 8, 3, 1.5)  # times the allowed rate
_TRIES = 4


@dataclass(frozen=True, eq=False)
class Corner:
    tape: Tape
    track: int
    places: range
    chance: float
    large: bool
    least_weights = 8

    @property
    def how(self) -> str:
        side = "high" if self.large else "low"
        return f"trials in which {len(self.places)} random numbers were all {side}, as has chance {self.chance:.3g}"

    def weight(self, rng: Generator) -> float:
        return self.fails(rng) * float((self._values / 2**32) ** len(self.places))

    def fails(self, rng: Generator) -> float:
        words, small = (
            self.tape.random_words(1, rng),
            rng.integers(self._values, size=len(self.places), dtype=np.uint32),
        )
        words[0, self.track, self.places] = ~small if self.large else small
        return float(self.tape.play(words)[0][0])

    @property
    def _values(self) -> int:
        """How many of a word's values lie in the corner."""
        return max(1, int(2**32 * self.chance ** (1 / len(self.places))))


def corners(experiment: Experiment, tape: Tape, rng: Generator, effort: int) -> Iterator[Corner]:
    """The oracle's draws are left to tilting. A float is decided by every other word, and a small integer by each."""
    tape.take_over(experiment, [track for track in tape.probe(experiment) if track != "data"])
    for track, large in product(range(len(tape.tracks)), (False, True)):
        # A subject that tries until it succeeds draws most where it fails, so its words are counted there.
        if not Corner(tape, track, range(_MOST_WORDS), _FAR**_MOST_WORDS, large).fails(rng):
            continue
        for step in (2, 1) if 0 < (words := tape.words_read(track)) <= _MOST_WORDS else ():
            places = range(0, words, step)
            tried = [Corner(tape, track, places, min(times * experiment.allowed, 1), large) for times in _CHANCES]
            tests = [_tried(one, experiment.allowed, rng) for one in tried]
            if (best := max(tests, key=lambda test: test.log_evidence)).total > _TRIES * experiment.allowed:
                yield tried[tests.index(best)]


def _tried(corner: Corner, allowed: float, rng: Generator) -> WeightedTest:
    """Evidence ranks the corners, since one lucky failure in a wide corner would give it the greatest mean."""
    test = WeightedTest(allowed)
    for _ in range(_TRIES):
        test.add(corner.weight(rng))
    return test
