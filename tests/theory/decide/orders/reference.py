"""Values of formulas in mpmath, at 150 digits. It shares no code with the provers."""

import functools
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import mpmath
import sympy
from sympy import Expr

from theory.formulas import inert

MP = mpmath.mp.clone()
MP.dps = 150
_TIE = MP.mpf(10) ** -100


class NoValue(ArithmeticError):
    """The formula is undefined at this point, or too large to evaluate."""


def evaluate(formula: Expr, point: Mapping[Expr, Any]) -> Any:
    if formula.is_Symbol:
        return point[formula]
    if formula.is_Rational:
        return MP.mpf(formula.p) / formula.q
    if (kind := inert.unsealed(formula.func)) not in _OPERATIONS:
        raise NoValue
    try:
        value = _OPERATIONS[kind](*(evaluate(part, point) for part in formula.args))
    except (ValueError, ArithmeticError) as error:
        raise NoValue from error
    if not isinstance(value, MP.mpf) or not MP.isfinite(value):
        raise NoValue
    return value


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


@functools.lru_cache(maxsize=4096)
def _tree(text: str) -> Any:
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^() ]+", text):
        if token == "(":
            stack.append([])
        else:
            finished = stack.pop() if token == ")" else MP.mpf(token) if token[0].isdigit() else token
            stack[-1].append(finished)
    return stack[0][0]


def is_true(claim: Any, values: Mapping[Any, Any], tie: float) -> bool:
    """Of a statement for z3. Numbers within `tie` of each other count as equal."""
    known = {"true": True, "false": False} | {str(unknown): value for unknown, value in values.items()}

    def at(node: Any) -> Any:
        if not isinstance(node, list):
            return known[node] if isinstance(node, str) else node
        name, parts = node[0], [at(part) for part in node[1:]]
        if name in _SIGNS:
            gap = parts[0] - parts[1]
            return _SIGNS[name](gap if abs(gap) > tie else 0, 0)
        return _CONNECTIVES[name](parts)

    return at(_tree(str(claim)))


_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_CONNECTIVES: dict[str, Callable[[list[Any]], Any]] = {
    "+": sum,
    "*": math.prod,
    "-": lambda parts: parts[0] - parts[1] if parts[1:] else -parts[0],
    "/": lambda parts: parts[0] / parts[1],
    "and": all,
    "or": any,
    "not": lambda parts: not parts[0],
    "=>": lambda parts: not parts[0] or parts[1],
}
