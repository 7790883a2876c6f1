"""Bounds in which a hidden constant matters, such as d^O(k) and poly(d).

A claim must hold for every constant hidden on its left, with some constants on its right. Each is written out as a
multiplier, so that what is asked of the prover is an ordinary question.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.answers import Answer
from theory.decide.orders.decide import bounded
from theory.decide.orders.monotone import decide_monotone
from theory.decide.region import Region
from theory.formulas.conditions import Range, formulas_of
from theory.formulas.hidden import hidden_terms, is_hidden
from theory.formulas.inert import plug_in
from theory.formulas.printing import render
from theory.formulas.reading import arithmetic

_ONE = sympy.S.One


@dataclass(frozen=True)
class Multiplier:
    symbol: Expr
    kind: str  # "O": from 0 to a constant. "Omega": from a constant up. "Theta": between two. "poly": an exponent.
    trend: int | None  # whether the formula rises (1) or falls (-1) with it


@dataclass(frozen=True)
class WrittenOut:
    formula: Expr
    multipliers: tuple[Multiplier, ...]

    def at(self, value: Callable[[Multiplier], Expr]) -> Expr:
        return arithmetic.substitute(self.formula, {m.symbol: value(m) for m in self.multipliers})


def written_out(formula: Expr, region: Region) -> WrittenOut:
    """Raises `ValueError` for a term whose meaning is not settled."""
    kinds: dict[Expr, str] = {}
    formula = formula.replace(lambda p: p.is_Pow and _is_any_power(p.exp), lambda p: _as_poly(p, region))
    while terms := hidden_terms(formula):
        term, symbol = terms[0], sympy.Symbol(f"_{len(kinds)}", positive=True)
        if term.name.endswith("tilde"):
            raise ValueError(f"{render(term)} hides unstated logarithms in a place where they matter")
        kinds[symbol] = term.name
        value = _base(term, region) ** symbol if term.name == "poly" else symbol * term.args[0]
        formula = plug_in(formula, {term: value})
    wide = region.over(*(Range(symbol, sympy.S.Zero) for symbol in kinds))

    def trend(symbol: Expr) -> int | None:
        ways = (way for way in (1, -1) if wide.run(decide_monotone, formula, symbol, way, wide, {}).status == "holds")
        return next(ways, None)

    return WrittenOut(formula, tuple(Multiplier(symbol, kind, trend(symbol)) for symbol, kind in kinds.items()))


def decide(f: Expr, g: Expr, chosen: int, region: Region) -> Answer:
    """Is f = O(g) for some constants in side `chosen` (0 or 1), whatever those of the other side are?"""
    if f == g:
        return Answer("holds", argument=("both sides are the same",))
    try:
        sides = written_out(f, region), written_out(g, region)
    except ValueError as error:
        return Answer("unknown", reason=str(error))
    contest = _Contest(sides[chosen], sides[1 - chosen], 1 if chosen else -1, region)
    for attempt in (contest.proof, contest.refutation):
        with suppress(ValueError):  # a multiplier left a side undefined, or too large
            if answer := attempt():
                return answer
    return Answer("unknown", reason="no choice of the hidden constants gave a proof, nor was every choice refuted")


@dataclass(frozen=True)
class _Contest:
    ours: WrittenOut  # whose constants may be chosen
    theirs: WrittenOut
    wants: int  # whether the claim wants our side large (1) or small (-1)
    region: Region

    def proof(self) -> Answer | None:
        """Their multipliers at their worst, with one constant c, and ours at a large multiple of c or its inverse."""
        if any(m.trend is None or (m.kind == "Omega" and m.trend == self.wants) for m in self.theirs.multipliers):
            return None
        c = self.fresh("c") if self.theirs.multipliers else _ONE
        theirs = self.theirs.at(lambda m: _extreme(m, self.wants, c))
        region = self.region
        fixed = sympy.Add(1, *(v for v in region.constants if v in region.ranges and self.theirs.formula.has(v)))
        if c != 1:
            region = replace(region.over(Range(c, _ONE, low_open=False)), constants=region.constants | {c})
        for size in dict.fromkeys((c, self.large() * c, self.large() * c * fixed)) if self.ours.multipliers else (c,):
            ours = self.ours.at(lambda m: _extreme(m, self.wants, size, zero_for=("O",)))  # noqa: B023
            f, g = (theirs, ours)[:: self.wants]
            if (answer := bounded(f, g, region)).status == "holds":
                whatever = "" if c == 1 else f", for any constant {c}"
                lead = f"with the hidden constants written out{whatever}: {render(f)} = O({render(g)})"
                return replace(answer, argument=(lead, *answer.argument))
        return None

    def refutation(self) -> Answer | None:
        """One choice of theirs must defeat ours even as ours improves without limit along the path."""
        if any(m.trend is None or (m.kind == "Omega" and m.trend == self.wants) for m in self.ours.multipliers):
            return None
        w = self.fresh("c")
        ours = self.ours.at(lambda m: _extreme(m, self.wants, w))
        for size in dict.fromkeys((_ONE, self.large())) if self.theirs.multipliers else (_ONE,):
            theirs = self.theirs.at(lambda m: _extreme(m, self.wants, size, zero_for=()))  # noqa: B023
            f, g = (theirs, ours)[:: self.wants]
            if ours.has(w):  # min(f/g, w) is unbounded only if w is too, and then w outgrows every constant
                region = self.region.over(Range(w, sympy.Integer(2), low_open=False))
                answer = bounded(sympy.Min(f / g, w, evaluate=False), _ONE, region)
            else:
                answer = bounded(f, g, self.region)
            if answer.status == "fails":
                reason = f"with the hidden constants written out, {render(f)} outgrows {render(g)}"
                if ours.has(w):
                    return replace(answer, reason=f"{reason}, even though {w} grows as well", values=(), notes=())
                return replace(answer, reason=reason, notes=())
        return None

    def large(self) -> Expr:
        """A multiplier that outweighs the numbers in the question."""
        numbers = sympy.Tuple(self.ours.formula, self.theirs.formula, *formulas_of(self.region.relations)).atoms(
            sympy.Rational
        )
        heights = {2, *(max(abs(number.p), number.q) for number in numbers)}
        return sympy.Integer(min(2 * math.prod(heights), max(200, 2 * max(heights)), 5000))

    def fresh(self, name: str) -> Expr:
        taken = {variable.name for variable in self.region.ranges}
        names = (name + "'" * primes for primes in range(len(taken) + 1))
        return sympy.Symbol(next(name for name in names if name not in taken), positive=True)


def _extreme(multiplier: Multiplier, way: int, size: Expr, zero_for: tuple[str, ...] = ("O", "poly")) -> Expr:
    """The multiplier within `size` that moves its formula furthest this way."""
    if (multiplier.trend or 1) == way:
        return size
    return sympy.S.Zero if multiplier.kind in zero_for else 1 / size


def _is_any_power(exponent: Expr) -> bool:
    return is_hidden(exponent) and exponent.name == "O" and bool(exponent.args[0].is_number)


def _as_poly(power: Expr, region: Region) -> Expr:
    """x^O(1) is (2 + x)^O(1) if x stays away from 0, and the second grows with its exponent even where x < 1."""
    away = not hidden_terms(power.base) and bounded(_ONE, power.base, region).status == "holds"
    return (2 + power.base) ** power.exp if away else power


def _base(poly: Expr, region: Region) -> Expr:
    """poly(x, y) is a power of 2 + x + y, but poly(eps) is a power of eps."""
    large = [bounded(_ONE, part, region).status == "holds" for part in poly.args]
    if all(large):
        return sympy.Add(2, *poly.args)
    if not any(large) and all(bounded(part, _ONE, region).status == "holds" for part in poly.args):
        return sympy.Mul(*poly.args)
    raise ValueError(f"{render(poly)} needs arguments that are all large or all small; write 1/eps for a small eps")
