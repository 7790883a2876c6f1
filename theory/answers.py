"""What every question gets back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from sympy import Expr

from theory.formulas.printing import render
from theory.notebook import card

Status = Literal["holds", "tested", "fails", "unknown"]
BY_ARITHMETIC = "it follows by the arithmetic of polynomials and signs"


class EmptyRegion(ValueError):
    """Nothing meets the conditions, so the question has no answer."""


@dataclass(frozen=True)
class Answer:
    """`holds` has an `argument`, and `unknown` a `reason`. `tested` is no proof: it has a number of `cases`.

    `fails` has a `path` with `values` of the ratio along it, or a `point` with the `values` of the two sides there.
    `witness` is that path or point in sympy. Otherwise it is a point of the region, if there is one to show: for an
    unknown comparison, one at which a side is not defined or not positive.
    """

    status: Status
    claim: str = ""
    region: tuple[str, ...] = ()
    argument: tuple[str, ...] = ()
    hidden: str = ""  # the logarithms that soft-O had to hide
    path: Mapping[str, str] = field(default_factory=dict)
    parameter: str = "t"
    values: tuple[tuple[str, str], ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()
    caveat: str = ""  # another convention, under which what fails would hold
    point: Mapping[str, str] = field(default_factory=dict)
    cases: int = 0  # how many small cases met the conditions, none of which was a counterexample
    unmet: tuple[str, ...] = field(default=(), repr=False, compare=False)  # conditions for which no case could be made
    witness: Mapping[str, Expr] = field(default_factory=dict, repr=False, compare=False)

    @property
    def divergence(self) -> str:
        return f"the ratio diverges as {self.parameter} grows, along {listed(self.path)}" if self.path else ""

    def doubted(self, reason: str) -> "Answer":
        """Unknown, if there is a reason."""
        return Answer("unknown", self.claim, self.region, reason=reason) if reason else self

    def details(self) -> list[str]:
        """The evidence, line by line."""
        lines = [self.hidden and f"hidden factor: {self.hidden}", *self.argument, self.reason, self.divergence]
        if self.status == "tested":
            lines.append(f"not proved, but true on all {self.cases} small cases that met the conditions")
        is_doubted = self.status == "unknown" and self.cases  # its reason tells of its point
        if self.point and not is_doubted:
            lines.append(f"counterexample: {listed(self.point)}")
        if self.path:
            lines += [f"  {self.parameter} = {at}: {ratio}" for at, ratio in self.values]
        elif not is_doubted:
            lines += [f"  the {side} side is {value}" for side, value in self.values]
        return [*filter(None, lines), *(f"note: {note}" for note in self.notes)]

    def lines(self) -> list[str]:
        """The region and the evidence."""
        return [f"for {', '.join(self.region)}", *self.details()] if self.region else self.details()

    def as_json(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self) if one.repr}

    def __str__(self) -> str:
        return "\n  ".join([f"{self.status}: {self.claim}", *self.lines()])

    def _repr_html_(self) -> str:
        return card(self.status, self)


def listed(point: Mapping[Any, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def at(point: Mapping[Any, Expr]) -> str:
    """To follow what is said of an exact point; empty if there are no variables."""
    return f" at {listed({name: render(value) for name, value in point.items()})}" if point else ""


def weakest(answers: Iterable[Answer]) -> Answer:
    """The one that decides whether all of them hold."""
    return min(answers, key=lambda answer: ("fails", "unknown", "tested", "holds").index(answer.status))
