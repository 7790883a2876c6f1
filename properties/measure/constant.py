"""`best_constant`: the least constant that passes, bracketed by a few checks and the instances that they find."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypeAlias

from properties.engine.attempt import Attempt, Terms
from properties.engine.profiles import Profile, chosen_profile, chosen_seed
from properties.engine.promise import ONE_INSTANCE, Guarantee, Subject
from properties.engine.sequential import FALSE_ALARM, Levels
from properties.engine.verdict import Verdict
from properties.engine.watchdog import limited
from properties.examining import Examination, Prepared
from properties.measure.results import Bracket
from properties.search.climb import Climb
from properties.search.examples import drawn
from properties.search.ground import Ground, Origin, Progress
from properties.search.proposers import Family, Proposer
from properties.search.purse import Purse
from properties.search.scheduler import Scheduler

CaseAt: TypeAlias = Callable[[float], tuple[Subject, Guarantee]]

WIDTH = 1.2  # high over low, where the checks allow it

_STEPS_IN_TEN = 54  # so that four steps, rounded to three digits, stay within WIDTH
_ABOVE_ZERO = 1e-6  # times the high end: where the constants start if the low end is 0
_CLEARANCE = 2  # steps from the last constant that seems to fail to the next check
_CHECK_HINT, _PROBE_HINT = 0.01, 0.5  # chances of a false alarm, for refutations that only steer
_PROBE_WORK, _HUNT_WORK = 1 / 8, 0.6  # of a check's
_KEPT = 3  # of the hard instances
_HUNTS, _HUNTED = 2, 12  # searches for harder instances after a pass, and how many instances each keeps


def best_constant(
    case: CaseAt,
    between: tuple[float, float],
    *,
    seed: int | None = None,
    profile: str | None = None,
    progress: Progress | None = None,
    deterministic: bool = False,
    trials: int | None = None,
    tolerance: float = 0.0,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Bracket:
    """Brackets the least c for which the subject meets the guarantee, where `case(c)` returns the two.

    A greater c must be safer. The result's `low` was refuted, and its `high` passed `check` with these same options.
    Raises `ValueError` if the low end of `between` is not refuted, or if nothing up to its high end passes.
    """
    terms = Terms(trials, tolerance, deterministic)
    search = Bracketing(case, between, chosen_seed(seed), chosen_profile(profile), terms, progress)
    with limited(time_limit, memory_limit):
        search.run()
    return search.bracket()


class Hard(NamedTuple):
    """An instance that is kept as the choices that made it, so that each constant's own guarantee makes it again."""

    promise: int
    origin: Origin
    attempt: Attempt


class _Budget(Levels):
    """Shares out this chance of a false alarm in place of the usual one."""

    def __init__(self, chance: float) -> None:
        super().__init__()
        self._scale = chance / FALSE_ALARM

    def take(self) -> float:
        return super().take() * self._scale


class _Run(NamedTuple):
    verdict: Verdict
    tried: list[Hard]  # the nearest to failing first

    @property
    def culprit(self) -> Hard | None:
        """The instance that was refuted or is under suspicion, or else one that has failed too often so far."""
        failing = [one for one in self.tried if _seems_to_fail(one.attempt)]
        return max(failing, key=lambda one: _guilt(one.attempt), default=None)


