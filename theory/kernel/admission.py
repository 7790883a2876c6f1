"""The checks that every formula must pass: the kernel knows each of its parts, and each is defined.

The prover reads a hypothesis as saying that its terms are defined, so none may enter unless they are.
"""

from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.function import AppliedUndef

from theory.kernel.printing import shown
from theory.kernel.terms import (
    BINDERS,
    Apply,
    Every,
    Indicator,
    Mean,
    Member,
    Name,
    Numbered,
    Point,
    Private,
    Refused,
    Replaced,
    Stable,
    Total,
    at_most,
    below,
    is_condition,
    is_positive,
    is_whole,
    point_named,
)
from theory.ranges import convention

if TYPE_CHECKING:
    from theory.kernel.context import Context

_LOGIC = (sympy.And, sympy.Or, sympy.Not, sympy.Implies, Indicator)  # their parts are conditions
_ARITHMETIC = (
    *(sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.binomial, Apply, Replaced, Member, Private, Stable),
    *(sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling),
    *(sympy.Eq, sympy.Ne, sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt),
)
_CONSTANTS = (sympy.E, sympy.pi, sympy.true, sympy.false)
TAKEN = {"sqrt", *map(str, _CONSTANTS), *(kind.__name__ for kind in _ARITHMETIC)}  # or a goal could be misread
_SIGNS = ("real", "positive", "nonnegative", "negative", "nonpositive")
_PLAIN = [{}, *({sign: True} for sign in _SIGNS)]
_PLAIN += [{**sign, "integer": True} for sign in _PLAIN]


class Admission:
    def __init__(self, context: "Context") -> None:
        self._context = context
        self._admitted: set[tuple[Any, frozenset[Point]]] = set()

    def admit(self, part: Any, points: frozenset[Point]) -> None:
        if (part, points) in self._admitted:
            return
        if type(part) in BINDERS:
            self._admit_binder(part, points)
        elif type(part) in (*_LOGIC, *_ARITHMETIC, Numbered) or isinstance(part, AppliedUndef):
            for inner in part.args:
                if is_condition(inner) != (type(part) in _LOGIC):
                    raise Refused(f"{shown(part)} mixes numbers and conditions")
                self.admit(inner, points)
            self._require_defined(part)
        elif type(part) is sympy.Symbol:
            self._parameter(part, [sympy.Symbol(part.name, **plain) for plain in _PLAIN])
            self._context.conventions.setdefault(part, convention(part))
        elif not (part in self._context.names or part in points or part.is_Rational or part in _CONSTANTS):
            raise Refused(f"the kernel does not know {shown(part)}")
        self._admitted.add((part, points))

    def _admit_binder(self, part: Any, points: frozenset[Point]) -> None:
        *outer, point, value = part.args
        whole = is_whole(point)
        if point != point_named(point.name, whole=whole) or is_condition(value) != isinstance(part, Every):
            raise Refused(f"{shown(part)} mixes numbers and conditions")
        if isinstance(part, Mean) and (
            outer[0] not in self._context.points or whole != is_whole(self._context.points[outer[0]])
        ):
            raise Refused(f"{shown(part)} is not a mean over a distribution or sample of this setting")
        if any(point.name == other.name and type(other) is not Point for other in value.atoms(sympy.Symbol)):
            raise Refused(f"{shown(part)} uses {point} both as its own draw and as a variable")
        if isinstance(part, Total):
            self.admit(outer[0], points)
        self.admit(value, points | {point})
        if isinstance(part, Mean) and not (self._context.names[outer[0]] or _is_bounded(value)):
            self._context.unbounded.append(part)

    def _require_defined(self, part: Any) -> None:
        needs = sympy.true
        if isinstance(part, AppliedUndef):
            self._parameter(part.func, [sympy.Function(part.name), sympy.Function(part.name, positive=True)])
        elif isinstance(part, Private) and (
            part.has(Point, *self._context.variables) or not self._context.names.get(part.args[1])
        ):
            raise Refused(f"{shown(part)} must speak of a sample, and hold no variable")
        elif isinstance(part, sympy.log | sympy.Pow) and is_positive(part.args[0]) and not _has_a_base(part):
            return
        elif isinstance(part, sympy.log):
            needs = sympy.And(
                *(below(0, inner) for inner in part.args),
                *(sympy.Ne(base, 1, evaluate=False) for base in part.args[1:]),
            )
        elif isinstance(part, sympy.binomial):
            needs = at_most(0, part.args[1]) & at_most(part.args[1], part.args[0])
        elif isinstance(part, sympy.Pow) and not (part.exp.is_integer and part.exp.is_nonnegative):
            base, power = part.args
            positive = at_most(0, base) if power.is_positive else below(0, base)
            needs = sympy.Ne(base, 0, evaluate=False) if power.is_integer else positive
        if needs is not sympy.true:
            sure = [fact.premise for fact in self._context.given if not fact.events]
            if part.has(Name, Point) and self._context.z3_proves(needs, sure, self._context.standing, at_length=True):
                return
            self._context.require(needs, f"{shown(part)} may be undefined: nothing established that {shown(needs)}")

    def _parameter(self, parameter: Any, plain: list[Any]) -> None:
        name = parameter.name
        if parameter not in plain or not name.isidentifier() or name in TAKEN:
            raise Refused(f"the parameter {name} needs a plain name, and may assume only a sign or being whole")
        if self._context.parameters.setdefault(name, parameter) != parameter or any(
            name == own.name for own in self._context.names
        ):
            raise Refused(f"two different things are named {name}")


def _is_bounded(value: Any) -> bool:
    """By its form, whatever the draws are."""
    if isinstance(value, Mean | Total):
        return not value.args[0].has(Point) and _is_bounded(value.args[2])
    return isinstance(value, Indicator) or (value.is_Mul and all(map(_is_bounded, value.args)))


def _has_a_base(part: Any) -> bool:
    return isinstance(part, sympy.log) and len(part.args) > 1
