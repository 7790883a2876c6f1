"""Sympy relations as z3 formulas.

z3 knows no logarithm, so each log, exp, root and rounding becomes a fresh unknown, tied to its argument
by true inequalities only. "No solution" therefore carries over to the real functions; a solution may not.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import sympy
import z3

_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_LARGEST_POWER = 64


class Unsupported(Exception):
    """A term that has no translation."""


class Translation:
    """One problem's unknowns, and the `facts` that are true of them."""

    def __init__(self) -> None:
        self.symbols: dict[sympy.Symbol, Any] = {}
        self.facts: list[Any] = []
        self.guards: list[Any] = []  # under which the terms met so far are defined
        self._atoms: dict[sympy.Expr, Any] = {}
        self._arguments: dict[sympy.Expr, Any] = {}

    def formula(self, condition: sympy.Basic) -> Any:
        """A relation holds only where its terms are defined: z3 would give 1/0 any value."""
        condition = sympy.to_nnf(condition, simplify=False)
        if condition in (sympy.true, sympy.false):
            return z3.BoolVal(bool(condition))
        if isinstance(condition, sympy.And | sympy.Or):
            join = z3.And if isinstance(condition, sympy.And) else z3.Or
            return join([self.formula(part) for part in condition.args])
        if not condition.is_Relational:
            raise Unsupported(f"{condition} is not an inequality")
        sides, start = condition.args, len(self.guards)
        if condition.has(sympy.exp) and all(side.is_positive and not side.is_Add for side in sides):
            for side in sides:
                self.term(side)  # for its guards, which taking logs could drop
            sides = [sympy.log(side) for side in sides]
        left, right = (self.term(sympy.expand_log(side)) for side in sides)
        return z3.And(*self.guards[start:], _RELATIONS[condition.rel_op](left, right))

    def term(self, term: sympy.Expr) -> Any:
        if term.is_Rational:
            return z3.Q(term.p, term.q)
        if term.is_Symbol:
            if term not in self.symbols:
                self.symbols[term] = z3.ToReal(z3.FreshInt()) if term.is_integer else z3.FreshReal()
            return self.symbols[term]
        if term.is_Pow:
            return self._power(*term.args)
        if term.is_NumberSymbol or isinstance(term, sympy.log | sympy.exp | sympy.floor | sympy.ceiling):
            return self._atom(term)
        if not isinstance(term, sympy.Add | sympy.Mul | sympy.Max | sympy.Min | sympy.Abs):
            raise Unsupported(f"z3 has no rule for {term}")
        parts = [self.term(part) for part in term.args]
        if isinstance(term, sympy.Abs):
            return z3.If(parts[0] >= 0, parts[0], -parts[0])
        if isinstance(term, sympy.Max | sympy.Min):
            beats = operator.ge if isinstance(term, sympy.Max) else operator.le
            return reduce(lambda a, b: z3.If(beats(a, b), a, b), parts)
        return reduce(operator.add if term.is_Add else operator.mul, parts)

    def inexact_symbols(self) -> set[sympy.Symbol]:
        """The symbols under a function that z3 sees only roughly."""
        return {symbol for atom in self._arguments for symbol in atom.free_symbols}

    def shape_facts(self) -> list[Any]:
        """Tangents and monotonicity of log and exp. They slow z3, so they are added only when needed."""
        facts = []
        for atom, x in self._arguments.items():
            y = self._atoms[atom]
            if isinstance(atom, sympy.log):
                facts.append(z3.Implies(x > 0, z3.And(y <= x - 1, x * y >= x - 1)))
            elif isinstance(atom, sympy.exp):
                facts += [y >= 1 + x, y * (1 - x) <= 1]
            else:
                continue
            for other, u in self._arguments.items():
                if other.func == atom.func and other != atom:
                    defined = z3.And(x > 0, u > 0) if isinstance(atom, sympy.log) else True
                    facts.append(z3.Implies(defined, (x < u) == (y < self._atoms[other])))
        return facts

    def facts_near(self, point: dict[sympy.Symbol, sympy.Rational]) -> list[Any]:
        """True facts that pin each log, exp and rounding down around a point where z3 misjudged it."""
        facts = []
        for atom, x in self._arguments.items():
            y, exact = self._atoms[atom], atom.args[0].xreplace(point)
            if not (exact.is_real and abs(exact) < (700 if isinstance(atom, sympy.exp) else 1e300)):
                continue
            at = exact if exact.is_Rational and exact.q < 10**6 else sympy.Rational(str(exact.evalf(6)))
            if isinstance(atom, sympy.log) and at <= 0:
                continue
            low, high = (self.term(end) for end in _enclosure(atom.func(at)))
            x0 = self.term(at)
            rising = z3.And(z3.Implies(x >= x0, y >= low), z3.Implies(x <= x0, y <= high))
            if isinstance(atom, sympy.log):
                facts.append(z3.Implies(x > 0, z3.And(rising, y <= high + (x - x0) / x0)))
            elif isinstance(atom, sympy.exp):
                facts += [rising, y >= low * (1 + x - x0)]
            else:
                facts.append(rising)
        return facts

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> Any:
        if not exponent.is_Rational or max(abs(exponent.p), exponent.q) > _LARGEST_POWER:
            return self._general_power(base, exponent)
        value = self.term(base)
        if exponent.q > 1:
            self.guards.append(value >= 0)
            key = sympy.Pow(base, sympy.Rational(1, exponent.q), evaluate=False)
            if key not in self._atoms:
                root = self._atoms[key] = z3.FreshReal()
                self.facts += [root >= 0, z3.Implies(value >= 0, z3.Product([root] * exponent.q) == value)]
            value = self._atoms[key]
        power = z3.Product([value] * abs(exponent.p)) if exponent.p else z3.RealVal(1)
        if exponent.p >= 0:
            return power
        self.guards.append(value != 0)
        return 1 / power

    def _general_power(self, base: sympy.Expr, exponent: sympy.Expr) -> Any:
        """exp(y log x) only for x > 0. A guard that demanded this would add it to the hypotheses."""
        x, y = self.term(base), self.term(exponent)
        start = len(self.guards)
        through_log = self._atom(sympy.exp(exponent * sympy.log(base), evaluate=False))
        if base.is_positive:
            return through_log
        del self.guards[start:]
        key = sympy.Pow(base, exponent, evaluate=False)
        if key not in self._atoms:
            value = self._atoms[key] = z3.FreshReal()
            self.facts += [z3.Implies(x > 0, value == through_log), z3.Implies(x == 0, value == z3.If(y == 0, 1, 0))]
        # Left open unless evident, since integers would take the problem out of z3's complete fragment.
        whole = z3.FreshBool() if exponent.is_integer is None else z3.BoolVal(bool(exponent.is_integer))
        self.guards.append(z3.Or(x > 0, z3.And(x == 0, y >= 0), z3.And(x < 0, whole)))
        return self._atoms[key]

    def _atom(self, atom: sympy.Expr) -> Any:
        if atom.is_number and atom.is_real:
            if atom not in self._atoms:
                y = self._atoms[atom] = z3.FreshReal()
                low, high = _enclosure(atom)
                self.facts += [y >= self.term(low), y <= self.term(high)]
            return self._atoms[atom]
        x = self.term(atom.args[0])
        if isinstance(atom, sympy.log):
            self.guards.append(x > 0)
        if atom not in self._atoms:
            y = self._atoms[atom] = z3.FreshReal()
            self._arguments[atom] = x
            if isinstance(atom, sympy.log):
                self.facts += [(x > 1) == (y > 0), (x == 1) == (y == 0)]
            elif isinstance(atom, sympy.exp):
                self.facts += [y > 0, (x > 0) == (y > 1), (x == 0) == (y == 1)]
            elif isinstance(atom, sympy.floor):
                self.facts += [x - 1 < y, y <= x, (x >= 0) == (y >= 0), (x >= 1) == (y >= 1)]
            else:
                self.facts += [x <= y, y < x + 1, (x > 0) == (y >= 1)]
        return self._atoms[atom]


def _enclosure(number: sympy.Expr) -> tuple[sympy.Rational, sympy.Rational]:
    if number.is_Rational:
        return number, number
    try:
        digits = number.evalf(16, strict=True)
    except sympy.PrecisionExhausted:
        raise Unsupported(f"{number} cannot be told from zero") from None
    if not sympy.Float("1e-400") < abs(digits) < sympy.Float("1e400"):
        raise Unsupported(f"{number} is too large or too small")
    middle = sympy.Rational(str(digits))
    slack = abs(middle) / 10**13
    return middle - slack, middle + slack
