"""Any list of distributions as a construction."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from impl.checks import require_count
from impl.lower_bounds.construction import Round
from impl.lower_bounds.exact import Law
from impl.lower_bounds.optimum import solve
from impl.lower_bounds.problem import AnyDistribution, DecisionProblem
from impl.lower_bounds.progress import Progress, or_lines
from impl.task import Task


class Listed:
    """The adversary draws one of the distributions from the hardest prior, or from `prior` if that is given.

    The options are those of `best_possible`, whose result is `best`. `task` replaces the one that the learner is given.
    """

    def __init__(
        self,
        distributions: Sequence[AnyDistribution],
        *,
        budget: int,
        task: Task | None = None,
        exact: bool = True,
        progress: Progress | None = None,
        **options: Any,
    ) -> None:
        self.budget = require_count("budget", budget, 0)
        self._problem = problem = DecisionProblem(distributions, **options)
        self.best = solve(problem, problem.observations(budget), or_lines(progress), exact=exact)
        self.task = task or problem.task
        fixed = options.get("prior") is not None
        self._prior = np.array(problem.prior if fixed else self.best.prior, dtype=np.float64)
        least, largest = problem.actions.span
        self._range = min(least, Fraction(0)), max(largest, Fraction(1))
        self.predicted = self._scaled(self.best.bayes if fixed else self.best.minimax)
        self._costs_of = lru_cache(maxsize=1024)(problem.actions.costs_of)

    def __repr__(self) -> str:
        return f"Listed({len(self._prior)} distributions, budget={self.budget})"

    @property
    def measure(self) -> str:
        if self._problem.eps is not None:
            return "chance of a risk above OPT + eps"
        if self._range == (Fraction(0), Fraction(1)):
            return "expected loss"
        return f"expected loss, scaled from [{float(self._range[0]):g}, {float(self._range[1]):g}] to [0, 1]"

    @property
    def covers(self) -> str:
        private = "private learners" if self._problem.ratios else "learners"
        return f"{private} that answer with {self._problem.actions.allowed}"

    def deal(self, rng: Generator) -> Round:
        problem, world = self._problem, rng.choice(len(self._prior), p=self._prior)
        sample, public = _drawn(problem.sources[world], self.budget, rng), None
        if problem.adversary is not None:
            sample = +Counter(problem.adversary(sample))
        if problem.public or problem.ratios:
            public = _drawn(problem.marginals[world], problem.public, rng)

        def failure(output: Any) -> float:
            return self._scaled(self._costs_of(problem.actions.key(output))[world])

        return Round(problem.actions.oracle(sample, public, rng), failure)

    def _scaled(self, cost: Fraction) -> float:
        """Only an answer that the bound does not cover can lie outside the range."""
        least, largest = self._range
        return min(max(float((cost - least) / (largest - least)), 0), 1)


def _drawn(law: Law, size: int, rng: Generator) -> Counter[Any]:
    counts = rng.multinomial(size, list(map(float, law.values()))).tolist()
    return +Counter(dict(zip(law, counts, strict=True)))
