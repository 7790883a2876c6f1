"""The shape that every lower-bound construction has."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.random import Generator

from impl.checks import settle_counts
from impl.oracles import Oracle, count_request
from impl.points import Array, distinct, hashable
from impl.samples import Sample, random_counts, seen, unchecked_sample
from impl.task import Task

MOST = 10**6  # examples in a budget, or points in a construction

Player: TypeAlias = Callable[[Task, Oracle, Generator], Any]  # a reduction, or a builder of covers


@dataclass(frozen=True)
class Round:
    """One secret choice by the adversary: the examples it allows, and how badly an output does, from 0 to 1."""

    oracle: Oracle
    failure: Callable[[Any], float]


class Construction(Protocol):
    """A random adversary against which no learner in `covers` has a mean failure below `predicted`.

    Nothing checks that a learner is within `covers`: one that beats the prediction has shown that it is not.
    """

    @property
    def budget(self) -> int:
        """How many examples the learner gets."""

    @property
    def measure(self) -> str:
        """What the mean failure is, in words."""

    @property
    def covers(self) -> str:
        """The learners that the bound speaks of, in words."""

    @property
    def predicted(self) -> float: ...

    @property
    def task(self) -> Task: ...

    def deal(self, rng: Generator, /) -> Round: ...


@dataclass(frozen=True)
class Exhibit:
    """A construction worth plotting: `replace(construction, budget=b)` for each budget, against each learner."""

    claim: str
    title: str
    construction: Construction
    budgets: tuple[int, ...]
    learners: Mapping[str, Player]


class Rationed:
    """An oracle that deals out a fixed sample in random order. A request gets whatever is left, possibly nothing.

    So a reduction runs unchanged on a budget. Without `public`, unlabeled requests are dealt the same examples again.
    """

    def __init__(self, sample: Sample, rng: Generator, *, public: Sample | None = None) -> None:
        self._left = {"labeled": sample, "unlabeled": _points_of(sample if public is None else public)}
        self._rng = rng
        self.drawn: Counter[str] = Counter()

    def unlabeled(self, m: int) -> Sample:
        return self._deal("unlabeled", m)

    def labeled(self, m: int) -> Sample:
        if self._left["labeled"].labels is None:
            raise ValueError("this oracle holds only unlabeled examples")
        return self._deal("labeled", m)

    def _deal(self, kind: str, size: int) -> Sample:
        left, size = self._left[kind], count_request(self.drawn, kind, size)
        dealt = left.counts if size >= left.size else random_counts(left.counts, size, self._rng)
        self._left[kind] = unchecked_sample(left.points, left.labels, left.counts - dealt)
        return seen(left.points, left.labels, dealt)


def _points_of(sample: Sample) -> Sample:
    if len(set(hashable(sample.points))) == len(sample.points):
        return unchecked_sample(sample.points, None, sample.counts)
    points, places = distinct(sample.points)
    return unchecked_sample(points, None, np.bincount(places, sample.counts).astype(np.int64))


def uniform_sample(labels: Array, size: int, rng: Generator) -> Sample:
    """From the equally likely points 0, 1, 2, ... that have these labels."""
    count = len(labels)
    return seen(np.arange(count), labels, np.bincount(rng.integers(count, size=size), minlength=count))


def settle_sizes(construction: object, *fields: str, least: int) -> None:
    settle_counts(construction, *fields, least=least, most=MOST)
