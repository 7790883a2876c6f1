"""One grammar for Python, ASCII, Unicode and LaTeX. Wherever readers could differ, it refuses.

atom = number | name | (formula) | function argument | frac argument argument | ...
"""

import builtins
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
from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.operators import Operators
from theory.formulas.reading.sums import explicit_sum
from theory.formulas.reading.vocabulary import DIMENSIONS, LOGARITHMS

Functions = Mapping[str, Callable[..., Expr]]

_BEGINS_A_FACTOR = ("sum", "mean", "chance", "indicator", "integral", "sup", "least")  # and ends an argument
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


class Grammar(Operators):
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
        self._hidden = 0

    def written(self) -> Written:
        """Of all that was read since this was last called."""
        written = Written(tuple(self.terms), frozenset(self.barred), self.notation.sizes)
        self.terms, self.barred = [], set()
        return written

    def apply(self, token: Lexeme, operation: Callable[..., Expr], *arguments: Any) -> Expr:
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

    def is_called(self, name: Lexeme) -> bool:
        """Is it a function, if a bracket follows it?"""
        return name.text in {*self.functions, *DIMENSIONS, *self._called}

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
            return self.function(token)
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

    def variable(self, token: Lexeme) -> Expr:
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

    def applied_name(self, token: Lexeme) -> Expr:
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

    def call(self, token: Lexeme, name: str, values: list[Expr]) -> Expr:
        if name in ("poly", "polylog"):
            arguments = values if name == "poly" else [self.apply(token, arithmetic.log, value) for value in values]
            return self.hidden("poly", arguments)
        operation, counts = arithmetic.CALLS[name]
        if counts and len(values) not in counts:
            raise self.error(f"{name} takes {' or '.join(map(str, counts))} argument(s)", token)
        if name == "log" and len(values) == 1 and self.notation.base is not None:
            values = [*values, self.notation.base]
        return self.apply(token, operation, *values)

    def function(self, token: Lexeme) -> Expr:
        if token.text == "poly" and self.sees("function") and self.next.text == "log":
            token = replace(self.advance(), text="polylog", start=token.start)
        scripts = self._scripts() if token.text in LOGARITHMS else {}
        head = self.since(token)
        if "_" in scripts and token.text != "log":
            raise self.error("the logarithm has two bases", token)

        def applied(*values: Expr) -> Expr:
            if "_" in scripts and values[1:]:
                raise self.error("the logarithm has two bases", token)
            value = self.call(token, token.text, [*values, scripts["_"]] if "_" in scripts else [*values])
            return self.apply(token, arithmetic.power, value, scripts["^"]) if "^" in scripts else value

        self.exponentials += token.text == "exp"
        if self.next.kind in BRACKETS:
            loose, first = self.source.is_latex or bool(self.gap), self.next
            values = self.arguments()
            numeric_power = self.ahead(1).kind == "number" or self.sees("^", "{", "number")
            may_be_inside = self.sees("!") or (self.sees("^") and (first.kind == "{" or not numeric_power))
            if token.text in LOGARITHMS and loose and may_be_inside:
                inner, sign = self.since(first), "!" if self.sees("!") else "^..."
                raise self.source.ambiguity(f"({head}{inner}){sign}", f"{head}({inner}{sign})", first.start)
            value = applied(*values)
        elif token.text in (*LOGARITHMS, "polylog", "exp", "sqrt", "cbrt"):
            with self.nested():
                value = self.without_brackets(token, head, applied)
        else:
            raise self.unexpected(f"brackets after {head}")
        self.exponentials -= token.text == "exp"
        return value

    def _scripts(self) -> dict[str, Expr]:
        """The base and the power of a logarithm, as in log_2^3 n."""
        scripts: dict[str, Expr] = {}
        while self.next.kind in ("_", "^") and self.next.kind not in scripts:
            kind = self.advance().kind
            inverse = self.sees("{", "-", "number", "}") and self.ahead(2).text == "1"
            iterated = self.sees("{", "(") or self.sees("(", "number", ")") or inverse
            if kind == "^" and (iterated or self.sees("*") or self.sees("{", "*")):
                raise self.error("iterated and inverse logarithms are not supported; write log(x)^p for a power")
            scripts[kind] = self.atom() if self.sees("number") else self.tex_argument()
        return scripts

    def without_brackets(self, function: Lexeme, head: str, applied: Callable[[Expr], Expr]) -> Expr:
        """An argument without brackets is one factor, and nothing after it may look like more of it."""
        first, is_log = self.next, function.text in LOGARITHMS
        if is_log and first.kind == "function":  # log log n: the inner one has made these checks
            return applied(self.atom())
        named = first.kind in ("name", "word") and self.ahead(1).kind == "("
        is_factor = named and not self.is_called(first)
        value = self.variable(self.advance()) if is_factor else self.power()
        if is_log and self.since(first) == "1" and (slash := self.take("/")):  # nobody writes log(1)/delta
            value = self.apply(slash, arithmetic.divide, value, self.power())
        argument, position, after = self.since(first), self.index, self.next
        powered = value.is_Pow and value.base.is_Symbol and value.exp.is_number and value.exp > 0
        if is_log and powered and not self.source.is_latex:
            base, exponent = value.args
            raise self.source.ambiguity(f"{head}({argument})", f"{head}({base})^({exponent})", first.start)
        if self._ends_an_argument(function, first):
            return applied(value)
        operation, times = (arithmetic.divide, "") if self.take("/") else (sympy.Mul, "*")
        further, rest = self.signed(), self.since(after)
        if is_log and not times and value.is_Symbol and further.as_base_exp()[0] == value:  # nor log(n/n)
            self.index = position
            return applied(value)
        doubt = self.source.ambiguity(
            f"{head}({argument}){times}{rest}", f"{head}({argument}{' ' if times else ''}{rest})", first.start
        )
        inside, outside = (self.apply(first, operation, one, further) for one in (value, applied(value)))
        is_inside = argument.isdigit() and after.kind in ("name", "/")  # log 2n
        return self.reaching(doubt, applied, inside, outside, is_inside=is_inside)

    def _ends_an_argument(self, function: Lexeme, first: Lexeme) -> bool:
        is_log = function.text in LOGARITHMS
        if is_log and self.next.kind in ("/", "(") and self.ahead(1).text in LOGARITHMS:
            return True
        if self.sees("/"):
            return is_log and first.kind in ("frac", "binom")
        another_function = self.next.kind in ("function", "sqrt") and (is_log or self.next.text == function.text)
        return not self.factor_follows() or another_function or self.next.kind in _BEGINS_A_FACTOR
