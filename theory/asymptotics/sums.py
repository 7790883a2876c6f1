"""What is known of a sum of powers or logarithms of its index, or of a geometric sum, between whole limits."""

import sympy
from sympy import Expr


def has_plain_limits(total: sympy.Sum) -> bool:
    """Does it run from a fixed whole number, not below 0, up to a whole one? `enclosure` and `order` need that."""
    _, low, high = total.limits[0]
    whole = high.xreplace({symbol: sympy.Dummy(integer=True) for symbol in high.free_symbols})
    return len(total.limits) == 1 and bool(low.is_Integer and low >= 0 and whole.is_integer)


def enclosure(total: sympy.Sum) -> tuple[Expr, Expr] | None:
    """A lower and an upper bound, which are one formula if the sum has a closed form."""
    index, low, high = total.limits[0]
    lower = upper = sympy.S.Zero
    for factor, part in _terms(total):
        base, power = part.as_base_exp() if part != 1 else (index, sympy.S.Zero)
        if base == index and power.is_Integer and 0 <= power <= 12:
            ends = [sympy.factor(sympy.summation(part, (index, low, high)))] * 2
        elif base == index and power.is_Rational and (low > 0 or power > 0) and factor.is_positive:
            ends = [_integral(power, low, high + 1), low**power + _integral(power, low, high)]
            ends = ends[::-1] if power > 0 else ends
        elif part == sympy.log(index) and low in (1, 2):
            ends = [sympy.log(sympy.factorial(high))] * 2
        elif not base.has(index) and (power / index).is_Rational:
            ratio = base ** (power / index)
            ends = [(ratio**low - ratio ** (high + 1)) / (1 - ratio)] * 2
        else:
            return None
        lower, upper = lower + factor * ends[0], upper + factor * ends[1]
    return lower, upper


def order(total: sympy.Sum) -> Expr | None:
    """A formula within a constant factor of a sum of positive multiples of powers."""
    index, low, high = total.limits[0]
    terms = []
    for factor, part in _terms(total):
        base, power = part.as_base_exp() if part != 1 else (index, sympy.S.Zero)
        if not (base == index and power.is_Rational and factor.is_positive and low > 0):
            return None
        terms.append(factor * (high ** (power + 1) if power > -1 else 1 + sympy.log(high) if power == -1 else 1))
    return sympy.Add(*terms)


def _terms(total: sympy.Sum) -> list[tuple[Expr, Expr]]:
    """Each term as a factor, and the part with the index."""
    index = total.limits[0][0]
    positive = sympy.Dummy(positive=True)  # so that a power of a product divides
    spread = sympy.expand(total.function.xreplace({index: positive}), multinomial=False, log=False)
    pairs = (term.as_independent(positive, as_Add=False) for term in sympy.Add.make_args(spread))
    return [(factor, part.xreplace({positive: index})) for factor, part in pairs]


def _integral(power: Expr, low: Expr, high: Expr) -> Expr:
    return sympy.log(high / low) if power == -1 else (high ** (power + 1) - low ** (power + 1)) / (power + 1)
