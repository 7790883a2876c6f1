"""The instances that a measurement tries: the same for every seed, and cheap enough to try often."""

import dataclasses
from itertools import chain
from typing import Any

from impl.limits import TooLarge
from properties.engine.promise import Guarantee, Subject
from properties.examining import Prepared
from properties.measure.rationing import DELTA, SMALLEST_DELTA, RationedCase
from properties.pac.instance import Instance
from properties.pac.likely import Likely
from properties.pac.scope import Scope
from properties.search.examples import Examples
from properties.strategies.ranges import grid


class NothingToMeasure(ValueError):
    """The guarantee has no promise, or no instance, that slack applies to."""


def cases(
    subject: Subject, guarantee: Guarantee, count: int, most_cost: float
) -> tuple[list[RationedCase], tuple[str, ...]]:
    """Up to about `count` cases for each promise of success with chance 1 - delta, and the other promises' texts."""
    found, left_out = [], []
    for place, promise in enumerate(promises(guarantee)):
        own = _cases(subject, promise, place, count, most_cost) if isinstance(promise, Likely) else []
        found += own
        if not own:
            left_out.append(promise.text)
    if not found:
        raise NothingToMeasure("nothing is promised with probability 1 - delta, so there is no slack to measure")
    return found, tuple(left_out)


def promises(guarantee: Guarantee) -> list[Any]:
    """The guarantee's promises, at the delta nearest to DELTA if it offers a range."""
    return list(Prepared(_at_one_delta(guarantee)).promises())


def _at_one_delta(guarantee: Any) -> Any:
    if isinstance(guarantee, Scope) and guarantee.instances is None:
        deltas = grid(guarantee.delta)
        return dataclasses.replace(guarantee, delta=min(max(DELTA, deltas[-1]), deltas[0]))
    fields: dict[str, Any] = getattr(type(guarantee), "__dataclass_fields__", {})
    if "guarantee" in fields:  # one that wraps another
        return dataclasses.replace(guarantee, guarantee=_at_one_delta(guarantee.guarantee))
    return guarantee


def _cases(subject: Subject, promise: Likely, place: int, count: int, most_cost: float) -> list[RationedCase]:
    """Of each family, those that cost little to measure, or else the cheapest."""
    if not promise.instances:
        raise ValueError("this guarantee has no instances to test")
    share = -(-count // len(promise.instances))
    sources = [Examples(strategy, number) for number, strategy in enumerate(promise.instances)]
    families = [
        [RationedCase.drawn(subject, promise, example, (place, number)) for example in source.first(share)]
        for number, source in enumerate(sources)
    ]
    families = [kept for family in families if (kept := [case for case in family if case.allowed >= SMALLEST_DELTA])]
    if not families:
        raise NothingToMeasure(f"measuring takes over 100/delta trials, so needs delta of at least {SMALLEST_DELTA:g}")
    usual = min(DELTA, max(case.allowed for family in families for case in family))

    def effort(case: RationedCase) -> float:
        return case.cost * usual / min(case.allowed, usual)

    cheap = [[case for case in family if effort(case) <= most_cost] or [min(family, key=effort)] for family in families]
    if not _allows_delta(subject, promise, cheap[0][0].instance):
        return []
    extremes = (
        RationedCase.drawn(subject, promise, example, (place, number))
        for number, source in enumerate(sources)
        for example in source.extremes()
    )
    return [*chain(*cheap), *(case for case in extremes if effort(case) <= most_cost)]


def _allows_delta(subject: Subject, promise: Likely, instance: Instance) -> bool:
    try:
        return promise.experiment(subject, instance, 0).allowed == instance.task.delta
    except TooLarge:
        return True
