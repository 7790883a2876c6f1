"""The one loop that spends the work, and the one place where an outcome is recorded.

Proposers offer instances, and testers gather evidence about one. Each bids the chance that a unit of work on it leads
to a refutation, and the highest bid that the purse can pay for goes next. Bids only steer: fresh trials decide.
"""

import heapq
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeAlias

from impl.limits import TooLarge
from properties.engine.attempt import SUSPECT, Attempt, Found, Tester
from properties.engine.places import ends_in_our_code
from properties.engine.plain import Plain
from properties.engine.promise import Exact, Experiment, Violation
from properties.engine.sequential import SequentialTest
from properties.engine.steered import Steered, methods_for
from properties.engine.tally import Tally
from properties.engine.watchdog import Unfinished, running
from properties.search import earning
from properties.search.brood import Broods
from properties.search.climb import Climb
from properties.search.ground import Ground, Origin, Progress
from properties.search.proposers import Extremes, Family, Proposer
from properties.search.purse import Purpose

Ending: TypeAlias = tuple[Ground, Attempt]

_CERTIFICATE = 0.05  # its worth, as a share of the odds of a fault on that instance
_COSTLIEST_GENERATED = 400  # that is sure of a first look
_COMMON, _LONG_LOOK = 0.1, 0.25  # an allowed rate, and a share of the profile's work
_MOST_FUNDED = 3
_WITH_NOTHING_TO_SHOW = 3  # times the usual work


