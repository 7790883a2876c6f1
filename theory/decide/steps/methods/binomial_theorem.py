"""Bound a part of a binomial expansion by the whole, after weighting its terms as Chernoff's method does.

For 0 < t <= 1, the terms C(n, i) r^i with i <= k add up to at most t^-k (1 + r t)^n.
For t >= 1, so do those with i >= k.
"""

import contextlib
from collections.abc import Iterator

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact, defining
from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.calculus import derivative
from theory.formulas.algebra.functions import exp, gamma, inverse, log, rebuilt
from theory.formulas.algebra.terms import ONE, ZERO, Atom, Term, fresh


def tilt(goal: Goal) -> Iterator[Plan]:
    for atom in goal.term.atoms:
        if atom.kind == "sum" and len(atom.args) == 4 and (line := goal.term.linear_in(atom)):
            for n, scale, ratio in _as_binomial(goal, atom):
                yield from _bounds(goal, atom, line, n, scale, ratio)


def _as_binomial(goal: Goal, atom: Atom) -> Iterator[tuple[Term, Term, Term]]:
    """The n, c and r for which the summand is c C(n, i) r^i."""
    context, (first, last) = goal.context, atom.args[2:]
    i = fresh("i", context.variables | goal.term.variables)
    summand = rebuilt(atom.args[0], dict.fromkeys(atom.args[1].variables, i.term))
    span = context.given(SignFact(i.term - first, ">="), SignFact(last - i.term, ">="))
    for n in (x.args[1] + i.term for x in summand.of_kind("gamma")):
        if i in n.variables or not all(context.known(gap, False) for gap in (first, last - first, n - last)):
            continue
        if span.known(summand, True):
            choose = gamma(0, n, context.known) - gamma(0, i.term) - gamma(0, n - i.term, span.known)
            rest = span.tidy(log(summand, span.known) - choose)
            slope = derivative(rest, i)
            offset = rest - slope * i.term
            if i not in offset.variables | slope.variables and all(map(context.shows, defining(offset, slope))):
                yield n, exp(offset), exp(slope)


def _bounds(goal: Goal, atom: Atom, line: tuple[Term, Term], n: Term, scale: Term, r: Term) -> Iterator[Plan]:
    first, last = atom.args[2:]

    def weighted(context: Context, k: Term, t: Term) -> Goal:
        bound = scale * exp(n * log(r * t + 1, context.known) - k * log(t, context.known))
        return Goal.of(context, line[0] * bound + line[1], goal.strict)

    is_complete = not first and last == n
    if is_complete or goal.context.known(-line[0], False):
        yield Plan((weighted(goal.context, ZERO, ONE),), "use the binomial theorem")
    if is_complete or not goal.context.known(-line[0], False):
        return
    for k, side in [(last, 1), (first, -1)] if last == n else [(last, 1)]:
        # The weight that Sauer's lemma is usually finished with, and the best one.
        for whole in (n, n - k):
            with contextlib.suppress(ArithmeticError):
                inner = goal.context.given(SignFact(k, ">"), SignFact(whole, ">"))
                t = k * inverse(whole * r)
                edges = [goal.given(SignFact(-x, ">=")) for x in (k, whole) if not goal.context.known(x, True)]
                goals = Goal.of(inner, (ONE - t) * side), weighted(inner, k, t), *edges
                yield Plan(goals, "weight the i-th term by ({})**i, and use the binomial theorem", (t,))
