"""What `impl` exports, and what importing it costs."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {
    "impl": ["api.md", "guarantees.md", "own-guarantee.md", "privacy.md"],
    "impl.juntas": ["juntas.md"],
    "impl.lower_bounds": ["lower-bounds.md"],
}


@pytest.mark.parametrize("package", PAGES)
def test_every_export_exists_and_is_named_as_code_on_its_reference_pages(package):
    module = importlib.import_module(package)
    pages = [page for pattern in PAGES[package] for page in (ROOT / "docs").glob(pattern)]
    prose = "".join(re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL) for page in pages)
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose))))
    assert not [name for name in module.__all__ if name not in named or not hasattr(module, name)]


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("import impl, properties, theory", ("sympy", "hypothesis", "numpy")),
        ("from properties import Probably, check", ("sympy", "theory.bound", "theory.formulas")),
        ("from properties import Agnostic, check", ("theory.kernel", "theory.decide", "theory.realizable", "z3")),
    ],
)
def test_a_name_loads_only_what_it_needs(code, unloaded):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not set(unloaded) & set(loaded.split())


def test_a_plain_check_loads_only_the_stack_helper_of_theory():
    code = "from properties import Probably, check; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if name.startswith("theory.")] == ["theory.stack"]


def test_importing_loads_no_solver_and_no_extra():
    code = "import sys, impl.juntas, impl.lower_bounds; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not {"scipy.optimize", "scipy.stats", "numba", "sklearn"} & set(loaded.split())
