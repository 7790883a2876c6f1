"""Where to put the next trials when looking for a crossing: the continual reassessment method of dose finding.

Near its crossing a failure rate is modelled as delta * exp(slope * (position - crossing)), between a floor and a
ceiling. The model only steers trials and gives a point estimate. No interval rests on it.
"""

from itertools import product

import numpy as np

from impl.points import Array

_SLOPES = {0.7: 4, 1: 8, 1.5: 8, 2.5: 8, 4: 6, 7: 3, 32: 1, 512: 2}  # with their prior weights
_FLOORS = {0.01: 3, 0.5: 1}  # times delta
_CEILINGS = {0.15: 1, 0.98: 20}  # of the way from delta to 1


class Belief:
    """A belief about the crossing, on a grid of positions, which starts out near `start`."""

    def __init__(self, allowed: float, grid: Array, start: float, spread: float) -> None:
        self._grid = grid
        slope, floor, ceiling = np.array(list(product(_SLOPES, _FLOORS, _CEILINGS))).T[:, :, None]
        # Tabulated once by distance in grid steps, so that an update is a slice and a sum.
        distances = (grid[1] - grid[0]) * np.arange(len(grid) - 1, -len(grid), -1)
        rates = np.clip(
            allowed * np.exp(np.minimum(slope * distances, 50)), floor * allowed, allowed + ceiling * (1 - allowed)
        )
        self._log_failure, self._log_success = np.log(rates), np.log1p(-rates)
        priors = np.prod(list(product(_SLOPES.values(), _FLOORS.values(), _CEILINGS.values())), axis=1)
        self._log_weights = np.log(priors)[:, None] - abs(grid - start) / spread

    def add(self, position: float, failures: int, trials: int) -> None:
        size = len(self._grid)
        first = size - 1 - int(abs(self._grid - position).argmin())
        at = np.s_[:, first : first + size]
        self._log_weights += failures * self._log_failure[at] + (trials - failures) * self._log_success[at]

    def quantiles(self, *shares: float) -> list[float]:
        weights = np.exp(np.maximum(self._log_weights - self._log_weights.max(), -50)).sum(axis=0).cumsum()
        return [float(self._grid[weights.searchsorted(share * weights[-1])]) for share in shares]
