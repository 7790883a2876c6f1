"""The findings of an audit: as text while they come in, and then as a summary, JSON and an exit code."""

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pacverify import exits
from theory.findings import Finding, check
from theory.formulas.reading.source import printable
from theory.sources.links import Document, Link, Mention, Problem, within

_UNMARKED_SECONDS = 2.0  # nobody has asked for any one of these links, so none may hold up the rest


@dataclasses.dataclass(frozen=True)
class Options:
    seconds: float
    verbose: bool = False
    explained: bool = False
    strict: bool = False  # a link that is only tested does not pass
    everything: bool = False  # all displays are tried, and only failures are reported


class Audit:
    def __init__(self, options: Options, show: Callable[[str], None]) -> None:
        self.options, self._show, self._verbose = options, show, options.verbose
        self.unreported: Counter[str] = Counter()  # the statuses of the links about which --all is quiet
        self.checks: list[Finding] = []
        self.suggestions: list[Finding] = []
        self.bounds: list[Mention] = []
        self.problems: list[Problem] = []
        self._titles: list[str] = []  # of each check's document

    def add(self, document: Document) -> None:
        """Each line is shown as soon as it is known."""
        self.bounds += document.bounds
        self.problems += document.problems
        if not all(link.line for link in document.links):  # nothing else says where they are from
            self._show("\n  ".join([document.title, *document.definitions]))
        seconds, brief = self.options.seconds, min(self.options.seconds, _UNMARKED_SECONDS)
        for link, limit in [*((one, seconds) for one in document.links), *((one, brief) for one in document.unmarked)]:
            finding = self._checked(link, limit)
            if self.options.everything and link.line and finding.answer.status != "fails":
                self.unreported["unknown" if finding.verdict == "assumed" else finding.answer.status] += 1
                if self._verbose:
                    self._show(finding.text(verbose=True))
                continue
            self.checks.append(finding)
            self._titles.append(document.title)
            text = finding.text(verbose=self._verbose)
            is_routine = link.file is None and finding.verdict == "holds" and not self._verbose
            self._show(text.partition("\n")[0] if is_routine else text)
        for bound in document.bounds:
            self._show(printable(str(bound)))
        for link in document.suggestions:
            self.suggestions.append(finding := self._checked(link, seconds))
            self._show(finding.text(verbose=self._verbose, label="suggestion"))
            if finding.answer.status == "fails":
                self._show("    a hypothesis that is stated in prose may be missing")

    def _checked(self, link: Link, seconds: float) -> Finding:
        with within(link.name):
            return check(link, seconds, explained=self.options.explained, strict=self.options.strict)

    @property
    def groups(self) -> dict[str, list[tuple[int, Finding]]]:
        """The numbered checks of each proof. Those with a failure come first."""
        groups: dict[str, list[tuple[int, Finding]]] = {}
        for number, finding in enumerate(self.checks, 1):
            groups.setdefault(finding.link.group, []).append((number, finding))
        return dict(sorted(groups.items(), key=lambda group: all(one.outcome != "refuted" for _, one in group[1])))

    @property
    def summary(self) -> str:
        if self.options.everything:
            failures = _counted(sum(one.outcome == "refuted" for one in self.checks), "credible failure")
            stand, open_ = self.unreported["holds"] + self.unreported["tested"], self.unreported["unknown"]
            return f"{failures}. Other links: {stand} proved or tested, {open_} not decided."
        if self.checks:
            unproved = any(one.outcome == "undecided" and one.answer.status != "unknown" for one in self.checks)
            strictly = "\nUnder --strict only a proof passes." if unproved else ""
            return f"{_counted(len(self.checks), 'check')}. {_tally(self.checks)}{strictly}"
        read = sum(bool(bound.read) for bound in self.bounds)
        found = f"{_counted(len(self.bounds), 'bound')} found, {read} read"
        tried = f"{_counted(len(self.suggestions), 'suggestion')}. {_tally(self.suggestions)}".strip()
        advice = "Put '% pacverify: check proof' into a proof, or try --all."
        return f"{found}; {tried}\nNothing is marked, so nothing can fail. {advice}"

    @property
    def exit_code(self) -> int:
        outcomes = {finding.outcome for finding in self.checks}
        if any(problem.error for problem in self.problems):
            return exits.BAD_INPUT
        if "refuted" in outcomes:
            return exits.REFUTED
        is_open = "undecided" in outcomes or (self.options.strict and self.unreported["tested"])
        return exits.UNDECIDED if is_open else exits.PASSED

    def annotations(self) -> list[str]:
        """Workflow commands, from which GitHub Actions marks the lines of a pull request."""
        lines = [
            _annotation("error" if one.error else "warning", one.file, one.line, one.message) for one in self.problems
        ]
        for finding in self.checks:
            if finding.outcome != "passed":
                level, link = "error" if finding.outcome == "refuted" else "warning", finding.link
                message = "\n".join([f"{finding.verdict}: {link.name}", *finding.details(verbose=False)])
                lines.append(_annotation(level, link.file, link.line, message))
        return lines

    def as_json(self) -> dict[str, Any]:
        checks = [{"of": title} | finding.as_json() for title, finding in zip(self._titles, self.checks, strict=True)]
        return {
            "format": 1,
            "checks": checks,
            "findings": checks,  # the list's other name in format 1
            "suggestions": [finding.as_json() for finding in self.suggestions],
            "bounds": [dataclasses.asdict(bound) | {"file": str(bound.file)} for bound in self.bounds],
            "unreported": dict(self.unreported),
            "problems": [dataclasses.asdict(problem) | {"file": str(problem.file)} for problem in self.problems],
        }


def _annotation(level: str, file: Path | None, line: int, message: str) -> str:
    def escaped(text: str, characters: str) -> str:
        return printable("".join(f"%{ord(c):02X}" if c in f"%\r\n{characters}" else c for c in text))

    place = f"file={escaped(Path(os.path.normpath(file)).as_posix(), ':,')},line={line}," if file and line else ""
    return f"::{level} {place}title=pacverify::{escaped(message, '')}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _tally(findings: Sequence[Finding]) -> str:
    return "; ".join(f"{verdict}: {count}" for verdict, count in Counter(one.verdict for one in findings).items())
