"""A formula written once: sympy reasons about it, and `impl` calls it as a plain function."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, SupportsFloat, cast

import sympy
from sympy.core.function import AppliedUndef

from theory import ranges, usage
from theory.formulas import exact, inert
from theory.formulas.algebra.terms import Undefined
from theory.recall import recalling
from theory.symbols import require_symbolic

_MOST_FACTORS = 20_000  # of one binomial coefficient


class _Refusal(Exception):
    """Carries an error that already names its cause past the handler for those of `math`."""

    def __init__(self, error: ValueError) -> None:
        self.error = error


@dataclass(frozen=True)
class Bound:
    """A named formula with its preconditions.

    Parameters are passed by name; an unspecified function such as `n` is passed as a callable.
    `whole` is False for a quantity that counts nothing, such as a radius, and so is not rounded up.
    Positive symbols named `d`, `H` or `K` must be at least 1, and `eps` and `delta` below 1, unless `requires` states
    their range or `named_ranges` is False.
    `sense` says which way it errs. A sample size or an error is "at most" the formula, and a smaller one would be a
    bolder claim; a lower bound or a tolerance is "at least" it; a definition is "exactly" it.
    """

    name: str
    formula: sympy.Expr = usage.NotedFormula()  # noqa: RUF009  (a descriptor, and no default)
    meaning: str = ""
    requires: tuple[sympy.Basic, ...] = ()
    whole: bool = True
    named_ranges: bool = field(default=True, kw_only=True)
    sense: Literal["at most", "at least", "exactly"] = field(default="at most", kw_only=True)

    def __post_init__(self) -> None:
        if self.sense not in ("at most", "at least", "exactly"):
            raise ValueError(f"the sense of a bound is 'at most', 'at least' or 'exactly', not {self.sense!r}")
        require_symbolic(f"the bound {self.name}", self.formula, *self.requires)

    @recalling
    def __call__(self, **values: Any) -> int:
        """The value rounded up, as sample sizes are; or the value itself, a float, if the bound is not `whole`."""
        value: Any = self.value(**values)
        return math.ceil(value) if self.whole else cast(int, value)

    def value(self, **values: Any) -> float:
        """The value, or a `ValueError` naming the precondition that fails."""
        usage.note(self)
        in_range, evaluate = self._compiled
        self._require_parameters(values)
        arguments = [values[name] for name in self._numbers]
        try:
            finite = math.isfinite(sum(arguments))
        except (TypeError, OverflowError):  # not a number, or a whole number beyond floats
            finite = False
        for name in self.functions:
            arguments.append(partial(_size_from, name, values[name]))
        try:
            if not (finite and all(in_range(*arguments))):
                self._require_ranges(arguments)
            for condition in self.requires:
                self._require(condition, dict(zip(self.parameters, arguments, strict=True)))
            try:
                result: float = evaluate(*arguments)
            except OverflowError:  # a cover's size may be beyond floats while its logarithm is not
                result = self._compile(sympy.expand_log(self.formula))(*arguments)
            if isinstance(result, int) or (not isinstance(result, complex) and math.isfinite(result)):
                return result
        except _Refusal as refusal:
            raise refusal.error from None
        except (OverflowError, ZeroDivisionError, ValueError):  # the last is `math` outside its domain
            pass
        raise ValueError(f"{self.name} = {self.formula} is not a finite float at {_shown(values)}")

    def at(self, **values: Any) -> sympy.Expr:
        """The formula with the named symbols replaced, all at once. A float is read as the decimal it prints as."""
        by_name = {symbol.name: symbol for symbol in self._symbols}
        if unknown := sorted(values.keys() - by_name.keys()):
            raise ValueError(f"{self.name} has no parameter {', '.join(unknown)}")
        if texts := sorted(name for name, new in values.items() if isinstance(new, str)):
            raise ValueError(f"{texts[0]} must be a number or an expression; theory.parse reads a formula from text")
        exactly = {by_name[name]: inert.with_decimals(sympy.sympify(new, strict=True)) for name, new in values.items()}
        usage.note_special_case(self.formula, case := inert.substitute(self.formula, exactly))
        return case

    @property
    def quoted(self) -> sympy.Expr:
        """The formula for use in a step: each call of an unspecified function is a positive unknown."""
        calls = self.formula.atoms(AppliedUndef)
        return inert.substitute(self.formula, {call: sympy.Symbol(str(call), positive=True) for call in calls})

    def __getstate__(self) -> dict[str, Any]:
        """Without its compiled code and remembered values."""
        return {one.name: vars(self)[one.name] for one in fields(self)}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return self._numbers + self.functions

    @cached_property
    def conditions(self) -> tuple[sympy.Basic, ...]:
        """The symbols' own ranges, then `requires`."""
        return self._ranges + self.requires

    @cached_property
    def _ranges(self) -> tuple[sympy.Basic, ...]:
        return tuple(end for symbol in self._symbols for end in ranges.range_of(symbol, self._convention(symbol)))

    def _convention(self, symbol: sympy.Symbol) -> tuple[sympy.Basic, ...]:
        return ranges.convention(symbol, self.requires) if self.named_ranges else ()

    @cached_property
    def _numbers(self) -> tuple[str, ...]:
        return tuple(symbol.name for symbol in self._symbols)

    @cached_property
    def _symbols(self) -> tuple[sympy.Symbol, ...]:
        return tuple(sorted(sympy.Tuple(self.formula, *self.requires).free_symbols, key=str))

    @cached_property
    def functions(self) -> tuple[str, ...]:
        calls = sympy.Tuple(self.formula, *self.requires).atoms(AppliedUndef)
        return tuple(sorted({call.name for call in calls}))

    @cached_property
    def _compiled(self) -> tuple[Callable[..., tuple[bool, ...]], Callable[..., float]]:
        # A range compares one number with 0 or 1, which floats do exactly.
        return self._compile(sympy.Tuple(*self._ranges)), self._compile(self.formula)

    def _compile(self, expression: sympy.Basic) -> Callable[..., Any]:
        # Renamed, or a parameter called e or log would hide that name in the compiled code.
        renamed = {symbol: sympy.Symbol(f"_{index:03}") for index, symbol in enumerate(self._symbols)}
        arguments = [*renamed.values(), *map(sympy.Symbol, self.functions)]
        function: Callable[..., Any] = sympy.lambdify(arguments, inert.plug_in(expression, renamed), [_OWN, "math"])
        return function

    def _require_parameters(self, values: dict[str, Any]) -> None:
        if values.keys() != set(self.parameters):
            takes, given = ", ".join(self.parameters), ", ".join(values) or "nothing"
            raise ValueError(f"{self.name} takes {takes}, but was given {given}")

    def _require_ranges(self, arguments: list[Any]) -> None:
        numbers = dict(zip(self._numbers, arguments, strict=False))
        for name, number in numbers.items():
            if isinstance(number, str | complex) or not isinstance(number, SupportsFloat):
                raise _Refusal(ValueError(f"{name} must be a number, not {number!r}"))
        for condition, holds in zip(self._ranges, self._compiled[0](*arguments), strict=True):
            if not holds:
                raise _Refusal(self._broken(condition, numbers))
        for name, number in numbers.items():
            if not -math.inf < number < math.inf:
                raise _Refusal(ValueError(f"{name} must be a finite number, not {number}"))

    def _require(self, condition: sympy.Basic, values: dict[str, Any]) -> None:
        holds = _holds(condition, *(values[part.name] for part in _inputs(condition)))
        if holds is None:
            raise _Refusal(ValueError(f"{self.name} needs {condition}, which cannot be decided at {_shown(values)}"))
        if not holds:
            raise _Refusal(self._broken(condition, values))

    def _broken(self, condition: sympy.Basic, values: dict[str, Any]) -> ValueError:
        symbols = sorted(condition.free_symbols, key=str)
        involved = _shown({symbol.name: values[symbol.name] for symbol in symbols})
        message = f"{self.name} needs {condition}, but {involved or 'it is false'}"
        if condition not in self.requires and condition in self._convention(symbols[0]):
            message += f" (the name {symbols[0]} implies this; in a Bound of your own, named_ranges=False lifts it)"
        return ValueError(message)


