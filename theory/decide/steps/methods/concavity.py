"""A margin that is concave in a variable is least at one end of its range."""

import contextlib
import itertools
from collections.abc import Iterator

from theory.decide.steps.goals import Goal, Plan
from theory.decide.steps.segments import OpenSegment
from theory.formulas.algebra.calculus import derivative, is_smooth


def to_both_ends(goal: Goal) -> Iterator[Plan]:
    for variable in (v for v in goal.variables if is_smooth(goal.term, v)):
        if any(bend > 0 for bend in goal.values(derivative(derivative(goal.term, variable), variable))):
            continue
        for low, high in itertools.product(goal.context.ends(variable, 1), goal.context.ends(variable, -1)):
            with contextlib.suppress(ArithmeticError):
                segment = OpenSegment(goal, variable, [low.value], [high.value])
                if (smooth := segment.smoothness()) is not None:
                    ends = *segment.at(low.value, 1, goal.strict), *segment.at(high.value, -1, goal.strict)
                    says = "the margin is concave in {0}, so take {0} = {1} and {0} = {2}"
                    yield Plan((*smooth, *ends, segment.slope(2, -1)), says, (variable.term, low.value, high.value))
