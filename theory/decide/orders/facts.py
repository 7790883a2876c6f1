"""Linear facts about a formula's parts. Each is true of the real numbers wherever the parts are defined.

A part has two unknowns: its value, and its size, log |value|. Sums are linear in the first, products
in the second, and log and exp exchange the two. A size means nothing where the value is zero.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy import Expr, log

from theory.decide.smt import Text, all_of, any_of, compared, implies, is_floor, is_greatest, sum_of, text_of
from theory.formulas import exact, rewriting
from theory.formulas.algebra.terms import Undefined
from theory.formulas.conditions import Relation

_ONE = text_of(1)


class Part(NamedTuple):
    formula: Expr
    value: Text
    size: Text
    sign: int  # 0 where the shape of the formula does not show it

    def signed(self, sign: int) -> list[Text]:
        """The premise that the value has this sign; none if it always has."""
        return [] if self.sign == sign else [self.value * sign > 0]

    def nonzero(self) -> list[Text]:
        return [] if self.sign else [~self.value.equals(0)]


class LinearFact(NamedTuple):
    claim: Text
    says: str | Callable[[], Relation] = ""  # empty for bookkeeping; else words, or a comparison that may go either way


class Facts:
    def __init__(self, *, thorough: bool, on_a_path: bool = False) -> None:
        self.thorough, self.on_a_path = thorough, on_a_path
        self.unknowns: dict[Text, tuple[str, Expr]] = {}  # each is the value or the size of a formula
        self._combinations: dict[Text, list[tuple[Text, fmpq]]] = {}
        self.facts: list[LinearFact] = []
        self.terms: dict[Expr, Part] = {}
        self.linked: set[Expr] = set()  # those whose values occur in a linear fact
        self._rewritten: set[Expr] = set()
        self._rewriting = self._expanding = False

    def term(self, formula: Expr) -> Part:
        if formula not in self.terms:
            term = self.terms[formula] = self._build(formula)
            if formula.is_number and not formula.is_Rational:
                self._enclose(term.value, formula)
                self._enclose(term.size, log(sympy.Abs(formula), evaluate=False))
            if formula.is_Add and (self.thorough or not term.sign):
                self.rewrite(formula, rewriting.of_sum(formula))
            if self.thorough and not self._expanding:
                self._expanding = True
                self._near_zero(term)
                self._expanding = False
        return self.terms[formula]

    def link(self, formula: Expr) -> Part:
        self.linked.add(formula)
        return self.term(formula)

    def note_positive(self, formula: Expr) -> None:
        """For a logarithm or a sum that has been proved positive on the whole region."""
        self.terms[formula] = self.link(formula)._replace(sign=1)
        self.state(self.terms[formula].value > 0)

    def assume(self, relation: Relation, says: str = "") -> None:
        left, right = self.link(relation.left), self.link(relation.right)
        sizes = implies(left.signed(1), compared(left.size, relation.sign, right.size))
        self.state(compared(left.value, relation.sign, right.value), sizes, says=says)

    def log_of(self, number: Fraction | int) -> Text:
        return self.term(sympy.Rational(number)).size

    def state(self, *claims: Text, says: str = "") -> None:
        self.facts.append(LinearFact(all_of(claims), says))

    def exponent(self, formula: Expr) -> Text:
        """Constants matter in an exponent, so it is also multiplied out."""
        term = self.link(formula)
        self.rewrite(formula, rewriting.of_exponent(formula, thorough=self.thorough))
        return term.value

    def rewrite(self, formula: Expr, forms: Iterable[Expr]) -> None:
        """Tie a formula to other ways of writing it. Those are not rewritten in turn."""
        if self._rewriting or formula in self._rewritten:
            return
        self._rewritten.add(formula)
        self._rewriting = True
        for form in forms:
            if form != formula:
                one, other = self.link(formula), self.link(form)
                self.state(one.value.equals(other.value), implies(one.nonzero(), one.size.equals(other.size)))
        self._rewriting = False

    def at(self, model: Mapping[Text, fmpq]) -> dict[Text, fmpq]:
        """The value and the size of each part, from those that are unknowns."""
        known = {_ONE: fmpq(1), **model}
        for combination, weighted in self._combinations.items():
            known[combination] = sum((known[x] * weight for x, weight in weighted), fmpq())
        return known

    def _combined(self, weighted: Iterable[tuple[Text, Expr | int]]) -> Text:
        parts = [(x, fmpq(weight.numerator, weight.denominator)) for x, weight in weighted]
        self._combinations[combination := sum_of(x * weight for x, weight in parts)] = parts
        return combination

    def _unknown(self, kind: str, formula: Expr) -> Text:
        self.unknowns[unknown := Text(f"x{len(self.unknowns)}")] = kind, formula
        return unknown

    def _part(self, formula: Expr, sign: int, *, value: Text | None = None, size: Text | None = None) -> Part:
        """With its value or its size in terms of those of other parts, if that is linear."""
        part = Part(formula, value or self._unknown("value", formula), size or self._unknown("size", formula), sign)
        if sign and value is None:
            self.state(part.value * sign > 0)
        return part

    def _enclose(self, unknown: Text, constant: Expr) -> None:
        if ends := enclose(constant):
            self.state(unknown >= ends[0], unknown <= ends[1])

    def _build(self, formula: Expr) -> Part:
        if formula.is_Rational:
            return self._rational(formula)
        if formula.is_Mul:
            return self._product(formula)
        if formula.is_Pow and formula.exp.is_Rational:
            return self._power(formula)
        if formula.is_Pow or isinstance(formula, sympy.exp) or formula == sympy.E:
            base, exponent = formula.as_base_exp() if not formula.is_Pow else formula.args
            return self._part(formula, 1, size=self.exponent(exponent * log(base)))
        if isinstance(formula, sympy.factorial):
            return self._factorial(formula)
        if isinstance(formula, sympy.binomial):
            return self._binomial(formula)
        if formula.is_Symbol or formula == sympy.pi:
            return self._part(formula, 1)
        self.linked.add(formula)
        if formula.is_Add:
            return self._sum(formula)
        if isinstance(formula, log):
            return self._logarithm(formula)
        if isinstance(formula, sympy.Max | sympy.Min):
            return self._extremum(formula, formula.args, 1 if isinstance(formula, sympy.Max) else -1)
        if isinstance(formula, sympy.Abs):
            return self._extremum(formula, (formula.args[0], -formula.args[0]), 1)
        if isinstance(formula, sympy.ceiling | sympy.floor):
            return self._rounded(formula, -1 if isinstance(formula, sympy.ceiling) else 1)
        raise ArithmeticError(f"{formula} has no real value")

    def _rational(self, number: Expr) -> Part:
        factors = sympy.factorrat(abs(number) or sympy.S.One, limit=100, use_rho=False, use_pm1=False)
        if list(factors.items()) == [(number, 1)] and number != 1:
            self._enclose(size := self._unknown("size", number), log(number))
        else:
            size = self._combined((self.log_of(int(p)), int(times)) for p, times in factors.items() if p != 1)
        return Part(number, self._combined([(_ONE, number)]), size, (number.p > 0) - (number.p < 0))

    def _sum(self, formula: Expr) -> Part:
        parts = [self.link(part) for part in formula.args]
        sign = parts[0].sign if len({part.sign for part in parts}) == 1 else 0
        term = self._part(formula, sign, value=self._combined((part.value, 1) for part in parts))
        if all(part.sign >= 0 for part in parts):
            positive = [premise for part in parts for premise in part.signed(1)]
            largest = any_of(term.size <= part.size + self.log_of(len(parts)) for part in parts)
            self.state(implies(positive, largest, *(part.size < term.size for part in parts)))
        return term

    def _product(self, formula: Expr) -> Part:
        parts = [self.term(part) for part in formula.args]
        size, sign = self._combined((part.size, 1) for part in parts), math.prod(part.sign for part in parts)
        coefficient, rest = formula.as_coeff_Mul()
        if coefficient != 1:
            return self._part(formula, sign, value=self._combined([(self.term(rest).value, coefficient)]), size=size)
        term = self._part(formula, sign, size=size)
        unsigned = [part for part in parts if not part.sign]
        known = math.prod(part.sign for part in parts if part.sign)
        for part in unsigned:
            self.state(implies([part.value.equals(0)], term.value.equals(0)))
        for signs in itertools.islice(itertools.product((1, -1), repeat=len(unsigned)), 32 if unsigned else 0):
            premises = [part.value * s > 0 for part, s in zip(unsigned, signs, strict=True)]
            self.state(implies(premises, term.value * (known * math.prod(signs)) > 0))
        constant, rest = formula.as_independent(*formula.free_symbols, as_Add=False)
        if formula.free_symbols and constant != 1 and (ends := enclose(constant)):
            for s in (1, -1):
                value, scaled = term.value * s, self.term(rest).value * s
                self.state(implies([scaled >= 0], value >= scaled * ends[0], value <= scaled * ends[1]))
        return term

    def _power(self, formula: Expr) -> Part:
        base, below_zero = self.term(formula.base), -1 if formula.exp.is_odd else 1
        size = self._combined([(base.size, formula.exp)])
        term = self._part(formula, {1: 1, -1: below_zero, 0: 0}[base.sign], size=size)
        if not base.sign:
            self.state(implies([base.value > 0], term.value > 0))
            self.state(implies([base.value < 0], term.value * below_zero > 0))
            self.state(implies([base.value.equals(0)], term.value.equals(0)))
        return term

    def _logarithm(self, formula: Expr) -> Part:
        inner = self.term(formula.args[0])
        term = self._part(formula, 0, value=inner.size)
        if (self.thorough or self.on_a_path) and inner.formula.has(sympy.Add):  # (t + 1)/t as 1 + 1/t
            self.rewrite(inner.formula, [rewriting.multiplied_out(inner.formula)])
        return term

    def _extremum(self, formula: Expr, arguments: Iterable[Expr], side: int) -> Part:
        parts = [self.link(part) for part in arguments]
        term = self._part(formula, int(all(part.sign == 1 for part in parts)))
        self.state(is_greatest(term.value * side, [part.value * side for part in parts]))
        for part in parts:
            self.state(implies([term.value.equals(part.value), *term.nonzero()], term.size.equals(part.size)))
            self.state(implies([*term.signed(1), *part.signed(1)], (term.size - part.size) * side >= 0))
        return term

    def _rounded(self, formula: Expr, side: int) -> Part:
        """The ceiling of x is -floor(-x)."""
        inner = self.link(formula.args[0])
        term = self._part(formula, int(-side == inner.sign == 1))
        self.state(is_floor(term.value * side, inner.value * side), says="rounding changes a number by less than 1")
        return term

    def _factorial(self, formula: Expr) -> Part:
        """x! is Gamma(x + 1), for x >= 0."""
        x, term = self.link(formula.args[0]), self._part(formula, 1)
        if x.sign == 1:
            y, least, low, high = x.formula, 1, Fraction(9, 10), 1
        else:  # x + 1 is positive where x is zero, and log x! = (x + 1/2) log(x + 1) - x + r with -0.09 < r <= 0
            y, least, low, high = x.formula + 1, 0, Fraction(-1, 10), 0
        rest = term.size - self.exponent(x.formula * log(y)) - self.term(y).size * Fraction(1, 2) + x.value
        self.state(implies([x.value >= least], rest >= low, rest <= high), says="Stirling's formula")
        self.state(implies([x.value <= 1], term.size <= 0, term.size >= Fraction(-1, 8)))
        return term

    def _binomial(self, formula: Expr) -> Part:
        """For real 0 <= k <= n, through the gamma function."""
        (n, k), term = formula.args, self._part(formula, 1)
        top, bottom, size = self.link(n), self.link(k), term.size
        self.state(size >= 0, size <= self.exponent(n * log(2)), says="1 <= C(n, k) <= 2^n")
        if top.sign == bottom.sign == 1:
            lower, upper = (self.exponent(k * log(c * n / k)) for c in (1, sympy.E))
            power = self.exponent(k * log(n)) - self.term(sympy.factorial(k, evaluate=False)).size
            several, few = bottom.value >= 1, bottom.value * 2 <= top.value
            between = implies([several], size >= lower, size <= upper, size <= power)
            self.state(between, says="(n/k)^k <= C(n, k) <= n^k/k! <= (e n/k)^k")
            halved = power - self.exponent(k * log(2))
            self.state(implies([several, few], size >= halved), says="C(n, k) >= (n/2)^k/k! for k <= n/2")
        self.state(implies([bottom.value > 0, bottom.value < top.value], size > 0))
        if self.thorough or len(formula.free_symbols) == 1:  # on a path it is cheap
            self.state(size <= self.exponent((n - k) * (1 + log(n + 1))), says="C(n, k) <= (e (n + 1))^(n - k)")
        if self.thorough:
            whole, *shares = (self.term(sympy.factorial(x, evaluate=False)).size for x in (n, k, n - k))
            self.state(size.equals(whole - sum_of(shares)))
        return term

    def _near_zero(self, term: Part) -> None:
        """The second-order terms of c log(1 + u) and of exp(u), for when the first-order terms cancel."""
        formula = term.formula
        for factor in sympy.Mul.make_args(formula):
            if isinstance(factor, log) and factor.free_symbols:
                c = sympy.Mul(*(other for other in sympy.Mul.make_args(formula) if other != factor))
                u = factor.args[0] - 1
                if not factor.args[0].is_Add and (c.is_number or len(u.free_symbols) < 2):
                    continue
                first, second = (self.link(x).value for x in (rewriting.multiplied_out(c * u), c * u**2))
                for s in (1, -1):
                    premise, gap = [self.term(c).value * s > 0], (first - term.value) * s
                    self.state(implies(premise, gap >= 0), says="log(1 + u) <= u")
                    self._remainder(premise, u, gap, second * s, "u - log(1 + u)")
        if isinstance(formula, sympy.exp):
            u = formula.args[0]
            self._remainder([], u, term.value - self.term(u).value - 1, self.link(u**2).value, "exp(u) - 1 - u")

    def _remainder(self, premises: list[Text], u: Expr, gap: Text, square: Text, name: str) -> None:
        small = [*premises, *(self.link(u).value * s <= Fraction(1, 2) for s in (1, -1))]
        between = implies(small, gap >= square * Fraction(3, 8), gap <= square * Fraction(4, 5))
        self.state(between, says=f"{name} is within a constant of u^2 for small u")


@functools.lru_cache(maxsize=4096)
def enclose(constant: Expr) -> tuple[Fraction, Fraction] | None:
    """Short rationals on either side of a constant, unless it is extreme or may be zero."""
    try:
        ends = exact.enclosure(constant, 24)
    except Undefined:
        return None
    return ends if ends and abs(ends[0]) > 1e-40 else None
