"""Integrals, infinite sums and limits.

While searching, each is a ball that very likely holds its value. For a counterexample, each is enclosed rigorously, or
bounded on one side only, so that it refutes in its safe direction alone.
"""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np
from flint import arb, fmpq

from theory.decide.cases.terms import Scope, is_affine, shifted
from theory.decide.cases.values import algebra, spectra
from theory.decide.cases.values.algebra import Array, Value
from theory.decide.cases.values.evaluator import Evaluator
from theory.decide.cases.values.numbers import (
    HALF,
    ONE,
    ZERO,
    Beyond,
    Discard,
    Number,
    TooCostly,
    inverse,
    near,
    sign,
    whole,
)
from theory.decide.cases.values.piecewise import exact_integral
from theory.formulas.structure import COMPARISONS, INFINITY, Node

_TERMS = 200
_PIECES = 1024
_MOST_JUMPS = 12
_NEVER_NEGATIVE = ("exp", "abs", "norm", "indicator", "variance", "cosh", "e", "pi", "factorial", "positive")
_NOT_SMOOTH = ("abs", "max", "min", "positive", "floor", "ceil", "sign", "in", *COMPARISONS)


def plain(x: Number) -> Number:
    if type(x) not in (fmpq, arb):
        raise Discard("an approximate value is not differentiated, nor approximated further")
    return x


def ball(middle: Number, radius: Number) -> arb:
    return arb(near(middle)) + arb(0, 1) * arb(near(radius))


def _is_never_negative(at: Evaluator, formula: Node, variable: str, low: Number | None, scope: Scope) -> bool:
    """By its shape, for every value of the variable from `low` on."""
    if variable not in formula.labels:
        return bool(at.number(formula, scope) >= 0)
    if formula.is_letter:
        return low is not None and bool(low >= 0)
    if formula.kind in _NEVER_NEGATIVE or (formula.kind == "pow" and formula.args[1].label in ("2", "4", "1/2")):
        return True
    parts = formula.args[:1] if formula.kind in ("pow", "mean") else formula.args
    is_monotone = formula.kind in ("add", "mul", "div", "min", "max", "pow", "mean")
    return is_monotone and all(_is_never_negative(at, part, variable, low, scope) for part in parts)


def series(at: Evaluator, formula: Node, scope: Scope) -> Value:
    body, span, wanted = formula.args
    if formula.kind != "sum" or wanted.args:
        raise Discard("it runs over infinitely many indices")
    low, total, terms = whole(at.value(span.args[0], scope)), arb(0), list[fmpq]()
    if _is_log_concave(body, formula.label) and _is_log_concave(body, formula.label, inverted=True):  # it is geometric
        if at.rules.kinds.rank(body):
            return _of_powers(at, body, formula.label, {**scope, formula.label: fmpq(low)})
        first, second = (plain(at.number(body, {**scope, formula.label: fmpq(index)})) for index in (low, low + 1))
        if first != 0 and abs(second) < abs(first):
            return first * first / (first - second)
    for index in range(low, low + _TERMS):
        at.check_work()
        term = plain(at.number(body, {**scope, formula.label: fmpq(index)}))
        total, terms = total + term, [*terms, near(term)]
        if at.sure and len(terms) % 24 == 0 and index > 1 and _is_log_concave(body, formula.label):
            before = at.number(body, {**scope, formula.label: fmpq(index - 1)})
            ratio = arb(0) if term == 0 == before else abs(arb(term) / before)
            if ratio < 0.95 and (rest := abs(term) * ratio / (1 - ratio)) * 10**6 <= abs(total):
                return total + arb(0, 1) * rest.upper()
        if at.sure or len(terms) % 8 or len(terms) < 24:
            continue
        if max(map(abs, terms[-16:])) * 10**9 <= abs(near(total)):
            return ball(total, abs(near(total)) / 10**6)
        if (rest := _power_tail(terms, index)) is not None and abs(rest) * 25 < abs(near(total)):
            return ball(total + rest, abs(rest) / 8 + abs(near(total)) / 10**6)
    if at.sure and _is_never_negative(at, body, formula.label, fmpq(low), scope):
        return Beyond(total, 1)
    raise Discard("an infinite sum converges too slowly to be computed")


