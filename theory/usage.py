"""Notes which bounds are used, so that a claim cannot pass with a bound that nothing checks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING
from typing import Any

import sympy

_used: dict[int, sympy.Expr] = {}  # by identity, since a trial notes several and sympy is slow to hash
_special_cases: defaultdict[sympy.Expr, set[sympy.Expr]] = defaultdict(set)


class NotedFormula:
    """The field `Bound.formula`. To read it is to use it, as a derivation does."""

    def __get__(self, bound: object, owner: type) -> Any:
        if bound is None:
            return MISSING  # tells `dataclass` that the field has no default
        note(bound)
        return vars(bound)["formula"]

    def __set__(self, bound: object, formula: sympy.Expr) -> None:
        vars(bound)["formula"] = formula


def note(bound: object) -> None:
    """By its formula, so that a copy stands for it."""
    formula = bound.__dict__["formula"]
    _used[id(formula)] = formula


def note_special_case(formula: sympy.Expr, case: sympy.Expr) -> None:
    """A step that has what `Bound.at` gave quotes the bound, unless that is a bare number."""
    if case.free_symbols:
        _special_cases[formula].add(case)


def special_cases(formula: sympy.Expr) -> set[sympy.Expr]:
    return _special_cases.get(formula, set())


def used() -> frozenset[sympy.Expr]:
    """The formulas of the bounds that were called or read since `forget`."""
    return frozenset(_used.values())


def forget() -> None:
    _used.clear()


@contextmanager
def unnoted() -> Iterator[None]:
    """For uses that do not check a bound."""
    before = set(_used)
    try:
        yield
    finally:
        for key in _used.keys() - before:
            del _used[key]
