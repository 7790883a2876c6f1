"""Induction on a whole variable, up from a lower bound."""

import contextlib
from collections.abc import Iterator

from theory.decide.steps.facts import SignFact, defining, positive
from theory.decide.steps.goals import Goal, Plan, establishing
from theory.formulas.algebra.functions import rebuilt
from theory.formulas.algebra.terms import Atom, Term, Unsupported


def on_a_limit(goal: Goal) -> Iterator[Plan]:
    """Of a sum."""
    limits = {v for atom in goal.term.of_kind("sum") for limit in atom.args[3:] for v in limit.variables}
    return (plan for variable in sorted(limits) for plan in _on(goal, variable))


def on_an_exponent(goal: Goal) -> Iterator[Plan]:
    """Or on the argument of a factorial."""
    inside = {v for atom in goal.term.of_kind("exp", "gamma") for v in atom.variables if v.kind == "whole"}
    return (plan for variable in sorted(inside) if not goal.term.of_kind("sum") for plan in _on(goal, variable))


def _on(goal: Goal, n: Atom) -> Iterator[Plan]:
    context, term = goal.context, goal.term
    if any(n in atom.variables for atom in term.of_kind("power")):
        return
    for start in (end.value for end in context.ends(n, 1) if end.value.is_whole):
        with contextlib.suppress(ArithmeticError):
            rest = context.without(n)
            ceilings = (positive(end.value - n.term - 1, end.strict) for end in context.ends(n, -1))
            before = rest.given(SignFact(n.term - start, ">="), *ceilings)
            # Defined at every value below the goal's own, and so at each step's start and finish.
            sums = [atom for atom in term.of_kind("sum") if n in atom.variables]
            lengths = [SignFact(atom.args[-1] - atom.args[2] + 1, ">=") for atom in sums]
            if (defined := establishing(before, [*defining(term), *lengths])) is None:
                continue
            after = before.tidy(term, {n: n.term + 1} | {atom: _longer(atom, n) for atom in sums})
            first = Goal.of(rest, rest.tidy(term, {n: start}), goal.strict)
            says = "induct on {} from {}", (n.term, start)
            yield Plan((*defined, first, Goal.of(before, after - term)), *says)
            yield Plan((*defined, first, Goal.of(before.given(positive(term, goal.strict)), after, goal.strict)), *says)


def _longer(atom: Atom, n: Atom) -> Term:
    """The sum with n + 1 for n."""
    summand, index, first, *last = atom.args
    if not last or any(n in part.variables for part in (summand, first, last[0] - n.term)):
        raise Unsupported("the sum does not grow by one term")
    return atom.term + rebuilt(summand, dict.fromkeys(index.variables, last[0] + 1))