@lru_cache(maxsize=1024)
def _inputs(condition: sympy.Basic) -> tuple[Any, ...]:
    return (*condition.free_symbols, *{call.func for call in condition.atoms(AppliedUndef)})


def _holds(condition: sympy.Basic, *values: Any) -> bool | None:
    plain = all(isinstance(value, int | float) for value in values)
    return (_remembered if plain else _remembered.__wrapped__)(condition, *values)


@lru_cache(maxsize=4096)
def _remembered(condition: sympy.Basic, *values: Any) -> bool | None:
    """In exact arithmetic: in floats, 0.29 * 100 is less than 29."""
    point = {part: x if callable(x) else exact.meant(x) for part, x in zip(_inputs(condition), values, strict=True)}
    try:
        return exact.truth(condition, point)
    except Undefined:
        return False


def _size_from(name: str, function: Callable[..., float], *arguments: float) -> float:
    """Checked here, since a maximum would swallow a NaN."""
    try:
        size = function(*arguments)
    except ValueError as error:
        raise _Refusal(error) from None
    if not size >= 0:
        raise _Refusal(ValueError(f"{name}({', '.join(map(str, arguments))}) must be at least 0, not {size}"))
    return size


def _choose(total: float, chosen: float) -> int:
    if total != int(total) or chosen != int(chosen):
        raise _Refusal(ValueError(f"binomial({total}, {chosen}) needs whole numbers"))
    if min(chosen, total - chosen) > _MOST_FACTORS:
        raise _Refusal(ValueError(f"binomial({total}, {chosen}) is too large to compute"))
    return math.comb(int(total), int(chosen))


_OWN = {"binomial": _choose}


def _shown(values: dict[str, Any]) -> str:
    numbers = {name: value for name, value in values.items() if not callable(value)}
    huge = {name: f"2^{v.bit_length()}" for name, v in numbers.items() if isinstance(v, int) and abs(v) > 10**30}
    return ", ".join(f"{name} = {value}" for name, value in (numbers | huge).items())
