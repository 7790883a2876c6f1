"""A sample as counts, so that 10^12 examples cost what 100 cost."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.limits import MOST_DRAWS, MOST_EXPANDED, TooLarge
from impl.points import Array, distinct, distinct_examples, numbers, require_aligned

_MOST_HELD = 2.0**62  # so that no sum of counts wraps


@dataclass(frozen=True, eq=False, init=False)
class Sample:
    """Aligned arrays with one row per distinct example seen. `labels` is None when unlabeled.

    A row with count 0 was not seen, and no built-in learner takes notice of it.
    """

    points: Array
    labels: Array | None
    counts: Array

    def __init__(self, points: ArrayLike, labels: ArrayLike | None, counts: ArrayLike) -> None:
        points = numbers(points, "points", dimensions=(1, 2))
        counts = numbers(counts, "counts")
        if (counts < 0).any() or (counts != np.floor(counts)).any():
            raise ValueError("counts must be whole numbers, none negative")
        if counts.sum(dtype=np.float64) > _MOST_HELD:
            raise TooLarge("more than 2^62 examples in one sample")
        require_aligned(points=points, counts=counts)
        if labels is not None:
            labels = _one_label_each(numbers(labels, "labels"), counts)
        vars(self).update(points=points.copy(), labels=labels, counts=counts.astype(np.int64))

    @classmethod
    def from_examples(cls, points: ArrayLike, labels: ArrayLike | None = None) -> "Sample":
        """Count a list of examples."""
        points = numbers(points, "points", dimensions=(1, 2))
        if labels is None:
            points, places = distinct(points)
        else:
            labels = numbers(labels, "labels")
            require_aligned(points=points, labels=labels)
            points, labels, places = distinct_examples(points, labels)
        return cls(points, labels, np.bincount(places))

    @property
    def size(self) -> int:
        """The number of examples, repeats included."""
        return int(np.add.reduce(self.counts))

    def with_labels(self, labels: ArrayLike) -> "Sample":
        """A copy with these labels, one for each row."""
        return unchecked_sample(self.points.copy(), _one_label_each(labels, self.counts), self.counts.copy())

    def expand(self, rng: Generator) -> Array:
        """The row of each example, in a uniformly random order: the law of the original draws."""
        if self.size > MOST_EXPANDED:
            raise TooLarge(f"writing out {self.size:,} examples exceeds the limit of {MOST_EXPANDED:,}")
        return rng.permutation(np.repeat(np.arange(len(self.counts)), self.counts))


def unchecked_sample(points: Array, labels: Array | None, counts: Array) -> Sample:
    """Skips the checks and copies, which would double the cost of a trial."""
    sample = object.__new__(Sample)
    fields = sample.__dict__
    fields["points"], fields["labels"], fields["counts"] = points, labels, counts
    return sample


def seen(points: Array, labels: Array | None, counts: Array) -> Sample:
    """The sample of the rows whose count is not zero."""
    rows = counts.nonzero()[0]
    return unchecked_sample(points[rows], None if labels is None else labels[rows], counts[rows])


def whole_size(size: Any) -> int:
    if type(size) is not int:
        if not (isinstance(size, Real) and math.isfinite(size) and size == math.floor(size)):
            raise ValueError(f"a sample size must be a whole number, not {size!r}; round it up with math.ceil")
        size = math.floor(size)
    if size < 0:
        raise ValueError(f"a sample size must not be negative, but is {size}")
    return int(size)


def drawable(size: Any) -> int:
    """The size, checked to be one that numpy's sampler serves faithfully."""
    if type(size) is int and 0 <= size <= MOST_DRAWS:
        return size
    if (whole := whole_size(size)) > MOST_DRAWS:
        raise TooLarge("more than 2^53 examples in one draw")
    return whole


def random_part(sample: Sample, size: int, rng: Generator) -> Sample:
    """A uniformly random `size` of the sample's examples, without replacement."""
    if not 0 <= size <= sample.size:
        raise ValueError(f"cannot take {size:,} of {sample.size:,} examples")
    return seen(sample.points, sample.labels, random_counts(sample.counts, size, rng))


def random_counts(pool: Array, size: int, rng: Generator) -> Array:
    """How many of each kind there are among `size` examples taken from these counts."""
    taken = np.zeros_like(pool)
    # numpy's sampler stops at 10^9. Tossing a coin for each example lands near the size, favours none of them,
    # and leaves a far smaller choice: which of the winners to keep, or which of the others to add.
    while (total := int(pool.sum())) >= 10**9 and 0 < size < total:
        winners = rng.binomial(pool, size / total)
        if (won := int(winners.sum())) >= size:
            pool = winners
        else:
            taken, pool, size = taken + winners, pool - winners, size - won
    if size:
        taken += pool if size == total else rng.multivariate_hypergeometric(pool, size)
    return taken


def same_share(part: int, asked: int, sample: Sample) -> int:
    """`part` of the `asked` examples, or the same share of a sample that was cut to measure slack."""
    return -(-part * sample.size // asked) if asked else part


def labeled_rows(sample: Sample) -> tuple[Array, Array]:
    """The points and labels that a learner may use."""
    if sample.labels is None:
        raise ValueError("this sample is unlabeled; use oracle.labeled, or label it with with_labels")
    if np.count_nonzero(sample.counts) == len(sample.counts):
        return sample.points, sample.labels
    return sample.points[sample.counts > 0], sample.labels[sample.counts > 0]


def _one_label_each(labels: ArrayLike, counts: Array) -> Array:
    labels = np.array(labels)
    if labels.shape != counts.shape:
        raise ValueError(f"mismatched shapes: {len(counts)} points, but labels of shape {labels.shape}")
    if labels.dtype.kind in "SU":
        raise ValueError(f"labels must be numbers, not {labels.dtype.name} values")
    return labels
