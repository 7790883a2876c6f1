"""A question about two bounds, and its way to the child process that decides it."""

import functools
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from theory.asymptotics import plausible, quantifiers
from theory.asymptotics.answers import Answer, Ordering, weakest
from theory.asymptotics.inputs import Formula, Given, conditions_of, readings_of
from theory.asymptotics.precise import substitute
from theory.asymptotics.region import Region, region_of
from theory.asymptotics.unknowns import Unknowns, tied
from theory.deadline import OutOfTime, run_within
from theory.parsing.conditions import Relation, sides_of
from theory.parsing.formulas import Reading, render
from theory.parsing.hidden import hidden_terms

RELATIONS = ("O", "Omega", "Theta", "soft-O", "soft-Omega", "soft-Theta")
SECONDS = 10.0
_OF_THE_PART_SHOWN = "of the part shown, but its tilde hides unstated logarithms"


def compare(
    f: Formula, g: Formula, *, given: Given = (), relation: str | None = None, seconds: float = SECONDS
) -> Answer:
    """Is f = O(g), with one constant for the whole region? `.status` is "holds", "fails" or "unknown".

    `given` takes inequalities ("k <= d"), ranges ("eps in (0, 1)") and constants ("k constant"), and says
    how a function that is not defined moves ("n decreasing").

    By default eps, delta, alpha, tau, eta and gamma lie in (0, 1/4] and every other name in [2, inf); `.caveat` says
    if the answer turns on that. `relation` is O, Omega or Theta, or one of them after "soft-"; by default it is the
    wrapper written around g.

    Raises `ValueError` for unreadable input and for an empty region.
    """
    return pose(f, g, given=given, relation=relation, seconds=seconds).answer()


def relate(f: Formula, g: Formula, *, given: Given = (), soft: bool = False, seconds: float = SECONDS) -> Ordering:
    """Both directions: `.verdict` says if f is "equivalent" to g, "tighter", "looser" or "incomparable"."""
    return pose(f, g, given=given, relation="soft-O" if soft else None, seconds=seconds).ordering()


@dataclass(frozen=True)
class Question:
    f: Reading
    g: Reading
    region: Region
    relation: str
    seconds: float
    explained: bool = True  # wording a proof costs about as much as finding it
    shown: tuple[Expr, ...] = ()  # f and g as they were read, if sums have since been replaced
    obstacle: str = ""  # why no answer would be true of those

    @functools.cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple(map(render, self.shown or (self.f.expression, self.g.expression)))

    @property
    def solver(self) -> quantifiers.Solver:
        def bounded(f: Expr, g: Expr, region: Region) -> Answer:
            return _within(self.seconds, _decide, f, g, region, False, 0.0)

        def moves(formula: Expr, variable: Expr, direction: int, region: Region) -> bool:
            return monotone(formula, variable, direction, region, seconds=self.seconds).status == "holds"

        return quantifiers.Solver(bounded, moves)

    def ordering(self) -> Ordering:
        return Ordering(self._direction(1, chosen=1), self._direction(-1, chosen=0))

    def answer(self, ordering: Ordering | None = None) -> Answer:
        """Pass the ordering if it is already known."""
        kind, parts = self.relation.removeprefix("soft-"), []
        if kind != "Omega":
            parts.append(ordering.forward if ordering else self._direction(1, chosen=1))
        if kind != "O" and not (parts and parts[0].status == "fails"):
            plain = not any(side.depends or hidden_terms(side.expression) for side in (self.f, self.g))
            parts.append(ordering.backward if ordering and plain else self._direction(-1, chosen=1))
        answer = weakest(parts)
        if kind != "O" and answer.status == "holds":
            lines = (line for p in parts for line in (f"{p.claim}:", *(f"  {d}" for d in p.details())))
            answer = replace(answer, argument=tuple(lines), notes=(), caveat=parts[0].caveat or parts[-1].caveat)
        elif kind != "O":
            answer = replace(answer, reason=f"this needs {answer.claim}. {answer.reason}".strip())
        return replace(answer, claim=f"{self.sides[0]} = {self.relation}({self.sides[1]})")

    def _direction(self, step: int, *, chosen: int) -> Answer:
        """F = O(G) for step 1, and G = O(F) for -1. The constants hidden in F (0) or G (1) may be chosen."""
        (f, g), soft = (self.f, self.g)[::step], self.relation.startswith("soft-")
        ours, theirs = (self.f, self.g)[chosen], (self.f, self.g)[1 - chosen]
        region = _holding(self.region, ours.depends_throughout)

        def ask(region: Region, soft: bool = soft, wording: float = 0.0) -> Answer:
            if not hidden_terms(sympy.Tuple(f.expression, g.expression)):
                return _within(self.seconds, _decide, f.expression, g.expression, region, soft, wording)
            side = chosen if step > 0 else 1 - chosen
            answer = quantifiers.decide(f.expression, g.expression, side, region, self.solver)
            if soft and answer.status == "fails":
                return Answer("unknown", reason=f"false {_OF_THE_PART_SHOWN}")
            return answer

        def doubt(answer: Answer) -> str:
            fixed = ours.depends_throughout | {constant.name for constant in region.constants}
            if answer.status == "holds":
                if (wider := region.wider) and ask(wider).status != "holds":
                    return f"it holds here, but is not shown for {', '.join(wider.describe())}, which may be meant"
                if f.soft and not soft:
                    return f"true {_OF_THE_PART_SHOWN}"
                if answer.hidden and g.soft and g.bare_terms:
                    return "true if the tilde covers the whole bound, but it covers only a part"
                if moving := sorted(theirs.depends - fixed):
                    return f"true of the part shown, but a hidden constant depends on {moving[0]}"
            elif answer.status == "fails":
                if g.soft and not soft and ask(region, soft=True).status != "fails":
                    return f"false {_OF_THE_PART_SHOWN}"
                if ours.depends - fixed and ask(_holding(region, ours.depends)).status != "fails":
                    return "a hidden constant depends on a variable, but in only a part of the bound"
                if unknown := _deciding_unknowns(f.expression, g.expression, region):
                    return f"it depends on {unknown}, of which too little is stated"
            return ""

        answer = Answer("unknown") if self.obstacle else ask(region, wording=self.seconds / 2 * self.explained)
        if reason := self.obstacle or doubt(answer):
            answer = Answer("unknown", reason=reason)
        formulas = sympy.Tuple(f.expression, g.expression)
        caveat = plausible.caveat(answer.status, formulas, region, lambda other: ask(other).status)
        claim = f"{self.sides[::step][0]} = {'soft-' * soft}O({self.sides[::step][1]})"
        notes = (*region.notes, *answer.notes)
        return replace(answer, claim=claim, region=region.describe(), notes=notes, caveat=caveat)


