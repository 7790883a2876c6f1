"""A question about two bounds, and its way to the child process that decides it."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sympy import Expr

from theory.asymptotics.answers import Answer, Ordering, Status, weakest
from theory.asymptotics.inputs import Formula, Given, conditions_of, reading_of
from theory.asymptotics.region import Region, region_of
from theory.deadline import OutOfTime, run_within
from theory.parsing.formulas import Reading, render

RELATIONS = ("O", "Omega", "Theta", "soft-O", "soft-Omega", "soft-Theta")
SECONDS = 10.0


def compare(
    f: Formula, g: Formula, *, given: Given = (), relation: str | None = None, seconds: float = SECONDS
) -> Answer:
    """Is f = O(g), with one constant for the whole region? `.status` is "holds", "fails" or "unknown".

    `given` takes inequalities ("k <= d"), ranges ("eps in (0, 1)") and constants ("k constant"). By default
    eps, delta, alpha, tau, eta and gamma lie in (0, 1/4] and every other name in [2, inf). `relation` is
    O, Omega or Theta, or one of them after "soft-"; by default it is the wrapper written around g.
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

    def ordering(self) -> Ordering:
        return Ordering(self._direction(self.f, self.g), self._direction(self.g, self.f))

    def answer(self, ordering: Ordering | None = None) -> Answer:
        """Pass the ordering if it is already known."""
        kind, parts = self.relation.removeprefix("soft-"), []
        if kind != "Omega":
            parts.append(ordering.forward if ordering else self._direction(self.f, self.g))
        if kind != "O" and not (parts and parts[0].status == "fails"):
            parts.append(ordering.backward if ordering else self._direction(self.g, self.f))
        answer = weakest(parts)
        if kind != "O" and answer.status == "holds":
            lines = (line for p in parts for line in (f"{p.claim}:", *(f"  {d}" for d in p.details())))
            answer = replace(answer, argument=tuple(lines), notes=())
        elif kind != "O":
            answer = replace(answer, reason=f"this needs {answer.claim}. {answer.reason}".strip())
        claim = f"{render(self.f.expression)} = {self.relation}({render(self.g.expression)})"
        return replace(answer, claim=claim)

    def _direction(self, f: Reading, g: Reading) -> Answer:
        soft = self.relation.startswith("soft-")
        wording = self.seconds / 2 * self.explained
        answer = _within(self.seconds, _decide, f.expression, g.expression, self.region, soft, wording)
        if answer.status == "holds" and (wider := self.region.wider) and self._status(wider, f, g, soft) != "holds":
            reason = f"it holds on this region, but is not shown for {', '.join(wider.describe())}, which may be meant"
            answer = Answer("unknown", reason=reason)
        if answer.status == "holds" and not soft and f.soft:
            answer = Answer("unknown", reason="true of the part shown, but its tilde hides unstated logarithms")
        elif answer.status == "holds" and answer.hidden and g.soft and g.bare_terms:
            answer = Answer("unknown", reason="true if the tilde covers the whole bound, but it covers only a part")
        elif answer.status == "fails" and not soft and g.soft and self._status(self.region, f, g, True) != "fails":
            answer = Answer("unknown", reason="false of the part shown, but its tilde hides unstated logarithms")
        claim = f"{render(f.expression)} = {'soft-' * soft}O({render(g.expression)})"
        notes = (*self.region.notes, *answer.notes)
        return replace(answer, claim=claim, region=self.region.describe(), notes=notes)

    def _status(self, region: Region, f: Reading, g: Reading, soft: bool) -> Status:
        return _within(self.seconds, _decide, f.expression, g.expression, region, soft, 0.0).status


def pose(
    f: Formula, g: Formula, *, given: Given = (), relation: str | None = None, seconds: float = SECONDS
) -> Question:
    first, second = reading_of(f), reading_of(g)
    if relation is None:
        relation = second.wrapper or "O"
        if first.wrapper:  # two bounds, each pasted with its wrapper, are not a claim of Omega or Theta
            relation = "soft-O" if relation.startswith("soft-") else "O"
    if relation not in RELATIONS:
        raise ValueError(f"unknown relation {relation!r}; choose from {', '.join(RELATIONS)}")
    require_time_limit(seconds)
    region = region_of((first.expression, second.expression), conditions_of(given))
    return Question(first, second, region, relation, seconds)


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


# These two run in the child process, which alone pays for importing z3 and numpy.
def _decide(f: Expr, g: Expr, region: Region, soft: bool, wording: float) -> Answer:
    explain_until = time.monotonic() + wording
    from theory.asymptotics.decide import decide

    return decide(f, g, region, soft, explain_until)


def _monotone(formula: Expr, variable: Expr, direction: int, region: Region, calls: dict[str, int]) -> Answer:
    from theory.asymptotics.monotone import decide_monotone

    return decide_monotone(formula, variable, direction, region, calls)
