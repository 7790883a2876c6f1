"""What ties a value to its size: log is increasing and concave.

There are too many instances to state at once. The prover asks for those that a proposed model breaks.
"""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import sympy
from flint import fmpq

from theory.decide.orders.facts import Facts, LinearFact, Part, enclose
from theory.decide.smt import Text, implies, in_one_order
from theory.formulas.conditions import Relation
from theory.formulas.printing import render


def _both_ways(*numbers: int | fmpq) -> list[fmpq]:
    """FLINT's fractions are ten times as fast as Python's."""
    return [fmpq(number) ** side for number in numbers for side in (1, -1)]


def _in_sympy(number: fmpq) -> sympy.Rational:
    return sympy.Rational(int(number.p), int(number.q))


def _chord(low: fmpq, high: fmpq) -> tuple[fmpq, fmpq, fmpq, fmpq]:
    """The ends, the slope and the height at 0 of a line that stays under the logarithm between those ends."""
    under = ((enclose(sympy.log(_in_sympy(end))) or (0,))[0] for end in (low, high))
    left, right = (fmpq(end.numerator, end.denominator) for end in under)
    slope = (right - left) / (high - low)
    return low, high, slope, left - low * slope


# Each stage is tried only when the model breaks nothing in the stages before it.
_RATIOS = [[fmpq(1)], _both_ways(2), _both_ways(2**10), _both_ways(4, 2**20, fmpq(3, 2), 3, 8, 64)]
_LEVELS = [fmpq(1), *_both_ways(2, 4, 16, 2**10)]
_FAR_LEVELS = _both_ways(2**40, 2**200, 2**1200)
_TANGENTS = [fmpq(n) for n in (1, 2**10, 2, 4, 16, 2**20)] + [fmpq(1, 2)]
_CHORDS = [_chord(*ends) for ends in itertools.pairwise(fmpq(n, 4) for n in (1, 2, 3, 4, 5, 8, 16, 64))]
_PER_ROUND = 40


class _Seen(NamedTuple):
    """A part as the model has it."""

    term: Part
    sign: int
    magnitude: fmpq
    size: fmpq


class LogLemmas:
    def __init__(self, facts: Facts, *, far: bool = True) -> None:
        self.facts = facts
        # Any number would be sound. This one exceeds every level, so "beyond it" acts as "unbounded".
        self.beyond = 2**1300 if far else 2**12
        groups = [[*_LEVELS, *_FAR_LEVELS] if far else _LEVELS, _TANGENTS, *_RATIOS]
        self._landmarks = [[(facts.term(_in_sympy(number)), number) for number in group] for group in groups]

    def broken_by(self, model: Mapping[Text, fmpq]) -> list[LinearFact]:
        seen = []
        for term in self.facts.terms.values():
            if not term.formula.is_Rational and (value := model[term.value]):
                seen.append(_Seen(term, 1 if value > 0 else -1, abs(value), model[term.size]))
        levels, tangents, *stages = ([_Seen(x, 1, value, model[x.size]) for x, value in xs] for xs in self._landmarks)
        found = [lemma for one in seen for lemma in itertools.islice(self._alone(one, levels, tangents), 2)]
        linked = [one for one in seen if one.term.formula in self.facts.linked]
        for ratios in stages:
            found += itertools.islice(_in_pairs(linked, ratios), _PER_ROUND)
            if found:
                break
        return found

    def _alone(self, one: _Seen, levels: list[_Seen], tangents: list[_Seen]) -> Iterator[LinearFact]:
        term, premise, x = one.term, one.term.signed(one.sign), one.term.value * one.sign
        for level in levels:
            if _disagree(one, level.magnitude, level.size):
                yield LinearFact(implies(premise, in_one_order(x, level.magnitude, term.size, level.term.size)))
                break
        if term.formula not in self.facts.linked:
            return
        for point in tangents:
            if one.size > one.magnitude / point.magnitude + point.size - 1:
                rule = "log x <= x - 1" if point.magnitude == 1 else "log x grows more slowly than any power of x"
                tangent = term.size <= x * (1 / point.magnitude) + point.term.size - 1
                yield LinearFact(implies(premise, tangent), f"{rule}, at x = {render(term.formula * one.sign)}")
                break
        for low, high, slope, height in _CHORDS:
            if low <= one.magnitude <= high and one.size < one.magnitude * slope + height:
                says = f"log x lies above its chords, at x = {render(term.formula * one.sign)}"
                yield LinearFact(implies([x >= low, x <= high], term.size >= x * slope + height), says)


def _in_pairs(seen: list[_Seen], ratios: list[_Seen]) -> Iterator[LinearFact]:
    seen = sorted(seen, key=lambda one: (one.size, one.magnitude))
    scaled = [[(ratio, one.magnitude * ratio.magnitude, one.size + ratio.size) for ratio in ratios] for one in seen]
    for distance in range(1, len(seen)):  # neighbours first: the rest often follows from them
        for one, other, multiples in zip(seen[distance:], seen, scaled, strict=False):
            for ratio, magnitude, size in multiples:
                if _disagree(one, magnitude, size):
                    yield _order(one, other, ratio.term)
                    break


def _order(one: _Seen, other: _Seen, ratio: Part) -> LinearFact:
    """|a| compares with r |b| as log |a| does with log r + log |b|."""
    a, b, r = one.term, other.term, ratio.formula
    alike = in_one_order(a.value * one.sign, b.value * other.sign * r, a.size, b.size + ratio.size)
    return LinearFact(
        implies([*a.signed(one.sign), *b.signed(other.sign)], alike),
        lambda: Relation(a.formula * one.sign * r.q, "<=", b.formula * other.sign * r.p),
    )


def _disagree(one: _Seen, magnitude: fmpq, size: fmpq) -> bool:
    return bool((one.magnitude < magnitude) != (one.size < size) or (one.magnitude == magnitude) != (one.size == size))
