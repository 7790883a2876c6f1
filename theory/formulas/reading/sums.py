"""Sums whose term is a formula in their index, such as that of 1/i for i from 1 to n."""

import re
from collections.abc import Callable
from functools import partial

import sympy
from sympy import Expr

from theory.formulas.conditions import Relation, Written, lost_requirements
from theory.formulas.opaque import is_opaque
from theory.formulas.reading import arithmetic
from theory.formulas.reading.cursor import Cursor
from theory.formulas.reading.names import Lexeme

_MOST_TERMS = 100  # of a sum that is written out
_INFINITY = re.compile(r"\s*\+?\s*(?:\\infty|inf|oo)\s*")


def explicit_sum(
    cursor: Cursor, token: Lexeme, read: Callable[[str, str], tuple[Expr, Written]]
) -> tuple[Expr, Written] | None:
    """None for any other quantity, which is then one variable."""
    if len(token.parts) < 4 or re.search(r"\\sum|∑", "".join(token.parts)):
        return None
    name, first, last, summand = token.parts
    try:
        index, low, (term, written) = read(name, name)[0], read(first, name)[0], read(summand, name)
        high = sympy.oo if _INFINITY.fullmatch(last) else read(last, name)[0]
    except ValueError:
        return None
    indexed = any(name in re.split(r"[\W_]+", symbol.name)[1:] for symbol in term.free_symbols)
    limits = sympy.Tuple(low, high)
    opaque = any(map(is_opaque, sympy.preorder_traversal(sympy.Tuple(limits, term))))
    if indexed or opaque or limits.has(index) or not index.is_Symbol:
        return None
    if any(limit.is_number and not limit.is_Integer and limit != sympy.oo for limit in limits):
        return None
    sign = {"positive" if low > 0 else "nonnegative": True} if low.is_Integer and low >= 0 else {}
    whole = sympy.Symbol(index.name, integer=True, **sign)
    on_whole = partial(cursor.apply, token, arithmetic.substitute)
    checked = Relation(term, "=", term, written).changed(lambda part: on_whole(part, {index: whole}))
    if any(need.formulas.has(whole) for need in lost_requirements(checked)):
        return None
    outside = Written(tuple(part for part in written.terms if not part.has(index)), written.barred - {index.name})
    if (high - low).is_Integer and low.is_Integer and 0 <= high - low < _MOST_TERMS:
        terms = [on_whole(term, {index: low + i}) for i in range(high - low + 1)]
        return cursor.apply(token, sympy.Add, *terms), outside
    return sympy.Sum(checked.left, (whole, low, high)), outside
