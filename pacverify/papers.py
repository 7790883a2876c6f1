"""Finds the papers: those given by `--paper`, or else the built-in ones and any that an installed package registers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import theory
from pacverify import exits
from pacverify.floors import HOME
from pacverify.ledger import in_order
from theory.catalogue import find, papers

if TYPE_CHECKING:
    from properties import Claim

GROUP = "pacverify.papers"


@dataclass(frozen=True)
class PaperSource:
    """A file or folder of claims. Only the built-in path is relative, since a worker may be installed elsewhere."""

    name: str
    path: Path

    @property
    def built_in(self) -> bool:
        return not self.path.is_absolute()

    @property
    def root(self) -> Path:
        return path if (path := HOME / self.path).is_dir() else path.parent

    def __str__(self) -> str:
        return f"paper {self.name}"


BUILT_IN = PaperSource("pacverify", Path("properties/claims"))


@dataclass(frozen=True)
class Planned:
    """One test of a claim. The quick profile leaves out a `supplement`."""

    nodeid: str
    claim: str
    source: PaperSource = BUILT_IN
    supplement: bool = False

    @property
    def file(self) -> str:
        return self.nodeid.partition("::")[0]

    @property
    def function(self) -> str:
        return self.nodeid.partition("[")[0]


@dataclass
class Contents:
    """What some papers hold."""

    statements: dict[str, theory.Statement] = field(default_factory=dict)
    papers: dict[str, theory.Paper] = field(default_factory=dict)
    claims: list["Claim"] = field(default_factory=list)
    tests: list[Planned] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def statement(self, claim_id: str) -> theory.Statement:
        return find(claim_id, self.statements)

    def contradicts(self, new: theory.Statement) -> bool:
        old = self.statements.get(new.id, new)
        return (old.title, old.citation, old.says, old.bounds) != (new.title, new.citation, new.says, new.bounds)

    def add(self, source: PaperSource, paper: "Contents") -> None:
        self.errors += paper.errors
        if taken := [new.id for new in paper.statements.values() if self.contradicts(new)]:
            self.errors.append(f"{source}: another paper already has the id {', '.join(taken)}")
            return
        merged = self.statements | paper.statements
        self.statements = {claim_id: merged[claim_id] for claim_id in in_order(merged)}
        self.papers = paper.papers | self.papers
        self.claims += paper.claims
        self.tests += paper.tests


def read(paths: Sequence[Path] | None, *, tests: bool = False) -> Contents:
    """Names each broken paper on standard error, and goes on with the others.

    The built-in claims are slow to import, so they are read only if `tests` are wanted, and not just statements.
    """
    found = Contents(statements={} if paths else {statement.id: statement for statement in theory.statements()})
    found.papers = {paper.name: paper for paper in papers()}
    sources = list({path.resolve(): PaperSource(str(path), path.resolve()) for path in paths or ()}.values())
    if not paths:
        if tests:
            sources.append(BUILT_IN)
        for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
            try:
                sources.append(_installed(point))
            except (Exception, SystemExit) as error:
                found.errors.append(f"paper {point.name}: cannot find {point.value}: {type(error).__name__}: {error}")
    for source in sources:
        from pacverify.collecting import collect

        found.add(source, collect(source))
    for problem in found.errors:
        typer.echo(f"error: {problem}", err=True)
    if not found.statements:
        raise typer.Exit(exits.BAD_INPUT)
    return found


def statement(claim: str, paths: Sequence[Path] | None) -> theory.Statement:
    """A built-in one is found without reading all the others."""
    if not paths:
        with suppress(ValueError):
            return theory.statement(claim)
    return read(paths).statement(claim)


def _installed(point: EntryPoint) -> PaperSource:
    """Without importing anything, since that is first tried in another process."""
    top, *inner = point.module.split(".")
    spec = find_spec(top)
    places = [*(spec.submodule_search_locations or [str(spec.origin)])] if spec else []
    for place in (Path(place, *inner) for place in places):
        for path in (place, place.with_suffix(".py")):
            if path.exists():
                return PaperSource(point.name, path.resolve())
    raise ModuleNotFoundError(f"no module named {point.module!r}")
