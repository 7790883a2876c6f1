"""What is known of a sum of powers or logarithms of its index, or of a geometric sum, between whole limits."""

from collections.abc import Callable, Mapping, Sequence

import sympy
from sympy import Expr

from theory.decide.region import Region
from theory.formulas.conditions import Relation, formulas_of
from theory.formulas.hidden import scaled_parts
from theory.formulas.inert import substitute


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


def order(total: sympy.Sum, is_positive: Callable[[Expr], bool]) -> Expr | None:
    """A formula within a constant factor of a sum of positive multiples of powers."""
    index, low, high = total.limits[0]
    terms = []
    for factor, part in _terms(total):
        base, power = part.as_base_exp() if part != 1 else (index, sympy.S.Zero)
        if not (base == index and power.is_Rational and low > 0 and is_positive(factor)):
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


def known_of(
    totals: Mapping[Expr, Expr], question: Sequence[Relation], region: Region
) -> tuple[dict[Expr, Expr], list[Relation]]:
    """A formula to replace the variable of each sum that has one, and bounds on the others.

    `totals` has each sum's variable, and `question` the claim before the conditions. A closed form is right for an
    empty sum too. An order or a bound by an integral is not.
    """

    def is_positive(factor: Expr) -> bool:
        return bool(factor.is_positive) or region.shows(Relation(sympy.S.Zero, "<", factor))

    forms, facts = {}, []
    claim, conditions = question[0], formulas_of(question[1:])
    for total, symbol in totals.items():
        _, low, high = total.limits[0]
        if not (has_plain_limits(total) and region.shows(Relation(low - 1, "<=", high))):
            continue
        ends = enclosure(total)
        if ends and ends[0] == ends[1]:
            forms[symbol] = ends[0]
        elif region.shows(Relation(low, "<=", high)):
            only_scales = all(_scales(symbol, side) for side in claim.formulas) and not conditions.has(symbol)
            if only_scales and (form := order(total, is_positive)) is not None:
                forms[symbol] = form
            elif ends:
                facts += [Relation(ends[0], "<=", symbol), Relation(symbol, "<=", ends[1])]
    return forms, facts


def has_no_negative_term(total: sympy.Sum, region: Region) -> bool:
    apart = {index: sympy.Dummy(integer=True) for index in total.variables}
    term, limits = (substitute(part, apart) for part in (total.function, sympy.Tuple(*total.limits)))
    within = (end for index, low, high in limits for end in (Relation(low, "<=", index), Relation(index, "<=", high)))
    return region.where(*within).shows(Relation(sympy.S.Zero, "<=", term))


def _scales(symbol: Expr, formula: Expr) -> bool:
    """Does a constant factor on the symbol change the formula by a bounded factor only?"""
    if formula == symbol or not formula.has(symbol):
        return True
    parts = (formula.base,) if formula.is_Pow and formula.exp.is_Rational else scaled_parts(formula)
    return bool(parts) and all(_scales(symbol, part) for part in parts)
