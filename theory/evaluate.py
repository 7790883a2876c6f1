"""A statement's bounds as numbers."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from flint import arb

from theory.bound import Bound
from theory.closed_form import ClosedForm
from theory.formulas import exact
from theory.rates import FINITE_CLASS, VC_CLASS, sauer_sum
from theory.results import Statement

_DESCRIBE_THE_CLASS = "give d (VC dimension), H (class size), or n (the base learner's sample size) with K or Y"
_LARGEST_DIMENSION = 1_000
_LARGEST_FLOAT = 1e200  # with room to divide by delta


def evaluate(statement: Statement, given: Mapping[str, float]) -> list[tuple[Bound, float]]:
    """Each bound's value in turn; a later one may use an earlier one's.

    The base learner and the growth function come from `d`, a VC dimension, or from `H`, a class size. A number
    `n` replaces the learner's rate, `Y` counts labels so that Pi(m) <= Y^m, and a value named like a bound replaces it.
    """
    if not statement.bounds:
        raise ValueError(f"{statement.id} has no bound to evaluate")
    known = {name for bound in statement.bounds for name in (bound.name, *bound.parameters)}
    known |= {"d", "H", "Y"} if known & {"n", "Pi"} else set()
    if unknown := sorted(given.keys() - (known - {"Pi"})):
        raise ValueError(
            f"{statement.id} has no parameter {', '.join(unknown)}; it takes {', '.join(sorted(known - {'Pi'}))}"
        )
    for name in given.keys() & {"d", "H", "Y", "n"}:
        if not (given[name] >= 1 and float(given[name]).is_integer()):
            raise ValueError(f"{name} must be a whole number, at least 1, not {given[name]}")
    for bound in statement.bounds:
        if not given.get(bound.name, 0) >= 0:
            raise ValueError(f"{bound.name} must be at least 0, not {given[bound.name]:g}")
    values: dict[str, Any] = dict(given)
    functions = {
        "n": partial(_asked_rate, given),
        "Pi": partial(_growth, given),
    }
    results: list[tuple[Bound, float]] = []
    general = {name for bound in statement.bounds if not isinstance(bound, ClosedForm) for name in bound.parameters}
    for bound in statement.bounds:
        if isinstance(bound, ClosedForm) and results and not given.keys() & set(bound.parameters) - general:
            continue  # it speaks of one construction, and nothing given describes that
        if bound.name not in given:
            arguments = values | {name: functions[name] for name in bound.functions if name in functions}
            if missing := [name for name in bound.parameters if name not in arguments]:
                raise ValueError(f"{bound.name} needs a value for {', '.join(missing)}")
            value = _value(bound, {name: arguments[name] for name in bound.parameters})
            values[bound.name] = math.ceil(value) if bound.whole else value
        results.append((bound, values[bound.name]))
    return results


def _asked_rate(given: Mapping[str, float], eps: float, *rest: float) -> float:
    """In Theorem 12.3, n also takes eps_alpha and eps_gamma. Any learner meets them at a quarter of their product."""
    *slacks, delta = rest
    return _rate(given, min(eps, math.prod(slacks) / 4) if slacks else eps, delta)


def _value(bound: Bound, arguments: dict[str, Any]) -> float:
    """A cover can be too large for a float, although its logarithm is small."""
    huge = {name for name, value in arguments.items() if isinstance(value, int) and value > _LARGEST_FLOAT}
    if not huge or bound.functions:
        return bound.value(**arguments)
    bound.value(**arguments | dict.fromkeys(huge, _LARGEST_FLOAT))  # for its preconditions
    point = {symbol: exact.meant(arguments[symbol.name]) for symbol in bound.formula.free_symbols}
    if not abs(value := arb(exact.value(bound.formula, point, 512))) < arb(2) ** 10**7:
        raise ValueError(f"{bound.name} is too large to evaluate")
    return int(exact.fraction(value.mid())) if value > _LARGEST_FLOAT else float(value)


def _rate(given: Mapping[str, float], eps: float, delta: float) -> float:
    if "n" in given:
        return given["n"]
    largest = given.get("B", 1)
    sizes = [FINITE_CLASS(eps=eps, delta=delta, H=given["H"], B=largest)] if "H" in given else []
    sizes += [VC_CLASS(eps=eps / max(largest, 1), delta=delta, d=given["d"])] if "d" in given else []
    if not sizes:
        raise ValueError(f"the base learner is not described: {_DESCRIBE_THE_CLASS}")
    return min(sizes)


def _growth(given: Mapping[str, float], size: float) -> int:
    if given.get("d", 1) > _LARGEST_DIMENSION:
        raise ValueError(f"d may be at most {_LARGEST_DIMENSION:,}")
    counts = [int(given["H"])] if "H" in given else []
    counts += [sauer_sum(math.ceil(size), int(given["d"]))] if "d" in given else []
    counts += [int(given["Y"]) ** math.ceil(size)] if "Y" in given and size <= 10**6 else []
    if not counts:
        raise ValueError(f"the number of labelings is not known: {_DESCRIBE_THE_CLASS} (for n up to a million)")
    return min(counts)
