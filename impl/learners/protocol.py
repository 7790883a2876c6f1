"""What a base learner offers.

These members are optional:

    fit_all(sample, labelings)   the outputs for many labelings of one sample, as a Cover
    with_rng(rng)                a copy that draws from `rng`; the verdict engine uses it to make trials replayable
    ignores_counts               True if it reads only which examples occur, and not how often
    fixed_order                  True if it returns the first consistent member in some fixed order of the class
"""

from functools import lru_cache
from itertools import takewhile
from typing import Protocol

from numpy.random import Generator

from impl.hypotheses import Cover, Hypothesis
from impl.points import Array
from impl.samples import Sample


class Learner(Protocol):
    def __call__(self, sample: Sample, /) -> Hypothesis: ...

    def sample_size(self, eps: float, delta: float, /) -> int:
        """From this many realizable examples on, the risk exceeds eps with probability at most delta."""


def fit_all(learner: Learner, sample: Sample, labelings: Array) -> Cover:
    """The learner's output on each labeling of the sample, by its batched path if it has one."""
    if hasattr(learner, "fit_all") and not _overrides_call(type(learner)):
        return Cover.of(learner.fit_all(sample, labelings))
    return fit_each(learner, sample, labelings)


def fit_each(learner: Learner, sample: Sample, labelings: Array) -> Cover:
    return Cover.of(learner(sample.with_labels(labels)) for labels in labelings)


def with_rng(learner: Learner, rng: Generator) -> Learner:
    return learner.with_rng(rng) if hasattr(learner, "with_rng") else learner


@lru_cache(maxsize=64)
def _overrides_call(kind: type) -> bool:
    """A subclass that changes only `__call__` inherits a batched path which would bypass the change."""
    mine = takewhile(lambda base: "fit_all" not in vars(base), kind.__mro__)
    return any("__call__" in vars(base) for base in mine)
