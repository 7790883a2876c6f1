"""Runs the shipped claims through pytest, untouched by the folder, settings and plugins around the user."""

import io
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Any

import pytest

from pacverify.floors import HOME
from pacverify.ledger import Ledger


class _Watcher:
    def __init__(self, progress: Callable[[str, float], None]) -> None:
        self.ledger: Ledger = {}
        self._progress, self._total, self._done = progress, 1, 0

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._total = len(session.items) or 1

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._total = len(ids) or 1

    def pytest_runtest_logfinish(self) -> None:
        self._done += 1
        self._progress("verifying", self._done / self._total)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        summary: Any = session.config.pluginmanager.get_plugin("pacverify.summary")
        self.ledger = summary.ledger()


def run_claims(
    ids: Sequence[str], *, profile: str, seed: int, workers: int, progress: Callable[[str, float], None]
) -> tuple[Ledger, pytest.ExitCode | int, str]:
    """The ledger, pytest's exit code, and what pytest printed."""
    arguments = [str(HOME / "properties" / "claims"), "-c", os.devnull, f"--rootdir={HOME}", "--noconftest"]
    arguments += ["-p", "pacverify.plugin", "-p", "no:cacheprovider", "--import-mode=importlib", "--capture=sys", "-q"]
    arguments += [f"--pac-profile={profile}", f"--pac-seed={seed}", *(f"--pac-claim={claim}" for claim in ids)]
    if workers > 1:
        if find_spec("xdist") is None:
            raise ValueError('-n needs pytest-xdist; in a clone of pacverify, run: pip install ".[fast]"')
        arguments += ["-p", "xdist.plugin", f"--numprocesses={workers}", "--dist=worksteal"]
    watcher, printed = _Watcher(progress), io.StringIO()
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch, redirect_stdout(printed):
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        patch.chdir(scratch)
        code = pytest.main(arguments, plugins=[watcher])
    return watcher.ledger, code, printed.getvalue()
