"""Covariate shifts (Definition 6.28): which private marginals a public one may stand in for, at accuracy e."""

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.random import Generator

from impl.checks import require_factor
from impl.classes.protocol import HypothesisClass, labelings_of
from impl.distributions import Marginal
from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import Learner, fit_all, with_rng
from impl.limits import require_listable
from impl.points import Array, distinct
from impl.samples import Sample

_ROUNDING = 1e-13


class Shift(Protocol):
    """`mass` is the accuracy e over the greatest loss: the most mass on which a hypothesis may be wrong."""

    def allows(self, public: Marginal, private: Marginal, mass: float, /) -> bool: ...

    def public_share(self) -> float:
        """A learner within this share of e on the public marginal is within e on every allowed private one."""

    def hiding(self, private: Array, mass: float, /) -> Array:
        """How much of each private mass an allowed public marginal may leave out, the earliest points first."""


@dataclass(frozen=True)
class MovedMass:
    """Half the allowance may move anywhere: total variation at most e/(2B)."""

    def allows(self, public: Marginal, private: Marginal, mass: float) -> bool:
        _, before, after = _aligned(public, private)
        return bool(np.abs(after - before).sum() / 2 <= mass / 2 + _ROUNDING)

    def public_share(self) -> float:
        return 1 / 2

    def hiding(self, private: Array, mass: float) -> Array:
        return np.asarray(np.diff(np.minimum(private.cumsum(), mass / 2), prepend=0))


@dataclass(frozen=True)
class DensityRatio:
    """No point's mass grows more than `ratio` times, whatever the accuracy."""

    ratio: float

    def __post_init__(self) -> None:
        require_factor("ratio", self.ratio)

    def allows(self, public: Marginal, private: Marginal, mass: float) -> bool:
        _, before, after = _aligned(public, private)
        return bool((after / self.ratio <= before + _ROUNDING / 10).all())

    def public_share(self) -> float:
        return 1 / self.ratio

    def hiding(self, private: Array, mass: float) -> Array:
        return private * (1 - 1 / self.ratio)


@dataclass(frozen=True)
class ShiftRobust:
    """Any learner, made robust to a shift by promising more examples."""

    learner: Learner
    shift: Shift = field(kw_only=True)

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.learner(sample)

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        return fit_all(self.learner, sample, labelings)

    def with_rng(self, rng: Generator) -> "ShiftRobust":
        return replace(self, learner=with_rng(self.learner, rng))

    def sample_size(self, eps: float, delta: float) -> int:
        return self.learner.sample_size(eps * self.shift.public_share(), delta)


def class_distance(hypotheses: HypothesisClass, public: Marginal, private: Marginal) -> float:
    """Total variation over H delta H: the most that the marginals differ on a set where two members disagree."""
    points, before, after = _aligned(public, private)
    moved = after != before
    if not moved.any():
        return 0.0
    # Mass that moves between points which no member tells apart cancels, and far fewer labelings may be left.
    columns, places = distinct(labelings_of(hypotheses, points[moved]).T)
    change = np.bincount(places, (after - before)[moved])
    if not change.any():
        return 0.0
    rows, change = distinct(columns[change != 0].T)[0], change[change != 0]
    require_listable(len(rows), len(rows))
    # The two marginals have equal totals, so they differ as much where two members agree.
    marks = ((rows == label).astype(np.float64) for label in np.unique(rows))
    agreeing = sum(mark * change @ mark.T for mark in marks)
    return float(np.abs(agreeing).max())


def _aligned(public: Marginal, private: Marginal) -> tuple[Array, Array, Array]:
    points, places = distinct(np.concatenate([public.points, private.points]))
    before, after = np.split(places, [len(public.points)])
    size = len(points)
    return points, np.bincount(before, public.probabilities, size), np.bincount(after, private.probabilities, size)
