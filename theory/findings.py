"""A link with its answer."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from theory.answers import Answer
from theory.decide import ask
from theory.formulas.reading.source import printable
from theory.sources.links import BY_ASSUMPTION, Link
from theory.stack import with_room

PATIENT = 120.0  # seconds; far more than the papers' audit needs, so that a busy machine changes no verdict


@dataclass(frozen=True)
class Finding:
    link: Link
    answer: Answer
    strict: bool = True  # whether only a proof passes, and neither a test nor an assumption

    @property
    def outcome(self) -> Literal["passed", "refuted", "undecided"]:
        if self.answer.caveat == BY_ASSUMPTION and self.strict:
            return "undecided"
        if self.answer.status in self.link.expected:
            return "passed"
        if self.answer.status == "tested" and "holds" in self.link.expected and not self.strict:
            return "passed"
        return "undecided" if self.answer.status in ("unknown", "tested") else "refuted"

    @property
    def verdict(self) -> str:
        """The status, and how it stands to what was expected."""
        if self.answer.caveat == BY_ASSUMPTION:
            return "assumed"
        match self.answer.status, self.outcome:
            case "fails", "passed":
                return "fails, as recorded"
            case "holds", "refuted":
                return "holds, but was recorded as failing"
            case "tested", _ if "holds" not in self.link.expected:
                return "tested, but was recorded as failing"
        return self.answer.status

    @property
    def place(self) -> str:
        return f"{self.link.file}:{self.link.line}" if self.link.line else ""

    def details(self, *, verbose: bool = True) -> list[str]:
        answer = self.answer if verbose else replace(self.answer, argument=())
        if not (verbose or self.link.line):  # in a manuscript, they say what was taken from its text
            answer = replace(answer, notes=())
        opening = [answer.caveat and f"it {answer.status} {answer.caveat}", answer.claim and f"read as {answer.claim}"]
        return [line for entry in (*opening, *answer.lines()) for line in entry.splitlines()]

    def text(self, *, verbose: bool = False, label: str = "") -> str:
        heading = ": ".join(filter(None, (self.place, label, self.verdict, self.link.name)))
        return "\n    ".join(map(printable, (heading, *self.details(verbose=verbose))))

    def as_json(self) -> dict[str, Any]:
        link = self.link
        place = {
            "file": link.file and str(link.file),
            "line": link.line or None,
            "name": link.name,
            "written": link.name,
        }
        return place | {"outcome": self.outcome, "verdict": self.verdict} | self.answer.as_json()

    def __str__(self) -> str:
        return self.text(verbose=True)


@with_room
def check(link: Link, seconds: float = PATIENT, *, explained: bool = False, strict: bool = True) -> Finding:
    return Finding(link, link.pose(partial(ask, seconds=seconds, explained=explained)), strict)
