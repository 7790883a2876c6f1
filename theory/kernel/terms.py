"""What the kernel's formulas are made of, besides sympy's arithmetic and logic.

Hypotheses, labels and examples are all coded as real numbers, and nothing is known of a function but what is assumed.
Means and sums are linear by construction, and a sum of n + 1 terms is that of n terms plus the last.
"""

import functools
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from theory.formulas.inert import built

_MOST_UNFOLDED = 8


class Refused(ValueError):
    """The kernel will not take a step. If `undecided`, the prover could neither prove nor refute a side condition."""

    def __init__(self, message: str, *, undecided: bool = False) -> None:
        super().__init__(message)
        self.undecided = undecided


class Name(sympy.Symbol):  # type: ignore[misc]
    """Something that a setting declares. Calling it applies it: `h(z)`, `loss(h(z), y(z))`."""

    def __call__(self, *arguments: Any) -> Any:
        return Apply(self, *arguments)

    def below(self, limit: Any) -> "Indices":
        """The values 0, 1, ..., limit - 1 of this whole variable."""
        limit = sympy.sympify(limit, strict=True)
        if not (is_whole(self) and is_whole(limit)):
            raise Refused(f"{self} must be a whole variable, and {limit} an integer that is not negative")
        return Indices(self, limit)

    def every(self, condition: Any) -> Any:
        """That the condition holds for every value of this variable."""
        return Every(*bind(self, condition))

    def some(self, condition: Any) -> Any:
        return sympy.Not(self.every(sympy.Not(condition)))

    def replaced(self, place: Any, entry: Any) -> sympy.Expr:
        """This sequence, with another entry in one place."""
        return Replaced(self, place, entry)


class Numbering(Name):
    """A fixed function whose values are whole numbers."""


class Point(sympy.Symbol):  # type: ignore[misc]
    """What a mean, a sum or `every` ranges over. It prints as the variable that it replaced."""


@dataclass(frozen=True)
class Indices:
    """The whole numbers below `limit`, as values of the variable `point`."""

    point: Name
    limit: sympy.Expr

    def has(self, number: Any) -> Any:
        return below(number, self.limit)

    def sum(self, value: Any) -> sympy.Expr:
        return Total(self.limit, *bind(self.point, value))

    def every(self, condition: Any) -> Any:
        point, body = bind(self.point, condition, beside=self.limit)
        return Every(point, sympy.Implies(self.has(point), body))

    def some(self, condition: Any) -> Any:
        return sympy.Not(self.every(sympy.Not(condition)))


class _Opaque(sympy.Expr):  # type: ignore[misc]
    is_real = True
    is_commutative = True
    is_number = False
    # Nothing more is known. Left to find that out, sympy would spend a quarter of a derivation's time.
    is_positive = is_nonpositive = is_nonzero = is_zero = None
    is_extended_positive = is_extended_nonpositive = is_extended_nonzero = None
    is_odd = is_even = is_prime = is_composite = None
    is_negative: bool | None = None
    is_extended_negative: bool | None = None
    is_nonnegative: bool | None = None
    is_extended_nonnegative: bool | None = None
    is_integer: bool | None = None
    is_rational: bool | None = None


class Apply(_Opaque):
    def __new__(cls, *parts: Any) -> Any:
        head, *arguments = (sympy.sympify(part, strict=True) for part in parts)
        if isinstance(head, Replaced) and len(arguments) == 1 and is_whole(arguments[0]):
            sequence, place, entry = head.args
            there, elsewhere = (Indicator(built(kind, arguments[0], place)) for kind in (sympy.Eq, sympy.Ne))
            return there * entry + elsewhere * Apply(sequence, *arguments)
        return sympy.Expr.__new__(Numbered if isinstance(head, Numbering) else Apply, head, *arguments)

    def replaced(self, place: Any, entry: Any) -> sympy.Expr:
        return Replaced(self, place, entry)

    def __call__(self, *arguments: Any) -> Any:
        return Apply(self, *arguments)

    def _sympystr(self, printer: Any) -> str:
        head, *arguments = map(printer.doprint, self.args)
        return f"{head if isinstance(self.args[0], Name | Point | Apply) else f'({head})'}({', '.join(arguments)})"


class Numbered(Apply):
    """A value of a `Numbering`."""

    is_integer = is_rational = is_nonnegative = is_extended_nonnegative = True
    is_negative = is_extended_negative = False
    func = Apply


