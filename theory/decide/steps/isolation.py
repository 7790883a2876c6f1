"""Solving a fact for a variable, by undoing the functions around it."""

from fractions import Fraction
from typing import NamedTuple

from theory.decide.steps.facts import SignFact
from theory.formulas.algebra.functions import Known, exp, inverse, log, power, side
from theory.formulas.algebra.terms import ZERO, Atom, Monomial, Term, total


class End(NamedTuple):
    value: Term
    side: int  # 1 if the variable is at least the value, -1 if at most, 0 if equal
    strict: bool


def solved(fact: SignFact, variable: Atom, known: Known) -> End | None:
    """What the fact implies of the variable, if the variable occurs in one place."""
    if fact.sign == "!=":
        return None
    try:
        return _undone(fact.term, ZERO, int(fact.sign != "="), fact.sign == ">", variable, known)
    except ArithmeticError:
        return None


def _undone(term: Term, limit: Term, direction: int, strict: bool, variable: Atom, known: Known) -> End | None:
    """From (term - limit) * direction >= 0, or term = limit for direction 0."""
    groups = grouped(term, variable)
    limit -= groups.pop((), ZERO)
    if len(groups) != 1:
        return None
    ((core, slope),) = groups.items()
    if not (turn := side(slope, known, True)):
        return None
    limit, direction = limit * inverse(slope), direction * turn
    if all(atom.kind == "exp" for atom, _ in core):
        inner = total(atom.args[0] * exponent for atom, exponent in core)
        return _undone(inner, log(limit, known), direction, strict, variable, known) if known(limit, True) else None
    if len(core) > 1:
        return None
    ((atom, exponent),) = core
    inner = atom.args[0] if atom.kind == "base" else atom.term
    if exponent != 1:
        turn = 1 if exponent.denominator > 1 else side(inner, known)
        limit, direction = (-limit, -direction) if turn < 0 and exponent % 2 else (limit, direction)
        if not (turn and known(limit, exponent < 0)):
            return None
        limit = power(limit, Fraction(1) / exponent, known) * turn
        direction *= turn * (1 if exponent > 0 else -1)
    if atom == variable:
        return End(limit, direction, strict)
    if atom.kind in ("log", "base"):
        return _undone(atom.args[0], exp(limit) if atom.kind == "log" else limit, direction, strict, variable, known)
    return None


def grouped(term: Term, variable: Atom) -> dict[Monomial, Term]:
    """The coefficient of each product of the atoms that depend on the variable."""
    return term.collected(lambda atom, _: variable in atom.variables)
