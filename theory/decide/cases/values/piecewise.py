"""The exact integral of what is a polynomial between finitely many jumps."""

import functools
import math
from collections.abc import Callable, Mapping
from contextlib import suppress

from flint import fmpq, fmpq_mat

from theory.decide.cases.terms import Scope, family_of, places_of
from theory.decide.cases.values import algebra
from theory.decide.cases.values.algebra import Value
from theory.decide.cases.values.evaluator import Evaluator
from theory.decide.cases.values.numbers import ONE, ZERO, Discard, Number, TooCostly, whole
from theory.formulas.structure import BINDERS, COMPARISONS, TRUE, Node

_HIGHEST_DEGREE, _MOST_PIECES = 12, 40
Height = Callable[[Number], Value]


class _Inexact(Exception):
    """A jump lies at an irrational point."""


def exact_integral(
    at: Evaluator, integral: Node, scope: Scope, height: Height, low: Number | None, high: Number | None
) -> Value | None:
    """None if it is of another kind. An end of None is infinite."""
    if not all(end is None or type(end) is fmpq for end in (low, high)):
        return None
    if low is not None and high is not None and high < low:
        backward = exact_integral(at, integral, scope, height, high, low)
        return None if backward is None else algebra.negative(backward)
    first = height(_points(low, high, 1)[0])  # which also draws its functions
    if (degree := _degree(at, integral.args[0], scope, {integral.label: 1})) > _HIGHEST_DEGREE:
        return None
    with suppress(_Inexact):
        pieces = _pieces(at, height, low, high)
        if not pieces[1:] and any(map(at.rules.is_stepped, integral.args[0].find("call"))) and low != high:
            raise Discard("its functions are constant over the range of an integral")
        return sum((_of_polynomial(height, *piece, int(degree) + 1) for piece in pieces), first * ZERO)
    return None


def _degree(at: Evaluator, formula: Node, scope: Scope, letters: Mapping[str, float]) -> float:
    """Between jumps, by its shape. `letters` has the degree of each variable that is bound within the integral."""
    if not any(letters.get(label) for label in formula.labels):
        return 0
    if formula.is_letter:
        return letters[formula.label]
    if formula.kind in ("call", "gradient"):
        return _of_call(at, formula.args[0] if formula.kind == "gradient" else formula, scope, letters)
    inner = {**letters, formula.label: 0} if formula.kind in BINDERS else letters
    first, *others = below = [_degree(at, part, scope, inner) for part in formula.args]
    if formula.kind in (*COMPARISONS, "in"):  # each jump is then the root of a line
        return 0 if max(below) <= 1 and not any(formula.find("integers", "floor", "ceil")) else math.inf
    if formula.kind in ("interval", "add", "neg", "transpose", "trace"):
        return max(below)
    if formula.kind in ("mul", "inner"):
        return sum(below)
    if formula.kind == "integral" or any(others):
        return math.inf
    if formula.kind == "pow" and first and letters.keys().isdisjoint(formula.args[1].labels):
        with suppress(Discard):
            return first * exponent if (exponent := whole(at.value(formula.args[1], scope))) > 0 else math.inf
    is_linear = formula.kind in ("div", "sum") or (formula.kind == "mean" and formula.args[1] == TRUE)
    return first if is_linear or not first else math.inf


def _of_call(at: Evaluator, call: Node, scope: Scope, letters: Mapping[str, float]) -> float:
    degrees = [_degree(at, place, scope, letters) for place in places_of(call)]
    if not (definitions := at.rules.definitions.get(family_of(call))):
        if at.rules.is_stepped(call):
            return 0 if max(degrees) <= 1 else math.inf
        return 2 * max(degrees) if at.is_quadratic(call) or not any(degrees) else math.inf
    (only, *others), parameters = definitions, places_of(definitions[0].subject)
    if others or only.lag or only.rule.guard != TRUE or not all(one.is_letter for one in parameters):
        return math.inf
    own = {one.label: degree for one, degree in zip(parameters, degrees, strict=True)}
    return _degree(at, only.value, {}, own)


def _points(low: fmpq | None, high: fmpq | None, count: int) -> list[fmpq]:
    """Evenly spaced, and inside."""
    start = low if low is not None else (high if high is not None else ONE) - 1
    width = (high if high is not None else start + 1) - start
    return [start + width * fmpq(place, count + 1) for place in range(1, count + 1)]


def _pieces(
    at: Evaluator, height: Height, low: fmpq | None, high: fmpq | None
) -> list[tuple[fmpq | None, fmpq | None]]:
    pending, found = [(low, high)], []
    while pending:
        start, end = pending.pop()
        if (jump := _jump(at, height, start, end)) is None:
            found.append((start, end))
        else:
            pending += [(start, jump), (jump, end)]
        if len(found) + len(pending) > _MOST_PIECES:
            raise TooCostly
    return found


def _jump(at: Evaluator, height: Height, low: fmpq | None, high: fmpq | None) -> fmpq | None:
    """Two points make the same comparisons, up to the first that changes between them."""
    a, b = _points(low, high, 2)
    for here, there in zip(*(at.edges_in(functools.partial(height, x)) for x in (a, b)), strict=False):
        if type(here) is not fmpq or type(there) is not fmpq:
            if str(here) != str(there):
                raise _Inexact
        elif here != there:
            root = a + (b - a) * here / (here - there)
            if (low is None or low < root) and (high is None or root < high):
                return root
    return None


def _of_polynomial(height: Height, low: fmpq | None, high: fmpq | None, count: int) -> Value:
    heights = [height(x) for x in _points(low, high, count)]
    if low is not None and high is not None:
        return sum(value * weight for value, weight in zip(heights, _weights(count), strict=True)) * (high - low)
    if not all(entry == 0 for value in heights for entry in algebra.entries(value)):
        raise Discard("an integral is infinite")
    return heights[0]


@functools.cache
def _weights(count: int) -> list[fmpq]:
    """Those with which so many points of the unit interval integrate each lower power."""
    powers = fmpq_mat([[x**power for x in _points(ZERO, ONE, count)] for power in range(count)])
    return list(powers.solve(fmpq_mat([[fmpq(1, power + 1)] for power in range(count)])).entries())
