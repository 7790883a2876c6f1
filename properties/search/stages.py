"""The search of one promise, cheap stages first. Each stage yields an attempt whenever it has worked on one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from properties.engine.attempt import FIRST_TRIALS, Attempt
from properties.search import rare
from properties.search.climb import climb
from properties.search.ground import Ground, Origin

_FIRST_RARE_TRIALS = 4  # plain ones, which at the least delta only catch gross faults
_CHEAP_EXTREME = 40  # in cost; dearer ones wait until the other stages have found nothing
_MOST_PURSUED = 3
_LONGEST_PURSUIT = 32  # times the profile's work for confirming


def survey(ground: Ground) -> Iterator[Attempt]:
    """A first look at each family's simplest instance, at the cheap extremes, and then at every instance in turn."""
    if not ground.usual:
        raise ValueError("this guarantee has no instances to test")
    generated, most = ground.in_turn(ground.usual), sum(map(ground.share, ground.usual))
    simplest = map(ground.enter, islice(generated, len(ground.usual)))
    for attempt in chain(simplest, _extremes(ground, _CHEAP_EXTREME, opening=True), map(ground.enter, generated)):
        ground.progress("screening", min(len(ground.attempts) / most, 1))
        yield _confirmed(ground, attempt)


def deepen(ground: Ground) -> Attempt | None:
    """The rest of the search, after `survey`: the attempt that ends it, if there is one."""
    profile = ground.profile
    return (
        _first_ending(ground, _certificates(ground, ground.attempts, profile.certify_work))
        or _pursue(ground)
        or _first_ending(ground, _at_least_delta(ground))
        or _steer(ground)
        or _first_ending(ground, _extremes(ground, profile.costliest_extreme))
        or _climb(ground)
        or _finish(ground)
    )


def settle(ground: Ground, instance: Any, seed: int) -> Attempt:
    """Every test on one instance, such as that of a replay."""
    ground.attempts.append(attempt := ground.attempt(instance, seed, alone=True))
    certificates = _certificates(ground, [attempt], ground.profile.certify_work)
    _ = _first_ending(ground, chain([attempt], certificates)) or _finish(ground) or _steer(ground)
    return attempt


def revisit(ground: Ground, instance: Any, seed: int) -> Attempt:
    """The same for an instance that has refuted a subject before, where steering needs no screen."""
    ground.attempts.append(attempt := ground.attempt(instance, seed, alone=True))
    rare.tilt(attempt, ground.profile.confirm_work, screen=False)
    enumerate_samples(ground, attempt)
    attempt.certify(ground.profile.screen_work)
    attempt.confirm(ground.profile.confirm_work)
    if ground.promise.refute_only and attempt.state == "certified":
        attempt.state = "screened"
    return attempt


def enumerate_samples(ground: Ground, attempt: Attempt) -> None:
    if ground.deterministic and not ground.promise.refute_only:
        rare.enumerate_samples(attempt, ground.profile.enumerate_work / 3, ground.profile.screen_work)


def _first_ending(ground: Ground, attempts: Iterable[Attempt]) -> Attempt | None:
    return next((attempt for attempt in attempts if _confirmed(ground, attempt).ends_search), None)


def _confirmed(ground: Ground, attempt: Attempt) -> Attempt:
    attempt.confirm(ground.profile.screen_work)
    if attempt.nearly_refuted:
        attempt.confirm(4 * ground.profile.screen_work)
    return attempt


def _extremes(ground: Ground, most_cost: float, *, opening: bool = False) -> Iterator[Attempt]:
    """Those not yet run that cost at most this. Even to build a dear one takes time, so the opening stops at one."""
    done = {origin.example for origin in ground.origins.values()}
    for origin in ground.extremes():
        if origin.example not in done:
            if ground.declines(attempt := ground.enter(origin, trials=0), most_cost):
                if opening:
                    return
                continue
            attempt.look(ground.profile.screen_work, 2 if 0 < attempt.allowed < rare.RARE else FIRST_TRIALS)
            yield attempt


def _at_least_delta(ground: Ground) -> Iterator[Attempt]:
    if any(map(rare.steering_of, ground.attempts)):
        for origin in ground.in_turn(range(len(ground.usual), len(ground.families))):
            yield ground.enter(origin, _FIRST_RARE_TRIALS)


def _climb(ground: Ground) -> Attempt | None:
    """The most dangerous instances that the climb reaches get the long run of trials that a certificate takes."""
    before, profile = len(ground.attempts), ground.profile
    if ending := _first_ending(ground, climb(ground, profile.climb_work * ground.promise.share)):
        return ending
    summits = sorted(ground.attempts[before:], key=lambda attempt: -attempt.danger)[: 2 * _MOST_PURSUED]
    return _first_ending(ground, _certificates(ground, summits, profile.certify_work / 2))


