"""Pilot runs look for a leak: two steps of a ladder, and an event whose chances there lie too far apart.

They may be as greedy as they like, because they decide nothing. Only fresh runs on the chosen leak can refute.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from impl.points import Array
from properties.models.privacy.comparison import Leak
from properties.models.privacy.events import Event, conditions
from properties.models.privacy.limits import Closeness, moved, strength
from properties.models.privacy.outputs import Outputs

Output: TypeAlias = tuple[float, ...]  # the labels at the watched points, of which the first is the one that varies

_SURE = 3.3  # standard deviations of each chance
_MOST_VALUES, _MOST_EVENTS = 24, 192
_LEAST_BATCH = 6
_CERTAIN_RUNS = 3000


@dataclass(frozen=True)
class Effort:
    """Start with `runs` on each step out to `units` from a tie, and go on until no leak of this strength is likely."""

    units: int
    runs: int
    faintest: float
    deviations: float = 1.3  # how far a chance may plausibly lie from what was seen


class Pilot:
    """`run(step)` is the subject's output on that step of a ladder whose steps go from `ends[0]` to `ends[1]`."""

    def __init__(
        self,
        run: Callable[[int], Output],
        read: Callable[[Sequence[Output]], Outputs],
        ends: tuple[int, int],
        limit: Closeness,
    ) -> None:
        self._run, self._read, self._ends, self._limit = run, read, ends, limit
        self._outputs: dict[int, Counter[Output]] = {}
        self._seen: Counter[Output] = Counter()
        self._events: list[Event] = []
        self._holds: dict[Output, Array] = {}  # which events hold of each output
        self._hits: dict[int, Array] = {}
        self._outdated_at = 0.0  # distinct outputs
        self._runs: Counter[int] = Counter()
        self._turn = self._turning_point()

    def search(self, effort: Effort) -> Leak | None:
        """A leak that the runs so far leave little doubt of. The runs go to whichever leak may be the strongest."""
        steps = self._steps(effort.units)
        for step in steps:
            self._sample(step, effort.runs - self._runs[step])
        most = self._runs.total() + 20 / effort.faintest**2
        while (leak := self.strongest(-_SURE)).strength <= 0:
            hope = self._strongest(steps, effort.deviations, self._limit)
            if hope.strength < effort.faintest or self._runs.total() > most:
                return None
            ratio, _ = self._limit.at(hope.apart)
            step = hope.likelier if self._runs[hope.likelier] * ratio**0.5 < self._runs[hope.rarer] else hope.rarer
            self._sample(step, max(_LEAST_BATCH, self._runs[step] // 4))
        return self._narrowed(leak)

    def certain(self) -> Leak | None:
        """An event that keeps happening in every run on one step, and in none on the next.

        At a large alpha even that is too faint for `search`, but it is no ground for a pass.
        """
        while True:
            steps = list(self._runs)
            chances = self._table(steps) / list(self._runs.values())
            gaps = np.where(abs(np.subtract.outer(steps, steps)) == 1, chances[:, :, None] - chances[:, None, :], 0)
            if gaps.max() < 1:
                return None
            event, one, other = np.unravel_index(gaps.argmax(), gaps.shape)
            step = min(steps[one], steps[other], key=self._runs.__getitem__)
            if self._runs[step] >= _CERTAIN_RUNS:
                return Leak(steps[one], steps[other], self._events[event], 0.0)
            self._sample(step, self._runs[step])

    def strongest(self, deviations: float, limit: Closeness | None = None) -> Leak:
        """The strongest leak, if each chance is moved this many standard deviations in the leak's favour."""
        return self._strongest(list(self._runs), deviations, limit or self._limit)

    def _strongest(self, steps: list[int], deviations: float, limit: Closeness) -> Leak:
        hits, runs = self._table(steps), np.array([self._runs[step] for step in steps])
        apart = abs(np.subtract.outer(steps, steps))
        likelier, rarer = moved(hits, runs, deviations)[:, :, None], moved(hits, runs, -deviations)[:, None, :]
        strengths = np.where(apart, strength(likelier, rarer, *limit.at(apart)), -1)
        event, one, other = np.unravel_index(strengths.argmax(), strengths.shape)
        return Leak(
            steps[one], steps[other], self._events[event], float(strengths[event, one, other]), int(apart[one, other])
        )

    @property
    def spread(self) -> float:
        """The most that an event's chance seems to change along the ladder."""
        return float(np.ptp(self._table(list(self._runs)) / list(self._runs.values()), axis=1).max())

    def _turning_point(self) -> int:
        """A step at which the first watched label is in doubt or jumps. A subject need not put that at the tie."""

        def labels(step: int, runs: int) -> set[float]:
            seen: set[float] = set()
            while runs and len(seen) < 2:
                seen, runs = seen | {self._run(step)[0]}, runs - 1
            return seen

        if len(usual := labels(0, 8)) > 1:
            return 0
        same, other = 0, next((end for end in self._ends if end and labels(end, 1) != usual), 0)
        while abs(other - same) > 1:
            middle = (same + other) // 2
            if len(seen := labels(middle, 3)) > 1:
                return middle
            same, other = (middle, other) if seen == usual else (same, middle)
        return same

    def _steps(self, units: int) -> list[int]:
        offsets = {1, *(round(count * max(1, self._limit.unit)) for count in range(units + 1))}
        if self._turn and self._runs:  # the runs so far place it better than the bisection did
            self._turn = min(self._runs, key=self._certainty)
        # Where the ladder ends at 0, that is the input without the new point, and so is special too.
        centres = {self._turn} if all(self._ends) else {0}
        if abs(self._turn) > 2 * self._limit.unit:
            centres.add(self._turn)
        steps = {centre + side * offset for centre in centres for offset in offsets for side in (-1, 1)}
        return sorted({min(max(step, self._ends[0]), self._ends[1]) for step in steps})

    def _certainty(self, step: int) -> float:
        """How often the first watched label is its usual one, leaning high while runs are few."""
        labels = Counter(output[0] for output in self._outputs[step].elements())
        return (max(labels.values()) + 2) / (self._runs[step] + 2)

    def _narrowed(self, leak: Leak) -> Leak:
        """The same leak over fewer replacements, for as long as it stays as strong. That shows a greater alpha."""
        while leak.apart > 1 and (middle := (leak.likelier + leak.rarer) // 2) not in self._runs:
            self._sample(middle, max(self._runs[leak.likelier], self._runs[leak.rarer]))
            leak = self.strongest(-_SURE)
        return leak

    def _sample(self, step: int, runs: int) -> None:
        found = Counter(self._run(step) for _ in range(runs))
        self._outputs.setdefault(step, Counter()).update(found)
        self._seen.update(found)
        self._runs[step] += found.total()
        self._hits.pop(step, None)

    def _table(self, steps: list[int]) -> Array:
        """The hits of each event on each of these steps."""
        if len(self._seen) > self._outdated_at:
            self._events, self._holds, self._hits = self._candidates(), {}, {}
            self._outdated_at = max(len(self._seen), 1.5 * (len(self._seen) - _MOST_VALUES))
        if new := [output for output in self._seen if output not in self._holds]:
            outputs = self._read(new)
            self._holds.update(zip(new, np.array([event.holds(outputs) for event in self._events]).T, strict=True))
        for step in set(steps) - set(self._hits):
            counts = self._outputs[step]
            self._hits[step] = np.array(list(counts.values())) @ np.array([self._holds[output] for output in counts])
        return np.array([self._hits[step] for step in steps]).T

    def _candidates(self) -> list[Event]:
        """Of events that agree on all the outputs so far, only the first."""
        outputs = self._read([output for output, count in self._seen.items() for _ in range(min(count, 4))])
        columns = {read.tobytes(): column for column, read in reversed(outputs.columns.items())}
        found = [
            one
            for column in outputs.columns
            if column in columns.values()
            for one in conditions(outputs, column, _MOST_VALUES)
        ]
        if self._limit.binds_every_event:
            found += [one.opposite(outputs) for one in found if one.relation != "is"]
        else:
            found = [one for one in found if one.relation == "is"]
        distinct: dict[bytes, Event] = {}
        for one in found:
            distinct.setdefault(one.holds(outputs).tobytes(), Event([one]))
        return list(distinct.values())[:_MOST_EVENTS] or [Event()]
