"""The ways to reduce a goal. Each method yields plans, and each plan's goals together imply the goal."""

from collections.abc import Callable, Iterator

from theory.decide.steps.goals import Goal, Plan
from theory.decide.steps.methods import (
    binomial_theorem,
    cases,
    concavity,
    contraposition,
    cuts,
    equalities,
    factors,
    induction,
    intervals,
    logarithms,
    monotonicity,
    roots,
    rounding,
    separation,
    stirling,
    telescoping,
)

Method = Callable[[Goal], Iterator[Plan]]

SIMPLIFICATIONS: tuple[Method, ...] = (
    equalities.substitute,
    rounding.name,
    factors.drop,
    cases.unfold,
    logarithms.of_products,
)

# In the order in which they are tried, each with its cost.
METHODS: tuple[tuple[Method, int], ...] = (
    (separation.into_parts, 0),
    (logarithms.take, 1),
    (cases.of_maximum, 1),
    (binomial_theorem.tilt, 1),
    (stirling.for_derivatives, 1),
    (induction.on_a_limit, 2),
    (telescoping.compare, 2),
    (monotonicity.to_an_end, 2),
    (monotonicity.to_a_turning_point, 2),
    (logarithms.isolate, 1),
    (roots.square, 2),
    (intervals.bisect, 2),
    (stirling.for_factorials, 3),
    (concavity.to_both_ends, 3),
    (cuts.around_the_middle, 3),
    (cuts.at_a_landmark, 4),
    (induction.on_an_exponent, 4),
    (monotonicity.where_it_suffices, 4),
    (contraposition.swap, 4),
)
