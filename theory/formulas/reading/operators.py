"""The signs between the atoms of a formula.

formula = sum [(over | choose) sum] | product {(vee | wedge) product}
sum     = product {(+ | -) product}
product = signed {* signed | / signed | power}
power   = atom [!] [^ exponent]
"""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

import sympy
from sympy import Expr

from theory.formulas.reading import ambiguities, arithmetic
from theory.formulas.reading.cursor import BRACKETS, Cursor
from theory.formulas.reading.names import Lexeme


class Operators(Cursor, ABC):
    factor_starts: frozenset[str]  # the kinds of token with which a factor may begin
    names: Mapping[str, Expr] | None
    exponentials = 0  # how many of them are open here
    _closer = ""

    @abstractmethod
    def atom(self) -> Expr: ...

    @abstractmethod
    def call(self, token: Lexeme, name: str, values: list[Expr]) -> Expr: ...

    def formula(self) -> Expr:
        value = self.product()
        if lattice := self.take("vee", "wedge"):
            values = [value, self.product()]
            while self.take(lattice.kind):
                values.append(self.product())
            return self.call(lattice, "max" if lattice.kind == "vee" else "min", values)
        value = self.sum(value)
        if self._closer in ("}", ")", "]") and (infix := self.take("over", "choose")):
            operation = arithmetic.divide if infix.kind == "over" else arithmetic.binomial
            return self.apply(infix, operation, value, self.sum(self.product()))
        if self.next.kind in ("vee", "wedge"):
            raise self.error("ambiguous: put brackets around the sum or around the maximum or minimum")
        return value

    def sum(self, first: Expr) -> Expr:
        terms = [first]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign.kind == "+" else -self.product())
        return self.apply(self.last, sympy.Add, *terms) if len(terms) > 1 else first

    def product(self) -> Expr:
        first, value = self.next, self.signed()
        while True:
            if operator := self.take("*"):
                value = self.apply(operator, sympy.Mul, value, self.signed())
            elif operator := self.take("/"):
                value = self._quotient(value, first, operator)
            elif self.factor_follows():
                ambiguities.require_plain_product(self)
                value = self.apply(self.next, sympy.Mul, value, self.power())
            else:
                return value

    def _quotient(self, value: Expr, first: Lexeme, slash: Lexeme) -> Expr:
        start, below = self.next, self.signed()
        if not self.factor_follows():
            return self.apply(slash, arithmetic.divide, value, below)
        top, bottom, after = self.source.quote(first.start, slash.start), self.since(start), self.next
        factor, rest = self.signed(), self.since(after)
        doubt = self.source.ambiguity(f"({top}/{bottom})*{rest}", f"{top}/({bottom} {rest})", slash.start)
        divided = functools.partial(self.apply, slash, arithmetic.divide, value)
        inside = self.apply(slash, sympy.Mul, below, factor)
        outside = self.apply(slash, sympy.Mul, divided(below), factor)
        return self.reaching(doubt, divided, inside, outside, is_inside=after.kind in ("name", "sqrt"))  # x^2/2 s^2

    def reaching(
        self, doubt: ValueError, applied: Callable[[Expr], Expr], inside: Expr, outside: Expr, *, is_inside: bool
    ) -> Expr:
        """An operation takes the factor that was just read, or leaves it outside. In log 2mn it may take more."""
        value = self.guessed(doubt, *(applied(inside), outside)[:: 1 if is_inside else -1])
        if not (is_inside and self.sees("name")):
            return value
        token, factor = self.next, self.power()
        further = self.error(f"ambiguous: brackets must show whether {self.since(token)} is inside", token)
        inside, outside = (self.apply(token, sympy.Mul, one, factor) for one in (inside, value))
        return self.reaching(further, applied, inside, outside, is_inside=True)

    def guessed(self, doubt: ValueError, likely: Expr, other: Expr) -> Expr:
        """Of text that has two readings. The provers take neither."""
        raise doubt

    def factor_follows(self) -> bool:
        return self.next.kind in self.factor_starts and self.next.kind != self._closer

    def quote_factor(self) -> str:
        first = self.next
        self.signed()
        return self.since(first)

    def signed(self) -> Expr:
        sign = self.take("+", "-")
        return -self.power() if sign and sign.kind == "-" else self.power()

    def power(self) -> Expr:
        first, value = self.next, self.atom()
        if mark := self.take("!"):
            value = self.apply(mark, arithmetic.factorial, value)
        if not (operator := self.take("^", "**")):
            return value
        base = self.source.quote(first.start, operator.start)
        if operator.kind == "^" and value.is_Symbol:
            ambiguities.require_power(self, value.name, base)
        self.exponentials += value == sympy.E
        with self.nested():
            exponent = self.exponent(base, operator)
        self.exponentials -= value == sympy.E
        if operator.kind == "^" and value.is_Symbol and first.kind == "name" and self.names is None:
            ambiguities.require_no_call(self, value.name, first)
        return self.apply(operator, arithmetic.power, value, exponent)

    def exponent(self, base: str, operator: Lexeme) -> Expr:
        if self.sees("{", "(", "number", ")", "}"):
            raise self.error("ambiguous: a bracketed superscript may be an index; drop the brackets")
        first = self.next
        if first.kind == "+" or (first.kind == "-" and self.source.is_latex and self.ahead(1).kind != "number"):
            raise self.error(f"ambiguous: a raised {first.kind} may be a mark of its own; put the exponent in brackets")
        value = self.signed()
        if self.last.kind == "!" and operator.kind == "^":
            raise self.error("ambiguous: put brackets around what the factorial applies to", self.last)
        if self.last.kind not in ("number", "name", "word") or operator.kind == "**":
            return value
        written, tex = self.since(first), self.source.is_latex
        open_ended = first.kind == "-" and not value.is_number  # e^-n t
        if self.factor_follows():
            glued = not (tex or self.gap or self.next.kind in BRACKETS)
            if open_ended or (glued and not (value.is_number and self.sees("function"))):
                rest = self.quote_factor()
                raise self.source.ambiguity(f"{base}^({written})*{rest}", f"{base}^({written} {rest})", first.start)
        elif self.sees("/", "number") and not self.gap:
            below = self.ahead(1).text
            fraction = value.is_Integer and below in ("2", "3", "4", "5") and math.gcd(value, int(below)) == 1
            if open_ended or abs(value) == 1 or (fraction and not tex and not self.exponentials):
                raise self.source.ambiguity(f"({base}^{written})/{below}", f"{base}^({written}/{below})", first.start)
        return value

    def enclosed(self, closer: str, *, commas: bool = False) -> list[Expr]:
        outer, self._closer = self._closer, closer
        with self.nested():
            values = [self.formula()]
            while commas and self.take(","):
                values.append(self.formula())
        self.expect(closer)
        self._closer = outer
        return values
