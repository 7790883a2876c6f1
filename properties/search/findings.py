"""From the attempts that were made to what may be said of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from impl.limits import TooLarge
from properties.engine.attempt import Attempt, Observed
from properties.engine.promise import Guarantee, Violation, name_of
from properties.engine.streams import Streams
from properties.engine.verdict import ClosestCall, Status, Verdict, Witness
from properties.engine.watchdog import Unfinished, running
from properties.search import earning
from properties.search.ground import Ground
from properties.search.scheduler import Ending

Snippet = Callable[[Ground, Attempt], str]  # writes the code that replays an attempt


def verdict_of(
    guarantee: Guarantee, seed: int, grounds: Sequence[Ground], ending: Ending | None, snippet: Snippet, cut: str = ""
) -> Verdict:
    """`ending` is the attempt that refuted the subject or stopped the search. `cut` says what else ended it early."""
    attempts = [attempt for ground in grounds for attempt in _on_record(ground)]
    ran = [attempt for attempt in attempts if attempt.has_run]
    states = Counter("unsettled" if attempt.suspect else attempt.state for attempt in ran)
    status, reason, shown = _status(grounds, ending, cut)
    notes = [note for ground in grounds for note in ground.promise.notes(ground.attempts)]
    if status != "refuted":
        notes += [ground.promise.caveat for ground in grounds]
    if status == "passed":
        notes += [note for ground in grounds for note in earning.reach_notes(ground)]
    tried_once = sum(ground.tried_once for ground in grounds)
    sizes = [attempt.outline.sizes for attempt in ran]
    return Verdict(
        status=status,
        subject=name_of(grounds[0].subject),
        guarantee=name_of(guarantee),
        seed=seed,
        trials=sum(attempt.runs for attempt in attempts) + sum(ground.other_runs for ground in grounds) + tried_once,
        certified=states["certified"],
        exact=states["exact"],
        screened=states["screened"] + tried_once,
        set_aside=len(attempts) - len(ran),
        unsettled=states["unsettled"],
        ranges=earning.ranges_of(attempt.outline.parameters for attempt in ran),
        certified_ranges=earning.ranges_of(one.outline.parameters for one in ran if one.state == "certified"),
        only_screened=tuple(
            ground.promise.text
            for ground in grounds
            if earning.never_certified(ground) and any(one.state == "screened" and one.runs for one in ground.attempts)
        ),
        reason=reason,
        witness=shown and _witness(*shown, snippet(*shown), rerun=not cut),
        enumerated=states["enumerated"],
        notes=tuple(dict.fromkeys(filter(None, notes))),
        largest={name: int(most) for name, (_, most) in earning.ranges_of(sizes).items()},
        closest=_closest([one for ground in grounds if not ground.promise.refute_only for one in ground.attempts]),
        tolerance=grounds[0].bench.terms.tolerance,
        together=max(sizes, key=lambda one: math.prod(max(size, 1) for size in one.values()), default={}),
    )


def _on_record(ground: Ground) -> Iterator[Attempt]:
    """All but the climb's proposals that never got their turn, and one that was cut short as it was set up."""
    for attempt in ground.attempts:
        if attempt.state == "screened" and attempt.experiment is None:
            continue
        origin = ground.origins.get(attempt)
        climbed = origin is not None and origin.place is None and not origin.is_extreme
        if attempt.runs or attempt.state != "screened" or not climbed:
            yield attempt


def _status(grounds: Sequence[Ground], ending: Ending | None, cut: str) -> tuple[Status, str, Ending | None]:
    if ending:
        return ("refuted", "", ending) if ending[1].state == "refuted" else ("undecided", ending[1].reason, ending)
    suspect = next(((ground, one) for ground in grounds for one in ground.attempts if one.suspect), None)
    if cut:
        return "undecided", cut, suspect
    if suspect:
        reason = "an instance fails suspiciously often, but the work ran out before it was settled"
        return "undecided", f"{reason}; try more trials= or profile='deep'", suspect
    reason = next(filter(None, map(earning.shortfall, grounds)), "")
    return "undecided" if reason else "passed", reason, None


def _witness(ground: Ground, attempt: Attempt, replay: str, *, rerun: bool) -> Witness:
    experiment, tester = attempt.experiment, attempt.refuter or attempt.suspect
    observed, notes = Observed(0, 0, repeatable=True), list[str]()
    with suppress(Violation, TooLarge, Unfinished), running(attempt.outline.text):
        observed = tester.observed(rerun=rerun) if tester else observed
        if rerun and experiment and experiment.explain and attempt.state == "refuted":
            notes.append(experiment.explain(Streams(attempt.seed, "explaining")))
    if not observed.repeatable:
        notes.append("the subject keeps state, or has randomness besides `rng`, so a replay will give other counts")
    return Witness(
        instance=attempt.instance,
        promise=ground.promise.text,
        failures=observed.failures,
        trials=observed.trials,
        allowed=attempt.allowed,
        allowed_as=experiment.allowed_as if experiment else "",
        reason=attempt.reason,
        replay=replay,
        repeatable=observed.repeatable,
        error=attempt.error,
        rare=observed.rare,
        units=experiment.units if experiment else None,
        notes=tuple(filter(None, notes)),
        report=experiment.pilot.report() if experiment and experiment.pilot and experiment.pilot.report else "",
    )


def _closest(attempts: Sequence[Attempt]) -> ClosestCall | None:
    ran = [attempt for attempt in attempts if attempt.tally.trials or attempt.has_margin]
    if not ran:
        return None
    one = max(ran, key=lambda attempt: attempt.danger)
    nearness, units = one.nearness if one.has_margin else None, one.experiment.units if one.experiment else None
    return ClosestCall(one.instance, one.tally.failures, one.tally.trials, one.allowed, nearness, units)
