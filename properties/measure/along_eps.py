"""Scaling laws for a reduction that declares none: its hardest instance, made again at each eps of its guarantee."""

from collections.abc import Iterator
from typing import Any

from properties.engine.promise import Guarantee
from properties.measure import crossing, pool
from properties.measure.race import Race
from properties.measure.rationing import KINDS, RationedCase
from properties.measure.scaling_fit import Sweep
from properties.pac.instance import Instance
from properties.search.examples import drawn

CANDIDATES = ("1", "x", "x log(x)", "x^2")
NO_LAW = "a scaling law needs a PAC guarantee that generates a hard instance at three values of eps or more"

_POINTS, _LEAST_POINTS = 5, 3
_MOST_VALUES = 64  # of a choice that may set eps
_MOST_TRIED, _MOST_COST = 12, 30
_LARGEST_EPS = 0.1  # above it, a handful of examples is enough


def sweeps(race: Race, guarantee: Guarantee, title: str) -> list[Sweep]:
    """From a race that has been run: one for each kind of example whose instances can be varied in this way."""
    promises, found = pool.promises(guarantee), []
    for kind in KINDS:
        for case in race.hardest(kind)[:_MOST_TRIED]:
            place, family = case.origin
            varied = max(_varied(case, promises[place].instances[family]), key=len, default={})
            usable = [one for _, one in sorted(varied.items(), reverse=True) if _can_be_measured(case, one, kind)]
            if len(usable) >= _LEAST_POINTS:
                instances = {1 / one.task.eps: one for one in usable[:_POINTS]}
                name = f"{title} on one instance of the family {case.instance.family}, {kind} examples"
                found.append(
                    Sweep(name, case.subject, guarantee, instances, kind, "1/eps", candidates=CANDIDATES, promise=place)
                )
                break
    return found


def _varied(case: RationedCase, family: Any) -> Iterator[dict[float, Instance]]:
    """For each choice, the instances by eps that its values make, with all other choices and delta kept."""
    start = drawn(family, None, case.branch, case.choices)
    for place, node in enumerate(start.nodes if start else ()):
        low, high = (node.constraints.get(end) for end in ("min_value", "max_value"))
        if node.type != "integer" or low is None or high is None or high - low > _MOST_VALUES:
            continue
        changed = ((*case.choices[:place], value, *case.choices[place + 1 :]) for value in range(low, high + 1))
        made = [example.value for choices in changed if (example := drawn(family, None, case.branch, choices))]
        yield {one.task.eps: one for one in made if one.task.delta == case.limit and one.task.eps <= _LARGEST_EPS}


def _can_be_measured(case: RationedCase, instance: Instance, kind: str) -> bool:
    other = RationedCase.of(case.subject, case.promise, instance)
    if other.cost > max(_MOST_COST, case.cost):
        return False
    scouted = crossing.scout(other, kind, (0,))
    return bool(scouted["ran"]) and scouted["position"] < crossing.HIGHEST