def _of_powers(at: Evaluator, term: Node, index: str, first: Scope) -> Value:
    """The sum of c^t M^t between fixed factors is its first term, with (I - c M)^-1 beside the power of M."""
    factors, later = list(term.args if term.kind == "mul" else [term]), {**first, index: first[index] + 1}
    moving = [one for one in factors if index in one.labels]
    powers = [one for one in moving if at.rules.kinds.rank(one)]
    if powers[1:] or any(one.kind != "pow" or not shifted(one.args[1]) for one in powers):
        raise Discard("this series of vectors or matrices is not computed")
    ratio = math.prod(
        (at.number(x, later) * inverse(at.number(x, first)) for x in moving if x not in powers), start=ONE
    )
    values = [at.value(one, first) for one in factors]
    if powers:
        matrix = algebra.square(at.value(powers[0].args[0], first))
        values.insert(factors.index(powers[0]), spectra.geometric_sum(matrix * ratio))
    else:
        values.append(spectra.geometric_sum(algebra.identity(1) * ratio)[0, 0])
    return functools.reduce(algebra.multiply, values)


def _is_log_concave(term: Node, index: str, *, inverted: bool = False) -> bool:
    """By its shape. Then the ratio of its size to that of the term before never rises, which bounds the tail."""
    if index not in term.labels:
        return True
    if term.kind in ("mul", "neg", "div"):
        flips = (term.kind == "div" and place == 1 for place in range(len(term.args)))
        return all(
            _is_log_concave(x, index, inverted=inverted != flip) for x, flip in zip(term.args, flips, strict=True)
        )
    if term.kind == "exp" or (term.kind == "pow" and index not in term.args[0].labels):
        return is_affine(term.args[-1], index)
    if term.kind == "factorial":
        return inverted and is_affine(term.args[0], index)
    is_power = term.kind == "pow" and term.args[0].is_letter and term.args[1].label.isdigit()
    return not inverted and (term.is_letter or is_power)


def _power_tail(terms: list[fmpq], index: int) -> fmpq | None:
    """What the rest adds up to, if the terms keep falling like one power of the index."""
    if index < 16 or not all(x > 0 for x in terms[-9:]):
        return None
    earlier, later = (
        math.log(float(arb(terms[-5 - back] / terms[-1 - back]))) / math.log((index - back) / (index - back - 4))
        for back in (4, 0)
    )
    if not 1.2 < later < 50 or abs(later - earlier) > (later - 1) / 40:
        return None
    return terms[-1] * near(arb(index / (later - 1) - 0.5))


def limit(at: Evaluator, formula: Node, scope: Scope) -> Value:
    """From two points far along the way. That proves nothing, so a limit is never refuted."""
    body, point = formula.args
    if at.sure:
        raise Discard("a limit cannot be enclosed")
    distances = (fmpq(10) ** (power if point == INFINITY else -power) for power in (4, 6))
    far, further = (plain(at.number(body, {**scope, formula.label: x})) for x in distances)
    return ball(further, abs(near(further - far)) + fmpq(1, 10**9))


def integral(at: Evaluator, formula: Node, scope: Scope) -> Value:
    body, *ends = formula.args
    low, high = (None if any(end.find("inf")) else plain(at.number(end, scope)) for end in ends)
    if ends[0] == INFINITY or ends[1] == -INFINITY:
        raise Discard("the limits of an integral are not understood")

    def height(x: Number) -> Value:
        at.check_work()
        found = at.value(body, {**scope, formula.label: x})
        return _each(plain, found if isinstance(found, Array) else algebra.scalar(found))

    if (found := exact_integral(at, formula, scope, height, low, high)) is not None:
        return found
    if at.sure:
        return _enclosure(at, height, low, high, is_positive=_is_never_negative(at, body, formula.label, low, scope))
    has_steps = any(map(at.rules.is_stepped, body.find("call")))
    is_plain = low is not None and high is not None and not (has_steps or any(body.find(*_NOT_SMOOTH)))
    if is_plain and (found := _of_polynomial(height, low, high)) is not None:
        return found
    jumps = _jumps(at, height, low, high) if has_steps or any(body.find("in", *COMPARISONS)) else []
    if low is None and high is None and any(body.find("abs")):
        jumps = sorted({*jumps, ZERO})
    return sum(_estimate(height, *piece) for piece in itertools.pairwise([low, *jumps, high]))


