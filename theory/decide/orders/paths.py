"""Families of paths through a region, each variable a simple function of one parameter t."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr, exp, log

from theory.decide.orders.screen import Array, Screen
from theory.decide.region import Region
from theory.decide.steps.facts import SignFact
from theory.decide.steps.isolation import solved
from theory.formulas.algebra.reading import Reader, written
from theory.formulas.algebra.terms import Term
from theory.formulas.conditions import Range
from theory.formulas.inert import plug_in, sealed
from theory.formulas.rewriting import summands

T = sympy.Dummy("t", positive=True)
Path = dict[Expr, Expr]
Pin = tuple[Expr, Expr]  # a variable, and the boundary that it stays close to

_SCALES = [T, exp(T), T**2, log(T)]
_MORE_SCALES = [
    T * log(T),
    T**3,
    sympy.sqrt(T),
    exp(2 * T),
    T * exp(T),
    T**5,
    exp(sympy.sqrt(T)),
    log(log(T)),
    exp(T**2),
]
_NEAR = [sympy.S.One, sympy.Integer(2), sympy.S.Half, 1 + 1 / T, 1 - 1 / T, T, 1 / T]
_LESS_NEAR = [log(T), 1 / log(T), sympy.Integer(64), sympy.Rational(1, 64)]
_MAX_PATHS = 6000
_MAX_FAMILIES = 40


@dataclass(frozen=True)
class PathFamily:
    """Row i of `choices` picks an option for each variable. A pinned variable's option multiplies its boundary."""

    options: dict[Expr, list[Expr]]
    pins: tuple[Pin, ...]
    choices: Array

    def screen(self, times: Sequence[float]) -> Screen:
        clock = Screen({T: np.log(np.array(times))})
        logs = {}
        for column, (variable, options) in enumerate(self.options.items()):
            table = np.array([np.broadcast_to(clock.log(option), len(times)) for option in options])
            logs[variable] = table[self.choices[:, column]]
        factors = {variable: logs.pop(variable) for variable, _ in self.pins}
        screen = Screen(logs)
        for variable, boundary in self.pins:
            screen.known[variable] = (1.0, screen.log(boundary) + factors[variable])
        return screen

    def inside(self, region: Region, screen: Screen, times: int) -> Array:
        inside = np.ones((len(self.choices), times), dtype=bool)
        for condition in region.conditions():
            inside &= screen.satisfies(condition)
        return inside

    def path(self, row: int) -> Path:
        path = {v: options[i] for (v, options), i in zip(self.options.items(), self.choices[row], strict=True)}
        for variable, boundary in self.pins:
            edge, factor = plug_in(boundary, path), path[variable]
            path[variable] = sympy.Add(*(edge * part for part in sympy.Add.make_args(factor)))
        return path


def families(region: Region, *, wide: bool = False, balancing: Iterable[Expr] = ()) -> Iterator[PathFamily]:
    """The free family first, then those that follow the conditions' boundaries, simplest paths first.

    With `balancing`, also those along which two competing terms of these formulas are equal.
    """
    edges = [_pins(region, r.left, r.right) for r in region.relations]
    balances = [pin for formula in balancing for pair in _rivals(formula) for pin in _pins(region, *pair)[:2]]
    equalities = sum(r.sign == "=" and bool(pins) for r, pins in zip(region.relations, edges, strict=True))
    along_edges = (
        pins
        for count in sorted(range(len(edges) + 1), key=lambda count: count < equalities)
        for chosen in itertools.combinations(edges, count)
        for pins in itertools.product(*chosen)
    )
    plans = list(itertools.islice(filter(None, map(_ordered, itertools.islice(along_edges, 2000))), _MAX_FAMILIES))
    mixed = (_ordered((*plan[0], pin)) for plan in plans for pin in dict.fromkeys(balances))
    rng = np.random.default_rng(0)
    for (pins,) in [*plans, *itertools.islice(filter(None, mixed), _MAX_FAMILIES)]:
        options = {v: _options(span, v in region.constants, wide) for v, span in region.ranges.items()}
        options |= {variable: [*_NEAR, *_LESS_NEAR] if wide else _NEAR for variable, _ in pins}
        yield PathFamily(options, pins, _choices([len(o) for o in options.values()], rng))


