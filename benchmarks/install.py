"""Installs the committed tree as users do, with no extras, and uses it from an unrelated folder. Prints Markdown.

    python benchmarks/install.py [PYTHON ...] [--floors]

Each interpreter gets a wheel in one clean environment and a local git URL in another. With `--floors` it gets every
dependency and extra at its lowest allowed version instead, and runs the claims and the extras' tests. Needs a Unix.
"""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USERS_TEST = """
import impl
from properties import Agnostic, check

def test_it():
    check(impl.agnostic, Agnostic(), profile="quick")
"""
UNRELATED_TEST = """
import impl, properties

def test_it():
    assert impl.OWN and properties.OWN
"""
TESTS_OF_EXTRAS = [
    "tests/properties/measure/test_shards.py",
    "tests/impl/juntas/test_classifier.py",
    "tests/impl/test_learners.py",
    "tests/pacverify/report/test_html.py",
    "tests/properties/storage/test_format_1.py",
    "examples/test_private_diagnosis.py",
]


def run(*command, folder=None):
    clean = {"PATH": "/usr/bin:/bin", "OMP_NUM_THREADS": "1"} if folder else None
    return subprocess.run(list(map(str, command)), cwd=folder, env=clean, capture_output=True, text=True)


def succeed(*command, folder=None):
    result = run(*command, folder=folder)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def try_out(python, source, scratch):
    programs, folder = scratch / "environment" / "bin", scratch / "elsewhere"
    succeed(python, "-m", "venv", programs.parent)
    succeed(programs / "pip", "install", "--quiet", source)
    folder.mkdir()
    (folder / "test_mine.py").write_text(USERS_TEST)
    folder.chmod(0o555)
    pacverify = programs / "pacverify"
    succeed(pacverify, "verify", "realizable:2.1", "juntas:corollary-2", "--profile", "quick", folder=folder)
    # Root may write anywhere, so also look at what was left behind.
    assert [path.name for path in folder.iterdir()] == ["test_mine.py"]
    assert "passed: agnostic" in succeed(programs / "pytest", "-p", "no:cacheprovider", folder=folder)
    assert ".[report]" in run(pacverify, "verify", "--html", scratch / "report.html", folder=folder).stderr
    try_beside_namesakes(programs, scratch / "unrelated")
    folder.chmod(0o755)
    return succeed(programs / "python", "--version").strip()


def try_beside_namesakes(programs, folder):
    """The plugin loads into every pytest run, and must leave alone a project with packages of our names."""
    for name in ("impl", "properties"):
        (folder / name).mkdir(parents=True)
        (folder / name / "__init__.py").write_text("OWN = True")
    (folder / "test_own.py").write_text(UNRELATED_TEST)
    assert "1 passed" in succeed(programs / "pytest", folder=folder)


def floors(tree):
    """Each requirement but the linters, pinned to its lowest version."""
    project = tomllib.loads((tree / "pyproject.toml").read_text())["project"]
    extras = [one for name, listed in project["optional-dependencies"].items() if name != "dev" for one in listed]
    return [requirement.partition(",")[0].replace(">=", "==") for requirement in (*project["dependencies"], *extras)]


def try_floors(python, scratch):
    programs, tree = scratch / "environment" / "bin", scratch / "tree"
    succeed("git", "clone", "--quiet", ROOT, tree)
    succeed(python, "-m", "venv", programs.parent)
    succeed(programs / "pip", "install", "--quiet", "--editable", tree, *floors(tree))
    ledger = succeed(programs / "pacverify", "verify", "--profile", "quick", folder=scratch)
    tests = succeed(programs / "pytest", "-q", *TESTS_OF_EXTRAS, folder=tree)
    claims = ledger.splitlines()[-1].removeprefix("Claims: ").partition(".")[0]
    return succeed(programs / "python", "--version").strip(), claims, tests.splitlines()[-1].rpartition(" in ")[0]


def print_installs(interpreters):
    print("| Interpreter | Installed from |\n|---|---|")
    with tempfile.TemporaryDirectory() as wheels:
        url = f"git+{ROOT.as_uri()}"
        succeed(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheels, url)
        for interpreter in interpreters:
            for kind, source in {"wheel": next(Path(wheels).glob("*.whl")), "git URL": url}.items():
                with tempfile.TemporaryDirectory() as scratch:
                    version = try_out(interpreter, source, Path(scratch))
                print(f"| {version} | {kind} |", flush=True)


def print_floors(interpreters):
    print("| Interpreter, at the floors | Claims, quick profile | Tests of the extras |\n|---|---|---|")
    for interpreter in interpreters:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(try_floors(interpreter, Path(scratch)))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("interpreters", metavar="PYTHON", nargs="*", default=[sys.executable])
    parser.add_argument("--floors", action="store_true", help="use the lowest versions that pyproject.toml allows")
    arguments = parser.parse_args()
    (print_floors if arguments.floors else print_installs)(arguments.interpreters)
