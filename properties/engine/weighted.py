"""A test of a failure probability from weighted trials, valid wherever it is stopped.

A trial's weight is 0 if it succeeded, and otherwise its true chance over the chance with which it was run. Its mean is
then at most the failure probability p, whatever the trials were steered to. While p <= allowed, each product of
1 + bet (weight/allowed - 1) is a nonnegative supermartingale, so Ville's inequality applies to their average.

The mean can be far below p, when steering misses the failures. So this test can refute, and can never certify.
The tests in `sequential` take scores of at most 1, and spread their stake over all higher rates. Weights may exceed
1, and steering makes failures common, so these bets are few and large.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from properties.engine.sequential import Floats

_BETS = np.array([0.95, 0.5, 0.2, 0.05, 0.01])
_HOPELESS = math.log(0.1)


class WeightedTest:
    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self.weights: list[float] = []
        self.total = 0.0
        self._log_wealth = np.zeros(len(_BETS))

    def add(self, weight: float) -> None:
        self.weights.append(weight)
        self.total += weight
        self._log_wealth += np.log1p((weight / self.allowed - 1) * _BETS)

    @property
    def log_evidence(self) -> float:
        """That the failure probability exceeds `allowed`."""
        return _log_mean(self._log_wealth)

    @property
    def is_hopeless(self) -> bool:
        return self.total <= len(self.weights) * self.allowed or self.log_evidence < _HOPELESS


@dataclass(frozen=True)
class RareFailures:
    """What the trials behind a refutation were steered to, and a 99% lower confidence bound for the true rate."""

    how: str
    at_least: float


def at_least(weights: Sequence[float], allowed: float, level: float = 0.01) -> float:
    """A lower confidence bound for the failure probability: the greatest rate above `allowed` that is rejected."""
    rejected, kept = math.log(allowed), 0.0
    for _ in range(40):
        middle = (rejected + kept) / 2
        if _log_mean(_log_gains(weights, math.exp(middle))) >= -math.log(level):
            rejected = middle
        else:
            kept = middle
    return math.exp(rejected)


def _log_gains(weights: Sequence[float], allowed: float) -> Floats:
    return np.asarray(np.log1p(np.outer(np.divide(weights, allowed) - 1, _BETS)).sum(axis=0))


def _log_mean(logs: Floats) -> float:
    return float(np.logaddexp.reduce(logs)) - math.log(len(logs))
