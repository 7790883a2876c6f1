"""The instances that a measurement tries: the same for every seed, and cheap enough to try often."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from properties.engine import search
from properties.engine.examine import Prepared
from properties.engine.promise import Guarantee, Subject
from properties.guarantees.likely import Likely
from properties.guarantees.scope import Scope
from properties.instance import Instance
from properties.measure.rationing import Case
from properties.strategies.ranges import grid

# Locating a failure rate takes a multiple of 1/delta trials, and at a larger delta the rate changes too slowly.
DELTA = 0.1
SMALLEST_DELTA = 1e-3


def cases(subject: Subject, guarantee: Guarantee, count: int, most_cost: float) -> tuple[list[Case], tuple[str, ...]]:
    """Up to about `count` cases for each `Likely` promise, and the texts of the other promises."""
    if not callable(subject):
        raise ValueError(f"the subject must be a callable (task, oracle, rng), not {subject!r}")
    promises = Prepared(_at_one_delta(guarantee)).promises()
    likely = [promise for promise in promises if isinstance(promise, Likely)]
    if not likely:
        raise ValueError("this guarantee promises nothing with probability 1 - delta, so it has no slack to measure")
    found = [Case.of(subject, promise, i) for promise in likely for i in _instances(promise, count, most_cost)]
    return found, tuple(promise.text for promise in promises if not isinstance(promise, Likely))


def _at_one_delta(guarantee: Any) -> Any:
    if not isinstance(guarantee, Scope) or guarantee.instances is not None:
        return guarantee
    deltas = grid(guarantee.delta)
    return dataclasses.replace(guarantee, delta=min(max(DELTA, deltas[-1]), deltas[0]))


def _instances(promise: Likely, count: int, most_cost: float) -> list[Instance]:
    """Of each family, those that cost little to measure, or else the cheapest."""
    if not promise.instances:
        raise ValueError("this guarantee has no instances to test")
    share = -(-count // len(promise.instances))
    families = [search.generate(strategy, share, number) for number, strategy in enumerate(promise.instances)]
    everything: Sequence[object] = [instance for family in families for instance in family]
    if strays := [instance for instance in everything if not isinstance(instance, Instance)]:
        raise ValueError(f"a guarantee's instances must be properties.Instance objects, not {strays[0]!r}")
    families = [kept for family in families if (kept := [i for i in family if i.task.delta >= SMALLEST_DELTA])]
    if not families:
        raise ValueError(f"measuring takes over 100/delta trials, so it needs delta of at least {SMALLEST_DELTA:g}")
    usual = min(DELTA, max(instance.task.delta for family in families for instance in family))

    def effort(instance: Instance) -> float:
        return instance.cost * usual / min(instance.task.delta, usual)

    return [
        i for family in families for i in [i for i in family if effort(i) <= most_cost] or [min(family, key=effort)]
    ]
