"""Covers of a class under a known marginal, computed exactly. Distance is the chance of disagreement."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from impl.classes.protocol import HypothesisClass, labelings_of
from impl.classes.table import Table
from impl.distributions import Marginal
from impl.limits import TooLarge, shown
from impl.points import Array

ROUNDING = 1e-12  # so that a distance of exactly eps counts as within eps
_MOST_PAIRS = 2**16  # of a member and a candidate centre
_MOST_NODES = 2_000  # of the search for a least cover


@dataclass(frozen=True)
class Fractional:
    """A row of `centres`, drawn by `weights`, is close to each member with at least this `chance`."""

    centres: Table
    weights: Array
    chance: float


def distances(rows: Array, others: Array, marginal: Marginal) -> Array:
    """Between each of `rows` and each of `others`, all labelings of `marginal.points`."""
    found = np.zeros((len(rows), len(others)))
    for label in np.unique(rows):
        found += ((rows == label) * marginal.probabilities) @ (others != label).T
    return found


def covers_all(centres: Array, members: Array, marginal: Marginal, radius: float) -> bool:
    if centres.shape == members.shape:  # a learner run on each labeling is most often close to that very member
        members = members[(centres != members) @ marginal.probabilities > radius + ROUNDING]
    present = {row.tobytes() for row in centres.astype(np.float64)}
    others = members[[row.tobytes() not in present for row in members.astype(np.float64)]]
    step = max(1, 2**20 // max(len(centres), 1))
    blocks = (others[start : start + step] for start in range(0, len(others), step))
    return all((distances(block, centres, marginal) <= radius + ROUNDING).any(axis=1).all() for block in blocks)


def maximal_packing(hypotheses: HypothesisClass, marginal: Marginal, radius: float) -> Table:
    """Members more than `radius` apart, which no other can join. They cover the class at that radius (Lemma 13.10)."""
    _require_radius(radius)
    left, chosen = labelings_of(hypotheses, marginal.points), []
    while len(left):
        chosen.append(left[0])
        left = left[distances(left[:1], left, marginal)[0] > radius + ROUNDING]
    return Table(chosen, marginal.points)


def least_cover(hypotheses: HypothesisClass, marginal: Marginal, radius: float, *, proper: bool = True) -> Table:
    """As few hypotheses as come within `radius` of every member: members themselves if `proper`, else any."""
    from scipy.optimize import LinearConstraint, milp  # slow to import

    centres, close = _closeness(hypotheses, marginal, radius, proper)
    ones, limits = np.ones(len(centres)), {"mip_rel_gap": 0, "node_limit": _MOST_NODES}
    found = milp(ones, constraints=LinearConstraint(close, lb=1), integrality=ones, bounds=(0, 1), options=limits)
    if not found.success:
        raise TooLarge(f"no cover among {len(centres):,} centres was proved least within {_MOST_NODES:,} branches")
    return Table(centres[found.x > 0.5], marginal.points)


def best_fractional_cover(
    hypotheses: HypothesisClass, marginal: Marginal, radius: float, *, proper: bool = True
) -> Fractional:
    """The fractional cover of greatest chance (Definition 13.7): the least cover's linear relaxation, scaled."""
    from scipy.optimize import linprog

    centres, close = _closeness(hypotheses, marginal, radius, proper)
    amounts = np.maximum(linprog(np.ones(len(centres)), A_ub=-close, b_ub=-np.ones(len(close))).x, 0)
    weights = amounts / amounts.sum()
    # Read off the weights, so that the chance is attained whatever the solver's tolerance.
    chance = min(float((close @ weights).min()), 1.0)
    return Fractional(Table(centres[weights > 0], marginal.points), weights[weights > 0], chance)


def _closeness(hypotheses: HypothesisClass, marginal: Marginal, radius: float, proper: bool) -> tuple[Array, Array]:
    """The candidate centres, and for each member which of them are within `radius`."""
    _require_radius(radius)
    members = labelings_of(hypotheses, marginal.points)
    labels = [np.unique(column) for column in members.T]  # a label that no member gives is close to none
    count = len(members) if proper else int(np.prod([len(used) for used in labels], dtype=object))
    if count * len(members) > _MOST_PAIRS:
        raise TooLarge(f"{shown(count)} centres for {len(members):,} members exceed the limit of {_MOST_PAIRS:,} pairs")
    centres = members if proper else np.array(list(product(*labels)))
    return centres, (distances(members, centres, marginal) <= radius + ROUNDING).astype(np.float64)


def _require_radius(radius: float) -> None:
    if not radius >= 0:
        raise ValueError(f"the radius must not be negative, but is {radius}")
