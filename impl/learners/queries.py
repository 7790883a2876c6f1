"""Learners that see the data only through statistical queries."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Protocol

import numpy as np

from impl.checks import settle_counts
from impl.classes.discrete import Conjunction
from impl.hypotheses import Hypothesis
from impl.points import Array
from impl.queries import Query, Statistic

_ROUNDING = 1e-12


class QueryLearner(Protocol):
    def __call__(self, query: Query, eps: float, /) -> Hypothesis:
        """Deterministic. On realizable data the risk is at most eps; on any answers it returns some hypothesis."""

    def queries(self, eps: float, /) -> int:
        """The most queries that it makes."""

    def tolerance(self, eps: float, /) -> float:
        """The greatest error in the answers that it can bear."""


@dataclass(frozen=True)
class ConjunctionLearner:
    """Keeps each literal that is rarely false on a positive example (Kearns 1998).

    A literal of the target is never false there, and any other that is kept costs at most its share of eps.
    """

    variables: int
    monotone: bool = field(default=False, kw_only=True)
    largest_loss: float = field(default=1.0, kw_only=True)

    def __post_init__(self) -> None:
        settle_counts(self, "variables")

    def __call__(self, query: Query, eps: float) -> Hypothesis:
        rarely = -1 + self.tolerance(eps) + _ROUNDING
        return _conjunction(self.variables, tuple(query(statistic) <= rarely for statistic in self._statistics))

    def queries(self, eps: float) -> int:
        return len(self._statistics)

    def tolerance(self, eps: float) -> float:
        return eps / (len(self._statistics) * self.largest_loss)

    @cached_property
    def _statistics(self) -> list[Statistic]:
        values = (1,) if self.monotone else (1, 0)
        return [partial(_contradicts, variable, value) for value in values for variable in range(self.variables)]


def _contradicts(variable: int, value: int, points: Array, labels: Array) -> Array:
    return np.where((labels == 1) & (points[:, variable] != value), 1.0, -1.0)


@lru_cache(maxsize=4096)  # equal outputs are then one object, whose risk is queried once
def _conjunction(variables: int, kept: tuple[bool, ...]) -> Conjunction:
    ones, zeros = np.pad(kept, (0, 2 * variables - len(kept))).reshape(2, variables)
    return Conjunction(ones, zeros)
