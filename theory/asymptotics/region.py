"""The points over which a ratio must stay bounded."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.exact import order
from theory.parsing.conditions import Condition, Constant, Range, Relation
from theory.parsing.quantities import is_opaque

SMALL = ("eps", "delta", "alpha", "tau", "eta", "gamma")
_OFTEN_SMALL = (*SMALL, "beta", "rho", "Delta")  # with or without a subscript
# Of the values of functions, only sample sizes and dimensions: d(x, y) is a distance, and k(x, y) a kernel.
_COUNT = re.compile(
    r"(?:[ijkmnKMNT](?:_\w+)?|d_?\d*|d_VC)$|(?:Pi|VC|Ldim|dim|rank|nnz)(?:$|[_(])|[mnN](?:_\w+)?\(.*eps"
)
MAX_VARIABLES = 16


@dataclass(frozen=True)
class Region:
    ranges: Mapping[Expr, Range]
    relations: tuple[Relation, ...] = ()
    constants: frozenset[Expr] = frozenset()
    notes: tuple[str, ...] = ()
    wider: "Region | None" = None  # if inequalities such as eps < 1 were meant to replace the default ends
    defaulted: frozenset[Expr] = frozenset()  # the variables that no condition compares with a number

    def conditions(self) -> list[Relation]:
        return [*(end for span in self.ranges.values() for end in span.relations()), *self.relations]

    def where(self, relation: Relation) -> "Region":
        return replace(self, relations=(*self.relations, relation))

    def describe(self) -> tuple[str, ...]:
        spans = [f"{span}{' constant' * (name in self.constants)}" for name, span in self.ranges.items()]
        return (*spans, *map(str, self.relations))


def inequality(relation: Relation) -> sympy.Basic:
    """As the step prover takes it."""
    return sympy.Rel(relation.left, relation.right, "==" if relation.sign == "=" else relation.sign, evaluate=False)


def is_count(variable: Expr) -> bool:
    """Does its name suggest a whole number, such as a size or a dimension?"""
    return bool(_COUNT.match(variable.name))


def default_range(variable: Expr) -> Range:
    if is_opaque(variable):
        return Range(variable, sympy.Integer(is_count(variable)), sympy.oo, not is_count(variable), True)
    if variable.name in SMALL:
        return Range(variable, sympy.S.Zero, sympy.Rational(1, 4), True, False)
    return Range(variable, sympy.Integer(2), sympy.oo, False, True)


def region_of(formulas: Iterable[Expr], conditions: Iterable[Condition]) -> Region:
    """A range replaces the variable's default; an inequality only narrows what is there."""
    conditions = [_pinned(condition) for condition in conditions]
    relations = [c for c in conditions if isinstance(c, Relation)]
    constants = frozenset(c.variable for c in conditions if isinstance(c, Constant))
    stated: dict[Expr, Range] = {}
    for span in (c for c in conditions if isinstance(c, Range)):
        if not span.positive:
            raise ValueError(f"{span}: variables are positive, so a range can start no lower than (0")
        if stated.setdefault(span.variable, span) is not span:
            relations += span.relations()
    used = sympy.Tuple(*formulas, *(side for r in relations for side in (r.left, r.right))).free_symbols
    if len(used) > MAX_VARIABLES:
        raise ValueError(f"the question has {len(used)} variables; the limit is {MAX_VARIABLES}")
    ranges = {v: stated.get(v) or default_range(v) for v in sorted(used | stated.keys(), key=str)}
    before, kept, notes, loose = dict(ranges), [], [], []
    for relation in relations:
        variable = bounded_variable(relation)
        if variable is None:
            kept.append(relation)
            continue
        ranges[variable] = _narrowed(ranges[variable], relation)
        default = before[variable]
        if variable not in stated and _narrowed(default, relation) == default != _with_end(default, relation):
            notes.append(f"{relation} does not widen {before[variable]}; for that, give {variable} in (a, b)")
            loose.append((variable, relation))
    for variable, span in ranges.items():
        if order(span.low, span.high) == 1 or (span.low == span.high and (span.low_open or span.high_open)):
            limits = " and ".join(str(r) for r in relations if bounded_variable(r) == variable)
            hint = "" if variable in stated else f"; to replace the default range, give {variable} in (a, b)"
            raise ValueError(f"the region is empty: no {before[variable]}{' has ' * bool(limits)}{limits}{hint}")
    for variable in (v for v in ranges if v not in stated and v.name not in SMALL and not is_opaque(v)):
        if re.split(r"[_\d]", variable.name)[0] in _OFTEN_SMALL and ranges[variable] == before[variable]:
            notes.append(f"{variable} is taken to be at least 2; if it is small, give {variable} in (0, 1/4]")
    widened = dict(ranges)
    for variable, relation in loose:
        widened[variable] = _with_end(widened[variable], relation)
    wider = Region(widened, tuple(kept), constants) if widened != ranges else None
    defaulted = frozenset(ranges.keys() - stated.keys() - set(map(bounded_variable, relations)))
    return Region(ranges, tuple(kept), constants, tuple(notes), wider, defaulted)


def _pinned(condition: Condition) -> Condition:
    """`k = 1` is a range of one point."""
    if isinstance(condition, Relation) and condition.sign == "=":
        for variable, value in ((condition.left, condition.right), (condition.right, condition.left)):
            if variable.is_Symbol and value.is_number:
                return Range(variable, value, value, False, False)
    return condition


def bounded_variable(relation: Relation) -> Expr | None:
    if relation.left.is_Symbol and relation.right.is_number:
        return relation.left
    return relation.right if relation.right.is_Symbol and relation.left.is_number else None


def _with_end(span: Range, relation: Relation) -> Range:
    strict = relation.sign == "<"
    if relation.left.is_Symbol:
        return replace(span, high=relation.right, high_open=strict)
    return replace(span, low=sympy.Max(relation.left, 0), low_open=strict or bool(relation.left <= 0))


def _narrowed(span: Range, relation: Relation) -> Range:
    strict = relation.sign == "<"
    if relation.left.is_Symbol:
        if order(relation.right, span.high) == -1 or (relation.right == span.high and strict):
            return replace(span, high=relation.right, high_open=strict)
    elif order(relation.left, span.low) == 1 or (relation.left == span.low and strict):
        return replace(span, low=relation.left, low_open=strict)
    return span
