"""Selecting from a cover: the second half of every reduction."""

import math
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
    losses = summed_losses(cover, sample, loss)
    best = int(losses.argmin())
    if math.isnan(losses[best]):  # argmin puts a NaN before every number
        raise ValueError(f"member {best} of the cover has a loss of NaN")
    return cover[best]


def weighted_losses(cover: Cover, points: Array, labels: Array, weights: Array, loss: Loss) -> Array:
    """Each member's weighted sum of losses, in blocks that keep memory flat."""
    step = max(1, BLOCK // len(cover))
    if len(labels) <= step:
        predicted = np.asarray(cover.predict(points))
        if predicted.shape != (len(cover), len(points)):
            raise ValueError(
                f"a hypothesis must give one label per point, not shape {predicted.shape[1:]} for {len(points)}"
            )
        return np.asarray(loss(predicted, labels).dot(weights.astype(np.float64)))
    blocks = (slice(start, start + step) for start in range(0, len(labels), step))
    return np.asarray(sum(weighted_losses(cover, points[rows], labels[rows], weights[rows], loss) for rows in blocks))
