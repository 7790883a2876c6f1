"""Sums whose term is a formula in their index, such as that of 1/i for i from 1 to n."""

import re
from collections.abc import Callable

import sympy
from sympy import Expr

from theory.parsing import arithmetic
from theory.parsing.cursor import Cursor
from theory.parsing.names import Token
from theory.parsing.quantities import is_opaque

_MOST_TERMS = 100  # of a sum that is written out


def explicit_sum(cursor: Cursor, token: Token, read: Callable[[str], Expr]) -> Expr | None:
    """None for any other quantity, which is then one variable."""
    if len(token.parts) < 4 or re.search(r"\\sum|∑", "".join(token.parts)):
        return None
    name = token.parts[0]
    try:
        index, low, high, term = read(name), *map(read, token.parts[1:])
    except ValueError:
        return None
    indexed = any(name in re.split(r"[\W_]+", symbol.name)[1:] for symbol in term.free_symbols)
    opaque = any(map(is_opaque, sympy.preorder_traversal(sympy.Tuple(high, term))))
    if indexed or opaque or not (low.is_Integer and index.is_Symbol):
        return None
    if high.is_Integer and 0 <= high - low < _MOST_TERMS:
        terms = [cursor.apply(token, arithmetic.substitute, term, {index: low + i}) for i in range(high - low + 1)]
        return cursor.apply(token, sympy.Add, *terms)
    if high.is_number or high.has(index) or low < 0:
        return None
    whole = sympy.Symbol(index.name, integer=True, nonnegative=True)
    return sympy.Sum(cursor.apply(token, arithmetic.substitute, term, {index: whole}), (whole, low, high))
