"""Hanneke's optimal learner ("The Optimal Sample Complexity of PAC Learning", 2016)."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import Learner, with_rng
from impl.points import Array
from impl.samples import Sample, seen
from theory.rates import HANNEKE


@dataclass(frozen=True)
class Majority:
    """The vote of binary hypotheses; a tie goes to 1."""

    voters: Cover

    def __call__(self, points: Array) -> Array:
        return np.asarray(2 * sum(voter(points) for voter in self.voters) >= len(self.voters), dtype=np.int64)


@dataclass(frozen=True)
class MajorityVote:
    """Runs a consistent proper `learner` for a 0/1 class of VC dimension `vc` on overlapping subsamples.

    It is improper and needs the examples in order, so it shuffles them and takes at most 10^7.
    """

    learner: Learner
    vc: int
    rng: Generator = field(repr=False, compare=False, kw_only=True)

    def __call__(self, sample: Sample) -> Hypothesis:
        parts = subsamples(sample.expand(self.rng), len(sample.counts))
        return Majority(Cover.of(self.learner(seen(sample.points, sample.labels, counts)) for counts in parts))

    def with_rng(self, rng: Generator) -> "MajorityVote":
        return replace(self, learner=with_rng(self.learner, rng), rng=rng)

    def sample_size(self, eps: float, delta: float) -> int:
        return HANNEKE(eps=eps, delta=delta, d=self.vc)


def subsamples(order: Array, rows: int) -> Iterator[Array]:
    """The counts of each subsample: split off the last three quarters, and keep two of them in each branch."""
    if len(order) <= 3:
        yield np.bincount(order, minlength=rows)
        return
    head = len(order) - 3 * (len(order) // 4)
    quarters = [np.bincount(part, minlength=rows) for part in np.split(order[head:], 3)]
    pairs = [sum(quarters) - left_out for left_out in quarters]
    for inner in subsamples(order[:head], rows):
        for pair in pairs:
            yield inner + pair
