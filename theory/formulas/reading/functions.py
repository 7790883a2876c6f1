"""A named function with its argument, which may have no brackets, as in log_2^3 n."""

from dataclasses import replace
from typing import TYPE_CHECKING

import sympy
from sympy import Expr

from theory.formulas.reading import arithmetic
from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Token
from theory.formulas.reading.vocabulary import LOGARITHMS

if TYPE_CHECKING:
    from theory.formulas.reading.grammar import Grammar

_BEGINS_A_FACTOR = ("sum", "mean", "chance", "indicator", "integral", "sup", "least")  # and is no part of an argument


def read_function(grammar: "Grammar", token: Token) -> Expr:
    if token.text == "poly" and grammar.sees("function") and grammar.next.text == "log":
        token = replace(grammar.advance(), text="polylog", start=token.start)
    scripts = _scripts(grammar) if token.text in LOGARITHMS else {}
    head = grammar.since(token)
    grammar.exponentials += token.text == "exp"
    if grammar.next.kind in BRACKETS:
        loose, first = grammar.source.is_latex or bool(grammar.gap), grammar.next
        values = grammar.arguments()
        numeric_power = grammar.ahead(1).kind == "number" or grammar.sees("^", "{", "number")
        may_be_inside = grammar.sees("!") or (grammar.sees("^") and (first.kind == "{" or not numeric_power))
        if token.text in LOGARITHMS and loose and may_be_inside:
            inner, sign = grammar.since(first), "!" if grammar.sees("!") else "^..."
            raise grammar.source.ambiguity(f"({head}{inner}){sign}", f"{head}({inner}{sign})", first.start)
    elif token.text in (*LOGARITHMS, "polylog", "exp", "sqrt", "cbrt"):
        with grammar.nested():
            values = [bare_argument(grammar, token, head)]
    else:
        raise grammar.unexpected(f"brackets after {head}")
    grammar.exponentials -= token.text == "exp"
    if "_" in scripts and (token.text != "log" or len(values) > 1):
        raise grammar.error("the logarithm has two bases", token)
    value = grammar.call(token, token.text, [*values, scripts["_"]] if "_" in scripts else values)
    return grammar.apply(token, arithmetic.power, value, scripts["^"]) if "^" in scripts else value


def _scripts(grammar: "Grammar") -> dict[str, Expr]:
    """The base and the power of a logarithm, as in log_2^3 n."""
    scripts: dict[str, Expr] = {}
    while grammar.next.kind in ("_", "^") and grammar.next.kind not in scripts:
        kind = grammar.advance().kind
        inverse = grammar.sees("{", "-", "number", "}") and grammar.ahead(2).text == "1"
        iterated = grammar.sees("{", "(") or grammar.sees("(", "number", ")") or inverse
        if kind == "^" and (iterated or grammar.sees("*") or grammar.sees("{", "*")):
            raise grammar.error("iterated and inverse logarithms are not supported; write log(x)^p for a power")
        scripts[kind] = grammar.atom() if grammar.sees("number") else grammar.tex_argument()
    return scripts


def bare_argument(grammar: "Grammar", function: Token, head: str) -> Expr:
    """An argument without brackets is one factor, and nothing after it may look like more of it."""
    first, is_log = grammar.next, function.text in LOGARITHMS
    if is_log and first.kind == "function":  # log log n: the inner one has made these checks
        return grammar.atom()
    named = first.kind in ("name", "word") and grammar.ahead(1).kind == "("
    is_factor = named and not grammar.is_called(first)
    value = grammar.variable(grammar.advance()) if is_factor else grammar.power()
    if is_log and grammar.since(first) == "1" and (slash := grammar.take("/")):  # nobody writes log(1)/delta
        value = grammar.apply(slash, arithmetic.divide, value, grammar.power())
    argument = grammar.since(first)
    powered = value.is_Pow and value.base.is_Symbol and value.exp.is_number and value.exp > 0
    if is_log and powered and not grammar.source.is_latex:
        base, exponent = value.args
        raise grammar.source.ambiguity(f"{head}({argument})", f"{head}({base})^({exponent})", first.start)
    if grammar.sees("/"):
        ratio_of_logs = grammar.ahead(1).text in LOGARITHMS and grammar.ahead(1).kind == "function"
        if is_log and (first.kind in ("frac", "binom") or ratio_of_logs):
            return value
        position = grammar.index
        grammar.advance()
        below = grammar.signed()
        rest = grammar.since(grammar.tokens[position])
        if is_log and value.is_Symbol and below.as_base_exp()[0] == value:  # nor log(n/n)
            grammar.index = position
            return value
        doubt = grammar.source.ambiguity(f"{head}({argument}){rest}", f"{head}({argument}{rest})", first.start)
        if argument.isdigit():
            return grammar.guessed(grammar.apply(first, arithmetic.divide, value, below), doubt)
        grammar.index = position
        return grammar.guessed(value, doubt)
    another_function = grammar.next.kind in ("function", "sqrt") and (is_log or grammar.next.text == function.text)
    another_function |= is_log and grammar.sees("(", "function") and grammar.ahead(1).text in LOGARITHMS
    if grammar.factor_follows() and not another_function:
        position, after = grammar.index, grammar.next
        factor, rest = grammar.signed(), grammar.since(after)
        doubt = grammar.source.ambiguity(f"{head}({argument})*{rest}", f"{head}({argument} {rest})", first.start)
        if argument.isdigit() and after.kind == "name":  # log 2n
            return grammar.guessed(grammar.apply(first, sympy.Mul, value, factor), doubt)
        grammar.index = position
        return value if after.kind in _BEGINS_A_FACTOR else grammar.guessed(value, doubt)
    return value