def _each(compute: Callable[..., Number], *values: Value) -> Value:
    return np.frompyfunc(compute, len(values), 1)(*values) if isinstance(values[0], Array) else compute(*values)


def _enclosure(
    at: Evaluator, height: Callable[[Number], Value], low: Number | None, high: Number | None, *, is_positive: bool
) -> Value:
    is_whole = low is not None and high is not None
    start = low if low is not None else (high if high is not None else 16 * ONE) - 32
    length, before = (high if high is not None else start + 32) - start, at.work
    total = height(start + length * fmpq(17, 37)) * arb(0)
    count = max(16, min(_PIECES, at.most_work // (8 * (at.work - before))))
    width = length * fmpq(1, count)
    for piece in range(count):
        try:
            found = height(arb(start + piece * width).union(arb(start + (piece + 1) * width))) * arb(width)
        except TooCostly:
            raise
        except Discard:
            found = arb.nan()
        if all(entry.is_finite() for entry in algebra.entries(found)):
            total = total + found
        else:
            is_whole = False
    if is_whole or (is_positive and width > 0 and not isinstance(total, Array)):
        return total if is_whole else Beyond(total, 1)
    raise Discard("an integral could not be enclosed")


def _of_polynomial(height: Callable[[Number], Value], low: Number, high: Number) -> Value | None:
    """By a rule of five points, if one of three gives exactly the same."""
    a, b, c, d, e = (height(low + (high - low) * fmpq(k, 10)) for k in (1, 3, 5, 7, 9))
    fine = ((a + e) * fmpq(275) + (b + d) * fmpq(100) + c * fmpq(402)) * fmpq(1, 1152)
    coarse = ((a + e) * fmpq(25) + c * fmpq(46)) * fmpq(1, 96)
    is_exact = all(abs(arb(x)) < 1e-30 for x in algebra.entries(fine - coarse))
    return fine * (high - low) if is_exact else None


def _points(low: Number | None, high: Number | None) -> list[tuple[Number, Number]]:
    """Those of the double exponential rule, with their weights."""
    found = []
    for step in range(-24, 25):
        inner, speed = math.sinh(step / 8) * math.pi / 2, math.cosh(step / 8) * math.pi / 16
        if low is not None and high is not None:
            share = arb(1) / (1 + arb(-2 * inner).exp())
            found.append((low + (high - low) * share, (high - low) * 2 * share * (1 - share) * speed))
        elif low is None and high is None:
            found.append((arb(2 * math.sinh(step / 8)), arb(math.cosh(step / 8) / 4)))  # for tails that fall fast
        else:
            distance = arb(math.exp(inner))
            found.append((low + distance if low is not None else high - distance, distance * speed))
    return found


def _jumps(at: Evaluator, height: Callable[[Number], Value], low: Number | None, high: Number | None) -> list[fmpq]:
    """Where a comparison inside it changes, by bisection."""

    def turns(x: fmpq) -> list[int]:
        return list(map(sign, at.edges_in(lambda: height(x))))

    points = sorted(near(x) for x, _ in _points(low, high)[::2])
    pending = list(itertools.pairwise((x, turns(x)) for x in points))
    found: list[fmpq] = []
    while pending:
        (a, first), (b, last) = pending.pop()
        if first != last and b - a < (1 + abs(a)) / 10**6:
            found.append(a)
        elif first != last:
            middle = ((a + b) * HALF, turns((a + b) * HALF))
            pending += [((a, first), middle), (middle, (b, last))]
        if len(found) > _MOST_JUMPS:
            raise TooCostly
    return sorted(found)


def _estimate(height: Callable[[Number], Value], low: Number | None, high: Number | None) -> Value:
    """The change from half as many points stands for its error."""
    terms = [height(x) * weight for x, weight in _points(low, high)]
    total, coarse = sum(terms), 2 * sum(terms[::2])
    error = 3 * abs(total - coarse) + 8 * (abs(terms[0]) + abs(terms[-1])) + sum(map(abs, terms)) / 10**5
    return _each(ball, total, error)
