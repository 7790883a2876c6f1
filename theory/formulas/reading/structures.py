"""The same grammar, building a `Node` in place of a sympy formula, with the further atoms that only a `Node` can hold.

It grows in five steps: `Structures` here, then `Vectors`, `Sets`, `Binders` and `Statements`.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeVar

import sympy

from theory.formulas.hidden import wrapper_named
from theory.formulas.reading import applications, arithmetic
from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.ellipses import DOTS, without_dots
from theory.formulas.reading.grammar import Definition, Grammar
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.quantities import spelled
from theory.formulas.reading.source import Source
from theory.formulas.reading.structure_tokens import structure_tokens
from theory.formulas.structure import DOT, HALF, ONE, TWO, ZERO, Node, named, node, number, structure_of

T = TypeVar("T")
SIGNS = ("<", "<=", ">", ">=", "=", "==", "!=", "succ", "succeq", "prec", "preceq")
OPENERS = {*BRACKETS, "langle", "lceil", "lfloor"}
CLOSERS = {*BRACKETS.values(), "rangle", "rceil", "rfloor"}
_ENDS_A_VALUE = {"number", "name", "word", "|", "||", "subscript", "transpose", "!", *CLOSERS}
_SUFFIXES = ("!", "^", "**", "transpose", "inverse_transpose", "positive", "negative", "dagger", "subscript")
_DEEPEST_LABEL = 8
_DEEPEST = 50
_MOST_PARTS = 3000
_MOST_SUFFIXES = 3
_OPERATIONS: dict[Callable[..., Any], str] = {
    **{arithmetic.CALLS[word][0]: word for word in ("abs", "ceil", "floor", "factorial", "binomial")},
    **{sympy.Add: "add", sympy.Mul: "mul", arithmetic.divide: "div", arithmetic.power: "pow"},
}
_PRODUCTS = {"odot": "hadamard", "bullet": "inner", "mod": "mod"}
_PI = Node("name", (), "pi", r"\pi")
_AS_NAMES = {"pi": _PI, "e": Node("name", (), "e", "e")}
_MARKS = {"_plus": "^+", "_minus": "^-", "_dagger": r"^\dagger"}
_BASES = {"lg": TWO, "log2": TWO, "log10": number(10)}
_RELATION = re.compile(r"[<>]|\\(?:[lg]eq?|neq?|in)(?![A-Za-z])")  # in a subscript, it makes no label
_PIECES = re.compile(r"[,;](?![^({\[]*[)}\]])")  # of a subscript, as in a_{t,\max}
_OUTER_COLON = re.compile(r":(?![^({\[]*[)}\]])")
_LONE_LETTER = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])")
_STATE = re.compile(r"\s*\(\s*s(?:'|_\w)?\s*(?:,\s*a(?:'|_\w)?\s*)?\)")
FONT_WORDS = re.compile(r"\\(?:math(?:rm|sf|it)|text(?:rm|sf|up|sc|normal)?|operatorname|rm|sf)(?![A-Za-z])|[\\{}\s]")


class Structures(Grammar):
    """Numbers, names and functions."""

    factor_starts = Grammar.factor_starts | {"kl", "tv", "chi", "dots"}
    in_event = in_divergence = False
    scope: tuple[str, ...] = ()  # the variables that are bound here

    @staticmethod
    def tokenized(source: Source, declared: Collection[str]) -> list[Lexeme]:
        return structure_tokens(source, declared)

    def inside(self, text: str, read: Callable[[Any], T]) -> T:
        """Reads a subscript or a limit, which the lexer kept as text."""
        grammar = type(self)(f"${text}$", self.notation)
        with self.nested():
            grammar._depth, grammar.scope = self._depth, self.scope
            value = read(grammar)
        grammar.expect("end")
        return value

    def formula_in(self, text: str) -> Node:
        value: Node = self.inside(text, lambda grammar: grammar.formula())
        return value

    def apply(self, token: Lexeme, operation: Callable[..., Any], *arguments: Any) -> Node:
        if operation is arithmetic.number:
            return structure_of(super().apply(token, operation, *arguments))
        args = tuple(part if isinstance(part, Node) else structure_of(part) for part in arguments)
        if operation is arithmetic.divide and args[0].kind == args[1].kind == "number" and args[1] != ZERO:
            return number(Fraction(args[0].label) / Fraction(args[1].label))
        if operation is sympy.Add and DOTS in args:
            return node("add", *self.undotted(args, "sum", token))
        if operation is sympy.Mul and args[0].kind == "mul":
            return node("mul", *args[0].args, args[1])
        if any(part.depth > _DEEPEST for part in args):
            raise self.error(f"it has more than {_DEEPEST} operations within one another", token)
        return Node(_OPERATIONS[operation], args)

    def guessed(self, doubt: ValueError, likely: Node, other: Node) -> Node:
        if len(likely.parts) > _MOST_PARTS // 2:
            raise doubt
        return node("unsure", likely, other, label=str(doubt).partition(" (at ")[0])

    def is_called(self, name: Lexeme) -> bool:
        return super().is_called(name) or not re.fullmatch("[dkmntNT]|eps|delta", name.text) or bool(name.parts)

    def undotted(self, terms: Sequence[Node], kind: str, token: Lexeme) -> list[Node]:
        try:
            return without_dots(terms, kind)
        except ValueError as error:
            raise self.error(str(error), token) from None

    def product(self) -> Node:
        first, value = self.next, super().product()
        while sign := self.take(*_PRODUCTS, "infix"):
            operands = value, super().product()
            operator = Node("name", (), f"infix_{sign.text[1:]}", sign.text)  # a function, which a condition may define
            is_known = sign.kind in _PRODUCTS
            value = (
                node(_PRODUCTS[sign.kind], *operands)
                if is_known
                else node("call", operator, *operands, label="function")
            )
        return node("mul", *self.undotted(value.args, "prod", first)) if value.kind == "mul" else value

    def arguments(self) -> list[Node]:
        """Those of f((x, y); z) and of p(x, y | z) are x, y and z."""
        self.mark_divider("|", "given")
        for place in self.outermost(self.index):
            if self.tokens[place].kind in (";", "given"):
                self.tokens[place] = replace(self.tokens[place], kind=",")
        return [part for one in super().arguments() for part in (one.args if one.kind == "tuple" else [one])]

    def call(self, token: Lexeme, name: str, values: list[Any]) -> Node:
        if name in ("max", "min") and DOTS in values:
            return node(name, *self.undotted(values, "sup" if name == "max" else "least", token))
        counts = arithmetic.CALLS[name][1] if name in arithmetic.CALLS else (0,)
        if len(values) not in (counts or range(2, 100)):
            raise self.error(f"{name} cannot take these arguments here", token)
        if name in ("log", "ln", *_BASES):
            plain = self.plain_base() if name == "log" else _BASES.get(name, Node("e"))
            return in_base(node("log", values[0]), values[1] if values[1:] else plain)
        if name in ("sqrt", "cbrt"):
            return node("pow", values[0], HALF if name == "sqrt" else number(Fraction(1, 3)))
        if name == "log1p":
            return node("log", node("add", ONE, *values))
        return node("add", node("exp", *values), -ONE) if name == "expm1" else node(name, *values)

    def plain_base(self) -> Node:
        return structure_of(self.notation.base or sympy.E)

    def power(self) -> Node:
        if self._is_raised_call():  # f^2(x)
            callee, _, exponent = self.variable(self.advance()), self.advance(), self.tex_argument()
            return node("pow", node("call", unbold(callee), *self.arguments(), label="function"), exponent)
        is_call = self.sees("name", "(") or self.sees("name", "[")
        value = self.atom()
        is_call = is_call and value.kind == "call"
        for _ in range(_MOST_SUFFIXES):
            if not (token := self.take(*_SUFFIXES)):
                break
            if not (is_call and token.kind in ("!", "^", "**", "transpose")):
                value = self.suffixed(value, token)
                continue
            # In a(b + c)^2 it is not yet known whether a is a function or a factor.
            raised = self.suffixed(value, token)
            as_product = node("mul", value.args[0], raised.having(value.args[1], *raised.args[1:]))
            value, is_call = node("either", raised, as_product, value), False
        if self.sees("(") and value.kind == "call" and value.args[0].label == "infix_circ":  # (f o g)(x)
            return _composed(value, self.arguments())
        if self.last.kind == ")" and _STATE.match(self.source.text, self.last.end):  # (T V)(s)
            value = node("entry", value, *self.arguments())
        if len(value.parts) > _MOST_PARTS:
            raise self.error(f"written out, it has more than {_MOST_PARTS} parts")
        return value

    def _is_raised_call(self) -> bool:
        plain, braced = self.sees("name", "^", "number", "("), self.sees("name", "^", "{", "number", "}", "(")
        if not (plain or braced) or self.next.text == "e":
            return False
        role = applications.role("", self.tokens, self.index + (3 if plain else 5))
        is_applied = any(one.text == self.next.text and after.kind == "(" for one, after in pairwise(self.tokens))
        return role == "function" or (role == "either" and is_applied)

    def suffixed(self, value: Node, token: Lexeme) -> Node:
        if token.kind == "inverse_transpose":
            return node("transpose", node("pow", value, -ONE))
        if token.kind == "positive" or (token.kind == "subscript" and token.text == "+"):
            return node("positive", value, label="raised" if token.kind == "positive" else "lowered")
        if token.kind == "negative" or (token.kind == "subscript" and token.text == "-"):
            doubt = self.error("ambiguous: a negative part may be max(-x, 0) or min(x, 0); write that out", token)
            return self.guessed(doubt, node("positive", -value), -node("positive", -value))
        if token.kind == "subscript":
            return node("entry", value, *self.indices(token.text))
        if token.kind in ("!", "transpose", "dagger"):
            return node("factorial" if token.kind == "!" else token.kind, value)
        with self.nested():
            exponent = self._exponent()
        return node("exp", exponent) if value.kind == "e" else node("pow", value, exponent)

    def _exponent(self) -> Node:
        if self.sees("{", "(") and self.closing(self.index + 1) + 1 == self.closing(self.index) and self.sees_index():
            raise self.error("ambiguous: a bracketed superscript may be an index; drop the brackets")
        if not self.source.is_latex or self.sees("-"):
            return self.signed()  # type: ignore[no-any-return]
        if self.sees("number") and len(self.next.text) > 1:
            return self.atom()
        return self.tex_argument()  # type: ignore[no-any-return]

    def sees_index(self) -> bool:
        return self.tokens[self.index - 2].text != "e" and self.closing(self.index) - self.index <= 4

    def closing(self, opener: int) -> int:
        """The place of the token that closes a bracket, or else of the end."""
        depth = 0
        for place in range(opener, len(self.tokens)):
            depth += (self.tokens[place].kind in OPENERS) - (self.tokens[place].kind in CLOSERS)
            if depth == 0:
                return place
        return len(self.tokens) - 1

    def outermost(self, opener: int) -> Iterator[int]:
        """The places of the tokens in a bracket that stand in no further one."""
        place, end = opener + 1, self.closing(opener)
        while place < end:
            yield place
            place = (self.closing(place) if self.tokens[place].kind in OPENERS else place) + 1

    def mark_divider(self, bar: str, kind: str) -> bool:
        """Of an odd number of bars in the coming bracket, one divides it. Returns whether it is divided."""
        places = list(self.outermost(self.index))
        bars = [place for place in places if self.tokens[place].kind == bar]
        for place in reversed(bars[::2] if len(bars) % 2 else []):
            before, after = self.tokens[place - 1].kind, self.tokens[place + 1].kind
            if before in (*_ENDS_A_VALUE, "*") and after in (*self.factor_starts, "not"):
                self.tokens[place] = replace(self.tokens[place], kind=kind)
                break
        return any(self.tokens[place].kind == kind for place in places)

    @contextmanager
    def bracket(self) -> Iterator[None]:
        if self.next.kind not in BRACKETS:
            raise self.unexpected("a bracket")
        wrapped = self.sees("{") and self.closing(self.index + 1) + 1 == self.closing(self.index)
        if wrapped := wrapped and self.ahead(1).kind in BRACKETS:
            self.advance()
        outer, self._closer = self._closer, BRACKETS[self.advance().kind]
        with self.nested():
            yield
        self.expect(self._closer)
        self._closer = outer
        if wrapped:
            self.expect("}")

    def atom(self) -> Node:
        token = self.next
        if self.take("chi"):
            return node("add", node("exp", node("renyi", *self._two_laws(), TWO)), -ONE)
        if self.sees("*") and self.ahead(1).kind in (",", ")", "given"):
            self.advance()
            return DOT
        if self.take("kl", "tv"):
            distance = node(token.kind, *self._two_laws(), label="small" if "kl" in token.text else "")
            return in_base(distance, self.plain_base()) if token.kind == "kl" else distance
        if self.take("inf", "dots"):
            return Node(token.kind)
        if (
            self.sees("(")
            and not self.in_event
            and any(self.tokens[at].kind == "," for at in self.outermost(self.index))
        ):
            return node("tuple", *self.undotted(self.arguments(), "list", token))
        return super().atom()  # type: ignore[no-any-return]

    def _two_laws(self) -> tuple[Node, Node]:
        self.mark_divider("||", ",")
        with self.bracket():
            self.in_divergence = True
            first = self.formula()
            if not self.take(",", ";", "versus"):
                raise self.unexpected("two distributions")
            second, self.in_divergence = self.formula(), False
        return first, second

    def indices(self, text: str) -> list[Node]:
        """Raises `ValueError` for a subscript that is a label."""
        text = re.sub(r"^([\di-lst])\s*([ai-lst])$", r"\1,\2", text)
        if re.search(r"\\(?:math(?!cal)|text|rm|sf|operatorname|min|max|infty)|(?<![\\A-Za-z])[A-Za-z]{2}", text):
            raise self.error("this subscript is no index")
        if before := re.fullmatch(r"\s*(<|\\leq?)\s*([a-zT])\s*", text):  # all the terms up to one
            text = f"1:{before[2]}" + "-1" * (before[1] == "<")
        if len(ends := _OUTER_COLON.split(text)) == 2:
            return [node("slice", *map(self.formula_in, ends))]
        return [_AS_NAMES.get(one.kind, one) for one in self.inside(text, Structures.listed)]

    def listed(self) -> list[Node]:
        values = [self.formula()]
        while self.take(","):
            values.append(self.formula())
        return values

    def variable(self, token: Lexeme) -> Node:
        label, indices = token.text, []
        if label in ("e", "pi") and not (token.font or token.parts or label in (*(self.names or ()), *self.scope)):
            return Node(label)
        if (whole := "_".join([label, *token.parts]).replace("\\", "")) in (self.names or ()):
            return named(whole)
        if token.font not in ("", "bold"):
            label += f"_{token.font}"
        spelling = re.split("[_^']", self.source.text[token.start : token.end])[0].strip("$ ")
        spelling += "}" * (spelling.count("{") - spelling.count("}"))
        spelling += "'" * token.text.count("_prime") + "^*" * token.text.count("_star")
        spelling += "".join(mark for word, mark in _MARKS.items() if word in token.text)
        for script in (piece for whole in token.parts for piece in _PIECES.split(whole)):
            try:
                indices += self.indices(script)
            except ValueError:
                is_bound = not set(self.scope).isdisjoint(_LONE_LETTER.findall(script))
                if self._depth > _DEEPEST_LABEL or _RELATION.search(script) or is_bound:
                    raise
                label += "_" + FONT_WORDS.sub("", spelled(script))
                spelling += f"_{{{script}}}"
        if isinstance(defined := self.functions.get("_".join([token.text, *token.parts])), Definition):
            return structure_of(defined.formula)
        found = Node("name", tuple(indices), label, spelling)
        return node("bold", found) if token.font == "bold" or "_vec" in label else found

    def applied_name(self, token: Lexeme) -> Node:
        """Whether it is a call or a product is settled later, from all that the question says of the name."""
        if wrapper_named(token.text) or token.text == "o":
            raise self.error("small cases say nothing of a hidden constant", token)
        if isinstance(defined := self.functions.get(token.text), Definition) and defined.parameters:
            letters = (parameter.name for parameter in defined.parameters)
            return structure_of(defined.formula).replaced(dict(zip(letters, self.arguments(), strict=True)))
        callee, role = self.variable(token), applications.role(token.text, self.tokens, self.index)
        if token.text in ("B", "D", "R", "d") and self.mark_divider("||", "versus"):
            return self._divergence(callee, token)
        if self.mark_divider("|", "given"):
            role = "function"
        if callee.kind == "pi" and role == "function":
            callee = _PI
        is_factor = token.text in self.notation.variables and not token.parts and role != "function"
        if callee.kind not in ("name", "bold") or is_factor or self.tokens[self.index - 2].kind == "^":
            return callee
        if self.mark_divider("|", "given"):
            kinds = [self.tokens[place].kind for place in self.outermost(self.index)]
            is_simple = "," not in kinds[: kinds.index("given")]
            return node("call", unbold(callee), *self.arguments(), label="conditional" if is_simple else "function")
        is_square, arguments = self.sees("["), self.arguments()
        if is_square and role == "function" and self.sees("(") and self.comma_in_bracket():  # m[w](x, y)
            arguments += self.arguments()
        call = node("call", unbold(callee), *self.undotted(arguments, "list", token), label=role)
        return node("based", call, self.plain_base()) if token.text in ("D", "H") and self.notation.base else call

    def _divergence(self, callee: Node, token: Lexeme) -> Node:
        first, second = self._two_laws()
        if not token.parts:
            return in_base(node("kl", first, second), self.plain_base())
        if len(callee.args) == 1 and (callee.args[0].label in ("alpha", "lambda") or callee.args[0].kind == "number"):
            return in_base(node("renyi", first, second, *callee.args), self.plain_base())
        return node("call", callee, first, second, label="function")


def _composed(function: Node, arguments: list[Node]) -> Node:
    if function.kind == "call" and function.args[0].label == "infix_circ":
        return _composed(function.args[1], [_composed(function.args[2], arguments)])
    if function.kind != "name":
        raise ValueError("only names of functions are composed")
    return node("call", function, *arguments, label="function")


def unbold(name: Node) -> Node:
    return name.args[0] if name.kind == "bold" else name


def in_base(logarithm: Node, base: Node) -> Node:
    return logarithm if base.kind == "e" else node("div", logarithm, node("log", base))
