"""What the trials of one instance have shown so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from properties.engine.sequential import Floats, Rivals, higher_rates, lower_rates

_MOST_GROUPS = 256  # of a batch. The mean of a group of scores is a score too, and has the same expectation.
# The logarithms of how common it is for a true bound to be met exactly, as many tests are, and to have room to spare.
_TIGHT, _LOOSE = math.log(1 / 16), math.log(15 / 16)
_ALWAYS = 1e-9  # stands in for an allowed rate of 0, in guessing where to look


class Outlook(NamedTuple):
    """A guess, which steers the search and decides nothing."""

    log_odds: float  # by how much the trials favour a fault over none
    speed: float  # if there is a fault, the chance that one more trial exposes it


@dataclass(slots=True)
class Tally:
    """Evidence is weighed that the mean score is above `allowed`, and that it is below `tolerated`."""

    allowed: float = 0.0
    tolerated: float = 0.0
    by_batch: bool = False  # a batch's mean is one score, so that its results need not be independent
    runs: int = 0  # with the trials that said nothing
    trials: int = 0
    failures: float = 0  # the sum of the scores
    _ones: float = 0
    _zeros: float = 0
    _between: tuple[Floats, Floats] | None = None  # the log ratios of all other scores, against and for the subject

    def add(self, scores: Sequence[float | None] | Floats) -> None:
        self.runs += len(scores)
        if isinstance(scores, np.ndarray):
            self._add_many(scores)
            return
        said = [score for score in scores if score is not None]
        ones, zeros = said.count(1), said.count(0)
        if ones + zeros < len(said):
            self._add_many(np.array(said, dtype=np.float64))
        else:
            self.trials, self.failures = self.trials + len(said), self.failures + ones
            self._ones, self._zeros = self._ones + ones, self._zeros + zeros

    def above(self) -> float:
        """The logarithm of the evidence."""
        return self._evidence()[0]

    def below(self) -> float:
        return self._evidence()[1]

    def outlook(self) -> Outlook:
        """As if each score were 0 or 1. The evidence counts a batch by its groups, and would hope for too long."""
        return _outlook(self.allowed or _ALWAYS, self.tolerated or _ALWAYS, self.failures, self.trials)

    def _evidence(self) -> tuple[float, float]:
        if self._between is None:
            return _weighed_whole(self.allowed, self.tolerated, self._ones, self._zeros, None)
        return _weighed(self.allowed, self.tolerated, self._ones, self._zeros, self._between)

    def _add_many(self, scores: Floats) -> None:
        self.trials += len(scores)
        total = int(np.count_nonzero(scores)) if scores.dtype == bool else float(scores.sum())
        self.failures += total
        if self.by_batch:
            scores = np.array([min(total / len(scores), 1)])
        elif scores.dtype == bool:
            self._ones, self._zeros = self._ones + total, self._zeros + len(scores) - total
            return
        elif (each := len(scores) // _MOST_GROUPS) > 1:
            scores = scores[: each * _MOST_GROUPS].reshape(each, _MOST_GROUPS).mean(axis=0)
        self._ones += int(np.count_nonzero(scores == 1))
        self._zeros += int(np.count_nonzero(scores == 0))
        if self.allowed and len(inner := scores[(scores > 0) & (scores < 1)]):
            sides = higher_rates(self.allowed), lower_rates(self.tolerated)
            above, below = (rivals.log_ratios(inner).sum(axis=0) for rivals in sides)
            before = self._between or (0.0, 0.0)
            self._between = above + before[0], below + before[1]


def _weighed(
    allowed: float, tolerated: float, ones: float, zeros: float, between: tuple[Floats, Floats] | None
) -> tuple[float, float]:
    if not allowed:
        return -math.inf, -math.inf
    against, favour = between or (0.0, 0.0)
    above = higher_rates(allowed).log_evidence(ones, ones + zeros, against)
    return above, lower_rates(tolerated).log_evidence(ones, ones + zeros, favour)


_weighed_whole = lru_cache(maxsize=2**14)(_weighed)  # most instances get a trial or two, and never fail


@lru_cache(maxsize=2**14)
def _outlook(allowed: float, tolerated: float, failures: float, trials: int) -> Outlook:
    higher, (likelihood, speeds) = higher_rates(allowed), _faults(allowed)
    faults = likelihood + failures * higher.failure + (trials - failures) * higher.success
    any_fault = float(np.logaddexp.reduce(faults))
    no_fault = float(np.logaddexp(_LOOSE + lower_rates(tolerated).log_evidence(failures, trials), _TIGHT))
    return Outlook(any_fault - no_fault, float(np.exp(faults - any_fault) @ speeds))


@lru_cache(maxsize=1024)
def _faults(allowed: float) -> tuple[Floats, Floats]:
    """For each higher rate, the log of how common such a fault is, and one over the trials that it takes to show.

    Faults that are slight, gross and in between are taken to be equally common.
    """
    rivals: Rivals = higher_rates(allowed)
    rates = allowed * np.exp(rivals.failure)
    slight = rivals.failure - rivals.success <= math.log(4.5)
    kinds, weights = np.where(slight, 0, np.where(rates > 0.5, 2, 1)), np.exp(rivals.weights)
    weights /= np.bincount(kinds, weights)[kinds]
    divergences = np.maximum(rates * rivals.failure + (1 - rates) * rivals.success, 1e-300)
    return np.log(weights / weights.sum()), 1 / (1 / rates + 2 / divergences)


@dataclass(slots=True)
class Margins:
    """How near the trials came to failing."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, nearness: Sequence[float] | Floats) -> None:
        self.count += len(nearness)
        if isinstance(nearness, np.ndarray):
            self.total += float(nearness.sum())
            self.squares += float(np.einsum("i,i", nearness, nearness))
        else:
            self.total += sum(nearness)
            self.squares += sum(one * one for one in nearness)

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.0

    @property
    def deviations_to_failure(self) -> float:
        variance = self.squares / self.count - self.mean**2 if self.count else 0.0
        return (1 - self.mean) / math.sqrt(variance) if variance > 1e-12 * (1 + self.mean**2) else math.inf
