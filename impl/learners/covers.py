"""A learner's outputs on all labelings of a sample. Trial after trial sees the same points, so the last is kept."""

from typing import Any

import numpy as np

from impl.classes.protocol import HypothesisClass, labelings_of
from impl.hypotheses import Cover
from impl.learners.consistent import Closure, FirstConsistent
from impl.learners.protocol import Learner, fit_all
from impl.samples import Sample
from impl.selection import SharedCover

_last: list[Any] = [(None, None, None, None)]  # the learner, the class, the points and their cover


def fit_every_labeling(learner: Learner, hypotheses: HypothesisClass, sample: Sample) -> Cover:
    points = sample.points
    last_learner, last_class, last_key, last_cover = _last[0]
    known = last_learner is learner and last_class is hypotheses
    if not (known or _is_plain(learner, hypotheses)) or np.count_nonzero(sample.counts) < len(points):
        return fit_all(learner, sample, labelings_of(hypotheses, points))
    key = points.shape, points.dtype, points.tobytes()
    cover: Cover = last_cover
    if not (known and last_key == key):
        cover = _built(learner, hypotheses, sample)
    elif type(cover) is not SharedCover:
        cover = SharedCover(cover.size, cover.member, cover.predict)
    _last[0] = learner, hypotheses, key, cover
    return cover


def _built(learner: Any, hypotheses: Any, sample: Sample) -> Any:
    if hasattr(hypotheses, "consistent_cover") and learner.hypotheses == hypotheses:
        return hypotheses.consistent_cover(sample.points)
    return fit_all(learner, sample, labelings_of(hypotheses, sample.points))


def _is_plain(learner: Any, hypotheses: HypothesisClass) -> bool:
    """Whether the cover follows from the points. A user's class or learner may toss coins or keep state."""
    return (
        type(learner) in (FirstConsistent, Closure)
        and type(hypotheses) is type(learner.hypotheses)
        and type(hypotheses).__module__.startswith("impl.classes.")
    )
