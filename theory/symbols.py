"""The symbols that the statements share, and the ranges that hold wherever they appear."""

import sympy
from sympy import Function, Ge, Gt, Le, Lt, symbols

eps, delta = symbols("eps delta", positive=True)
d = symbols("d", positive=True)  # VC dimension
H = symbols("H", positive=True)  # size of a finite class
K = symbols("K", positive=True)  # size of a cover
B = symbols("B", positive=True)  # greatest loss
m = symbols("m", positive=True)  # a sample size
OPT = symbols("OPT", nonnegative=True)

n = Function("n", positive=True)  # n(eps, delta): the base learner's sample size
Pi = Function("Pi", positive=True)  # the growth function

_AT_LEAST_ONE = (d, H, K)
_BELOW_ONE = (eps, delta)


def range_of(symbol: sympy.Symbol) -> tuple[sympy.Basic, ...]:
    """The conditions that a symbol carries with it. Unevaluated, or sympy would fold `eps > 0` to True."""
    conditions = []
    if symbol in _AT_LEAST_ONE:
        conditions.append(Ge(symbol, 1, evaluate=False))
    elif symbol.is_positive:
        conditions.append(Gt(symbol, 0, evaluate=False))
    elif symbol.is_nonnegative:
        conditions.append(Ge(symbol, 0, evaluate=False))
    elif symbol.is_negative:
        conditions.append(Lt(symbol, 0, evaluate=False))
    elif symbol.is_nonpositive:
        conditions.append(Le(symbol, 0, evaluate=False))
    if symbol in _BELOW_ONE:
        conditions.append(Lt(symbol, 1, evaluate=False))
    return tuple(conditions)
