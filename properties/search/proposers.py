"""Where instances come from before the climb: each family in turn, and the extremes."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple, Protocol

from properties.engine.attempt import Attempt
from properties.search.examples import Example, at_ends
from properties.search.ground import Ground, Origin
from properties.search.purse import Purpose

FIRST_HOPE = 0.2  # that a first trial shows a fault, if there is one

_GROWN_EVERY, _PLAIN_FIRST = 12, 24
_EXTREME_WORK = 25.0  # of building one
_GENERATED_ODDS, _EXTREME_ODDS = 4.0, 0.3


class Proposed(NamedTuple):
    origin: Origin
    prior: float  # the odds of a fault there
    trouble: tuple[int, Exception] | None = None  # a seed whose first trial has already raised this


class Proposer(Protocol):
    @property
    def activity(self) -> str: ...

    @property
    def purpose(self) -> Purpose: ...

    @property
    def hope(self) -> float:
        """As for a tester. It is 0 when there is nothing more to propose."""

    def propose(self) -> Proposed | None: ...

    def hear(self, attempt: Attempt, /) -> None:
        """Called whenever an attempt has been set up or has had trials."""


class Family:
    """The more of its instances have passed, the less the next is likely to fail."""

    activity, purpose = "generating", Purpose.FIRST_LOOK

    def __init__(self, ground: Ground, number: int) -> None:
        self._ground, self._number, self._place = ground, number, 0
        self._examples: Iterator[Example[Any]] | None = _generated(ground, number)

    @property
    def hope(self) -> float:
        return self._prior * FIRST_HOPE / self._ground.work_to_propose if self._examples else 0.0

    def propose(self) -> Proposed | None:
        if (example := next(self._examples or iter(()), None)) is None:
            self._examples = None
            return None
        proposed = Proposed(Origin(self._number, self._place, example), self._prior)
        self._place += 1
        return proposed

    def hear(self, attempt: Attempt) -> None:
        pass

    @property
    def _prior(self) -> float:
        families = len(self._ground.usual)
        return _GENERATED_ODDS / (min(families, 10) * (self._place + 1) + self._number / families * 2 + 2)


def _generated(ground: Ground, family: int) -> Iterator[Example[Any]]:
    """The simplest first. Among the others are some whose sizes are all large together, and some at boundaries."""
    random, seen = Random(ground.seed()), set()
    for place, example in enumerate(ground.examples_of(family).first(ground.share(family))):
        found: list[Example[Any] | None] = [example]
        if ground.promise.explores and family in ground.usual:
            if place % _GROWN_EVERY == 1:
                found.append(at_ends(example.strategy, random, 0, 1 if place == 1 else 0.7))
            elif place >= _PLAIN_FIRST and place % 3 == 0:
                found.append(at_ends(example.strategy, random, 0.4, 0.2))
        for one in filter(None, found):
            if one.key not in seen:
                seen.add(one.key)
                yield one


class Extremes:
    """Each pushes another dimension, so none makes the next less likely to fail."""

    activity, purpose = "building extremes", Purpose.FIRST_LOOK

    def __init__(self, ground: Ground) -> None:
        self._origins: Iterator[Origin] | None = (
            Origin(family, None, example, is_extreme=True)
            for family in ground.usual
            for example in ground.examples_of(family).extremes()
        )

    @property
    def hope(self) -> float:
        return _EXTREME_ODDS * FIRST_HOPE / _EXTREME_WORK if self._origins else 0.0

    def propose(self) -> Proposed | None:
        if (origin := next(self._origins or iter(()), None)) is None:
            self._origins = None
        return origin and Proposed(origin, _EXTREME_ODDS)

    def hear(self, attempt: Attempt) -> None:
        pass
