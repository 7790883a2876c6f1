"""The climb in bulk. A *brood* is some dozens of moves from one instance, made together, and each tried once.

Only the most dangerous of a brood is proposed. The others cost little more than the subject's run.
"""

import math
from random import Random
from typing import Any

import numpy as np

from impl.limits import TooLarge
from properties.engine.attempt import Attempt
from properties.engine.outline import outline_of
from properties.engine.promise import Exact, Trial, Violation
from properties.engine.watchdog import Unfinished, running
from properties.search.branches import MOVE, Moves
from properties.search.examples import Child, Example, brood_of, drawn, example_of
from properties.search.ground import Ground, Origin
from properties.search.proposers import FIRST_HOPE, Proposed
from properties.search.purse import Purpose

_SIZE, _MOST_WORK = 80, 250.0  # of a brood
_WORK_TO_MOVE = 0.5  # an instance, and to set its trial up
_COSTLIEST = 8  # of a trial. Beyond it, building an instance is the lesser part of the work.
_SPREADS = (4, 16, 32, 64)  # of the step that each byte takes
_PATIENCE = 15  # instances in a row that have no moves
_ODDS, _HEAD_START, _IF_IT_FAILED = 7.5, 800, 10


class Broods:
    """Each is bred from a new random instance, or from the last that was proposed, if it has come near to failing."""

    activity, purpose = "climbing", Purpose.HOPE

    def __init__(self, ground: Ground) -> None:
        self._ground, self._random = ground, Random(ground.seed())
        self._rng = np.random.default_rng(self._random.getrandbits(64))
        self._promising: Attempt | None = None
        self._misses, self._work = 0, 0.0

    @property
    def hope(self) -> float:
        ground = self._ground
        if self._misses >= _PATIENCE or ground.purse.cheapest > _COSTLIEST or not ground.climbing:
            return 0.0
        return self._prior * FIRST_HOPE * (ground.tried_once + 1) / (self._work + 2)

    def hear(self, attempt: Attempt) -> None:
        if attempt.runs == 1 and attempt.nearness > 0 and (origin := self._ground.origins.get(attempt)):
            self._promising = attempt if origin.example.request.moving else self._promising

    def propose(self) -> Proposed | None:
        family, parent = self._parent()
        moving = parent.request.moving if parent else None
        if not (parent and moving and (brood := brood_of(parent, self._moves(moving.move)))):
            self._misses += 1
            return None
        self._misses, first_seed = 0, self._ground.seed()
        dangers, error = self._tried(brood, first_seed, outline_of(parent.value).text)
        place = dangers.index(max(dangers))
        if dangers[place] <= 0:
            return None
        self._ground.tried_once -= 1  # it goes on record
        origin = Origin(family, None, example_of(brood[place], parent))
        prior = self._prior * (_IF_IT_FAILED if dangers[place] > 1 else 1)
        return Proposed(origin, prior, (first_seed + place, error) if error else None)

    @property
    def _prior(self) -> float:
        return _ODDS / (self._ground.tried_once + _HEAD_START)

    def _parent(self) -> tuple[int, Example[Any] | None]:
        ground, promising, self._promising = self._ground, self._promising, None
        if promising and self._random.random() < 0.5:
            return ground.origins[promising].family, ground.origins[promising].example
        family, branch = self._random.choice(ground.climbing)
        return family, drawn(ground.families[family], self._random, branch)

    def _moves(self, start: bytes) -> Moves:
        steps = self._rng.normal(size=(_SIZE, MOVE)) * np.resize(_SPREADS, (_SIZE, 1))
        return np.asarray(np.frombuffer(start, np.uint8) + steps.round().astype(int)).astype(np.uint8)

    def _tried(self, brood: list[Child[Any]], first_seed: int, text: str) -> tuple[list[float], Exception | None]:
        """The danger of each that was tried. One that raises an error is the last, and the most dangerous."""
        dangers, error, before = list[float](), None, self._work
        try:
            with running(f"{text}, moved by the climb"):
                for seed, child in enumerate(brood, first_seed):
                    dangers.append(math.inf)
                    dangers[-1] = self._danger(child, seed)
                    if self._work > before + _MOST_WORK:
                        break
        except (Violation, TooLarge, Unfinished) as raised:
            dangers[-1:], error = [math.inf], raised
        self._ground.tried_once += len(dangers)
        self._ground.purse.spent[self.purpose] += self._work - before
        return dangers, error

    def _danger(self, child: Child[Any], seed: int) -> float:
        """Above 1 for a failure, in the first trial that an attempt with this seed would run."""
        ground, streams = self._ground, self._ground.bench.streams
        experiment = ground.promise.experiment(ground.subject, child.value, seed) or Exact()
        self._work += ground.promise.work_to_build / 3 if child.was_rebuilt else _WORK_TO_MOVE
        self._work += experiment.cost * (ground.bench.slowness or 1)
        if isinstance(experiment, Exact):
            return experiment.nearness
        streams.seek(seed)
        streams.renew()
        outcome = next(experiment.outcomes(streams))
        return outcome.failure + outcome.nearness if isinstance(outcome, Trial) else 2.0 * bool(outcome)
