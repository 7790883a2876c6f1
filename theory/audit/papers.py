"""The audit of a statement: explicit bounds against printed ones and lower ones, and their monotonicity."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.asymptotics.answers import Answer, Status
from theory.asymptotics.questions import Formula, Given, monotone, pose
from theory.asymptotics.rewriting import summands, without_coefficients
from theory.audit.checks import Check
from theory.audit.remarks import LOWER_BOUNDS, OUTSIDE_THE_TOTAL, REMARKS, LowerBound
from theory.audit.settings import ANY, FIXED_LOSS, Setting, conditions_for, ranges_of, setting_for, written_out
from theory.bound import Bound
from theory.parsing.formulas import parse, render
from theory.results import Printed, Statement

_SECONDS = 120.0  # far more than is needed, so that a busy machine changes no verdict
# Which way a sample size should move as each parameter grows.
_DIRECTIONS = {
    **dict.fromkeys(("eps", "delta", "alpha", "tau", "eps_alpha", "eps_gamma", "Delta", "A"), -1),
    **dict.fromkeys(("d", "H", "K", "B", "c"), 1),
}
_CALLS = {"n": -1, "Pi": 1}


def checks_of(statement: Statement, *, explained: bool = False) -> Iterator[Check]:
    audit, bounds = _Audit(statement, explained), {bound.name: bound for bound in statement.bounds}
    sizes = [bound for bound in statement.bounds if bound.whole and bound.name.partition("_")[0] == "m"]
    latest = {printed.of: printed for printed in statement.printed}
    # A printed bound may fall short only in a statement that says it does not stand as printed.
    as_printed: tuple[Status, ...] = ("holds", "fails") if statement.erratum else ("holds",)
    for printed in statement.printed:
        name = f"{printed.of} against the printed {render(printed.formula)}" + f", {printed.when}" * bool(printed.when)
        yield Check(name, partial(audit.against_printed, bounds[printed.of], printed), as_printed)
    total = sympy.Add(*(latest[size.name].formula for size in sizes if size.name in latest))
    for size in sizes:
        if total and size.name not in latest and (statement.id, size.name) not in OUTSIDE_THE_TOTAL:
            decide = partial(audit.against_printed, size, Printed(size.name, total))
            yield Check(f"{size.name}, which the paper does not list, against its total", decide, as_printed)
    for lower in (lower for lower in LOWER_BOUNDS if statement.id in lower.claims):
        above = partial(audit.above, lower)
        yield Check(f"{lower.of} is no lower than {lower.source}", partial(above, bounds[lower.of].formula))
        if lower.of in latest:
            name = f"the printed {lower.of} is no lower than {lower.source}"
            yield Check(name, partial(above, latest[lower.of].formula), as_printed)
    for size in sizes:
        (formula,), requires = written_out(statement, size.name, size.formula)
        if moving := [s for s in sorted(formula.free_symbols, key=str) if s.name in _DIRECTIONS]:
            name = ", ".join(f"{'in' if _DIRECTIONS[s.name] > 0 else 'de'}creases in {s}" for s in moving)
            # No paper claims monotonicity, so one that cannot be settled is reported and holds nothing up.
            yield Check(f"{size.name} {name}", partial(_monotone, formula, moving, requires), ("holds", "unknown"))
    for remark in (remark for remark in REMARKS if remark.claim == statement.id):
        yield Check(
            remark.name, partial(audit.ask, remark.f, remark.relation, remark.g, remark.given), (remark.recorded,)
        )


@dataclass(frozen=True)
class _Audit:
    statement: Statement
    explained: bool

    def ask(self, f: Formula, relation: str, g: Formula, given: Given) -> Answer:
        return replace(pose(f, g, given=given, relation=relation, seconds=_SECONDS), explained=self.explained).answer()

    def decide(self, of: str, f: Expr, relation: str, g: Expr, setting: Setting, given: Sequence[str]) -> Answer:
        sides, requires = written_out(self.statement, of, f, g)
        first, second = setting.apply(*sides)
        answer = self.ask(first, relation, second, [*ranges_of(first, second, *requires), *given, *requires])
        how = f", {setting.text}" if sympy.Tuple(*sides).atoms(AppliedUndef) else ""
        return replace(answer, claim=f"{render(f)} = {relation}({render(g)}){how}")

    def above(self, lower: LowerBound, formula: Expr) -> Answer:
        return self.decide(lower.of, formula, "Omega", parse(lower.formula), setting_for(self.statement), FIXED_LOSS)

    def against_printed(self, bound: Bound, printed: Printed) -> Answer:
        (ours, theirs), _ = written_out(self.statement, bound.name, bound.formula, printed.formula)
        if "whole number" in printed.when:
            ours = ours.replace(sympy.ceiling, lambda exact: exact)
        if sympy.expand_power_base(ours / theirs) == 1:
            return Answer("holds", f"{bound.name} = {render(printed.formula)}", argument=("it is the printed formula",))
        # A radius is no better for being small, so only a sample size may be below the printed one.
        relation = "Omega" if "lower bound" in printed.when else "O" if bound.whole else "Theta"
        decide = partial(self.decide, bound.name, g=printed.formula, given=conditions_for(printed.when))
        calls, setting = ours.atoms(AppliedUndef), setting_for(self.statement, printed.when)
        # Where both sides use n and Pi alike, the comparison may hold whatever they are.
        if calls and calls == theirs.atoms(AppliedUndef):
            answer = decide(bound.formula, relation, setting=ANY)
            if answer.status == "holds":
                return answer
        answer = decide(bound.formula, relation, setting=setting)
        if answer.status != "fails" or relation != "O":
            return answer
        missing = [term for term in _terms(bound.formula) if decide(term, "O", setting=setting).status == "fails"]
        largest = [term for term in missing if not any(isinstance(other / term, sympy.log) for other in missing)]
        return replace(
            answer, reason=f"the printed bound does not cover {', '.join(map(render, largest))}" * bool(largest)
        )


def _terms(formula: Expr) -> list[Expr]:
    """The terms of a bound, without constants, and with each maximum counted as a sum."""
    flat = without_coefficients(formula.replace(sympy.Max, sympy.Add))
    terms = []
    for term in summands(flat, logs=True):
        term = term.as_independent(*term.free_symbols, as_Add=False)[1]
        small = [
            part
            for part in term.atoms(sympy.log)
            if part.args[0].is_Symbol and _DIRECTIONS.get(part.args[0].name) == -1
        ]
        terms.append(term.xreplace({part: sympy.log(1 / part.args[0]) for part in small}))
    return list(itertools.islice(dict.fromkeys(terms), 12))


def _monotone(formula: Expr, moving: list[Expr], requires: list[sympy.Basic]) -> Answer:
    formula = formula.xreplace({s: sympy.Symbol(s.name, positive=True) for s in formula.free_symbols})
    region = pose(sympy.Add(*formula.free_symbols), 1, given=[*ranges_of(formula, *requires), *requires]).region
    answers = [
        monotone(
            formula, sympy.Symbol(s.name, positive=True), _DIRECTIONS[s.name], region, calls=_CALLS, seconds=_SECONDS
        )
        for s in moving
    ]
    worst = min(answers, key=lambda answer: ("fails", "unknown", "holds").index(answer.status))
    if worst.status != "holds":
        settled = [s.name for s, answer in zip(moving, answers, strict=True) if answer.status == "holds"]
        return replace(worst, notes=(f"it is monotone in {', '.join(settled)}",) if settled else ())
    assumed = ", if n decreases and Pi increases" * bool(formula.atoms(AppliedUndef))
    return replace(worst, claim=f"{render(formula)} is monotone in each{assumed}")
