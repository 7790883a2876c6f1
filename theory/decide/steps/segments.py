"""A goal's term along the line on which one variable moves and the others stay."""

from collections.abc import Iterator
from functools import cached_property

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact, defining
from theory.decide.steps.goals import Goal, establishing
from theory.decide.steps.limits import limit, needed_at
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.factoring import cancelled
from theory.formulas.algebra.functions import rebuilt
from theory.formulas.algebra.terms import Atom, Term, Undefined, fresh


class OpenSegment:
    """The open interval from `low` to `high`, which may depend on the other variables. None is no bound.

    The goal's points lie in its closure. The variable is real on it, even if it is whole in the goal.
    With a `side`, only the part counts that leads from the goal's point to the lower end (1) or the upper one (-1).
    """

    def __init__(self, goal: Goal, variable: Atom, lows: list[Term], highs: list[Term], side: int = 0) -> None:
        self._goal, self._variable, self._side = goal, variable, side
        self.rest = goal.context.without(variable)
        self.x = fresh(variable.name, (goal.context.variables | goal.term.variables) - {variable})
        self._term = rebuilt(goal.term, {variable: self.x.term})
        self._between = [*(self.x.term - low for low in lows), *(high - self.x.term for high in highs)]

    @cached_property
    def inside(self) -> Goal:
        room = [a + b for a in self._between for b in self._between if self.x not in (a + b).variables]
        context = self.rest.given(*(SignFact(gap, ">") for gap in (*self._between, *room)))
        return Goal(context.given(*self._lasting(context)) if self._side else context, self._term)

    def _lasting(self, line: Context) -> Iterator[SignFact]:
        """The facts that give the variable no bound, but whose terms only grow on the way to the end."""
        context, variable = self._goal.context, self._variable
        for fact in context.facts:
            is_unsolved = variable in fact.term.variables and context.end(fact, variable) is None
            if is_unsolved and fact.sign in (">", ">=") and is_smooth(fact.term, variable):
                term = rebuilt(fact.term, {variable: self.x.term})
                growth = derivative(term, self.x) * -self._side
                if all(map(line.shows, self._smooth(term))) and line.known(growth, False):
                    yield SignFact(term, fact.sign)

    def _smooth(self, term: Term) -> list[SignFact]:
        return [SignFact(t, ">" if s == ">=" else s) for t, s in defining(term) if self.x in t.variables]

    def smoothness(self) -> list[Goal] | None:
        """Goals under which the term can be differentiated any number of times on the segment."""
        return establishing(self.inside.context, self._smooth(self._term))

    def slope(self, order: int, side: int, strict: bool = False) -> Goal:
        """That this derivative keeps to this side of zero."""
        term, context = self._term, self.inside.context
        for _ in range(order):
            term = derivative(term, self.x)
        return Goal.of(context, cancelled(context.tidy(term * side)), strict)

    def at(self, end: Term | None, side: int, strict: bool) -> list[Goal]:
        """That the term, or its limit, is not negative at the lower end (side 1) or the upper one (-1)."""
        try:
            needs = None if end is None else establishing(self.rest, needed_at(self._term, self.x, end))
        except Undefined:
            needs = None
        if end is not None and needs is not None:
            return [*needs, Goal.of(self.rest, self.rest.tidy(self._term, {self.x: end}), strict)]
        away = [] if end is None else [Goal.of(self._goal.context, (self._variable.term - end) * side, True)]
        value = limit(self._term, self.x, end, side, self.inside.context, self.rest)
        return [*away, Goal.of(self.rest, value, strict)]