class Replaced(_Opaque):
    """A sequence with one entry replaced. Its places are the whole numbers, and it says nothing of other arguments."""

    def __new__(cls, *parts: Any) -> Any:
        return sympy.Expr.__new__(cls, *(sympy.sympify(part, strict=True) for part in parts))

    def __call__(self, place: Any) -> Any:
        return Apply(self, place)

    def _sympystr(self, printer: Any) -> str:
        return "{}[{} := {}]".format(*map(printer.doprint, self.args))


class Indicator(_Opaque):
    def __new__(cls, condition: Any) -> Any:
        if condition is sympy.true or condition is sympy.false:
            return sympy.Integer(int(bool(condition)))
        if isinstance(condition, sympy.Eq | sympy.Ne) and condition.lhs == condition.rhs:
            return sympy.Integer(int(isinstance(condition, sympy.Eq)))
        return sympy.Expr.__new__(cls, condition)

    def _sympystr(self, printer: Any) -> str:
        return f"1[{printer.doprint(self.args[0])}]"


class _Linear(_Opaque):
    @classmethod
    def _spread(cls, over: Any, point: Point, value: Any, mass: Any) -> Any:
        if not is_free(point, value):
            return mass * value
        if value.is_Add:
            return sympy.Add(*(cls(over, point, term) for term in value.args))
        if value.is_Mul and (terms := next((f for f in value.args if f.is_Add and is_free(point, f)), None)):
            rest = sympy.Mul(*(factor for factor in value.args if factor is not terms))
            return sympy.Add(*(cls(over, point, rest * term) for term in terms.args))
        constants = [factor for factor in sympy.Mul.make_args(value) if not is_free(point, factor)]
        if not constants:
            return sympy.Expr.__new__(cls, over, point, value)
        return sympy.Mul(*constants) * cls(over, point, sympy.Mul(*(f for f in value.args if f not in constants)))


class Total(_Linear):
    """The sum over the whole numbers below a limit."""

    def __new__(cls, limit: Any, point: Point, value: Any) -> Any:
        if not is_whole(limit):
            raise Refused(f"a sum cannot have {limit} terms")
        if limit == 0:
            return sympy.S.Zero
        if 0 < limit.as_coeff_Add()[0] <= _MOST_UNFOLDED and is_whole(limit - 1):
            return Total(limit - 1, point, value) + put(value, point, limit - 1)
        return cls._spread(limit, point, value, limit)

    def _sympystr(self, printer: Any) -> str:
        return "sum_{{{1}<{0}}}[{2}]".format(*map(printer.doprint, self.args))


class Mean(_Linear):
    """The expectation under a distribution, or the average over a sample."""

    def __new__(cls, over: Name, point: Point, value: Any) -> Any:
        return cls._spread(over, point, value, 1)

    def _sympystr(self, printer: Any) -> str:
        over, point, value = self.args
        operator, inside = ("Pr", value.args[0]) if isinstance(value, Indicator) else ("E", value)
        return f"{operator}_{{{point}~{over}}}[{printer.doprint(inside)}]"


class _Condition(Boolean):  # type: ignore[misc]
    def __bool__(self) -> bool:
        """Or Python's `and` would silently drop it from a goal. sympy's relations raise the same error."""
        raise TypeError(f"Python cannot tell whether {self}; write & for `and`, | for `or` and ~ for `not`")


class Every(_Condition):
    def __new__(cls, point: Point, condition: Any) -> Any:
        return sympy.Basic.__new__(cls, point, condition) if is_free(point, condition) else condition

    def _sympystr(self, printer: Any) -> str:
        return "(for every {}, {})".format(*map(printer.doprint, self.args))


class Member(_Condition):
    def __new__(cls, member: Any, of: Name) -> Any:
        return sympy.Basic.__new__(cls, sympy.sympify(member, strict=True), of)

    def _sympystr(self, printer: Any) -> str:
        return "{} in {}".format(*map(printer.doprint, self.args))


class Private(_Condition):
    """Replacing one example of the sample changes the chance of any output by a factor of at most exp(alpha)."""

    def __new__(cls, output: Name, sample: Name, alpha: Any) -> Any:
        return sympy.Basic.__new__(cls, output, sample, sympy.sympify(alpha, strict=True))

    def _sympystr(self, printer: Any) -> str:
        return "{} is private in {} at level {}".format(*map(printer.doprint, self.args))


