"""Distributions of finite support, whose risks are summed and never estimated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.classes.protocol import HypothesisClass, labelings_of
from impl.classes.table import Table
from impl.hypotheses import Hypothesis, predictions
from impl.limits import BLOCK
from impl.losses import ZERO_ONE, Loss
from impl.points import Array, distinct, distinct_examples, numbers, require_aligned, run_starts
from impl.samples import Sample, drawable, seen


@dataclass(frozen=True, eq=False, init=False)
class Marginal:
    """A distribution over points. Repeats are merged, points of mass 0 dropped, and the rest sorted."""

    points: Array
    probabilities: Array

    def __init__(self, points: ArrayLike, probabilities: ArrayLike) -> None:
        points, mass = numbers(points, "points", dimensions=(1, 2)), _probabilities(probabilities)
        require_aligned(points=points, probabilities=mass)
        if np.count_nonzero(mass) < len(mass):
            points, mass = points[mass > 0], mass[mass > 0]
        points, places = distinct(points)
        _store(self, points=points, probabilities=_merged(mass, places))

    @classmethod
    def uniform(cls, points: ArrayLike) -> "Marginal":
        ones = np.ones(len(numbers(points, "points", dimensions=(1, 2))))
        if not len(ones):
            raise ValueError("a uniform marginal needs at least one point")
        return cls(points, ones / len(ones))

    def draw(self, size: int, rng: Generator) -> Sample:
        return seen(self.points, None, rng.multinomial(drawable(size), self.probabilities))

    def labeled_by(self, hypothesis: Hypothesis) -> "Distribution":
        return Distribution(self.points, predictions(hypothesis, self.points), self.probabilities)

    def with_noise(self, chance_of_one: ArrayLike) -> "Distribution":
        """Binary labels with these chances of a 1: one number, or one for each of `points`."""
        chance = numbers(chance_of_one, "chances", dimensions=(0, 1))
        if chance.ndim:
            require_aligned(points=self.points, chances=chance)
        if ((chance < 0) | (chance > 1)).any():
            raise ValueError("chances must lie in [0, 1]")
        mass = np.concatenate([self.probabilities * (1 - chance), self.probabilities * chance])
        return Distribution(np.concatenate([self.points] * 2), np.repeat([0, 1], len(self.points)), mass)


@dataclass(frozen=True, eq=False, init=False)
class Distribution:
    """A distribution over examples: aligned arrays, tidied as in `Marginal`."""

    points: Array
    labels: Array
    probabilities: Array

    def __init__(self, points: ArrayLike, labels: ArrayLike, probabilities: ArrayLike) -> None:
        points, labels = numbers(points, "points", dimensions=(1, 2)), numbers(labels, "labels")
        mass = _probabilities(probabilities)
        require_aligned(points=points, labels=labels, probabilities=mass)
        if np.count_nonzero(mass) < len(mass):
            kept = mass.nonzero()[0]
            points, labels, mass = points[kept], labels[kept], mass[kept]
        points, labels, places = distinct_examples(points, labels)
        _store(self, points=points, labels=labels, probabilities=_merged(mass, places))

    @cached_property
    def marginal(self) -> Marginal:
        marginal, mass = object.__new__(Marginal), self.probabilities  # all is checked and sorted already
        mass = _normalised(mass, math.fsum(mass.tolist()))
        _store(marginal, points=self.points[self._starts], probabilities=_merged(mass, self._places))
        return marginal

    def draw(self, size: int, rng: Generator) -> Sample:
        return seen(self.points, self.labels, rng.multinomial(drawable(size), self.probabilities))

    def risk(self, hypothesis: Hypothesis, loss: Loss = ZERO_ONE) -> float:
        labels = predictions(hypothesis, self.marginal.points)
        if loss is not ZERO_ONE:
            return self._mean(loss(labels[self._places], self.labels))
        # Trial after trial returns the same labels.
        key, last = (labels.dtype, labels.tobytes()), self.__dict__.get("_last_risk")
        if last is None or last[0] != key:
            last = self.__dict__["_last_risk"] = key, self._mean(labels[self._places] != self.labels)
        return last[1]

    def _mean(self, losses: Array) -> float:
        if len(losses) > 10_000:  # OpenBLAS would wake every core for this, and each then spins for a tenth of a second
            return float((self.probabilities * losses).sum())
        return float(self.probabilities.dot(losses))

    def risks(self, labelings: Array, loss: Loss = ZERO_ONE) -> Array:
        """The risk of each row, a labeling of `marginal.points`."""
        step = max(1, BLOCK // len(self.labels))
        if 0 < len(labelings) <= step:
            return self.losses(labelings, loss) @ self.probabilities
        blocks = (labelings[start : start + step] for start in range(0, len(labelings), step))
        return np.concatenate([self.losses(block, loss) @ self.probabilities for block in blocks])

    def losses(self, labelings: Array, loss: Loss = ZERO_ONE) -> Array:
        """The loss of each row on each example."""
        return np.asarray(loss(labelings[:, self._places], self.labels))

    def opt(self, hypotheses: HypothesisClass, loss: Loss = ZERO_ONE) -> float:
        """The least risk in the class."""
        if hasattr(hypotheses, "least_risk"):
            return float(hypotheses.least_risk(self, loss))
        if type(hypotheses) is Table:  # rows that agree on these points need not be merged
            return float(self.risks(hypotheses.predict(self.marginal.points), loss).min())
        if not hasattr(hypotheses, "least_cost"):
            return float(self.risks(labelings_of(hypotheses, self.marginal.points), loss).min())
        costs = [loss(np.full(len(self.labels), label), self.labels) * self.probabilities for label in (0, 1)]
        return max(0.0, float(hypotheses.least_cost(*(np.bincount(self._places, cost) for cost in costs))))

    @cached_property
    def _places(self) -> Array:
        """Where each example's point stands among `marginal.points`."""
        return np.asarray(self._starts.cumsum() - 1)

    @cached_property
    def _starts(self) -> Array:
        return run_starts([self.points] if self.points.ndim == 1 else self.points.T)