def _certificates(ground: Ground, attempts: Sequence[Attempt], total: float) -> Iterator[Attempt]:
    """Instances that showed a failure go first, the worst of all first; then the cheapest of each family in turn."""
    if ground.promise.refute_only:
        return
    families: dict[str, list[Attempt]] = {}
    for attempt in _cheapest_first(attempts):
        families.setdefault(attempt.outline.family, []).append(attempt)
    in_turn = [attempt for batch in zip_longest(*families.values()) for attempt in batch if attempt]
    left, each = total, total / min(len(in_turn) or 1, 5)
    failing = sorted((attempt for attempt in in_turn if attempt.screen.failures), key=lambda one: -one.danger)
    hardest = failing[:_MOST_PURSUED]
    for attempt in hardest + [attempt for attempt in in_turn if attempt not in hardest]:
        if attempt in hardest or attempt.work_to_certify <= min(each, left):
            ground.progress("certifying", min(1 - left / total, 1))
            before = attempt.work
            attempt.certify(min(each, left))
            left -= attempt.work - before
            yield attempt


def _finish(ground: Ground) -> Attempt | None:
    """Settle the suspects, and buy one costly certificate if there is no other."""
    if ending := _pursue(ground):
        return ending
    decided = any(attempt.state in ("certified", "exact", "enumerated", "suspicious") for attempt in ground.attempts)
    if decided or ground.promise.refute_only:
        return None
    for attempt in _cheapest_first(ground.attempts)[:1]:
        if attempt.work_to_certify <= (work := _long_work(ground, attempt)):
            ground.progress("certifying", 0)
            attempt.certify(work)
            return attempt if attempt.ends_search else _pursue(ground)
    return None


def _pursue(ground: Ground) -> Attempt | None:
    """Confirm the strongest suspects at length, and go on with each for as long as the evidence against it grows."""
    suspects = [attempt for attempt in ground.attempts if attempt.state == "suspicious" and not attempt.rare]
    suspects = sorted(suspects, key=_strength, reverse=True)[:_MOST_PURSUED]
    for done, attempt in enumerate(suspects):
        ground.progress("confirming", done / len(suspects))
        tally, work = attempt.confirmation, _long_work(ground, attempt)
        share = work if ground.terms.trials else work / len(suspects)
        if tally.runs * attempt.cost < share:  # or an earlier stage has pursued it
            attempt.confirm(share)
        evidence = 0.0
        while attempt.nearly_refuted and tally.above() > evidence and attempt.work < _LONGEST_PURSUIT * work:
            evidence = tally.above()
            attempt.confirm(tally.runs * attempt.cost)
        if attempt.ends_search:
            return attempt
    return None


def _steer(ground: Ground) -> Attempt | None:
    """Look for failures too rare for plain trials, and enumerate if the subject is declared deterministic."""
    suspects = 0
    for attempt in chain(_tilted(ground), _enumerated(ground)):
        if attempt.ends_search:
            return attempt
        if (suspects := suspects + bool(attempt.rare)) == _MOST_PURSUED:
            break
    return None


def _tilted(ground: Ground) -> Iterator[Attempt]:
    """The least delta goes first, and there each family's simplest instance, which every seed generates."""

    def turn(attempt: Attempt) -> tuple[float, float]:
        origin: Origin | None = ground.origins.get(attempt)
        return attempt.allowed, math.inf if origin is None or origin.place is None else origin.place

    left = total = ground.profile.tilt_work
    for attempt in sorted(filter(rare.can_tilt, ground.attempts), key=turn):
        # Only the least that a look costs is counted, so that a near miss does not starve the instances after it.
        if (cost := rare.LEAST_TILTED * attempt.cost) <= min(left, total / 8) or left == total:
            ground.progress("tilting", 1 - left / total)
            rare.tilt(attempt, ground.profile.confirm_work / _MOST_PURSUED)
            left -= min(cost, total / 8)
            yield attempt


def _enumerated(ground: Ground) -> Iterator[Attempt]:
    left = total = ground.profile.enumerate_work * ground.deterministic
    for attempt in rare.smallest_first(filter(rare.can_enumerate, ground.attempts)):
        if left > 0:
            ground.progress("enumerating", 1 - left / total)
            before = attempt.work
            enumerate_samples(ground, attempt)
            left -= attempt.work - before
            yield attempt


def _long_work(ground: Ground, attempt: Attempt) -> float:
    return ground.terms.trials * attempt.cost if ground.terms.trials else ground.profile.confirm_work


def _cheapest_first(attempts: Iterable[Attempt]) -> list[Attempt]:
    return sorted((one for one in attempts if one.state == "screened"), key=lambda one: one.work_to_certify)


def _strength(attempt: Attempt) -> float:
    """Fresh failures beyond those allowed, for each unit of work."""
    tally = attempt.confirmation
    return (tally.failures - attempt.allowed * tally.trials) / attempt.work