class Stable(Private):
    """Replacing one example of the sample, or of its pool, changes the chance of any event by at most alpha."""

    def _sympystr(self, printer: Any) -> str:
        return "{} is stable in {} at level {}".format(*map(printer.doprint, self.args))


BINDERS = (Mean, Total, Every)  # their last two parts are a point, and the formula in which it is bound


def is_free(point: Any, part: Any) -> bool:
    return point in _free(part)


def names_in(*formulas: Any) -> frozenset[Name]:
    return frozenset(symbol for formula in formulas for symbol in _free(formula) if isinstance(symbol, Name))


@functools.lru_cache(maxsize=16384)
def _free(part: Any) -> frozenset[sympy.Symbol]:
    """Its symbols, but for each point where it is bound."""
    if isinstance(part, BINDERS):
        *outer, point, body = part.args
        return (_free(body) - {point}).union(*map(_free, outer))
    return frozenset([part]) if part.is_Symbol else frozenset().union(*map(_free, part.args))


def put(formula: Any, symbol: Any, term: Any) -> Any:
    """The formula with the term for a variable or a free point. A binder that would capture the term is renamed."""
    if formula == symbol:
        return term
    if not is_free(symbol, formula):
        return formula
    if not isinstance(formula, BINDERS):
        return built(formula.func, *(put(part, symbol, term) for part in formula.args))
    *outer, point, body = formula.args
    if point != symbol and is_free(symbol, body):
        if is_free(point, term):
            unused = _point(point, sympy.Tuple(body, term, symbol).has)
            point, body = unused, put(body, point, unused)
        body = put(body, symbol, term)
    return formula.func(*(put(part, symbol, term) for part in outer), point, body)


def bind(variable: Name, formula: Any, beside: Any = sympy.S.Zero) -> tuple[Point, Any]:
    """A point, and the formula with it in place of the variable."""
    formula = sympy.sympify(formula, strict=True)
    point = _point(variable, lambda point: is_free(point, sympy.Tuple(formula, beside)))
    return point, put(formula, variable, point)


def point_named(name: str, *, whole: bool) -> Point:
    return Point(name, integer=True, nonnegative=True) if whole else Point(name, real=True)


def _point(like: Any, is_taken: Any) -> Point:
    point = point_named(like.name, whole=is_whole(like))
    return _point(point_named(f"{like.name}'", whole=is_whole(like)), is_taken) if is_taken(point) else point


def is_whole(term: Any) -> bool:
    return bool(isinstance(term, sympy.Expr) and term.is_integer and term.is_nonnegative)


def is_positive(term: Any, *, or_zero: bool = False) -> bool:
    """By its form alone. sympy is not told, or it would decide such relations before the kernel saw them."""
    if isinstance(term, Indicator):
        return or_zero
    if isinstance(term, Mean | Total):
        has_terms = or_zero or isinstance(term, Mean) or term.args[0].is_positive
        return bool(has_terms) and is_positive(term.args[2], or_zero=or_zero)
    if term.is_Add or term.is_Mul:
        return all(is_positive(part, or_zero=or_zero) for part in term.args)
    if term.is_Pow:
        return is_positive(term.base) or bool(or_zero and term.exp.is_Integer and term.exp > 0 and term.exp.is_even)
    if term.is_Atom:
        return bool(term.is_nonnegative if or_zero else term.is_positive)
    return isinstance(term, sympy.exp) or (or_zero and isinstance(term, sympy.Abs))


def indicator(condition: Any) -> sympy.Expr:
    """1 where the condition holds, and 0 elsewhere. The 0-1 loss is `indicator(Ne(h(z), y(z)))`."""
    if not is_condition(condition):
        raise ValueError(f"an indicator needs a condition, not {condition!r}; write Ne(a, b) for a != b")
    return Indicator(condition)


def at_most(left: Any, right: Any) -> Any:
    """Left as it stands. Between two constants, sympy would decide it by numerics that can be wrong."""
    return built(sympy.Le, left, right)


def at_least(left: Any, right: Any) -> Any:
    return built(sympy.Ge, left, right)


def equal(left: Any, right: Any) -> Any:
    return built(sympy.Eq, left, right)


def below(left: Any, right: Any) -> Any:
    return built(sympy.Lt, left, right)


def above(left: Any, right: Any) -> Any:
    return built(sympy.Gt, left, right)


def is_condition(formula: Any) -> bool:
    return isinstance(formula, Boolean) and not isinstance(formula, sympy.Expr)  # sympy counts a symbol as both
