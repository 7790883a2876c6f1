"""A condition for all values of a number.

A case meets it where the claim uses it. One that breaks the claim is dropped if a search finds a value at which it
breaks the condition, and refutes only if that search is complete.
"""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from theory.decide.cases.case import Case
from theory.decide.cases.conditions.rules import Rule
from theory.decide.cases.gaps import gaps_of
from theory.decide.cases.values.evaluation import MOST_WORK
from theory.decide.cases.values.numbers import ONE, ZERO, Discard, TooCostly, Unmet, near
from theory.formulas.structure import Node, name, node, number

_GRID = [side * fmpq(step, 2) * fmpq(2) ** scale for scale in range(-14, 11) for step in (2, 3) for side in (1, -1)]
_ROUNDING = fmpq(1, 10**30)
_NUDGE = fmpq(1, 2**30)


def require_everywhere(case: Case, rule: Rule) -> None:
    """Raises `Unmet` if it is broken at a jump, on a grid, or where a climb ends."""
    case.most_work += 2 * MOST_WORK
    left, right = rule.fact.args
    worst = Node("extreme", (node("add", left, -right), *rule.guard.args), rule.variables[0])
    is_broken = any(_is_broken_at(case, rule, point) for point in (*_jumps(case, rule), ZERO, *_GRID))
    if is_broken or any(near(excess) > _ROUNDING for _, excess in case.outcomes(lambda: case.value(worst, {}))):
        raise Unmet(f"none met '{rule.fact.spelling}'")


def is_settled(case: Case, rule: Rule) -> bool:
    """Of a case that survived the search. A falling bound on a chance that ends at 0 is worst at the jumps."""
    (left, right), variable = rule.fact.args, rule.variables[0]
    is_tail = left.kind == "mean" and left.args[0].kind == "indicator" and left.args[0].args[0].kind in ("<", "<=")
    is_tail = is_tail and not any(variable in part.labels for part in left.args[1:])
    ends = [one.args if one.kind in ("<", "<=") else () for one in rule.guard.args]
    is_positive = ends == [(number(0), name(variable))]
    if not (is_tail and is_positive and _is_monotone(right, variable)):
        return False
    with suppress(Discard):
        beyond = max([ONE, *_jumps(case, rule)]) + 1
        first, second = (case.value(right, {variable: point}) for point in (ONE, 2 * ONE))
        return bool(first > second > 0 and case.value(left, {variable: beyond}) == 0)
    return False


def _is_monotone(formula: Node, variable: str) -> bool:
    """By its shape, and of one sign, while the variable is positive."""
    moving = [part for part in formula.args if variable in part.labels]
    is_simple = formula.kind in ("neg", "mul", "div", "exp", "pow") and len(moving) == 1
    return formula == name(variable) or (is_simple and _is_monotone(moving[0], variable))


def _is_broken_at(case: Case, rule: Rule, point: fmpq) -> bool:
    scope = {rule.variables[0]: point}
    try:
        return case.truth(rule.guard, scope) and any(gap.is_broken() for gap in gaps_of(case, rule.fact, scope))
    except TooCostly:
        raise
    except Discard:  # it is not defined there
        return False


def _jumps(case: Case, rule: Rule) -> Iterator[fmpq]:
    """Where an event in it changes. The bound is worst there, and a grid would step over it."""

    def edges(point: fmpq) -> list[fmpq]:
        case.certain, case.edges = {}, []
        with suppress(Discard):
            gaps_of(case, rule.fact, {rule.variables[0]: point})
        return [near(edge) for edge in case.edges]

    for first, second in zip(edges(ONE), edges(2 * ONE), strict=False):
        if first != second:
            root = 1 + first / (first - second)
            yield from (root, root - _NUDGE, root + _NUDGE)
