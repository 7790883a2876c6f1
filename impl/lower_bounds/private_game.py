"""The game for private learners, in floats. Privacy ties the observations together, so the whole program is solved."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from impl.limits import TooLarge, require_within
from impl.lower_bounds.enumeration import Observations
from impl.lower_bounds.float_program import INTERIOR, SIMPLEX, solved
from impl.lower_bounds.game import Enclosure, Game, Policy, as_prior
from impl.points import Array

MOST_CONSTRAINTS = 150_000
_MANY_CONSTRAINTS = 15_000  # from here on, the interior method is the quicker
_WHOLE = 2**52  # the weights of a rule sum to this on each observation


def private_bracket(
    game: Game, observations: Observations, ratios: Sequence[Fraction], prior: Sequence[Fraction] | None
) -> Enclosure:
    """The Bayes value under `prior`, or else the minimax value, for an e^alpha between the first and last ratio."""
    from scipy.sparse import csr_array, eye_array, hstack, kron, vstack  # slow to import

    neighbours = observations.neighbours
    (count, worlds), choices, pairs = game.chances.shape, game.costs.shape[2], len(neighbours)
    require_within("constraints in the linear program", pairs * choices, MOST_CONSTRAINTS)
    ratio, places = np.nextafter(float(ratios[-1]), np.inf), (np.repeat(np.arange(pairs), 2), neighbours.ravel())
    apart = csr_array((np.tile([1, -ratio], pairs), places), shape=(pairs, count))
    spent = vstack([kron(game.chances[:, [world]].T, game.costs[world]) for world in range(worlds)])
    if prior is not None:
        spent = csr_array(np.array([prior], dtype=np.float64)) @ spent
    private = hstack([kron(apart, eye_array(choices)), csr_array((pairs * choices, 1))])
    sums = hstack([kron(eye_array(count), np.ones((1, choices))), csr_array((count, 1))])
    rows = vstack([private, hstack([1e4 * spent, -np.ones((spent.shape[0], 1))])])
    methods = (SIMPLEX, INTERIOR) if rows.shape[0] < _MANY_CONSTRAINTS else (INTERIOR, SIMPLEX)
    if (found := solved(np.r_[np.zeros(count * choices), 1], rows, sums, methods)) is None:
        raise TooLarge("the linear program is beyond the precision of floats; try fewer examples or a smaller alpha")
    hardest = as_prior(found[1][pairs * choices :]) if prior is None else prior
    masses, prices = np.array(hardest, dtype=np.float64), found[1][: pairs * choices].reshape(pairs, choices) / 1e4

    # Priced constraints only lower a private learner's cost, and leave each observation free to choose alone.
    posterior = np.concatenate([posterior[:, 0] for _, posterior in game.posteriors(masses)])
    value = (posterior + apart.T @ prices).min(axis=1).sum()
    terms = (posterior + abs(apart).T @ prices).max(axis=1).sum()  # these cancel, so the error goes by their size
    low = game.below(max(value - 4 * float(game.slack) * terms, 0))

    weights = _made_private(found[0][:-1].reshape(count, choices), observations, ratios[0])[:, None]
    costs = game.spent(game.chances, weights)
    high = game.above(float(costs.max() if prior is None else masses @ costs))
    return Enclosure(low, high, hardest, Policy.listing(weights))


def _made_private(chances: Array, observations: Observations, ratio: Fraction) -> Array:
    """Whole weights that are exactly private, by mixing in as little of a blind guess as will do."""
    if ratio == 1:  # no mixing makes two rows equal, so each public sample keeps just its first
        chances = np.repeat(chances[:: len(observations.labeled)], len(observations.labeled), axis=0)
    chances = chances / chances.sum(axis=1, keepdims=True)
    for blind in [0, *np.geomspace(1e-15, 0.5, 50), 1]:
        weights: Array = (_WHOLE * ((1 - blind) * chances + blind / chances.shape[1])).astype(np.int64)
        weights[np.arange(len(weights)), weights.argmax(axis=1)] += _WHOLE - weights.sum(axis=1)
        here, there = weights[observations.neighbours.T].astype(object)
        if (here * ratio.denominator <= there * ratio.numerator).all():
            break
    return weights
