"""Which ladders the pilot searches on one instance, and how hard."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from numpy.random import Generator

from impl.task import Task
from properties.engine.promise import Subject
from properties.models.privacy.comparison import Leak, LeakTrials, Words
from properties.models.privacy.limits import Closeness
from properties.models.privacy.neighbours import Ladder, Ladders
from properties.models.privacy.pilot import Effort, Pilot
from properties.models.privacy.runner import Runner

_GROSS = Effort(units=2, runs=6, faintest=0.15)
_TAILS = Effort(units=6, runs=8, faintest=0.05)
_RARE = Effort(units=2, runs=150, faintest=0.05)
_CROWD = Effort(units=2, runs=12, faintest=0.1)
_MOST_DRAWN = 24


class Scrutiny(IntEnum):
    """Each begins as the one before it does, so a replay, which gets the last, finds the same leak again."""

    GLANCE = 0
    CLOSE = 1
    CLOSEST = 2
    EVERYTHING = 3


class Aim(NamedTuple):
    """The kinds of example that are protected, and the efforts that find 2 and 1.3 times the allowed alpha."""

    varied: tuple[str, ...]
    double: Effort
    slight: Effort


@dataclass
class LadderSearch:
    subject: Subject
    task: Task
    ladders: Ladders
    limit: Closeness
    aim: Aim
    rng: Generator
    _pilots: dict[Ladder, Pilot] = field(default_factory=dict)
    _runners: dict[Ladder, Runner] = field(default_factory=dict)

    @property
    def runs(self) -> int:
        return sum(runner.runs for runner in self._runners.values())

    def suspect(self, scrutiny: Scrutiny) -> LeakTrials | None:
        for ladder, effort in self._plan(scrutiny):
            if leak := self._pilot(ladder).search(effort):
                return self._comparison(ladder, leak)
        if scrutiny > Scrutiny.GLANCE:
            for ladder, pilot in self._pilots.items():
                if leak := pilot.certain():
                    return self._comparison(ladder, leak)
        return None

    def most_telling(self) -> LeakTrials:
        """The comparison that is likeliest to show an alpha of at least half the allowed one."""
        half = self.limit.with_alpha(self.limit.alpha / 2)
        leaks = {ladder: pilot.strongest(-2, half) for ladder, pilot in self._pilots.items()}
        ladder = max(leaks, key=lambda ladder: leaks[ladder].strength)
        return self._comparison(ladder, leaks[ladder])

    def _comparison(self, ladder: Ladder, leak: Leak) -> LeakTrials:
        replaced = f"one {ladder.varies} example" if leak.apart == 1 else f"{leak.apart:,} {ladder.varies} examples"
        words = Words(f"a sample ({ladder.what})", f"the same with {replaced} replaced", "alpha")
        return LeakTrials(self._runners[ladder].fresh, self.limit, leak, words)

    def for_exact_test(self, scrutiny: Scrutiny) -> Iterator[Ladder]:
        return (ladder for ladder, _ in self._plan(scrutiny, piloted=False))

    def _plan(self, scrutiny: Scrutiny, *, piloted: bool = True) -> Iterator[tuple[Ladder, Effort]]:
        yield self._drawn(), _GROSS
        if scrutiny == Scrutiny.GLANCE:
            return
        # Noise in selecting shows at a tie, and a part taken from a pool shows when a point joins the pool.
        principal = [self._outer_draws(self.ladders.ties(1))]
        if "unlabeled" in self.aim.varied:
            principal.append(self._outer_draws(self.ladders.newcomers("unlabeled", public=False)))
        yield from ((ladder, self.aim.double) for ladders in principal for ladder in ladders)
        if self.limit.binds_every_event:
            yield from ((ladder, _CROWD) for ladder in self._outer_draws(self.ladders.crowd()))
        if scrutiny == Scrutiny.CLOSE:
            return
        yield from ((ladder, self.aim.double) for ladder in self._outer_draws(self.ladders.ties(3)))
        # A rare event can break a limit on ratios, but hardly one that allows a difference of alpha.
        rare, tails = (_RARE, [_TAILS]) if self.limit.binds_every_event else (self.aim.double, [])
        for public, effort in ((False, rare), (True, self.aim.double)):
            yield from ((one, effort) for one in self._outer_draws(self.ladders.newcomers("labeled", public=public)))
        for ladders in filter(None, principal if piloted else ()):
            liveliest = max(ladders, key=lambda ladder: self._pilots[ladder].spread)
            yield from ((liveliest, effort) for effort in (*tails, self.aim.slight))
        if scrutiny == Scrutiny.EVERYTHING:
            yield from ((self._drawn(), self.aim.double) for _ in range(_MOST_DRAWN))

    def _drawn(self) -> Ladder:
        varies = self.aim.varied[self.rng.integers(len(self.aim.varied))]
        draws = self._runner(self.ladders.drawn(varies, self.rng)).for_each_draw()
        return draws[self.rng.integers(len(draws))]

    def _outer_draws(self, ladders: Iterable[Ladder]) -> list[Ladder]:
        """Each ladder on the subject's first draw, and on its last."""
        draws = [self._runner(ladder).for_each_draw() for ladder in ladders]
        return [ladder for each in draws for ladder in dict.fromkeys((each[0], each[-1]))]

    def _pilot(self, ladder: Ladder) -> Pilot:
        if ladder not in self._pilots:
            self._runners[ladder] = self._runner(ladder)
            self._pilots[ladder] = Pilot(self._runners[ladder], self._runners[ladder].read, ladder.ends, self.limit)
        return self._pilots[ladder]

    def _runner(self, ladder: Ladder) -> Runner:
        return Runner(self.subject, self.task, ladder, self.rng, self.limit.binds_every_event)
