"""Statements about the sign of a term, and the simplest ways to say them."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from theory.formulas.algebra.calculus import Sign, requirements
from theory.formulas.algebra.factoring import factored, multiplied
from theory.formulas.algebra.functions import Known, by_shape, log, rebuilt, side
from theory.formulas.algebra.terms import ONE, Rational, Term, Undefined, constant


class SignFact(NamedTuple):
    term: Term
    sign: Sign  # how it compares with zero

    def negated(self) -> "SignFact":
        opposite: dict[Sign, Sign] = {">": ">=", ">=": ">", "=": "!=", "!=": "="}
        return SignFact(-self.term, opposite[self.sign])


Choice = tuple[tuple[SignFact, ...], ...]  # all the facts of at least one of these hold
FALSE = SignFact(-ONE, ">=")


def positive(term: Term, strict: bool) -> SignFact:
    return SignFact(term, ">" if strict else ">=")


def denial(facts: Iterable[SignFact]) -> Choice:
    """That not all of the facts hold."""
    return tuple((fact.negated(),) for fact in facts)


def defining(*terms: Term) -> list[SignFact]:
    return list(dict.fromkeys(SignFact(*needed) for term in terms for needed in requirements(term)))


def cleared(term: Term, known: Known) -> Term:
    """A term of the same sign, without denominators and without the factors whose sign is known."""
    weight, factors = factored(term)
    sign = (weight > 0) - (weight < 0)
    kept: list[tuple[Term, Rational]] = []
    # The sign of the longest factor is usually the very question, and costly to ask.
    longest = max((factor for factor, exponent in factors if exponent > 0), key=lambda x: len(x.parts), default=ONE)
    for factor, exponent in sorted(factors, key=lambda power: power[0] == longest):
        odd = exponent % 2 == 1
        if exponent < 0 and not odd:
            continue
        is_the_question = factor == longest and len(factor.parts) > 1 and not kept
        if turn := side(factor, by_shape if is_the_question else known, exponent > 0):
            sign *= turn if odd else 1
        else:
            kept.append((factor, exponent if exponent.denominator > 1 else 2 - odd))
    return multiplied(sign, kept)


def simplified(fact: SignFact, known: Known) -> Iterator[SignFact]:
    """Facts that together say the same, wherever the term is defined and what is known is true."""
    try:
        term = cleared(rebuilt(fact.term, {}, known), known)
    except Undefined:
        yield FALSE
        return
    if len(term.parts) == 2 and any(atom.kind == "exp" and atom.variables for atom in term.atoms):
        one, other = term.summands()
        for larger, smaller in ((one, -other), (other, -one)):
            if known(larger, True) and known(smaller, True):
                yield from simplified(SignFact(log(larger, known) - log(smaller, known), fact.sign), known)
                return
    if fact.sign in ("=", "!="):
        yield SignFact(term, fact.sign)
        return
    for atom in term.atoms:  # to exceed a maximum is to exceed each of its arguments
        if atom.kind == "max" and (line := term.linear_in(atom)) and known(-line[0], False):
            for argument in atom.args:
                yield from simplified(SignFact(line[0] * argument + line[1], fact.sign), known)
            return
    yield _tightened(SignFact(term, fact.sign))


def _tightened(fact: SignFact) -> SignFact:
    """A whole number above 1/2 is at least 1."""
    moving = fact.term - fact.term.offset
    if not moving:
        return fact
    scale = Fraction(1) / min(abs(Fraction(weight)) for weight in moving.parts.values())
    if not (whole := moving * scale).is_whole:
        return fact
    least = -fact.term.offset * scale
    return SignFact(whole - constant(math.floor(least) + 1 if fact.sign == ">" else math.ceil(least)), ">=")
