"""Learners that return a member of the class with no mistake on the sample.

Given a sample that no member fits, they still return a member, and promise nothing about it.
`largest_loss` bounds the loss between the labels that members give.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.random import Generator

from impl.classes.protocol import HypothesisClass, SearchableClass
from impl.classes.table import Table, require_table
from impl.distributions import Distribution
from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import Learner, fit_each
from impl.losses import ZERO_ONE, Loss
from impl.points import Array
from impl.samples import Sample, labeled_rows
from impl.selection import weighted_losses
from theory.rates import CLOSURE, FINITE_CLASS, VC_CLASS


@dataclass(frozen=True)
class FirstConsistent:
    """The class's own choice of consistent member: for a table, the first row."""

    hypotheses: SearchableClass
    largest_loss: float = field(default=1.0, kw_only=True)
    ignores_counts = True

    def __post_init__(self) -> None:
        if not hasattr(self.hypotheses, "consistent"):
            raise ValueError(
                f"{type(self.hypotheses).__name__} has no method consistent(points, labels); "
                "add one, or pass Table.restricting(hypotheses, points)"
            )

    @property
    def fixed_order(self) -> bool:
        return isinstance(self.hypotheses, Table)

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.hypotheses.consistent(*labeled_rows(sample))

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        return _consistent_all(self, self.hypotheses, sample, labelings)

    def sample_size(self, eps: float, delta: float) -> int:
        return _consistent_size(self.hypotheses, eps, delta, self.largest_loss)


@dataclass(frozen=True)
class Closure:
    """The least consistent member, for a class closed under intersection. Its bound has no log(1/eps)."""

    hypotheses: SearchableClass
    largest_loss: float = field(default=1.0, kw_only=True)
    ignores_counts = fixed_order = True

    def __post_init__(self) -> None:
        if self._sides is None:
            raise ValueError(f"{type(self.hypotheses).__name__} has no closure learner")

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.hypotheses.consistent(*labeled_rows(sample))

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        return _consistent_all(self, self.hypotheses, sample, labelings)

    def sample_size(self, eps: float, delta: float) -> int:
        return _closure_size(self._sides, eps, delta, self.largest_loss)

    @cached_property
    def _sides(self) -> int | None:
        return getattr(self.hypotheses, "sides", None)


@dataclass(frozen=True)
class RandomConsistent:
    """A uniformly random consistent row. For another class, pass `Table.restricting(hypotheses, points)`."""

    hypotheses: Table
    rng: Generator = field(repr=False, compare=False, kw_only=True)
    largest_loss: float = field(default=1.0, kw_only=True)
    ignores_counts = True

    def __post_init__(self) -> None:
        require_table(self.hypotheses)

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.hypotheses.member(self._any_of(self.hypotheses.matching(*labeled_rows(sample))))

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        seen = sample.counts > 0
        groups = self.hypotheses.matching_all(sample.points[seen], np.asarray(labelings)[:, seen])
        return self.hypotheses.members([self._any_of(rows) for rows in groups])

    def with_rng(self, rng: Generator) -> "RandomConsistent":
        return replace(self, rng=rng)

    def sample_size(self, eps: float, delta: float) -> int:
        return _consistent_size(self.hypotheses, eps, delta, self.largest_loss)

    def _any_of(self, rows: list[int]) -> int:
        return rows[self.rng.integers(len(rows))] if len(rows) > 1 else rows[0] if rows else 0


def worst_consistent(
    hypotheses: Table, distribution: Distribution, *, loss: Loss = ZERO_ONE, largest_loss: float | None = None
) -> FirstConsistent:
    """The learner that returns the consistent row of greatest risk under `distribution`."""
    require_table(hypotheses)
    members = hypotheses.members(range(hypotheses.size))
    risks = weighted_losses(members, distribution.points, distribution.labels, distribution.probabilities, loss)
    worst_first = Table(hypotheses.rows[np.argsort(-risks, kind="stable")], hypotheses.domain)
    return FirstConsistent(worst_first, largest_loss=loss.largest if largest_loss is None else largest_loss)


def _consistent_all(learner: Learner, hypotheses: SearchableClass, sample: Sample, labelings: Array) -> Cover:
    if hasattr(hypotheses, "consistent_all") and np.count_nonzero(sample.counts) == len(sample.counts):
        return Cover.of(hypotheses.consistent_all(sample.points, labelings))
    return fit_each(learner, sample, labelings)


def _consistent_size(hypotheses: HypothesisClass, eps: float, delta: float, largest_loss: float) -> int:
    size, vc = getattr(hypotheses, "size", None), getattr(hypotheses, "vc", None)
    if size is not None and size >= 1e290:
        size = None
    if size is None and vc is None:
        raise ValueError(f"{hypotheses} states neither its size nor its VC dimension")
    return _least_size(size, vc, eps, delta, largest_loss)


@lru_cache(maxsize=64)  # trial after trial asks for the same one
def _closure_size(sides: int | None, eps: float, delta: float, largest_loss: float) -> int:
    return CLOSURE(eps=eps / max(largest_loss, 1), delta=delta, sides=sides)


@lru_cache(maxsize=64)
def _least_size(size: int | None, vc: int | None, eps: float, delta: float, largest_loss: float) -> int:
    """The smaller of the bounds that the class's size and its VC dimension give."""
    sizes = [] if size is None else [FINITE_CLASS(eps=eps, delta=delta, H=size, B=largest_loss)]
    if vc is not None:
        sizes.append(VC_CLASS(eps=eps / max(largest_loss, 1), delta=delta, d=max(vc, 1)))
    return min(sizes)
