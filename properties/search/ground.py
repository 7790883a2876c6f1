"""The ground that the search of one promise covers: its families of instances, and every attempt made on them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy
from numpy.random import Generator

from properties.engine.attempt import FIRST_TRIALS, Attempt, Levels, Terms
from properties.engine.profiles import Profile
from properties.engine.promise import ONE_INSTANCE, Promise, Subject, declared
from properties.search.branches import Branch
from properties.search.examples import Example, Examples

Progress = Callable[[str, float], None]

_ALWAYS_AFFORDED = 120  # in cost


class Origin(NamedTuple):
    family: int
    place: int | None  # among the family's generated examples; None for an extreme or a climbed one
    example: Example[Any]


@dataclass
class Ground:
    subject: Subject
    promise: Promise
    profile: Profile
    rng: Generator
    levels: Levels
    progress: Progress
    examples: Callable[[SearchStrategy[Any], int], Examples[Any]] = Examples
    rarest: Sequence[SearchStrategy[Any]] = ()  # the promise's families at its least delta
    deterministic: bool = False
    terms: Terms = field(default_factory=Terms)
    attempts: list[Attempt] = field(default_factory=list)
    origins: dict[Attempt, Origin] = field(default_factory=dict)
    shrinking_runs: int = 0
    _examples: dict[int, Examples[Any]] = field(default_factory=dict)
    _rationed: float = 0.0

    def __post_init__(self) -> None:
        if not callable(self.subject):
            hint = "; for an estimator, use impl.on_arrays" * hasattr(self.subject, "fit")
            raise ValueError(f"the subject must be a callable (task, oracle, rng), not {self.subject!r}{hint}")
        self.promise = declared(self.promise).at_depth(self.profile.depth)
        self._seeds = [self.seed() for _ in self.families]

    @cached_property
    def families(self) -> list[SearchStrategy[Any]]:
        """Stored recipes number them in this order."""
        return [*self.promise.instances, *self.rarest]

    @property
    def usual(self) -> range:
        return range(len(self.promise.instances))

    def generated(self, family: int) -> Iterator[Origin]:
        examples = self._examples_of(family).first(self.share(family))
        return (Origin(family, place, example) for place, example in enumerate(examples))

    def in_turn(self, families: range) -> Iterator[Origin]:
        """Families take turns, so that a fault shows early whichever family exposes it."""
        return (origin for batch in zip_longest(*map(self.generated, families)) for origin in batch if origin)

    def extremes(self) -> Iterator[Origin]:
        families = self.usual if self.promise.at_extremes else ()
        return (Origin(family, None, one) for family in families for one in self._examples_of(family).extremes())

    def climbing_families(self) -> list[tuple[int, Branch | None]]:
        """Those that the strategies offer for the climb, or else the usual ones."""
        requests = {family: next(self.generated(family)).example.request for family in self.usual}
        offered = [(family, branch) for family, request in requests.items() for branch in request.offered("climbing")]
        return [*offered] or [(family, None) for family in self.usual]

    def share(self, family: int) -> int:
        total = self.profile.instances if family in self.usual else self.profile.rare_instances
        return math.ceil(total * self.promise.share / len(self.usual))

    def attempt(self, instance: Any, seed: int, trials: int = FIRST_TRIALS, *, alone: bool = False) -> Attempt:
        """A first look that is not yet on record."""
        promise = self.promise.at_depth(ONE_INSTANCE) if alone else self.promise
        attempt = Attempt(self.subject, promise, instance, seed, self.levels, self.terms)
        if trials:
            attempt.look(self.profile.screen_work, trials)
        return attempt

    def enter(self, origin: Origin, trials: int = FIRST_TRIALS) -> Attempt:
        self.attempts.append(attempt := self.attempt(origin.example.value, self.seed(), trials=0))
        self.origins[attempt] = origin
        if origin.place and attempt.experiment and attempt.experiment.rationed and attempt.cost > _ALWAYS_AFFORDED:
            self._ration(attempt)
        if trials:
            attempt.look(self.profile.screen_work, trials)
        return attempt

    def declines(self, attempt: Attempt, most_cost: float) -> bool:
        """Takes one that is too costly to run off the record, unless setting it up has already ended the search."""
        if attempt.cost <= most_cost or attempt.ends_search:
            return False
        self.attempts.remove(attempt)
        del self.origins[attempt]
        return True

    def seed(self) -> int:
        return int(self.rng.integers(2**48))

    def _ration(self, attempt: Attempt) -> None:
        """None may take over half of what is left, so that the costliest do not crowd out all the others."""
        if 2 * attempt.cost > self.profile.costliest_extreme - self._rationed:
            attempt.state, attempt.reason = "set aside", "the work for costly instances had run out"
        else:
            self._rationed += attempt.cost

    def _examples_of(self, family: int) -> Examples[Any]:
        if family not in self._examples:
            self._examples[family] = self.examples(self.families[family], self._seeds[family])
        return self._examples[family]
