"""A finite game: the adversary picks a world, the learner makes one observation and answers with an action."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from impl.limits import BLOCK, require_within
from impl.lower_bounds.enumeration import Observations
from impl.points import Array

MOST_STEPS = 2 * 10**9  # of one pass: actions times the (world, observation) pairs that can occur
MOST_CHOICES = 25 * 10**7  # actions times observations

_ROUNDING = Fraction(1, 2**52)  # twice that of one operation, which covers their compounding
_UNDERFLOW = Fraction(1, 2**1000)  # all the operations of a pass lose less than this, on costs of at most 1


@dataclass(frozen=True, eq=False)
class Costs:
    """An action is one choice for each of some parts, and costs the sum of `table[world, part, choice] / scale`."""

    table: Array  # of integers
    scale: int


@dataclass(frozen=True, eq=False)
class Policy:
    """A learner. It makes each part's choice with chances in proportion to `weights[groups[observation, part]]`."""

    groups: Array
    weights: Array

    @classmethod
    def listing(cls, weights: Array) -> "Policy":
        """From `weights[observation, part, choice]`."""
        observations, parts, choices = weights.shape
        return cls(np.arange(observations * parts).reshape(observations, parts), weights.reshape(-1, choices))


@dataclass(frozen=True)
class Enclosure:
    """No learner has a mean cost below `low` under `prior`, and `rule` costs at most `high`."""

    low: Fraction
    high: Fraction
    prior: Sequence[Fraction]
    rule: Policy


class Game:
    """The game in floats, with costs moved and scaled to lie in [0, 1]. `below` and `above` undo that.

    Every value here is built from sums, products and minima of numbers that are not negative. So in any order of
    summing, its relative error is at most that of the longest chain of roundings, which `slack` bounds.
    """

    def __init__(self, observations: Observations, costs: Costs) -> None:
        from scipy.sparse import csc_array  # slow to import

        worlds, parts, choices = costs.table.shape
        require_within("steps of enumeration", observations.total * parts * choices, MOST_STEPS)
        require_within("pairs of a sample and an action", len(observations) * parts * choices, MOST_CHOICES)
        least = int(costs.table.min())
        spread = max(int(costs.table.max()) - least, 1) * parts
        self.costs: Array = np.asarray((costs.table - least) / spread, dtype=np.float64)
        self._offset, self._unit = Fraction(least * parts, costs.scale), Fraction(spread, costs.scale)
        rows, weights, _ = zip(*observations.in_floats(), strict=True)
        entries = np.concatenate(weights), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        self.chances: Any = csc_array(entries, shape=(len(observations), worlds)).tocsr()
        self.chances.sum_duplicates()
        chain = observations.roundings + len(observations.labeled) + len(observations) * parts + worlds
        self.slack = (chain + 3 * parts * choices + 16) * _ROUNDING

    def below(self, value: float) -> Fraction:
        """At most the true cost that was computed as this value."""
        return self._offset + self._unit * _short(max(Fraction(value) * (1 - self.slack) - _UNDERFLOW, Fraction(0)), -1)

    def above(self, value: float) -> Fraction:
        return self._offset + self._unit * _short(Fraction(value) * (1 + self.slack) + _UNDERFLOW, 1)

    def posteriors(self, prior: Array) -> Iterator[tuple[Any, Array]]:
        """Block by block: the chances of some observations, and the cost of each choice on each, times its chance."""
        weighted = prior[:, None] * self.costs.reshape(len(prior), -1)
        for block in self._blocks:
            yield block, (block @ weighted).reshape(-1, *self.costs.shape[1:])

    def best_response(self, prior: Array) -> tuple[float, Array]:
        """The least mean cost under this prior, and choices that reach it."""
        value, choices = 0.0, []
        for _, posterior in self.posteriors(prior):
            choices.append(posterior.argmin(axis=2))
            value += np.take_along_axis(posterior, choices[-1][..., None], 2).sum()
        return value, np.concatenate(choices)

    def even_response(self, prior: Array) -> tuple[float, Array, Policy]:
        """The same value, each world's cost, and the rule, for a learner that splits ties evenly."""
        value, spent, ties = 0.0, np.zeros(len(prior)), []
        for block, posterior in self.posteriors(prior):
            least = posterior.min(axis=2, keepdims=True)
            ties.append(posterior <= least * (1 + 1e-11))
            value += least.sum()
            spent += self.spent(block, ties[-1])
        return value, spent, Policy.listing(np.concatenate(ties))

    def spent(self, chances: Any, weights: Array) -> Array:
        """Each world's cost on these observations, for choices in proportion to `weights[observation, part]`."""
        shares = (weights / weights.sum(axis=2, keepdims=True)).reshape(len(weights), -1)
        return np.asarray(((chances.T @ shares) * self.costs.reshape(len(self.costs), -1)).sum(axis=1))

    @cached_property
    def _blocks(self) -> list[Any]:
        count, worlds = self.chances.shape
        step = max(BLOCK // 8 // self.costs[0].size, worlds)
        dense = 3 * self.chances.nnz >= count * worlds
        whole = self.chances.toarray() if dense else self.chances
        return [whole[start : start + step] for start in range(0, count, step)]


def as_prior(weights: Array) -> list[Fraction]:
    """Fractions in these proportions, or else equal ones, that sum to one. `Game.slack` allows for their rounding."""
    masses = list(map(Fraction, weights.tolist() if weights.any() else [1] * len(weights)))
    total = sum(masses)
    return [mass / total for mass in masses]


def _short(value: Fraction, way: int) -> Fraction:
    """The next float in this direction, so that the fraction stays short."""
    return Fraction(np.nextafter(float(value), way * np.inf)) if value else value
