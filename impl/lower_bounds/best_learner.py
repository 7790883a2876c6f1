"""The solution of a game, as a learner that can be run."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.limits import MOST_DRAWS, require_within
from impl.lower_bounds.actions import Actions
from impl.lower_bounds.enumeration import Observations
from impl.lower_bounds.game import Policy
from impl.oracles import Oracle
from impl.points import Array, hashable
from impl.samples import Sample
from impl.task import Task

_MOST_ANSWERS = 10**5


@dataclass(frozen=True, eq=False)
class BestLearner:
    """Call it on a sample, or as a reduction `(task, oracle, rng)`. Without `rng` it tosses its own seeded coins."""

    _observations: Observations = field(repr=False)
    _actions: Actions = field(repr=False)
    _rule: Policy = field(repr=False)
    _coins: Generator = field(default_factory=lambda: np.random.default_rng(0), repr=False)

    def __call__(
        self, given: Any, oracle: Oracle | None = None, rng: Generator | None = None, *, public: Any = None
    ) -> Any:
        if isinstance(oracle, Generator):
            raise ValueError("pass the generator by name, as learner(sample, rng=rng)")
        if oracle is not None:
            seen = self._observations
            given = oracle.labeled(seen.labeled.size if seen.adversary is None else MOST_DRAWS)
            public = oracle.unlabeled(seen.public.size) if seen.public.size else None
        elif isinstance(given, Task):
            raise ValueError("call this learner on a sample, or on (task, oracle, rng)")
        totals = self._weights(given, public).astype(np.float64).cumsum(axis=1)
        tosses = (rng or self._coins).random((len(totals), 1)) * totals[:, -1:]
        return self._actions.answer((totals > tosses).argmax(axis=1).tolist())

    def chances(self, sample: Any, *, public: Any = None) -> list[tuple[Any, Fraction]]:
        """Each answer that it may give on this sample, with its exact chance."""
        parts = []
        for row in self._weights(sample, public).tolist():
            total = sum(map(Fraction, row))
            parts.append({choice: Fraction(weight) / total for choice, weight in enumerate(row) if weight})
        require_within("answers", math.prod(map(len, parts)), _MOST_ANSWERS)
        return [
            (self._actions.answer(choices), math.prod(map(dict.__getitem__, parts, choices), start=Fraction(1)))
            for choices in product(*parts)
        ]

    def _weights(self, sample: Any, public: Any) -> Array:
        seen = self._observations
        index = seen.find(counted(sample), counted(() if public is None else public))
        if index is None:
            sizes = f"{seen.labeled.size} labeled and {seen.public.size} public examples"
            raise ValueError(f"this learner was made for {sizes}, and none of its distributions gives this sample")
        return np.asarray(self._rule.weights[self._rule.groups[index]])


def counted(sample: Any) -> Counter[Any]:
    """From a `Sample`, a mapping from examples to counts, or a list of examples."""
    if not isinstance(sample, Sample):
        return +Counter(dict(sample) if isinstance(sample, Mapping) else sample)
    points, found = hashable(sample.points), Counter[Any]()
    examples = points if sample.labels is None else zip(points, sample.labels.tolist(), strict=True)
    for example, count in zip(examples, sample.counts.tolist(), strict=True):
        found[example] += count
    return +found
