"""Whether a formula moves one way as a variable grows: from the directions of its parts, or else as an exact step."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.answers import Answer, at
from theory.decide.orders.decide import SHALLOW, inhabited, sealed_region
from theory.decide.orders.paths import Path
from theory.decide.orders.prover import Prover
from theory.decide.orders.refuter import find_point
from theory.decide.region import Region
from theory.formulas import exact
from theory.formulas.conditions import Range, Relation
from theory.formulas.inert import plug_in, sealed

_Moves = Callable[[Expr, int], Answer]  # does the part move this way?
_MAX_OPERATIONS = 20
_INCREASING = (sympy.Add, sympy.Max, sympy.Min, sympy.log, sympy.exp, sympy.ceiling, sympy.floor)


def decide_monotone(formula: Expr, variable: Expr, direction: int, region: Region, calls: dict[str, int]) -> Answer:
    """Never decreasing for direction 1, never increasing for -1.

    `calls` gives the direction, in every argument, of unspecified functions. Their values are at least 1.
    """
    formula, region = sealed(formula), sealed_region(region)
    later = sympy.Symbol(f"{variable.name}'", positive=True)
    pairs = _pairs(region, variable, later)
    if (example := find_point(pairs)) is None and not inhabited(region):
        return Answer("unknown", reason="no point of the region was found, so it may be empty")
    # Under m = d/eps, no two points differ in d alone, and any direction would hold vacuously.
    if example is None:
        return Answer("unknown", reason=f"the conditions may leave {variable} no room to move while the rest is fixed")

    def moves(part: Expr, way: int) -> Answer:
        low, high = (part, plug_in(part, {variable: later}))[::way]
        return pairs.decide(Relation(low, "<=", high), SHALLOW)

    shape = _Shape(formula, variable, region, calls, example, moves)
    if shape.by_parts(formula) in (0, direction):
        if shape.prover.gap_in(formula.xreplace(shape.values)):
            return Answer("unknown", reason="could not show that the formula is defined on the whole region")
        return Answer("holds", argument=("it is built from monotone parts that all move the same way",))
    if shape.values:
        return Answer("unknown", reason="its parts move in opposite directions")
    if (answer := moves(formula, direction)).status == "fails":
        return Answer("fails", reason=f"it moves the other way from {variable} to {later}{at(answer.witness)}")
    if answer.status == "holds":
        return Answer("holds", argument=answer.argument)
    return Answer("unknown", reason="its parts move in opposite directions, and no counterexample was found")


def _pairs(region: Region, variable: Expr, later: Expr) -> Region:
    """Two points of the region that differ in one variable."""
    moved = [relation.changed(lambda side: plug_in(side, {variable: later})) for relation in region.relations]
    relations = tuple(dict.fromkeys((*region.relations, *moved, Relation(variable, "<", later))))
    whole = region.whole | {later} if variable in region.whole else region.whole
    span = replace(region.ranges[variable], variable=later)
    return Region(region.seconds, region.ranges, relations, whole).over(span)


class _Shape:
    def __init__(
        self, formula: Expr, variable: Expr, region: Region, calls: dict[str, int], example: Path, moves: _Moves
    ) -> None:
        self.variable, self.region, self.calls, self._moves = variable, region, calls, moves
        self.values = {call: sympy.Dummy(positive=True) for call in sympy.ordered(formula.atoms(AppliedUndef))}
        self._example = example | dict.fromkeys(self.values.values(), sympy.S.One)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.region.over(*(Range(v, sympy.S.One, low_open=False) for v in self.values.values())))

    def sign(self, formula: Expr) -> int | None:
        """1 if never negative, -1 if never positive."""
        value = formula.xreplace(self.values)
        if self.prover.gap_in(value):
            return None
        seen = exact.sign(value, self._example)  # the other sign would take the prover long to give up on
        sides = (seen,) if seen else (1, -1)
        return next((s for s in sides if self.prover.shows(Relation(sympy.S.Zero, "<=", s * value))), None)

    def direction(self, part: Expr) -> int | None:
        found = self.by_parts(part)
        if found is not None or part.has(AppliedUndef) or sympy.count_ops(part) > _MAX_OPERATIONS:
            return found
        return next((way for way in (1, -1) if self._moves(part, way).status == "holds"), None)

    def by_parts(self, formula: Expr) -> int | None:
        if formula == self.variable or not formula.has(self.variable):
            return int(formula == self.variable)
        moves = [self.direction(part) for part in formula.args]
        if None in moves:
            return None
        if isinstance(formula, _INCREASING):
            return _common(moves)
        if isinstance(formula, AppliedUndef):
            return _times(self.calls[formula.name], _common(moves))
        if formula.is_Mul:
            signs = [self.sign(part) for part in formula.args]
            return _common([_times(move, *signs[:i], *signs[i + 1 :]) for i, move in enumerate(moves)])
        if formula.is_Pow and self.sign(formula.base) == 1:
            by_base = moves[0] and _times(moves[0], self.sign(formula.exp))
            return _common([by_base, moves[1] and _times(moves[1], self.sign(formula.base - 1))])
        if isinstance(formula, sympy.binomial) and moves[1] == 0:
            return moves[0]
        if isinstance(formula, sympy.factorial) and self.sign(formula.args[0] - 1) == 1:
            return moves[0]
        return None


def _common(moves: list[int | None]) -> int | None:
    moving = set(moves) - {0}
    return None if len(moving) > 1 else next(iter(moving), 0)


def _times(first: int | None, *others: int | None) -> int | None:
    for other in others:
        first = first and (None if other is None else first * other)
    return first
