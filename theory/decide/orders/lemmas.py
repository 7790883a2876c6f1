"""What ties a value to its size: log is increasing and concave.

There are too many instances to state at once. The prover asks for those that a proposed model breaks.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import sympy
from flint import fmpq

from theory.decide.orders.facts import Facts
from theory.decide.orders.linear import Constraint, Linear, Number, enclose, implies
from theory.decide.orders.parts import FormulaPart, LinearFact
from theory.formulas.conditions import Relation
from theory.formulas.printing import render


def _both_ways(*numbers: Number) -> list[Fraction]:
    return [Fraction(number) ** side for number in numbers for side in (1, -1)]


def _chord(low: Fraction, high: Fraction) -> tuple[Fraction, Fraction, Fraction, Fraction]:
    """The ends, the slope and the height at 0 of a line that stays under the logarithm between those ends."""
    left, right = ((enclose(sympy.log(sympy.Rational(end))) or (Fraction(0),))[0] for end in (low, high))
    slope = (right - left) / (high - low)
    return low, high, slope, left - low * slope


# Each stage is tried only when the model breaks nothing in the stages before it.
_RATIOS = [[Fraction(1)], _both_ways(2), _both_ways(2**10), _both_ways(4, 2**20, Fraction(3, 2), 3, 8, 64)]
_LEVELS = [Fraction(1), *_both_ways(2, 4, 16, 2**10)]
_FAR_LEVELS = _both_ways(2**40, 2**200, 2**1200)
_TANGENTS = [Fraction(n) for n in (1, 2**10, 2, 4, 16, 2**20)] + [Fraction(1, 2)]
_KNOTS = [Fraction(n, 4) for n in (1, 2, 3, 4, 5, 8, 16, 64)]
_CHORDS = [_chord(*ends) for ends in itertools.pairwise(_KNOTS)]
_PER_ROUND = 40


@dataclass(frozen=True)
class _Seen:
    """A term as the model has it."""

    term: FormulaPart
    sign: int
    magnitude: fmpq
    size: fmpq


class _Landmark(NamedTuple):
    """A number and its logarithm as the model has them. FLINT's fractions are ten times as fast as Python's."""

    number: Fraction
    value: fmpq
    log: fmpq


class LogLemmas:
    def __init__(self, facts: Facts, *, far: bool = True) -> None:
        self.facts, self.levels = facts, [*_LEVELS, *_FAR_LEVELS] if far else _LEVELS
        # Any number would be sound. This one exceeds every level, so "beyond it" acts as "unbounded".
        self.beyond = 2**1300 if far else 2**12
        numbers = [*self.levels, *_TANGENTS, *itertools.chain(*_RATIOS)]
        self.logs = {number: facts.log_of(number) for number in numbers}
        self.one = facts.term(sympy.S.One)

    def broken_by(self, model: Sequence[Number | fmpq]) -> list[LinearFact]:
        values = [_fast(value) for value in model]

        def at(form: Linear) -> fmpq:
            return sum((_fast(weight) * values[u] for u, weight in form.weights.items()), _fast(form.offset))

        def landmarks(numbers: list[Fraction]) -> list[_Landmark]:
            return [_Landmark(number, _fast(number), at(self.logs[number])) for number in numbers]

        seen = []
        for term in self.facts.terms.values():
            if not term.formula.is_Rational and (value := at(term.value)):
                seen.append(_Seen(term, 1 if value > 0 else -1, abs(value), at(term.size)))
        levels, tangents = landmarks(self.levels), landmarks(_TANGENTS)
        found = [lemma for one in seen for lemma in itertools.islice(self._alone(one, levels, tangents), 2)]
        linked = [one for one in seen if one.term.formula in self.facts.linked]
        for ratios in _RATIOS:
            found += itertools.islice(self._in_pairs(linked, landmarks(ratios)), _PER_ROUND)
            if found:
                break
        return found

    def _alone(self, one: _Seen, levels: list[_Landmark], tangents: list[_Landmark]) -> Iterator[LinearFact]:
        term, premise = one.term, one.term.signed(one.sign)
        for level, value, log in levels:
            if _disagree(one.magnitude, value, one.size, log):
                yield self._order(one, _Seen(self.one, 1, fmpq(1), fmpq(0)), level)
                break
        if term.formula not in self.facts.linked:
            return
        magnitude = term.value * one.sign
        for point, value, log in tangents:
            if one.size > one.magnitude / value + log - 1:
                rule = "log x <= x - 1" if point == 1 else "log x grows more slowly than any power of x"
                tangent = term.size <= magnitude * (1 / point) + self.logs[point] - 1
                yield LinearFact(implies(premise, tangent), f"{rule}, at x = {_rendered(term.formula, one.sign)}")
                break
        for low, high, slope, height in _CHORDS:
            on_it = _fast(low) <= one.magnitude <= _fast(high)
            if on_it and one.size < one.magnitude * _fast(slope) + _fast(height):
                says = f"log x lies above its chords, at x = {_rendered(term.formula, one.sign)}"
                yield LinearFact(
                    implies([magnitude >= low, magnitude <= high], term.size >= magnitude * slope + height), says
                )

    def _in_pairs(self, seen: list[_Seen], ratios: list[_Landmark]) -> Iterator[LinearFact]:
        seen = sorted(seen, key=lambda one: (one.size, one.magnitude))
        scaled = [[(ratio, one.magnitude * value, one.size + log) for ratio, value, log in ratios] for one in seen]
        for distance in range(1, len(seen)):  # neighbours first: the rest often follows from them
            for one, other, multiples in zip(seen[distance:], seen, scaled, strict=False):
                for ratio, magnitude, size in multiples:
                    if _disagree(one.magnitude, magnitude, one.size, size):
                        yield self._order(one, other, ratio)
                        break

    def _order(self, one: _Seen, other: _Seen, ratio: Fraction) -> LinearFact:
        """a - r b and log a - log r - log b have the same sign."""
        premises = [*one.term.signed(one.sign), *other.term.signed(other.sign)]
        values = one.term.value * one.sign - other.term.value * (other.sign * ratio)
        sizes = one.term.size - other.term.size - self.logs[ratio]
        clauses = []
        for sign in ("<", "<=", ">", ">="):
            clauses += implies([*premises, Constraint(values, sign)], Constraint(sizes, sign))
        if other.term is self.one:
            return LinearFact(clauses)
        left, right = one.term.formula * one.sign, other.term.formula * other.sign
        return LinearFact(clauses, Relation(left * ratio.denominator, "<=", right * ratio.numerator))


def _fast(number: Number | fmpq) -> fmpq:
    return fmpq(number.numerator, number.denominator) if type(number) is Fraction else fmpq(number)


def _disagree(a: fmpq, b: fmpq, log_a: fmpq, log_b: fmpq) -> bool:
    return bool((a < b) != (log_a < log_b) or (a == b) != (log_a == log_b))


@functools.lru_cache(maxsize=1024)
def _rendered(formula: sympy.Expr, sign: int) -> str:
    return render(formula * sign)
