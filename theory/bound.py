"""A formula written once: sympy reasons about it, and `impl` calls it as a plain function."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.symbols import range_of


@dataclass(frozen=True)
class Bound:
    """A named formula with its preconditions.

    Parameters are passed by name; an unspecified function such as `n` is passed as a callable.
    `whole` is False for a quantity that counts nothing, such as a radius, and so is not rounded up.
    """

    name: str
    formula: sympy.Expr
    meaning: str = ""
    requires: tuple[sympy.Basic, ...] = ()
    whole: bool = True

    def __call__(self, **values: Any) -> int:
        """The value rounded up, as sample sizes are."""
        return math.ceil(self.value(**values))

    def value(self, **values: Any) -> float:
        """The value, or a `ValueError` naming the precondition that fails."""
        admissible, evaluate = self._compiled
        try:
            arguments = [values[name] for name in self.parameters]
        except KeyError:
            arguments = []
        if len(values) != len(arguments) or len(arguments) != len(self.parameters):
            takes, given = ", ".join(self.parameters), ", ".join(values) or "nothing"
            raise ValueError(f"{self.name} takes {takes}, but was given {given}")
        try:
            if not admissible(*arguments):
                raise ValueError(self._broken_condition(values))
            try:
                result: float = evaluate(*arguments)
            except OverflowError:  # a cover's size may be beyond floats while its logarithm is not
                result = self._compile(sympy.expand_log(self.formula))(*arguments)
            if isinstance(result, int) or math.isfinite(result):
                return result
        except (OverflowError, ZeroDivisionError):
            pass
        raise ValueError(f"{self.name} = {self.formula} is not a finite float at {_shown(values)}")

    def at(self, **values: Any) -> sympy.Expr:
        """The formula with the named symbols replaced by expressions, all at once."""
        by_name = {symbol.name: symbol for symbol in self._symbols}
        if unknown := sorted(values.keys() - by_name.keys()):
            raise ValueError(f"{self.name} has no parameter {', '.join(unknown)}")
        return self.formula.subs({by_name[name]: new for name, new in values.items()}, simultaneous=True)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(symbol.name for symbol in self._symbols) + self.functions

    @cached_property
    def conditions(self) -> tuple[sympy.Basic, ...]:
        """The symbols' own ranges, then `requires`."""
        return tuple(c for symbol in self._symbols for c in range_of(symbol)) + self.requires

    @cached_property
    def _symbols(self) -> tuple[sympy.Symbol, ...]:
        return tuple(sorted(sympy.Tuple(self.formula, *self.requires).free_symbols, key=str))

    @cached_property
    def functions(self) -> tuple[str, ...]:
        calls = sympy.Tuple(self.formula, *self.requires).atoms(AppliedUndef)
        return tuple(sorted({call.name for call in calls}))

    @cached_property
    def _compiled(self) -> tuple[Callable[..., bool], Callable[..., float]]:
        # The ranges are kept apart as a list, since `And` would fold those it can decide from assumptions.
        holding = self._compile(list(self.conditions[: len(self.conditions) - len(self.requires)]))
        required = self._compile(sympy.And(*self.requires))
        return (lambda *values: all(holding(*values)) and required(*values)), self._compile(self.formula)

    def _compile(self, expression: Any) -> Callable[..., Any]:
        arguments = [*self._symbols, *map(sympy.Symbol, self.functions)]
        function: Callable[..., Any] = sympy.lambdify(arguments, expression, [_OWN, "math"])
        return function

    def _broken_condition(self, values: dict[str, Any]) -> str:
        arguments = [values[name] for name in self.parameters]
        broken = next(c for c in self.conditions if not self._compile(c)(*arguments))
        involved = {symbol.name: values[symbol.name] for symbol in sorted(broken.free_symbols, key=str)}
        return f"{self.name} needs {broken}, but {_shown(involved)}"


def _choose(total: float, chosen: float) -> int:
    if total != int(total) or chosen != int(chosen):
        raise ValueError(f"binomial({total}, {chosen}) needs whole numbers")
    return math.comb(int(total), int(chosen))


_OWN = {"binomial": _choose}


def _shown(values: dict[str, Any]) -> str:
    numbers = {name: value for name, value in values.items() if not callable(value)}
    huge = {name: f"2^{v.bit_length()}" for name, v in numbers.items() if isinstance(v, int) and abs(v) > 10**30}
    return ", ".join(f"{name} = {value}" for name, value in (numbers | huge).items())
