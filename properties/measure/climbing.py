"""The search's climb, run on a subject whose examples are cut, to find instances that break before the leader does."""

from dataclasses import replace
from random import Random
from typing import Any

from properties.engine.profiles import PROFILES
from properties.engine.promise import Guarantee
from properties.engine.streams import globals_restored
from properties.engine.watchdog import Unfinished, watched
from properties.measure import pool
from properties.measure.crossing import Seed
from properties.measure.rationing import JOINT, RationedCase, Rationing
from properties.search.climb import Climb
from properties.search.examples import drawn
from properties.search.ground import Ground, Origin
from properties.search.purse import Purse
from properties.search.scheduler import Scheduler
from properties.storage.recipes import recipe_of

_SUMMITS, _LEADER_ODDS = 3, 0.02


def summits(leader: RationedCase, guarantee: Guarantee, seed: Seed, cut: float, work: float) -> dict[str, Any]:
    """One shard: recipes of the instances that failed most at this cut, among those that cost little to measure."""
    rationed = Rationing(leader.subject, leader.layout, JOINT, cut)
    place, family = leader.origin
    promise = replace(pool.promises(guarantee)[place], budget=None)
    ground = Ground(rationed, promise, PROFILES["quick"], Random(str(seed)), Purse(work, reserve=0, pursues=False))
    scheduler = Scheduler(stops_at_refutation=False)
    with globals_restored(), watched():
        scheduler.explore(ground, [Climb(ground)])
        if start := drawn(promise.instances[family], None, leader.branch, leader.choices):
            scheduler.enter(ground, start.value, ground.seed(), _LEADER_ODDS, Origin(family, None, start))
        if ending := scheduler.run():
            raise Unfinished(ending[1].reason, ending[1].outline.text) from ending[1].error
    failing = [one for one in ground.attempts[1:] if one.tally.failures and one.allowed >= leader.allowed]
    origins = [ground.origins[one] for one in sorted(failing, key=lambda one: -one.danger)[:_SUMMITS]]
    return {
        "recipes": [
            recipe_of(example.value, family, example.choices, example.branch) for family, _, example, _ in origins
        ],
        "trials": sum(attempt.runs for attempt in ground.attempts),
    }
