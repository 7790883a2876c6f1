"""Values of formulas to many digits, and substitution that leaves min and max alone."""

import functools
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from sympy import Expr

MP = mpmath.mp.clone()
MP.dps = 150
_TIE = MP.mpf(10) ** -100


class NoValue(ArithmeticError):
    """The formula is undefined at this point, or too large to evaluate."""


def substitute(formula: Expr, values: Mapping[Expr, Expr]) -> Expr:
    if formula in values or not formula.args:
        return values.get(formula, formula)
    parts = [substitute(part, values) for part in formula.args]
    if isinstance(formula, sympy.Max | sympy.Min | sympy.factorial | sympy.binomial):
        return formula.func(*parts, evaluate=False)  # evaluating these can take very long
    return formula.func(*parts)


def evaluate(formula: Expr, point: Mapping[Expr, Any]) -> Any:
    if formula.is_Symbol:
        return point[formula]
    if formula.is_Rational:
        return MP.mpf(formula.p) / formula.q
    if formula.func in point:  # a function that the caller supplies
        return MP.mpf(point[formula.func](*(evaluate(part, point) for part in formula.args)))
    if formula.func not in _OPERATIONS:
        raise NoValue
    try:
        value = _OPERATIONS[formula.func](*(evaluate(part, point) for part in formula.args))
    except (ValueError, ArithmeticError) as error:
        raise NoValue from error
    if not isinstance(value, MP.mpf) or not MP.isfinite(value):
        raise NoValue
    return value


def sign_of_difference(left: Expr, right: Expr, point: Mapping[Expr, Expr]) -> int | None:
    """At an exact point. A numerical tie counts as equality only if algebra confirms it."""
    values = {variable: evaluate(value, {}) for variable, value in point.items()}
    a, b = evaluate(left, values), evaluate(right, values)
    # Digits that cancel in a sum, or in a logarithm near 1, say nothing about a sign.
    sides = sympy.Tuple(left, right)
    terms = [abs(evaluate(term, values)) for part in sides.atoms(sympy.Add) for term in part.args]
    if abs(a - b) > _TIE * max(abs(a), abs(b), int(sides.has(sympy.log)), *terms):
        return 1 if a > b else -1
    powers = sides.atoms(sympy.Pow, sympy.exp)
    if any(abs(evaluate(power.as_base_exp()[1], values)) > 1000 for power in powers):
        return None
    return 0 if sympy.expand(substitute(left - right, point)) == 0 else None


@functools.lru_cache(maxsize=4096)
def enclose(constant: Expr) -> tuple[Fraction, Fraction] | None:
    """Short rationals on either side of a constant, unless it is extreme or may be zero."""
    try:
        value = evaluate(constant, {})
        if not 1e-40 < abs(value) < 1e300:
            return None
        if constant.args:  # sympy tracks the digits that cancellation loses
            value = MP.mpf(constant.evalf(30, strict=True))
    except (ArithmeticError, TypeError):
        return None
    step = Fraction(2) ** (MP.mag(value) - 24)
    middle = round(Fraction(float(value)) / step)
    return (middle - 1) * step, (middle + 1) * step


def _moderate(value: Any) -> Any:
    if abs(value) > 1e100:
        raise NoValue
    return value


def _power(base: Any, exponent: Any) -> Any:
    _moderate(exponent * (1 + abs(MP.mag(base))) if base else exponent)
    return MP.power(base, exponent)


def _rounded(rounding: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def rounded(value: Any) -> Any:
        if value != MP.nint(value) and abs(value - MP.nint(value)) < _TIE * abs(value):
            raise NoValue
        return rounding(value)

    return rounded


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *parts: MP.fsum(parts),
    sympy.Mul: lambda *parts: MP.fprod(parts),
    sympy.Pow: _power,
    sympy.exp: lambda x: MP.exp(_moderate(x)),
    sympy.log: MP.log,
    sympy.Max: lambda *parts: max(parts),
    sympy.Min: lambda *parts: min(parts),
    sympy.Abs: abs,
    sympy.ceiling: _rounded(MP.ceil),
    sympy.floor: _rounded(MP.floor),
    sympy.factorial: lambda x: MP.factorial(_moderate(x)),
    sympy.binomial: lambda n, k: MP.binomial(_moderate(n), _moderate(k)),
    type(sympy.E): lambda: +MP.e,
    type(sympy.pi): lambda: +MP.pi,
}


def require_supported(formula: Expr) -> None:
    for part in sympy.preorder_traversal(formula):
        if not (part.is_Symbol or part.is_Rational or part.func in _OPERATIONS):
            raise ValueError(f"cannot compare a formula that contains {part}")
