"""For constructions that list their distributions: the same laws are run here and solved by `best_possible`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.distributions import Distribution
from impl.hypotheses import Hypothesis
from impl.lower_bounds.exact import Law
from impl.samples import Sample, labeled_rows, unchecked_sample
from impl.task import Task


@dataclass(frozen=True, eq=False)
class World:
    law: Law
    task: Task

    @cached_property
    def distribution(self) -> Distribution:
        points, labels = zip(*self.law, strict=True)
        return Distribution(points, labels, list(map(float, self.law.values())))

    def fails(self, output: Hypothesis) -> float:
        return float(self.distribution.risk(output) > self._opt + self.task.eps)

    @cached_property
    def _opt(self) -> float:
        return self.distribution.opt(self.task.hypotheses)


def one_of(worlds: list[World], rng: Generator) -> World:
    return worlds[rng.integers(len(worlds))]


def tampered(sample: Sample, adversary: Callable[[Counter[Any]], Mapping[Any, int]]) -> Sample:
    points, labels = labeled_rows(sample)
    examples = zip(points.tolist(), labels.tolist(), strict=True)
    shown = adversary(Counter(dict(zip(examples, sample.counts.tolist(), strict=True))))
    rows = np.array([(*example, count) for example, count in sorted(shown.items()) if count], dtype=np.int64)
    return unchecked_sample(*rows.reshape(-1, 3).T)