def _holding(region: Region, names: frozenset[str]) -> Region:
    """The region with these variables held constant."""
    constants = region.constants | {variable for variable in region.ranges if variable.name in names}
    return replace(region, constants=constants, wider=region.wider and _holding(region.wider, names))


def _deciding_unknowns(f: Expr, g: Expr, region: Region) -> str:
    """Those to which a diverging path may have given impossible values. A common factor does no harm."""
    if not (candidates := tied(set(region.ranges))):
        return ""
    mattering = sympy.Tuple(sympy.factor_terms(f) / sympy.factor_terms(g), *sides_of(region.relations)).free_symbols
    return " and ".join(symbol.name for symbol in candidates if symbol in mattering)


def pose(
    f: Formula, g: Formula, *, given: Given = (), relation: str | None = None, seconds: float = SECONDS
) -> Question:
    conditions = conditions_of(given)
    first, second = readings_of(f, g, conditions)
    if relation is None:
        relation = second.wrapper or "O"
        if first.wrapper:  # two bounds, each pasted with its wrapper, are not a claim of Omega or Theta
            relation = "soft-O" if relation.startswith("soft-") else "O"
    if relation not in RELATIONS:
        raise ValueError(f"unknown relation {relation!r}; choose from {', '.join(RELATIONS)}")
    require_time_limit(seconds)
    unknowns = Unknowns((first.expression, second.expression), conditions)
    sides = [unknowns.named(side.expression) for side in (first, second)]
    region = region_of((*sides, *unknowns.arguments()), unknowns.conditions)
    if not unknowns.symbols:
        return Question(first, second, region, relation, seconds)
    wide = region_of((*unknowns.symbols.values(), *unknowns.arguments()), unknowns.conditions)
    wide = wide.wider or wide

    @functools.cache
    def shows(claim: Relation, facts: tuple[Relation, ...]) -> bool:
        return shown(claim, replace(wide, relations=(*wide.relations, *facts)), seconds=seconds)

    forms = unknowns.orders(sides, shows) | unknowns.closed_forms(shows)
    facts = [fact for fact in unknowns.facts(shows) if not {fact.left, fact.right} & forms.keys()]
    replaced = [substitute(side, forms) for side in sides]
    region = region_of((*replaced, *unknowns.arguments()), [*unknowns.conditions, *facts])
    first, second = replace(first, expression=replaced[0]), replace(second, expression=replaced[1])
    total = next(unknowns.unsigned(region, seconds), None)
    obstacle = "" if total is None else f"a term of {total} may be negative or undefined; split the sum, or bound it"
    return Question(first, second, region, relation, seconds, shown=tuple(sides), obstacle=obstacle)


def shown(claim: Relation, region: Region, *, seconds: float) -> bool:
    """Is the inequality proved on the whole region?"""
    return _within(seconds, _shows, claim, region).status == "holds"


def require_time_limit(seconds: float) -> None:
    if not (math.isfinite(seconds) and 0 < seconds <= 86_400):
        raise ValueError(f"seconds must be positive and at most a day, not {seconds}")


def monotone(
    formula: Expr,
    variable: Expr,
    direction: int,
    region: Region,
    *,
    calls: Mapping[str, int] | None = None,
    seconds: float,
) -> Answer:
    """Does the formula never decrease (direction 1) or never increase (-1) as the variable grows?"""
    answer = _within(seconds, _monotone, formula, variable, direction, region, dict(calls or {}))
    claim = f"{render(formula)} never {'de' if direction > 0 else 'in'}creases as {variable} grows"
    return replace(answer, claim=claim, region=region.describe())


def _within(seconds: float, function: Callable[..., Answer], *arguments: object) -> Answer:
    try:
        return run_within(seconds, function, *arguments)
    except (OutOfTime, ArithmeticError) as error:
        return Answer("unknown", reason=str(error) or "a number is too large to work with")


# These run in the child process, which alone pays for importing z3 and numpy.
def _decide(f: Expr, g: Expr, region: Region, soft: bool, wording: float) -> Answer:
    explain_until = time.monotonic() + wording
    from theory.asymptotics.decide import decide

    return decide(f, g, region, soft, explain_until)


def _shows(claim: Relation, region: Region) -> Answer:
    from theory.asymptotics.prover import Prover

    prover = Prover(region, thorough=True)
    defined = not (prover.gap_in(claim.left) or prover.gap_in(claim.right))
    return Answer("holds" if defined and prover.shows(claim) else "unknown")


def _monotone(formula: Expr, variable: Expr, direction: int, region: Region, calls: dict[str, int]) -> Answer:
    from theory.asymptotics.monotone import decide_monotone

    return decide_monotone(formula, variable, direction, region, calls)
