"""Decides one question f = O(g), on one region."""

import time
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy import Expr, log

from theory.answers import Answer, EmptyRegion, at
from theory.decide.orders.argument import by_single_terms, explain
from theory.decide.orders.paths import Path, T
from theory.decide.orders.prover import Prover
from theory.decide.orders.refuter import candidates, diverges, find_point, values_along
from theory.decide.region import Region
from theory.decide.smt import all_of
from theory.formulas.conditions import Range, Relation
from theory.formulas.inert import plug_in, sealed
from theory.formulas.printing import render
from theory.formulas.rewriting import with_exponents_down

_ZERO = sympy.S.Zero
_FACTORS = (1, 16, 2**20)
SHALLOW = 4  # how deep the step prover searches on behalf of a comparison
_HIDDEN_POWERS = [Fraction(n, 2) for n in (0, 1, 2, 3, 4, 6, 8, 12, 20, 128)]


def bounded(f: Expr, g: Expr, region: Region, *, soft: bool = False, explained: bool = False) -> Answer:
    return region.run(decide, f, g, region, soft, region.seconds / 2 if explained else 0.0)


def decide(f: Expr, g: Expr, region: Region, soft: bool, explain_within: float) -> Answer:
    """A proof that takes longer than `explain_within` seconds is returned without its wording."""
    explain_until = time.monotonic() + explain_within
    f, g, region = sealed(f), sealed(g), sealed_region(region)
    if not inhabited(region):
        return Answer("unknown", reason="no point of the region was found, so it may be empty")
    f, g = with_exponents_down(f), with_exponents_down(g)
    logs = _hidden_logs(f, g, region) if soft else []
    # exp(log(x)^2) outgrows every power of x, so a ratio that outgrows it is not polylogarithmic.
    generous = g * sympy.exp(log(sympy.Add(3, *logs)) ** 2) if soft else g
    obstacle, unproved = None, []
    cancelling = _may_cancel(f) or _may_cancel(g)
    for thorough in (False, True):
        for path in candidates(f, generous, region, wide=thorough):
            if path not in unproved and diverges(f, generous, region, path):
                return _failure(f, g, region, path)
            unproved.append(path)
        if cancelling and not thorough and (argument := as_a_step(f, g, region)):
            return Answer("holds", argument=argument)
        prover = Prover(region, thorough=thorough)
        if obstacle := _obstacle(prover, f, g):
            needed, _ = obstacle
            if find_point(region.where(Relation(needed.right, "<", needed.left)), wide=False) is not None:
                return _report(*obstacle, region)
            continue
        above, below = (_with_equalities(side, region) for side in (f, g))
        if prover.gap_in(above) or prover.gap_in(below):
            above, below = f, g
        if prover.is_crowded and (argument := by_single_terms(prover, above, below)):
            return Answer("holds", argument=argument)
        if prover.bounds(above, below):
            argument = _argument(prover, above, below, explain_until)
            return Answer("holds", argument=argument, notes=_vanishing(prover, f))
        if soft and (hidden := _least_hidden(prover, above, below, logs)) is not None:
            argument = _argument(prover, above, below * hidden, explain_until)
            return Answer("holds", argument=argument, hidden=render(hidden))
    for path in unproved[:2]:
        if diverges(f, generous, region, path, thorough=True):
            return _failure(f, g, region, path)
    if not cancelling and (argument := as_a_step(f, g, region)):
        return Answer("holds", argument=argument)
    if obstacle:
        return _report(*obstacle, region)
    return Answer("unknown", reason="the rules gave no proof, and no path tried was shown to make the ratio diverge")


def sealed_region(region: Region) -> Region:
    ranges = {v: replace(span, low=sealed(span.low), high=sealed(span.high)) for v, span in region.ranges.items()}
    relations = tuple(Relation(sealed(r.left), r.sign, sealed(r.right)) for r in region.relations)
    return replace(region, ranges=ranges, relations=relations)


def inhabited(region: Region) -> bool:
    """Was a point found? Raises `EmptyRegion` if there provably is none."""
    if find_point(region) is not None:
        return True
    if Prover(region, thorough=True).excludes(all_of([])):
        raise EmptyRegion(f"the region is empty: nothing satisfies {', '.join(region.describe())}")
    return False


def _argument(prover: Prover, f: Expr, g: Expr, until: float) -> tuple[str, ...]:
    if time.monotonic() >= until:
        return ("linear facts about the logarithms bound the ratio",)
    return explain(prover, f, g)


def _with_equalities(formula: Expr, region: Region) -> Expr:
    for span in region.ranges.values():
        if span.low == span.high:
            formula = plug_in(formula, {span.variable: span.low})
    for relation in region.relations:
        for variable, value in ((relation.left, relation.right), (relation.right, relation.left)):
            if relation.sign == "=" and variable.is_Symbol and not value.has(variable):
                formula = plug_in(formula, {variable: value})
                break
    return formula


