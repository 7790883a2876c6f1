"""The variables and named bounds of a user's paper."""

import graphlib
import re
from collections.abc import Mapping
from dataclasses import replace

import sympy
from sympy import Expr

from theory.formulas.conditions import Condition, HeldConstant, Range, Whole
from theory.formulas.greek import GREEK
from theory.formulas.hidden import reading_from
from theory.formulas.reading.arithmetic import moderate
from theory.formulas.reading.conditions import read_conditions
from theory.formulas.reading.formulas import read, read_all
from theory.formulas.reading.grammar import Definition, Grammar, Notation
from theory.formulas.reading.source import Source
from theory.formulas.reading.tokens import tokenize
from theory.formulas.reading.vocabulary import FUNCTIONS, KEYWORDS
from theory.sources.links import within

_SIGNATURE = re.compile(r"([^()]+)(?:\(([^()]+)\))?\s*")
_DECLARATION = re.compile(r"(.*?)((?:\s*\b(?:constant|integer))*)\s*", re.DOTALL)
_KINDS: dict[str, type[HeldConstant | Whole]] = {"constant": HeldConstant, "integer": Whole}


class Definitions:
    """Variables are read as real, whatever their ranges, since a bound may be called with any argument."""

    def __init__(self, variables: Mapping[str, str], bounds: Mapping[str, str], notation: Notation) -> None:
        self.names: dict[str, Expr] = {}
        self.bounds: dict[str, Definition] = {}
        self.declared: list[Condition] = []
        self.notation = replace(notation, signed=True, names=self.names, definitions=self.bounds)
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

    def _declare(self, name: str, text: str) -> None:
        if name in self.names:
            raise ValueError(f"{name} is defined twice")
        interval, kinds = _DECLARATION.fullmatch(text).groups()  # type: ignore[union-attr]
        span, *others = read_conditions(f"x in {interval}")
        if others or not isinstance(span, Range):
            raise ValueError('expected one range, such as "(0, 1]", "[1, inf) integer" or "[1, inf) constant"')
        symbol = self.names[name] = sympy.Symbol(name, real=True)
        self.declared += [replace(span, variable=symbol), *(_KINDS[kind](symbol) for kind in kinds.split())]

    def _in_order(self, signatures: Mapping[str, tuple[list[str], str]]) -> list[str]:
        uses = {}
        for name, (_, text) in signatures.items():
            with within(f"bound {name!r}"):
                uses[name] = _mentioned(text, {*self.names, *signatures}) & signatures.keys()
        try:
            return list(graphlib.TopologicalSorter({name: sorted(used) for name, used in uses.items()}).static_order())
        except graphlib.CycleError as error:
            raise ValueError(f"bounds are defined in a circle: {' -> '.join(error.args[1])}") from None

    def _define(self, name: str, parameters: list[str], text: str) -> None:
        if strays := [parameter for parameter in parameters if parameter not in self.names]:
            raise ValueError(f"its parameter {strays[0]} is not among the variables")
        grammar = Grammar(text, self.notation)
        formula = read_all(grammar)
        if wrapper := reading_from(formula).wrapper:
            raise ValueError(f"write it without {wrapper}(...), since steps need its constants")
        terms = tuple(term for term in dict.fromkeys(grammar.terms) if term.free_symbols)
        self.bounds[name] = Definition(name, tuple(map(self.names.get, parameters)), moderate(formula), terms)


def _mentioned(text: str, declared: set[str]) -> set[str]:
    """The names in a formula, and in the terms and limits of its sums."""
    tokens = tokenize(Source(text), declared)
    inner = (_mentioned(f"${part}$", declared) for token in tokens for part in token.parts[1:])
    return {token.text for token in tokens}.union(*inner)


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
