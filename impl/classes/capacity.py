"""The growth function and the VC dimension."""

import math
from itertools import combinations

import numpy as np

from impl.checks import require_count
from impl.classes.protocol import HypothesisClass, labelings_of
from impl.limits import require_within
from impl.points import Array, distinct
from theory.rates import sauer_sum

_MOST_SUBSETS = 10**6


def growth_function(hypotheses: HypothesisClass, n: int, *, points: Array | None = None) -> int:
    """The most labelings of any n points: in closed form, or by search among `points` (a table's own by default)."""
    n = require_count("n", n, 0)
    if points is None and hasattr(hypotheses, "growth"):
        return int(hypotheses.growth(n))
    rows = _searched(hypotheses, points)
    n = min(n, rows.shape[1])
    require_within("subsets to search", math.comb(rows.shape[1], n), _MOST_SUBSETS)
    return max(_patterns(rows, subset) for subset in combinations(range(rows.shape[1]), n))


def vc_dimension(hypotheses: HypothesisClass, *, points: Array | None = None) -> int:
    """The most points that a binary class labels in every way: as known, or by search as in `growth_function`."""
    if points is None and (known := getattr(hypotheses, "vc", None)) is not None:
        return int(known)
    rows = _searched(hypotheses, points)
    if len(np.unique(rows)) > 2:
        raise ValueError("the VC dimension is defined for two labels, but this class has more")
    shattered: list[tuple[int, ...]] = [()]
    size = 0
    while shattered and 2 ** (size + 1) <= len(rows):
        # Every subset of a shattered set is shattered, so only those are worth extending.
        extensions = sum(rows.shape[1] - max(subset, default=0) for subset in shattered)
        require_within("subsets to search", extensions, _MOST_SUBSETS)
        larger = ((*s, new) for s in shattered for new in range(max(s, default=-1) + 1, rows.shape[1]))
        shattered = [subset for subset in larger if _patterns(rows, subset) == 2 ** (size + 1)]
        size += bool(shattered)
    return size


def growth_bound(hypotheses: HypothesisClass, n: int) -> int:
    """An upper bound on the growth function that needs no search."""
    if hasattr(hypotheses, "growth"):
        return int(hypotheses.growth(n))
    size, vc = getattr(hypotheses, "size", None), getattr(hypotheses, "vc", None)
    if size is None and vc is None:
        raise ValueError(f"{hypotheses} states neither its size, its VC dimension nor its growth")
    return int(min(bound for bound in (size, None if vc is None else sauer_sum(n, vc)) if bound is not None))


def _searched(hypotheses: HypothesisClass, points: Array | None) -> Array:
    points = getattr(hypotheses, "points", None) if points is None else points
    if points is None:
        raise ValueError(f"there is no closed form for {hypotheses}; pass the points to search among")
    return labelings_of(hypotheses, distinct(np.asarray(points))[0])


def _patterns(rows: Array, subset: tuple[int, ...]) -> int:
    return len({row.tobytes() for row in rows[:, list(subset)]})
