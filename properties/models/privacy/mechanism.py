"""Runs a mechanism on given inputs, and counts the work that this takes."""

import copy
import math
import reprlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from impl.checks import has_size
from properties.engine.calling import Misuse, called, declared_cost, guarded
from properties.engine.promise import Costly, Subject, Violation
from properties.engine.streams import Streams
from properties.models.privacy.outputs import OutputReader, Outputs, frozen

# In units of work, which are about a tenth of a millisecond.
_RENEWAL, _CALL, _LINE, _WORD, _LISTED_ENTRY, _COLUMN = 0.12, 0.02, 0.002, 2e-4, 0.002, 4e-4
_UNITS_IN_A_SECOND, _FAR_SLOWER = 10_000, 8
_CELLS = 2**18  # of the outputs, or of the random numbers, of one batch
_IMMUTABLE = {int, float, bool, str, bytes, type(None), np.float64, np.int64}

_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = 40
_brief.maxother = _brief.maxstring = 200


def in_words(data: Any) -> str:
    def listed(part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(listed, part))
        return part.tolist() if isinstance(part, np.ndarray | np.generic) else part

    return f"{_brief.repr(listed(data)):.600}"


class Mechanism:
    """An input is named by its place in `inputs`. Every call gets its own copy, since it may write to it."""

    def __init__(self, subject: Subject, inputs: Sequence[Any], seed: int) -> None:
        self.inputs, self.runs, self.reader = inputs, 0, OutputReader()
        self._subject, self._is_batched = subject, has_size(subject)
        self._copiers = [_copier(data) for data in inputs]
        self._streams = Streams(seed)
        self._draws = False  # whether the subject is known to move a generator on
        self._measures: dict[int, tuple[float, float]] = {}
        self.timed = 0.0  # the work of a run by the clock, if that is far more than was counted
        self.focus([0])
        runs, timed = self.runs, 0.0 if isinstance(subject, Costly) else self._timed()
        if self._is_batched and max(timed, self.cost) < 10:
            self._require_own_noise()
        if timed > _FAR_SLOWER * self.cost:
            self.timed = 2.0 ** round(math.log2(timed))  # so that the clock's noise seldom changes anything
        self.runs = runs  # so that the clock leaves no other trace
        self._streams.seek(seed, "search")
        self.focus(range(len(inputs)))

    def focus(self, places: Sequence[int]) -> None:
        """From now on the costs are those of these inputs, since some may take far longer than others."""
        some = places[:: 1 + 2 * (len(places) // 64)]
        self._measures |= {place: self._measured(place) for place in some if place not in self._measures}
        costs, words = zip(*(self._measures[place] for place in some), strict=True)
        self._own_cost, self._words = max(float(np.mean(costs)), self.timed), max(words)

    @property
    def cost(self) -> float:
        """Of a run whose output is learned from."""
        if self._is_batched:
            return float(self._own_cost + len(self.reader.names) * _COLUMN)
        return self.fresh_cost - _RENEWAL if self._draws else self.fresh_cost

    @property
    def fresh_cost(self) -> float:
        """Of a run that decides something."""
        if self._is_batched:
            return float(self._own_cost + len(self.reader.names) * _WORD)
        return float(self._own_cost + len(self.reader.names) * _LISTED_ENTRY + _RENEWAL)

    def fresh(self, place: int, runs: int, key: int) -> Iterator[Outputs]:
        """Runs that are independent whatever the subject does with its generators."""
        self._streams.seek(key, place)
        return (self._outputs(place, size, renews=True) for size in self.sizes(runs))

    def hasty(self, place: int, size: int) -> Outputs:
        """For the search alone. Setting the generators anew takes longer than many a run, so it is done once."""
        return self._outputs(place, size, renews=not self._draws)

    def sizes(self, runs: int) -> Iterator[int]:
        """Of batches that are soon done, and small in memory."""
        while runs:
            most = min(_CELLS / max(len(self.reader.names), self._words, 4), 3000 / self.cost, 64 + 4 * self.runs)
            yield (size := min(runs, max(int(most), 1)))
            runs -= size

    def _outputs(self, place: int, size: int, *, renews: bool) -> Outputs:
        found = self._returned(place, size, renews=renews)
        try:
            return self.reader.of_array(found) if isinstance(found, np.ndarray) else self.reader.of_list(found)
        except OverflowError:
            raise Misuse("the mechanism returned a number that is too large for a float") from None
        except FloatingPointError as error:
            raise Violation(f"its {error} was NaN on the input {in_words(self.inputs[place])}") from None

    def _returned(self, place: int, size: int, *, renews: bool) -> Any:
        subject, data, streams, rng = self._subject, self._copiers[place], self._streams, self._streams.subject
        self.runs += size
        streams.renew()
        try:
            if self._is_batched:
                return _batch(called(partial(subject, size=size), data(), rng, expected="(data, rng, size)"), size)
            outputs = []
            for _ in range(size):
                if renews:
                    streams.renew()
                outputs.append(guarded(frozen, called(subject, data(), rng, expected="(data, rng)")))
        except Violation as violation:
            raise Violation(f"{violation}, on the input {in_words(self.inputs[place])}") from violation.__cause__
        return outputs

    def _measured(self, place: int) -> tuple[float, float]:
        """The work of a run, from its lines of Python and its random numbers, since a clock would not repeat."""
        self._outputs(place, 1, renews=True)  # a first run may import, or fill a cache
        data, (few, more) = self.inputs[place], (3, 11) if self._is_batched else (0, 1)
        fixed = _lines(lambda: self._returned(place, few, renews=False)) if few else 0
        lines = max(_lines(lambda: self._returned(place, more, renews=False)) - fixed, 0) / (more - few)
        words = self._streams.words()["subject"] / more
        self._draws = self._streams.were_used()
        words = max(words, _entries(data))
        counted = lines * _LINE + words * _WORD + (0 if self._is_batched else _CALL)
        return declared_cost(self._subject, data) or 2 ** (round(2 * math.log2(counted)) / 2), words

    def _require_own_noise(self) -> None:
        """Independent outputs do not agree within each batch, and yet differ from one batch to another."""
        self._streams.seek("noise")
        batches = [set(map(in_words, self._returned(0, 64, renews=False))) for _ in range(4)]
        if all(len(outputs) == 1 for outputs in batches) and len(set.union(*batches)) > 1:
            raise Misuse("all the outputs of a batch are the same; draw the noise for each one, with size=size")

    def _timed(self) -> float:
        """The work of a run by the clock, for a subject whose time goes to compiled code that no count sees."""

        def work(size: int) -> float:
            start, start_busy = time.perf_counter(), time.process_time()
            self._returned(0, size, renews=False)
            passed, busy = time.perf_counter() - start, time.process_time() - start_busy
            # CPU time ignores the machine's load, but also a subject that waits.
            return (busy if 10 * busy > passed else passed) * _UNITS_IN_A_SECOND

        size = 1
        while min(work(size), work(size)) < 20 and size * self._words < _CELLS:
            size *= 4
        return min(work(size) for _ in range(3)) / size


def _batch(outputs: Any, size: int) -> Any:
    if not isinstance(outputs, list | tuple | np.ma.MaskedArray):
        outputs = np.asarray(outputs)
    shape = outputs.shape if isinstance(outputs, np.ndarray) else (len(outputs),)
    if shape[:1] != (size,):
        raise Misuse(f"a mechanism with size={size} must return {size} outputs along its first axis, not shape {shape}")
    if type(outputs) is np.ndarray and outputs.dtype.kind in "biuf":
        return outputs
    return guarded(frozen, outputs)


def _lines(run: Callable[[], object]) -> int:
    """Of Python that it runs, outside this package."""
    count, before = 0, sys.gettrace()

    def trace(frame: Any, event: str, _: object) -> Any:
        nonlocal count
        if event == "call" and frame.f_globals.get("__name__", "").startswith(("properties.", "random")):
            return None
        count += 1
        return trace

    sys.settrace(trace)
    try:
        run()
    finally:
        sys.settrace(before)
    return count


def _entries(data: Any) -> int:
    if type(data) in (tuple, list):
        return max(sum(map(_entries, data)), 1)
    return max(data.size, 1) if isinstance(data, np.ndarray) else 1


def _copier(data: Any) -> Callable[[], Any]:
    """`copy.deepcopy` takes longer than many a run."""
    if type(data) in _IMMUTABLE:
        return lambda: data
    if type(data) is np.ndarray and data.dtype != object:
        return partial(np.ndarray.copy, data)
    if type(data) not in (tuple, list):
        return partial(copy.deepcopy, data)
    kind: Any = type(data)
    if _IMMUTABLE.issuperset(map(type, data)):
        return partial(kind, data)
    parts = [_copier(part) for part in data]
    return lambda: kind([part() for part in parts])
