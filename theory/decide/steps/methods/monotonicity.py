"""Move a variable to where the margin is least, having shown by the derivative that the margin falls on the way."""

import contextlib
from collections.abc import Iterator

from theory.decide.steps.facts import SignFact, defining, positive, simplified
from theory.decide.steps.goals import Goal, Plan
from theory.decide.steps.isolation import solved
from theory.decide.steps.segments import OpenSegment
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.factoring import factored, is_zero
from theory.formulas.algebra.terms import ONE, ZERO, Atom, Term


def to_an_end(goal: Goal) -> Iterator[Plan]:
    """To a bound that a hypothesis sets, or to infinity."""
    for variable in _movable(goal):
        slopes = goal.values(derivative(goal.term, variable))
        for side in (1, -1):
            if any(slope * side < 0 for slope in slopes):
                continue
            ends = sorted((end.value for end in goal.context.ends(variable, side)), key=lambda x: -len(x.key))
            for end in [*ends, None] if not ends or goal.strict else ends:
                for goals in _falling_to(goal, variable, end, side):
                    says = f"the margin {'rises' if side > 0 else 'falls'} with {{0}}, so "
                    says += (
                        "take {0} = {1}" if end is not None else f"let {{0}} tend to {'-' if side > 0 else ''}infinity"
                    )
                    yield Plan(goals, says, (variable.term, end or ZERO))


def to_a_turning_point(goal: Goal) -> Iterator[Plan]:
    for variable, point in _turning_points(goal):
        if goals := _from_both_sides(goal, variable, point):
            yield Plan(goals, "the margin is least at {} = {}", (variable.term, point))


def where_it_suffices(goal: Goal) -> Iterator[Plan]:
    """If the margin at a turning point or an end is negative only sometimes, that is a case of its own."""
    ends = [(v, end.value) for v in _movable(goal) for side in (1, -1) for end in goal.context.ends(v, side)]
    for variable, point in [*_turning_points(goal), *ends] if len(goal.variables) > 1 else ():
        with contextlib.suppress(ArithmeticError):
            margin = goal.context.tidy(goal.term, {variable: point})
            values = goal.values(margin)
            is_mixed = any(x > 0 for x in values) and any(x < 0 for x in values)
            if is_mixed and len(margin.variables) == 1 and all(map(goal.context.shows, defining(margin))):
                enough = positive(margin, goal.strict)
                yield Plan((goal.given(enough), goal.given(enough.negated())), "take each sign of {}", (margin,))


def _movable(goal: Goal) -> list[Atom]:
    """First those that a hypothesis ties to others, and those that occur least."""

    def priority(variable: Atom) -> tuple[int, int]:
        facts = [
            fact for fact in goal.context.facts if variable in fact.term.variables and len(fact.term.variables) > 1
        ]
        unsolved = sum(goal.context.end(fact, variable) is None for fact in facts)
        return 2 if unsolved else int(not facts), goal.term.key.count(variable)

    return sorted((v for v in goal.variables if is_smooth(goal.term, v)), key=priority)


def _falling_to(goal: Goal, variable: Atom, end: Term | None, side: int) -> Iterator[tuple[Goal, ...]]:
    """For an end that the context puts below the variable (side 1) or above it (-1)."""
    near, far = [] if end is None else [end], [x.value for x in goal.context.ends(variable, -side)]
    with contextlib.suppress(ArithmeticError):
        lows, highs = (near, far)[::side]
        segment = OpenSegment(goal, variable, lows, highs, side)
        if not (at_end := segment.at(end, side, False))[-1].is_plausible():
            return
        if (smooth := segment.smoothness()) is None:
            return
        if not goal.strict:
            yield *smooth, *at_end, segment.slope(1, side)
        elif (strictly := segment.at(end, side, True))[-1].term:
            yield *smooth, *strictly, segment.slope(1, side)
        if goal.strict:
            away = [] if end is None else [Goal.of(goal.context, (variable.term - end) * side, True)]
            yield *smooth, *away, *at_end, segment.slope(1, side, strict=True)


def _from_both_sides(goal: Goal, variable: Atom, point: Term) -> tuple[Goal, ...]:
    goals: list[Goal] = []
    for side in (1, -1):
        gap = (variable.term - point) * side
        if goal.context.known(-gap, True):
            continue
        half = Goal(goal.context.given(*defining(point), SignFact(gap, ">=")), goal.term, goal.strict)
        ways = (way for way in _falling_to(half, variable, point, side) if all(x.is_plausible() for x in way))
        if (way := next(ways, None)) is None:
            return ()
        goals += way
    return tuple(dict.fromkeys(goals))


def _turning_points(goal: Goal) -> Iterator[tuple[Atom, Term]]:
    """Zeros of the derivative at which it seems to turn from negative to positive."""
    context = goal.context
    for variable in _movable(goal):
        slope = derivative(goal.term, variable)
        slopes = goal.values(slope)
        if not (any(x > 0 for x in slopes) and any(x < 0 for x in slopes)):
            continue
        for point in dict.fromkeys(zeros(goal, slope, variable)):
            gaps = goal.values(variable.term - point)
            turns_there = not any(x * gap < 0 for x, gap in zip(slopes, gaps, strict=True))
            if turns_there and all(map(context.shows, defining(point))):
                yield variable, point


def zeros(goal: Goal, term: Term, variable: Atom) -> Iterator[Term]:
    """Values of the variable at which the term seems to vanish: by solving, or by making two of its parts alike."""
    known = goal.context.known
    factors = [f for f, e in factored(term)[1] if e > 0 and variable in f.variables]
    for fact in (fact for factor in factors for fact in simplified(SignFact(factor, "="), known)):
        if end := solved(fact, variable, known):
            yield end.value
    inner = [atom.args[-1] for atom in term.of_kind("log", "gamma", "exp", "base")]
    inner = list(dict.fromkeys([variable.term, *inner, ZERO, ONE, ONE * 2]))[:9]
    gaps = [a - b for index, a in enumerate(inner) for b in inner[index + 1 :]] + [variable.term * 2 - 1]
    guesses = (solved(SignFact(gap, "="), variable, goal.context.evident) for gap in gaps if variable in gap.variables)
    for value in dict.fromkeys(guess.value for guess in guesses if guess):
        with contextlib.suppress(ArithmeticError):
            there = (
                BallValues({v: x.known[v] for v in goal.variables} | {variable: x.of(value)}) for x in goal.samples[:3]
            )
            if all(point.of(term).contains(0) for point in there) and is_zero(
                goal.context.tidy(term, {variable: value})
            ):
                yield value
