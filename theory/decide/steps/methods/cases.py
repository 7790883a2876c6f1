"""Proof by cases: of a disjunction, of the base of a power, and of a maximum."""

from collections.abc import Iterator

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact
from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.functions import exp, log
from theory.formulas.algebra.terms import ONE, ZERO, Atom, Term


def unfold(goal: Goal) -> Iterator[Plan]:
    context = goal.context
    if context.choices:
        rest = Context(context.facts, context.choices[1:])
        ways = (rest.given(*way) for way in context.choices[0])
        yield Plan(tuple(Goal.of(way, goal.term, goal.strict) for way in ways))
    for atom in _atoms(goal, "power"):
        x, y = atom.args
        if context.known(x, False):  # a power of zero is defined only if its exponent is not negative
            goals = (
                _with(goal, atom, exp(y * log(x)) if x else ZERO, SignFact(x, ">")),
                _with(goal, atom, ZERO, SignFact(x, "="), SignFact(y, ">")),
                _with(goal, atom, ONE, SignFact(x, "="), SignFact(y, "=")),
            )
            yield Plan(goals, "set the case {} = 0 apart", (x,))


def of_maximum(goal: Goal) -> Iterator[Plan]:
    for atom in _atoms(goal, "max")[:1]:
        x, y = atom.args
        if (line := goal.term.linear_in(atom)) and goal.context.known(line[0], False):
            for argument in (x, y):
                yield Plan((goal.saying(line[0] * argument + line[1]),))
        goals = _with(goal, atom, x, SignFact(x - y, ">=")), _with(goal, atom, y, SignFact(y - x, ">"))
        yield Plan(goals, "take each sign of {}", (x - y,))


def _atoms(goal: Goal, kind: str) -> list[Atom]:
    terms = (goal.term, *(fact.term for fact in goal.context.facts))
    return [atom for term in terms for atom in term.all_atoms if atom.kind == kind]


def _with(goal: Goal, atom: Atom, value: Term, *case: SignFact) -> Goal:
    """The goal in a case where the atom has this value."""
    if any(goal.context.shows(fact.negated()) for fact in case):
        return Goal(goal.context, ONE)
    after = goal.context.given(*case).replacing({atom: value})
    return Goal.of(after, after.tidy(goal.term, {atom: value}), goal.strict)
