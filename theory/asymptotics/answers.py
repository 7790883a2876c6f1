"""What a comparison returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from theory.notebook import card

Status = Literal["holds", "fails", "unknown"]


@dataclass(frozen=True)
class Answer:
    """`holds` has an `argument`, and `unknown` a `reason`.

    `fails` has a `path` with `values` of the ratio along it, or a `point` with the `values` of the two sides there.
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
    caveat: str = ""  # the default range on which the status rests, if another plausible one reverses it
    point: Mapping[str, str] = field(default_factory=dict)  # the counterexample to an exact inequality

    @property
    def headline(self) -> str:
        return f"{self.status} {self.caveat}".strip()

    @property
    def divergence(self) -> str:
        path = ", ".join(f"{name} = {value}" for name, value in self.path.items())
        return path and f"the ratio diverges as {self.parameter} grows, along {path}"

    def details(self) -> list[str]:
        lines = [f"hidden factor: {self.hidden}"] * bool(self.hidden) + [*self.argument]
        lines += [self.reason] * bool(self.reason)
        if self.point:
            lines.append("counterexample: " + ", ".join(f"{name} = {value}" for name, value in self.point.items()))
        if self.path:
            lines.append(self.divergence)
            lines += [f"  {self.parameter} = {at}: {ratio}" for at, ratio in self.values]
        else:
            lines += [f"  the {side} side is {value}" for side, value in self.values]
        return lines + [f"note: {note}" for note in self.notes]

    def __str__(self) -> str:
        region = [f"for {', '.join(self.region)}"] * bool(self.region)
        opening = [self.headline, self.claim] if self.caveat else [f"{self.status}: {self.claim}"]
        return "\n  ".join([*opening, *region, *self.details()])

    def _repr_html_(self) -> str:
        return card(self.status, self)


def weakest(answers: Iterable[Answer]) -> Answer:
    """The one that decides whether all of them hold."""
    return min(answers, key=lambda answer: ("fails", "unknown", "holds").index(answer.status))


@dataclass(frozen=True)
class Ordering:
    """Both directions at once. `verdict` describes the first bound."""

    forward: Answer
    backward: Answer

    @property
    def verdict(self) -> Literal["equivalent", "tighter", "looser", "incomparable", "unknown"]:
        match self.forward.status, self.backward.status:
            case "holds", "holds":
                return "equivalent"
            case "holds", "fails":
                return "tighter"
            case "fails", "holds":
                return "looser"
            case "fails", "fails":
                return "incomparable"
        return "unknown"

    def _repr_html_(self) -> str:
        return card("", f"{self.verdict}\n{self.forward}\n{self.backward}")
