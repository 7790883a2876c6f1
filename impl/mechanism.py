"""The exponential mechanism (Definition 6.18), in log space: at real sample sizes every weight underflows."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from impl.points import Array, numbers


def exponential_law(losses: ArrayLike, alpha: float, sensitivity: float, *, prior: ArrayLike | None = None) -> Array:
    """The log-probability of each candidate: proportional to prior * exp(-alpha * loss / (2 * sensitivity)).

    It is alpha-private if replacing one example moves no candidate's loss by more than `sensitivity`.
    """
    if not (0 < alpha < math.inf and 0 < sensitivity < math.inf):
        raise ValueError(f"alpha and the sensitivity must be positive and finite, not {alpha} and {sensitivity}")
    losses = numbers(losses, "losses")
    weights = np.ones(len(losses)) if prior is None else numbers(prior, "the prior")
    if weights.shape != losses.shape or (weights < 0).any() or not weights.any():
        raise ValueError("there must be a candidate, and the prior must weigh each: none negative, not all zero")
    possible = weights > 0
    scores = np.full(len(losses), -np.inf)
    # The least loss comes off before scaling, while the differences are still exact.
    excess = losses[possible] - losses[possible].min()
    scores[possible] = np.log(weights[possible]) - alpha / (2 * sensitivity) * excess
    return np.asarray(scores - np.logaddexp.reduce(scores))


def draw_index(log_law: Array, rng: Generator) -> int:
    """Gumbel noise makes each entry the largest with just its probability."""
    return int((log_law + rng.gumbel(size=len(log_law))).argmax())
