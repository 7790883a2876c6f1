"""The minimax value as a search over priors. It may be as rough as it likes, since `Game` checks both ends.

The learner is held to one mixture on each group of observations, which leaves a small linear program. Its solution is a
learner, whose worst cost bounds the value from above, and a prior, whose best response bounds it from below. Each
group is then split by what that response does, until the two meet.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from impl.lower_bounds.float_program import INTERIOR, SIMPLEX, solved
from impl.lower_bounds.game import Enclosure, Game, Policy, as_prior
from impl.lower_bounds.progress import Progress
from impl.points import Array, distinct

GAP = 1e-9  # as a share of the value
_MOST_WORK = 4 * 10**10
_PATIENCE = 8  # rounds in which the gap must close by a tenth
_MOST_ENTRIES = 10**7  # of a table with a row for each group
_MOST_GROUPS = 1_000  # beyond this and a few for each world, older responses are forgotten


def hardest_prior(game: Game, start: Sequence[Fraction], progress: Progress, goal: Fraction | None) -> Enclosure:
    """Stops early once the bracket lies on one side of `goal`."""
    prior = np.array(start, dtype=np.float64)
    low, spent, rule = game.even_response(prior)
    high, hardest, work = spent.max(), list(start), 0
    groups, worst = _Groups(game), high
    _, alike = np.unique(spent.astype(np.float32), return_inverse=True)  # worlds that a symmetry may exchange
    asked = [np.full(len(prior), 1 / len(prior))]
    gaps = [math.inf] * _PATIENCE
    while True:
        gaps.append(worst - low)
        stalled = gaps[-1] > 0.9 * max(gaps[-1 - _PATIENCE : -1])
        decided = goal is not None and not game.below(low) <= goal < game.above(high)
        if decided or stalled or high - low <= GAP * high or work > _MOST_WORK:
            break
        closed = math.log((high - low) / high) / math.log(GAP)
        progress("searching for the hardest prior", max(closed, work / _MOST_WORK))
        for weights in asked:
            candidate = as_prior(weights)
            value, choices = game.best_response(np.array(candidate, dtype=np.float64))
            if groups.have_room:
                groups.split(choices)
            if value > low:
                low, hardest, prior = value, candidate, weights
        if not groups.have_room or (solution := groups.solve(high)) is None:
            break
        found, worst, dual, entries = solution
        if worst < high:
            high, rule = worst, found
        # The program's own prior swings widely, so ask also about steadier ones.
        asked = [dual, (dual + 4 * prior) / 5]
        if alike.max() + 1 < len(alike):
            asked.append((np.bincount(alike, dual) / np.bincount(alike))[alike])
        work += len(asked) * game.chances.nnz * game.costs[0].size + 100 * groups.of.size + 2000 * entries
    return Enclosure(game.below(low), game.above(high), hardest, rule)


class _Groups:
    """`of[observation, part]` is a group. A row of `_past` holds its part, and then what each response chose on it."""

    def __init__(self, game: Game) -> None:
        self._game, (_, parts, choices) = game, game.costs.shape
        self.of = np.tile(np.arange(parts), (game.chances.shape[0], 1))
        self._past = np.arange(parts)[:, None]
        self._used = np.zeros((parts, choices), dtype=bool)  # by the latest solution

    @property
    def have_room(self) -> bool:
        worlds, _, choices = self._game.costs.shape
        return bool(len(self._past) * max(worlds, choices) <= _MOST_ENTRIES)

    def split(self, choices: Array) -> None:
        count = self._used.shape[1]
        keys = self.of * count + choices
        occurs = np.zeros(self._used.size, dtype=bool)
        occurs[keys] = True
        parents, chosen = np.divmod(occurs.nonzero()[0], count)
        self.of = (occurs.cumsum() - 1)[keys]
        self._past, self._used = np.column_stack([self._past[parents], chosen]), self._used[parents]

    def solve(self, high: float) -> tuple[Policy, float, Array, int] | None:
        """The best learner on these groups, its worst cost, the prior against it, and the size of the program."""
        allowed = self._used.copy()
        np.put_along_axis(allowed, self._past[:, 1:], True, 1)
        group, choice = allowed.nonzero()
        spent = self._masses()[group] * self._game.costs[:, self._past[group, 0], choice].T
        if (solution := _mixtures(spent / high, group)) is None:
            return None
        weights = np.zeros(allowed.shape)
        weights[group, choice] = solution[0]
        shares = weights[group, choice] / weights.sum(axis=1)[group]
        found = Policy(self.of, weights), float((shares @ spent).max()), solution[1], int(np.count_nonzero(spent))
        self._used = weights > 0
        self._forget()
        return found

    def _masses(self) -> Array:
        from scipy.sparse import csr_array  # slow to import

        count, parts = self.of.shape
        entries = np.ones(self.of.size), self.of.ravel(), np.arange(count + 1) * parts
        members = csr_array(entries, shape=(count, len(self._past)))
        return np.asarray((members.T @ self._game.chances).toarray())

    def _forget(self) -> None:
        """Merge groups that only old responses told apart. The latest solution stays possible."""
        mixed = self._used.sum(axis=1) > 1
        solution = np.where(mixed, -1 - np.arange(len(mixed)), self._used.argmax(axis=1))
        past, merged = self._past, np.arange(len(mixed))
        while merged.max() >= _MOST_GROUPS + 4 * len(self._game.costs) and past.shape[1] > 4:
            past = np.delete(past, 1, axis=1)
            merged = distinct(np.column_stack([solution, past]))[1]
        firsts = np.unique(merged, return_index=True)[1]
        self.of, self._past, self._used = merged[self.of], past[firsts], self._used[firsts]


def _mixtures(spent: Array, group: Array) -> tuple[Array, Array] | None:
    """Weights that sum to one in each group and make the largest of `weights @ spent` least, and the dual prior."""
    from scipy.sparse import csr_array, hstack  # slow to import

    count, worlds = spent.shape
    scaled = csr_array(100 * np.minimum(spent.T, 1e6))  # the solver's tolerances are absolute
    sums = csr_array((np.ones(count), (group, np.arange(count))), shape=(group[-1] + 1, count + 1))
    found = solved(np.r_[np.zeros(count), 1], hstack([scaled, -np.ones((worlds, 1))]), sums, (SIMPLEX, INTERIOR))
    return None if found is None else (found[0][:-1], np.array(as_prior(found[1]), dtype=np.float64))
