"""Rigorous values of terms: each result is a ball that contains the value at every point of the given balls."""

from collections.abc import Mapping

from flint import acb, arb, ctx, fmpq

from theory.formulas.algebra.terms import Atom, Rational, Term

_MOST_TERMS = 300
_NAN = arb.nan()


def ball(number: Rational) -> arb:
    return arb(number) if isinstance(number, int) else arb(fmpq(number.numerator, number.denominator))


def constant_sign(term: Term) -> int | None:
    """Of a term without variables; None if it is zero or too close to tell."""
    for bits in (64, 512, 4096):
        with ctx.workprec(bits):
            value = BallValues({}).of(term)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
    return None


class BallValues:
    """At one point. A term that may be undefined there has a value that is not finite, and compares as False."""

    def __init__(self, point: Mapping[Atom, arb]) -> None:
        self.known = dict(point)

    def of(self, term: Term) -> arb:
        value = arb(0)
        for monomial, weight in term.parts.items():
            part = ball(weight)
            for atom, exponent in monomial:
                if (x := self.known.get(atom)) is None:
                    x = self.known[atom] = self._atom(atom)
                part *= x if exponent == 1 else _power(x, exponent)
            value += part
        return value

    def _atom(self, atom: Atom) -> arb:
        if atom.kind == "sum":
            return self._sum(atom)
        if not atom.args:
            return arb.pi() if atom.kind == "pi" else _NAN
        x, *others = map(self.of, atom.args)
        if not all(value.is_finite() for value in (x, *others)):
            return _NAN
        match atom.kind:
            case "log":
                return x.log()
            case "exp":
                return x.exp()
            case "max":
                return x.max(others[0])
            case "floor":
                return x.floor()
            case "power":
                return arb(0) if x == 0 and others[0] > 0 else x ** others[0]
            case "gamma":
                y = others[0] + 1
                return _NAN if not y > 0 else y.lgamma() if x == 0 else acb(y).polygamma(acb(x - 1)).real
        return x

    def _sum(self, atom: Atom) -> arb:
        summand, index, *limits = atom.args
        first, *last = (value.unique_fmpz() if abs(value) < 2**62 else None for value in map(self.of, limits))
        if first is None or not last or last[0] is None or last[0] - first > _MOST_TERMS:
            return _NAN
        (i,) = index.variables
        outside = {known: value for known, value in self.known.items() if i not in known.variables}
        return sum((BallValues(outside | {i: arb(k)}).of(summand) for k in range(int(first), int(last[0]) + 1)), arb(0))


def _power(x: arb, exponent: Rational) -> arb:
    if isinstance(exponent, int):
        return x**exponent
    return x if x == 0 and exponent > 0 else x ** ball(exponent)
