"""Reading side conditions: `k <= d <= n`, `eps in (0, 1)`, `k constant`, `n decreasing`, joined by commas."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.formulas.conditions import Condition, Described, HeldConstant, Monotone, Range, Relation, Whole, oriented
from theory.formulas.hidden import hidden_terms
from theory.formulas.opaque import Unread
from theory.formulas.reading.facts import Clause, clauses_of
from theory.formulas.reading.formulas import read_next
from theory.formulas.reading.grammar import Grammar, Notation
from theory.formulas.reading.source import furthest
from theory.formulas.structure import COMPARISONS, Node, is_scalar_text

_SIGNS = ("<", "<=", ">", ">=", "=", "==", "!=")
_DECLARES = re.compile(r"creas|base|log\s*=")
_PROPERTIES: dict[str, Callable[[Expr], Condition]] = {
    "constant": HeldConstant,
    "whole": Whole,
    "real": Range,
    "above": lambda x: Relation(sympy.S.Zero, "<", x),
    "at_least": lambda x: Relation(sympy.S.Zero, "<=", x),
    "below": lambda x: Relation(x, "<", sympy.S.Zero),
}
_NUMBER_SET = re.compile(r"([NZR])(_0|_\{(?:\+|>0|\\geq?0)\})?")


@dataclass(frozen=True)
class _Base:
    """Of a plain log. This is no condition on the values, but on how the rest is read."""

    base: Expr


def read_conditions(text: str, notation: Notation | None = None) -> list[Condition]:
    """In a manuscript each has its `meaning` too, and one that has nothing else is `Described`."""
    notation, clauses, refusals = notation or Notation(), [], []
    if notation.signed or notation.names is not None:
        try:
            clauses = clauses_of(text, notation)
        except ValueError as refusal:
            refusals.append(refusal)
    try:
        found = list(_with_places(text, notation))
    except ValueError as refusal:
        if refusals and notation.names is None:
            raise furthest(refusal, *refusals) from None
        conditions = [condition for clause in clauses for condition in _of_clause(clause, notation)]
        if not any(isinstance(one, Described) or not is_scalar_text(one.meaning[0]) for one in conditions):
            raise
        return conditions
    conditions = []
    for group, start, end in found:
        facts = tuple(fact for clause in clauses if clause.start < end and start < clause.end for fact in clause.facts)
        conditions += _meaning([one for one in group if not isinstance(one, _Base)], facts)
    return conditions


def _of_clause(clause: Clause, notation: Notation) -> list[Condition]:
    try:
        found = [one for one in _read(clause.plain, notation) if not isinstance(one, _Base)]
    except ValueError:
        if all(is_scalar_text(fact) and fact.kind != "in" for fact in clause.facts):
            raise
        found = [Described(clause.text)]
        if notation.names is not None and all(fact.kind in COMPARISONS for fact in clause.facts):  # it may be a step
            sides = (Unread(f"{which} side of {clause.text}", real=True) for which in ("one", "the other"))
            found = [Relation(next(sides), clause.facts[0].kind, next(sides))] * len(clause.facts)
    return _meaning(found, clause.facts)


def _meaning(conditions: list[Condition], facts: tuple[Node, ...]) -> list[Condition]:
    """Each link of a chain has its own."""
    is_chain = len(conditions) == len(facts) and all(isinstance(one, Relation) for one in conditions)
    return [replace(one, meaning=facts[at : at + 1] if is_chain else facts) for at, one in enumerate(conditions)]


def declared_in(texts: Iterable[str], notation: Notation) -> Notation:
    """With the functions and the base of logarithms that these conditions declare."""
    for text in filter(_DECLARES.search, texts):
        with suppress(ValueError):  # it is reported when the conditions are read
            for found in _read(text, notation):
                if isinstance(found, Monotone):
                    notation = replace(notation, functions=notation.functions | {found.function})
                elif isinstance(found, _Base):
                    notation = replace(notation, base=found.base)
    return notation


def _read(text: str, notation: Notation) -> list[Condition | _Base]:
    return [one for group, _, _ in _with_places(text, notation) for one in group]


def _with_places(text: str, notation: Notation) -> Iterator[tuple[list[Condition | _Base], int, int]]:
    """Those of each clause, with where its text begins and ends."""
    grammar = Grammar(text, notation)
    while grammar.index == 0 or grammar.take(",", ";", "and"):
        grammar.take("and")
        start, found = grammar.next.start, _base(grammar) or _condition(grammar)
        written = grammar.written()
        group = [replace(one, written=written) if isinstance(one, Relation) else one for one in found]
        yield group, start, grammar.last.end
    grammar.expect("end")


def _base(grammar: Grammar) -> list[_Base]:
    r"""`log base 2`, or `\log = \log_2`."""
    words = [grammar.ahead(steps).text for steps in range(4)]
    if words[:2] == ["log", "base"]:
        grammar.index += 2
    elif words == ["log", "=", "log", "_"]:
        grammar.index += 4
    else:
        return []
    first, base = grammar.next, grammar.atom()
    if not (base.is_number and base > 1):
        raise grammar.error("the base must be a number above 1", first)
    return [_Base(base)]


def _condition(grammar: Grammar) -> list[Condition]:
    listed = _listed(grammar)
    if listed or grammar.ahead(1).kind in ("in", "rises", "falls", *_PROPERTIES):  # eps, delta in (0, 1)
        variables = _variables(grammar)
        if described := _described(grammar, variables):
            return described
        if grammar.next.kind in ("rises", "falls"):
            return _monotone(grammar, variables)
        if sign := grammar.take(*_SIGNS):  # n, m >= 1
            limit = _side(grammar)
            return [oriented(variable, sign.kind, limit) for variable in variables]
        return _ranges(grammar, variables)
    if re.match(r"= O \( 1 \) (?:[,;]|and|$)", " ".join(grammar.ahead(i).text for i in range(1, 7))):
        variable = _variable(grammar)
        grammar.index += 5
        return [HeldConstant(variable)]
    sides, signs = [_side(grammar)], []
    if grammar.next.kind in ("rises", "falls") and isinstance(sides[0], AppliedUndef):
        return _monotone(grammar, sides)
    if sides[0].is_Symbol and (described := _described(grammar, sides)):  # |H| constant
        return described
    if grammar.sees("in"):
        return _ranges(grammar, sides)
    while sign := grammar.take(*_SIGNS):
        signs.append(sign.kind)
        if len(signs) == 1 and sides[0].is_number and (shared := _between(grammar, sides[0], sign.kind)):
            return shared
        sides.append(_side(grammar))
    if not signs:
        raise grammar.unexpected("<, <=, =, >=, >, in or constant")
    links = [oriented(*link) for link in zip(sides, signs, sides[1:], strict=False)]
    if sides[0].is_Symbol and (described := _described(grammar, sides[:1])):  # n >= 1 integer
        return [*links, *described]
    one_way = all(sign[0] == "<" for sign in signs) or all(sign[0] == ">" for sign in signs)
    inner = sides[1:-1]
    if not (one_way and inner and sides[0].is_number and sides[-1].is_number and all(x.is_Symbol for x in inner)):
        return list(links)
    # 0 < eps <= delta < 1 gives each variable its range. The links between them keep any strictness of their own.
    lower, *between, upper = links if signs[0][0] == "<" else links[::-1]
    ends = lower.left, upper.right, lower.sign == "<", upper.sign == "<"
    return [*(Range(x, *ends, interval=False) for x in inner), *between]


def _described(grammar: Grammar, variables: list[Expr]) -> list[Condition]:
    """The rest of `k constant` or `m, n positive integers`."""
    words = []
    while word := grammar.take(*_PROPERTIES):
        words.append(word.kind)
    if words[1:] and "real" in words:  # a positive real is not any real
        words.remove("real")
    return [_PROPERTIES[word](variable) for word in words for variable in variables]


def _monotone(grammar: Grammar, functions: list[Expr]) -> list[Condition]:
    """The rest of `n decreasing`, `n decreasing in eps`, or `n(eps, delta) decreasing in eps and delta`."""
    word, variables = grammar.advance(), []
    if grammar.names is not None:
        raise grammar.error("here every function has a formula, so none can be declared monotone", word)
    if grammar.take("in"):
        variables.append(_variable(grammar))
        while grammar.next.kind in (",", "and") and grammar.ahead(2).kind in (",", "and", ";", "end"):
            grammar.advance()
            variables.append(_variable(grammar))
    direction, signature = 1 if word.kind == "rises" else -1, functions[0].args
    if not signature:
        return [Monotone(f.name, direction, variables=tuple(v.name for v in variables)) for f in functions]
    if not all(part.is_Symbol for part in signature) or not {*variables} <= {*signature}:
        raise grammar.error("name the function with its plain arguments, as in n(eps, delta) decreasing in eps", word)
    return [Monotone(functions[0].name, direction, tuple(map(signature.index, variables)))]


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
    return [Range(variable, low, high, True, closing == "<", interval=False) for variable in variables]


def _side(grammar: Grammar) -> Expr:
    first, value = grammar.next, read_next(grammar)
    if hidden_terms(value):
        raise grammar.error("a condition cannot hide a constant; write n <= c*d, c constant", first)
    return value


def _variable(grammar: Grammar) -> Expr:
    token = grammar.take("name", "word", "quantity")
    if token is None or not (variable := grammar.variable(token)).is_Symbol:
        raise grammar.error("expected a variable", token)
    return variable


def _ranges(grammar: Grammar, variables: list[Expr]) -> list[Condition]:
    grammar.expect("in")
    if grammar.sees("name") and (numbers := _NUMBER_SET.fullmatch(grammar.next.text)):
        grammar.advance()
        positive = grammar.take("^") and (grammar.take("+") or [grammar.expect(kind) for kind in "{+}"])
        if not all(variable.is_Symbol for variable in variables):
            raise grammar.error("only a variable can be given a set of numbers")
        return [condition for variable in variables for condition in _member(variable, numbers, bool(positive))]
    if not (opener := grammar.take("(", "[")):
        raise grammar.unexpected("an interval such as (0, 1]")
    unbounded = grammar.sees("-", "inf") and grammar.take("-") and grammar.take("inf")
    low = -sympy.oo if unbounded else _side(grammar)
    grammar.expect(",")
    high = sympy.oo if grammar.take("inf") else _side(grammar)
    if not (closer := grammar.take(")", "]")):
        raise grammar.unexpected(") or ]")
    low_open, high_open = opener.kind == "(" or bool(unbounded), closer.kind == ")" or high == sympy.oo
    conditions: list[Condition] = []
    for variable in variables:
        if variable.is_Symbol and not (low.free_symbols or high.free_symbols):
            conditions.append(Range(variable, low, high, low_open, high_open))
            continue
        if not unbounded:
            conditions.append(Relation(low, "<" if low_open else "<=", variable))
        if high != sympy.oo:
            conditions.append(Relation(variable, "<" if high_open else "<=", high))
    return conditions


def _member(variable: Expr, numbers: re.Match[str], positive: bool) -> list[Condition]:
    """The natural numbers start at 1, and so do the positive integers."""
    letter, subscript = numbers[1], numbers[2] or ""
    if subscript == "_0" or subscript.startswith(r"_{\ge"):
        span = Range(variable, sympy.S.Zero, sympy.oo, False, True)
    elif positive or subscript or letter == "N":
        span = Range(variable, sympy.S.Zero if letter == "R" else sympy.S.One, sympy.oo, letter == "R", True)
    else:
        span = Range(variable)
    return [span] if letter == "R" else [span, Whole(variable)]