class Scheduler:
    def __init__(self, progress: Progress | None = None, *, stops_at_refutation: bool = True) -> None:
        self._endings = ("stopped", "refuted") if stops_at_refutation else ("stopped",)
        self.current: Ending | None = None  # the attempt that is being worked on
        self._progress = progress
        self._bids: list[tuple[float, int, Ground, Any]] = []
        self._tickets: dict[object, int] = {}  # of each bidder's latest bid
        self._count = count()
        self._proposers: dict[Ground, list[Proposer]] = {}
        self._wanted: set[Tester] = set()  # by a pass
        self._funded: set[Attempt] = set()
        self._lacks_certificate: set[Ground] = set()

    def explore(self, ground: Ground, proposers: Iterable[Proposer] | None = None) -> None:
        """Takes on the whole search of a promise."""
        if not ground.usual:
            raise ValueError("this guarantee has no instances to test")
        self._proposers[ground] = list(proposers or _usual_proposers(ground))
        self._offer_all(ground)

    def enter(
        self, ground: Ground, instance: Any, seed: int, prior: float = 1.0, origin: Origin | None = None
    ) -> Attempt:
        """Sets up the trials of one instance, and lets its testers bid."""
        attempt = Attempt(instance, seed, ground.bench, prior)
        ground.attempts.append(attempt)
        self._proposers.setdefault(ground, [])
        if origin:
            ground.origins[attempt] = origin
            attempt.owed = origin.place == 0 and origin.example.is_listed
            attempt.listed = attempt.owed and ground.promise.explores and not ground.promise.refute_only
        with self._recording(ground, attempt):
            found = ground.promise.experiment(ground.subject, instance, seed)
            if isinstance(found, Experiment):
                self._equip(ground, attempt, found)
            else:
                attempt.state, attempt.exact = "exact", found or Exact()
                attempt.charge(0, attempt.cost)
        ground.setting_up += attempt.work
        self._heard(ground, attempt)
        return attempt

    def run(self) -> Ending | None:
        """Until an attempt refutes the subject or stops it, or nothing more can be paid for."""
        refilled: set[Ground] = set()
        while not (ending := self._spend()):
            for ground in self._proposers:
                if not self._want_more(ground) and ground not in refilled and self._deserves_more(ground):
                    refilled.add(ground)
                    ground.purse.refill(_WITH_NOTHING_TO_SHOW)
                    self._offer_all(ground)
            if not self._bids:
                break
        return ending

    def _spend(self) -> Ending | None:
        while not (self.current and self.current[1].state in self._endings):
            if not self._bids:
                return None
            old, ticket, ground, bidder = heapq.heappop(self._bids)
            if self._tickets[bidder] != ticket:
                continue
            bid, purpose, least = self._quote(ground, bidder)
            if bid and purpose in (Purpose.DOUBT, Purpose.PURSUIT):
                self._fund(ground, bidder.attempt)
            if not bid or not (account := ground.purse.account_for(purpose, least)):
                continue
            if bid < -old * 0.9:  # others have since been tried, or the subject has been found slow
                self._offer(ground, bidder)
                continue
            if self._progress:
                self._progress(bidder.activity, ground.purse.progress)
            work = self._test(ground, bidder) if isinstance(bidder, Plain | Steered) else self._propose(ground, bidder)
            ground.purse.spent[account] += work
        return self.current

    def _propose(self, ground: Ground, proposer: Proposer) -> float:
        work, self.current = ground.promise.work_to_build, None
        if proposed := proposer.propose():
            origin, prior, trouble = proposed
            attempt = self.enter(ground, origin.example.value, trouble[0] if trouble else ground.seed(), prior, origin)
            work += attempt.work
            if trouble:
                with self._recording(ground, attempt):
                    raise trouble[1]
        else:
            work /= 2
        self._offer(ground, proposer)
        if proposer.purpose is Purpose.FIRST_LOOK and not proposer.hope:
            ground.surveyed = not any(one.hope for one in self._proposers[ground] if one.purpose is Purpose.FIRST_LOOK)
        return work

    def _test(self, ground: Ground, tester: Tester) -> float:
        attempt, before = tester.attempt, tester.attempt.work
        with self._recording(ground, attempt):
            finding = tester.step()
            if finding is Found.REFUTED:
                attempt.state, attempt.refuter = "refuted", tester
            elif finding is not Found.NOTHING and not ground.promise.refute_only:
                attempt.state = "certified" if finding is Found.CERTIFIED else "enumerated"
        if attempt.is_settled:
            self._lacks_certificate.discard(ground)
        self._heard(ground, attempt)
        return attempt.work - before

    def _fund(self, ground: Ground, attempt: Attempt) -> None:
        """Adds to the reserve for each listed instance, and for a few others where the user has allowed `trials`."""
        if attempt in self._funded or ground.bench.slowness is None:
            return
        if attempt.owed or (ground.bench.terms.trials and self._runs_dry(ground)):
            self._funded.add(attempt)
            ground.purse.reserve += earning.allowance(ground, attempt)

    def _runs_dry(self, ground: Ground) -> bool:
        is_spent = ground.purse.spent[Purpose.DOUBT] >= ground.purse.limit(Purpose.DOUBT)
        return is_spent and sum(not attempt.owed for attempt in self._funded) < _MOST_FUNDED

    def _equip(self, ground: Ground, attempt: Attempt, experiment: Experiment) -> None:
        terms = ground.bench.terms
        if experiment.allowed:
            SequentialTest(experiment.allowed)
        attempt.experiment, attempt.tally = experiment, Tally(experiment.allowed, terms.tolerated(experiment.allowed))
        if experiment.pilot:
            attempt.charge(experiment.pilot.runs, experiment.pilot.runs * (experiment.batch_cost or experiment.cost))
            if experiment.pilot.culprit is not None:
                attempt.instance = experiment.pilot.culprit
                del attempt.outline  # it is cached
        methods = methods_for(experiment, deterministic=terms.deterministic)
        attempt.testers = [Plain(attempt, experiment), *(Steered(attempt, experiment, method) for method in methods)]
        attempt.owed &= not ground.promise.refute_only and bool(experiment.allowed or terms.trials)

    @contextmanager
    def _recording(self, ground: Ground, attempt: Attempt) -> Iterator[None]:
        self.current = ground, attempt
        try:
            with running(attempt.outline.text):
                yield
        except Violation as violation:
            attempt.state, attempt.reason, attempt.error = "refuted", str(violation), violation.__cause__
        except TooLarge as error:
            attempt.state, attempt.reason = "set aside", str(error)
            attempt.refused = not ends_in_our_code(traceback.extract_tb(error.__traceback__))
        except Unfinished as unfinished:
            self.stopped(unfinished)

    def stopped(self, unfinished: Unfinished) -> Ending:
        assert self.current is not None
        attempt = self.current[1]
        attempt.state, attempt.reason, attempt.error = "stopped", unfinished.reason, unfinished.__cause__
        return self.current

    def _heard(self, ground: Ground, attempt: Attempt) -> None:
        if attempt.state == "screened":
            ground.note_cost(attempt)
            for tester in attempt.testers if attempt.runs else attempt.testers[:1]:
                self._offer(ground, tester)
        for proposer in self._proposers[ground]:
            proposer.hear(attempt)

    def _offer(self, ground: Ground, bidder: Any) -> None:
        self._tickets[bidder] = ticket = next(self._count)
        if bid := self._bid(ground, bidder):
            heapq.heappush(self._bids, (-bid, ticket, ground, bidder))

    def _offer_all(self, ground: Ground) -> None:
        for proposer in self._proposers[ground]:
            self._offer(ground, proposer)
        for attempt in ground.attempts:
            for tester in attempt.testers if attempt.runs else attempt.testers[:1]:
                self._offer(ground, tester)

    def _bid(self, ground: Ground, bidder: Any) -> float:
        if not isinstance(bidder, Plain | Steered):
            return float(bidder.hope)
        attempt = bidder.attempt
        if attempt.state != "screened":
            return 0.0
        if ground.promise.refute_only:
            return bidder.hope
        needed = attempt.owed or ground in self._lacks_certificate
        return bidder.hope + (1 if needed else _CERTIFICATE * attempt.odds) / bidder.work_to_certify

    def _quote(self, ground: Ground, bidder: Any) -> tuple[float, Purpose, float]:
        """Its bid, what the work is for, and the least that it takes."""
        bid = self._bid(ground, bidder)
        if not isinstance(bidder, Plain | Steered):
            return bid, bidder.purpose, ground.promise.work_to_build
        if bidder.attempt.listed and not (bidder.attempt.owed or bidder.attempt.runs):
            return bid, Purpose.FIRST_LOOK, 0.0  # whatever it costs, since a pass needs it
        return bid, self._purpose(ground, bidder), bidder.attempt.cost

    def _purpose(self, ground: Ground, tester: Tester) -> Purpose:
        attempt = tester.attempt
        if not (attempt.runs or attempt.owed or tester.suspicion > 0):
            return Purpose.FIRST_LOOK if self._is_sure_of_a_look(ground, attempt) else self._doubt(ground, tester)
        if tester.confirmed >= SUSPECT:
            return Purpose.PURSUIT
        if attempt.owed or tester.suspicion > 0:
            return Purpose.DOUBT
        return Purpose.FIRST_LOOK if _gets_a_long_look(ground, tester) else self._doubt(ground, tester)

    def _doubt(self, ground: Ground, tester: Tester) -> Purpose:
        wanted = tester in self._wanted and (ground in self._lacks_certificate or not tester.attempt.runs)
        return Purpose.DOUBT if wanted else Purpose.HOPE

    def _is_sure_of_a_look(self, ground: Ground, attempt: Attempt) -> bool:
        if (origin := ground.origins.get(attempt)) is None or origin.place == 0:
            return True
        if origin.place is not None:
            return attempt.cost <= _COSTLIEST_GENERATED
        return origin.is_extreme and attempt.cost <= ground.profile.costliest

    def _want_more(self, ground: Ground) -> bool:
        """Lets the reserve pay for what a pass still lacks: the ends of the ranges, or one certificate."""
        if not self._proposers[ground]:
            return False
        wanted = {attempt.testers[0] for attempt in earning.to_reach_the_ranges(ground)} - self._wanted
        if not wanted and earning.lacks_certificate(ground) and ground not in self._lacks_certificate:
            self._lacks_certificate.add(ground)
            wanted = set(earning.to_certify(ground))
        self._wanted |= wanted
        for tester in sorted(wanted, key=lambda one: one.attempt.seed):
            self._offer(ground, tester)
        return bool(wanted)

    def _deserves_more(self, ground: Ground) -> bool:
        has_time = ground.purse.seconds is not None
        return bool(self._proposers[ground]) and (has_time or earning.lacks_certificate(ground))


def _gets_a_long_look(ground: Ground, tester: Tester) -> bool:
    """Where failures are allowed to be common, one trial of an extreme shows nothing, and a dozen show much."""
    attempt, most = tester.attempt, _LONG_LOOK * ground.profile.work
    if attempt.allowed < _COMMON or tester is not attempt.testers[0] or ground.promise.refute_only:
        return False
    if (origin := ground.origins.get(attempt)) is None or not origin.is_extreme:
        return False
    affordable = SUSPECT / attempt.allowed * attempt.cost <= most and attempt.work < 2 * most
    return affordable and attempt.tally.below() < SUSPECT


def _usual_proposers(ground: Ground) -> list[Proposer]:
    if not ground.promise.explores:
        return [Family(ground, number) for number in ground.usual]
    families = [Family(ground, number) for number in range(len(ground.families))]
    return [*families, Extremes(ground), Climb(ground), Broods(ground)]
