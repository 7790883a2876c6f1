"""What a manuscript's conditions say of each variable, and what is assumed where they are silent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import sympy
from sympy import Expr

from theory.asymptotics.plausible import is_often_small
from theory.asymptotics.region import SMALL, bounded_variable, default_range, is_count
from theory.parsing.conditions import Condition, Range, Relation, Whole, sides_of
from theory.parsing.quantities import is_norm, is_opaque

_ZERO, _ONE = sympy.S.Zero, sympy.S.One
_MAY_COUNT = re.compile(r"(?:[lrstAHS]|ell)(?:$|_)")
_PROBABILITY = re.compile(r"\\Pr|Pr\[|\\math[a-z]+\{?P")


@dataclass
class Stated:
    """What the conditions say of one variable."""

    variable: Expr
    lows: list[Relation] = field(default_factory=list)  # numbers that it is above
    highs: list[Relation] = field(default_factory=list)
    defined: bool = False  # by an equality
    signed: bool = False  # whether anything suggests that it may be negative
    interval: bool = False  # whether one was given, so that a missing end is meant to be infinite
    ranged: bool = False  # by an interval that reaches below 0, such as the whole line
    whole: bool = False
    size: bool = False  # of a set

    @property
    def silent(self) -> bool:
        return not (self.lows or self.highs or self.defined)

    @property
    def counts(self) -> bool:
        """Is it probably a whole number? A range such as d > 0 or d <= 1/2 says otherwise."""
        fractional = any(not low.left.is_Integer or (low.sign == "<" and low.left < 1) for low in self.lows)
        fractional |= any(high.right <= 1 for high in self.highs)
        from_one = not self.highs and any(low.left >= 1 for low in self.lows)
        counted = self.size or is_count(self.variable) or bool(from_one and _MAY_COUNT.match(self.variable.name))
        return self.whole or (counted and not (fractional or self.defined or is_opaque(self.variable)))

    def assumed(self) -> list[Relation]:
        """The widest range that the name allows, where the conditions give it no end."""
        variable = self.variable
        if self.defined or self.ranged:
            return []
        below_one = [Relation(variable, "<", _ONE)] * (self.silent and variable.name in ("eps", "delta"))
        if _PROBABILITY.match(variable.name):
            return [Relation(_ZERO, "<=", variable), Relation(variable, "<=", _ONE)]
        if is_norm(variable):
            return [Relation(_ZERO, "<=", variable)]
        if self.lows or any(high.right <= 0 for high in self.highs):
            return []
        if is_count(variable) and all(high.right > 1 for high in self.highs):
            return [Relation(_ONE, "<=", variable)]
        return [] if self.signed or is_opaque(variable) else [Relation(_ZERO, "<", variable), *below_one]

    def typical(self) -> list[Relation]:
        """The narrow range in which a counterexample is beyond dispute."""
        if not self.silent or is_opaque(self.variable) or self.signed:
            return []
        return (
            small_range(self.variable) if is_often_small(self.variable) else default_range(self.variable)
        ).relations()

    def also_meant(self) -> Range | None:
        """A range other than the default one that is as likely: an x near 0, or any eps where only eps > 0 is given."""
        variable = self.variable
        if self.silent and re.match(r"[xyzhuv](?:$|_)", variable.name):
            return small_range(variable)
        open_above = variable.name in SMALL and self.lows and not self.highs
        return Range(variable, _ZERO, sympy.oo, True, True) if open_above else None

    def for_orders(self) -> Range | None:
        """The range for a comparison up to constants, if the default one cannot be meant."""
        variable, low = self.variable, max(self.lows, key=lambda r: r.left, default=None)
        high = min(self.highs, key=lambda r: r.right, default=None)
        if self.silent:
            return default_range(variable) if variable.name in ("eps", "delta") else None
        if variable.name in SMALL:
            clashes = self.interval or (low is not None and low.left >= sympy.Rational(1, 4))
        else:
            clashes = not is_count(variable) and (low is None or low.left < 1)
            clashes |= high is not None and high.right <= 2
        if not (clashes or (low and high) or (self.defined and not is_count(variable))):
            return None
        bottom = (low.left, low.sign == "<") if low and low.left > 0 else (_ZERO, True)
        top = (high.right, high.sign == "<") if high else (sympy.oo, True)
        return Range(variable, bottom[0], top[0], bottom[1], top[1])


def small_range(variable: Expr) -> Range:
    return Range(variable, _ZERO, sympy.Rational(1, 4), True, False)


def relations_of(conditions: Iterable[Condition]) -> list[Relation]:
    return [r for c in conditions for r in (c.relations() if isinstance(c, Range) else [c]) if isinstance(r, Relation)]


def stated_of(formulas: Iterable[Expr], conditions: list[Condition], sizes: frozenset[str]) -> dict[Expr, Stated]:
    relations = relations_of(conditions)
    everything = sympy.Tuple(*formulas, *sides_of(relations))
    stated = {v: Stated(v, size=v.name in sizes) for v in sorted(everything.free_symbols, key=str)}
    positive = {variable: sympy.Dummy(positive=True) for variable in stated}
    for variable in set().union(*(bars.free_symbols for bars in everything.atoms(sympy.Abs))):
        stated[variable].signed = variable.name not in SMALL
    for relation in relations:
        left, right = relation.left, relation.right
        if relation.sign == "=":
            for side in (left, right) if not (left.is_Symbol and right.is_Symbol) else ():
                if side.is_Symbol:
                    stated[side].defined = True
        elif (variable := bounded_variable(relation)) is not None:
            (stated[variable].highs if variable == left else stated[variable].lows).append(relation)
        elif right.is_Symbol and not left.xreplace(positive).is_nonnegative:
            stated[right].signed = not stated[right].size
    for condition in conditions:
        if isinstance(condition, Whole) and condition.variable in stated:
            stated[condition.variable].whole = True
        elif isinstance(condition, Range) and condition.variable in stated:
            stated[condition.variable].interval = True
            if condition.low < 0:
                stated[condition.variable].signed = stated[condition.variable].ranged = True
    for entry in stated.values():
        if entry.lows:
            entry.signed = bool(max(low.left for low in entry.lows) < 0)
    return stated
