"""Learners that keep their promise with almost nothing to spare.

A consistent learner on a small class is far better than its bound, which hides a reduction's mistakes.
These two read their allowance off the sample's size, so they are valid for every eps, delta and marginal.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.learners.protocol import Learner, fit_all, with_rng
from impl.points import Array
from impl.samples import Sample
from theory.rates import LAZY, LAZY_SHARE, UNRELIABLE, UNRELIABLE_SHARE

# Enough examples to weigh a set of points to within 1%.
_SPOILED = 10**5
_HONEST_EPS, _HONEST_DELTA = float(1 - LAZY_SHARE), float(1 - UNRELIABLE_SHARE)


@dataclass(frozen=True)
class Spoiled:
    """Answers with the next of `labels` on the points below `cut` (for rows: by their first feature)."""

    honest: Hypothesis
    cut: float
    labels: tuple[float, ...]

    def __call__(self, points: Array) -> Array:
        return _spoil(self.honest(points), points, self.cut, self.labels)


@dataclass(frozen=True)
class Lazy:
    """Spends eps: errs on purpose on the lowest points, up to about 0.97 of the accuracy that its sample buys.

    It is improper. `labels` lists the labels in increasing order, and `largest_loss` bounds the loss among them.
    """

    learner: Learner
    labels: tuple[float, ...] = field(default=(0, 1), kw_only=True)
    largest_loss: float = field(default=1.0, kw_only=True)

    def __post_init__(self) -> None:
        _require_increasing(self.labels)

    def __call__(self, sample: Sample) -> Hypothesis:
        return Spoiled(self.learner(sample), _cut(sample), self.labels)

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        honest, cut = fit_all(self.learner, sample, labelings), _cut(sample)
        return Cover(
            len(honest),
            lambda index: Spoiled(honest[index], cut, self.labels),
            lambda points: _spoil(honest.predict(points), points, cut, self.labels),
        )

    def with_rng(self, rng: Generator) -> "Lazy":
        return replace(self, learner=with_rng(self.learner, rng))

    def sample_size(self, eps: float, delta: float) -> int:
        return max(_lazy_size(eps, delta, self.largest_loss), self.learner.sample_size(_HONEST_EPS * eps, delta / 2))


@dataclass(frozen=True)
class Unreliable:
    """Spends delta: on m examples it gets every label wrong with chance 0.9 toll/m.

    That is 0.9 of its allowance whenever toll/delta examples are more than `learner` needs.
    """

    learner: Learner
    toll: float
    rng: Generator = field(repr=False, compare=False, kw_only=True)
    labels: tuple[float, ...] = field(default=(0, 1), kw_only=True)

    def __post_init__(self) -> None:
        _require_increasing(self.labels)

    def __call__(self, sample: Sample) -> Hypothesis:
        honest = self.learner(sample)
        return Spoiled(honest, np.inf, self.labels) if self._gives_up(sample, 1)[0] else honest

    def fit_all(self, sample: Sample, labelings: Array) -> Cover:
        honest = fit_all(self.learner, sample, labelings)
        if not (gives_up := self._gives_up(sample, len(honest))).any():
            return honest
        return Cover.of(Spoiled(h, np.inf, self.labels) if up else h for h, up in zip(honest, gives_up, strict=True))

    def with_rng(self, rng: Generator) -> "Unreliable":
        return replace(self, learner=with_rng(self.learner, rng), rng=rng)

    def sample_size(self, eps: float, delta: float) -> int:
        return max(UNRELIABLE(delta=delta, toll=self.toll), self.learner.sample_size(eps, _HONEST_DELTA * delta))

    def _gives_up(self, sample: Sample, runs: int) -> Array:
        return self.rng.random(runs) * sample.size < (1 - _HONEST_DELTA) * self.toll


@lru_cache(maxsize=64)  # trial after trial asks for the same one
def _lazy_size(eps: float, delta: float, largest_loss: float) -> int:
    return LAZY(eps=eps, delta=delta, B=largest_loss, spoiled=_SPOILED)


def _require_increasing(labels: tuple[float, ...]) -> None:
    if not len(labels) or list(labels) != sorted(set(labels)):
        raise ValueError(f"labels must list each label once, in increasing order, not {labels!r}")


def _cut(sample: Sample) -> float:
    """The greatest position with at most `_SPOILED` examples below it."""
    positions = _positions(sample.points)
    order = positions.argsort()
    beyond = sample.counts[order].cumsum().searchsorted(_SPOILED, "right")
    return float(positions[order[beyond]]) if beyond < len(order) else np.inf


def _spoil(honest: Array, points: Array, cut: float, labels: tuple[float, ...]) -> Array:
    known, following = _cycle(*labels)
    return np.where(_positions(points) < cut, following.take(known.searchsorted(honest)), honest)


@lru_cache(maxsize=64, typed=True)
def _cycle(*labels: float) -> tuple[Array, Array]:
    """The labels, and the one after each. The last entry is for an answer above them all."""
    known = np.array(labels)
    return known, known.take(np.arange(1, len(known) + 2), mode="wrap")


def _positions(points: Array) -> Array:
    points = np.asarray(points)
    return points if points.ndim == 1 else points[:, 0]
