"""Decides one step. Runs in the child process of `theory.deadline`."""

from collections.abc import Sequence
from typing import Any

import sympy
import z3

from theory.results import Step
from theory.solver import Proof
from theory.solver.translate import Translation, Unsupported
from theory.symbols import range_of, with_decimals

Point = dict[sympy.Symbol, sympy.Rational]

_REFINEMENTS = 12
_MARGIN = sympy.Rational(1, 10**6)


class _Unsettled(Exception):
    """Neither a point nor a proof that there is none."""


def decide(step: Step) -> Proof:
    claim, *stated = map(with_decimals, (step.claim, *step.given))
    symbols = sorted(sympy.Tuple(*stated, claim).free_symbols, key=str)
    ranges = [condition for symbol in symbols for condition in range_of(symbol)]
    given = [*ranges, *stated]
    try:
        example = _search(symbols, given, sympy.false)
        if example is None:
            return Proof("vacuous", "no point satisfies the hypotheses")
        counterexample = _search(symbols, given, claim)
    except (_Unsettled, Unsupported) as error:
        return Proof("unknown", str(error))
    point = example if counterexample is None else counterexample
    return Proof(
        "proved" if counterexample is None else "refuted",
        point={s.name: point[s] for s in symbols},
        ranges=tuple(map(str, ranges)),
    )


def _search(symbols: list[sympy.Symbol], given: Sequence[sympy.Basic], claim: sympy.Basic) -> Point | None:
    """A point where `given` holds and `claim` is false, or None if z3 shows that `claim` always holds."""
    translation = Translation()
    problem = [*map(translation.formula, given), z3.Not(translation.formula(claim))]
    for attempt in range(_REFINEMENTS):
        point = _solve(translation, symbols, problem)
        if point is None:
            return None
        if _confirms(point, given, claim):
            return point
        defined = _solve(translation, symbols, problem + translation.guards)
        if defined is None:
            raise _Unsettled("the claim holds wherever it is defined, but may be undefined")
        for candidate in (defined, _repaired(defined, translation.inexact_symbols(), given, claim)):
            if candidate is not None and _confirms(candidate, given, claim):
                return candidate
        problem += translation.facts_near(defined) if attempt else translation.shape_facts()
        if attempt == 1:  # the step's own constants are where its logs most often matter
            for constant in sorted(sympy.Tuple(*given, claim).atoms(sympy.Rational))[-6:]:
                problem += translation.facts_near(dict.fromkeys(symbols, constant))
    raise _Unsettled("no point that z3 proposed survived evaluation outside it")


def _solve(translation: Translation, symbols: list[sympy.Symbol], problem: list[Any]) -> Point | None:
    solver = z3.Solver()
    unknowns = {symbol: translation.term(symbol) for symbol in symbols}
    solver.add(*problem, *translation.facts)
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise _Unsettled(f"z3 gave up: {solver.reason_unknown()}")
    values = {symbol: solver.model().eval(unknown, True) for symbol, unknown in unknowns.items()}
    return {symbol: _rational(value) for symbol, value in values.items()}


def _rational(value: Any) -> sympy.Rational:
    fraction = (value.approx(12) if z3.is_algebraic_value(value) else value).as_fraction()
    return sympy.Rational(fraction.numerator, fraction.denominator)


def _repaired(
    point: Point, inexact: set[sympy.Symbol], given: Sequence[sympy.Basic], claim: sympy.Basic
) -> Point | None:
    """Fix the symbols under logs, which makes each log a known number, and solve for the others."""
    fixed = {symbol: point[symbol] for symbol in inexact}
    translation = Translation()
    try:
        wanted = [_with_margin(c.xreplace(fixed)) for c in (*given, sympy.to_nnf(sympy.Not(claim), False))]
        rest = _solve(translation, [s for s in point if s not in fixed], [*map(translation.formula, wanted)])
    except (TypeError, ValueError, Unsupported):  # the fixed values left a term undefined
        return None
    return None if rest is None else fixed | rest


def _with_margin(condition: sympy.Basic) -> sympy.Basic:
    """z3 favours boundary points, where rounding a log decides the outcome; so ask for inner ones."""
    if isinstance(condition, sympy.And | sympy.Or):
        return condition.func(*map(_with_margin, condition.args))
    if hasattr(condition, "gts") and condition.has(sympy.log, sympy.exp, sympy.E, sympy.pi):
        return sympy.Ge(condition.gts, condition.lts + _MARGIN)
    return condition


def _confirms(point: Point, given: Sequence[sympy.Basic], claim: sympy.Basic) -> bool:
    # z3 is told only a symbol's sign and whether it is whole; sympy also knows odd, prime and more.
    if any(sympy.check_assumptions(value, symbol) is not True for symbol, value in point.items()):
        return False
    return all(_truth(condition, point) is True for condition in given) and _truth(claim, point) is False


def _truth(condition: sympy.Basic, point: Point) -> bool | None:
    """Evaluate without z3. None where a term is undefined or sympy cannot tell."""
    try:
        for term in condition.atoms(sympy.Pow, sympy.log):
            if not term.xreplace(point).is_real:
                return None
        value = condition.xreplace(point)
        value = value.replace(lambda part: part.is_Relational, lambda part: part.func(*part.args))  # such as 1 <= 2
    except (TypeError, ValueError):
        return None
    return bool(value) if value in (sympy.true, sympy.false) else None
