"""The sign of a product is that of its factors."""

from collections.abc import Iterator

from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.factoring import factored, multiplied
from theory.formulas.algebra.functions import side


def drop(goal: Goal) -> Iterator[Plan]:
    """Those of the numerator whose sign is known."""
    weight, factors = factored(goal.term)
    turns = [side(f, goal.context.known, True) if e > 0 and len(factors) > 1 else 0 for f, e in factors]
    if any(turns):
        sign = (-1) ** sum(turn < 0 and e % 2 == 1 for turn, (_, e) in zip(turns, factors, strict=True))
        kept = [power for turn, power in zip(turns, factors, strict=True) if not turn]
        reduced = goal.saying(multiplied(weight * sign, kept))
        if len(factored(reduced.term)[1]) < len(factors):  # tidying can bring factors back, for ever
            yield Plan((reduced,))
