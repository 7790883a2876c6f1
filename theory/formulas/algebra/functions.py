"""Functions of terms. Each simplifies as far as the signs that it is told of allow."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping

from flint import fmpz

from theory.formulas.algebra.balls import constant_sign
from theory.formulas.algebra.factoring import factored, is_zero, multiplied
from theory.formulas.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Rational,
    Term,
    Undefined,
    Unsupported,
    constant,
    product,
    raised,
    total,
)

Known = Callable[[Term, bool], bool]  # is the term known to be at least 0 or, if the flag is set, above 0?
_MOST_WRITTEN_OUT = 24  # terms of a sum, or factors of a factorial


def by_shape(term: Term, strict: bool) -> bool:
    """What is known of a term without any hypotheses."""

    def positive(atom: Atom) -> bool:
        number = atom.args[0].number if atom.kind in ("base", "log") else None
        return atom.kind in ("exp", "pi") or (number is not None and number > (atom.kind == "log"))

    return all(
        weight > 0 and all(positive(atom) or exponent % 2 != 1 for atom, exponent in monomial)
        for monomial, weight in term.parts.items()
    ) and (not strict or any(all(positive(atom) for atom, _ in monomial) for monomial in term.parts))


def side(term: Term, known: Known, strict: bool = False) -> int:
    """1 or -1 if the term is known to keep to that side of zero, and otherwise 0."""
    return 1 if known(term, strict) else -1 if known(-term, strict) else 0


def inverse(term: Term) -> Term:
    return power(term, -1)


def power(term: Term, exponent: Rational, known: Known = by_shape) -> Term:
    if exponent.denominator == 1 and exponent >= 0:
        return raised(term, exponent)
    weight, factors = factored(term)
    if not weight:
        return raised(ZERO, exponent)
    if exponent.denominator == 1:
        return multiplied(1, [(constant(weight), exponent), *((f, e * exponent) for f, e in factors)])
    signed, rest = _by_sign(term, known, strict=False)
    if rest != ONE:  # where a factor is zero, the others may be negative
        signed, rest = _by_sign(term, known, strict=True)
    if rest.number is not None and rest != ONE:
        raise Undefined("a root of a negative number")
    return multiplied(1, [*((f, e * exponent) for f, e in signed), (rest, exponent)])


def log(term: Term, known: Known = by_shape) -> Term:
    if is_zero(term):
        raise Undefined("the logarithm of zero")
    signed, rest = _by_sign(term, known, strict=False)
    if rest.number is not None and rest != ONE:
        raise Undefined("the logarithm of a negative number")

    def single(factor: Term) -> Term:
        if len(factor.atoms) == 1 and factor.atoms[0].kind == "exp" and factor == factor.atoms[0].term:
            return factor.atoms[0].args[0]
        return ZERO if factor == ONE else Atom("log", factor).term

    return total(single(factor) * exponent for factor, exponent in (*signed, (rest, 1)))


def _by_sign(term: Term, known: Known, strict: bool) -> tuple[list[tuple[Term, Rational]], Term]:
    """The factors of known sign, each turned positive, and the product of all else."""
    weight, factors = factored(term)
    sign, signed, rest = (1 if weight > 0 else -1), [*_primes(weight)], []
    for factor, exponent in factors:
        turn = 1 if exponent.denominator > 1 and not strict else side(factor, known, strict)
        if factor.number is not None:
            signed += [(prime, times * exponent) for prime, times in _primes(factor.number)]
        elif turn:
            signed.append((factor * turn, exponent))
        else:
            rest.append((factor, exponent))
        sign *= -1 if turn < 0 and exponent % 2 else 1
    return signed, multiplied(sign, rest)


def _primes(number: Rational) -> Iterator[tuple[Term, Rational]]:
    for part, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        for prime, times in fmpz(part).factor_smooth(12) if part > 1 else ():
            yield constant(int(prime)), direction * int(times)


def exp(term: Term) -> Term:
    result = ONE
    for monomial, weight in term.parts.items():
        if len(monomial) == 1 and monomial[0][0].kind == "log" and monomial[0][1] == 1:
            result *= power(monomial[0][0].args[0], weight)
        else:
            result *= product([(Atom("exp", Term({monomial: 1})), weight)])
    return result


def general_power(base: Term, exponent: Term, known: Known = by_shape) -> Term:
    if exponent.number is not None:
        return power(base, exponent.number, known)
    if known(base, True):
        return exp(exponent * log(base, known))
    return ZERO if not base and known(exponent, True) else Atom("power", base, exponent).term


def maximum(one: Term, other: Term, known: Known = by_shape) -> Term:
    ahead = side(one - other, known)
    return one if ahead > 0 else other if ahead else Atom("max", *sorted((one, other), key=lambda x: x.key)).term


def floor(term: Term) -> Term:
    if term.number is not None:
        return constant(math.floor(term.number))
    return term if term.is_whole else Atom("floor", term).term


def gamma(order: int, term: Term, known: Known = by_shape) -> Term:
    """That derivative of log x!, for x > -1. By (x + 1)! = (x + 1) x!, whole offsets are taken out of x."""

    def step(x: Term) -> Term:
        return power(x, -order) * ((-1) ** (order - 1) * math.factorial(order - 1)) if order else log(x, known)

    if term.number is not None and term.number <= -1:
        raise Undefined("the factorial of a negative number")
    if 1 <= term.offset <= _MOST_WRITTEN_OUT and known(term, True):
        return gamma(order, term - 1, known) + step(term)
    if -_MOST_WRITTEN_OUT <= term.offset < 0:
        return gamma(order, term + 1, known) - step(term + 1)
    return Atom("gamma", constant(order), term).term if term or order else ZERO


def series(summand: Term, index: Atom, first: Term, last: Term | None, known: Known = by_shape) -> Term:
    """For last >= first - 1. Without `last` it is infinite."""
    if not (first.is_whole and (last is None or last.is_whole)):
        raise Unsupported("the limits of a sum are not known to be whole numbers")
    if last is not None and (span := (last - first).number) is not None and span < _MOST_WRITTEN_OUT:
        return total(rebuilt(summand, {index: first + i}, known) for i in range(int(span) + 1))
    # An empty sum is defined even where its summand is not: n times 1/n is not the sum of n terms 1/n at n = 0.
    is_summand_defined = last is None or summand.is_polynomial or known(last - first, False)
    if is_summand_defined and last is not None and index not in summand.variables:
        return summand * (last - first + 1)
    inside, outside = summand, ONE
    if is_summand_defined:
        weight, factors = factored(summand)
        inside = multiplied(1, [power for power in factors if index in power[0].variables])
        outside = multiplied(weight, [power for power in factors if index not in power[0].variables])
    if last is not None and (ratio := _ratio(inside, index)) and (is_summand_defined or inside.variables == {index}):
        before, after = (rebuilt(inside, {index: end}, known) for end in (first, last + 1))
        return outside * (after - before) * inverse(ratio - 1)
    return outside * Atom("sum", inside, index.term, first, *([] if last is None else [last])).term


def _ratio(summand: Term, index: Atom) -> Term | None:
    """That of a geometric sum, if it is a constant other than 1."""
    if len(summand.parts) != 1 or any(atom.kind != "exp" for atom in summand.atoms):
        return None
    (powers,) = summand.parts
    line = total(atom.args[0] * exponent for atom, exponent in powers).linear_in(index)
    return exp(line[0]) if line and not line[0].variables and constant_sign(line[0]) else None


def rebuilt(term: Term, values: Mapping[Atom, Term], known: Known = by_shape) -> Term:
    """With atoms replaced by values, and every function simplified anew."""
    if not any(atom.args or atom in values for atom in term.atoms):
        return term

    @functools.cache
    def anew(atom: Atom) -> Term:
        if atom in values or not atom.args:
            return values.get(atom, atom.term)
        if atom.kind == "sum":  # what is known outside the sum says nothing of its index
            (index,) = atom.args[1].variables
            free = {old: new for old, new in values.items() if index not in old.variables}
            if any(index in new.variables for new in free.values()):
                raise Unsupported("two sums share an index")
            try:
                summand = rebuilt(atom.args[0], free, lambda x, s: (by_shape if index in x.variables else known)(x, s))
            except Undefined:
                raise Unsupported("a sum is empty or undefined") from None
            first, *last = map(walk, atom.args[2:])
            return series(summand, index, first, last[0] if last else None, known)
        x, *others = map(walk, atom.args)
        match atom.kind:
            case "log":
                return log(x, known)
            case "exp":
                return exp(x)
            case "power":
                return general_power(x, others[0], known)
            case "max":
                return maximum(x, others[0], known)
            case "floor":
                return floor(x)
            case "gamma":
                return gamma(int(x.offset), others[0], known)
        return x

    def powered(atom: Atom, exponent: Rational) -> Term:
        if atom.kind == "exp" and atom not in values:
            return exp(walk(atom.args[0]) * exponent)
        return product([(atom, exponent)]) if not (atom.args or atom in values) else power(anew(atom), exponent, known)

    def walk(x: Term) -> Term:
        return total(math.prod((powered(*p) for p in m), start=constant(w)) for m, w in x.parts.items())

    return walk(term)