def as_a_step(f: Expr, g: Expr, region: Region) -> tuple[str, ...]:
    """An argument that 0 <= f <= c g and g > 0, or none. The step prover can follow cancellation and derivatives."""
    signs = Relation(_ZERO, "<=", f), Relation(_ZERO, "<", g)
    for factor in _FACTORS:
        if (proof := region.decide(Relation(f, "<=", factor * g), SHALLOW)).status == "fails":
            continue
        if proof.status == "holds" and all(region.decide(sign, SHALLOW).status == "holds" for sign in signs):
            return *proof.argument, f"so on the ranges, the ratio is at most {factor}"
        break
    return ()


def _may_cancel(formula: Expr) -> bool:
    """Is it a short sum that subtracts and takes logarithms or exponentials? Then the step prover should go first."""
    subtracts = any(part.could_extract_minus_sign() for total in formula.atoms(sympy.Add) for part in total.args)
    is_short = formula.is_Add and len(formula.free_symbols) <= 3
    return bool(is_short and subtracts and formula.has(log, sympy.exp))


def _obstacle(prover: Prover, f: Expr, g: Expr) -> tuple[Relation, str] | None:
    """A condition without which the ratio means nothing, and which was not proved. It comes with its purpose."""
    for side, sign in ((f, "<="), (g, "<")):
        if gap := prover.gap_in(side):
            return gap, f"{render(side)} is defined"
        if not prover.shows(Relation(_ZERO, sign, side)):
            return Relation(_ZERO, sign, side), f"{render(side)} is positive"
    return None


def _report(needed: Relation, purpose: str, region: Region) -> Answer:
    opposite = Relation(needed.right, "<=" if needed.sign == "<" else "<", needed.left)
    if isinstance(needed.right, sympy.Abs):
        opposite = Relation(needed.right.args[0], "=", _ZERO)
    point = find_point(region.where(opposite))
    if point is None:
        return Answer("unknown", reason=f"could not show that {purpose} on the whole region")
    reason = f"{purpose.replace(' is ', ' is not ')}{at(point)}; narrow the region or change the bound"
    return Answer("unknown", reason=reason, witness={variable.name: value for variable, value in point.items()})


def _vanishing(prover: Prover, f: Expr) -> tuple[str, ...]:
    return () if prover.shows(Relation(_ZERO, "<", f)) else (f"{render(f)} may be zero on part of the region",)


def _failure(f: Expr, g: Expr, region: Region, path: Path) -> Answer:
    taken = {variable.name for variable in region.ranges}
    name = next(name for name in ("t", "s", "u", *(f"t_{i}" for i in range(20))) if name not in taken)
    exactly = {v.name: x.xreplace({T: sympy.Symbol(name, positive=True)}) for v, x in path.items()}
    written = {variable: render(x) for variable, x in exactly.items()}
    signed = (side for side in (f, g) if not side.is_positive)
    dips = ((side, find_point(region.where(Relation(side, "<=", _ZERO)), wide=False)) for side in signed)
    notes = tuple(f"{render(side)} is not positive{at(point)}" for side, point in dips if point)
    values = values_along(f, g, region, path)
    return Answer("fails", path=written, parameter=name, values=values, notes=notes, witness=exactly)


def _hidden_logs(f: Expr, g: Expr, region: Region) -> list[Expr]:
    """What soft-O may hide: powers of the logarithm of g and of each parameter, least welcome first."""
    moving = [v for v in region.ranges if v not in region.constants and (f.has(v) or g.has(v))]
    moving.sort(key=g.has)
    return list(dict.fromkeys([log(2 + g + 1 / g), *(_log_of(region.ranges[v]) for v in moving)]))


def _log_of(span: Range) -> Expr:
    if span.low > 1:
        return log(span.variable)
    if span.high < 1:
        return log(1 / span.variable)
    return log(2 + (span.variable if span.high > 1 else 0) + (1 / span.variable if span.low < 1 else 0))


def _least_hidden(prover: Prover, f: Expr, g: Expr, logs: list[Expr]) -> Expr | None:
    powers = dict.fromkeys(logs, _HIDDEN_POWERS[-1])
    if not all(prover.shows(Relation(_ZERO, "<", x)) for x in logs) or not prover.bounds(f, g, hidden=powers):
        return None
    for x in logs:
        enough = (p for p in _HIDDEN_POWERS[:-1] if prover.bounds(f, g, hidden={**powers, x: p}, rounds=8))
        powers[x] = next(enough, powers[x])
    return sympy.Mul(*(x ** sympy.Rational(power) for x, power in powers.items()))
