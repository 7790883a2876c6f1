"""Take logarithms of both sides, or leave a logarithm alone on one, so that one derivative removes it."""

from collections.abc import Iterator

from theory.decide.steps.facts import SignFact
from theory.decide.steps.goals import Goal, Plan
from theory.formulas.algebra.factoring import cancelled, factored, multiplied
from theory.formulas.algebra.functions import inverse, log, side
from theory.formulas.algebra.terms import Monomial, Term


def of_products(goal: Goal) -> Iterator[Plan]:
    """Where each side is one exponential times something algebraic, nothing is lost."""
    groups = list(_by_exponential(goal.term).values())
    algebraic = not any(atom.variables and atom.kind in ("log", "gamma", "sum", "max") for atom in goal.term.atoms)
    if algebraic and len(groups) == 2 and any(atom.kind == "exp" and atom.variables for atom in goal.term.atoms):
        for larger, other in (groups, groups[::-1]):
            if goal.context.known(larger, True):
                yield _logarithms(goal, larger, -other)


def take(goal: Goal) -> Iterator[Plan]:
    """For each exponential in turn: the terms that hold it against all the others."""
    groups, known = _by_exponential(goal.term), goal.context.known
    for own in [part for growing, part in groups.items() if growing][: 1 if len(groups) == 2 else 3]:
        others = goal.term - own
        for larger, smaller in ((own, -others), (others, -own)):
            turn = 1 if larger is others else -1
            unmixed = len(groups) == 2 or all(known(part * turn, False) for part in groups.values() if part != own)
            if smaller and unmixed and not known(-larger, False):
                yield _logarithms(goal, larger, smaller)


def _by_exponential(term: Term) -> dict[Monomial, Term]:
    """The parts of the term that hold each exponential or high power."""
    groups = term.collected(lambda atom, exponent: atom.variables and (atom.kind == "exp" or not -8 <= exponent <= 8))
    return {growing: Term({growing: 1}) * coefficient for growing, coefficient in groups.items()}


def _logarithms(goal: Goal, larger: Term, smaller: Term) -> Plan:
    """Where the smaller side is not positive, it is enough that the larger one is."""
    case = goal.context.given(SignFact(smaller, ">"), SignFact(larger, ">"))
    logs = Goal.of(case, log(larger, case.known) - log(smaller, case.known), goal.strict)
    return Plan((Goal.of(goal.context, larger, True), logs), "take logarithms")


def isolate(goal: Goal) -> Iterator[Plan]:
    context, seen = goal.context, set()
    for atom in goal.term.atoms:
        if atom.kind not in ("log", "gamma") or not (line := goal.term.linear_in(atom)):
            continue
        divisor = multiplied(1, [(f, e) for f, e in factored(line[0])[1] if f.variables & atom.variables])
        if not any(factor.variables and e > 0 for factor, e in factored(divisor)[1]) and len(goal.variables) > 1:
            continue
        if not divisor.variables or divisor in seen or divisor.of_kind("log", "gamma"):
            continue
        seen.add(divisor)
        quotient = cancelled(goal.term * inverse(divisor))
        if turn := side(divisor, context.known, True):
            yield Plan((goal.saying(quotient * turn),), "divide by {}", (divisor * turn,))
            continue
        turns = [turn for turn in (1, -1) if not context.known(divisor * -turn, False)]
        goals = [Goal.of(context.given(SignFact(divisor * turn, ">")), quotient * turn, goal.strict) for turn in turns]
        yield Plan((*goals, goal.given(SignFact(divisor, "="))), "divide by {}", (divisor,))
