"""Counts the arithmetic that a learner really does, by running it on integers that keep a tally."""

from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.juntas.cube import CubeExamples
from impl.samples import Sample
from properties import swapped

# Each is (d, k, n), with k <= d/2 and n >= 2^k. The parameters grow one at a time.
SIZES = [(2, 1, 2), (2, 1, 32), (2, 1, 128), (30, 1, 8), (4, 2, 4), (4, 2, 64), (12, 2, 8), (6, 3, 8), (8, 3, 24)]


class Counted(int):
    """Each sum, product, quotient or comparison with one of these costs 1, however long the numbers are."""

    tally = 0


def _counting(name: str) -> Callable[[int, int], Any]:
    def operation(left: int, right: int) -> Any:
        Counted.tally += 1
        result = getattr(int, name)(left, right)
        return Counted(result) if type(result) is int else result

    return operation


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "floordiv", "rfloordiv", "lt", "le", "gt", "ge"):
    setattr(Counted, f"__{_name}__", _counting(f"__{_name}__"))


def operations(learner: Any, d: int, n: int, rng: Generator) -> int:
    """On n random examples. Indexing is free, and so is work on the results of comparisons."""
    sample = Sample(rng.integers(2, size=(n, d)), rng.integers(2, size=n), np.ones(n))
    data, counted = CubeExamples.boolean(sample), np.vectorize(Counted, otypes=[object])
    data = replace(data, x=counted(data.x), y=counted(data.y), weights=counted(data.weights))
    before = Counted.tally
    swapped(learner, CubeExamples=SimpleNamespace(boolean=lambda *_: data))(sample)
    return Counted.tally - before
