"""The audit of a statement: explicit bounds against printed ones and lower ones, and their monotonicity."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from theory import ranges
from theory.answers import Answer, Status
from theory.bound import Bound
from theory.formulas.printing import render
from theory.formulas.reading.bounds import read_bounds
from theory.formulas.reading.formulas import parse
from theory.formulas.rewriting import summands, without_coefficients
from theory.remarks import LowerBound, OutsideTheTotal, Remark
from theory.results import Printed, Statement
from theory.sources.links import Ask, Link
from theory.sources.statements.monotonicity import monotonicity_links
from theory.sources.statements.settings import ANY, BINARY, RateSetting, setting_for, with_ranges, written_out
from theory.symbols import FIXED_LOSS


def links_of(statement: Statement) -> Iterator[Link]:
    audit, bounds = _Audit(statement), {bound.name: bound for bound in statement.bounds}
    sizes = [bound for bound in statement.bounds if bound.whole and bound.name.partition("_")[0] == "m"]
    latest = {printed.of: printed for printed in statement.printed}
    omitted = {omission.of: omission.term for omission in statement.erratum.omits} if statement.erratum else {}

    def links(
        name: str, printed: Printed, decide: Callable[[Printed, Ask], Answer], short: tuple[Status, ...] = ("fails",)
    ) -> Iterator[Link]:
        """A printed bound may fall short only by the term that an erratum names: with that term, it must hold."""
        if (term := omitted.get(printed.of)) is None:
            yield Link(name, partial(decide, printed))
            return
        yield Link(name, partial(decide, printed), short)
        mended = replace(printed, formula=printed.formula + term)
        yield Link(f"{name}, with the erratum's {render(term)} added", partial(decide, mended))

    for printed in statement.printed:
        bound = bounds[printed.of]
        is_plain = printed.big_o or printed.lower or audit.same(bound, printed)
        notes = [printed.when, "" if is_plain else "up to a constant"]
        name = ", ".join(filter(None, [f"{printed.of} against the printed {render(printed.formula)}", *notes]))
        yield from links(name, printed, partial(audit.against_printed, bound))
    total = sympy.Add(*(latest[size.name].formula for size in sizes if size.name in latest))
    for size in sizes:
        if total and size.name not in latest and OutsideTheTotal(size.name) not in statement.remarks:
            name = f"{size.name}, which the paper does not list, against its total"
            yield from links(name, Printed(size.name, total), partial(audit.against_printed, size))
    for lower in (one for one in statement.remarks if isinstance(one, LowerBound)):
        name = f"{lower.of} is no lower than {lower.source}"
        yield Link(name, partial(audit.above, lower, bounds[lower.of]))
        if lower.of in latest:  # the omitted term need not be the one that the lower bound demands
            yield from links(f"the printed {name}", latest[lower.of], partial(audit.above, lower), ("holds", "fails"))
    for size in sizes:
        yield from monotonicity_links(statement, size)
    for remark in (one for one in statement.remarks if isinstance(one, Remark)):
        yield Link(remark.name, partial(_remark, remark), (remark.recorded,))


def _remark(remark: Remark, ask: Ask) -> Answer:
    return ask(*read_bounds(remark.f, remark.g, remark.given, remark.relation))


@dataclass(frozen=True)
class _Audit:
    statement: Statement

    def compared(
        self, of: str, f: Expr, relation: str, g: Expr, setting: RateSetting, given: Sequence[str], ask: Ask
    ) -> Answer:
        sides, requires = written_out(self.statement, of, f, g)
        first, second = setting.apply(*sides)
        answer = ask(*with_ranges(*read_bounds(first, second, [*given, *requires], relation)))
        how = f", {setting.text}" if sympy.Tuple(*sides).atoms(AppliedUndef) else ""
        return replace(answer, claim=f"{render(f)} = {relation}({render(g)}){how}")

    def above(self, lower: LowerBound, upper: Bound | Printed, ask: Ask) -> Answer:
        setting = setting_for(self.statement)
        return self.compared(lower.of, upper.formula, "Omega", parse(lower.formula), setting, FIXED_LOSS, ask)

    def same(self, bound: Bound, printed: Printed) -> bool:
        (ours, theirs), _ = written_out(self.statement, bound.name, bound.formula, printed.formula)
        if printed.unrounded:
            ours = ours.replace(sympy.ceiling, lambda exact: exact)
        return bool(sympy.expand_power_base(ours / theirs) == 1)

    def against_printed(self, bound: Bound, printed: Printed, ask: Ask) -> Answer:
        if self.same(bound, printed):
            return Answer("holds", f"{bound.name} = {render(printed.formula)}", argument=("it is the printed formula",))
        (ours, theirs), _ = written_out(self.statement, bound.name, bound.formula, printed.formula)
        # A radius is no better for being small, so only a sample size may be below the printed one.
        relation = "Omega" if printed.lower else "O" if bound.whole else "Theta"
        decide = partial(self.compared, bound.name, g=printed.formula, given=printed.given, ask=ask)
        calls, setting = ours.atoms(AppliedUndef), BINARY if printed.binary else setting_for(self.statement)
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
        uncovered = ", ".join(map(render, largest))
        return replace(answer, reason=uncovered and f"the printed bound does not cover {uncovered}")


def _terms(formula: Expr) -> list[Expr]:
    """The terms of a bound, without constants, and with each maximum counted as a sum."""
    flat = without_coefficients(formula.replace(sympy.Max, sympy.Add))
    terms = []
    for term in summands(flat, logs=True):
        term = term.as_independent(*term.free_symbols, as_Add=False)[1]
        small = [part for part in term.atoms(sympy.log) if ranges.DIRECTIONS.get(str(part.args[0])) == -1]
        terms.append(term.xreplace({part: sympy.log(1 / part.args[0]) for part in small}))
    return list(itertools.islice(dict.fromkeys(terms), 12))
