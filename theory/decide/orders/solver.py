"""The questions about one region. Each is answered in the child process, under the time limit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sympy import Expr

from theory.answers import Answer
from theory.decide.deadline import OutOfTime, run_within
from theory.decide.orders.decide import decide
from theory.decide.orders.monotone import decide_monotone
from theory.decide.orders.region import Region
from theory.decide.steps.question import Hypotheses
from theory.formulas.conditions import Relation


@dataclass(frozen=True)
class Solver:
    seconds: float

    def bounded(self, f: Expr, g: Expr, region: Region, *, soft: bool = False, explained: bool = False) -> Answer:
        """Is f = O(g)?"""
        return self._run(decide, f, g, region, soft, self.seconds / 2 if explained else 0.0)

    def monotone(
        self, formula: Expr, variable: Expr, direction: int, region: Region, calls: Mapping[str, int] | None = None
    ) -> Answer:
        """Does the formula never decrease (direction 1) or never increase (-1) as the variable grows?"""
        return self._run(decide_monotone, formula, variable, direction, region, dict(calls or {}))

    def shows(self, claim: Relation, region: Region) -> bool:
        """Is it exactly true on the region? On an empty one, anything is."""
        answer = Hypotheses(tuple(region.conditions()), region.whole, self.seconds).unless_empty(claim)
        return answer is None or answer.status == "holds"

    def _run(self, function: Callable[..., Answer], *arguments: object) -> Answer:
        try:
            return run_within(self.seconds, function, *arguments)
        except (OutOfTime, ArithmeticError) as error:
            return Answer("unknown", reason=str(error) or "a number is too large to work with")
