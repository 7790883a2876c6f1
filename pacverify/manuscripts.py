"""The audit of a LaTeX manuscript: its findings as text and as JSON."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theory.manuscripts.files import Problem
    from theory.manuscripts.links import Finding
    from theory.manuscripts.manuscript import Bound, Manuscript


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in (".tex", ".ltx")


@dataclass(frozen=True)
class Audit:
    """`bounds` and `suggestions` are sought only in a manuscript without marks."""

    path: Path
    checks: list["Finding"]
    bounds: list["Bound"]
    suggestions: list["Finding"]
    problems: list["Problem"]

    @property
    def summary(self) -> str:
        if self.checks:
            return f"{_counted(len(self.checks), 'link')} checked. {_tally(self.checks)}"
        read = sum(bool(bound.read) for bound in self.bounds)
        found = f"{_counted(len(self.bounds), 'bound')} found, {read} read"
        tried = f"{_counted(len(self.suggestions), 'suggestion')}. {_tally(self.suggestions)}".strip()
        return f"{found}; {tried}\nNothing is marked, so nothing can fail. Put '% pacverify: check' before a display."

    def as_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "checks": list(map(_row, self.checks)),
            "suggestions": list(map(_row, self.suggestions)),
            "bounds": [dataclasses.asdict(bound) | {"file": str(bound.file)} for bound in self.bounds],
            "problems": [dataclasses.asdict(problem) | {"file": str(problem.file)} for problem in self.problems],
        }


def audit(manuscript: "Manuscript", seconds: float, show: Callable[[str], None], *, verbose: bool) -> Audit:
    """Each line is shown as soon as it is known."""
    checks, suggestions = [], []
    for link in (link for mark in manuscript.marks for link in mark):
        checks.append(manuscript.check(link, seconds, explained=verbose))
        show(checks[-1].text(verbose=verbose))
    bounds = [] if manuscript.marks else manuscript.bounds()
    for bound in bounds:
        show(str(bound))
    for link in [] if manuscript.marks else manuscript.suggestions():
        suggestions.append(found := manuscript.check(link, seconds, explained=verbose))
        hint = "\n    a hypothesis that is stated in prose may be missing" * (found.answer.status == "fails")
        show(found.text(verbose=verbose, label="suggestion: ") + hint)
    return Audit(manuscript.path, checks, bounds, suggestions, manuscript.problems)


def _row(finding: "Finding") -> dict[str, Any]:
    link = finding.link
    return {"file": str(link.file), "line": link.line, "written": link.written} | dataclasses.asdict(finding.answer)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _tally(findings: list["Finding"]) -> str:
    return "; ".join(f"{status}: {count}" for status, count in Counter(f.answer.status for f in findings).items())
