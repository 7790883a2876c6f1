"""A declared limit on what a subject draws."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from numbers import Real
from typing import TypeAlias

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from impl.classes.capacity import growth_bound
from impl.task import Task
from theory.formulas import exact
from theory.formulas.reading.formulas import read

Limit: TypeAlias = float | str | Callable[[Task], float]


@dataclass(frozen=True, kw_only=True)
class Budget:
    """The most examples that one run may draw: each limit a number, a formula or a function of the task, rounded up.

    A formula is read as by `theory.parse`. It may use eps, delta, the model's parameters, d (the VC dimension),
    H (the class's size), B (the greatest loss), n(eps, delta) (the learner's promise) and Pi(m) (the growth function).
    """

    unlabeled: Limit | None = None
    labeled: Limit | None = None
    total: Limit | None = None

    def __post_init__(self) -> None:
        for kind, limit in vars(self).items():
            if isinstance(limit, str):
                _formula(limit)
            elif limit is not None and not callable(limit):
                _checked(kind, limit)

    def limits(self, task: Task) -> dict[str, float]:
        declared = {kind: limit for kind, limit in vars(self).items() if limit is not None}
        return {kind: _checked(kind, _value(limit, task)) for kind, limit in declared.items()}


def overrun(limits: Mapping[str, float], drawn: Mapping[str, int]) -> str | None:
    """Says which limit was exceeded, if any."""
    for kind, limit in limits.items():
        used = sum(drawn.values()) if kind == "total" else drawn.get(kind, 0)
        if used > limit:
            return f"it asked for {used:,} {kind} examples, over its declared budget of {limit:,.0f}"
    return None


@lru_cache(maxsize=256)
def _formula(text: str) -> sympy.Expr:
    reading = read(text, functions={"n": partial(_call, "n", 2), "Pi": partial(_call, "Pi", 1)})
    if reading.wrapper:
        raise ValueError(f"a budget needs its constants, so write it without {reading.wrapper}(...)")
    return reading.expression


def _call(name: str, count: int, *arguments: sympy.Expr) -> sympy.Expr:
    if len(arguments) != count:
        raise ValueError("write n(eps, delta) and Pi(m), with their arguments")
    return sympy.Function(name)(*arguments)


def _value(limit: Limit, task: Task) -> object:
    if isinstance(limit, str):
        return _formula_value(limit, task)
    return limit(task) if callable(limit) else limit


@lru_cache(maxsize=4)  # a brood shares its task
def _formula_value(limit: str, task: Task) -> float:
    formula = _formula(limit)
    point: dict[object, object] = {}
    point |= {symbol: exact.meant(_parameter(symbol.name, task)) for symbol in formula.free_symbols}
    point[sympy.Function("n")] = lambda eps, delta: int(task.learner.sample_size(eps, delta))
    point[sympy.Function("Pi")] = lambda size: growth_bound(task.hypotheses, int(np.ceil(size)))
    if np.isnan(value := exact.as_float(formula, point)):
        raise ValueError(f"the budget {limit} is undefined at eps = {task.eps}, delta = {task.delta}")
    # The same formula in floating point may come out a hair higher, and round up to one more example.
    return value if formula.is_Integer or isinstance(formula, AppliedUndef) else value * (1 + 1e-13)


def _parameter(name: str, task: Task) -> float:
    known = {"d": getattr(task.hypotheses, "vc", None), "H": getattr(task.hypotheses, "size", None)}
    known |= {"B": task.loss.largest, "eps": task.eps, "delta": task.delta, **task.model}
    numbers = {key: value for key, value in known.items() if isinstance(value, Real)}
    if name not in numbers:
        raise ValueError(f"the budget uses {name}, but this task gives only {', '.join(numbers)}")
    value = numbers[name]
    return value if isinstance(value, int) else float(value)


def _checked(kind: str, limit: object) -> float:
    if not (isinstance(limit, Real) and float(limit) >= 0):
        raise ValueError(
            f"the {kind} budget must be a number, not negative, or a formula or function giving one; got {limit!r}"
        )
    return float(np.ceil(float(limit)))
