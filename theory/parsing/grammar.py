"""One grammar for Python, ASCII, Unicode and LaTeX. Wherever readers could differ, it refuses.

formula = sum [(over | choose) sum] | product {(vee | wedge) product}
sum     = product {(+ | -) product}
product = signed {* signed | / signed | power}
power   = atom [!] [^ exponent]
atom    = number | name | (formula) | function argument | frac argument argument | ...
"""

import math
import re
from collections.abc import Callable, Mapping

import sympy
from sympy import Expr

from theory.parsing import arithmetic
from theory.parsing.cursor import BRACKETS, Cursor
from theory.parsing.tokens import Token
from theory.parsing.vocabulary import DIMENSIONS, LOGARITHMS

Functions = Mapping[str, Callable[..., Expr]]
Names = Mapping[str, Expr]  # what each declared name stands for

_FENCES = {"|": ("|", sympy.Abs), "lceil": ("rceil", sympy.ceiling), "lfloor": ("rfloor", sympy.floor)}
_FACTOR_STARTS = {"number", "name", "word", "function", "frac", "binom", "sqrt", *BRACKETS, *_FENCES}
_WRAPPERS = {"O": "O", "Omega": "Omega", "Theta": "Theta"}
_WRAPPERS |= {f"{name}_tilde": f"soft-{name}" for name in _WRAPPERS}
_FUNCTION_LIKE = re.compile(r"(?:[fgo]|omega|Gamma|Phi|Psi|Pi|zeta|O|Omega|Theta)(?:_.*)?")


