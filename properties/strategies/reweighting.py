"""The climb's cheapest move: the same task and the same examples, under other probabilities."""

import numpy as np

from impl.classes.protocol import labelings_of
from impl.distributions import on_same_examples
from impl.points import Array
from properties.pac.instance import Instance
from properties.search.branches import MOVE
from properties.strategies.scene import JUST_OVER

GAPS = (1, 1, 1, 0.53, 1.5, 4, 0)  # times the least gap that is a failure; a lazy learner spends nearly half

_MOST_EXAMPLES = MOVE - 2
_DECADE = 32  # of a mass, in steps of a byte


def reweighted(instance: Instance, moves: Array) -> dict[int, Instance]:
    """The bytes of a move scale the masses, and its last two choose a rival and its gap. Repeats are left out."""
    task, distribution = instance.task, instance.distribution
    if not 2 < (count := len(distribution.labels)) <= _MOST_EXAMPLES:
        return {}
    losses = distribution.losses(labelings_of(task.hypotheses, distribution.marginal.points), task.loss)
    mass = distribution.probabilities * 10 ** (moves[:, :count].view(np.int8) / _DECADE)
    mass /= mass.sum(axis=1, keepdims=True)
    order = (mass @ losses.T).argsort(axis=1, kind="stable")
    rivals = order[np.arange(len(moves)), (moves[:, -2].astype(np.intp) + 1) % len(losses)]
    gaps = np.take(GAPS, moves[:, -1:], mode="wrap") * JUST_OVER * task.eps
    mass = put_behind(mass, losses[rivals] - losses[order[:, 0]], gaps)
    places = sorted({row.tobytes(): place for place, row in enumerate(mass.astype(np.float32))}.values())
    copies = instance.under(
        on_same_examples(distribution, mass[places]), (mass[places] @ losses.T).min(axis=1).tolist()
    )
    return dict(zip(places, copies, strict=True))


def put_behind(mass: Array, extra: Array, gap: Array | float) -> Array:
    """Scales the examples on which a rival's `extra` loss is positive, until it is `gap` behind, if that can be done.

    Along the last axis, so each row may be another law.
    """
    loses = extra > 0
    needed = np.vecdot(gap - extra, mass * ~loses)[..., None]
    gained = np.vecdot(extra - gap, mass * loses)[..., None]
    can = (needed > 0) & (gained > 0) & (gap > 0)
    scaled = np.where(loses & can, mass * needed / np.where(can, gained, 1), mass)
    return np.asarray(scaled / scaled.sum(axis=-1, keepdims=True))
