"""Other ways to write a formula, equal to it wherever it is defined. They only ever add true facts."""

from collections.abc import Iterator

import sympy
from sympy import Expr

from theory.formulas.inert import trusted

_MAX_OPERATIONS = 60


def multiplied_out(formula: Expr, *, logs: bool = False) -> Expr:
    """Products distributed over sums, with the logarithms of positive products split if asked."""
    if sympy.count_ops(formula) > _MAX_OPERATIONS:
        return formula
    return sympy.Add(*summands(formula, logs=logs))


def summands(formula: Expr, *, logs: bool = False) -> list[Expr]:
    if formula.is_Add:
        return [piece for part in formula.args for piece in summands(part, logs=logs)]
    if logs and isinstance(formula, sympy.log) and trusted(formula):
        return list(sympy.Add.make_args(sympy.expand_log(formula, deep=False)))
    squared_sum = formula.is_Pow and formula.exp == 2 and formula.base.is_Add
    if not (formula.is_Mul or squared_sum):
        return [formula]
    products = [sympy.S.One]
    for factor in [formula.base] * 2 if squared_sum else formula.args:
        products = [product * piece for piece in summands(factor, logs=logs) for product in products]
        if len(products) > 12:
            return [formula]
    return products


def of_exponent(formula: Expr, *, thorough: bool) -> Iterator[Expr]:
    yield multiplied_out(formula)
    yield multiplied_out(formula, logs=True)
    if thorough:  # k log(d + 1) = k log d + k log(1 + 1/d)
        for logarithm in formula.atoms(sympy.log):
            for lead in _leads(logarithm.args[0]):
                split = sympy.log(lead) + sympy.log(_relative(logarithm.args[0], lead))
                yield multiplied_out(formula.xreplace({logarithm: split}), logs=True)


def of_sum(formula: Expr) -> Iterator[Expr]:
    """Common factors taken out, and a - b as a (1 - b/a), which shows how nearly the two cancel."""
    if sympy.count_ops(formula) > _MAX_OPERATIONS or formula.is_number:
        return
    yield multiplied_out(formula)
    yield sympy.factor_terms(formula, clear=False, fraction=False) if not formula.has(sympy.Max, sympy.Min) else formula
    numerator, denominator = formula.as_numer_denom()
    yield multiplied_out(numerator) / denominator
    for lead in _leads(formula):
        yield lead * _relative(formula, lead)


def of_ordering(pairs: list[tuple[Expr, Expr]]) -> Iterator[Expr]:
    """Products whose sign follows from a <= b and c <= d. They show that x log(e n/x) increases."""
    for a, b in pairs:
        yield a * sympy.log(b / a)
        yield from ((b - a) * sympy.log(d / c) for c, d in pairs)


def with_exponents_down(formula: Expr) -> Expr:
    """log(a b^k) as log a + k log b, which spares the prover a trip through exp and back."""

    def is_tower(factor: Expr) -> bool:
        return isinstance(factor, sympy.exp) or bool(factor.is_Pow and not factor.exp.is_number)

    def lowered(logarithm: Expr) -> Expr:
        factors = sympy.Mul.make_args(logarithm.args[0])
        powers = [f.args if f.is_Pow else (sympy.E, f.args[0]) for f in factors if is_tower(f)]
        rest = sympy.Mul(*(factor for factor in factors if not is_tower(factor)))
        return sympy.Add(sympy.log(rest), *(exponent * sympy.log(base) for base, exponent in powers))

    return formula.replace(
        lambda x: isinstance(x, sympy.log) and any(map(is_tower, sympy.Mul.make_args(x.args[0]))), lowered
    )


def without_coefficients(formula: Expr) -> Expr:
    """Not equal to the formula but within a constant of it, so that a large constant hides no slow growth."""
    if formula.is_Mul:
        return sympy.Mul(*(without_coefficients(p) for p in formula.args if not (p.is_Rational and p > 0)))
    if formula.is_Pow and formula.exp.is_Rational:
        return without_coefficients(formula.base) ** formula.exp
    if formula.is_Add and not any(part.could_extract_minus_sign() for part in formula.args):
        return sympy.Add(*map(without_coefficients, formula.args))
    if isinstance(formula, sympy.Max | sympy.Min):
        return formula.func(*map(without_coefficients, formula.args), evaluate=False)
    return sympy.S.One if formula.is_Rational and formula > 0 else formula


def _leads(formula: Expr) -> list[Expr]:
    pair = formula.args if formula.is_Add and len(formula.args) == 2 else ()
    return [part for part in pair if not part.is_number and trusted(part) and part.is_positive]


def _relative(formula: Expr, lead: Expr) -> Expr:
    return sympy.Add(*(part / lead for part in formula.args))
