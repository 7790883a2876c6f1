"""Linear facts about a formula's parts. Each is true of the real numbers wherever the parts are defined.

A part has two linear forms: its value, and its size, log |value|. Sums are linear in the first, products
in the second, and log and exp exchange the two. A size means nothing where the value is zero.
"""

import itertools
import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy import Expr

from theory.decide.orders import estimates
from theory.decide.orders.linear import Clause, Constraint, Linear, enclose, implies, total
from theory.decide.orders.parts import FormulaPart, LinearFact
from theory.formulas import rewriting
from theory.formulas.conditions import Relation


class Facts:
    def __init__(self, *, thorough: bool, on_a_path: bool = False) -> None:
        self.thorough, self.on_a_path = thorough, on_a_path
        self.unknowns: list[tuple[str, Expr]] = []
        self.facts: list[LinearFact] = []
        self.terms: dict[Expr, FormulaPart] = {}
        self.linked: dict[Expr, FormulaPart] = {}  # those whose values occur in a linear fact
        self._rewritten: set[Expr] = set()
        self._rewriting = self._expanding = False

    def term(self, formula: Expr) -> FormulaPart:
        if formula not in self.terms:
            term = self.terms[formula] = self._build(formula)
            if formula.is_number and not formula.is_Rational:
                self._enclose(term.value, formula)
                self._enclose(term.size, sympy.log(sympy.Abs(formula), evaluate=False))
            if formula.is_Add and (self.thorough or not term.sign):
                self.rewrite(formula, rewriting.of_sum(formula))
            if self.thorough and not self._expanding:
                self._expanding = True
                estimates.near_zero(self, term)
                self._expanding = False
        return self.terms[formula]

    def link(self, formula: Expr) -> FormulaPart:
        term = self.term(formula)
        if not formula.is_Rational:
            self.linked[formula] = term
        return term

    def note_positive(self, formula: Expr) -> None:
        """For a logarithm or a sum that has been proved positive on the whole region."""
        term = self.terms[formula] = self.linked[formula] = replace(self.term(formula), sign=1)
        self.state([(term.value > 0,)])

    def relation(self, relation: Relation) -> list[Clause]:
        left, right = self.link(relation.left), self.link(relation.right)
        sizes = Constraint(left.size - right.size, relation.sign)
        return [(Constraint(left.value - right.value, relation.sign),), *implies(left.signed(1), sizes)]

    def log_of(self, number: Fraction | int) -> Linear:
        return self.term(sympy.Rational(number)).size

    def state(self, clauses: Iterable[Clause], says: str = "") -> None:
        self.facts.append(LinearFact(list(clauses), says))

    def _unknown(self, kind: str, formula: Expr) -> Linear:
        self.unknowns.append((kind, formula))
        return Linear({len(self.unknowns) - 1: 1})

    def opaque(self, formula: Expr, sign: int, size: Linear | None = None) -> FormulaPart:
        value = self._unknown("value", formula)
        if sign:
            self.state([(value * sign > 0,)])
        return FormulaPart(formula, value, size or self._unknown("size", formula), sign)

    def _enclose(self, form: Linear, constant: Expr) -> None:
        if ends := enclose(constant):
            self.state([(form >= ends[0],), (form <= ends[1],)])

    def _same(self, one: FormulaPart, other: FormulaPart) -> list[Clause]:
        return [(one.value.equals(other.value),), *implies(one.nonzero(), one.size.equals(other.size))]

    def rewrite(self, formula: Expr, forms: Iterable[Expr]) -> None:
        """Tie a formula to other ways of writing it. Those are not rewritten in turn."""
        if self._rewriting or formula in self._rewritten:
            return
        self._rewritten.add(formula)
        self._rewriting = True
        for form in forms:
            if form != formula:
                self.state(self._same(self.link(formula), self.link(form)))
        self._rewriting = False

    def _build(self, formula: Expr) -> FormulaPart:
        if formula.is_Rational:
            return self._rational(formula)
        if formula.is_Add:
            return self._sum(formula)
        if formula.is_Mul:
            return self._product(formula)
        if formula.is_Pow and formula.exp.is_Rational:
            return self._power(formula)
        if formula.is_Pow or isinstance(formula, sympy.exp) or formula == sympy.E:
            base, exponent = formula.as_base_exp() if not formula.is_Pow else formula.args
            return self.opaque(formula, 1, self.exponent(exponent * sympy.log(base)))
        if isinstance(formula, sympy.log):
            return self._logarithm(formula)
        if isinstance(formula, sympy.Max | sympy.Min):
            return self._extremum(formula, formula.args, 1 if isinstance(formula, sympy.Max) else -1)
        if isinstance(formula, sympy.Abs):
            return self._extremum(formula, (formula.args[0], -formula.args[0]), 1)
        if isinstance(formula, sympy.ceiling | sympy.floor):
            return self._rounded(formula)
        if isinstance(formula, sympy.factorial):
            return estimates.factorial(self, formula)
        if isinstance(formula, sympy.binomial):
            return estimates.binomial(self, formula)
        if formula.is_Symbol or formula == sympy.pi:
            return self.opaque(formula, 1)
        raise ArithmeticError(f"{formula} has no real value")

    def _rational(self, number: Expr) -> FormulaPart:
        value, size = Linear({}, Fraction(number.p, number.q)), Linear()
        if number:
            factors = sympy.factorrat(abs(number), limit=100, use_rho=False, use_pm1=False)
            if list(factors.items()) == [(number, 1)] and number != 1:
                size = self._unknown("size", number)
                self._enclose(size, sympy.log(number))
            else:
                size = total(self.log_of(int(p)) * int(times) for p, times in factors.items() if p != 1)
        return FormulaPart(number, value, size, (number.p > 0) - (number.p < 0))

    def _sum(self, formula: Expr) -> FormulaPart:
        parts = [self.link(part) for part in formula.args]
        sign = parts[0].sign if len({part.sign for part in parts}) == 1 else 0
        term = FormulaPart(formula, total(part.value for part in parts), self._unknown("size", formula), sign)
        self.linked[formula] = term
        if all(part.sign >= 0 for part in parts):
            positive = [premise for part in parts for premise in part.signed(1)]
            self.state(implies(positive, *(part.size < term.size for part in parts)))
            largest = [term.size <= part.size + self.log_of(len(parts)) for part in parts]
            self.state([(*(~premise for premise in positive), *largest)])
        return term

    def _product(self, formula: Expr) -> FormulaPart:
        parts = [self.term(part) for part in formula.args]
        size, sign = total(part.size for part in parts), math.prod(part.sign for part in parts)
        coefficient, rest = formula.as_coeff_Mul()
        if coefficient != 1:
            return FormulaPart(formula, self.term(rest).value * Fraction(coefficient.p, coefficient.q), size, sign)
        term = self.opaque(formula, sign, size)
        unsigned = [part for part in parts if not part.sign]
        known = math.prod(part.sign for part in parts if part.sign)
        for part in unsigned:
            self.state(implies([part.value.equals(0)], term.value.equals(0)))
        for signs in itertools.islice(itertools.product((1, -1), repeat=len(unsigned)), 32 if unsigned else 0):
            premises = [part.value * s > 0 for part, s in zip(unsigned, signs, strict=True)]
            self.state(implies(premises, term.value * (known * math.prod(signs)) > 0))
        constant, rest = formula.as_independent(*formula.free_symbols, as_Add=False)
        if formula.free_symbols and constant != 1 and (ends := enclose(constant)):
            scaled = self.term(rest).value
            for s in (1, -1):
                between = (term.value * s >= scaled * (s * ends[0]), term.value * s <= scaled * (s * ends[1]))
                self.state(implies([scaled * s >= 0], *between))
        return term

    def _power(self, formula: Expr) -> FormulaPart:
        base, exponent = self.term(formula.base), Fraction(formula.exp.p, formula.exp.q)
        below_zero = -1 if exponent.denominator == 1 and exponent % 2 else 1
        term = self.opaque(formula, {1: 1, -1: below_zero, 0: 0}[base.sign], base.size * exponent)
        if not base.sign:
            self.state(implies([base.value > 0], term.value > 0))
            self.state(implies([base.value < 0], term.value * below_zero > 0))
            self.state(implies([base.value.equals(0)], term.value.equals(0)))
        return term

    def exponent(self, formula: Expr) -> Linear:
        """Constants matter in an exponent, so it is also multiplied out."""
        term = self.link(formula)
        self.rewrite(formula, rewriting.of_exponent(formula, thorough=self.thorough))
        return term.value

    def _logarithm(self, formula: Expr) -> FormulaPart:
        inner = self.term(formula.args[0])
        term = self.linked[formula] = FormulaPart(formula, inner.size, self._unknown("size", formula), 0)
        if (self.thorough or self.on_a_path) and inner.formula.has(sympy.Add):  # (t + 1)/t as 1 + 1/t
            self.rewrite(inner.formula, [rewriting.multiplied_out(inner.formula)])
        return term

    def _extremum(self, formula: Expr, arguments: Iterable[Expr], side: int) -> FormulaPart:
        parts = [self.link(part) for part in arguments]
        term = self.linked[formula] = self.opaque(formula, int(all(part.sign == 1 for part in parts)))
        self.state([tuple(term.value.equals(part.value) for part in parts)])
        for part in parts:
            self.state([((term.value - part.value) * side >= 0,)])
            self.state(implies([term.value.equals(part.value), *term.nonzero()], term.size.equals(part.size)))
            self.state(implies([*term.signed(1), *part.signed(1)], (term.size - part.size) * side >= 0))
        return term

    def _rounded(self, formula: Expr) -> FormulaPart:
        inner, side = self.link(formula.args[0]), 1 if isinstance(formula, sympy.ceiling) else -1
        term = self.linked[formula] = self.opaque(formula, int(side == inner.sign == 1))
        change = (term.value - inner.value) * side
        self.state([(change >= 0,), (change < 1,)], "rounding changes a number by less than 1")
        self.state((term.value <= whole, term.value >= whole + 1) for whole in (-1, 0, 1))
        return term
