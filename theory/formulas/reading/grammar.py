"""One grammar for Python, ASCII, Unicode and LaTeX. Wherever readers could differ, it refuses.

formula = sum [(over | choose) sum] | product {(vee | wedge) product}
sum     = product {(+ | -) product}
product = signed {* signed | / signed | power}
power   = atom [!] [^ exponent]
atom    = number | name | (formula) | function argument | frac argument argument | ...
"""

import builtins
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.formulas.conditions import Written
from theory.formulas.hidden import WRAPPERS, hidden_term, wrapper_named
from theory.formulas.opaque import Quantity
from theory.formulas.reading import ambiguities, applications, arithmetic
from theory.formulas.reading.cursor import BRACKETS, Cursor
from theory.formulas.reading.functions import read_function
from theory.formulas.reading.names import Token
from theory.formulas.reading.sums import explicit_sum
from theory.formulas.reading.vocabulary import DIMENSIONS

Functions = Mapping[str, Callable[..., Expr]]

_FENCES = {"|": ("|", "abs"), "lceil": ("rceil", "ceil"), "lfloor": ("rfloor", "floor")}


@dataclass(frozen=True)
class Definition:
    """A named formula. Called without arguments, it stands for itself."""

    name: str
    parameters: tuple[Expr, ...]
    formula: Expr
    terms: tuple[Expr, ...]  # as in `Written`

    def __call__(self, *arguments: Expr) -> Expr:
        return self.at(self.formula, *arguments)

    def at(self, part: Expr, *arguments: Expr) -> Expr:
        if arguments and len(arguments) != len(self.parameters):
            raise ValueError(f"{self.name} takes {', '.join(map(str, self.parameters))}")
        return arithmetic.moderate(arithmetic.substitute(part, dict(zip(self.parameters, arguments, strict=False))))


@dataclass(frozen=True)
class Notation:
    """What the text around a formula says of its names."""

    functions: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    signed: bool = False  # whether values may be zero or negative
    sizes: frozenset[str] = frozenset()  # the sets whose sizes are variables, as H is in |H|
    base: Expr | None = None  # of a plain log, if it is not e
    definitions: Functions = field(default_factory=dict)
    names: Mapping[str, Expr] | None = None  # what each variable stands for, if all must be declared


