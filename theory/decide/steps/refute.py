"""Finds points: one that satisfies the hypotheses, and one that also breaks the claim.

Samples and z3 only propose points. Each is confirmed on the step as it was written, in rigorous arithmetic.
"""

import contextlib
import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import sympy
from flint import arb, ctx

from theory.decide.steps.goals import Goal
from theory.decide.steps.methods.monotonicity import zeros
from theory.decide.steps.samples import Draw, Sampler, draw
from theory.formulas import exact
from theory.formulas.algebra.balls import BallValues, ball
from theory.formulas.algebra.calculus import derivative, is_smooth
from theory.formulas.algebra.functions import by_shape, rebuilt
from theory.formulas.algebra.reading import variable, written
from theory.formulas.algebra.terms import Atom, Term, constant

Point = dict[sympy.Symbol, sympy.Expr]
Sides = tuple[Term, Term]  # the first is claimed to be the larger
_DIGITS = (1, 2, 4, 8, 16, 32, 60, 200, 900)
EXTREME_BITS = 4096
_STARTS, _STEPS = 4, 150


def satisfies(point: Point, conditions: Sequence[sympy.Basic]) -> bool:
    # The solver is told only a symbol's sign and whether it is whole; sympy also knows odd, prime and more.
    if any(sympy.check_assumptions(value, symbol) is not True for symbol, value in point.items() if value.is_Rational):
        return False
    if any(symbol.is_rational or symbol.is_algebraic for symbol, value in point.items() if not value.is_Rational):
        return False
    return all(exact.is_met(condition, point) for condition in conditions)


def point_of(values: Mapping[Atom, Fraction | Term], symbols: Sequence[sympy.Symbol]) -> Point:
    found = (values.get(variable(symbol), Fraction(1)) for symbol in symbols)
    return {s: written(x) if isinstance(x, Term) else sympy.Rational(x) for s, x in zip(symbols, found, strict=True)}


def exactly(sampler: Sampler, draws: Sequence[Draw]) -> Iterator[dict[Atom, Term]]:
    """Exact points ever closer to a sample, the simplest first."""
    for digits in (digits for digits in _DIGITS if digits < ctx.dps):
        with contextlib.suppress(ArithmeticError):
            if (point := _rounded_point(sampler, draws, digits)) is not None:
                yield point


def _rounded_point(sampler: Sampler, draws: Sequence[Draw], digits: int) -> dict[Atom, Term] | None:
    point: dict[Atom, Term] = {}

    def rounding(atom: Atom, value: arb, low: arb | None, high: arb | None) -> arb:
        point[atom] = constant(number := _rounded(value, low, high, digits))
        return ball(number)

    if (values := sampler.place(draws, rounding)) is None:
        return None
    for atom, ends in sampler.slots:
        if atom.kind == "whole":
            point[atom] = constant(round(_moderate(values.known[atom])))
        elif atom not in point:
            solution = next(end.value for end in ends if not end.side)
            point[atom] = rebuilt(solution, point, lambda x, strict: by_shape(x, strict) or BallValues({}).of(x) > 0)
    return point


def _rounded(value: arb, low: arb | None, high: arb | None, digits: int) -> Fraction:
    middle = _moderate(value)
    if ball(simple := middle.limit_denominator(10**4)).overlaps(value):
        return simple
    unit = Fraction(10) ** (math.floor(float(abs(value.mid()).log_base(10))) + 1 - digits)
    near = round(middle / unit) * unit
    return near + unit * (int(low is not None and ball(near) < low) - int(high is not None and ball(near) > high))


def _moderate(value: arb) -> Fraction:
    if not (value.mid() == 0 or arb(10) ** -1000 < abs(value.mid()) < arb(10) ** 1000):
        raise OverflowError
    return exact.fraction(value.mid())


def suspects(sampler: Sampler, claims: Sequence[Sides], *, ties: bool, thorough: bool) -> Iterator[Sequence[Draw]]:
    """Samples at which a claim fails, or ties. If `thorough`, also from minimising its relative margin."""
    samples = sampler.points(300 if thorough else 40)
    for sides in claims:
        ranked = sorted(((_margin(values, sides), draws) for draws, values in samples), key=lambda pair: pair[0])
        failing = sorted((draws for margin, draws in ranked if margin < 0), key=_oddness)
        yield from [*failing[:4], *[draws for margin, draws in ranked if margin == 0][: 8 * ties]]
        if thorough:
            rng = random.Random(0)
            open_ = [pair for pair in ranked if 0 < pair[0] < math.inf]
            ordinary = [pair for pair in open_ if _oddness(pair[1]) < 4]
            for margin, draws in [*open_[:_STARTS], *ordinary[:_STARTS]]:
                yield from _descend(sampler, sides, margin, draws, rng)


def extremes(sampler: Sampler, claims: Sequence[Sides]) -> Iterator[Sequence[Draw]]:
    """Failing samples as close as 1e-800 to a boundary, or as far as 1e800. They need `EXTREME_BITS`."""
    rng = random.Random(0)
    for height in (60, 300, 1850):
        for _ in range(20 * min(len(sampler.slots), 4)):
            draws = [
                Draw(height * rng.choice((-1, 1)), None) if rng.random() < 0.5 else draw(rng) for _ in sampler.slots
            ]
            if (values := sampler.place(draws)) and any(_margin(values, sides) < 0 for sides in claims):
                yield draws
                break


def turning_points(sampler: Sampler, goal: Goal) -> Iterator[dict[Atom, Term]]:
    """A strict inequality may fail only where its margin is least, which no sample hits."""
    starts = [point for draws, _ in sampler.points(3) for point in itertools.islice(exactly(sampler, draws), 1)]
    for atom in (atom for atom in goal.variables if is_smooth(goal.term, atom)):
        with contextlib.suppress(ArithmeticError):
            for zero in zeros(goal, derivative(goal.term, atom), atom):
                yield from (start | {atom: rebuilt(zero, start)} for start in starts)


def _descend(
    sampler: Sampler, sides: Sides, margin: float, draws: list[Draw], rng: random.Random
) -> Iterator[list[Draw]]:
    for _ in range(_STEPS * min(len(draws), 3)):
        scale, moved = math.exp(rng.uniform(-6, 3)), rng.randrange(len(draws))
        trial = [
            x if index != moved and rng.random() < 0.6 else draw(rng) if rng.random() < 0.15 else _nudged(x, scale, rng)
            for index, x in enumerate(draws)
        ]
        if (values := sampler.place(trial)) and (found := _margin(values, sides)) < margin and found:
            margin, draws = found, trial
            if margin < 0:
                yield draws
                return


def _nudged(where: Draw, scale: float, rng: random.Random) -> Draw:
    return where._replace(height=where.height + rng.gauss(0, scale))


def _oddness(draws: Sequence[Draw]) -> float:
    return max((abs(x.height) for x in draws if math.isfinite(x.height)), default=0)


def _margin(values: BallValues, sides: Sides) -> float:
    """Between -1 and 1; zero for a tie, and infinite where nothing is known."""
    larger, smaller = map(values.of, sides)
    if not (gap := larger - smaller).is_finite():
        return math.inf
    if gap.contains(0):
        return 0.0
    return float(gap.mid() / (abs(larger.mid()) + abs(smaller.mid()))) or (1e-300 if gap > 0 else -1e-300)
