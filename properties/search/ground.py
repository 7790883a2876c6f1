"""The ground that the search of one promise covers: its families of instances, and every attempt made on them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from properties.engine.attempt import Attempt, Bench
from properties.engine.profiles import Profile
from properties.engine.promise import Promise, Subject
from properties.search.branches import Branch
from properties.search.examples import Example, Examples
from properties.search.purse import Purse

Progress = Callable[[str, float], None]


class Origin(NamedTuple):
    family: int
    place: int | None  # among the family's generated examples; None for an extreme or a climbed one
    example: Example[Any]
    is_extreme: bool = False


@dataclass(eq=False)
class Ground:
    subject: Subject
    promise: Promise
    profile: Profile
    random: Random
    purse: Purse
    bench: Bench = field(default_factory=Bench)
    examples: Callable[[SearchStrategy[Any], int], Examples[Any]] = Examples
    rarest: Sequence[SearchStrategy[Any]] = ()  # the promise's families at its least delta
    named: Mapping[str, Collection[float]] = field(default_factory=dict)  # values of parameters that a pass must reach
    attempts: list[Attempt] = field(default_factory=list)
    origins: dict[Attempt, Origin] = field(default_factory=dict)
    surveyed: bool = False  # whether every generated instance and every extreme was proposed
    other_runs: int = 0  # on instances that are not on record
    tried_once: int = 0  # instances of broods, which are not on record either
    setting_up: float = 0.0  # the work that pilots and exact sums have taken, as instances were entered
    _examples: dict[int, Examples[Any]] = field(default_factory=dict, init=False)
    _cheapest: Attempt | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._first_seed = self.seed()

    @cached_property
    def families(self) -> list[SearchStrategy[Any]]:
        """Stored recipes number them in this order."""
        return [*self.promise.instances, *self.rarest]

    @property
    def usual(self) -> range:
        return range(len(self.promise.instances))

    def examples_of(self, family: int) -> Examples[Any]:
        if family not in self._examples:
            self._examples[family] = self.examples(self.families[family], self._first_seed + family)
        return self._examples[family]

    @cached_property
    def climbing(self) -> list[tuple[int, Branch]]:
        """The families that the strategies offer for the climb."""
        simplest = {family: next(self.examples_of(family).first(1)) for family in self.usual}
        return [(family, branch) for family, one in simplest.items() for branch in one.request.offered("climbing")]

    def share(self, family: int) -> int:
        """How many of its instances are generated."""
        total = self.profile.instances if family in self.usual else self.profile.instances // 5
        return math.ceil(total * self.promise.share / len(self.usual))

    @property
    def work_to_propose(self) -> float:
        """On average so far."""
        return self.promise.work_to_build + self.setting_up / max(len(self.attempts), 1)

    def note_cost(self, attempt: Attempt) -> None:
        """Keeps the purse told of the cheapest instance's cost, which grows once the subject is found to be slow."""
        if self._cheapest is None or attempt.cost < self._cheapest.cost:
            self._cheapest = attempt
        self.purse.cheapest = self._cheapest.cost

    def aside(self, purse: Purse, promise: Promise | None = None) -> "Ground":
        """For work on instances that stay off this one's record."""
        return replace(self, promise=promise or self.promise, purse=purse, attempts=[], origins={}, rarest=())

    def forget(self) -> None:
        """Frees the instances now. An attempt and its testers name each other, and would wait for a full collection."""
        while self.attempts:
            attempt = self.attempts.pop()
            attempt.testers, attempt.refuter = [], None

    def seed(self) -> int:
        return self.random.getrandbits(48)
