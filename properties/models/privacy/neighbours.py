"""Inputs for a black box: samples of any size it asks for, each differing from the next in one example."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice, permutations

import numpy as np
from numpy.random import Generator

from impl.classes.margin import UNDEFINED
from impl.classes.protocol import HypothesisClass, labelings_of
from impl.oracles import count_request
from impl.points import Array
from impl.samples import Sample, seen, unchecked_sample
from impl.task import Task
from properties.pac.instance import Instance

_MOST_WATCHED_POINTS = 16
FEW_CANDIDATES, MANY_CANDIDATES = 4, 64


@dataclass(frozen=True, eq=False)
class ScriptedSample:
    """Answers a request of any size with these examples in these shares. Step s moves s of the first to the second."""

    points: Array
    labels: Array | None
    shares: Array

    def sample(self, size: int, step: int) -> Sample:
        kept = _scripted(self, size, step)  # the subject gets copies, since it may write to them
        labels = None if kept.labels is None else kept.labels.copy()
        return unchecked_sample(kept.points.copy(), labels, kept.counts.copy())

    def counts(self, size: int) -> Array:
        """At step 0."""
        counts = (self.shares * size).astype(np.int64)
        counts[np.flatnonzero(self.shares)[: max(size - counts.sum(), 0)]] += 1  # evenly, so that ties stay close
        counts[self.shares.argmax()] += size - counts.sum()
        return counts

    def ends(self, size: int) -> tuple[int, int]:
        """The least and the greatest step at which there is still an example to move."""
        counts = self.counts(size)
        return (-int(counts[1]), int(counts[0])) if len(counts) > 1 else (0, 0)


@lru_cache(maxsize=32)
def _scripted(script: ScriptedSample, size: int, step: int) -> Sample:
    counts, (least, most) = script.counts(size), script.ends(size)
    if moved := min(max(step, least), most):
        counts[:2] += (-moved, moved)
    return seen(script.points, script.labels, counts)


@dataclass(frozen=True, eq=False)
class Ladder:
    """Inputs in a row, each a neighbour of the next. Only request number `call` of the kind `varies` differs.

    The first of the `watched` points is where the difference lies.
    """

    what: str
    public: ScriptedSample
    private: ScriptedSample
    varies: str
    watched: Array
    call: int = 0
    ends: tuple[int, int] = (0, 0)

    def oracle(self, step: int) -> "_ScriptedOracle":
        return _ScriptedOracle(self, step)


@dataclass(slots=True)
class _ScriptedOracle:
    ladder: Ladder
    step: int
    drawn: Counter[str] = field(default_factory=Counter)
    sizes: list[int] = field(default_factory=list)  # of the requests of the kind that varies

    def unlabeled(self, m: int) -> Sample:
        return self._answer("unlabeled", self.ladder.public, m)

    def labeled(self, m: int) -> Sample:
        return self._answer("labeled", self.ladder.private, m)

    def _answer(self, kind: str, script: ScriptedSample, size: int) -> Sample:
        size = count_request(self.drawn, kind, size)
        if kind != self.ladder.varies:
            return script.sample(size, 0)
        self.sizes.append(size)
        return script.sample(size, self.step if len(self.sizes) - 1 == self.ladder.call else 0)


@dataclass(frozen=True, eq=False)
class Ladders:
    """The ladders that can be built on these points. Their labels come from `task`'s class."""

    task: Task
    points: Array
    labels: Array  # some of the instance's own
    further_points: Array | None = None  # for a crowd

    @classmethod
    def of(cls, instance: Instance, rng: Generator, *, partial_class: bool = False) -> "Ladders":
        """`partial_class` says that a member's answer -1 means undefined, and is no label that an example can have."""
        task, points = with_finite_labels(instance.task), instance.distribution.marginal.points
        if partial_class:
            task = replace(task, hypotheses=_Completed(task.hypotheses))
        points = points[rng.permutation(len(points))]
        return cls(task, points[:_MOST_WATCHED_POINTS], instance.distribution.labels[:8], points[:MANY_CANDIDATES])

    def drawn(self, varies: str, rng: Generator) -> Ladder:
        """Of any kind. Where the class allows none of that kind, random examples stand in."""
        shuffled = replace(self, points=rng.permutation(self.points))
        kinds = [shuffled.newcomers(varies, public=False), iter(())]
        if varies == "labeled":
            kinds += [shuffled.ties(1, rng), shuffled.ties(1, rng), shuffled.ties(3, rng)]
            kinds += [shuffled.newcomers(varies, public=True)]
        found = list(islice(kinds[rng.integers(len(kinds))], 2))
        return found[rng.integers(len(found))] if found else shuffled._typical(varies, rng)

    def ties(self, count: int, rng: Generator | None = None) -> Iterator[Ladder]:
        """Two labels tie at each of up to `count` points: random ones, or without `rng` the two that differ most."""
        tied = list(islice(self._rivals(rng), count))
        if tied:
            yield self._tie(self.points, tied)

    def _tie(self, among: Array, tied: list[tuple[int, Array, Array]]) -> Ladder:
        places, labels, shares = (np.array(part) for part in zip(*tied, strict=True))
        points = among[places]
        public = ScriptedSample(points, None, np.ones(len(tied)) / len(tied))
        private = ScriptedSample(points.repeat(2, axis=0), labels.ravel(), shares.ravel() / len(tied))
        what = f"labels {labels[0, 0]:g} and {labels[0, 1]:g} nearly tie at the point {points[0].tolist()}"
        if len(tied) > 1:
            what += f", as do two labels at {points[1:].tolist()}"
        return Ladder(what, public, private, "labeled", self._watching(places[0]))

    def crowd(self) -> Iterator[Ladder]:
        """Many members tie, and a step puts about half of them ahead. A subject that keeps only the best drops some."""
        points, rows = crowded(
            self.task.hypotheses, self.points if self.further_points is None else self.further_points
        )
        if len(rows) <= FEW_CANDIDATES:
            return
        places = np.argsort(abs((rows == rows[0]).mean(axis=0) - 0.5), kind="stable")
        tied = list(replace(self, points=points[places])._rivals(None))
        if tied:
            ladder = self._tie(points[places], tied)
            yield replace(ladder, what=f"{len(rows)} members nearly tie", watched=ladder.public.points)

    def newcomers(self, varies: str, *, public: bool) -> Iterator[Ladder]:
        """Copies of one point give way to a new one, with each label that leaves the examples consistent.

        `public` says whether the unlabeled examples hold the new point from the start.
        """
        # Labels that lie mostly on the old point keep a member that is right only on the new one from being selected.
        only_first, mostly_first = np.array([1.0, 0.0]), np.array([2 / 3, 1 / 3])
        for pair in permutations(range(min(len(self.points), 6)), 2):
            both = self.points[list(pair)]
            rows = labelings_of(self.task.hypotheses, both)
            rows = rows[rows[:, 0].argsort(kind="stable")]
            # The new point must tell apart two members that the old one does not.
            for first in np.flatnonzero(rows[1:, 0] == rows[:-1, 0])[:1]:
                unlabeled = ScriptedSample(both, None, np.full(2, 0.5) if public else only_first)
                what = f"the point {both[1].tolist()} appears among copies of {both[0].tolist()}"
                for labels in rows[first : first + 2]:
                    labeled = ScriptedSample(both, labels, mostly_first if varies == "unlabeled" else only_first)
                    yield Ladder(what, unlabeled, labeled, varies, self._watching(pair[1]))
                return

    def _typical(self, varies: str, rng: Generator) -> Ladder:
        points = self.points[:3]
        labels = np.union1d(labelings_of(self.task.hypotheses, points), self.labels)[:4]
        places, label_places = np.divmod(rng.permutation(len(points) * len(labels)), len(labels))
        private = ScriptedSample(points[places], labels[label_places], rng.dirichlet(np.ones(len(places))))
        public = ScriptedSample(points, None, rng.dirichlet(np.ones(len(points))))
        return Ladder(
            "random examples", public, private, varies, self._watching(places[0] if varies == "labeled" else 0)
        )

    def _rivals(self, rng: Generator | None) -> Iterator[tuple[int, Array, Array]]:
        """Each place at which members disagree, with two of their labels and the shares that give them equal losses."""
        for place in range(len(self.points)):
            labels = np.unique(labelings_of(self.task.hypotheses, self.points[place : place + 1]))
            labels = labels if rng is None else rng.permutation(labels)[:2]
            losses = np.asarray(self.task.loss(labels[:32, None], labels[None, -32:]))
            one, other = np.unravel_index(losses.argmax(), losses.shape)
            pair = np.array([labels[one], labels[-32:][other]])
            if (costs := self.task.loss(pair, pair[::-1])).sum() > 0:
                yield place, pair, costs / costs.sum()

    def _watching(self, first: int) -> Array:
        return np.roll(self.points, -first, axis=0)


def with_finite_labels(task: Task) -> Task:
    return task.discretize(task.eps) if hasattr(task.hypotheses, "discretize") else task


def crowded(hypotheses: HypothesisClass, points: Array) -> tuple[Array, Array]:
    """The first points, until their labelings are many, and those labelings."""
    count, rows = 1, labelings_of(hypotheses, points[:1])
    while count < len(points) and len(rows) < MANY_CANDIDATES:
        count += max(1, int(math.log2(MANY_CANDIDATES / len(rows))))
        rows = labelings_of(hypotheses, points[:count])
    return points[:count], rows


@dataclass(frozen=True)
class _Completed:
    """A partial class with 0 wherever it is undefined, so that scripts take only real labels from it."""

    hypotheses: HypothesisClass

    def labelings(self, points: Array) -> Array:
        rows = labelings_of(self.hypotheses, points)
        return np.unique(np.where(rows == UNDEFINED, 0, rows), axis=0)