class Grammar(Cursor):
    def __init__(self, text: str, names: Names | None, functions: Functions) -> None:
        super().__init__(text, {*(names or ()), *functions})
        self.names, self.functions = names, functions
        self.hidden_constants: dict[Expr, tuple[str, Token]] = {}  # one for each O(...)
        self._fonts: dict[str, str] = {}
        self._closer = ""
        self._exponentials = 0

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
                below = self.next
                value = self.apply(operator, arithmetic.divide, value, self.signed())
                if self.factor_follows():
                    top, bottom = self.source.quote(first.start, operator.start), self.since(below)
                    rest = self.quote_factor()
                    raise self.source.ambiguity(f"({top}/{bottom})*{rest}", f"{top}/({bottom} {rest})", operator.start)
            elif self.factor_follows():
                self.require_plain_product()
                value = self.apply(self.next, sympy.Mul, value, self.power())
            else:
                return value

    def factor_follows(self) -> bool:
        return self.next.kind in _FACTOR_STARTS and self.next.kind != self._closer

    def quote_factor(self) -> str:
        first = self.next
        self.signed()
        return self.since(first)

    def require_plain_product(self) -> None:
        """Refuse neighbours that are more likely prose, or a formula whose layout was lost."""
        left, right = self.last, self.next
        if "word" in (left.kind, right.kind):
            word = left if left.kind == "word" else right
            raise self.error(f"unknown function or word {word.text}; write * to multiply by it", word)
        if "\n" in self.gap and not self.source.is_latex:
            raise self.error("a line break between two factors may be a lost fraction bar; write * or /")
        after_whole_number = left.kind == "number" and self.tokens[self.index - 2].kind not in ("^", "**")
        if right.kind == "number" and (after_whole_number or self.ahead(1).kind not in ("^", "**")):
            raise self.source.ambiguity(f"...*{right.text}", f"...^{right.text}", right.start)
        if after_whole_number and self.sees("frac", "{", "number", "}", "{", "number", "}"):
            raise self.error("ambiguous: a number before a fraction; write + or *")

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
        self._exponentials += value == sympy.E
        with self.nested():
            exponent = self.exponent(base, operator)
        self._exponentials -= value == sympy.E
        return self.apply(operator, arithmetic.power, value, exponent)

    def exponent(self, base: str, operator: Token) -> Expr:
        if self.sees("{", "(", "number", ")", "}"):
            raise self.error("ambiguous: a bracketed superscript may be an index; drop the brackets")
        first = self.next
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
            if open_ended or abs(value) == 1 or (fraction and not tex and not self._exponentials):
                raise self.source.ambiguity(f"({base}^{written})/{below}", f"{base}^({written}/{below})", first.start)
        return value

    def atom(self) -> Expr:
        token = self.next
        if self.take("number"):
            return self.apply(token, arithmetic.number, token.text)
        if self.take("name", "word"):
            return self.applied_name(token) if self.bracket_follows() else self.variable(token)
        if token.kind in BRACKETS:
            return self.enclosed(BRACKETS[self.advance().kind])[0]
        if self.take(*_FENCES):
            if token.kind == "|" and self.sees("|"):
                raise self.error("norms are not supported; give the norm a name", token)
            closer, operation = _FENCES[token.kind]
            return self.apply(token, operation, *self.enclosed(closer))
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
        if self.sees("{"):
            return self.atom()
        with self.nested():
            return self.atom()

    def bracket_follows(self) -> bool:
        return self.next.kind in ("(", "[", r"\{") or self.sees("{", "(")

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
            if name in _WRAPPERS and self.factor_follows() and self.next.kind != "name":
                raise self.error(f"put round brackets after {name}, or * if it is a variable")
        if self._fonts.setdefault(name, token.font) != token.font:
            raise self.error(f"{name} appears in two fonts; give the two variables different letters", token)
        return sympy.Symbol(name, positive=True) if self.names is None else self.names[name]

    def applied_name(self, token: Token) -> Expr:
        """A name before a bracket: a call, a wrapper such as O(...), or a factor."""
        name = token.text
        if name in self.functions:
            return self.apply(token, self.functions[name], *self.arguments())
        if name in (self.names or ()):
            return self.variable(token)
        if name in _WRAPPERS:
            constant = sympy.Dummy(positive=True)
            self.hidden_constants[constant] = _WRAPPERS[name], token
            return constant * self.atom()
        if name == "C" and self.comma_in_bracket():
            return self.call(token, "binomial", self.arguments())
        lone = self.sees("(", "name", ")") or self.sees("[", "name", "]")
        if lone and name in DIMENSIONS:
            self.index += 3
            return self.variable(Token("name", f"{name}_{self.tokens[self.index - 2].text}", token.start, 0))
        if lone or self.comma_in_bracket() or _FUNCTION_LIKE.fullmatch(name) or name in DIMENSIONS:
            raise self.error(f"unknown function {name}; write {name}*(...) for a product", token)
        return self.variable(token)

    def call(self, token: Token, name: str, values: list[Expr]) -> Expr:
        operation, counts = arithmetic.CALLS[name]
        if counts and len(values) not in counts:
            raise self.error(f"{name} takes {' or '.join(map(str, counts))} argument(s)", token)
        return self.apply(token, operation, *values)

    def function(self, token: Token) -> Expr:
        scripts = self.scripts() if token.text in LOGARITHMS else {}
        head = self.since(token)
        self._exponentials += token.text == "exp"
        if self.next.kind in BRACKETS:
            loose, first = self.source.is_latex or bool(self.gap), self.next
            values = self.arguments()
            numeric_power = self.ahead(1).kind == "number" or self.sees("^", "{", "number")
            may_be_inside = self.sees("!") or (self.sees("^") and (first.kind == "{" or not numeric_power))
            if token.text in LOGARITHMS and loose and may_be_inside:
                inner, sign = self.since(first), "!" if self.sees("!") else "^..."
                raise self.source.ambiguity(f"({head}{inner}){sign}", f"{head}({inner}{sign})", first.start)
        elif token.text in (*LOGARITHMS, "exp", "sqrt", "cbrt"):
            with self.nested():
                values = [self.bare_argument(token, head)]
        else:
            raise self.unexpected(f"brackets after {head}")
        self._exponentials -= token.text == "exp"
        if "_" in scripts and (token.text != "log" or len(values) > 1):
            raise self.error("the logarithm has two bases", token)
        value = self.call(token, token.text, [*values, scripts["_"]] if "_" in scripts else values)
        return self.apply(token, arithmetic.power, value, scripts["^"]) if "^" in scripts else value

    def scripts(self) -> dict[str, Expr]:
        """The base and the power of a logarithm, as in log_2^3 n."""
        scripts: dict[str, Expr] = {}
        while self.next.kind in ("_", "^") and self.next.kind not in scripts:
            kind = self.advance().kind
            iterated = self.sees("{", "(") or self.sees("(", "number", ")") or self.sees("{", "-", "number", "}")
            if kind == "^" and (iterated or self.sees("*") or self.sees("{", "*")):
                raise self.error("iterated and inverse logarithms are not supported; write log(x)^p for a power")
            scripts[kind] = self.atom() if self.sees("number") else self.tex_argument()
        return scripts

    def bare_argument(self, function: Token, head: str) -> Expr:
        """An argument without brackets is one factor, and nothing after it may look like more of it."""
        first, is_log = self.next, function.text in LOGARITHMS
        if is_log and first.kind == "function":  # log log n: the inner one has made these checks
            return self.atom()
        if first.kind in ("name", "word") and self.ahead(1).kind == "(" and first.text not in self.functions:
            value = self.variable(self.advance()) if first.text not in DIMENSIONS else self.power()
        else:
            value = self.power()
        argument = self.since(first)
        powered = value.is_Pow and value.base.is_Symbol and value.exp.is_number and value.exp > 0
        if is_log and powered and not self.source.is_latex:
            base, exponent = value.args
            raise self.source.ambiguity(f"{head}({argument})", f"{head}({base})^({exponent})", first.start)
        if self.sees("/"):
            ratio_of_logs = self.ahead(1).text in LOGARITHMS and self.ahead(1).kind == "function"
            if is_log and (first.kind in ("frac", "binom") or ratio_of_logs):
                return value
            self.advance()
            rest = "/" + self.quote_factor()
            raise self.source.ambiguity(f"{head}({argument}){rest}", f"{head}({argument}{rest})", first.start)
        another_function = self.next.kind in ("function", "sqrt") and (is_log or self.next.text == function.text)
        if self.factor_follows() and not another_function:
            rest = self.quote_factor()
            raise self.source.ambiguity(f"{head}({argument})*{rest}", f"{head}({argument} {rest})", first.start)
        return value
