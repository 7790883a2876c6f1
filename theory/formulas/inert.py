"""Building sympy formulas without letting sympy decide anything by its numerics.

It does so whenever it builds a relation, a maximum, a rounding, an absolute value, a root or a logarithm around an
irrational constant, and it builds them anew at every substitution and when it is unpickled.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import sympy
from sympy.core.function import Application, AppliedUndef
from sympy.core.relational import Relational

from theory.formulas import exact
from theory.formulas.algebra.reading import decimal
from theory.formulas.algebra.terms import Undefined

_EVALUATING = (sympy.Add, sympy.Mul, sympy.Pow, Application, Relational)
_CHOOSING = (sympy.Max, sympy.Min, sympy.floor, sympy.ceiling, sympy.Abs, sympy.sign, sympy.Mod, sympy.Piecewise)


@functools.lru_cache(maxsize=4096, typed=True)  # sympy keeps no maxima, and is slowest to make those
def held(kind: Any, *parts: Any) -> Any:
    """Exactly this node."""
    evaluates = issubclass(kind, _EVALUATING) and not issubclass(kind, AppliedUndef)
    return kind(*parts, evaluate=False) if evaluates else kind(*parts)


@functools.lru_cache(maxsize=4096, typed=True)
def built(kind: Any, *parts: Any) -> Any:
    """This node, simplified only as far as algebra or rigorous arithmetic allows."""
    if issubclass(kind, Relational | sympy.logic.boolalg.BooleanFunction):
        return held(kind, *parts)
    if issubclass(kind, _CHOOSING) and any(map(_irrationals, parts)):
        node = held(kind, *parts)
        return _chosen(node) if isinstance(node, kind) and not node.free_symbols else node
    if issubclass(kind, sympy.Pow | Application) and not all(map(trusted, parts)):
        return held(kind, *parts)
    if kind is sympy.Pow and parts[0].is_Mul:
        return _power_of_product(sympy.Mul(*parts[0].args), parts[1])
    return kind(*parts)


class Radicand(sympy.Mul):  # type: ignore[misc]
    """A product whose root stays in one piece. sympy would split an unevaluated one at its next multiplication."""

    def _eval_power(self, exponent: Any) -> Any:
        return sympy.Mul(*self.args) ** exponent if exponent.is_Integer else None


def _power_of_product(product: Any, exponent: Any) -> Any:
    """sympy takes sqrt(x^2 y) for |x| sqrt(y), which has no value where x is 0 and y is negative."""
    if exponent.is_Rational and not exponent.is_Integer:
        positive, rest = sympy.sift(sympy.Mul.make_args(product), lambda x: bool(x.is_positive), binary=True)
        if {bool(factor.is_nonnegative) for factor in rest} == {True, False}:
            return sympy.Mul(*positive) ** exponent * Radicand(*rest) ** exponent
    return product**exponent


def substitute(formula: Any, values: Mapping[Any, Any], build: Callable[..., Any] = built) -> Any:
    """As `xreplace`, with each node that changes made anew by `build`."""
    if formula in values or not formula.args:
        return values.get(formula, formula)
    if isinstance(formula, sympy.Sum | sympy.Product | sympy.Integral):
        values = {old: new for old, new in values.items() if not old.is_Symbol or old in formula.free_symbols}
    parts = tuple(substitute(part, values, build) for part in formula.args)
    return formula if parts == formula.args else build(formula.func, *parts)


def plug_in(formula: Any, values: Mapping[Any, Any]) -> Any:
    """As `substitute`, but without evaluating maxima and factorials, which can take very long."""

    def build(kind: Any, *parts: Any) -> Any:
        slow = issubclass(kind, sympy.Max | sympy.Min | sympy.factorial | sympy.binomial)
        return held(kind, *parts) if slow else built(kind, *parts)

    return substitute(formula, values, build)


def trusted(formula: Any) -> bool:
    """Is sympy right about the sign of each constant in the formula?"""
    return all(map(_sign_confirmed, _irrationals(formula)))


@functools.lru_cache(maxsize=4096)
def sealed(formula: Any) -> Any:
    """The formula with maxima and roundings that stay safe whatever sympy routine rebuilds them."""
    if not formula.args:
        return formula
    kind, parts = _SEALED.get(formula.func), [sealed(part) for part in formula.args]
    if not all(map(trusted, parts)):
        raise ArithmeticError("a constant is too close to zero for its sign to be established")
    if isinstance(formula, sympy.factorial | sympy.binomial):
        return formula.func(*parts, evaluate=all(part.is_Integer and part <= 1000 for part in parts))
    return kind(*parts) if kind else formula.func(*parts)


@functools.lru_cache(maxsize=4096)
def _irrationals(formula: Any) -> frozenset[Any]:
    inner = frozenset().union(*map(_irrationals, formula.args))
    is_constant = isinstance(formula, sympy.Expr) and formula.is_number and not formula.is_Number
    return inner | {formula} if is_constant else inner


@functools.lru_cache(maxsize=4096)
def _sign_confirmed(constant: sympy.Expr) -> bool:
    try:
        side = exact.sign(constant)
    except Undefined:
        return False
    if side is None:
        return False
    opinions = (constant.is_negative, constant.is_zero, constant.is_positive)
    return all(opinion in (None, side == index - 1) for index, opinion in enumerate(opinions))


def _chosen(node: Any) -> Any:
    """A maximum, rounding or absolute value of constants, if rigorous arithmetic can tell what it is."""
    inner = node.args[0]
    try:
        if isinstance(node, sympy.Max | sympy.Min):
            allowed = (0, 1) if isinstance(node, sympy.Max) else (0, -1)
            best = (x for x in node.args if all(x is y or exact.order(x, y) in allowed for y in node.args))
            return next(best, node)
        if isinstance(node, sympy.Abs | sympy.sign) and (side := exact.sign(inner)) is not None:
            return side * (inner if isinstance(node, sympy.Abs) else sympy.S.One)
        if isinstance(node, sympy.floor | sympy.ceiling) and (whole := exact.rational(node)) is not None:
            return sympy.Rational(whole)
    except Undefined:
        pass
    return node


class _Sealed:
    def __new__(cls, *parts: Any, **_: Any) -> Any:
        node = super().__new__(cls, *parts, evaluate=False)  # type: ignore[call-arg]
        return _chosen(node) if isinstance(node, cls) and not node.free_symbols else node  # type: ignore[attr-defined]


# sympy's printers go by the name of a class.
class Max(_Sealed, sympy.Max): ...  # type: ignore[misc]


class Min(_Sealed, sympy.Min): ...  # type: ignore[misc]


class Abs(_Sealed, sympy.Abs): ...  # type: ignore[misc]


class floor(_Sealed, sympy.floor): ...  # type: ignore[misc]


class ceiling(_Sealed, sympy.ceiling): ...  # type: ignore[misc]


_SEALED = {kind.__bases__[1]: kind for kind in (Max, Min, Abs, floor, ceiling)}


def unsealed(kind: Any) -> Any:
    if kind is Radicand:
        return sympy.Mul
    return kind.__bases__[1] if issubclass(kind, _Sealed) else kind


def with_decimals(formula: sympy.Basic) -> sympy.Basic:
    """Each float as the decimal that it prints as: 0.3 is 3/10, and not the nearest binary fraction."""
    return substitute(formula, {number: decimal(number) for number in formula.atoms(sympy.Float)})
