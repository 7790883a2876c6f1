"""The game in fractions, for small sizes."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from impl.limits import require_within
from impl.lower_bounds.enumeration import Observations
from impl.lower_bounds.exact import as_integers
from impl.lower_bounds.game import Costs, Enclosure, Policy
from impl.lower_bounds.simplex import Program, Sparse, maximum

MOST_EXAMPLES = 1_000
MOST_SAMPLES = 50_000  # distinct ones, summed over the worlds
MOST_STEPS = 10**7  # those samples times the actions
MOST_VARIABLES = 2_000  # of a linear program
MOST_CONSTRAINTS = 4_000


def require_small(observations: Observations, costs: Costs) -> None:
    require_within("examples", max(observations.labeled.size, observations.public.size), MOST_EXAMPLES)
    require_within("samples", observations.total, MOST_SAMPLES)
    require_within("steps of enumeration", observations.total * costs.table[0].size, MOST_STEPS)


class ExactGame:
    """A private learner gives each action chances within a factor `ratio` on any two neighbouring observations."""

    def __init__(self, observations: Observations, costs: Costs, ratio: Fraction | None = None) -> None:
        self._observations, self._chances = observations, list(observations.exactly())
        self._costs, self._scale = costs.table.astype(object), costs.scale
        self._ratio = ratio if len(observations.neighbours) else None

    def bayes(self, prior: Sequence[Fraction]) -> tuple[Fraction, Enclosure | None]:
        """The least mean cost under the prior. If no world costs that learner more, it is the minimax solution too."""
        if self._ratio is None:
            spent, rule = self._even_response(prior)
            value = _mean(prior, spent)
            return value, Enclosure(value, value, prior, rule) if max(spent) == value else None
        base, slopes, rows, limits, variables = self._linear
        gains = [Fraction(0)] * len(variables)
        for weight, slope in zip(prior, slopes, strict=True):
            for variable, entry in slope.items():
                gains[variable] -= weight * entry
        return (_mean(prior, base) - maximum(Program(gains, rows, limits)).value) / self._scale, None

    def minimax(self) -> Enclosure:
        """The least cost of any learner, randomised ones included, in its own worst world."""
        base, slopes, rows, limits, variables = self._linear
        worst, width = max(base), len(variables)
        worlds = [slope | {width: Fraction(1)} for slope in slopes]
        saving = Program([Fraction(0)] * width + [Fraction(1)], rows + worlds, limits + [worst - b for b in base])
        found = maximum(saving)
        weights = np.zeros((len(self._observations), *self._costs.shape[1:]), dtype=object)
        for variable, place in enumerate(variables):
            weights[place] = found.primal.get(variable, 0)
        weights[..., 0] = 1 - weights.sum(axis=2)
        prices = [found.dual.get(len(rows) + world, Fraction(0)) for world in range(len(worlds))]
        value, total = (worst - found.value) / self._scale, sum(prices)
        return Enclosure(value, value, [price / total for price in prices], Policy.listing(weights))

    def _even_response(self, prior: Sequence[Fraction]) -> tuple[list[Fraction], Policy]:
        """Each world's cost, and the rule, for a learner that picks evenly among the least posterior costs."""
        masses, _ = as_integers([weight / law.scale for weight, law in zip(prior, self._chances, strict=True)])
        posterior = np.zeros((len(self._observations), *self._costs.shape[1:]), dtype=object)
        for mass, law, costs in zip(masses, self._chances, self._costs, strict=True):
            np.add.at(posterior, law.rows, np.multiply.outer(law.weights, mass * costs))
        ties = posterior == posterior.min(axis=2, keepdims=True)
        counts = ties.sum(axis=2).astype(object)
        common = np.lcm.reduce(counts.ravel())
        spent = []
        for law, costs in zip(self._chances, self._costs, strict=True):
            each = (np.where(ties[law.rows], costs, 0).sum(axis=2) * (common // counts[law.rows])).sum(axis=1)
            spent.append(Fraction(law.weights @ each, law.scale * common * self._scale))
        return spent, Policy.listing(ties)

    @cached_property
    def _linear(self) -> tuple[list[Fraction], list[Sparse], list[Sparse], list[Fraction], list[tuple[int, int, int]]]:
        """Each world's cost as base + slope @ x, the constraints on x, and what its entries stand for.

        A variable is the chance of one (observation, part, choice). Choice 0 takes whatever chance is left.
        """
        (worlds, parts, choices), neighbours = self._costs.shape, self._observations.neighbours
        height = len(self._observations) + worlds + len(neighbours) * choices
        require_within("constraints in the linear program", height, MOST_CONSTRAINTS)
        chances: list[Sparse] = [{} for _ in range(len(self._observations))]
        for world, law in enumerate(self._chances):
            for seen, weight in zip(law.rows.tolist(), law.weights, strict=True):
                chances[seen][world] = chances[seen].get(world, 0) + Fraction(weight, law.scale)
        variables: list[tuple[int, int, int]] = []
        slopes: list[Sparse] = [{} for _ in range(worlds)]
        owned = []
        for seen, part in product(range(len(chances)), range(parts)):
            rivals = self._rivals(chances[seen], part)
            owned.append(range(len(variables), len(variables) + len(rivals)))
            variables += [(seen, part, choice) for choice in rivals]
            require_within("variables in the linear program", len(variables), MOST_VARIABLES)
            for world, chance in chances[seen].items():
                extra = self._costs[world, part, rivals] - self._costs[world, part, 0]
                slopes[world] |= {x: chance * cost for x, cost in zip(owned[-1], extra, strict=True) if cost}
        one, ratio = Fraction(1), self._ratio or Fraction(1)
        constraints = [(dict.fromkeys(own, one), one) for own in owned if own]
        for here, there in ((owned[first], owned[second]) for first, second in neighbours.tolist()):
            constraints += [({x: one, y: -ratio}, 0 * one) for x, y in zip(here, there, strict=True)]
            constraints += [(dict.fromkeys(here, -one) | dict.fromkeys(there, ratio), ratio - 1)]
        base = list(map(Fraction, self._costs[:, :, 0].sum(axis=1)))
        return base, slopes, [row for row, _ in constraints], [limit for _, limit in constraints], variables

    def _rivals(self, worlds: Mapping[int, Fraction], part: int) -> list[int]:
        """The choices other than 0. Without privacy, one stands for all that cost the same in the worlds possible."""
        if self._ratio is not None:
            return list(range(1, self._costs.shape[2]))
        firsts: dict[tuple[int, ...], int] = {}
        for choice, costs in enumerate(self._costs[list(worlds), part].T.tolist()):
            firsts.setdefault(tuple(costs), choice)
        return list(firsts.values())[1:]


def _mean(weights: Sequence[Fraction], values: Sequence[Fraction]) -> Fraction:
    return sum((weight * value for weight, value in zip(weights, values, strict=True)), Fraction(0))
