"""Cut a variable's range into parts, so that each can have its own argument."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from theory.decide.steps.facts import SignFact, defining
from theory.decide.steps.goals import Goal, Plan
from theory.decide.steps.methods.monotonicity import zeros
from theory.decide.steps.samples import Draw, Sampler
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.terms import Atom, Term, constant


def around_the_middle(goal: Goal) -> Iterator[Plan]:
    """In one variable: two outer parts on which the margin is monotone, and a bounded one between them."""
    if len(goal.variables) != 1 or not is_smooth(goal.term, variable := goal.variables[0]):
        return
    touching = [x for x in zeros(goal, goal.term, variable) if _is_inside(goal, variable, x)]
    if touching:
        yield _cut(goal, variable, touching[:1])
        return
    sampler = Sampler(goal.context, [variable])
    grid = (sampler.place([Draw(math.sinh(step / 10), None)] * len(sampler.slots)) for step in range(-45, 46))
    slope = derivative(goal.term, variable)
    rows = [(point.known[variable], x > 0) for point in grid if point and ((x := point.of(slope)) > 0 or x < 0)]
    if turns := [index for index in range(1, len(rows)) if rows[index - 1][1] != rows[index][1]]:
        first, last = turns[0] - 1, turns[-1]
        spans = (rows[max(first - 4, 0)][0], rows[first][0]), (rows[last][0], rows[min(last + 4, len(rows) - 1)][0])
        points = [point for span in spans if (point := _short(*span)) is not None]
        if points and all(_is_inside(goal, variable, point) for point in points):
            yield _cut(goal, variable, points)


def at_a_landmark(goal: Goal) -> Iterator[Plan]:
    """Where the two sides touch, where a logarithm changes sign, or after the first of a variable's whole values."""
    for variable in goal.variables:
        points = [*zeros(goal, goal.term, variable)]
        if Atom("log", variable.term) in goal.term.all_atoms and len(goal.variables) > 1:
            points.append(constant(1))
        for point in dict.fromkeys(points):
            if _is_inside(goal, variable, point):
                yield _cut(goal, variable, [point])
        for end in goal.context.ends(variable, 1) if variable.kind == "whole" else ():
            if end.value.is_whole:
                gap = variable.term - end.value
                goals = goal.given(SignFact(gap, "=")), goal.given(SignFact(gap, ">"))
                yield Plan(goals, "set the case {} = {} apart", (variable.term, end.value))


def _is_inside(goal: Goal, variable: Atom, point: Term) -> bool:
    gaps = goal.values(variable.term - point)
    return any(x > 0 for x in gaps) and any(x < 0 for x in gaps) and all(map(goal.context.shows, defining(point)))


def _cut(goal: Goal, variable: Atom, points: list[Term]) -> Plan:
    above, below = ([SignFact((variable.term - point) * side, ">=") for point in points] for side in (1, -1))
    parts = (goal.given(*above[:index][-1:], *below[index:][:1]) for index in range(len(points) + 1))
    return Plan(tuple(parts), "cut the range of {} at " + " and ".join(["{}"] * len(points)), (variable.term, *points))


def _short(low: arb, high: arb) -> Term | None:
    """A number of few digits between the two."""
    decimals = (constant(Fraction(f"{float((low + high) / 2):.{digits}g}")) for digits in range(1, 17))
    return (
        next((x for x in decimals if low < BallValues({}).of(x) < high), None) if abs(high) + abs(low) < 1e300 else None
    )
