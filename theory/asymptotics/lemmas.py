"""What ties a value to its size: log is increasing and concave.

There are too many instances to state at once. The prover asks for those that a proposed model breaks.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from theory.asymptotics.facts import Facts
from theory.asymptotics.linear import Atom, Number, implies
from theory.asymptotics.precise import enclose
from theory.asymptotics.terms import Fact, Term
from theory.parsing.conditions import Relation
from theory.parsing.formulas import render


def _both_ways(*numbers: Number) -> list[Fraction]:
    return [Fraction(number) ** side for number in numbers for side in (1, -1)]


# Each stage is tried only when the model breaks nothing in the stages before it.
_RATIOS = [[Fraction(1)], _both_ways(2), _both_ways(2**10), _both_ways(4, 2**20, Fraction(3, 2), 3, 8, 64)]
_LEVELS = [Fraction(1), *_both_ways(2, 4, 16, 2**10, 2**40, 2**200, 2**1200)]
_TANGENTS = [Fraction(n) for n in (1, 2**10, 2, 4, 16, 2**20)] + [Fraction(1, 2)]
_KNOTS = [Fraction(n, 4) for n in (1, 2, 3, 4, 5, 8, 16, 64)]
# From below, so that the chords through them stay under the logarithm.
_KNOT_LOGS = {knot: (enclose(sympy.log(sympy.Rational(knot))) or (Fraction(0),))[0] for knot in _KNOTS}
_PER_ROUND = 40


@dataclass(frozen=True)
class _Seen:
    """A term as the model has it."""

    term: Term
    sign: int
    magnitude: Number
    size: Number


class Lemmas:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        numbers = [*_LEVELS, *_TANGENTS, *itertools.chain(*_RATIOS)]
        self.logs = {number: facts.log_of(number) for number in numbers}
        self.one = facts.term(sympy.S.One)

    def broken_by(self, model: Sequence[Number]) -> list[Fact]:
        logs = {number: form.at(model) for number, form in self.logs.items()}
        seen = []
        for term in self.facts.terms.values():
            if not term.formula.is_Rational and (value := term.value.at(model)):
                seen.append(_Seen(term, 1 if value > 0 else -1, max(value, -value), term.size.at(model)))
        found = [lemma for one in seen for lemma in itertools.islice(self._alone(one, logs), 2)]
        linked = [one for one in seen if one.term.formula in self.facts.linked]
        for ratios in _RATIOS:
            found += itertools.islice(self._in_pairs(linked, {r: logs[r] for r in ratios}), _PER_ROUND)
            if found:
                break
        return found

    def _alone(self, one: _Seen, logs: dict[Fraction, Number]) -> Iterator[Fact]:
        term, magnitude, premise = one.term, one.term.value * one.sign, one.term.signed(one.sign)
        formula = term.formula * one.sign
        for level in _LEVELS:
            if _sign(one.magnitude - level) != _sign(one.size - logs[level]):
                yield self._order(one, _Seen(self.one, 1, 1, 0), level)
                break
        if term.formula not in self.facts.linked:
            return
        for point in _TANGENTS:
            if one.size > one.magnitude / point + logs[point] - 1:
                rule = "log x <= x - 1" if point == 1 else "log x grows more slowly than any power of x"
                tangent = term.size <= magnitude * (1 / point) + self.logs[point] - 1
                yield Fact(implies(premise, tangent), f"{rule}, at x = {render(formula)}")
                break
        for low, high in itertools.pairwise(_KNOTS):
            if low <= one.magnitude <= high:
                slope = (_KNOT_LOGS[high] - _KNOT_LOGS[low]) / (high - low)
                if one.size < (one.magnitude - low) * slope + _KNOT_LOGS[low]:
                    chord = term.size >= (magnitude - low) * slope + _KNOT_LOGS[low]
                    says = f"log x lies above its chords, at x = {render(formula)}"
                    yield Fact(implies([magnitude >= low, magnitude <= high], chord), says)

    def _in_pairs(self, seen: list[_Seen], logs: dict[Fraction, Number]) -> Iterator[Fact]:
        # Whole numbers over common denominators, since this loop is quadratic.
        magnitudes = _whole([one.magnitude for one in seen])
        sizes = _whole([*(one.size for one in seen), *logs.values()])
        steps = [(r, r.numerator, r.denominator, log) for r, log in zip(logs, sizes[len(seen) :], strict=True)]
        order = sorted(range(len(seen)), key=lambda i: (sizes[i], magnitudes[i]))
        for distance in range(1, len(seen)):  # neighbours first: the rest often follows from them
            for i, j in zip(order[distance:], order, strict=False):
                for ratio, above, below, log in steps:
                    if _sign(magnitudes[i] * below - magnitudes[j] * above) != _sign(sizes[i] - sizes[j] - log):
                        yield self._order(seen[i], seen[j], ratio)
                        break

    def _order(self, one: _Seen, other: _Seen, ratio: Fraction) -> Fact:
        """a - r b and log a - log r - log b have the same sign."""
        premises = [*one.term.signed(one.sign), *other.term.signed(other.sign)]
        values = one.term.value * one.sign - other.term.value * (other.sign * ratio)
        sizes = one.term.size - other.term.size - self.logs[ratio]
        clauses = []
        for sign in ("<", "<=", ">", ">="):
            clauses += implies([*premises, Atom(values, sign)], Atom(sizes, sign))
        if other.term is self.one:
            return Fact(clauses)
        left, right = one.term.formula * one.sign, other.term.formula * other.sign
        return Fact(clauses, Relation(left * ratio.denominator, "<=", right * ratio.numerator))


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


def _whole(numbers: list[Number]) -> list[int]:
    scale = math.lcm(*(number.denominator for number in numbers))
    return [number.numerator * (scale // number.denominator) for number in numbers]
