"""Climbs toward failure: keeps the instances that came nearest to it, and proposes small changes to them.

The climb may be as greedy as it likes. It only proposes instances, and fresh trials decide.
"""

import math
from functools import cached_property
from random import Random

from properties.engine.attempt import Attempt
from properties.search.branches import Branch
from properties.search.examples import drawn
from properties.search.ground import Ground, Origin
from properties.search.mutation import mutated
from properties.search.proposers import FIRST_HOPE, Proposed
from properties.search.purse import Purpose

_KEPT = 4  # of each niche
_FRESH = 0.3  # the chance of a new random instance in place of a changed one
_MOST_COST = 10  # of a parent, times that of the cheapest instance
_PATIENCE = 100  # proposals in a row with nothing new, after which the strategies are taken to be exhausted
_ODDS, _HEAD_START = 3.0, 200
_BRED_FOR_ONE = 20  # instances of broods that pass, and lower its hope as much as one of its own

# Each family and branch keeps its own best, or one that is always fairly near would crowd out all the others.
Niche = tuple[int, Branch | None]


class Climb:
    """Where no trial gives a margin or fails, there is nothing to climb, and it only draws more instances."""

    activity, purpose = "climbing", Purpose.HOPE

    def __init__(self, ground: Ground) -> None:
        self._ground, self._random = ground, Random(ground.seed())
        self._best: dict[Niche, list[Attempt]] = {}
        self._seen: set[tuple[int, object]] = set()
        self._proposed, self._misses = 0, 0
        self._least_cost = math.inf  # of an instance that can be climbed from
        self._latest: Attempt | None = None
        self._usual_cost, self._usual_boost = 0.0, 1.0  # running means over its own proposals

    @property
    def hope(self) -> float:
        if self._misses >= _PATIENCE:
            return 0.0
        cost = max(self._usual_cost, self._ground.purse.cheapest)
        return self._prior * self._usual_boost * FIRST_HOPE / (self._ground.promise.work_to_build + cost)

    def propose(self) -> Proposed | None:
        ground, random = self._ground, self._random
        if self._best and random.random() >= _FRESH:
            parent = ground.origins[self._parent()]
            family, example = parent.family, mutated(parent.example, random)
        else:
            family, branch = random.choice(self._starts)
            example = drawn(ground.families[family], random, branch)
        self._misses += 1
        if example is None or (family, example.key) in self._seen:
            return None
        self._misses, self._proposed = 0, self._proposed + 1
        return Proposed(Origin(family, None, example), self._prior)

    def hear(self, attempt: Attempt) -> None:
        if (origin := self._ground.origins.get(attempt)) is None:
            return
        family, example = origin.family, origin.example
        self._seen.add((family, example.key))
        if not attempt.has_run:
            return
        if attempt is not self._latest and attempt is self._ground.attempts[-1]:
            self._latest = attempt
            self._usual_cost += 0.05 * (min(attempt.cost, _MOST_COST * self._least_cost) - self._usual_cost)
            self._usual_boost += 0.05 * (math.log(attempt.odds / attempt.prior) + 1 - self._usual_boost)
        if example.nodes and (attempt.has_margin or attempt.tally.failures):
            self._least_cost = min(self._least_cost, attempt.cost)
            if attempt.cost <= _MOST_COST * max(self._least_cost, self._ground.purse.cheapest):
                kept = self._best.setdefault((family, example.branch), [])
                if attempt not in kept:
                    kept.insert(0, attempt)  # it wins ties, so that the climb can drift across a plateau
                kept.sort(key=lambda one: -one.danger)
                del kept[_KEPT:]

    @property
    def _prior(self) -> float:
        return _ODDS / (self._proposed + self._ground.tried_once / _BRED_FOR_ONE + _HEAD_START)

    @cached_property
    def _starts(self) -> list[Niche]:
        return [*self._ground.climbing] or [(family, None) for family in self._ground.usual]

    def _parent(self) -> Attempt:
        """Half the time from a family made for climbing. Otherwise from the more dangerous of two niches."""
        random, made_for_it = self._random, [self._best[niche] for niche in self._starts if niche in self._best]
        if made_for_it and random.random() < 0.5:
            return random.choice(random.choice(made_for_it))
        return random.choice(max(random.choices(list(self._best.values()), k=2), key=lambda kept: kept[0].danger))
