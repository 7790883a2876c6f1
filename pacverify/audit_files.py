"""Audit files as pytest collects them: one item for each claim and step."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pacverify.floors import require_unshadowed


def is_audit_file(path: Path, *, named: bool) -> bool:
    """Other tools use TOML too, so the file must also have our table of variables."""
    if path.suffix != ".toml" or not (named or path.stem.startswith("audit_") or path.stem.endswith("_audit")):
        return False
    with path.open("rb") as file:
        return b"[variables]" in file.read(200_000)


class AuditFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            require_unshadowed()
            from theory.audit.document import load

            checks = load(self.path, seconds=60).checks
        except ValueError as error:
            raise self.CollectError(str(error)) from None
        for check in checks:
            yield AuditItem.from_parent(self, name=check.name, check=check)


class AuditItem(pytest.Item):
    def __init__(self, *, check: Any, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._check = check

    def runtest(self) -> None:
        try:
            finding = self._check.run()
        except ValueError as error:
            problem = str(error)
        else:
            problem = "" if finding.outcome == "passed" else str(finding)
        if problem:
            pytest.fail(problem, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
