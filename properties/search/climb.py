"""Climbs toward failure: keeps the instances that came nearest to it, and tries small changes to them.

The climb may be as greedy as it likes. It only proposes instances, and fresh trials decide.
"""

from collections.abc import Iterator
from random import Random

from properties.engine.attempt import Attempt
from properties.search.branches import Branch
from properties.search.examples import drawn
from properties.search.ground import Ground, Origin
from properties.search.mutation import mutated

_KEPT = 4  # of each niche
_FRESH = 0.3  # the chance of a new random instance in place of a changed one
_SETUP_WORK = 4.0  # of building an instance, in trials
_MOST_COST = 10  # times that of the cheapest instance
_MORE_TRIALS = 2  # for an instance whose first came near
_PATIENCE = 100  # proposals in a row with nothing new, after which the strategies are taken to be exhausted

# Each family and branch keeps its own best, or one that is always fairly near would crowd out all the others.
Niche = tuple[int, Branch | None]


def climb(ground: Ground, work: float) -> Iterator[Attempt]:
    """Each attempt as soon as it is made or has had more trials. Nothing, if trials report no margin."""
    costs = [attempt.cost for attempt in ground.attempts if attempt.state != "set aside"]
    if not (costs and any(attempt.has_margin for attempt in ground.attempts)):
        return
    random, most_cost = Random(ground.seed()), _MOST_COST * min(costs)
    most_cost = max(most_cost, min(attempt.cost for attempt in ground.attempts if attempt.has_margin))
    best: dict[Niche, list[Attempt]] = {}
    seen = {(origin.family, origin.example.key) for origin in ground.origins.values()}

    def enter(attempt: Attempt) -> None:
        family, _, example = ground.origins[attempt]
        if attempt.cost <= most_cost and example.nodes and attempt.state in ("screened", "certified", "exact"):
            kept = best.setdefault((family, example.branch), [])
            kept.insert(0, attempt)  # it wins ties, so that the climb can drift across a plateau
            kept.sort(key=lambda one: -one.danger)
            del kept[_KEPT:]

    for attempt in ground.origins:
        enter(attempt)
    starts = ground.climbing_families()
    spent, misses = 0.0, 0
    while spent < work and misses < _PATIENCE:
        ground.progress("climbing", spent / work)
        parent = _chosen(best, starts, random) if best and random.random() >= _FRESH else None
        if parent is None:
            family, branch = random.choice(starts)
            example = drawn(ground.families[family], random, branch)
        else:
            family, example = ground.origins[parent].family, mutated(ground.origins[parent].example, random)
        spent, misses = spent + _SETUP_WORK / 2, misses + 1
        if example is None or (family, example.key) in seen:
            continue
        seen.add((family, example.key))
        misses = 0
        attempt = ground.enter(Origin(family, None, example), trials=0)
        spent += _SETUP_WORK / 2
        if ground.declines(attempt, most_cost):
            spent += 0 if attempt.experiment and attempt.experiment.rationed else attempt.cost
            continue
        attempt.look(ground.profile.screen_work, 1)
        if attempt.nearness > (parent.nearness if parent else 0):
            attempt.look(ground.profile.screen_work, _MORE_TRIALS)
        yield attempt
        spent += attempt.work
        enter(attempt)
        if parent is not None and parent.screen.failures:  # it may lead only by luck
            before = parent.work
            parent.look(ground.profile.screen_work, 1)
            yield parent
            spent += parent.work - before


def _chosen(best: dict[Niche, list[Attempt]], starts: list[Niche], random: Random) -> Attempt:
    """Half the time from a family made for climbing. Otherwise from the more dangerous of two niches."""
    made_for_it = [best[niche] for niche in starts if niche in best]
    if made_for_it and random.random() < 0.5:
        return random.choice(random.choice(made_for_it))
    return random.choice(max(random.choices(list(best.values()), k=2), key=lambda kept: kept[0].danger))
