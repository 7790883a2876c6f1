"""Bound a sum by one that telescopes: if f(i) <= F(i) - F(i - 1), then f(a) + ... + f(b) <= F(b) - F(a - 1).

F is a closed form of the sum, or an integral of f. sympy guesses it, and the inequality is then proved.
"""

import contextlib
import functools
from collections.abc import Iterator

import sympy
from sympy.concrete.gosper import gosper_term

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact, defining
from theory.decide.steps.goals import Goal, Plan, establishing
from theory.decide.steps.limits import limit
from theory.formulas.algebra.functions import exp, log, power, rebuilt, side
from theory.formulas.algebra.reading import Reader, written
from theory.formulas.algebra.terms import ZERO, Atom, Term, fresh, total

Estimate = tuple[list[Goal], Term]  # the bound holds if the goals do
_SET_APART = (0, 1, 2, 6, 20)  # how many of the first terms are added up as they are
_MOST_ADDED = 120


def compare(goal: Goal) -> Iterator[Plan]:
    for atom in [atom for atom in goal.term.of_kind("sum") if atom in goal.term.atoms][:1]:
        if not (line := goal.term.linear_in(atom)):
            return
        turn = side(line[0], goal.context.known)
        first, *last = atom.args[2:]
        for apart in _SET_APART:
            short = [SignFact(last[0] - first + 1 - count, "=") for count in range(apart)] if last else []
            context = goal.context.given(*(SignFact(x - first + 1 - apart, ">=") for x in last))
            for says, (premises, bound) in estimates(context, atom, -turn, apart, goal.term.variables):
                main = Goal.of(context, line[0] * bound + line[1], goal.strict)
                if main.is_plausible():
                    cases = (goal.given(case) for case in short if not goal.context.shows(case.negated()))
                    yield Plan((main, *premises, *cases), says)


def estimates(
    context: Context, atom: Atom, direction: int, apart: int = 0, taken: frozenset[Atom] = frozenset()
) -> Iterator[tuple[str, Estimate]]:
    """Upper bounds for direction 1, lower ones for -1, and equals for 0. The sum has at least `apart` terms."""
    i = fresh("i", context.variables | atom.variables | taken, whole=True)
    summand, first, last = (
        rebuilt(atom.args[0], dict.fromkeys(atom.args[1].variables, i.term)),
        atom.args[2],
        atom.args[3:],
    )
    summand = context.given(SignFact(i.term - first, ">="), *(SignFact(x - i.term, ">=") for x in last)).tidy(summand)
    start = first + apart
    span = context.given(SignFact(i.term - start, ">="), *(SignFact(x - i.term, ">=") for x in last))

    def head(count: int) -> Term:
        return total(context.tidy(summand, {i: first + k}) for k in range(count))

    for says, primitive in _primitives(summand, i):
        with contextlib.suppress(ArithmeticError):
            reach = context.given(SignFact(i.term - start + 1, ">="), *(SignFact(x - i.term, ">=") for x in last))
            if (defined := establishing(reach, defining(primitive))) is None:
                continue
            excess = primitive - span.tidy(primitive, {i: i.term - 1}) - summand
            steps = [Goal.of(span, excess * turn) for turn in ([direction] if direction else [1, -1])]
            if all(step.is_plausible() for step in steps):
                top = context.tidy(primitive, {i: last[0]}) if last else _at_infinity(primitive, i, context, start)
                yield says, ([*defined, *steps], head(apart) + top - context.tidy(primitive, {i: start - 1}))
    if apart or not direction:
        return
    if not last:
        yield "add up the first terms", ([Goal.of(span, summand * -direction)], head(_MOST_ADDED))
    if first.number is not None and (whole := _zeta(summand, i)) and 1 <= first.number <= _MOST_ADDED:
        skipped = total(rebuilt(summand, {i: ZERO + k}) for k in range(1, int(first.number)))
        if direction > 0 or not last:
            yield "sum the series by Euler's formula", ([], whole - skipped)


def _at_infinity(primitive: Term, i: Atom, context: Context, start: Term) -> Term:
    x = fresh("x", context.variables | primitive.variables | start.variables)
    near = context.given(SignFact(x.term - start - 1, ">"), SignFact(x.term - 1, ">"))
    return limit(rebuilt(primitive, {i: x.term}), x, None, -1, near, context)


@functools.lru_cache(maxsize=64)
def _primitives(summand: Term, i: Atom) -> list[tuple[str, Term]]:
    if summand.of_kind("sum", "power", "max", "floor"):
        return []
    exponents = (atom.args[0] for atom in summand.of_kind("exp") if i in atom.variables)
    if not all(x.linear_in(i) or x.linear_in(Atom("log", i.term)) for x in exponents):
        return []  # sympy would take long to find nothing
    guesses, formula, index = [], written(summand), written(i.term)
    with contextlib.suppress(Exception):  # a guess may fail in any way
        parts = [formula] if gosper_term(formula, index) is not None else sympy.Add.make_args(formula)
        guesses.append(("sum in closed form", sum(sympy.factor(gosper_term(p, index) + 1) * p for p in parts)))
    with contextlib.suppress(Exception):
        x = sympy.Dummy(positive=True)
        if not guesses and not summand.of_kind("gamma"):
            integral = sympy.integrate(formula.xreplace({index: x}), x, conds="none", meijerg=False, heurisch=False)
            shifts = (0, sympy.S.Half, 1)
            guesses += [("compare the sum with an integral", integral.xreplace({x: index + s})) for s in shifts]
    found = []
    for says, guess in guesses:
        with contextlib.suppress(ArithmeticError):  # how a guess is read does not matter, so take bases as positive
            primitive = Reader().term(guess)
            powers = {atom: exp(atom.args[1] * log(atom.args[0])) for atom in primitive.of_kind("power")}
            found.append((says, rebuilt(primitive, powers)))
    return [(says, x) for says, x in found if x.variables <= summand.variables and not x.of_kind("sum", "power")]


def _zeta(summand: Term, i: Atom) -> Term | None:
    """The sum of i^-s over all positive i, for even s."""
    return next((Reader().term(sympy.zeta(s)) for s in (2, 4, 6, 8) if summand == power(i.term, -s)), None)
