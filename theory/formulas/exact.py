"""Values of sympy formulas that can be relied on: fractions where possible, and otherwise Arb's rigorous balls.

sympy's own numerics estimate their error, and are sometimes wrong. Nothing that decides an answer may use them.
"""

import functools
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

import sympy
from flint import arb, ctx, fmpq, fmpz

from theory.formulas.algebra.reading import as_a_sum, decimal, vanishes
from theory.formulas.algebra.terms import Undefined

T = TypeVar("T")
Number = Any  # an fmpq, or an arb that contains the value
Point = Mapping[Any, Any]  # each symbol's value as a Fraction or a sympy constant, and each function's as a callable

_PRECISIONS = (64, 256, 1024, 4096)
_MOST_BITS = 100_000  # of a fraction; a larger one becomes a ball
_MOST_TERMS = 5_000
_SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
_SMOOTH = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")
_METHODS = {getattr(sympy, name): name for name in (*_SMOOTH, "erf", "erfc", "gamma")} | {sympy.loggamma: "lgamma"}
_CONSTANTS = {sympy.E: arb.const_e, sympy.pi: arb.pi, sympy.EulerGamma: arb.const_euler}


class _Unsure(Exception):
    """More digits might tell."""


class _TooLong(_Unsure, ValueError):
    """A sum has too many terms."""


def value(
    formula: sympy.Expr,
    point: Point,
    bits: int,
    *,
    fraction_bits: int = 256,
    terms: int = _MOST_TERMS,
    total: bool = False,
) -> Number:
    """A fraction while powers stay within `fraction_bits`, and otherwise a ball of this precision, or NaN.

    Raises `ValueError` if its sums have more than so many terms. `total` vouches that every part is defined, so
    that a sum whose weight is zero can be skipped.
    """
    try:
        with ctx.workprec(bits):
            return _Evaluation(point, fraction_bits=fraction_bits, terms=terms, total=total).value(formula)
    except _TooLong:
        raise
    except (_Unsure, Undefined):
        return arb.nan()


def as_float(formula: sympy.Expr, point: Point) -> float:
    """Infinite if it is too large, and NaN if it is undefined or cannot be told."""

    def accurately(at: _Evaluation) -> float:
        ball = arb(at.value(formula))
        if not (ball.rel_accuracy_bits() > 53 or ball.rad() < 1e-300):
            raise _Unsure
        return float(ball)

    with suppress(Undefined):
        if (found := _with_enough_digits(accurately, point)) is not None:
            return found
    return math.nan


def sign(formula: sympy.Expr, point: Point | None = None) -> int | None:
    """None if it cannot be told. Zero comes only from exact arithmetic or from algebra."""
    return _with_enough_digits(lambda at: at.sign(formula), point)


def order(left: sympy.Expr, right: sympy.Expr, point: Point | None = None) -> int | None:
    """The sign of left - right. Either may be infinite."""
    heights = [(side is sympy.oo) - (side is -sympy.oo) for side in (left, right)]
    if any(heights):
        return (heights[0] > heights[1]) - (heights[0] < heights[1])
    return sign(_difference(left, right), point)


def truth(condition: sympy.Basic, point: Point | None = None) -> bool | None:
    """None if it cannot be told. Raises `Undefined` if the answer depends on a term that has no value."""
    return _with_enough_digits(lambda at: at.truth(condition), point)


def is_met(condition: sympy.Basic, point: Point) -> bool:
    """Is it certainly defined and true?"""
    with suppress(Undefined):
        return truth(condition, point) is True
    return False


def rational(constant: sympy.Expr, point: Point | None = None) -> Fraction | None:
    """The value, if exact arithmetic reaches it."""
    value = _with_enough_digits(lambda at: at.value(constant), point)
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else None


def enclosure(constant: sympy.Expr, bits: int, point: Point | None = None) -> tuple[Fraction, Fraction] | None:
    """Fractions of about that many bits, strictly on either side of a constant that is neither extreme nor zero."""

    def ends(at: _Evaluation) -> tuple[Fraction, Fraction] | None:
        ball = arb(at.value(constant))
        if ball.rel_accuracy_bits() < bits + 4:
            raise _Unsure
        return around(ball, bits) if 1e-300 < abs(ball) < 1e300 else None

    return _with_enough_digits(ends, point)


def around(ball: arb, bits: int) -> tuple[Fraction, Fraction]:
    """Short fractions strictly on either side of a ball of moderate size."""
    low, high = (fraction(end) for end in (ball.lower(), ball.upper()))
    step = Fraction(2) ** (math.frexp(float(max(-low, high)))[1] - bits)
    return (math.ceil(low / step) - 1) * step, (math.floor(high / step) + 1) * step


