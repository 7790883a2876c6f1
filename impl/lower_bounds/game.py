"""A finite game: the adversary picks a world, the learner makes one observation and answers with an output."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from impl.limits import require_within
from impl.lower_bounds.simplex import Program, Sparse, maximum
from impl.points import Array

MOST_STEPS = 10**7  # of enumeration: outputs times the (world, observation) pairs that can occur
MOST_VARIABLES = 2_000  # of a linear program
MOST_CONSTRAINTS = 4_000


@dataclass(frozen=True, eq=False)
class Game:
    """`chances[world]` is the law of the observation, and `costs[world, output] / scale` the learner's cost.

    A private learner gives each output chances within a factor `ratio` on the two observations of each of `neighbours`.
    """

    prior: Sequence[Fraction]
    chances: Sequence[Mapping[Hashable, Fraction]]
    costs: Array  # of Python integers
    scale: int = 1
    neighbours: Sequence[tuple[Hashable, Hashable]] = ()
    ratio: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        require_within("steps of enumeration", sum(map(len, self.chances)) * self.costs.shape[1], MOST_STEPS)

    @cached_property
    def bayes(self) -> Fraction:
        """The least cost of any learner, averaged over the prior."""
        if not self.neighbours:
            return _mean(self.prior, self._bayes_learner_costs)
        base, slopes, rows, limits, width = self._linear
        gains = [Fraction(0)] * width
        for weight, slope in zip(self.prior, slopes, strict=True):
            for variable, entry in slope.items():
                gains[variable] -= weight * entry
        return (_mean(self.prior, base) - maximum(Program(gains, rows, limits))) / self.scale

    @cached_property
    def minimax(self) -> Fraction:
        """The least cost of any learner, randomised ones included, in its own worst world."""
        if not self.neighbours and max(self._bayes_learner_costs) == self.bayes:
            return self.bayes  # the prior and this learner are already a dual and a primal solution
        base, slopes, rows, limits, width = self._linear
        worst = max(base)
        worlds = [slope | {width: Fraction(1)} for slope in slopes]
        saving = Program([Fraction(0)] * width + [Fraction(1)], rows + worlds, limits + [worst - b for b in base])
        return (worst - maximum(saving)) / self.scale

    @cached_property
    def _worlds_of(self) -> dict[Hashable, dict[int, Fraction]]:
        found: dict[Hashable, dict[int, Fraction]] = {seen: {} for pair in self.neighbours for seen in pair}
        for world, law in enumerate(self.chances):
            for seen, chance in law.items():
                found.setdefault(seen, {})[world] = chance
        return found

    @cached_property
    def _bayes_learner_costs(self) -> list[Fraction]:
        """World by world, for the learner that picks evenly among the outputs of least posterior cost."""
        totals = [Fraction(0)] * len(self.prior)
        for worlds in self._worlds_of.values():
            weights, _ = as_integers([self.prior[world] * chance for world, chance in worlds.items()])
            costs = self.costs[list(worlds)]
            posterior = weights @ costs
            best = costs[:, posterior == posterior.min()]
            for (world, chance), total in zip(worlds.items(), best.sum(axis=1), strict=True):
                totals[world] += chance * Fraction(total, best.shape[1] * self.scale)
        return totals

    @cached_property
    def _linear(self) -> tuple[list[Fraction], list[Sparse], list[Sparse], list[Fraction], int]:
        """Each world's cost as base + slope @ x, the constraints on x, and its length.

        A variable is the chance of one output on one observation. Output 0 takes whatever chance is left.
        """
        variables: dict[Hashable, range] = {}
        slopes: list[Sparse] = [{} for _ in self.prior]
        outputs, width = {seen: self._rivals(worlds) for seen, worlds in self._worlds_of.items()}, 0
        privacy = 2 * len(self.neighbours) * self.costs.shape[1]
        require_within("variables in the linear program", sum(map(len, outputs.values())), MOST_VARIABLES)
        require_within("constraints in the linear program", len(outputs) + len(slopes) + privacy, MOST_CONSTRAINTS)
        for seen, worlds in self._worlds_of.items():
            variables[seen] = range(width, width := width + len(outputs[seen]))
            for world, chance in worlds.items():
                extra = self.costs[world, outputs[seen]] - self.costs[world, 0]
                slopes[world] |= {x: chance * cost for x, cost in zip(variables[seen], extra, strict=True) if cost}
        one = Fraction(1)
        constraints = [(dict.fromkeys(own, one), one) for own in variables.values()]
        for first, second in self.neighbours:
            for here, there in [(variables[first], variables[second]), (variables[second], variables[first])]:
                constraints += [({x: one, y: -self.ratio}, 0 * one) for x, y in zip(here, there, strict=True)]
                constraints += [(dict.fromkeys(here, -one) | dict.fromkeys(there, self.ratio), self.ratio - 1)]
        base = list(map(Fraction, self.costs[:, 0]))
        return base, slopes, [row for row, _ in constraints], [limit for _, limit in constraints], width

    def _rivals(self, worlds: Mapping[int, Fraction]) -> list[int]:
        """The outputs other than 0. Without privacy, one stands for all that cost the same in the worlds possible."""
        if self.neighbours:
            return list(range(1, self.costs.shape[1]))
        alike = defaultdict(list)
        for output, costs in enumerate(self.costs[list(worlds)].T.tolist()):
            alike[tuple(costs)].append(output)
        return [outputs[0] for outputs in alike.values() if outputs[0]]


def as_integers(fractions: Sequence[Fraction]) -> tuple[Array, int]:
    """The numerators over a common denominator, and that denominator."""
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    return np.array([f.numerator * (scale // f.denominator) for f in fractions], dtype=object), scale


def _mean(weights: Sequence[Fraction], values: Sequence[Fraction]) -> Fraction:
    return sum((weight * value for weight, value in zip(weights, values, strict=True)), Fraction(0))
