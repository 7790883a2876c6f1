"""Theorem 3: the sign of the empirical minimum mean square error estimate E[Y | Z]."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.classes.capacity import vc_dimension
from impl.hypotheses import Hypothesis
from impl.juntas.cube import CubeExamples
from impl.juntas.rounding import sign
from impl.oracles import Oracle
from impl.points import Array, hashable
from impl.samples import Sample
from impl.task import Task
from theory.juntas.mmse import EXCESS


@dataclass(frozen=True, eq=False)
class ConditionalMean:
    """The mean label for each value of Z, as exact fractions; 0 for a value not seen."""

    observe: Callable[[Array], Array]
    means: dict[Any, Fraction]

    @classmethod
    def of(cls, data: CubeExamples, observe: Callable[[Array], Array]) -> "ConditionalMean":
        sums: Counter[Any] = Counter()
        sizes: Counter[Any] = Counter()
        for z, y, weight in zip(hashable(observe(data.x)), data.y.tolist(), data.weights.tolist(), strict=True):
            sums[z] += y * weight
            sizes[z] += weight
        return cls(observe, {z: Fraction(sums[z], sizes[z]) for z in sizes})

    def __call__(self, points: Array) -> Array:
        unseen = Fraction(0)
        return np.array([self.means.get(z, unseen) for z in hashable(self.observe(points))], dtype=object)


@dataclass(frozen=True)
class MMSE:
    """`observe` maps points to Z, a number or a row for each; by default Z is the whole point."""

    observe: Callable[[Array], Array] = field(default=np.asarray, kw_only=True)

    def __call__(self, sample: Sample) -> Hypothesis:
        data = CubeExamples.real(sample)
        return sign(ConditionalMean.of(data, self.observe), data)


def mmse_size(task: Task) -> int:
    """Enough examples, to within a tenth, for Theorem 3's excess to be at most eps."""
    return _enough(max(vc_dimension(task.hypotheses), 1), task.eps, task.delta, EXCESS.formula)


@lru_cache(maxsize=64)  # trial after trial asks for the same one
def _enough(dimension: int, eps: float, delta: float, formula: object) -> int:
    """`formula` only keys the cache, since a weakening of the bound replaces it in place."""
    size = math.ceil(dimension / eps**2)
    while EXCESS(m=size, V=dimension, delta=delta) > eps:
        size += size // 10 + 1
    return size


def sign_of_mmse(task: Task, oracle: Oracle, rng: Generator) -> Hypothesis:
    """Risk at most OPT + eps with probability 1 - delta, when the class holds every labeling of the points."""
    return MMSE()(oracle.labeled(mmse_size(task)))
