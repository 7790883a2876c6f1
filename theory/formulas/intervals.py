"""The range that a condition gives to a variable, and the arithmetic of such ranges."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from theory.formulas.conditions import Range, Relation
from theory.formulas.exact import order


def as_bound(relation: Relation) -> Range | None:
    """The range that a relation such as 2 eps <= 1 or k = 1 gives to its only variable."""
    symbols = relation.formulas.free_symbols
    if len(symbols) != 1 or relation.sign == "!=" or (x := symbols.pop()).name in relation.written.barred:
        return None
    below = relation.left.has(x)
    side, number = (relation.left, relation.right) if below else (relation.right, relation.left)
    offset, multiple = side.as_coeff_Add()
    slope, rest = multiple.as_coeff_Mul()
    if rest != x or number.has(x) or not (number.is_number and slope.is_Rational and offset.is_Rational):
        return None
    end, strict = (number - offset) / slope, relation.sign == "<"
    if relation.sign == "=":
        return Range(x, end, end, False, False)
    return Range(x, high=end, high_open=strict) if below == (slope > 0) else Range(x, low=end, low_open=strict)


def is_empty(span: Range) -> bool:
    return order(span.low, span.high) == 1 or (span.low == span.high and (span.low_open or span.high_open))


def narrowed(span: Range, other: Range) -> Range:
    return _moved(span, other, inward=True)


def spanning(spans: Sequence[Range]) -> Range:
    """The least range that contains these."""
    return functools.reduce(functools.partial(_moved, inward=False), spans)


def _moved(span: Range, other: Range, *, inward: bool) -> Range:
    """With each end of the other range that lies further in, or further out."""
    way = 1 if inward else -1
    if order(other.low, span.low) == way or (other.low == span.low and other.low_open == inward):
        span = replace(span, low=other.low, low_open=other.low_open)
    if order(other.high, span.high) == -way or (other.high == span.high and other.high_open == inward):
        span = replace(span, high=other.high, high_open=other.high_open)
    return span
