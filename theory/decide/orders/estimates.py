"""Classical estimates as linear facts: Stirling's formula, binomial coefficients, Taylor remainders."""

from fractions import Fraction

import sympy
from sympy import Expr

from theory.decide.orders.linear import Constraint, Linear, implies, total
from theory.decide.orders.parts import FactBook, FormulaPart
from theory.formulas import rewriting


def factorial(facts: FactBook, formula: Expr) -> FormulaPart:
    """x! is Gamma(x + 1), for x >= 0."""
    x, term = facts.link(formula.args[0]), facts.opaque(formula, 1)
    # x + 1 is positive where x is zero, and log x! = (x + 1/2) log(x + 1) - x + r with -0.09 < r <= 0.
    shifted = [(x.formula + 1, 0, Fraction(-1, 10), Fraction(0))]
    for y, least, low, high in [(x.formula, 1, Fraction(9, 10), Fraction(1))] if x.sign == 1 else shifted:
        main = facts.exponent(x.formula * sympy.log(y)) + facts.term(y).size * Fraction(1, 2) - x.value
        stirling = implies([x.value >= least], term.size >= main + low, term.size <= main + high)
        facts.state(stirling, "Stirling's formula")
    facts.state(implies([x.value <= 1], term.size <= 0, term.size >= Fraction(-1, 8)))
    return term


def binomial(facts: FactBook, formula: Expr) -> FormulaPart:
    """For real 0 <= k <= n, through the gamma function."""
    (n, k), term = formula.args, facts.opaque(formula, 1)
    top, bottom = facts.link(n), facts.link(k)
    facts.state([(term.size >= 0,), (term.size <= facts.exponent(n * sympy.log(2)),)], "1 <= C(n, k) <= 2^n")
    if top.sign == bottom.sign == 1:
        lower, upper = (facts.exponent(k * sympy.log(c * n / k)) for c in (1, sympy.E))
        power = facts.exponent(k * sympy.log(n)) - facts.term(sympy.factorial(k, evaluate=False)).size
        several, few = bottom.value >= 1, bottom.value * 2 <= top.value
        facts.state(
            implies([several], term.size >= lower, term.size <= upper, term.size <= power),
            "(n/k)^k <= C(n, k) <= n^k/k! <= (e n/k)^k",
        )
        halved = power - facts.exponent(k * sympy.log(2))
        facts.state(implies([several, few], term.size >= halved), "C(n, k) >= (n/2)^k/k! for k <= n/2")
    facts.state(implies([bottom.value > 0, bottom.value < top.value], term.size > 0))
    if facts.thorough or len(formula.free_symbols) == 1:  # on a path it is cheap
        near_top = term.size <= facts.exponent((n - k) * (1 + sympy.log(n + 1)))
        facts.state([(near_top,)], "C(n, k) <= (e (n + 1))^(n - k)")
    if facts.thorough:
        whole, *shares = (facts.term(sympy.factorial(x, evaluate=False)).size for x in (n, k, n - k))
        facts.state([(term.size.equals(whole - total(shares)),)])
    return term


def near_zero(facts: FactBook, term: FormulaPart) -> None:
    """The second-order terms of c log(1 + u) and of exp(u), for when the first-order terms cancel."""
    formula = term.formula
    for factor in sympy.Mul.make_args(formula):
        if isinstance(factor, sympy.log) and factor.free_symbols:
            c = sympy.Mul(*(other for other in sympy.Mul.make_args(formula) if other != factor))
            u = factor.args[0] - 1
            if not factor.args[0].is_Add and (c.is_number or len(u.free_symbols) < 2):
                continue
            first, second = (facts.link(x).value for x in (rewriting.multiplied_out(c * u), c * u**2))
            for s in (1, -1):
                premise, gap = [facts.term(c).value * s > 0], (first - term.value) * s
                facts.state(implies(premise, gap >= 0), "log(1 + u) <= u")
                _remainder(facts, premise, u, gap, second * s, "u - log(1 + u)")
    if isinstance(formula, sympy.exp):
        u = formula.args[0]
        gap = term.value - facts.term(u).value - 1
        _remainder(facts, [], u, gap, facts.link(u**2).value, "exp(u) - 1 - u")


def _remainder(facts: FactBook, premises: list[Constraint], u: Expr, gap: Linear, square: Linear, name: str) -> None:
    small = [*premises, *(facts.link(u).value * s <= Fraction(1, 2) for s in (1, -1))]
    between = implies(small, gap >= square * Fraction(3, 8), gap <= square * Fraction(4, 5))
    facts.state(between, f"{name} is within a constant of u^2 for small u")
