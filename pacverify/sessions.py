"""Runs pytest on a paper's files, untouched by the folder, settings and plugins around the user."""

import importlib
import io
import os
import re
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from pacverify.loading import import_file, import_root, importing, require_source

_DECLARES = re.compile(
    rb"pac_claim|@[\w.]+\.mark(?![\w.])|\b(Claim|Statement|Paper)\(|\bdef test\w*\([^)]*\bevidence\b"
)
_NOT_THE_PAPERS = re.compile(r"\..*|__pycache__|build|dist|node_modules|site-packages")

# pytest changes the environment and sys.stdout, so the threads of one worker take turns.
_one_at_a_time = threading.Lock()
_added_to_the_path: list[Path] = []


def python_files(paper: Path) -> list[Path]:
    """Those in a folder and its subfolders, or those beside a file."""
    if not paper.is_dir():
        return sorted({paper, *paper.parent.glob("*.py")})
    found = []
    for folder, inner, names in os.walk(paper):
        inner[:] = sorted(name for name in inner if not _NOT_THE_PAPERS.fullmatch(name))
        found += [Path(folder, name) for name in sorted(names) if re.fullmatch(r"[^.].*\.py", name, re.IGNORECASE)]
    return found


def files_to_import(paper: Path) -> list[Path]:
    """In a folder, scripts that declare nothing are left out, since importing one would run it."""
    if not paper.is_dir():
        return [paper]
    return [
        file
        for file in python_files(paper)
        if file.name != "conftest.py"
        and (file.name.startswith("test_") or _DECLARES.search(file.read_bytes().replace(b"\0", b"")))
    ]


def run_pytest(root: Path, files: Sequence[Path], options: Sequence[str], watcher: object) -> tuple[int, str]:
    """pytest's exit code and output. `root` is the paper's folder: no conftest.py above it is read."""
    arguments = [*map(str, files), "-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "-q"]
    arguments += ["-p", "pacverify.plugin", "--import-mode=importlib", "--capture=sys", *options]
    # The second of these collects garbage at the end of each run, which would cost more than most shards.
    arguments += ["-p", "no:cacheprovider", "-p", "no:unraisableexception", "--continue-on-collection-errors"]
    with (
        _one_at_a_time,
        tempfile.TemporaryDirectory() as scratch,
        pytest.MonkeyPatch.context() as patch,
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(printed),
    ):
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        _reach(files[0], root)
        set_hypothesis_home_dir(scratch)
        try:
            return int(pytest.main(arguments, plugins=[watcher, _AnyName(files)])), printed.getvalue()
        finally:
            set_hypothesis_home_dir(None)


class _AnyName:
    """Left to itself, pytest takes json.py for the standard library's, and imports a sibling a second time."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        return _File.from_parent(parent, path=module_path)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
        unusual = file_path in self._files and file_path.suffix != ".py"
        return _File.from_parent(parent, path=file_path) if unusual else None


class _File(pytest.Module):
    def _getobj(self) -> ModuleType:
        _reach(self.path, self.config.rootpath)
        try:
            require_source(self.path)
            with importing(self.path):
                return import_file(self.path)
        except ValueError as error:
            raise self.CollectError(str(error)) from None


def _reach(file: Path, root: Path) -> None:
    """Let a file import its siblings, and forget those of the paper before it, which may have the same names.

    The folders go last on the path, so that a file named theory.py or random.py hides nothing.
    """
    wanted = list(dict.fromkeys([file.parent, import_root(file), root, Path.cwd()]))
    if earlier := [folder for folder in _added_to_the_path if folder not in wanted]:
        theirs = {name for name, module in list(sys.modules.items()) if "." not in name and _home(module) in earlier}
        for name in [name for name in sys.modules if name.partition(".")[0] in theirs]:
            del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if Path(entry) not in _added_to_the_path]
    _added_to_the_path[:] = [folder for folder in wanted if str(folder) not in sys.path]
    sys.path += map(str, _added_to_the_path)
    importlib.invalidate_caches()


def _home(module: ModuleType) -> Path | None:
    """The entry of sys.path in which a top-level module was found."""
    names = getattr(module, "__dict__", {})
    place = next(iter(names.get("__path__") or ()), None) or names.get("__file__")
    return Path(place).parent if place and names.get("__name__") != "__main__" else None
