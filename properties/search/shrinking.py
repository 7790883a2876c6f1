"""Finds a simpler instance that is refuted too. Each candidate is confirmed afresh, so luck cannot keep one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from properties.engine.attempt import Attempt
from properties.engine.watchdog import SecondsSpent
from properties.search.alone import tested
from properties.search.examples import Enough, Example, shrink
from properties.search.ground import Ground, Origin, Progress
from properties.search.purse import Purse

_MOST_CANDIDATES = 200
_LEAST_RUNS = 24  # for a candidate


def shrunk(ground: Ground, refuted: Attempt, progress: Progress | None = None) -> Attempt:
    origin, most = ground.origins[refuted], 1.5 * ground.profile.work
    failing, work, candidates = {origin.example: refuted}, 0.0, 0

    def still_fails(example: Example[Any]) -> bool:
        nonlocal work, candidates
        if work > most or (candidates := candidates + 1) > _MOST_CANDIDATES:
            raise Enough
        if progress:
            progress("shrinking", work / most)
        each = min(refuted.work, most / 4)
        purse = Purse(each, max(2 * refuted.work, most / 4), least_runs=_LEAST_RUNS, pursues=False)
        try:
            attempt = tested(ground.aside(purse), example.value, ground.seed())
        except SecondsSpent:
            raise Enough from None
        work += attempt.work + ground.promise.work_to_build
        ground.other_runs += attempt.runs
        if attempt.state == "stopped":
            raise Enough
        if attempt.state == "refuted" and _same_kind(attempt, refuted):
            failing[example] = attempt
        return example in failing

    # Hypothesis shrinks within a family, so first try the simpler families.
    with suppress(Enough):
        for waiting in islice(_simpler(ground, origin), _MOST_CANDIDATES // 3):
            if work < most / 3 and still_fails(waiting.example):
                origin = waiting
                break
    simplest = shrink(origin.example, still_fails)
    ground.origins[failing[simplest]] = origin._replace(example=simplest)
    return failing[simplest]


def _same_kind(one: Attempt, other: Attempt) -> bool:
    """A crash must not stand in for a broken promise, nor one error for another."""
    return type(one.error) is type(other.error)


def _simpler(ground: Ground, origin: Origin) -> Iterator[Origin]:
    """The generated instances of the simpler families, in turn. For one at the least delta, its usual family too."""
    count = len(ground.usual)
    families = ground.usual if origin.place is None else range(origin.family % count + (origin.family >= count))
    settled = {one.example for attempt, one in ground.origins.items() if attempt.is_settled}
    examples = [ground.examples_of(family).first(ground.share(family)) for family in families]
    for place, row in enumerate(zip_longest(*examples)):
        yield from (Origin(family, place, one) for family, one in enumerate(row) if one and one not in settled)
