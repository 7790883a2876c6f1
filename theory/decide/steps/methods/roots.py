"""Remove a square root by squaring both sides."""

from collections.abc import Iterator

from theory.decide.steps.facts import SignFact, cleared
from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.terms import Term


def square(goal: Goal) -> Iterator[Plan]:
    context = goal.context
    term = cleared(goal.term, context.known)
    rooted = [atom for monomial in term.parts for atom, e in monomial if e.denominator == 2 and atom.kind != "exp"]
    for atom in sorted({atom for atom in rooted if atom.variables}, key=len, reverse=True)[:2]:
        own = Term({m: w for m, w in term.parts.items() if dict(m).get(atom, 0).denominator == 2})
        for larger, smaller in ((own, own - term), (term - own, -own)):
            if not context.known(-larger, False):
                squares = Goal.of(
                    context.given(SignFact(smaller, ">=")), larger * larger - smaller * smaller, goal.strict
                )
                yield Plan((Goal.of(context, larger), squares), "square both sides")