def fraction(exact: arb) -> Fraction:
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def meant(number: Any) -> Fraction:
    """The fraction that a float stands for: the decimal that it prints as, or 1/3 for 0.3333333333333333."""
    if isinstance(number, int | Fraction):
        return Fraction(number)
    simple = Fraction(float(number)).limit_denominator(10**6)
    return simple if float(simple) == float(number) else Fraction(repr(float(number)))


def _with_enough_digits(ask: Callable[["_Evaluation"], T], point: Point | None) -> T | None:
    for bits in _PRECISIONS:
        try:
            with ctx.workprec(bits):
                return ask(_Evaluation(point or {}, last=bits == _PRECISIONS[-1]))
        except _Unsure:
            continue
    return None


def _difference(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
    return sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)


class _Evaluation:
    def __init__(
        self,
        point: Point,
        *,
        last: bool = False,
        fraction_bits: int = _MOST_BITS,
        terms: int = _MOST_TERMS,
        total: bool = False,
    ) -> None:
        self._point, self._last, self._fraction_bits = dict(point), last, fraction_bits
        self._terms, self._most_terms, self._total = 0, terms, total
        self._known: dict[Any, Number] = {}  # within a sum, its index and the parts that do not depend on that

    def truth(self, node: Any) -> bool:
        if node is sympy.true or node is sympy.false:
            return bool(node)
        if node.is_Relational:
            finite = [side for side in node.args if side is not sympy.oo and side is not -sympy.oo]
            if len(finite) == 2:
                return self.sign(_difference(*finite)) in _SIGNS[node.rel_op]
            for side in finite:  # it may be undefined, or a sum that diverges
                self.value(side)
            return order(*node.args) in _SIGNS[node.rel_op]
        if isinstance(node, sympy.And | sympy.Or):
            deciding, trouble = isinstance(node, sympy.Or), None
            for part in node.args:
                try:
                    if self.truth(part) == deciding:
                        return deciding
                except (Undefined, _Unsure) as error:
                    trouble = trouble if isinstance(trouble, _Unsure) else error
            if trouble:
                raise trouble
            return not deciding
        if isinstance(node, sympy.Not | sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
            return bool(node.func(*map(self.truth, node.args)))
        raise _Unsure

    def sign(self, node: Any) -> int:
        return self._sign(node, self.value(node))

    def _sign(self, node: Any, value: Number) -> int:
        if value > 0 or value < 0 or value == 0:  # for a ball, each is true only if it is certain
            return int(value > 0) - int(value < 0)
        if self._last and abs(value) < arb(2) ** -2000 and vanishes(node, self._point):
            return 0
        raise _Unsure

    def value(self, node: Any) -> Number:
        if not isinstance(node, sympy.Basic):  # an int or a Fraction, which is slow to test for
            return fmpq(node.numerator, node.denominator)
        if node.is_Rational:
            return fmpq(node.p, node.q)
        if self._known and (known := self._known.get(node)) is not None:
            return known
        if self._total and node.is_Mul:
            product = fmpq(1)
            for factor in sorted(node.args, key=lambda part: isinstance(part, sympy.Sum)):
                if product == 0:  # for a ball, only if it is certain
                    break
                product *= self.value(factor)
            return product
        if node.is_Float:
            return self.value(decimal(node))
        if node in self._point:
            return self.value(self._point[node])
        if node in _CONSTANTS:
            return _CONSTANTS[node]()
        result = self._applied(node)
        if isinstance(result, arb) and not result.is_finite():
            raise _Unsure
        return result

    def _applied(self, node: Any) -> Number:
        if node.is_Add:
            return sum(map(self.value, node.args))
        if node.is_Mul:
            return math.prod(map(self.value, node.args))
        if node.is_Pow:
            return self._power(node, *map(self.value, node.args))
        if isinstance(node, sympy.Sum | sympy.Product):
            return self._series(node, node.limits)
        if isinstance(node, sympy.harmonic):
            return self.value(as_a_sum(node))
        if isinstance(node, sympy.Piecewise):
            for piece, condition in node.args:
                if self.truth(condition):
                    return self.value(piece)
            raise Undefined
        if not (node.args and all(isinstance(part, sympy.Expr) for part in node.args)):
            raise _Unsure
        parts = [self.value(part) for part in node.args]
        if isinstance(node, sympy.log):
            if any(self._sign(*pair) <= 0 for pair in zip(node.args, parts, strict=True)):
                raise Undefined
            return arb(parts[0]).log() / (arb(parts[1]).log() if parts[1:] else 1)
        if isinstance(node, sympy.Max | sympy.Min):
            side = 1 if isinstance(node, sympy.Max) else -1
            return side * _greatest([side * part for part in parts])
        if isinstance(node, sympy.floor | sympy.ceiling):
            return self._rounded(node, parts[0])
        if isinstance(node, sympy.factorial | sympy.binomial):
            return _counted(*parts)
        if isinstance(node, sympy.Abs):
            return abs(parts[0])
        if isinstance(node, sympy.sign):
            return fmpq(self._sign(node.args[0], parts[0]))
        if isinstance(node, sympy.Mod) and all(isinstance(part, fmpq) for part in parts) and parts[1]:
            return parts[0] - parts[1] * (parts[0] / parts[1]).floor()
        if node.func in _METHODS:
            return getattr(arb(parts[0]), _METHODS[node.func])()
        if node.func in self._point:
            return self.value(meant(self._point[node.func](*map(float, parts))))
        raise _Unsure

    def _power(self, node: Any, base: Number, exponent: Number) -> Number:
        whole = isinstance(exponent, fmpq) and exponent.q == 1
        if not (whole and exponent >= 0) and (side := self._sign(node.base, base)) <= 0:
            if side == 0 and self._sign(node.exp, exponent) >= 0:
                return fmpq(int(self._sign(node.exp, exponent) == 0))
            if side == 0 or not whole:
                raise Undefined if side == 0 or not arb(exponent).contains_integer() else _Unsure
        if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= 64:
            root = base if whole else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base and abs(exponent.p) * root.height_bits() <= self._fraction_bits:
                return root ** int(exponent.p)
        return arb(base) ** (exponent.p if whole else arb(exponent))

    def _rounded(self, node: Any, value: Number) -> Number:
        down = isinstance(node, sympy.floor)
        if isinstance(value, fmpq):
            return fmpq(value.floor() if down else value.ceil())
        if not abs(value) < arb(2) ** _MOST_BITS or not value.rad() < 0.25:
            return value.floor() if down else value.ceil()
        near = round(fraction(value.mid()))
        side = self._sign(_difference(node.args[0], sympy.Integer(near)), value - near)
        return fmpq(near - (side < 0) if down else near + (side > 0))

    def _series(self, node: Any, limits: Any) -> Number:
        if not limits:
            return self.value(node.function)
        index, *ends = limits[-1]
        first, last = (self.value(end) for end in ends)
        if not all(isinstance(end, fmpq) and end.q == 1 for end in (first, last)) or last < first - 1:
            raise _Unsure
        self._terms += int(last.p - first.p) + 1
        if self._terms > self._most_terms:
            raise _TooLong(f"this sum has more than {self._most_terms:,} terms, which is the limit")
        outside, known, parts = self._point, self._known, []
        fixed = {}
        for part in _parts_without(node.function, frozenset(limit[0] for limit in limits)):
            with suppress(Undefined, _Unsure):  # no term may need it
                fixed[part] = self.value(part)
        try:
            for i in range(int(first.p), int(last.p) + 1):
                self._point, self._known = outside | {index: i}, fixed | {index: fmpq(i)}
                parts.append(self._series(node, limits[:-1]))
        finally:
            self._point, self._known = outside, known
        return sum(parts, fmpq()) if isinstance(node, sympy.Sum) else math.prod(parts, start=fmpq(1))


@functools.lru_cache(maxsize=256)
def _parts_without(formula: Any, indices: frozenset[Any]) -> tuple[Any, ...]:
    """The largest that are worth remembering. An inner sum is left alone, since a zero beside it may spare it."""
    if formula.is_Rational or isinstance(formula, sympy.Sum | sympy.Product):
        return ()
    if isinstance(formula, sympy.Expr) and not formula.has(sympy.Sum, sympy.Product, *indices):
        return (formula,)
    return tuple(dict.fromkeys(part for argument in formula.args for part in _parts_without(argument, indices)))


def _greatest(parts: list[Number]) -> Number:
    best = parts[0]
    for part in parts[1:]:
        best = best if best >= part else part if part >= best else arb(best).max(arb(part))
    return best


def _counted(top: Number, chosen: Number | None = None) -> Number:
    """top! or C(top, chosen), through the gamma function where they are not whole."""
    if not (top >= 0 and (chosen is None or chosen >= 0)):
        raise Undefined if top < 0 or (chosen is not None and chosen < 0) else _Unsure
    if all(x is None or (isinstance(x, fmpq) and x.q == 1 and x < 2**62) for x in (top, chosen)):
        if chosen is None and top <= _MOST_TERMS:
            return fmpq(fmpz.fac_ui(int(top.p)))
        if chosen is not None and min(chosen, top - chosen) <= _MOST_TERMS:
            return fmpq(fmpz.bin_uiui(int(top.p), int(chosen.p)))
    whole = arb(top + 1).gamma()
    return whole if chosen is None else whole * arb(chosen + 1).rgamma() * arb(top - chosen + 1).rgamma()