def _options(span: Range, constant: bool, wide: bool) -> list[Expr]:
    low, high = span.low, span.high
    if low == high:
        return [low]
    scales = [*_SCALES, *_MORE_SCALES] if wide else _SCALES
    ends = [end for end, is_open in ((low, span.low_open), (high, span.high_open)) if not is_open]
    if high == sympy.oo:
        inner = [low + 1, 8 * (low + 1), 512 * (low + 1)]
        moving = [s * (max(low, 1) if s.has(log) and not s.is_Mul else 1) for s in scales]
        if low == 0:
            moving += [1 / s for s in scales]
        elif wide or span.low_open or low == 1:
            moving.append(low + 1 / T)
    else:
        inner = [low + (high - low) / parts for parts in (2, 16, 1024)]
        slow = high - low
        moving = [low + (slow if s.has(log) else 1) / s for s in (scales if low == 0 else scales[:1])]
        if wide or span.high_open or high == 1:
            moving.append(high - 1 / T)
    fixed = [*ends, *inner]
    if constant:
        return fixed
    return [fixed[0], *moving, *fixed[1 : 3 if wide else len(ends)]]


def _choices(counts: list[int], rng: np.random.Generator) -> Array:
    if not counts:
        return np.zeros((1, 0), dtype=int)
    if math.prod(counts) <= _MAX_PATHS:
        rows = np.indices(counts).reshape(len(counts), -1).T
    else:  # a sample in which paths that move few variables, in simple ways, are the most common
        shape = (_MAX_PATHS, len(counts))
        rows = (rng.random(shape) ** 1.5 * counts).astype(int)
        rows *= rng.random(shape) < rng.uniform(0.2, 1.2, (_MAX_PATHS, 1))
    return rows[np.argsort((rows + 3 * (rows > 0)).sum(axis=1), kind="stable")]


def _ordered(pins: Sequence[Pin]) -> tuple[tuple[Pin, ...]] | None:
    """The pins with each after those that its boundary mentions, if there is such an order."""
    waiting, ordered = dict(pins), []
    if len(waiting) < len(pins):
        return None
    while ready := [v for v, boundary in waiting.items() if not boundary.free_symbols & waiting.keys()]:
        ordered += [(variable, waiting.pop(variable)) for variable in ready]
    return None if waiting else (tuple(ordered),)


def _pins(region: Region, left: Expr, right: Expr) -> list[Pin]:
    variables = sorted((left.free_symbols | right.free_symbols) - region.constants, key=str)
    variables.sort(key=lambda variable: (variable != right, variable != left))
    return [(x, boundary) for x in variables if (boundary := _boundary(left, right, x))]


@functools.lru_cache(maxsize=1024)
def _boundary(left: Expr, right: Expr, variable: Expr) -> Expr | None:
    """Where the two are equal, if all that is undone is positive. That is a guess, as a path is until it is proved."""
    with suppress(ArithmeticError, ValueError):
        reader = Reader(known=_may_be_positive)
        gap, (atom,) = reader.term(left) - reader.term(right), reader.term(variable).variables
        if end := solved(SignFact(gap, "="), atom, _may_be_positive):
            symbols = left.free_symbols | right.free_symbols
            return sealed(plug_in(written(end.value), {written(reader.term(x)): x for x in symbols}))
    return None


def _may_be_positive(term: Term, _strictly: bool) -> bool:
    return any(weight > 0 for weight in term.parts.values())


def _rivals(formula: Expr) -> Iterator[tuple[Expr, Expr]]:
    yield from itertools.combinations(summands(formula)[:4], 2)
    for part in sympy.preorder_traversal(formula):
        if isinstance(part, sympy.Add | sympy.Max | sympy.Min):
            sizes = [-term if term.could_extract_minus_sign() else term for term in part.args[:4]]
            yield from itertools.combinations(sizes, 2)
        elif isinstance(part, log | exp) and len(part.free_symbols) > 1:
            yield sympy.Abs(part.args[0]) if part.args[0].is_negative else part.args[0], sympy.S.One
