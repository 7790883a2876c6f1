"""A margin whose parts share no variable is not negative if no part is. Each gets an equal share of the constant."""

from collections.abc import Iterator
from fractions import Fraction

from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.terms import Term, total


def into_parts(goal: Goal) -> Iterator[Plan]:
    parts: list[Term] = []
    for summand in (one for one in goal.term.summands() if one.variables):
        tied = [part for part in parts if part.variables & summand.variables]
        parts = [*(part for part in parts if part not in tied), total([summand, *tied])]
    if len(parts) > 1:
        share = (goal.term - total(parts)) * Fraction(1, len(parts))
        yield Plan(tuple(goal.saying(part + share) for part in parts), "take the parts that share no variable in turn")
