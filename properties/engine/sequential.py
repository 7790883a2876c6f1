"""Tests of a failure probability that stay valid wherever they are stopped.

Evidence is a mixture of likelihood ratios against p = allowed. While the side it argues against is true, it is
a nonnegative supermartingale starting at 1, so by Ville's inequality it ever reaches 1/level with chance <= level.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from impl.points import Array

_LOWER_RATES = {0.1: 1 / 8, 0.5: 1 / 8, 0.75: 1 / 8, 0.9: 1 / 8}  # times `allowed`; the other half is on p = 0


@dataclass(frozen=True)
class SequentialTest:
    allowed: float

    def __post_init__(self) -> None:
        if not 0 < self.allowed < 1:
            raise ValueError(f"the allowed failure rate must lie in (0, 1), not {self.allowed}")

    def log_evidence_above(self, failures: int, trials: int) -> float:
        """Evidence that the failure probability exceeds `allowed`."""
        log_odds, per_trial = self._higher_rates
        return float(np.logaddexp.reduce(failures * log_odds + trials * per_trial)) - math.log(len(log_odds))

    def log_evidence_below(self, failures: int, trials: int) -> float:
        """Evidence that the failure probability is less than `allowed`."""
        survive, successes = math.log1p(-self.allowed), trials - failures
        terms = [
            math.log(weight) + failures * math.log(share) + successes * (math.log1p(-share * self.allowed) - survive)
            for share, weight in _LOWER_RATES.items()
        ]
        if not failures:
            terms.append(math.log(1 / 2) - successes * survive)
        return float(np.logaddexp.reduce(terms))

    def trials_to_certify(self, level: float) -> float:
        """Enough trials to certify at this level a subject that never fails."""
        return math.log(2 / level) / -math.log1p(-self.allowed)

    @cached_property
    def _higher_rates(self) -> tuple[Array, Array]:
        """Alternatives whose odds are 1.1 times the allowed odds, and on up to nearly certain failure."""
        doublings = np.arange(1, math.ceil(-math.log2(self.allowed)) + 7)
        log_odds = np.concatenate([np.log([1.1, 1.25, 1.5]), doublings * math.log(2)])
        return log_odds, -np.logaddexp(math.log1p(-self.allowed), math.log(self.allowed) + log_odds)


def interval(failures: int, trials: int, level: float = 0.01) -> tuple[float, float]:
    """A confidence interval that holds at all stopping times: the rates not rejected by a uniform mixture."""
    successes = trials - failures
    mixture = math.lgamma(failures + 1) + math.lgamma(successes + 1) - math.lgamma(trials + 2)

    def end(outside: float) -> float:
        inside = failures / trials
        for _ in range(60):
            p = (inside + outside) / 2
            if 0 < p < 1 and failures * math.log(p) + successes * math.log1p(-p) > mixture + math.log(level):
                inside = p
            else:
                outside = p
        return outside

    return (end(0.0), end(1.0)) if trials else (0.0, 1.0)