class Bracketing:
    """Works upward. A check finds a hard instance, which is followed to where it stops failing, and the next check runs
    just above that. After a pass, a hunt at a smaller constant, where faults are plainer, looks for a harder instance.

    A place numbers a constant. Between the ends, checks and probes stop at a mere hint of a fault, which only steers.
    What counts is a fault that one run establishes, the check at either end, and a confirmation on fresh trials.
    Each end gets a third of the false-alarm budget, and the confirmations share the rest.
    """

    def __init__(
        self, case: CaseAt, between: Any, seed: int, profile: Profile, terms: Terms, progress: Progress | None = None
    ) -> None:
        if not callable(case):
            raise ValueError(f"case must be a function from a constant to a subject and a guarantee, not {case!r:.80}")
        self._case, self._seed, self._profile, self._terms, self._progress = case, seed, profile, terms, progress
        self.constants = _constants(between)
        self._top = len(self.constants) - 1
        self._random, self._levels = Random(f"{seed} constant"), _Budget(FALSE_ALARM / 3)
        self._cases: dict[int, tuple[Subject, Prepared]] = {}
        self._hard: list[Hard] = []  # the latest first
        self._floor = -1  # the greatest place that seems to fail, or did not pass
        self._stalls = 0  # checks in a row that did not pass, and gave no instance that fails further up
        self._unconfirmed: set[int] = set()
        self._hunts, self.stopped = 0, False
        self.checks: dict[int, Verdict] = {}
        self.refutations: dict[int, _Run] = {}
        self.trials = 0

    @property
    def low(self) -> int | None:
        return max(self.refutations, default=None)

    @property
    def high(self) -> int | None:
        passed = (place for place, verdict in self.checks.items() if verdict.status == "passed")
        return min((place for place in passed if place > max(self._floor, self.low or 0)), default=None)

    def run(self) -> None:
        place: int | None = 0
        while place is not None:
            self._check(place)
            place = self._next() if self.refutations else None

    def bracket(self) -> Bracket:
        low, high, constants = self.low, self.high, self.constants
        if low is None:
            other = "see that a greater c is safer" if self.checks[0].status == "passed" else "see to the reason below"
            raise ValueError(
                f"the low end, c = {constants[0]:g}, was not refuted; lower it, or {other}\n{self.checks[0]}"
            )
        refutation = self.refutations[low].verdict
        if low == self._top:
            raise ValueError(f"the high end, c = {constants[low]:g}, was refuted; raise it\n{refutation}")
        if high is None:
            raise ValueError(
                f"c = {constants[low]:g} was refuted, but no greater constant passed. "
                f"At c = {constants[max(self.checks)]:g} the check was {self.checks[max(self.checks)]}"
            )
        unsettled = tuple(
            constants[place] for place in sorted({*self.checks, *self._unconfirmed}) if low < place < high
        )
        checks = {constants[place]: verdict.status == "passed" for place, verdict in sorted(self.checks.items())}
        return Bracket(constants[low], constants[high], refutation, self.checks[high], unsettled, checks, self.trials)

    def _next(self) -> int | None:
        """Where to run a whole check, if anywhere."""
        stride = _CLEARANCE * 2 ** max(self._stalls - 1, 0)
        if (high := self.high) is None:
            if not (self._top in self.checks or self._top == self.low or self.stopped):
                return min(self._floor + stride, self._top)
            self._floor = self._confirm_from(self._floor)  # a pass stands if no failure there is confirmed
            return None
        wanted = bisect_left(self.constants, self.constants[high] / WIDTH)
        if self._floor < min(wanted, high - 1):
            return min(self._floor + stride, (self._floor + high) // 2)
        low = self._confirm_from(min(wanted, high - 1))
        nearest = bisect_right(self.constants, self.constants[low] * WIDTH) - 1
        if low < nearest < high and nearest not in self.checks:  # the probes went too far
            self._floor = nearest - 1
            return nearest
        return None

    def _check(self, place: int) -> None:
        """The very search that `examine` runs, apart from how much evidence ends it."""
        is_end = place in (0, self._top)
        grounds = self._grounds(place, _Budget(FALSE_ALARM / 3 if is_end else _CHECK_HINT), self._profile.depth)

        def start(scheduler: Scheduler) -> None:
            for ground in grounds:
                scheduler.explore(ground)

        run = self._run(place, grounds, start, counts=is_end)
        self.checks[place] = run.verdict
        self.stopped = any(one.attempt.state == "stopped" for one in run.tried)
        if not self.refutations:
            return
        if run.verdict.status == "passed":
            if self._hunts < _HUNTS and any(one.origin.example.nodes and not one.attempt.owed for one in run.tried):
                self._hunt(run.tried[:_HUNTED])
            return
        self._floor = place
        if run.verdict.witness and run.culprit:
            self._follow(run.culprit)
        self._stalls = self._stalls + 1 if self._floor == place else 0

    def _hunt(self, closest: list[Hard]) -> None:
        """Searches on past any refutation, and then tries the best of what it found just above the floor."""
        place, self._hunts = max(self._floor - _CLEARANCE, 0), self._hunts + 1
        grounds = self._fresh(place, _Budget(_PROBE_HINT), self._profile.depth, _HUNT_WORK * self._profile.work)

        def start(scheduler: Scheduler) -> None:
            for ground in grounds:
                families: list[Proposer] = [Family(ground, number) for number in ground.usual]
                scheduler.explore(ground, [Climb(ground)] if ground.promise.explores else families)
            self._enter(scheduler, grounds, [*self._hard, *closest], stops=False)

        rivals = self._run(place, grounds, start, stops=False).tried[:_HUNTED]
        while rivals and (floor := self._floor) < self._top:
            work = 3 * _PROBE_WORK * self._profile.work
            if not (culprit := self._revisit(floor + 1, rivals, _Budget(_CHECK_HINT), work).culprit):
                return
            self._follow(culprit)
            if self._floor == floor:
                return

    def _follow(self, hard: Hard) -> None:
        """Raises the floor as far as this instance fails. Steps start small, since a great constant may run slowly."""
        usual, start = self._profile.work, self._floor
        work = min(max(_PROBE_WORK * usual, hard.attempt.work / 2), usual)
        step, safe = _CLEARANCE, self._top + 1
        while safe - self._floor > 1:
            place = min(self._floor + step, (self._floor + safe) // 2 if safe <= self._top else self._top)
            if self._revisit(place, [hard], _Budget(_PROBE_HINT), work).culprit:
                self._floor, step = place, 3 * step
            else:
                safe = place
        self._hard = [hard, *self._hard[: _KEPT - 1]] if self._floor > start else [*self._hard[: _KEPT - 1], hard]

    def _confirm_from(self, place: int) -> int:
        """Refutes this place, or else one further and further below it. Gives the greatest that is refuted."""
        step = 1
        while place > max(self.refutations):
            if place not in self._unconfirmed:
                self._revisit(place, self._hard, self._levels, 2 * self._profile.work, self._profile.reserve)
            if place not in self.refutations:
                self._unconfirmed.add(place)
                place, step = place - step, 2 * step
        return max(self.refutations)

    def _revisit(self, place: int, hard: Sequence[Hard], levels: Levels, work: float, reserve: float = 0) -> _Run:
        counts = levels is self._levels
        depth = ONE_INSTANCE if counts else max(self._profile.depth - 1, 0)
        grounds = self._fresh(place, levels, depth, work, reserve)
        start = partial(self._enter, grounds=grounds, hard=hard)
        return self._run(place, grounds, start, counts=counts)

    def _enter(self, scheduler: Scheduler, grounds: list[Ground], hard: Sequence[Hard], *, stops: bool = True) -> None:
        """Those instances that this constant's guarantee makes from the same choices. The first are likeliest."""
        for rank, (number, (family, _, old, _), _) in enumerate(hard, 1):
            if number >= len(grounds) or family >= len((ground := grounds[number]).families):
                continue
            if example := drawn(ground.families[family], None, old.branch, old.choices):
                origin = Origin(family, None, example)
                if scheduler.enter(ground, example.value, ground.seed(), 1 / rank, origin).ends_search and stops:
                    return

    def _run(
        self,
        place: int,
        grounds: list[Ground],
        start: Callable[[Scheduler], None],
        *,
        counts: bool = False,
        stops: bool = True,
    ) -> _Run:
        def progress(activity: str, fraction: float) -> None:
            if self._progress:
                self._progress(f"c = {self.constants[place]:g}, {activity}", fraction)

        scheduler = Scheduler(progress, stops_at_refutation=stops)
        examination = Examination(self._cases[place][1].guarantee, self._seed, grounds, scheduler)

        def search() -> None:
            start(scheduler)
            examination.ending = scheduler.run()

        verdict = examination.concluded(search)
        self.trials += verdict.trials
        tried = [
            Hard(number, origin, attempt)
            for number, ground in enumerate(grounds)
            for attempt, origin in ground.origins.items()
            if attempt.has_run
        ]
        tried.sort(key=lambda one: (one.attempt.state == "refuted", one.attempt.danger), reverse=True)
        if examination.ending and verdict.status == "refuted" and (counts or not examination.ending[1].refuter):
            self.refutations[place] = _Run(verdict, tried)
        return _Run(verdict, tried)

    def _fresh(self, place: int, levels: Levels, depth: int, work: float, reserve: float = 0) -> list[Ground]:
        """With randomness that no other run has had."""
        least_runs = math.ceil(self._profile.instances * min(work / self._profile.work, 1))
        return [
            replace(
                ground,
                random=Random(self._random.getrandbits(64)),
                purse=Purse(work, reserve, least_runs=least_runs, pursues=False),
            )
            for ground in self._grounds(place, levels, depth)
        ]

    def _grounds(self, place: int, levels: Levels, depth: int) -> list[Ground]:
        if place not in self._cases:
            match self._case(self.constants[place]):
                case (subject, guarantee) if callable(subject):
                    self._cases[place] = subject, Prepared(guarantee)
                case other:
                    raise ValueError(f"case(c) must return a subject and a guarantee, not {other!r:.120}")
        subject, prepared = self._cases[place]
        return prepared.grounds(subject, self._seed, self._profile, self._terms, levels, depth)


def _seems_to_fail(attempt: Attempt) -> bool:
    tally = attempt.tally
    return attempt.state == "refuted" or bool(attempt.suspect) or tally.failures > tally.allowed * tally.trials


def _guilt(attempt: Attempt) -> tuple[bool, bool, float]:
    return attempt.state == "refuted", bool(attempt.suspect), attempt.tally.above()


def _constants(between: Any) -> list[float]:
    """The two ends, and round numbers about 4% apart in between."""
    match between:
        case (Real() as first, Real() as last) if 0 <= float(first) < float(last) < math.inf:
            low, high = float(first), float(last)
        case _:
            raise ValueError(f"between must be two finite numbers with 0 <= low < high, not {between!r:.80}")
    least, most = (round(_STEPS_IN_TEN * math.log10(end)) for end in (low or high * _ABOVE_ZERO, high))
    inner = (float(f"{10 ** (step / _STEPS_IN_TEN):.3g}") for step in range(least + 1, most))
    return [low, *(constant for constant in inner if low < constant < high), high]
