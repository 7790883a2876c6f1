"""What every source yields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from theory.answers import Answer, Status
from theory.formulas.conditions import Claim, Condition

BY_ASSUMPTION = "only because a given says the same"  # the caveat of a link that was assumed, and not checked


class Ask(Protocol):
    """`theory.decide.ask`, with its time limit chosen."""

    def __call__(
        self, relation: Claim, given: Sequence[Condition], /, *, proofs: bool = True, refute: bool = True
    ) -> Answer: ...


@dataclass(frozen=True)
class Link:
    """One thing to check. `pose` puts its question, or a few if its text can be read in more than one way."""

    name: str  # the link as it was written, unless it was given a name
    pose: Callable[[Ask], Answer]
    expected: tuple[Status, ...] = ("holds",)
    file: Path | None = None
    line: int = 0
    latex: str = ""  # with macros expanded
    group: str = ""  # the proof, statement or section in which it stands
    source: str = field(default="", repr=False)  # the text of its file

    def nearby(self, reach: int = 4) -> list[tuple[int, str]]:
        """The numbered lines of its file around it."""
        return list(enumerate(self.source.split("\n"), 1))[max(self.line - 1 - reach, 0) : self.line + reach]


@dataclass(frozen=True)
class Problem:
    """Something that could not be read. If it is an `error`, the audit cannot pass."""

    file: Path
    line: int
    message: str
    error: bool = True

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Mention:
    """One O(...), Omega(...) or Theta(...) of a manuscript."""

    file: Path
    line: int
    latex: str
    read: str  # empty if it was refused
    problem: str

    def __str__(self) -> str:
        reading = f"read as {self.read}" if self.read else f"not read: {self.problem}"
        return f"{self.file}:{self.line}: bound: {self.latex}, {reading}"


_Placed = TypeVar("_Placed", Link, Problem, Mention)


@dataclass(frozen=True)
class Document:
    """`suggestions` and `bounds` are sought only in a manuscript without marks."""

    title: str
    marks: Sequence[Sequence[Link]]  # the links that pass or fail together, as those of one display do
    definitions: Sequence[str] = ()  # as they were read
    suggestions: Sequence[Link] = ()
    bounds: Sequence[Mention] = ()
    problems: Sequence[Problem] = ()
    unmarked: Sequence[Link] = ()  # if all displays were asked for; such a link fails only if that is credible
    files: frozenset[Path] = frozenset()  # all that were read

    @property
    def links(self) -> list[Link]:
        return [link for mark in self.marks for link in mark]

    def only(self, files: frozenset[Path]) -> "Document":
        """What stands in these files."""

        def kept(found: Iterable[_Placed]) -> list[_Placed]:
            return [one for one in found if one.file and one.file.resolve() in files]

        marks = [links for mark in self.marks if (links := kept(mark))]
        rest = kept(self.suggestions), kept(self.bounds), kept(self.problems), kept(self.unmarked)
        return Document(self.title, marks, self.definitions, *rest, files)


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None
