"""Expectations, entropies and divergences, as exact sums over finitely many outcomes."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from flint import fmpq

from theory.decide.cases.terms import Scope
from theory.decide.cases.values import algebra, numbers
from theory.decide.cases.values.algebra import Array, Value, array
from theory.decide.cases.values.evaluator import Coin, Evaluator
from theory.decide.cases.values.numbers import HALF, ONE, ZERO, Discard, sign, whole
from theory.formulas.structure import COMPARISONS, Node

_MOST_OUTCOMES = 40
# The square of a distance from the centre, and its chance on each side. The first five moments are then the law's.
_STAND_INS = {"normal": (fmpq(3), fmpq(1, 6)), "laplace": (fmpq(12), fmpq(1, 12)), "uniform": (fmpq(3, 5), fmpq(5, 18))}


def _kept(at: Evaluator, average: Node, scope: Scope) -> Callable[[Coin], bool] | None:
    """Which coins the expectation leaves as they are: those of the past, or those that its subscript does not name."""
    body, given, *over = average.args
    if given.kind == "history":
        last = whole(at.value(given.args[0], scope))
        return lambda coin: len(coin) > 1 and isinstance(coin[1], int) and coin[1] <= last
    labels = [one.label for one in over]
    tossed: list[Coin] = []
    for one in (one for one in over if at.rules.is_random(one.label)):
        is_single = labels.count(one.label) == 1 and one in body.names and one.labels <= body.labels
        tossed.append((one.label, *(whole(at.value(index, scope)) for index in one.args if is_single)))
    return (lambda coin: not any(coin[: len(one)] == one for one in tossed)) if tossed else None


def _weighted(at: Evaluator, average: Node, scope: Scope) -> list[tuple[fmpq, Value]]:
    """The values of the body with their probabilities, given what follows the bar."""
    (body, given), kept = average.args[:2], _kept(at, average, scope)
    if given.kind == "history" or not given.args:
        return at.outcomes(lambda: at.value(body, scope), kept)
    wanted = [ONE if _is_event(at, one) else at.value(one, scope) for one in given.args]

    def agreeing() -> Value | None:
        gaps = (algebra.add(at.value(one, scope), -x) for one, x in zip(given.args, wanted, strict=True))
        return None if any(sign(x) for gap in gaps for x in algebra.entries(gap)) else at.value(body, scope)

    return _conditioned(at.outcomes(agreeing, kept))


def _conditioned(outcomes: list[tuple[fmpq, Value | None]]) -> list[tuple[fmpq, Value]]:
    """On those that have a value."""
    found = [(weight, value) for weight, value in outcomes if value is not None]
    scale = numbers.inverse(sum((weight for weight, _ in found), ZERO))
    return [(weight * scale, value) for weight, value in found]


def _is_event(at: Evaluator, formula: Node) -> bool:
    is_statement = formula.kind in (*COMPARISONS, "in", "and", "or", "not", "any", "all")
    return is_statement or (formula.kind == "name" and "event" in at.rules.traits.get(formula.label, ()))


def _average(weighted: list[tuple[fmpq, Value]]) -> Value:
    return functools.reduce(algebra.add, (algebra.multiply(value, weight) for weight, value in weighted))


def mean(at: Evaluator, formula: Node, scope: Scope) -> Value:
    return _average(_weighted(at, formula, scope))


def variance(at: Evaluator, formula: Node, scope: Scope) -> Value:
    """Of a vector, it is the matrix of covariances."""
    found = _weighted(at, formula, scope)
    centre = algebra.negative(_average(found))
    gaps = [(weight, algebra.add(value, centre)) for weight, value in found]
    return _average([(weight, algebra.multiply(gap, algebra.transpose(gap))) for weight, gap in gaps])


def entropy(at: Evaluator, formula: Node, scope: Scope) -> Value:
    """Given the variables after the bar, and within the events there."""
    events = [one for one in formula.args[1].args if _is_event(at, one)]

    def values() -> list[tuple[fmpq, ...]] | None:
        if not all(at.value(one, scope) for one in events):
            return None
        found = [tuple(x for one in part.args for x in algebra.entries(at.value(one, scope))) for part in formula.args]
        if any(type(x) is not fmpq for part in found for x in part):
            raise Discard("two values are too close to tell apart")
        return found

    joint, given = defaultdict[Hashable, Any](int), defaultdict[Hashable, Any](int)
    for weight, (what, known) in _conditioned(at.outcomes(values)):
        joint[what, known] += weight
        given[known] += weight
    return sum((p * numbers.log(p) for p in given.values()), ZERO) - sum(p * numbers.log(p) for p in joint.values())


def _require_law(chances: list[Value]) -> list[Value]:
    if any(x < 0 for x in chances) or abs(numbers.near(sum(chances) - 1)) > fmpq(1, 10**20):
        raise Discard("it takes for a distribution what is none")
    return chances


def divergence(at: Evaluator, formula: Node, scope: Scope) -> Value:
    """Of two probability vectors, or of two coins with these biases."""
    laws = [at.value(one, scope) for one in formula.args[:2]]
    p, q = (_require_law(algebra.entries(law) if isinstance(law, Array) else [law, 1 - law]) for law in laws)
    if len(p) != len(q):
        raise Discard("it takes a divergence of laws on different sets")
    pairs = [(a, b) for a, b in zip(p, q, strict=True) if formula.kind == "tv" or a != 0]
    if formula.kind == "tv":
        return sum(numbers.absolute(a - b) for a, b in pairs) * HALF
    if formula.kind == "kl":
        return sum(a * numbers.log(a * numbers.inverse(b)) for a, b in pairs)
    order = at.number(formula.args[2], scope)
    total = sum(numbers.power(a, order) * numbers.power(b, 1 - order) for a, b in pairs)
    return numbers.log(total) * numbers.inverse(order - 1)


def copies(law: Value, count: Value) -> Value:
    """The law of so many independent draws."""
    chances = algebra.entries(law)
    if not 0 < whole(count) < 7 or len(chances) ** whole(count) > 2 * _MOST_OUTCOMES:
        raise numbers.TooCostly
    return array(math.prod(draws, start=ONE) for draws in itertools.product(chances, repeat=whole(count)))


def centred(values: list[Value], law: list[fmpq], centre: Value) -> list[Value]:
    """Values like these with this mean. Numbers only move toward it, and so keep to their bounds."""
    gaps = [algebra.add(value, algebra.negative(centre)) for value in values]
    if isinstance(gaps[0], Array):
        drift = _average(list(zip(law, gaps, strict=True)))
        return [algebra.add(centre, gap - drift) for gap in gaps]
    if len({sign(gap) for gap in gaps} - {0}) == 1:  # one must lie on the other side
        gaps[0] = -gaps[0] if sign(gaps[0]) else -next(filter(sign, gaps))
    pulls = {
        side: sum(p * gap * side for p, gap in zip(law, gaps, strict=True) if sign(gap) == side) for side in (1, -1)
    }
    least = numbers.smaller(pulls[1] + ZERO, pulls[-1] + ZERO)
    return [centre + gap * least / pulls[sign(gap)] if sign(gap) else centre for gap in gaps]


def spread(values: list[Value], law: list[fmpq], centre: Value, square: Value) -> list[Value]:
    """Numbers with this mean, stretched until their squares have the mean `square`."""
    now = sum(p * (value - centre) * (value - centre) for p, value in zip(law, values, strict=True))
    factor = numbers.power((square - centre * centre) * numbers.inverse(now), HALF)
    return [centre + (value - centre) * factor for value in values]


def drawn(at: Evaluator, law: Node, scope: Scope, coin: Coin, size: int | None = None) -> Value:
    """A number from a named law, or a vector of this size."""
    if law.label == "uniform" and law.args[0].kind == "power":
        law = law.having(law.args[0].args[0])

    def toss(*place: int) -> Value:
        values, chances = _outcomes(at, law, scope)
        return values[at.tossed((*coin, *place), lambda: _require_law(chances))]

    found = toss() if size is None else array(map(toss, range(1, size + 1)))
    if law.label not in ("normal", "laplace"):
        return found
    centre, scale = (at.value(parameter, scope) for parameter in law.args)
    return algebra.add(centre, algebra.multiply(algebra.power(scale, HALF) if law.label == "normal" else scale, found))


def _outcomes(at: Evaluator, law: Node, scope: Scope) -> tuple[list[Value], list[Value]]:
    if law.label == "index":
        chances = algebra.entries(at.value(law.args[0], scope))
        return list(map(fmpq, range(1, len(chances) + 1))), chances
    if law.label in ("bernoulli", "binomial"):
        count = whole(at.value(law.args[0], scope)) if law.args[1:] else 1
        values, p = _between(0, count), at.number(law.args[-1], scope)
        return values, [
            math.comb(count, int(k)) * numbers.power(p, k) * numbers.power(1 - p, count - k) for k in values
        ]
    if law.label == "uniform" and law.args[0].kind in ("finite", "integers"):
        values = [at.value(one, scope) for one in law.args[0].args]
        values = _between(*map(whole, values)) if law.args[0].kind == "integers" else values
        return values, [fmpq(1, len(values))] * len(values)
    square, chance = _STAND_INS[law.label]
    values = [numbers.power(square, HALF) * side for side in (-1, 0, 1)]
    if law.label == "uniform":
        if law.args[0].kind != "interval":
            raise Discard("this uniform law is not computed")
        low, high = (at.number(end, scope) for end in law.args[0].args)
        values = [(low + high + (high - low) * x) * HALF for x in values]
    return values, [chance, 1 - 2 * chance, chance]


def _between(low: int, high: int) -> list[fmpq]:
    if not 0 <= high - low < _MOST_OUTCOMES:
        raise numbers.TooCostly
    return list(map(fmpq, range(low, high + 1)))
