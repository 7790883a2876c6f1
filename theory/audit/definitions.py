"""The variables and named bounds of a user's paper."""

import graphlib
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import sympy
from sympy import Expr

from theory.parsing import arithmetic
from theory.parsing.conditions import Condition, Constant, Range, read_conditions
from theory.parsing.formulas import read
from theory.parsing.source import Source
from theory.parsing.tokens import tokenize
from theory.parsing.vocabulary import FUNCTIONS, GREEK, KEYWORDS

_MAX_PARTS = 1000
_SIGNATURE = re.compile(r"([^()]+)(?:\(([^()]+)\))?\s*")


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


class Definitions:
    def __init__(self, variables: Mapping[str, str], bounds: Mapping[str, str]) -> None:
        self.names: dict[str, Expr] = {}
        self.functions: dict[str, Callable[..., Expr]] = {}
        self.ranges: dict[Expr, Range] = {}
        self.constants: list[Constant] = []
        for name, text in variables.items():
            with within(f"variable {name!r}"):
                self._declare(_name(name), text)
        signatures: dict[str, tuple[list[str], str]] = {}
        for key, text in bounds.items():
            with within(f"bound {key!r}"):
                name, parameters = _signature(key)
                if name in self.names or name in signatures:
                    raise ValueError(f"{name} is defined twice")
                signatures[name] = parameters, text
        for name in self._in_order(signatures):
            with within(f"bound {name!r}"):
                self._define(name, *signatures[name])

    def conditions(self, texts: list[str]) -> list[Condition]:
        return [c for text in texts for c in read_conditions(text, names=self.names, functions=self.functions)]

    def _declare(self, name: str, text: str) -> None:
        if name in self.names:
            raise ValueError(f"{name} is defined twice")
        interval = text.strip().removesuffix("constant")
        span, *others = read_conditions(f"x in {interval}")
        if others or not isinstance(span, Range):
            raise ValueError('expected one range, such as "(0, 1]" or "[1, inf) constant"')
        symbol = self.names[name] = sympy.Symbol(name, **{"positive" if span.positive else "real": True})
        self.ranges[symbol] = replace(span, variable=symbol)
        self.constants += [Constant(symbol)] * (interval != text.strip())

    def _in_order(self, signatures: Mapping[str, tuple[list[str], str]]) -> list[str]:
        uses = {}
        for name, (_, text) in signatures.items():
            with within(f"bound {name!r}"):
                tokens = tokenize(Source(text), {*self.names, *signatures})
            uses[name] = [token.text for token in tokens if token.text in signatures]
        try:
            return list(graphlib.TopologicalSorter(uses).static_order())
        except graphlib.CycleError as error:
            raise ValueError(f"bounds are defined in a circle: {' -> '.join(error.args[1])}") from None

    def _define(self, name: str, parameters: list[str], text: str) -> None:
        if strays := [p for p in parameters if self.names.get(p) not in self.ranges]:
            raise ValueError(f"its parameter {strays[0]} is not among the variables")
        reading = read(text, names=self.names, functions=self.functions)
        if reading.wrapper:
            raise ValueError(f"write it without {reading.wrapper}(...), since steps need its constants")
        formula, symbols = _moderate(reading.expression), [self.names[p] for p in parameters]

        def call(*arguments: Expr) -> Expr:
            if arguments and len(arguments) != len(symbols):
                raise ValueError(f"{name} takes {', '.join(parameters)}")
            return _moderate(arithmetic.substitute(formula, dict(zip(symbols, arguments, strict=False))))

        if parameters:
            self.functions[name] = call
        else:
            self.names[name] = formula


def _name(text: str) -> str:
    """A declared name as the reader spells it: ε and epsilon are eps."""
    text = text.strip()
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*", text) and text not in GREEK:
        if text in FUNCTIONS or text in KEYWORDS:
            raise ValueError(f"{text} is a word of the grammar")
        return text
    if not (symbol := read(text).expression).is_Symbol:
        raise ValueError(f"{text!r} is not a name")
    return str(symbol.name)


def _signature(key: str) -> tuple[str, list[str]]:
    if not (match := _SIGNATURE.fullmatch(key)):
        raise ValueError('expected a name, such as m_L or "n(eps, delta)"')
    parameters = [_name(part) for part in match[2].split(",")] if match[2] else []
    if len(set(parameters)) < len(parameters):
        raise ValueError("a parameter is repeated")
    return _name(match[1]), parameters


def _moderate(formula: Expr) -> Expr:
    if any(True for _ in itertools.islice(sympy.preorder_traversal(formula), _MAX_PARTS, None)):
        raise ValueError(f"written out, it has more than {_MAX_PARTS} parts")
    return formula