def on_same_examples(distribution: Distribution, masses: Array) -> list[Distribution]:
    """One for each row of positive probabilities. It is for many at once, so it checks nothing and shares the rest."""
    marginals = np.minimum(np.add.reduceat(masses, np.flatnonzero(distribution._starts), axis=1), 1.0)
    masses.setflags(write=False)
    marginals.setflags(write=False)
    shared = {name: getattr(distribution, name) for name in ("points", "labels", "_places", "_starts")}
    found = []
    for mass, summed in zip(masses, marginals, strict=True):
        found.append(twin := object.__new__(Distribution))
        vars(twin).update(shared, probabilities=mass, marginal=object.__new__(Marginal))
        vars(twin.marginal).update(points=distribution.marginal.points, probabilities=summed)
    return found


def _probabilities(values: ArrayLike) -> Array:
    # numpy's sampler ignores the last entry, so it would accept [0.5, 0.9] and refuse float32 thirds.
    mass = numbers(values, "probabilities")
    listed = mass.tolist()
    if listed and min(listed) < 0:
        raise ValueError(f"probabilities must not be negative, but one is {mass.min()}")
    total = math.fsum(listed)
    if abs(total - 1) > 1e-9 and not single_rounding(listed):
        raise ValueError(f"probabilities must sum to one, but they sum to {total}")
    return _normalised(mass, total)


def _normalised(mass: Array, total: float) -> Array:
    """Left alone when already as near as floats get, so that writing a distribution out and back changes nothing."""
    return mass.astype(np.float64, copy=False) if abs(total - 1) < 1e-15 else mass / total


def _merged(mass: Array, places: Array) -> Array:
    return np.minimum(np.bincount(places, mass), 1.0)


def single_rounding(masses: Sequence[float]) -> bool:
    """Whether these are float32 values, perhaps widened since, that miss a sum of one only by its rounding."""
    return abs(math.fsum(masses) - 1) <= 1e-6 and np.array_equal(np.array(masses, dtype=np.float32), masses)


def _store(owner: object, **arrays: Array) -> None:
    for array in arrays.values():
        array.setflags(write=False)
    vars(owner).update(arrays)
