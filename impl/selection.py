"""Selecting from a cover: the second half of every reduction."""

import math
from collections.abc import Iterable

import numpy as np

from impl.hypotheses import Cover, Hypothesis
from impl.limits import BLOCK
from impl.losses import ZERO_ONE, Loss
from impl.points import Array
from impl.samples import Sample


class SharedCover(Cover):
    """One that serves many trials, and whose members always give the same labels. It keeps its last table of losses."""

    def losses(self, points: Array, labels: Array, loss: Loss) -> Array:
        key = points.shape, points.dtype, points.tobytes(), labels.dtype, labels.tobytes()
        last: tuple[object, Loss, Array] | None = self.__dict__.get("_last")
        if last is None or last[1] is not loss or last[0] != key:
            last = self.__dict__["_last"] = key, loss, np.asarray(_losses(self, points, labels, loss), np.float64)
        return last[2]


def summed_losses(cover: Cover, sample: Sample, loss: Loss) -> Array:
    """Each member's total loss on the sample. Totals, unlike averages, are exact for 0-1 loss up to 2^53."""
    if sample.labels is None:
        raise ValueError("selection needs a labeled sample")
    if not cover.size:
        raise ValueError("the cover is empty, so there is nothing to select")
    return weighted_losses(cover, sample.points, sample.labels, sample.counts, loss)


def least_empirical_risk(cover: Iterable[Hypothesis], sample: Sample, loss: Loss = ZERO_ONE) -> Hypothesis:
    """The member with the least loss on the sample; the first of them on a tie."""
    cover = cover if isinstance(cover, Cover) else Cover.of(cover)
    losses = summed_losses(cover, sample, loss)
    best = int(losses.argmin())
    if math.isnan(losses.item(best)):  # argmin puts a NaN before every number
        raise ValueError(f"member {best} of the cover has a loss of NaN")
    return cover.member(best)


def weighted_losses(cover: Cover, points: Array, labels: Array, weights: Array, loss: Loss) -> Array:
    """Each member's weighted sum of losses, in blocks that keep memory flat."""
    step = BLOCK // cover.size or 1
    if len(labels) <= step:
        each = (
            cover.losses(points, labels, loss) if type(cover) is SharedCover else _losses(cover, points, labels, loss)
        )
        summed: Array = each.dot(weights.astype(np.float64))
        return summed
    blocks = (slice(start, start + step) for start in range(0, len(labels), step))
    return np.asarray(sum(weighted_losses(cover, points[rows], labels[rows], weights[rows], loss) for rows in blocks))


def _losses(cover: Cover, points: Array, labels: Array, loss: Loss) -> Array:
    """One row for each member, and one column for each example."""
    predicted = np.asarray(cover.predict(points))
    if predicted.shape != (cover.size, len(points)):
        raise ValueError(
            f"a hypothesis must give one label per point, not shape {predicted.shape[1:]} for {len(points)}"
        )
    return predicted != labels if loss is ZERO_ONE else loss(predicted, labels)