class Grammar(Cursor):
    factor_starts = frozenset(
        {"number", "name", "word", "quantity", "function", "frac", "binom", "sqrt", *BRACKETS, *_FENCES}
    )

    def __init__(self, text: str, notation: Notation) -> None:
        self.notation, self.names, self.functions = notation, notation.names, notation.definitions
        super().__init__(text, {*(self.names or ()), *self.functions})
        self.fonts: dict[str, str] = {}
        self.terms: list[Expr] = []  # see `Written`
        self.barred: set[str] = set()
        self._sign = {"real" if notation.signed else "positive": True}
        self._variables = applications.bare_names(self.tokens) | notation.variables
        self._called = applications.called_names(self.tokens) | notation.functions
        self._closer = ""
        self.exponentials = self._hidden = 0

    def written(self) -> Written:
        """Of all that was read since this was last called."""
        written = Written(tuple(self.terms), frozenset(self.barred), self.notation.sizes)
        self.terms, self.barred = [], set()
        return written

    def apply(self, token: Token, operation: Callable[..., Expr], *arguments: Any) -> Expr:
        value = super().apply(token, operation, *arguments)
        if operation is arithmetic.divide:
            self.terms.append(1 / arguments[1])
        elif isinstance(operation, Definition):
            for term in operation.terms:
                self.terms.append(super().apply(token, operation.at, term, *arguments))
        elif operation not in (sympy.Add, sympy.Mul, arithmetic.number):
            self.terms.append(value)
        if operation is arithmetic.CALLS["abs"][0] and not self._is_size(arguments[0]):
            outside_calls = arguments[0].xreplace({call: sympy.Dummy() for call in arguments[0].atoms(AppliedUndef)})
            self.barred |= {symbol.name for symbol in outside_calls.free_symbols}
        return value

    def _is_size(self, value: Expr) -> bool:
        if not value.is_Symbol:
            return False
        return value.name in self.notation.sizes if self.notation.signed else bool(value.name[0].isupper())

    def formula(self) -> Expr:
        value = self.product()
        if lattice := self.take("vee", "wedge"):
            values = [value, self.product()]
            while self.take(lattice.kind):
                values.append(self.product())
            return self.call(lattice, "max" if lattice.kind == "vee" else "min", values)
        value = self.sum(value)
        if self._closer == "}" and (infix := self.take("over", "choose")):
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

    def _quotient(self, value: Expr, first: Token, slash: Token) -> Expr:
        start, below = self.next, self.signed()
        if not self.factor_follows():
            return self.apply(slash, arithmetic.divide, value, below)
        top, bottom, after = self.source.quote(first.start, slash.start), self.since(start), self.next
        factor, rest = self.signed(), self.since(after)
        doubt = self.source.ambiguity(f"({top}/{bottom})*{rest}", f"{top}/({bottom} {rest})", slash.start)
        if after.kind in ("name", "sqrt"):  # x^2/2 sigma^2
            below = self.apply(slash, sympy.Mul, below, factor)
            return self.guessed(self.apply(slash, arithmetic.divide, value, below), doubt)
        return self.guessed(
            self.apply(slash, sympy.Mul, self.apply(slash, arithmetic.divide, value, below), factor), doubt
        )

    def guessed(self, likely: Expr, doubt: ValueError) -> Expr:
        """Of text that has two readings. The provers take neither."""
        raise doubt

    def is_called(self, name: Token) -> bool:
        """Is it a function, if a bracket follows it?"""
        return name.text in {*self.functions, *DIMENSIONS, *self._called}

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

    def exponent(self, base: str, operator: Token) -> Expr:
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

    def atom(self) -> Expr:
        token = self.next
        if self.take("number"):
            return self.apply(token, arithmetic.number, token.text)
        if self.take("name", "word"):
            applied = applications.before_bracket(self.tokens, self.index - 1)
            return self.applied_name(token) if applied else self.variable(token)
        if self.take("quantity"):
            if (found := explicit_sum(self, token, self.part)) is None:
                return self.variable(token)
            self.terms += found[1].terms
            self.barred |= found[1].barred
            return found[0]
        if token.kind in BRACKETS:
            opener, is_exponent = self.index, self.last.kind in ("^", "**")
            value = self.enclosed(BRACKETS[self.advance().kind])[0]
            if token.kind == "{" and not is_exponent:
                ambiguities.require_visible(self, opener, value)
            return value
        if self.take(*_FENCES):
            closer, name = _FENCES[token.kind]
            return self.apply(token, arithmetic.CALLS[name][0], *self.enclosed(closer))
        if self.take("frac", "binom"):
            operation = arithmetic.divide if token.kind == "frac" else arithmetic.binomial
            return self.apply(token, operation, self.tex_argument(), self.tex_argument())
        if self.take("sqrt"):
            degree = self.enclosed("]")[0] if self.take("[") else sympy.Integer(2)
            exponent = self.apply(token, arithmetic.divide, sympy.S.One, degree)
            return self.apply(token, arithmetic.power, self.tex_argument(), exponent)
        if self.take("function"):
            return read_function(self, token)
        if token.kind == "inf":
            raise self.error("the value is undefined: infinity")
        raise self.unexpected("a number, a name or a bracket")

    def part(self, text: str, index: str) -> tuple[Expr, Written]:
        """A limit or the term of a sum over this index."""
        names = None if self.names is None else {**self.names, index: sympy.Symbol(index, real=True)}
        grammar = Grammar(f"${text}$", replace(self.notation, names=names))
        grammar._allowance, grammar.fonts = self._allowance, self.fonts
        value = grammar.formula()
        grammar.expect("end")
        return value, grammar.written()

    def enclosed(self, closer: str, *, commas: bool = False) -> list[Expr]:
        outer, self._closer = self._closer, closer
        with self.nested():
            values = [self.formula()]
            while commas and self.take(","):
                values.append(self.formula())
        self.expect(closer)
        self._closer = outer
        return values

    def arguments(self) -> list[Expr]:
        wrapped = self.sees("{") and self.comma_in_bracket(1) and self.advance()  # \min{\{a, b\}}
        values = self.enclosed(BRACKETS[self.advance().kind], commas=True)
        if wrapped:
            self.expect("}")
        return values

    def tex_argument(self) -> Expr:
        self.split_digit()
        if self.next.kind in ("name", "word"):
            return self.variable(self.advance())
        if self.take("{"):
            return self.enclosed("}")[0]
        with self.nested():
            return self.atom()

    def variable(self, token: Token) -> Expr:
        name = token.text
        if name in ("e", "pi") and not token.font and name not in (self.names or ()):
            return sympy.E if name == "e" else sympy.pi
        if self.names is None or name not in self.names:
            if name in self.functions:
                return self.apply(token, self.functions[name])
            if self.names is not None:
                known = ", ".join(sorted({*self.names, *self.functions})) or "none"
                raise self.error(f"unknown name {name}; the names here are: {known}", token)
            if name in WRAPPERS and self.factor_follows() and self.next.kind != "name":
                raise self.error(f"put round brackets after {name}, or * if it is a variable")
        if self.fonts.setdefault(name, token.font) != token.font:
            raise self.error(f"{name} appears in two fonts; give the two variables different letters", token)
        if self.notation.signed and name in self.notation.sizes:
            return sympy.Symbol(name, nonnegative=True)
        if token.kind == "name":
            ambiguities.require_number(self, token)
        if self.names is not None:
            return self.names[name]
        return (Quantity if token.kind == "quantity" else sympy.Symbol)(name, **self._sign)

    def applied_name(self, token: Token) -> Expr:
        """A name before a bracket: a call, a wrapper such as O(...), or a factor."""
        name = token.text
        defined = self.functions.get(name)
        if name in (self.names or ()) or (isinstance(defined, Definition) and not defined.parameters):
            return self.variable(token)
        if defined:
            return self.apply(token, defined, *self.arguments())
        if wrapper := wrapper_named(name):
            return self.hidden(wrapper[0], [self.tex_argument()], wrapper[1])
        if name.partition("_")[0] == "o" or (name == "omega" and self.index == 1):
            raise self.error(f"little {name}(...) is not supported; write {name}*(...) for a product", token)
        if name == "C" and self.comma_in_bracket():
            return self.call(token, "binomial", self.arguments())
        if name in DIMENSIONS and (self.sees("(", "name", ")") or self.sees("[", "name", "]")):
            self.index += 3
            return self.variable(replace(token, text=f"{name}_{self.tokens[self.index - 2].text}", end=self.last.end))
        role = applications.role(name, self.tokens, self.index)
        is_variable = name in self._variables - self.notation.functions and not self.comma_in_bracket()
        if self.source.is_latex and self.tokens[self.index - 2].kind == "^":  # TeX raises only the k of x^k(1 - x)
            role = "factor"
        elif is_variable:
            role = "either" if role == "function" else "factor"
        elif name in self._called:
            role = "function"
        if role == "factor":
            return self.variable(token)
        if self.names is not None:
            raise self.error(f"unknown function {name}; write {name}*(...) for a product", token)
        if not self.source.is_latex and name in vars(builtins):
            raise self.error(f"{name} is a function of Python, and a formula is never run", token)
        if role == "either":
            problem = f"ambiguous: write {name}*(...) for a product, or declare the function, as in '{name} increasing'"
            raise self.error(problem, token)
        return self.apply(token, sympy.Function(name, **self._sign), *self.arguments())

    def hidden(self, name: str, arguments: list[Expr], depends: tuple[str, ...] = ()) -> Expr:
        self._hidden += 1
        return hidden_term(name, arguments, self._hidden, depends)

    def call(self, token: Token, name: str, values: list[Expr]) -> Expr:
        if name in ("poly", "polylog"):
            arguments = values if name == "poly" else [self.apply(token, arithmetic.log, value) for value in values]
            return self.hidden("poly", arguments)
        operation, counts = arithmetic.CALLS[name]
        if counts and len(values) not in counts:
            raise self.error(f"{name} takes {' or '.join(map(str, counts))} argument(s)", token)
        if name == "log" and len(values) == 1 and self.notation.base is not None:
            values = [*values, self.notation.base]
        return self.apply(token, operation, *values)
