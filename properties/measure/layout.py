"""Where a promise puts the sample among the subject's arguments. It is found by watching a few trials."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import islice
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from impl.limits import TooLarge
from impl.samples import Sample
from properties.engine.promise import Experiment, Promise, Subject, Violation
from properties.engine.streams import Streams, globals_restored
from properties.engine.watchdog import running, watched
from properties.pac.likely import Likely
from properties.search.examples import Examples

_INSTANCES, _TRIALS = 8, 6
_BATCHES = (5, 7)  # two sizes, so that a batch is not mistaken for a sample that happens to be as long


@runtime_checkable
class _Oracle(Protocol):
    def labeled(self, size: int, /) -> Sample: ...


class SampleLayout(NamedTuple):
    """The places of the arguments that hold the sample. With `axis` 1, each row of an array is a sample of its own."""

    oracles: tuple[int, ...] = ()
    given: tuple[int, ...] = ()
    axis: int = 0


ORACLE = SampleLayout(oracles=(1,))  # (task, oracle, rng)


def layout_of(subject: Subject, promise: Promise) -> SampleLayout | None:
    """The sample is an oracle, or else the first array, list or `Sample` that changes from trial to trial, along with
    those that are always as long. None if there is neither, or if trials test only a part of the promise."""
    if isinstance(promise, Likely):
        return ORACLE
    if promise.refute_only:
        return None
    watched_calls = []
    for instance in _some_instances(promise):
        if calls := _calls(subject, promise, instance):
            watched_calls.append(calls)
            if oracles := tuple(place for place, one in enumerate(calls[0][1]) if isinstance(one, _Oracle)):
                return SampleLayout(oracles)
    every = [call for calls in watched_calls for call in calls]
    places = range(min((len(arguments) for _, arguments in every), default=0))
    held = [place for place in places if all(size_of(arguments[place], 0) is not None for _, arguments in every)]
    changing = [place for place in held if any(_changes(calls, place) for calls in watched_calls)]
    if not changing:
        return None
    axis = int(all(size_of(arguments[changing[0]], 0) == batch for batch, arguments in every))
    sizes = {place: [size_of(arguments[place], axis) for _, arguments in every] for place in held}
    first = next((place for place in changing if None not in sizes[place]), None)
    return None if first is None else SampleLayout((), tuple(one for one in held if sizes[one] == sizes[first]), axis)


def size_of(argument: object, axis: int) -> int | None:
    if isinstance(argument, np.ndarray):
        return int(argument.shape[axis]) if argument.ndim > axis else None
    if axis:
        return None
    if isinstance(argument, Sample):
        return argument.size
    return len(argument) if isinstance(argument, list) else None


_Call = tuple[int | None, tuple[Any, ...]]  # the size of the batch, and the subject's arguments


def _some_instances(promise: Promise) -> Iterator[Any]:
    families = promise.instances[:_INSTANCES]
    for number, family in enumerate(families):
        yield from (example.value for example in Examples(family, number).first(_INSTANCES // len(families)))


def _calls(subject: Subject, promise: Promise, instance: Any) -> list[_Call]:
    calls: list[_Call] = []
    streams, batch = Streams("layout"), None

    def noting(*arguments: Any, **options: Any) -> Any:
        if sum(size == batch for size, _ in calls) < _TRIALS:
            calls.append((batch, tuple(one if size_of(one, 0) is None else copy(one) for one in arguments)))
        return subject(*arguments, **options)

    with globals_restored(), watched(), running(str(instance)), suppress(Violation, TooLarge):
        streams.renew()
        if isinstance(experiment := promise.experiment(noting, instance, 0), Experiment):
            if experiment.batch:
                for batch in _BATCHES:
                    streams.renew()
                    experiment.batch(streams, batch)
            else:
                for _ in islice(experiment.outcomes(streams), min(_TRIALS, experiment.most_trials or _TRIALS)):
                    streams.renew()
    return calls


def _changes(calls: list[_Call], place: int) -> bool:
    def content(argument: Any) -> Any:
        if isinstance(argument, Sample):
            return [content(argument.points), content(argument.labels), content(argument.counts)]
        return argument.tobytes() if isinstance(argument, np.ndarray) else repr(argument)

    first = content(calls[0][1][place])
    return any(content(arguments[place]) != first for _, arguments in calls[1:])
