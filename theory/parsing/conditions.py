"""Reading side conditions: `k <= d <= n`, `eps in (0, 1)`, `k constant`, joined by commas or `and`."""

from dataclasses import dataclass

import sympy
from sympy import Expr

from theory.parsing.formulas import read_next, render
from theory.parsing.grammar import Functions, Grammar, Names


@dataclass(frozen=True)
class Relation:
    left: Expr
    sign: str  # "<", "<=" or "="
    right: Expr

    def __str__(self) -> str:
        if self.right.is_Symbol and not self.left.is_Symbol and self.sign != "=":
            return f"{render(self.right)} {self.sign.replace('<', '>')} {render(self.left)}"
        return f"{render(self.left)} {self.sign} {render(self.right)}"


@dataclass(frozen=True)
class Range:
    variable: Expr
    low: Expr
    high: Expr
    low_open: bool
    high_open: bool

    def __str__(self) -> str:
        ends = f"{render(self.low)}, {'inf' if self.high == sympy.oo else render(self.high)}"
        return f"{self.variable} in {'(' if self.low_open else '['}{ends}{')' if self.high_open else ']'}"

    @property
    def positive(self) -> bool:
        return bool(self.low > 0 or (self.low == 0 and self.low_open))

    def relations(self) -> list[Relation]:
        lower = Relation(self.low, "<" if self.low_open else "<=", self.variable)
        upper = Relation(self.variable, "<" if self.high_open else "<=", self.high)
        return [end for end, value in ((lower, self.low), (upper, self.high)) if value.is_finite]


@dataclass(frozen=True)
class Constant:
    variable: Expr


Condition = Relation | Range | Constant
_SIGNS = ("<", "<=", ">", ">=", "=", "==")


def read_conditions(text: str, *, names: Names | None = None, functions: Functions | None = None) -> list[Condition]:
    grammar = Grammar(text, names, functions or {})
    conditions = _condition(grammar)
    while grammar.take(",", ";", "and"):
        conditions += _condition(grammar)
    grammar.expect("end")
    return conditions


def _condition(grammar: Grammar) -> list[Condition]:
    listed = _listed(grammar)
    if listed or grammar.ahead(1).kind in ("in", "constant"):  # eps, delta in (0, 1)
        variables = _variables(grammar)
        if grammar.take("constant"):
            return [Constant(variable) for variable in variables]
        if sign := grammar.take(*_SIGNS):  # n, m >= 1
            limit = _side(grammar)
            return [relation(variable, sign.kind, limit) for variable in variables]
        return _ranges(grammar, variables)
    sides, signs = [_side(grammar)], []
    while sign := grammar.take(*_SIGNS):
        signs.append(sign.kind)
        if len(signs) == 1 and sides[0].is_number and (shared := _between(grammar, sides[0], sign.kind)):
            return shared
        sides.append(_side(grammar))
    if not signs:
        raise grammar.unexpected("<, <=, =, >=, >, in or constant")
    links = [relation(*link) for link in zip(sides, signs, sides[1:], strict=False)]
    one_way = all(sign[0] == "<" for sign in signs) or all(sign[0] == ">" for sign in signs)
    inner = sides[1:-1]
    if not (one_way and inner and sides[0].is_number and sides[-1].is_number and all(x.is_Symbol for x in inner)):
        return list(links)
    # 0 < eps <= delta < 1 gives each variable its range. The links between them keep any strictness of their own.
    lower, *between, upper = links if signs[0][0] == "<" else links[::-1]
    return [*(Range(x, lower.left, upper.right, lower.sign == "<", upper.sign == "<") for x in inner), *between]


def _listed(grammar: Grammar) -> int:
    """How many of the coming tokens are names, each with its comma."""
    steps = 0
    while grammar.ahead(steps).kind in ("name", "word") and grammar.ahead(steps + 1).kind == ",":
        steps += 2
    return steps


def _variables(grammar: Grammar) -> list[Expr]:
    variables = [_variable(grammar)]
    while grammar.take(","):
        variables.append(_variable(grammar))
    return variables


def _between(grammar: Grammar, low: Expr, sign: str) -> list[Condition]:
    """The rest of `0 < eps, delta < 1`, if that is what follows."""
    listed, first = _listed(grammar), grammar.next
    closing, limit = grammar.ahead(listed + 1).kind, grammar.ahead(listed + 2).kind
    if not (listed and sign[0] == closing[0] == "<" and limit in ("number", "frac")):
        return []
    variables = _variables(grammar)
    grammar.advance()
    high = _side(grammar)
    # Beyond the unit interval, as in 1 <= k, d <= 9, these might well be two conditions.
    if low != 0 or sign != "<" or not high.is_number or high > 1:
        names = ", ".join(map(str, variables))
        raise grammar.error(f"ambiguous: write either {names} in (a, b), or a semicolon between two conditions", first)
    return [Range(variable, low, high, True, closing == "<") for variable in variables]


def relation(left: Expr, sign: str, right: Expr) -> Relation:
    if sign.startswith(">"):
        return Relation(right, sign.replace(">", "<"), left)
    return Relation(left, "=" if sign == "==" else sign, right)


def _side(grammar: Grammar) -> Expr:
    first, reading = grammar.next, read_next(grammar)
    if reading.wrapper:
        raise grammar.error("a condition cannot hide a constant; write n <= c*d, c constant", first)
    return reading.expression


def _variable(grammar: Grammar) -> Expr:
    token = grammar.take("name", "word")
    if token is None or not (variable := grammar.variable(token)).is_Symbol:
        raise grammar.error("expected a variable", token)
    return variable


def _ranges(grammar: Grammar, variables: list[Expr]) -> list[Condition]:
    grammar.expect("in")
    if not (opener := grammar.take("(", "[")):
        raise grammar.unexpected("an interval such as (0, 1]")
    unbounded = grammar.sees("-", "inf") and grammar.take("-") and grammar.take("inf")
    low = -sympy.oo if unbounded else _side(grammar)
    grammar.expect(",")
    high = sympy.oo if grammar.take("inf") else _side(grammar)
    if not (closer := grammar.take(")", "]")):
        raise grammar.unexpected(") or ]")
    if low.free_symbols or high.free_symbols:
        raise grammar.error("the ends of a range must be numbers; state the rest as an inequality", opener)
    high_open = closer.kind == ")" or high == sympy.oo
    return [Range(variable, low, high, opener.kind == "(" or bool(unbounded), high_open) for variable in variables]
