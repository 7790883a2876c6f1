"""Fresh trials of one leak, and the least loss of privacy that they show."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from properties.engine.promise import Batch, Experiment, Outcome, Piloted
from properties.engine.sequential import interval
from properties.engine.streams import Streams
from properties.models.privacy.events import Event
from properties.models.privacy.limits import Closeness, least_alpha
from properties.models.privacy.outputs import Outputs

# Given an input's number, a number of runs and a key for their randomness, the outputs of independent runs.
Source: TypeAlias = Callable[[int, int, int], Iterator[Outputs]]

_LEVEL = 0.01  # for all the bounds of one promise together


class Leak(NamedTuple):
    """`event` seems likelier on the input `likelier` than on `rarer`, which is `apart` neighbours away."""

    likelier: int
    rarer: int
    event: Event
    strength: float
    apart: int = 1


class Words(NamedTuple):
    """The two inputs, and the user's name for the limit's parameter."""

    likelier: str
    rarer: str
    parameter: str


@dataclass(frozen=True)
class LeakTrials:
    """A trial runs one of the two inputs, chosen at random, and says nothing unless the event happens.

    It then fails if the input was the likelier. With weights 1 and sqrt(ratio) on the inputs, and sqrt(ratio) * slack
    on passing without a run, a subject that keeps the limit fails with odds of at most sqrt(ratio).
    """

    source: Source
    limit: Closeness
    leak: Leak
    words: Words
    _runs: Counter[int] = field(default_factory=Counter)
    _hits: Counter[int] = field(default_factory=Counter)
    _keys: set[int] = field(default_factory=set)

    @property
    def allowed(self) -> float:
        return 1 - 1 / (1 + math.sqrt(self.limit.at(self.leak.apart)[0]))

    @property
    def was_tried(self) -> bool:
        return bool(self._keys)

    def __call__(self, streams: Streams, size: int) -> Batch:
        ratio, slack = map(float, self.limit.at(self.leak.apart))
        weights, key = [1, math.sqrt(ratio), math.sqrt(ratio) * slack], int(streams.data.integers(2**63))
        *runs, passes = streams.data.multinomial(size, [weight / sum(weights) for weight in weights]).tolist()
        inputs = dict(zip(self.leak[:2], runs, strict=True))
        hits = {one: sum(map(self.leak.event.hits, self.source(one, count, key))) for one, count in inputs.items()}
        if key not in self._keys:  # trials that are run again, to see whether they repeat, are no new evidence
            self._keys.add(key)
            self._runs.update(inputs)
            self._hits.update(hits)
        said = [True] * hits[self.leak.likelier] + [False] * (hits[self.leak.rarer] + passes)
        return Batch(said + [None] * (size - len(said)), None)

    def experiment(self, cost: float, pilot: Piloted) -> Experiment:
        def singly(streams: Streams) -> Iterator[Outcome]:
            while True:
                yield self(streams, 1).failures[0]

        pilot = pilot._replace(report=self.report)
        return Experiment(self.allowed, singly, max(cost, 1), batch=self, batch_cost=cost, pilot=pilot)

    def at_least(self, level: float) -> float:
        """The limit's parameter. It is wrong with chance at most `level`, wherever the trials were stopped."""
        likelier, rarer = (interval(self._hits[one], self._runs[one], level / 2) for one in self.leak[:2])
        return least_alpha(self.limit, self.leak.apart, likelier[0], rarer[1]) if self.leak.apart else 0.0

    def report(self) -> str:
        def chance(one: int) -> str:
            hits, runs = self._hits[one], self._runs[one]
            return f"{hits / max(runs, 1):.4g} ({hits:,} of {runs:,} fresh runs)"

        ratio, slack = self.limit.at(self.leak.apart)
        most = ratio * (self._hits[self.leak.rarer] / max(self._runs[self.leak.rarer], 1) + slack)
        text = (
            f"the event that {self.leak.event} has chance {chance(self.leak.likelier)} on {self.words.likelier}, and "
            f"{chance(self.leak.rarer)} on {self.words.rarer}, which allows the first to be {most:.4g}"
        )
        return f"{text}. So {self.bound(bound)}" if (bound := self.at_least(_LEVEL)) > self.limit.alpha else text

    def bound(self, value: float) -> str:
        unit = 10.0 ** (math.floor(math.log10(value)) - 2)
        return (
            f"its true {self.words.parameter} is at least {math.floor(value / unit) * unit:g} where "
            f"{self.limit.alpha:g} is allowed ({1 - _LEVEL:.0%} confidence)"
        )


def best_bound(comparisons: Sequence[LeakTrials]) -> Iterator[str]:
    """The k-th gets the share 1/(k(k+1)) of the level, so the bounds hold all at once, the best of them included."""
    tried = (one for one in comparisons if one.was_tried)
    bounds = [(one.at_least(_LEVEL / (k * (k + 1))), one) for k, one in enumerate(tried, 1)]
    if shown := [(bound, one) for bound, one in bounds if bound > 0]:
        bound, one = max(shown, key=lambda entry: entry[0] / (entry[1].limit.alpha or 1))
        inputs = f"{one.words.likelier} and on {one.words.rarer}"
        yield f"{one.bound(bound)}, as shown by the event that {one.leak.event}, on {inputs}"
