"""The witness against the converses of Theorems 6.6 and 7.2: constant functions under 0-1 loss."""

from itertools import combinations

import numpy as np
import pytest
from numpy.random import Generator

from impl import Table, ZeroOneLoss
from impl.models.discretization import require_discretization
from properties.evidence import Evidence
from theory.realizable.discretization import LABELED

# By the Dvoretzky-Kiefer-Wolfowitz inequality, enough at eps = delta = 0.1 for any number of labels.
_MODE_SIZE = LABELED(eps=0.1, delta=0.1, B=1, K=1)


def constants_refute_the_converse(evidence: Evidence) -> None:
    for labels in (2, 5, 9, 12):
        _require_no_smaller_discretization(labels)
    evidence.record("exact", "under 0-1 loss, 2, 5, 9 and 12 constants have no smaller discretization below radius 1")
    assert _MODE_SIZE == 2397
    assert all(_failures_of_the_mode(labels, 200, evidence.rng) <= 20 for labels in (2, 10, 10**3, 10**6))
    evidence.record("sampled", "2,397 examples find the best of up to a million constants, in 180 or more of 200 runs")


def _require_no_smaller_discretization(labels: int) -> None:
    constants, point = np.arange(labels)[:, None], np.array([0])
    require_discretization(Table(constants), Table(constants), 0.99, ZeroOneLoss(), point)
    for fewer in combinations(constants, labels - 1):
        with pytest.raises(ValueError, match="condition 2"):
            require_discretization(Table(constants), Table(fewer), 0.99, ZeroOneLoss(), point)


def _failures_of_the_mode(labels: int, runs: int, rng: Generator) -> int:
    """The last label is just over eps likelier than each of the others, and loses ties."""
    shape = (runs, _MODE_SIZE)
    samples = np.where(rng.random(shape) < 0.101, labels - 1, rng.integers(labels, size=shape))
    tallies = (np.unique(sample, return_counts=True) for sample in samples)
    return sum(int(values[counts.argmax()] != labels - 1) for values, counts in tallies)
