"""Reads a paper: imports its files, and notes the statements, claims and tests in them."""

from concurrent.futures import BrokenExecutor
from typing import Any

import pytest

from pacverify import plugin
from pacverify.floors import HOME
from pacverify.papers import Contents, PaperSource, Planned
from pacverify.sessions import files_to_import, run_pytest
from properties.parallel.processes import processes
from theory import Paper, Statement, statements
from theory.catalogue import papers


def collect(source: PaperSource) -> Contents:
    """What can be read of the paper. Each file that cannot is named in `errors`."""
    try:
        if not source.built_in:
            with processes(1) as pool:  # an import that ends its process must not end ours
                pool.submit(_rehearse, source).result()
        return _collect(source)
    except BrokenExecutor:
        return Contents(errors=[f"{source}: importing it ended the Python process"])
    except OSError as error:
        return Contents(errors=[f"{source}: cannot read {error.filename}: {error.strerror}"])


def _rehearse(source: PaperSource) -> None:
    _collect(source)


def _collect(source: PaperSource) -> Contents:
    (HOME / source.path).stat()
    reader = _Reader(source)
    if files := files_to_import(HOME / source.path):
        code, printed = run_pytest(source.root, files, ["--collect-only", "--pac-profile=default"], reader)
        if code == pytest.ExitCode.INTERRUPTED and "KeyboardInterrupt" in printed:
            raise KeyboardInterrupt
        if code not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not reader.found.errors:
            return Contents(errors=[f"{source}: {printed.strip()}"])
    if not (reader.found.statements or reader.found.errors):
        reader.complain("it has no Claim, no Statement and no test marked pac_claim")
    return reader.found


def _is_built_in(statement: Statement) -> bool:
    """The paper's name is tested first, since importing all the statements is slow."""
    named_so = any(statement.id.startswith(f"{paper.name}:") for paper in papers())
    return named_so and any(statement is ours for ours in statements())


class _Reader:
    def __init__(self, source: PaperSource) -> None:
        self._source, self.found = source, Contents()

    def complain(self, problem: str) -> None:
        self.found.errors.append(f"{self._source}: {problem}")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        report = yield
        if report.skipped:
            self.complain(f"{collector.path.name} was not read. {report.longrepr[2]}")
        elif report.failed:
            self.complain(report.longreprtext)
        elif isinstance(collector, pytest.Module):
            for value in plugin.top_level(collector.obj):
                if isinstance(value, Paper):
                    self.found.papers[value.name] = value
                elif isinstance(value, Statement) and not _is_built_in(value):
                    self.found.statements.setdefault(value.id, value)
            for claim in plugin.claims_in(collector.obj):
                if claim not in self.found.claims:
                    self.found.claims.append(claim)
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        checked = Contents()  # these outrank a statement that is only assigned, such as a weakened copy
        for item in items:
            if statement := plugin.statement_of(item):
                if checked.contradicts(statement):
                    self.found = Contents()
                    self.complain(f"two different statements have the id {statement.id}")
                    return
                self.found.statements[statement.id] = checked.statements.setdefault(statement.id, statement)
                self.found.tests.append(Planned(item.nodeid, statement.id, self._source, plugin.is_supplement(item)))
            elif "evidence" in getattr(item, "fixturenames", ()):
                self.complain(f"{item.nodeid} takes `evidence`, but no mark says which claim it belongs to")
