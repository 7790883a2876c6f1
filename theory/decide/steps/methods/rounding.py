"""Replace floor(x) by a whole number k with k <= x < k + 1."""

from collections.abc import Iterator

from theory.decide.steps.facts import SignFact
from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.balls import BallValues
from theory.formulas.algebra.terms import constant, fresh


def name(goal: Goal) -> Iterator[Plan]:
    context = goal.context
    for atom in [atom for term in (goal.term, *(f.term for f in context.facts)) for atom in term.of_kind("floor")][:1]:
        (x,), value = atom.args, BallValues({}).of(atom.term)
        if abs(value) < 2**200 and (whole := value.unique_fmpz()) is not None:
            k, facts = constant(int(whole)), []
        else:
            # Named after the ceiling if it is one, so that k is positive.
            turn = -1 if context.known(-x, False) else 1
            k = fresh("k", context.variables | goal.term.variables, whole=True).term * turn
            facts = [SignFact(x - k, ">="), SignFact(k + 1 - x, ">")]
            facts += [SignFact(k - c, ">=") for c in (0, 1) if context.known(x - c, False)]
            facts += [SignFact(-k + c, ">=") for c in (0, -1) if context.known(-x + c + 1, True)]
        after = context.replacing({atom: k}, *facts)
        yield Plan((Goal.of(after, after.tidy(goal.term, {atom: k}), goal.strict),), "rounding moves less than 1")
