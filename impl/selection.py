"""Selecting from a cover: the second half of every reduction."""

from collections.abc import Iterable

import numpy as np

from impl.hypotheses import Cover, Hypothesis
from impl.limits import BLOCK
from impl.losses import ZERO_ONE, Loss
from impl.points import Array
from impl.samples import Sample


def summed_losses(cover: Cover, sample: Sample, loss: Loss) -> Array:
    """Each member's total loss on the sample. Totals, unlike averages, are exact for 0-1 loss up to 2^53."""
    if sample.labels is None:
        raise ValueError("selection needs a labeled sample")
    if not len(cover):
        raise ValueError("the cover is empty, so there is nothing to select")
    return weighted_losses(cover, sample.points, sample.labels, sample.counts, loss)


def least_empirical_risk(cover: Iterable[Hypothesis], sample: Sample, loss: Loss = ZERO_ONE) -> Hypothesis:
    """The member with the least loss on the sample; the first of them on a tie."""
    cover = Cover.of(cover)
    return cover[int(summed_losses(cover, sample, loss).argmin())]


def weighted_losses(cover: Cover, points: Array, labels: Array, weights: Array, loss: Loss) -> Array:
    """Each member's weighted sum of losses, in blocks that keep memory flat."""
    step = max(1, BLOCK // len(cover))
    if len(labels) <= step:
        return np.asarray(loss(cover.predict(points), labels).dot(weights.astype(np.float64)))
    blocks = (slice(start, start + step) for start in range(0, len(labels), step))
    return np.asarray(sum(weighted_losses(cover, points[rows], labels[rows], weights[rows], loss) for rows in blocks))
