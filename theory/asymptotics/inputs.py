"""Text, numbers and sympy objects as formulas and conditions in which one name is one positive variable."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

import sympy
from sympy import Expr

from theory.asymptotics.precise import require_supported
from theory.parsing.conditions import Condition, Constant, Range, Relation, read_conditions, relation
from theory.parsing.formulas import Reading, read
from theory.parsing.vocabulary import respelled
from theory.symbols import with_decimals

Formula: TypeAlias = str | Expr | int | float | Reading
Given: TypeAlias = Iterable[str | sympy.Basic | Condition] | str
MAX_CONDITIONS = 40


def reading_of(formula: Formula) -> Reading:
    if isinstance(formula, str):
        return read(formula)
    if isinstance(formula, Reading):
        return replace(formula, expression=by_name(formula.expression))
    return Reading(by_name(formula), None)


def conditions_of(given: Given) -> list[Condition]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    conditions = [condition for item in items for condition in _conditions(item)]
    if len(conditions) > MAX_CONDITIONS:
        raise ValueError(f"there are {len(conditions)} conditions; the limit is {MAX_CONDITIONS}")
    return conditions


def by_name(formula: object) -> Expr:
    """The formula over exact numbers, and positive symbols named as the reader would: epsilon is eps."""
    if isinstance(formula, int | float) and not isinstance(formula, bool):
        formula = sympy.Integer(formula) if isinstance(formula, int) else sympy.Float(formula)
    if not isinstance(formula, Expr):
        raise ValueError(f"a bound must be text or a sympy expression, not {type(formula).__name__}")
    renamed = {s: sympy.Symbol(respelled(s.name), positive=True) for s in formula.free_symbols}
    formula = with_decimals(formula).xreplace({old: new for old, new in renamed.items() if old != new})
    require_supported(formula)
    return formula


def _conditions(item: object) -> list[Condition]:
    if isinstance(item, str):
        return read_conditions(item)
    if isinstance(item, Range | Constant):
        return [replace(item, variable=by_name(item.variable))]
    if isinstance(item, Relation):
        return [Relation(by_name(item.left), item.sign, by_name(item.right))]
    if isinstance(item, sympy.And):
        return [condition for part in item.args for condition in _conditions(part)]
    if isinstance(item, sympy.Rel) and item.rel_op != "!=":
        return [relation(by_name(item.lhs), item.rel_op, by_name(item.rhs))]
    if item is sympy.true:
        return []
    if item is sympy.false:
        raise ValueError("the region is empty: a condition is false")
    raise ValueError(f"a condition must be text or a sympy inequality, not {type(item).__name__}")
