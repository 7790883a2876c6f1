"""The search of one promise: look at many instances, certify some, and shrink a refutation."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice, zip_longest

import numpy as np
from hypothesis.strategies import SearchStrategy

from properties.engine import search
from properties.engine.attempt import Attempt, Levels
from properties.engine.profiles import Profile
from properties.engine.promise import Promise, Subject
from properties.instance import Instance

Progress = Callable[[str, float], None]

_MOST_SHRINK_CANDIDATES = 200
_MOST_CONFIRMED_AT_LENGTH = 3


@dataclass
class Examination:
    subject: Subject
    promise: Promise
    profile: Profile
    rng: np.random.Generator
    levels: Levels
    progress: Progress
    generate: Callable[[SearchStrategy[Instance], int, int], list[Instance]] = search.generate
    attempts: list[Attempt] = field(default_factory=list)
    _seeds: list[int] = field(default_factory=list)  # of each family's generation
    _generated: list[list[Instance]] = field(default_factory=list)
    _origins: dict[int, tuple[int, int]] = field(default_factory=dict)  # each attempt's family, and place in it

    def __post_init__(self) -> None:
        if not callable(self.subject):
            raise ValueError(f"the subject must be a callable (task, oracle, rng), not {self.subject!r}")

    @property
    def refute_only(self) -> bool:
        return bool(getattr(self.promise, "refute_only", False))

    def run(self) -> Attempt | None:
        """The refuted attempt, if one is found."""
        for attempt in self._looks():
            attempt.confirm(self.profile.screen_work)
            if attempt.state == "refuted":
                return attempt
        return self.settle()

    def settle(self) -> Attempt | None:
        """Spend the rest of the work on the attempts made so far."""
        for attempt in () if self.refute_only else self._certificates():
            attempt.confirm(self.profile.screen_work)
            if attempt.state == "refuted":
                return attempt
        suspects = sorted(self._in_state("suspicious"), key=_strength, reverse=True)[:_MOST_CONFIRMED_AT_LENGTH]
        for done, attempt in enumerate(suspects):
            self.progress("confirming", done / len(suspects))
            attempt.confirm(self.profile.confirm_work / len(suspects))
            if attempt.state == "refuted":
                return attempt
        return None

    def attempt(self, instance: Instance, seed: int) -> Attempt:
        if not isinstance(instance, Instance):
            raise ValueError(f"a guarantee's instances must be properties.Instance objects, not {instance!r}")
        attempt = Attempt(self.subject, self.promise, instance, seed, self.levels)
        attempt.look(self.profile.screen_work)
        return attempt

    def shrunk(self, refuted: Attempt) -> Attempt:
        """A simpler instance that is refuted too. Each candidate is confirmed afresh, so luck cannot keep one."""
        best, work, candidates = refuted, 0.0, count()

        def still_fails(instance: Instance) -> bool:
            nonlocal best, work
            if work > self.profile.shrink_work or next(candidates) > _MOST_SHRINK_CANDIDATES:
                return False
            self.progress("shrinking", work / self.profile.shrink_work)
            attempt = self.attempt(instance, self._seed())
            attempt.confirm(self.profile.screen_work)
            work += attempt.work
            best = attempt if attempt.state == "refuted" else best
            return best is attempt

        # Hypothesis shrinks within a family, so first try the simpler families that were still waiting their turn.
        family, index = self._origins[id(refuted)]
        waiting = ((f, i) for f in range(family) for i in range(index + 1, len(self._generated[f])))
        for simpler, later in islice(waiting, _MOST_SHRINK_CANDIDATES // 3):
            if work < self.profile.shrink_work / 3 and still_fails(self._generated[simpler][later]):
                family, index = simpler, later
                break
        if index:  # the first example is already the simplest
            search.shrink(self.promise.instances[family], self._share, self._seeds[family], index, still_fails)
        return best

    def _looks(self) -> Iterator[Attempt]:
        strategies = self.promise.instances
        if not strategies:
            raise ValueError("this guarantee has no instances to test")
        self._seeds = [self._seed() for _ in strategies]
        for family, strategy in enumerate(strategies):
            self.progress("generating", family / len(strategies))
            self._generated.append(self.generate(strategy, self._share, self._seeds[family]))
        # Families take turns, so that a fault shows early whichever family exposes it.
        for index, batch in enumerate(zip_longest(*self._generated)):
            for family, instance in enumerate(batch):
                if instance is not None:
                    self.progress("screening", len(self.attempts) / sum(map(len, self._generated)))
                    self.attempts.append(self.attempt(instance, self._seed()))
                    self._origins[id(self.attempts[-1])] = family, index
                    yield self.attempts[-1]

    def _certificates(self) -> Iterator[Attempt]:
        """Instances that showed a failure go first, as the hardest; then the cheapest of each family in turn."""
        families: dict[str, list[Attempt]] = {}
        cheapest_first = sorted(self._in_state("screened"), key=lambda attempt: attempt.work_to_certify)
        for attempt in cheapest_first:
            families.setdefault(attempt.instance.family, []).append(attempt)
        in_turn = [attempt for batch in zip_longest(*families.values()) for attempt in batch if attempt]
        left = total = self.profile.certify_work
        each = total / min(len(in_turn) or 1, 6)
        hardest = [attempt for attempt in in_turn if attempt.screen.failures][:3]
        for attempt in hardest + [attempt for attempt in in_turn if attempt not in hardest]:
            if attempt in hardest or attempt.work_to_certify <= min(each, left):
                self.progress("certifying", 1 - left / total)
                before = attempt.work
                attempt.certify(min(each, left))
                left -= attempt.work - before
                yield attempt
        if not any(attempt.state in ("certified", "exact", "suspicious") for attempt in self.attempts):
            for attempt in cheapest_first[:1]:
                if attempt.work_to_certify <= self.profile.confirm_work:
                    attempt.certify(self.profile.confirm_work)
                    yield attempt

    @property
    def _share(self) -> int:
        return math.ceil(self.profile.instances * getattr(self.promise, "share", 1) / len(self.promise.instances))

    def _in_state(self, state: str) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.state == state]

    def _seed(self) -> int:
        return int(self.rng.integers(2**48))


def _strength(attempt: Attempt) -> float:
    """Fresh failures beyond those allowed, for each unit of work."""
    tally, allowed = attempt.confirmation, attempt.experiment.allowed if attempt.experiment else 0
    return (tally.failures - allowed * tally.trials) / attempt.work
